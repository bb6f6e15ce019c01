//! A surveyed page as a tree, and plain CSS for its elements.

use tabwire_protocol::commands::harvesting::Outlined;

/// How far a selector looks up for an ancestor with a name.
const MOST_STEPS: usize = 4;
const MOST_CLASSES: usize = 4;

pub struct Tree<'a> {
    pub elements: &'a [Outlined],
    parents: Vec<Option<usize>>,
    /// Where each element's descendants end.
    ends: Vec<usize>,
    text_sizes: Vec<usize>,
    furniture: Vec<bool>,
    /// Its `:nth-child()`.
    positions: Vec<usize>,
}

/// A name that needs no escaping in CSS, in a field or in a shell.
fn is_plain(name: &str) -> bool {
    name.len() <= 40
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

impl<'a> Tree<'a> {
    pub fn new(elements: &'a [Outlined]) -> Self {
        let (mut parents, mut furniture, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        // The open elements, each with its count of children in its own tree and its shadow root.
        let mut open: Vec<(usize, [usize; 2])> = Vec::new();
        for (at, element) in elements.iter().enumerate() {
            open.truncate(element.depth);
            let parent = open.last().map(|(parent, _)| *parent);
            positions.push(open.last_mut().map_or(1, |(_, counts)| {
                counts[usize::from(element.shadowed)] += 1;
                counts[usize::from(element.shadowed)]
            }));
            let is_furniture = matches!(&*element.tag, "nav" | "footer" | "aside" | "header")
                || matches!(&*element.role, "navigation" | "menu" | "contentinfo" | "banner");
            furniture.push(is_furniture || parent.is_some_and(|parent| furniture[parent]));
            parents.push(parent);
            open.push((at, [0, 0]));
        }
        let mut ends: Vec<_> = (1..=elements.len()).collect();
        let mut text_sizes: Vec<_> = elements.iter().map(|element| element.text.len()).collect();
        for (at, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                ends[parent] = ends[parent].max(ends[at]);
                text_sizes[parent] += text_sizes[at];
            }
        }
        Self { elements, parents, ends, text_sizes, furniture, positions }
    }

    pub fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.elements.len()).filter(|at| !self.elements[*at].hidden)
    }

    pub fn inside(&self, at: usize) -> std::ops::Range<usize> {
        at + 1..self.ends[at]
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.parents[at]
    }

    /// The element, and then its ancestors.
    pub fn up_from(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |at| self.parents[*at])
    }

    pub fn position(&self, at: usize) -> usize {
        self.positions[at]
    }

    pub fn text_size(&self, at: usize) -> usize {
        self.text_sizes[at]
    }

    /// Whether it is part of what a site puts around its content.
    pub fn is_furniture(&self, at: usize) -> bool {
        self.furniture[at]
    }

    /// A cell is a part of a record, and a word in a sentence is none.
    pub fn may_be_record(&self, at: usize) -> bool {
        let is_in_prose =
            self.parents[at].is_none_or(|parent| self.elements[parent].text.len() > 40);
        let is_cell = matches!(&*self.elements[at].tag, "td" | "th" | "tbody" | "thead")
            || self.elements[at].role.ends_with("cell");
        !is_in_prose && !is_cell
    }

    pub fn classes(&self, at: usize) -> impl Iterator<Item = &'a str> {
        self.elements[at].class.split_whitespace().filter(|class| is_plain(class))
    }

    fn tag(&self, at: usize) -> &'a str {
        Some(&*self.elements[at].tag).filter(|tag| is_plain(tag)).unwrap_or("*")
    }

    /// Its tag, alone and with each of its first classes.
    pub fn steps(&self, at: usize) -> Vec<String> {
        let classed = self.classes(at).take(MOST_CLASSES).map(|c| format!("{}.{c}", self.tag(at)));
        let mut steps: Vec<_> = std::iter::once(self.tag(at).to_owned()).chain(classed).collect();
        steps.dedup();
        steps
    }

    /// Its tag, with its first class.
    pub fn step(&self, at: usize) -> String {
        match self.classes(at).next() {
            Some(class) => format!("{}.{class}", self.tag(at)),
            None => self.tag(at).to_owned(),
        }
    }

    pub fn matches(&self, at: usize, step: &str) -> bool {
        let (tag, class) = step.split_once('.').map_or((step, None), |(t, c)| (t, Some(c)));
        (tag == "*" || tag == self.elements[at].tag)
            && class.is_none_or(|class| self.classes(at).any(|own| own == class))
    }

    /// The way down to `at` from the nearest ancestor with a class or an id, such as `ul.menu > `.
    pub fn steps_above(&self, mut at: usize) -> String {
        let mut steps = String::new();
        for _ in 0..MOST_STEPS {
            let Some(parent) = self.parents[at].filter(|_| !self.elements[at].shadowed) else {
                break;
            };
            let (step, id) = (self.step(parent), &self.elements[parent].id);
            let step = if !step.contains('.') && is_plain(id) { format!("#{id}") } else { step };
            steps = format!("{step} > {steps}");
            if step.contains(['.', '#']) {
                break;
            }
            at = parent;
        }
        steps
    }

    /// A selector for `at` alone, within its document or shadow root.
    pub fn selector_of(&self, mut at: usize) -> String {
        let mut below = String::new();
        loop {
            let (element, step) = (&self.elements[at], self.step(at));
            let is_only = |is_alike: &dyn Fn(usize) -> bool| {
                self.shown().all(|other| other == at || !is_alike(other))
            };
            if is_plain(&element.id) && is_only(&|other| self.elements[other].id == element.id) {
                return format!("#{}{below}", element.id);
            }
            if is_only(&|other| self.matches(other, &step)) {
                return step + &below;
            }
            let placed = format!("{step}:nth-child({}){below}", self.position(at));
            match self.parents[at].filter(|_| !element.shadowed) {
                Some(parent) => (at, below) = (parent, format!(" > {placed}")),
                None => return placed,
            }
        }
    }

    /// The table that `at` is a row of, if that has a header and holds no other.
    pub fn table_of_row(&self, at: usize) -> Option<usize> {
        let is = |at: usize, tag: &str, roles: &[&str]| {
            self.elements[at].tag == tag || roles.contains(&&*self.elements[at].role)
        };
        let is_table = |at: &usize| is(*at, "table", &["table", "grid", "treegrid"]);
        is(at, "tr", &["row"]).then_some(())?;
        let table = self.up_from(at).find(is_table)?;
        let has_header = self.inside(table).any(|at| is(at, "th", &["columnheader"]));
        (has_header && !self.inside(table).any(|at| is_table(&at))).then_some(table)
    }
}
