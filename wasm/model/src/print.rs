//! Prints an outline's lines, giving refs to what is printed and to nothing else.

use crate::meaning::Meaning;
use crate::outline::{Form, Kind, Line, OPTIONS_TO_A_LINE, Outline, Style, write_options};
use crate::refs::Known;
use crate::{ElementId, Node, Refs, Role, States, Tree, text};
use std::fmt::Write;
use std::ops::Range;
use tabwire_protocol::text::shorten;
use tabwire_protocol::{Ref, TabId};

/// Deeper lines are indented no further, so that a page's size bounds its snapshot's.
pub(crate) const DEEPEST_INDENT: usize = 24;
const LINE_NAME_CHARS: usize = 80;
const LINKS_TO_A_LINE: usize = 20;

/// Lines in a row that are printed together, in half the tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Run {
    /// A menu, written as prose is.
    Links,
    /// Those of a `<select>` that shows its list, written as a closed one's are.
    Options,
}

/// The agent, as one who is shown the elements of a tab.
pub struct Viewer<'a> {
    pub refs: &'a mut Refs,
    pub tab: TabId,
    /// Where refs take their meanings from, if not from the tree that is printed.
    pub meanings: Option<&'a Tree>,
}

impl Viewer<'_> {
    pub fn show(&mut self, node: Node) -> Ref {
        let element = node.entry().element;
        let meant = self.meanings.map_or(Some(node), |tree| tree.find(element));
        self.refs.remember(Known { tab: self.tab, element, meaning: meant.map(Meaning::of) })
    }

    /// An element in one line, with its ref: `button "Save" [ref=e4]`.
    pub fn line(&mut self, node: Node) -> String {
        self.line_in(node, States::empty())
    }

    pub(crate) fn line_with_states(&mut self, node: Node) -> String {
        self.line_in(node, node.states())
    }

    fn line_in(&mut self, node: Node, states: States) -> String {
        let is_named = !node.name().is_empty() || node.role().is_field();
        let name = if is_named { node.name().to_owned() } else { opening_words(node) };
        one_line(node.role(), &name, Some((self.show(node), states)), node.caption())
    }

    /// As [`line`](Self::line), for an element that may not be rendered.
    pub fn line_of(&mut self, tree: &Tree, element: ElementId) -> String {
        tree.find(element).map(|node| self.line(node)).unwrap_or_else(|| {
            let known = Known { tab: self.tab, element, meaning: None };
            format!(
                "hidden element [ref={}]",
                self.refs.of(element).unwrap_or_else(|| self.refs.remember(known))
            )
        })
    }

    /// The line of an element that no longer means what `refused` says. It gets another ref, so
    /// that a blind retry is refused too.
    pub fn line_instead_of(&mut self, refused: Ref, node: Node) -> String {
        self.refs.retire(refused);
        let reference = self.show(node);
        let meaning = self.refs.get(refused).ok().and_then(|known| known.meaning.as_ref());
        meaning
            .map(|meaning| meaning.refreshed(node).line_in_full(reference))
            .unwrap_or_else(|| self.line(node))
    }
}

pub(crate) fn one_line(
    role: Role,
    name: &str,
    marks: Option<(Ref, States)>,
    caption: &str,
) -> String {
    let mut head = role.to_string();
    if !name.is_empty() {
        head.push(' ');
        text::push_quoted(&mut head, &shorten(name, LINE_NAME_CHARS));
    }
    let mut line = String::new();
    text::push_escaped(&mut line, &head);
    if let Some((reference, states)) = marks {
        _ = write!(line, " [ref={reference}]{states}");
    }
    if !caption.is_empty() {
        text::push_escaped(&mut line, &format!(" ({caption})"));
    }
    line
}

fn opening_words(node: Node) -> String {
    let texts = node
        .descendants()
        .filter(|inner| inner.role() == Role::Text && !inner.name().trim().is_empty());
    let texts: Vec<_> = texts.take(8).map(|text| shorten(text.name(), LINE_NAME_CHARS)).collect();
    text::tidy(&texts.join(" "))
}

/// What follows a control's states: how it differs from its like, and whether it can be used.
fn write_remarks(out: &mut String, style: Style, line: &Line, node: Node) {
    let has_line = line.node == node.index();
    let details = node.details();
    let placeholder = details.and_then(|details| details.placeholder.as_deref());
    if let Some(placeholder) =
        placeholder.filter(|&words| node.value().is_none() && words != node.name())
    {
        out.push_str(" [placeholder=");
        text::push_quoted(out, &shorten(placeholder, LINE_NAME_CHARS));
        out.push(']');
    }
    write_veil_and_url(out, style, line, node, has_line);
    if node.is(States::FOCUSED) && node.role().is_field() {
        out.push_str(" [focused]");
    }
    // In a row or in prose, the line itself tells a control from its twins.
    let is_told = !style.controls_only && node.role() == Role::Link && !node.name().is_empty();
    let caption = match details.and_then(|details| details.clue.as_deref()) {
        _ if has_line && node.is_control() && !is_told => node.caption(),
        clue => clue.unwrap_or_default(),
    };
    if !caption.is_empty() {
        out.extend([" (", caption, ")"]);
    }
}

fn write_veil_and_url(out: &mut String, style: Style, line: &Line, node: Node, has_line: bool) {
    if let Some(url) = node.url().filter(|_| style.urls) {
        out.extend([" [url=", &shorten(url, 500), "]"]);
    }
    if let Some(veil) =
        node.states().veil().filter(|&veil| has_line || line.states.veil() != Some(veil))
    {
        out.extend([" [", veil, "]"]);
    }
}

