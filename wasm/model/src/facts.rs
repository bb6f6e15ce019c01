//! Parses the probe's report on one document, without copying it.
//!
//! The report is a run of records, each ended by DEL. A record's first character says what it is:
//!
//! | Record | Meaning |
//! |---|---|
//! | `V1280 720`, `TOrders` | the size of the viewport; the title |
//! | `<bdiv` … `>` | an element, after a letter for its [`Display`] |
//! | `#12` | its number, unless that is one more than the last element's |
//! | `=role tab`, `?class icon` | an attribute; a clue to what a control with no text is for |
//! | `&l12`, `&d12`, `&f12` | is labelled by, is described by, is the label for |
//! | `:pv` | [`Flags`] |
//! | `@0 8 90 20`, `^0 300 0 0` | its box; how far it can scroll up, down, left and right |
//! | `$lamp`, `*12` | its value; the length of its secret value |
//! | `'text`, `~text`, `+i"text"` | text; preformatted text; the CSS `content` of a pseudo-element |
//! | `!12 30` | element 30 is on top at element 12, or for 0 at some point of the screen |
//! | `/` | the elements that follow are not part of the tree, and only lend names and states |

use crate::geometry::{Bounds, Scroll};
use foldhash::HashMap;
use std::cell::OnceCell;
use std::ops::Range;

const END: char = '\x7f';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Display {
    Inline,
    InlineBlock,
    Block,
    Contents,
    None,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        const HIDDEN = 1;
        const TRANSPARENT = 1 << 1;
        /// The cursor is a pointer here, and is not one over the parent.
        const POINTER = 1 << 2;
        const FIXED = 1 << 3;
        const ABSOLUTE = 1 << 4;
        const STICKY = 1 << 5;
        const CLIPS = 1 << 6;
        const ON_SCREEN = 1 << 7;
        const ABOVE = 1 << 8;
        const BEYOND = 1 << 9;
        const FOCUSED = 1 << 10;
        const CHECKED = 1 << 11;
        const MIXED = 1 << 12;
        const DISABLED = 1 << 13;
        const INVALID = 1 << 14;
        const OPEN = 1 << 15;
        const MODAL = 1 << 16;
        const SUBMITS = 1 << 17;
        const EMPTY_VALUE = 1 << 18;
        /// A custom element that takes part in forms.
        const FORM_FIELD = 1 << 19;
        /// It has a title and no text, and takes no room.
        const NO_ROOM = 1 << 20;
        /// It is styled as something to drag.
        const GRIP = 1 << 21;
        /// An icon to which a rule gives the pointer that it would have inherited anyway.
        const OWN_POINTER = 1 << 22;
    }
}

/// The letter of each flag, in the order of their bits.
const FLAG_LETTERS: &str = "hzpxascvuwfkmdioMbeFngj";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Element,
    Text,
    Preformatted,
    Generated,
}

/// An element or a text. They are kept in document order, so a subtree is a range.
#[derive(Debug)]
pub(crate) struct Fact<'a> {
    pub kind: Kind,
    /// An element's tag, or the text.
    pub word: &'a str,
    pub display: Display,
    pub flags: Flags,
    pub number: u32,
    pub parent: Option<u32>,
    pub end: u32,
    pub bounds: Option<Bounds>,
    properties: Range<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Property<'a> {
    Attribute(&'a str, &'a str),
    LabelledBy(u32),
    DescribedBy(u32),
    LabelFor(u32),
    Value(&'a str),
    SecretLength(u32),
    Scrolls(Scroll),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Clue<'a> {
    pub node: usize,
    pub attribute: &'a str,
    pub value: &'a str,
}

#[derive(Debug, Default)]
pub(crate) struct Facts<'a> {
    pub title: &'a str,
    pub viewport: Bounds,
    pub nodes: Vec<Fact<'a>>,
    /// How many of the nodes are the tree. The rest are lenders.
    pub tree_len: usize,
    /// In the order in which their elements closed.
    pub clues: Vec<Clue<'a>>,
    /// The numbers of a control, or 0, and of what is on top of it.
    pub hits: Vec<(u32, u32)>,
    properties: Vec<Property<'a>>,
    numbers: OnceCell<HashMap<u32, u32>>,
}

fn integers<const N: usize>(text: &str) -> [i32; N] {
    let mut parts = text.split(' ');
    std::array::from_fn(|_| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0))
}

