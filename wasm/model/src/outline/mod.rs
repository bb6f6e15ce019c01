//! A tree laid out as lines, before any are chosen or given refs.
//!
//! The lines hold only the page's text and our own plain words. Refs are marks between them, which
//! the printer fills in, so that page text can be escaped without escaping ours.

mod blocks;
mod inline;

pub(crate) use inline::level_label;

use crate::geometry::Place;
use crate::{Node, States, Tree, text};
use std::ops::Range;

pub(crate) const OPTIONS_TO_A_LINE: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A control, a heading or an image.
    Thing,
    /// Has a line only for the sake of the lines under it.
    Container,
    Prose,
    Row,
    /// Some of a closed select's options.
    Options,
    /// One line of code, or of a value that has several.
    Verbatim,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// ` [ref=e5]`
    Ref,
    /// What the printer adds after the states. It is left out when lines are compared.
    Remarks,
    /// `[`
    LinkStart,
    /// `](@e5)`
    LinkEnd,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub at: usize,
    pub node: usize,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub kind: Kind,
    /// The node that it stands for; for prose, the first one.
    pub node: usize,
    pub parent: Option<usize>,
    pub text: Range<usize>,
    /// Where the text after the colon begins, if there is any.
    pub value_at: Option<usize>,
    pub marks: Range<usize>,
    pub place: Place,
    pub states: States,
    /// How many rows, items or options come before its own in the longest list that it is in.
    pub ordinal: u32,
}

impl Line {
    /// Whether it is past the first few options of a `<select>`. They all have the select's place,
    /// so a long list would crowd out what is really on screen.
    pub fn is_late_option(&self) -> bool {
        let is_listed = self.states & (States::LISTED | States::SELECTED) == States::LISTED;
        (self.kind == Kind::Options || is_listed) && self.ordinal as usize >= OPTIONS_TO_A_LINE
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Style {
    /// Give each control a line, and leave out text that is not a heading or a message.
    pub controls_only: bool,
    /// Leave out containers that have no name.
    pub compact: bool,
    /// Say where links lead, if the tree knows.
    pub urls: bool,
}

pub(crate) struct Outline<'t> {
    pub tree: &'t Tree,
    pub style: Style,
    pub lines: Vec<Line>,
    text: String,
    marks: Vec<Mark>,
}

impl<'t> Outline<'t> {
    /// Lays out `root`, or with none the whole tree.
    pub fn of(tree: &'t Tree, root: Option<Node<'t>>, style: Style) -> Self {
        let range = root.map_or(0..tree.entries.len(), |root| root.index()..root.end());
        let text = String::with_capacity(if root.is_some() { 0 } else { tree.names.len() });
        blocks::lay_out(Self { tree, style, lines: Vec::new(), text, marks: Vec::new() }, range)
    }

    /// What can be seen and used of the whole tree.
    pub fn usable(tree: &'t Tree) -> Self {
        let mut outline = Self::of(tree, None, Style::default());
        outline.leave_out(States::VEILED);
        outline
    }

    pub fn text(&self, line: &Line) -> &str {
        &self.text[line.text.clone()]
    }

    /// A line's text before its colon, and after it.
    pub fn head_and_value(&self, line: &Line) -> (&str, &str) {
        match line.value_at {
            Some(at) => (
                &self.text[line.text.start..at - 2],
                &self.text[at.min(line.text.end)..line.text.end],
            ),
            None => (self.text(line), ""),
        }
    }

    pub fn slice(&self, range: Range<usize>) -> &str {
        &self.text[range]
    }

    pub fn marks(&self, line: &Line) -> &[Mark] {
        &self.marks[line.marks.clone()]
    }

    pub fn node(&self, line: &Line) -> Node<'t> {
        self.tree.node(line.node)
    }

    /// The nodes to which the line gives refs.
    pub fn targets(&self, line: &Line) -> impl Iterator<Item = Node<'t>> {
        let marks =
            self.marks(line).iter().filter(|mark| matches!(mark.form, Form::Ref | Form::LinkEnd));
        marks.map(|mark| self.tree.node(mark.node))
    }

    /// The indices of the lines that hold this one, from the innermost.
    pub fn holders(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.lines[line].parent, |&outer| self.lines[outer].parent)
    }

    /// How many lines hold each line.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = Vec::with_capacity(self.lines.len());
        self.lines
            .iter()
            .for_each(|line| depths.push(line.parent.map_or(0, |outer| depths[outer] + 1)));
        depths
    }

    /// Drops the lines that have any of these states, and the containers that this leaves empty.
    pub fn leave_out(&mut self, states: States) {
        if self.lines.iter().all(|line| !line.states.intersects(states)) {
            return;
        }
        let mut kept: Vec<_> =
            self.lines.iter().map(|line| !line.states.intersects(states)).collect();
        let mut is_filled = vec![false; kept.len()];
        for (index, line) in self.lines.iter().enumerate().rev() {
            if line.kind == Kind::Container && line.value_at.is_none() {
                kept[index] = is_filled[index];
            }
            if let Some(parent) = line.parent {
                is_filled[parent] |= kept[index] || is_filled[index];
            }
        }
        self.retain(&kept);
    }

    /// Keeps these lines and all that hold them.
    pub fn retain_with_holders(&mut self, mut kept: Vec<bool>) {
        for (index, line) in self.lines.iter().enumerate().rev() {
            if let Some(parent) = line.parent {
                kept[parent] |= kept[index];
            }
        }
        self.retain(&kept);
    }

    /// Keeps these lines. One whose parent goes moves up under the nearest that stays.
    pub fn retain(&mut self, kept: &[bool]) {
        let mut stands_for: Vec<Option<usize>> = Vec::with_capacity(kept.len());
        let mut count = 0;
        self.lines.retain_mut(|line| {
            let stays = kept[stands_for.len()];
            line.parent = line.parent.and_then(|parent| stands_for[parent]);
            stands_for.push(if stays { Some(count) } else { line.parent });
            count += usize::from(stays);
            stays
        });
    }
}

/// Writes `options: Small | Large [disabled]`.
pub(crate) fn write_options(out: &mut String, options: &[Node], are_all_disabled: bool) {
    for (index, option) in options.iter().enumerate() {
        out.push_str(if index == 0 { "options: " } else { " | " });
        text::push_guarding(out, option.name(), '|');
        if option.is(States::DISABLED) && !are_all_disabled {
            out.push_str(" [disabled]");
        }
    }
}
