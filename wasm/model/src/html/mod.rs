//! Turns the probe's facts into a tree, following HTML-AAM and AccName as Chrome does.

mod clickables;
mod fields;
mod layers;
mod messages;
mod names;
mod panes;
mod parts;
mod roles;
mod styled_text;

use crate::facts::{Display, Facts, Flags, Kind, Property};
use crate::geometry::Place;
use crate::tree::{Entry, Flow};
use crate::{DocumentId, ElementId, Role, States, Tree, text};
use foldhash::HashMap;

/// A tree in the making. Its entries and the facts' nodes have the same indices.
struct Builder<'f> {
    facts: &'f Facts<'f>,
    tree: Tree,
    /// What each node's ancestors mean for it.
    within: Vec<Within>,
    /// The `<label>` nodes of each field, by the field's number.
    labels: HashMap<u32, Vec<usize>>,
}

bitflags::bitflags! {
    /// What a node is, or is inside of.
    #[derive(Debug, Clone, Copy, Default)]
    struct Within: u16 {
        const CONTROL = 1;
        const LABEL = 1 << 1;
        const EDITOR = 1 << 2;
        /// Sectioning content, where a header or a footer is not the page's.
        const SECTION = 1 << 3;
        const MAIN = 1 << 4;
        const GRID = 1 << 5;
        const LAYOUT_TABLE = 1 << 6;
        const DISABLED = 1 << 7;
        const CLOSED_SELECT = 1 << 8;
    }
}

impl Tree {
    /// The tree of one document, or of a part of one, from the probe's report.
    pub fn from_facts(document: DocumentId, report: &str) -> Self {
        let facts = &Facts::parse(report);
        let tree = Self {
            entries: Vec::with_capacity(facts.nodes.len()),
            names: String::with_capacity(report.len() / 2),
            title: text::tidy(facts.title),
            ..Self::default()
        };
        let within = Vec::with_capacity(facts.nodes.len());
        let mut builder = Builder { facts, tree, within, labels: HashMap::default() };
        for node in 0..facts.nodes.len() {
            builder.add(document, node);
        }
        builder.find_clickables();
        builder.name_all();
        builder.stand_in_for_hidden_inputs();
        builder.tree.entries.truncate(facts.tree_len);
        builder.place_loose_text();
        builder.mark_invisible();
        builder.mark_covered();
        builder.mark_partial();
        builder.mark_messages();
        builder.tree
    }
}

impl Builder<'_> {
    fn add(&mut self, document: DocumentId, node: usize) {
        let fact = &self.facts.nodes[node];
        let flow = match (fact.kind, fact.display) {
            (Kind::Preformatted, _) => Flow::Preformatted,
            (Kind::Element, _) if fact.word == "br" => Flow::LineBreak,
            // SVG calls each label of a chart a block, though a tick is not worth a line.
            (Kind::Element, _) if fact.word == "text" => Flow::Apart,
            (_, Display::Block) => Flow::Block,
            (_, Display::InlineBlock) => Flow::Apart,
            _ => Flow::Inline,
        };
        let element = ElementId { document, number: fact.number };
        let mut entry = Entry::new(Role::Generic, flow, element, fact.parent, fact.end);
        let mut within = Within::empty();
        if let Some(parent) = self.facts.parent(node) {
            let above = &self.tree.entries[parent];
            within = self.within[parent];
            entry.place = above.place;
            entry.states = above.states & (States::UNEXPOSED | States::COVERED | States::FOLDED);
        }
        entry.bounds = fact.bounds;
        self.tree.entries.push(entry);
        self.within.push(within);
        if fact.kind == Kind::Element { self.add_element(node) } else { self.add_text(node) }
    }

    fn add_text(&mut self, node: usize) {
        let fact = &self.facts.nodes[node];
        if self.facts.parent(node).is_some_and(|parent| self.is_unseen(parent)) {
            return;
        }
        self.tree.entries[node].role = Role::Text;
        self.tree.name_with(node, |out| match fact.kind {
            Kind::Preformatted => text::push_verbatim(out, fact.word),
            _ => text::push_collapsed(out, &styled_text::shown(self.facts, node)),
        });
    }

    fn add_element(&mut self, node: usize) {
        let facts = self.facts;
        let flags = facts.nodes[node].flags;
        let entry = &mut self.tree.entries[node];
        for (flag, place) in [
            (Flags::ON_SCREEN, Place::OnScreen),
            (Flags::ABOVE, Place::Above),
            (Flags::BEYOND, Place::Beyond),
        ] {
            if flags.contains(flag) {
                entry.place = place;
            }
        }
        for property in facts.properties(node) {
            match *property {
                Property::LabelFor(field) => {
                    let labels = self.labels.entry(field).or_default();
                    if labels
                        .iter()
                        .all(|&label| facts.nodes[label].number != facts.nodes[node].number)
                    {
                        labels.push(node);
                    }
                    self.within[node] |= Within::LABEL;
                }
                Property::Scrolls(scroll) if facts.tag(node) != "textarea" => {
                    entry.details().scroll = Some(scroll)
                }
                _ => {}
            }
        }
        if facts.is(node, "aria-hidden", "true") || facts.has(node, "inert") {
            // Modals hide the rest of the page like this. It is still there, and will come back.
            let state =
                if self.is_backdrop_of_modal(node) { States::COVERED } else { States::UNEXPOSED };
            self.tree.entries[node].states |= state;
        }
        if self.is_unseen(node) || self.tree.entries[node].states.contains(States::UNEXPOSED) {
            self.tree.entries[node].details = None;
        } else {
            self.classify(node);
        }
    }

    /// Gives an element its role and states.
    fn classify(&mut self, node: usize) {
        let role = self.role_of(node);
        self.tree.entries[node].role = role;
        self.note_within(node, role);
        self.set_states(node, role);
    }

    fn note_within(&mut self, node: usize, role: Role) {
        let (tag, within) = (self.facts.tag(node), &mut self.within[node]);
        if tag == "table" || role.is_table() {
            within.set(Within::GRID, matches!(role, Role::Grid | Role::TreeGrid));
            within.set(Within::LAYOUT_TABLE, !role.is_table());
        }
        *within |= match role {
            Role::Main => Within::MAIN,
            Role::Article | Role::Complementary | Role::Navigation => Within::SECTION,
            Role::Combobox if tag == "select" => Within::CLOSED_SELECT,
            _ if tag == "section" => Within::SECTION,
            _ if role.is_pressed() && role != Role::TreeItem => Within::CONTROL,
            _ => Within::empty(),
        };
        if self.is_editor(node) {
            self.within[node] |= Within::EDITOR;
        }
    }

    fn is_editor(&self, node: usize) -> bool {
        self.facts.has(node, "contenteditable") && !self.facts.is(node, "contenteditable", "false")
    }

    fn is_unseen(&self, node: usize) -> bool {
        let fact = &self.facts.nodes[node];
        fact.display == Display::None || fact.flags.contains(Flags::HIDDEN)
    }

    fn role(&self, node: usize) -> Role {
        self.tree.entries[node].role
    }
}