fn name_and_value(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Splits off a record's first character, which is always ASCII.
fn head(record: &str) -> (u8, &str) {
    (record.bytes().next().unwrap_or(0), record.get(1..).unwrap_or(""))
}

impl<'a> Facts<'a> {
    /// A record that makes no sense is passed over.
    pub fn parse(report: &'a str) -> Self {
        let mut facts = Self { nodes: Vec::with_capacity(report.len() / 16), ..Self::default() };
        let mut open: Vec<u32> = Vec::new();
        let mut tree_len = None;
        let mut number = 0u32;
        for record in report.split(END) {
            let parent = open.last().copied();
            match head(record) {
                (b'<', rest) => {
                    number = number.wrapping_add(1);
                    open.push(facts.nodes.len() as u32);
                    facts.push(Kind::Element, head(rest), number, parent);
                }
                (b'>', _) => facts.close(open.pop()),
                (b'\'', text) => facts.push(Kind::Text, (b'i', text), 0, parent),
                (b'~', text) => facts.push(Kind::Preformatted, (b'i', text), 0, parent),
                (b'+', rest) => facts.push(Kind::Generated, head(rest), 0, parent),
                (b'V', size) => [facts.viewport.width, facts.viewport.height] = integers(size),
                (b'T', title) => facts.title = title,
                (b'!', pair) => facts.hits.push(integers(pair).map(|n| n as u32).into()),
                (b'/', _) if open.is_empty() => _ = tree_len.get_or_insert(facts.nodes.len()),
                (code, rest) => {
                    let Some(node) = parent.map(|node| node as usize) else { continue };
                    facts.describe(node, code, rest);
                    if code == b'#' {
                        number = facts.nodes[node].number;
                    }
                }
            }
        }
        open.into_iter().for_each(|node| facts.close(Some(node)));
        facts.tree_len = tree_len.unwrap_or(facts.nodes.len());
        facts
    }

    fn push(&mut self, kind: Kind, (code, word): (u8, &'a str), number: u32, parent: Option<u32>) {
        let display = match code {
            b'i' => Display::Inline,
            b'k' => Display::InlineBlock,
            b'o' => Display::Contents,
            b'n' => Display::None,
            _ => Display::Block,
        };
        let (end, at) = (self.nodes.len() as u32 + 1, self.properties.len() as u32);
        let (flags, properties) = (Flags::empty(), at..at);
        self.nodes.push(Fact {
            kind,
            word,
            display,
            flags,
            number,
            parent,
            end,
            bounds: None,
            properties,
        });
    }

    fn close(&mut self, node: Option<u32>) {
        if let Some(node) = node {
            self.nodes[node as usize].end = self.nodes.len() as u32;
        }
    }

    fn describe(&mut self, node: usize, code: u8, rest: &'a str) {
        let fact = &mut self.nodes[node];
        let number = |digits: &str| digits.parse().unwrap_or(0);
        let property = match (code, head(rest)) {
            (b'#', _) => return fact.number = number(rest),
            (b':', _) => {
                let bits = rest.chars().filter_map(|letter| FLAG_LETTERS.find(letter));
                return fact.flags |= bits.map(|bit| Flags::from_bits_retain(1 << bit)).collect();
            }
            (b'@', _) => {
                let [x, y, width, height] = integers(rest);
                return fact.bounds = Some(Bounds { x, y, width, height });
            }
            (b'?', _) => {
                let (attribute, value) = name_and_value(rest);
                return self.clues.push(Clue { node, attribute, value });
            }
            (b'=', _) => {
                let (name, value) = name_and_value(rest);
                Property::Attribute(name, value)
            }
            (b'&', (b'l', digits)) => Property::LabelledBy(number(digits)),
            (b'&', (b'd', digits)) => Property::DescribedBy(number(digits)),
            (b'&', (b'f', digits)) => Property::LabelFor(number(digits)),
            (b'$', _) => Property::Value(rest),
            (b'*', _) => Property::SecretLength(number(rest)),
            (b'^', _) => {
                let [up, down, left, right] = integers(rest);
                Property::Scrolls(Scroll { up, down, left, right })
            }
            _ => return,
        };
        // One that comes after the element's children must join the element's others.
        if fact.properties.end as usize != self.properties.len() {
            let earlier = fact.properties.start as usize..fact.properties.end as usize;
            fact.properties.start = self.properties.len() as u32;
            self.properties.extend_from_within(earlier);
        }
        self.properties.push(property);
        fact.properties.end = self.properties.len() as u32;
    }

    pub fn properties(&self, node: usize) -> &[Property<'a>] {
        let Range { start, end } = self.nodes[node].properties;
        &self.properties[start as usize..end as usize]
    }

    pub fn attribute(&self, node: usize, wanted: &str) -> Option<&'a str> {
        self.properties(node).iter().find_map(|property| match property {
            Property::Attribute(name, value) if *name == wanted => Some(*value),
            _ => None,
        })
    }

    /// The attribute, unless it is blank.
    pub fn words(&self, node: usize, name: &str) -> Option<&'a str> {
        self.attribute(node, name).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn has(&self, node: usize, name: &str) -> bool {
        self.attribute(node, name).is_some()
    }

    pub fn is(&self, node: usize, name: &str, value: &str) -> bool {
        self.words(node, name).is_some_and(|held| held.eq_ignore_ascii_case(value))
    }

    pub fn integer(&self, node: usize, name: &str) -> Option<i32> {
        self.words(node, name)?.parse().ok()
    }

    /// An element's tag. Text has none.
    pub fn tag(&self, node: usize) -> &'a str {
        let fact = &self.nodes[node];
        if fact.kind == Kind::Element { fact.word } else { "" }
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent.map(|parent| parent as usize)
    }

    pub fn inside(&self, node: usize) -> Range<usize> {
        node + 1..self.nodes[node].end as usize
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[node].end as usize;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| {
            within(self.nodes[child].end as usize)
        })
    }

    pub fn numbered(&self, number: u32) -> Option<usize> {
        let numbers = self.numbers.get_or_init(|| {
            // Backwards, so that an element in the tree wins over its copy among the lenders.
            let elements = self.nodes.iter().enumerate().rev().filter(|(_, fact)| fact.number != 0);
            elements.map(|(node, fact)| (fact.number, node as u32)).collect()
        });
        numbers.get(&number).map(|&node| node as usize)
    }
}
