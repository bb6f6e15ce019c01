//! Writes the text of a line: a control's own form, prose, a heading or a row.

use super::blocks::{Layout, has_long_value, is_plain_link, is_unsaid};
use super::{Form, Kind};
use crate::tree::{Details, Partial, Unread};
use crate::{Flow, Node, Role, Scroll, States, text};
use std::fmt::Write;
use tabwire_protocol::text::shorten;

/// Longer text is broken into several lines, so that a budget can always cut between lines.
pub(super) const LONGEST_LINE: usize = 2_000;
const ROW_NAME_CHARS: usize = 80;

/// Splits off as much of `text` as fits in `room`, at a space if there is one.
fn split_to_fit(text: &str, room: usize) -> (&str, &str) {
    if text.len() <= room {
        return (text, "");
    }
    let limit = text.floor_char_boundary(room);
    text.split_at(text[..limit].rfind(' ').map_or(limit, |space| space + 1))
}

impl<'t> Layout<'t> {
    /// Writes `role "name" [ref=e1] [states]: value`, and returns where the value begins.
    pub fn write_thing(&mut self, node: Node<'t>) -> Option<usize> {
        let out = &mut self.out.text;
        out.push_str(node.role().as_str());
        let name = match node.role() {
            Role::Heading => "".into(),
            _ if self.out.style.controls_only && node.name().is_empty() => {
                shorten(&node.accessible_name(), ROW_NAME_CHARS).into_owned().into()
            }
            _ => std::borrow::Cow::from(node.name()),
        };
        if !name.is_empty() {
            out.push(' ');
            text::push_quoted(out, &name);
        }
        self.write_marks_and_states(node);
        let value = node.value().filter(|_| !has_long_value(node))?;
        let at = self.out.text.len() + 2;
        _ = write!(self.out.text, ": {value}");
        Some(at)
    }

    fn write_marks_and_states(&mut self, node: Node) {
        if node.takes_ref() {
            self.mark(node, Form::Ref);
        }
        let out = &mut self.out.text;
        _ = write!(out, "{}{}", level_label(node), node.states());
        if let Some(details) = node.details() {
            write_details(out, details);
        }
        self.mark(node, Form::Remarks);
    }

    fn write_link(&mut self, link: Node, words: &str, guard: char) {
        self.mark(link, Form::LinkStart);
        text::push_guarding(&mut self.out.text, words, guard);
        self.mark(link, Form::LinkEnd);
    }

    /// Whether the line is empty so far or ends in a space, so that it needs no other.
    fn is_at_space(&self) -> bool {
        let (text, line) = (&self.out.text, self.out.lines.last().expect("a line was started"));
        let last_mark = self.out.marks[line.marks.start..].last();
        let ends_in_mark = last_mark.is_some_and(|mark| mark.at == text.len());
        !ends_in_mark && (text.len() == line.text.start || text.ends_with(' '))
    }

    fn write_space(&mut self) {
        if !self.is_at_space() {
            self.out.text.push(' ');
        }
    }

    fn write_text(&mut self, words: &str, guard: char) {
        let words = if self.is_at_space() { words.trim_start() } else { words };
        text::push_guarding(&mut self.out.text, words, guard);
    }

    fn write_apart(&mut self, node: Node<'t>) {
        self.write_space();
        self.write_thing(node);
        self.write_space();
    }

    /// Ends the line of prose that is being gathered.
    pub fn flush(&mut self) {
        if self.run.is_empty() {
            return;
        }
        let mut run = std::mem::take(&mut self.run);
        let says = |piece: &&Node| {
            matches!(piece.role(), Role::Text | Role::Img | Role::Link) && is_unsaid(**piece)
        };
        let mut saying = run.iter().filter(says);
        match (saying.next(), saying.next()) {
            (None, _) => {}
            (Some(&only), None) if only.role() != Role::Text => {
                _ = self.own_line(only, Kind::Thing)
            }
            (Some(&first), _) if has_several_lines(&run) => self.code(first, &run),
            (Some(&first), _) => self.prose(first, &run, Kind::Prose),
        }
        run.clear();
        self.run = run;
    }

