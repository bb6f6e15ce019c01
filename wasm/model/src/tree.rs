//! The page as a tree: every rendered element and text, with roles, names and states.
//!
//! Nodes are kept in document order, so a subtree is a range and nothing here recurses.

use crate::geometry::{Bounds, Place, Scroll};
use crate::twins::Twins;
use crate::{DocumentId, ElementId, Role, States, text};
use foldhash::HashMap;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::ops::Range;

/// How a node sits among its neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Inline,
    /// In the line, and set apart from the words around it.
    Apart,
    Block,
    LineBreak,
    /// Text that keeps its lines and its spaces.
    Preformatted,
}

/// What a field holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Text(String),
    /// A secret of this many characters, which never left the page.
    Masked(u32),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Masked(length) => f.write_str(&crate::secrets::mask_of_length(*length as usize)),
        }
    }
}

/// Marks a list, a table or an editor that renders only a part of what it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Partial {
    Counted { shown: u32, total: u32 },
    Uncounted,
}

/// Why a frame's content is not in the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    NotGranted,
    NotAnswering,
    Unavailable,
}

/// What only a few nodes have.
#[derive(Debug, Clone, Default)]
pub struct Details {
    pub value: Option<Value>,
    /// The type of an input, where the role does not tell it.
    pub input_type: Option<String>,
    pub placeholder: Option<String>,
    /// The text of the `<label>`, `aria-label` or `aria-labelledby` that names it.
    pub label: Option<String>,
    pub url: Option<String>,
    /// What the markup suggests that a nameless control is for.
    pub clue: Option<String>,
    /// The browser's own message about an invalid field.
    pub problem: Option<String>,
    pub scroll: Option<Scroll>,
    pub partial: Option<Partial>,
    pub unread: Option<Unread>,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub role: Role,
    pub flow: Flow,
    pub place: Place,
    pub level: u8,
    pub states: States,
    pub parent: Option<u32>,
    pub end: u32,
    /// Its number is 0 for text.
    pub element: ElementId,
    /// Where the name, or a text's text, is in [`Tree::names`].
    pub name: Range<u32>,
    pub bounds: Option<Bounds>,
    pub details: Option<Box<Details>>,
}

impl Entry {
    pub fn new(role: Role, flow: Flow, element: ElementId, parent: Option<u32>, end: u32) -> Self {
        let (place, states) = (Place::OnScreen, States::empty());
        Self {
            role,
            flow,
            place,
            level: 0,
            states,
            parent,
            end,
            element,
            name: 0..0,
            bounds: None,
            details: None,
        }
    }

    pub fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

#[derive(Debug, Default)]
pub struct Tree {
    pub(crate) entries: Vec<Entry>,
    pub(crate) names: String,
    pub(crate) title: String,
    pub(crate) twins: OnceCell<Twins>,
    pub(crate) searches: Cell<usize>,
    pub(crate) index: OnceCell<HashMap<ElementId, usize>>,
}

impl Tree {
    /// The title of the outermost document.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The outermost document.
    pub fn document(&self) -> Option<DocumentId> {
        self.entries.first().map(|entry| entry.element.document)
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.nodes().next()
    }

    /// Every node of every frame, in document order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.range(0..self.entries.len())
    }

    /// The element's node, if the element is rendered.
    pub fn find(&self, element: ElementId) -> Option<Node<'_>> {
        // One search is quicker than making an index, and many are slower.
        let index = if self.searches.replace(self.searches.get() + 1) < 8 {
            self.entries.iter().position(|entry| entry.element == element)
        } else {
            let all =
                || self.nodes().filter_map(|node| Some((node.element()?, node.index))).collect();
            self.index.get_or_init(all).get(&element).copied()
        };
        index.map(|index| self.node(index))
    }

    /// The node at a [`Node::index`] of this tree.
    pub fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    pub(crate) fn range(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        range.map(|index| self.node(index))
    }

    /// Names a node, or gives a text its text.
    pub(crate) fn name_with(&mut self, index: usize, write: impl FnOnce(&mut String)) {
        let start = self.names.len() as u32;
        write(&mut self.names);
        self.entries[index].name = start..self.names.len() as u32;
    }

    pub(crate) fn mark(&mut self, range: Range<usize>, states: States) {
        self.entries[range].iter_mut().for_each(|entry| entry.states |= states);
    }
}

/// One node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role(), self.name())
    }
}

impl<'t> Node<'t> {
    pub(crate) fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    /// Its place in document order.
    pub fn index(self) -> usize {
        self.index
    }

    /// The index of the first node that follows it and is not inside it.
    pub fn end(self) -> usize {
        self.entry().end as usize
    }

