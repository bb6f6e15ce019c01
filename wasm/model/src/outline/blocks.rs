//! Decides what has a line, and which line is under which.

use super::{Form, Kind, Line, Mark, OPTIONS_TO_A_LINE, Outline, write_options};
use crate::geometry::Place;
use crate::{Flow, Node, Role, States, Value};
use std::ops::Range;

/// A row with more nodes than this lays out a page, and is not a row of data.
const LARGEST_FLAT_ROW: usize = 400;

/// An element whose end has not been reached.
struct Open {
    end: usize,
    /// The line that the lines inside it go under.
    parent: Option<usize>,
    /// Whether that line is the element's own.
    has_line: bool,
    ends_line: bool,
    /// The index of the first line inside the innermost item.
    item_from: Option<usize>,
    ordinal: u32,
    is_collection: bool,
}

pub(super) struct Layout<'t> {
    pub out: Outline<'t>,
    open: Vec<Open>,
    /// For each open collection, how many items it has had.
    counts: Vec<u32>,
    /// The texts, links and images of the line of prose that is being gathered.
    pub run: Vec<Node<'t>>,
    /// Containers that turned out to add nothing.
    needless: Vec<usize>,
}

pub(super) fn lay_out(out: Outline<'_>, range: Range<usize>) -> Outline<'_> {
    let mut layout =
        Layout { out, open: Vec::new(), counts: Vec::new(), run: Vec::new(), needless: Vec::new() };
    let mut index = range.start;
    while index < range.end {
        layout.close_until(index);
        index = layout.visit(layout.out.tree.node(index));
    }
    layout.close_until(usize::MAX);
    layout.flush();
    if !layout.needless.is_empty() {
        let mut kept = vec![true; layout.out.lines.len()];
        layout.needless.iter().for_each(|&line| kept[line] = false);
        layout.out.retain(&kept);
    }
    layout.out
}

/// Whether it has something to say that no name or value has said.
pub(super) fn is_unsaid(node: Node) -> bool {
    let has_text = matches!(node.role(), Role::Text | Role::Img) && !node.name().trim().is_empty();
    (has_text && !node.is(States::SPOKEN | States::FOLDED) || node.takes_ref())
        && !node.is(States::UNEXPOSED)
}

/// Whether a link needs no more than `[text](@e5)`.
pub(super) fn is_plain_link(node: Node) -> bool {
    node.role() == Role::Link
        && !node.name().is_empty()
        && node.states().words().next().is_none()
        && !node.descendants().any(is_unsaid)
}

impl<'t> Layout<'t> {
    /// Lays out a node, and returns the index of the next one to lay out.
    fn visit(&mut self, node: Node<'t>) -> usize {
        let shows_text = !self.out.style.controls_only || node.is(States::MESSAGE);
        let role = node.role();
        if node.is(States::UNEXPOSED | States::FOLDED) {
            return node.end();
        }
        if role == Role::Text || role == Role::Img && !node.takes_ref() {
            if shows_text {
                self.gather(node);
            }
        } else if node.flow() == Flow::LineBreak {
            if self.run.iter().any(|piece| piece.flow() == Flow::Preformatted) {
                self.run.push(node)
            } else {
                self.flush()
            }
        } else if !self.out.style.controls_only && node.flow() != Flow::Block && is_plain_link(node)
        {
            self.gather(node);
        } else if role == Role::Heading && is_plain_heading(node, self.out.style.controls_only) {
            self.heading(node);
        } else if role == Role::Row && !self.out.style.controls_only && is_flat(node) {
            self.enter(node, false);
            self.row(node);
        } else {
            self.enter(node, true);
            return node.index() + 1;
        }
        node.end()
    }

    fn gather(&mut self, node: Node<'t>) {
        let is_text = |piece: &&Node| piece.role() == Role::Text;
        let last_text = is_text(&&node).then(|| self.run.iter().rev().find(is_text)).flatten();
        let differs =
            last_text.is_some_and(|last| last.is(States::INVISIBLE) != node.is(States::INVISIBLE));
        if differs || node.flow() == Flow::Block {
            self.flush();
        }
        self.run.push(node);
        if node.flow() == Flow::Block {
            self.flush();
        }
    }

    fn enter(&mut self, node: Node<'t>, may_have_line: bool) {
        let role = node.role();
        let kind = self.kind_of(node).filter(|_| may_have_line);
        let is_item = node.is(States::RECORD)
            || matches!(role, Role::Option | Role::TreeItem | Role::Article);
        let ends_line = kind.is_some() || node.flow() == Flow::Block || is_item || role.is_cell();
        if ends_line {
            self.flush();
        } else if node.flow() == Flow::Apart {
            self.run.push(node);
        } else if !role.is_collection() {
            return;
        }
        let outer = self.open.last();
        let mut open = Open {
            end: node.end(),
            parent: outer.and_then(|outer| outer.parent),
            has_line: kind.is_some(),
            ends_line,
            item_from: outer.and_then(|outer| outer.item_from),
            ordinal: outer.map_or(0, |outer| outer.ordinal),
            is_collection: role.is_collection(),
        };
        if role == Role::List && !self.out.style.controls_only {
            // A list inside an item goes under that item's line.
            let last = self
                .out
                .lines
                .len()
                .checked_sub(1)
                .filter(|&last| open.item_from.is_some_and(|from| from <= last));
            open.parent =
                last.filter(|&last| self.out.lines[last].parent == open.parent).or(open.parent);
        }
        if is_item {
            open.item_from = (role != Role::Row).then_some(self.out.lines.len());
            if let Some(count) = self.counts.last_mut() {
                open.ordinal = open.ordinal.max(*count);
                *count += 1;
            }
        }
        self.counts.extend(open.is_collection.then_some(0));
        self.open.push(open);
        if let Some(kind) = kind {
            let line = self.own_line(node, kind);
            self.open.last_mut().expect("just pushed").parent = Some(line);
            self.add_options(node);
            if let Some(Value::Text(value)) = node.value().filter(|_| has_long_value(node)) {
                self.verbatim_lines(node, value);
            }
        }
    }

    fn kind_of(&self, node: Node) -> Option<Kind> {
        use Role::*;
        let (role, style) = (node.role(), self.out.style);
        let is_partial = node.details().is_some_and(|details| details.partial.is_some());
        if node.takes_ref() || is_partial || matches!(role, Progressbar | Meter | Iframe) {
            return Some(Kind::Thing);
        }
        let is_named = !node.name().is_empty();
        let has_line = match role {
            Generic | Paragraph | Cell | ListItem => false,
            Heading | Dialog | AlertDialog | Alert | Status | Log | Tooltip | Menu => true,
            _ if style.compact && !is_named => false,
            Banner | Navigation | Main | Complementary | ContentInfo | Search | Menubar => true,
            RadioGroup | TabList | TabPanel | Tree => true,
            Table | Grid | TreeGrid | Article | Blockquote => is_named || !style.controls_only,
            Row => !style.controls_only && self.is_among_flat_rows(),
            Region | Form | Group | List | Toolbar | Figure | Feed | Application | Note | Timer
            | Math => is_named,
            _ => false,
        };
        // A dialog or a heading is worth a line even when all its content is left out.
        let stands_alone = is_named && (role.is_dialog() || role == Math);
        has_line.then_some(if stands_alone { Kind::Thing } else { Kind::Container })
    }

    fn is_among_flat_rows(&self) -> bool {
        let parent = self.open.last().and_then(|open| open.parent);
        let siblings = self.out.lines.iter().rev().take(64).filter(|line| line.parent == parent);
        siblings.into_iter().any(|line| self.out.node(line).role() == Role::Row)
    }

    fn close_until(&mut self, index: usize) {
        while let Some(open) = self.open.last().filter(|open| open.end <= index) {
            if open.ends_line {
                self.flush();
            } else if let Some(last) = self.run.last().copied() {
                // Any element in the run stands for a space.
                self.run.extend(
                    last.parent().filter(|parent| !matches!(parent.role(), Role::Link | Role::Img)),
                );
            }
            let open = self.open.pop().expect("just seen");
            if open.is_collection {
                self.counts.pop();
            }
            if let Some(line) = open.parent.filter(|_| open.has_line) {
                self.close_line(line);
            }
        }
    }

    fn close_line(&mut self, index: usize) {
        let Outline { lines, text, marks, tree, .. } = &mut self.out;
        let (line, inside) = lines[index..].split_first_mut().expect("an open line");
        let node = tree.node(line.node);
        match inside {
            [] if line.kind == Kind::Container => {
                text.truncate(line.text.start);
                marks.truncate(line.marks.start);
                lines.pop();
            }
            // Content that only repeats the name says nothing.
            [only]
                if only.kind == Kind::Prose
                    && line.kind == Kind::Thing
                    && only.marks.is_empty()
                    && !only.states.contains(States::MESSAGE)
                    && text[only.text.clone()] == *node.name() =>
            {
                text.truncate(only.text.start);
                lines.pop();
            }
            // A lone line of text follows a colon.
            [only]
                if only.kind == Kind::Prose
                    && line.value_at.is_none()
                    && only.states.veil() == line.states.veil() =>
            {
                text.insert_str(only.text.start, ": ");
                marks[only.marks.clone()].iter_mut().for_each(|mark| mark.at += 2);
                line.value_at = Some(only.text.start + 2);
                (line.text.end, line.marks.end) = (only.text.end + 2, only.marks.end);
                line.states |= only.states & States::MESSAGE;
                lines.pop();
            }
            _ if node.role() == Role::Table
                && line.kind == Kind::Container
                && node.name().is_empty() =>
            {
                let mut children =
                    inside.iter().take(64).filter(|inner| inner.parent == Some(index));
                if !children.any(|inner| inner.kind == Kind::Row) {
                    self.needless.push(index);
                }
            }
            _ => {}
        }
    }

    /// Starts a line. Its text and marks are all that is written until [`end_line`](Self::end_line).
    pub fn start_line(&mut self, node: Node, kind: Kind) -> usize {
        let (at, marks) = (self.out.text.len(), self.out.marks.len());
        let open = self.open.last();
        self.out.lines.push(Line {
            kind,
            node: node.index(),
            parent: open.and_then(|open| open.parent),
            text: at..at,
            value_at: None,
            marks: marks..marks,
            place: node.place(),
            states: node.states(),
            ordinal: open.map_or(0, |open| open.ordinal),
        });
        self.out.lines.len() - 1
    }

    pub fn end_line(&mut self) {
        let Outline { lines, text, marks, tree, .. } = &mut self.out;
        let line = lines.last_mut().expect("a line was started");
        let marked_to = marks[line.marks.start..].last().map_or(line.text.start, |mark| mark.at);
        text.truncate(marked_to + text[marked_to..].trim_end().len());
        (line.text.end, line.marks.end) = (text.len(), marks.len());
        // Text is only as well placed as its block, and the links in it have boxes of their own.
        let mut places = marks[line.marks.clone()].iter().map(|mark| tree.node(mark.node).place());
        if let Some(first) = places.next().filter(|&first| first != Place::OnScreen)
            && matches!(line.kind, Kind::Prose | Kind::Verbatim)
            && places.all(|place| place == first)
        {
            line.place = first;
        }
    }

    pub fn mark(&mut self, node: Node, form: Form) {
        self.out.marks.push(Mark { at: self.out.text.len(), node: node.index(), form });
    }

    pub fn own_line(&mut self, node: Node<'t>, kind: Kind) -> usize {
        let line = self.start_line(node, kind);
        self.out.lines[line].value_at = self.write_thing(node);
        self.end_line();
        line
    }

    fn add_options(&mut self, select: Node<'t>) {
        if select.role() != Role::Combobox {
            return;
        }
        let is_option = |inner: &Node| inner.is(States::FOLDED) && inner.role() == Role::Option;
        let options: Vec<_> = select.descendants().filter(is_option).collect();
        for (chunk, options) in options.chunks(OPTIONS_TO_A_LINE).enumerate() {
            let line = self.start_line(options[0], Kind::Options);
            let line = &mut self.out.lines[line];
            line.ordinal = line.ordinal.max((chunk * OPTIONS_TO_A_LINE) as u32);
            line.states = select.states() & States::VEILED;
            write_options(&mut self.out.text, options, select.is(States::DISABLED));
            self.end_line();
        }
    }

    /// Has the lines that `write` adds go under `parent`.
    pub fn under(&mut self, parent: usize, write: impl FnOnce(&mut Self)) {
        let ordinal = self.out.lines[parent].ordinal;
        let parent = Some(parent);
        self.open.push(Open {
            end: 0,
            parent,
            has_line: false,
            ends_line: false,
            item_from: None,
            ordinal,
            is_collection: false,
        });
        write(self);
        self.open.pop();
    }
}

pub(super) fn has_long_value(node: Node) -> bool {
    matches!(node.value(), Some(Value::Text(value)) if value.len() > super::inline::LONGEST_LINE || value.contains('\n'))
}

/// Whether a heading fits between quotes on one line.
fn is_plain_heading(heading: Node, controls_only: bool) -> bool {
    let fits = |inner: Node| !inner.takes_ref() || !controls_only && is_plain_link(inner);
    heading.end() - heading.index() < 64
        && heading.descendants().all(fits)
        && heading.descendants().map(|inner| inner.name().len()).sum::<usize>()
            < super::inline::LONGEST_LINE
}

/// Whether a row is one of data, which fits on one line.
fn is_flat(row: Node) -> bool {
    if row.end() - row.index() > LARGEST_FLAT_ROW {
        return false;
    }
    let (mut cells, mut paragraphs, mut length) = (0, 0, 0);
    for inner in row.descendants() {
        let role = inner.role();
        let is_code = inner.flow() == Flow::Preformatted && inner.name().trim().contains('\n');
        let holds_lines = role.is_table()
            || role.is_popup()
            || matches!(role, Role::Heading | Role::Iframe | Role::Alert);
        if is_code
            || holds_lines
            || inner.details().is_some() && (has_long_value(inner) || inner.scroll().is_some())
        {
            return false;
        }
        cells += usize::from(role.is_cell());
        paragraphs += usize::from(role == Role::Paragraph);
        length +=
            if role == Role::Text && !inner.is(States::FOLDED) { inner.name().len() } else { 0 };
    }
    let is_only_cell = cells <= 1
        && (row.end() - row.index() > 16 || row.descendants().any(|inner| inner.role().is_field()));
    !is_only_cell && paragraphs <= cells + 1 && length <= super::inline::LONGEST_LINE
}