    fn code(&mut self, first: Node<'t>, run: &[Node<'t>]) {
        let line = self.start_line(first, Kind::Container);
        let is_code = first.ancestors().take(8).any(|outer| outer.role() == Role::Code);
        self.out.text.push_str(if is_code { "code" } else { "text" });
        self.end_line();
        self.under(line, |layout| layout.prose(first, run, Kind::Verbatim));
    }

    fn prose(&mut self, first: Node<'t>, run: &[Node<'t>], kind: Kind) {
        self.start_line(first, kind);
        for &piece in run {
            match (piece.role(), piece.flow()) {
                (_, Flow::LineBreak) => self.write_preformatted(piece, "\n", kind),
                (Role::Link, _) => self.write_link(piece, piece.name(), '\0'),
                (Role::Text | Role::Img, _) if piece.is(States::SPOKEN) => self.write_space(),
                (Role::Img, _) if !piece.name().is_empty() => self.write_apart(piece),
                (Role::Text, Flow::Preformatted) => {
                    self.write_preformatted(piece, piece.name(), kind)
                }
                (Role::Text, _) => self.write_wrapping(piece, piece.name(), kind, false),
                _ => self.write_space(),
            }
            self.out.lines.last_mut().expect("started").states |= piece.states() & States::MESSAGE;
        }
        self.end_line();
        self.drop_line_if_blank();
    }

    pub fn verbatim_lines(&mut self, field: Node<'t>, value: &str) {
        self.start_line(field, Kind::Verbatim);
        self.write_preformatted(field, value, Kind::Verbatim);
        self.end_line();
        self.drop_line_if_blank();
    }

    fn drop_line_if_blank(&mut self) {
        self.out.lines.pop_if(|line| line.text.is_empty() && line.marks.is_empty());
    }

    fn write_preformatted(&mut self, piece: Node, words: &str, kind: Kind) {
        for (index, part) in words.split('\n').enumerate() {
            if index > 0 && kind == Kind::Verbatim {
                self.end_line();
                // One blank line says as much as many.
                let [.., before, _] = &self.out.lines[..] else {
                    unreachable!("a block has a line over it")
                };
                if before.kind != Kind::Verbatim || before.text.is_empty() {
                    self.drop_line_if_blank();
                }
                self.start_line(piece, kind);
            } else if index > 0 {
                self.write_space();
            }
            self.write_wrapping(piece, part, kind, true);
        }
    }

    fn write_wrapping(&mut self, piece: Node, mut words: &str, kind: Kind, keeps_spaces: bool) {
        loop {
            let used = self.out.text.len() - self.out.lines.last().expect("started").text.start;
            let (now, later) = split_to_fit(words, LONGEST_LINE.saturating_sub(used).max(80));
            if keeps_spaces {
                self.out.text.push_str(now)
            } else {
                self.write_text(now, '\0')
            }
            if later.is_empty() && used <= LONGEST_LINE {
                return;
            }
            self.end_line();
            self.start_line(piece, kind);
            words = later;
        }
    }

    pub fn heading(&mut self, heading: Node<'t>) {
        self.flush();
        if heading.name().is_empty() && !heading.takes_ref() {
            return;
        }
        self.start_line(heading, Kind::Thing);
        self.out.text.push_str("heading ");
        let quote = self.out.text.len();
        if heading.descendants().any(|inner| inner.role() == Role::Link) {
            self.write_flat(heading, '"');
            self.out
                .marks
                .iter_mut()
                .rev()
                .take_while(|mark| mark.at >= quote)
                .for_each(|mark| mark.at += 1);
            self.out.text.insert(quote, '"');
            self.end_line();
            self.out.text.push('"');
        } else {
            let shown = heading
                .label()
                .map(|_| text::tidy(&heading.text()))
                .filter(|shown| !shown.is_empty());
            text::push_quoted(&mut self.out.text, shown.as_deref().unwrap_or(heading.name()));
        }
        self.write_marks_and_states(heading);
        self.end_line();
    }

    pub fn row(&mut self, row: Node<'t>) {
        let has_own_form = row.takes_ref() || row.states().words().next().is_some();
        if !has_own_form && !row.descendants().any(is_unsaid) {
            return;
        }
        let line = self.start_line(row, Kind::Row);
        if has_own_form {
            self.out.text.push_str("row");
            self.write_marks_and_states(row);
            self.out.text.push_str(": ");
        }
        self.write_flat(row, '|');
        self.end_line();
        let urgent = States::MESSAGE | States::INVALID | States::SUBMITS;
        self.out.lines[line].states |=
            row.descendants().map(|inner| inner.states() & urgent).collect();
    }

    /// Writes all that is inside `root` on the current line.
    fn write_flat(&mut self, root: Node<'t>, guard: char) {
        let (mut index, mut has_cell) = (root.index() + 1, false);
        let mut spaced: Vec<Node> = Vec::new();
        let mut wants_dot = false;
        loop {
            while let Some(closed) = spaced.pop_if(|open| open.end() <= index) {
                wants_dot |= closed.role() == Role::ListItem;
                if closed.role().is_cell() {
                    _ = write!(self.out.text, "{}", closed.states());
                }
                self.write_space();
            }
            if index >= root.end() {
                return;
            }
            let node = root.tree().node(index);
            let is_unseen = node.role() == Role::Text
                && node.is(States::INVISIBLE)
                && !root.is(States::INVISIBLE);
            if node.role().is_cell() {
                self.write_space();
                self.out.text.push_str(if std::mem::replace(&mut has_cell, true) {
                    "| "
                } else {
                    ""
                });
                wants_dot = false;
            } else if wants_dot && is_unsaid(node) {
                self.write_space();
                self.out.text.push_str("· ");
                wants_dot = false;
            }
            let is_done = node.is(States::UNEXPOSED | States::FOLDED)
                || is_unseen
                || self.write_piece(node, guard);
            if node.role().is_cell() || !is_done && node.flow() != Flow::Inline {
                spaced.push(node);
                if !is_done {
                    self.write_space();
                }
            }
            index = if is_done { node.end() } else { index + 1 };
        }
    }

    /// Writes one node of a flat line, and says whether that takes care of all inside it.
    fn write_piece(&mut self, node: Node<'t>, guard: char) -> bool {
        match node.role() {
            Role::Text if node.is(States::SPOKEN) => {}
            Role::Text if node.flow() == Flow::Preformatted => {
                self.write_text(&node.name().replace(['\n', '\t'], " "), guard)
            }
            Role::Text => self.write_text(node.name(), guard),
            Role::Link if is_plain_link(node) => {
                if node.flow() != Flow::Inline {
                    self.write_space();
                }
                self.write_link(node, node.name(), guard);
            }
            role if role.is_cell() => {
                let is_target = node.takes_ref() && !node.descendants().any(Node::takes_ref);
                if is_target {
                    self.write_link(node, &text::tidy(&node.text()), guard);
                }
                return is_target;
            }
            Role::Img if is_unsaid(node) => self.write_apart(node),
            role if node.takes_ref() || matches!(role, Role::Progressbar | Role::Meter) => {
                self.write_apart(node);
                return false;
            }
            _ => return false,
        }
        true
    }
}