    pub fn role(self) -> Role {
        self.entry().role
    }

    /// Its accessible name; for text, the text. Rows and cells are left unnamed: see
    /// [`accessible_name`](Self::accessible_name).
    pub fn name(self) -> &'t str {
        let Range { start, end } = self.entry().name;
        &self.tree.names[start as usize..end as usize]
    }

    /// Its name, also where that would only repeat a row's or a cell's content.
    pub fn accessible_name(self) -> Cow<'t, str> {
        let by_content = self.role().is_cell() || matches!(self.role(), Role::Row | Role::Tooltip);
        if by_content && self.name().is_empty() {
            text::tidy(&self.text()).into()
        } else {
            self.name().into()
        }
    }

    pub fn states(self) -> States {
        self.entry().states
    }

    /// Whether it has any of these states.
    pub fn is(self, states: States) -> bool {
        self.states().intersects(states)
    }

    /// A heading's level.
    pub fn level(self) -> Option<u8> {
        Some(self.entry().level).filter(|&level| level > 0)
    }

    pub fn flow(self) -> Flow {
        self.entry().flow
    }

    pub fn place(self) -> Place {
        self.entry().place
    }

    /// Known for the controls and blocks that are on screen. Inside a frame it is rough, as it
    /// ignores the frame's border and scale.
    pub fn bounds(self) -> Option<Bounds> {
        self.entry().bounds
    }

    /// Text has none: ask its parent.
    pub fn element(self) -> Option<ElementId> {
        Some(self.entry().element).filter(|element| element.number != 0)
    }

    pub fn details(self) -> Option<&'t Details> {
        self.entry().details.as_deref()
    }

    pub fn value(self) -> Option<&'t Value> {
        self.details()?.value.as_ref()
    }

    /// The text of the `<label>`, `aria-label` or `aria-labelledby` that names it.
    pub fn label(self) -> Option<&'t str> {
        self.details()?.label.as_deref()
    }

    /// Only in a tree that was captured with URLs.
    pub fn url(self) -> Option<&'t str> {
        self.details()?.url.as_deref()
    }

    pub fn scroll(self) -> Option<Scroll> {
        self.details()?.scroll
    }

    /// Whether it is something to act on.
    pub fn is_control(self) -> bool {
        (self.role().is_control() || self.is(States::CLICKABLE)) && !self.is(States::FOLDED)
    }

    /// Whether a snapshot gives it a ref.
    pub fn takes_ref(self) -> bool {
        let embeds = matches!(self.role(), Role::Iframe | Role::Video | Role::Audio);
        (self.is_control() || embeds || self.scroll().is_some()) && self.element().is_some()
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|parent| self.tree.node(parent as usize))
    }

    /// From the parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.end()).then(|| self.tree.node(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.end()))
    }

    /// All that is inside it, in document order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.tree.range(self.index + 1..self.end())
    }

    /// Whether `other` is this node or inside it.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.end()).contains(&other.index)
    }

    /// The text that it shows, through frames and shadow roots: a line for each block, and a tab
    /// between cells. What fields hold is not included.
    pub fn text(self) -> String {
        let mut out = String::new();
        let mut edges: Vec<(usize, char)> = Vec::new();
        let mut gap = None;
        for node in self.tree.range(self.index..self.end()) {
            let mut widen = |edge: char| gap = gap.max(Some(edge));
            while let Some((_, edge)) = edges.pop_if(|(end, _)| *end <= node.index) {
                widen(edge);
            }
            match (node.role(), node.flow()) {
                (_, Flow::LineBreak) => {
                    end_line(&mut out, gap.take().map(|_| '\n'));
                    out.push('\n');
                }
                (Role::Text, _) if node.is(States::FOLDED) => {}
                (Role::Text, flow) => {
                    let starts = gap.is_some() || out.is_empty() || out.ends_with([' ', '\n']);
                    let trims = starts && flow != Flow::Preformatted;
                    let text = if trims { node.name().trim_start() } else { node.name() };
                    if !text.is_empty() {
                        end_line(&mut out, gap.take());
                        out.push_str(text);
                    }
                }
                (role, Flow::Block) => {
                    let edge = if role.is_cell() { '\t' } else { '\n' };
                    widen(edge);
                    edges.push((node.end(), edge));
                }
                _ => {}
            }
        }
        out.truncate(out.trim_end().len());
        out
    }
}

fn end_line(out: &mut String, edge: Option<char>) {
    if let Some(edge) = edge.filter(|_| !out.is_empty() && !out.ends_with('\n')) {
        out.truncate(out.trim_end_matches(' ').len());
        out.push(edge);
    }
}