impl Outline<'_> {
    /// Writes a line after its indentation and its mark.
    pub(crate) fn print(&self, line: &Line, viewer: &mut Viewer, out: &mut String) {
        self.print_part(line, line.text.clone(), viewer, out);
    }

    /// Writes a line as far as its colon.
    pub(crate) fn print_head(&self, line: &Line, viewer: &mut Viewer, out: &mut String) {
        let end = line.text.start + self.head_and_value(line).0.len();
        self.print_part(line, line.text.start..end, viewer, out);
    }

    /// Writes the part of a line that is at `part` in the outline's text.
    pub(crate) fn print_part(
        &self,
        line: &Line,
        part: Range<usize>,
        viewer: &mut Viewer,
        out: &mut String,
    ) {
        let mut written = part.start;
        // The page's text since our last ref, which is escaped as a whole.
        let mut words = String::new();
        let mut shows_veil = false;
        for mark in
            self.marks(line).iter().filter(|mark| (part.start..=part.end).contains(&mark.at))
        {
            let node = self.tree.node(mark.node);
            words.push_str(self.slice(written..mark.at));
            written = mark.at;
            match mark.form {
                Form::LinkStart => words.push('['),
                Form::Remarks => {
                    write_remarks(&mut words, self.style, line, node);
                    shows_veil |= mark.node == line.node;
                }
                Form::Ref | Form::LinkEnd => {
                    text::push_escaped(out, &words);
                    words.clear();
                    let reference = viewer.show(node);
                    if mark.form == Form::Ref {
                        _ = write!(out, " [ref={reference}]");
                    } else {
                        end_link(out, reference);
                        write_veil_and_url(&mut words, self.style, line, node, false);
                    }
                }
            }
        }
        words.push_str(self.slice(written..part.end));
        text::push_escaped(out, &words);
        if let Some(veil) =
            line.states.veil().filter(|_| !shows_veil && line.kind != Kind::Verbatim)
        {
            out.extend([" [", veil, "]"]);
        }
    }

    pub(crate) fn print_at(
        &self,
        line: &Line,
        depth: usize,
        sign: &str,
        viewer: &mut Viewer,
        out: &mut String,
    ) {
        indent(out, depth);
        out.push_str(if line.kind == Kind::Verbatim && sign == "- " { "" } else { sign });
        if line.kind == Kind::Verbatim {
            out.push_str(if line.text.is_empty() { "|" } else { "| " });
        }
        self.print(line, viewer, out);
        out.push('\n');
    }

    /// The run that a line can be part of, if there is nothing more to say of it than its name.
    pub(crate) fn run_of(&self, line: &Line) -> Option<Run> {
        let node = self.node(line);
        let is_bare = line.kind == Kind::Thing
            && line.value_at.is_none()
            && node.takes_ref()
            && !node.is(States::VEILED)
            && !node.name().is_empty()
            && node.states().words().next().is_none();
        match node.role() {
            _ if !is_bare || self.style.controls_only => None,
            Role::Link if !self.style.urls => Some(Run::Links),
            Role::Option if node.is(States::LISTED) => Some(Run::Options),
            _ => None,
        }
    }

    pub(crate) fn print_run(
        &self,
        (run, lines): (Run, &[Line]),
        depth: usize,
        viewer: &mut Viewer,
        out: &mut String,
    ) {
        let nodes: Vec<_> = lines.iter().map(|line| self.node(line)).collect();
        for some in
            nodes.chunks(if run == Run::Links { LINKS_TO_A_LINE } else { OPTIONS_TO_A_LINE })
        {
            indent(out, depth);
            match run {
                Run::Links => {
                    out.push('-');
                    for &link in some {
                        text::push_escaped(out, &format!(" [{}", link.name()));
                        end_link(out, viewer.show(link));
                    }
                }
                Run::Options => {
                    let mut options = "- ".to_owned();
                    write_options(&mut options, some, false);
                    text::push_escaped(out, &options);
                }
            }
            out.push('\n');
        }
    }

    /// How many bytes printing the line takes, or a few more.
    pub(crate) fn cost(&self, line: &Line, depth: usize, refs: &Refs) -> usize {
        let digits = (refs.given() as usize + 1_000).ilog10() as usize + 1;
        let mut remarks = String::new();
        let mut cost = 2 * depth.min(DEEPEST_INDENT) + 3 + line.text.len();
        for mark in self.marks(line) {
            let node = self.tree.node(mark.node);
            match mark.form {
                Form::Ref => cost += 8 + digits,
                Form::LinkStart => cost += 6 + digits,
                Form::LinkEnd => write_veil_and_url(&mut remarks, self.style, line, node, false),
                Form::Remarks => write_remarks(&mut remarks, self.style, line, node),
            }
        }
        cost + remarks.len() + line.states.veil().map_or(0, |veil| veil.len() + 3)
    }
}

fn end_link(out: &mut String, reference: Ref) {
    // A backslash here would make our own bracket look escaped.
    _ = write!(out, "{}](@{reference})", if out.ends_with('\\') { " " } else { "" });
}

pub(crate) fn indent(out: &mut String, depth: usize) {
    out.extend(std::iter::repeat_n("  ", depth.min(DEEPEST_INDENT)));
}