fn has_several_lines(run: &[Node]) -> bool {
    let is_blank = |piece: &Node| piece.name().trim().is_empty();
    let Some((first, last)) =
        run.iter().position(|p| !is_blank(p)).zip(run.iter().rposition(|p| !is_blank(p)))
    else {
        return false;
    };
    (first..=last).any(|at| {
        let words = if at == first { run[at].name().trim_start() } else { run[at].name() };
        let words = if at == last { words.trim_end() } else { words };
        run[at].flow() == Flow::LineBreak
            || run[at].flow() == Flow::Preformatted && words.contains('\n')
    })
}

fn write_details(out: &mut String, details: &Details) {
    if let Some(kind) = &details.input_type {
        _ = write!(out, " [type={kind}]");
    }
    if let Some(problem) = &details.problem {
        out.push_str(" [error=");
        text::push_quoted(out, problem);
        out.push(']');
    }
    if let Some(Scroll { up, down, left, right }) = details.scroll {
        let ways = [(up, "up"), (down, "down"), (left, "left"), (right, "right")].into_iter();
        let ways: Vec<_> = ways
            .filter(|(pixels, _)| *pixels > 0)
            .map(|(pixels, way)| format!("{pixels}px {way}"))
            .collect();
        _ = write!(out, " [scrollable: {}]", ways.join(", "));
    }
    match details.partial {
        Some(Partial::Counted { shown, total }) => {
            _ = write!(out, " [partial: {shown} of {total}]")
        }
        Some(Partial::Uncounted) => out.push_str(" [partial]"),
        None => {}
    }
    out.push_str(match details.unread {
        Some(Unread::NotGranted) => " [unreadable: its site is not granted]",
        Some(Unread::NotAnswering) => " [unreadable: it is not answering]",
        Some(Unread::Unavailable) => " [unreadable: not loaded]",
        None => "",
    });
}

/// What stands between a node's ref and its states.
pub(crate) fn level_label(node: Node) -> String {
    node.level().map_or_default(|level| format!(" [level={level}]"))
}
