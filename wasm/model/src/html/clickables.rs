//! Finds the controls that have no role, and clues to what nameless controls are for.

use super::{Builder, Within};
use crate::facts::{Clue, Flags};
use crate::{Role, States, text};
use tabwire_protocol::text::shorten;

/// Words in class names, ids and file names that say nothing of what a control does.
const IDLE_WORDS: &[&str] = &[
    "bi",
    "btn",
    "button",
    "codicon",
    "fa",
    "fab",
    "far",
    "fas",
    "glyphicon",
    "ic",
    "ico",
    "icon",
    "icons",
    "lucide",
    "material",
    "mdi",
    "octicon",
    "regular",
    "solid",
    "svg",
    "png",
    "gif",
    "jpg",
    "jpeg",
    "webp",
    "ui",
    "js",
];

impl Builder<'_> {
    pub(super) fn find_clickables(&mut self) {
        // Inner ones first, since an element that only listens for its cards' clicks is not one.
        for node in (0..self.facts.tree_len).rev() {
            let fact = &self.facts.nodes[node];
            let may_act = fact.flags.intersects(Flags::POINTER | Flags::GRIP | Flags::FORM_FIELD)
                || !self.facts.properties(node).is_empty();
            if !may_act || !self.is_free(node) {
                continue;
            }
            let takes_input = fact.flags.contains(Flags::FORM_FIELD)
                || self.facts.integer(node, "tabindex").is_some_and(|order| order >= 0);
            if takes_input
                && fact.word.contains('-')
                && !self.facts.has(node, "role")
                && !self.holds_control(node)
            {
                self.tree.entries[node].states |= States::OPAQUE;
            }
            if self.reacts(node) {
                self.make_clickable(node);
                if self.is_grip(node) && self.role(node) == Role::Clickable {
                    self.tree.entries[node].states |= States::DRAGGABLE;
                }
            } else if self.role(node) == Role::Generic && self.is_titled_icon(node) {
                self.tree.entries[node].role = Role::Img;
                self.expose(node);
            }
        }
    }

    /// Whether it shows, and is neither a control nor a part of one.
    pub(super) fn is_free(&self, node: usize) -> bool {
        !self.within[node].intersects(Within::CONTROL | Within::LABEL | Within::EDITOR)
            && !self.is_unseen(node)
            && !self.role(node).is_control()
    }

    fn is_grip(&self, node: usize) -> bool {
        // Maps and whole apps keep touches from scrolling too.
        self.facts.nodes[node].flags.contains(Flags::GRIP) && self.facts.inside(node).len() < 40
            || self.facts.is(node, "draggable", "true")
    }

    fn reacts(&self, node: usize) -> bool {
        let facts = self.facts;
        let listens =
            ["onclick", "onmousedown", "ondblclick"].iter().any(|name| facts.has(node, name));
        let invites = facts.nodes[node].flags.contains(Flags::POINTER)
            || listens
            || self.is_grip(node)
            // With no address, only a script can make it do what its title says.
            || facts.tag(node) == "a" && facts.has(node, "title") && !facts.has(node, "href");
        let takes_focus =
            facts.integer(node, "tabindex").is_some_and(|order| self.takes_focus(node, order >= 0));
        let is_exposed = || {
            !self.tree.entries[node].states.contains(States::UNEXPOSED) || self.is_hidden_icon(node)
        };
        (invites || takes_focus) && !matches!(facts.tag(node), "html" | "body") && is_exposed()
    }

    /// Whether its `tabindex` marks it as something to use.
    fn takes_focus(&self, node: usize, is_in_order: bool) -> bool {
        let (facts, own) = (self.facts, self.tree.node(node));
        // The cells of a grid, and the items of a list, take turns to be in the tab order.
        let is_in_item = || own.ancestors().take(3).any(|outer| facts.tag(outer.index()) == "li");
        // A menu's dividers can be in the tab order too.
        let is_divider = || facts.is(node, "role", "presentation") && !self.says_anything(node);
        let is_small_and_plain = own.role() == Role::Generic && facts.inside(node).len() < 16;
        own.role().is_cell()
            || (is_small_and_plain || facts.has(node, "aria-haspopup"))
                && (is_in_order && !is_divider() || is_in_item() && self.says_anything(node))
                && !self.holds_control(node)
    }

    /// Icon fonts are hidden from assistive technology by habit, also where the icon is the control.
    fn is_hidden_icon(&self, node: usize) -> bool {
        let is_outermost = self
            .facts
            .parent(node)
            .is_none_or(|p| !self.tree.entries[p].states.contains(States::UNEXPOSED));
        is_outermost && self.facts.inside(node).len() < 8 && !self.facts.has(node, "inert")
    }

    fn is_titled_icon(&self, node: usize) -> bool {
        let is_exposed = !self.tree.entries[node].states.contains(States::UNEXPOSED)
            || self.is_hidden_icon(node);
        let is_empty = || {
            self.facts.inside(node).len() < 8
                && !self.says_anything(node)
                && !self.holds_control(node)
        };
        let takes_room = !self.facts.nodes[node].flags.contains(Flags::NO_ROOM);
        self.is_labelled(node) && takes_room && is_exposed && is_empty()
    }

    fn says_anything(&self, node: usize) -> bool {
        self.tree
            .node(node)
            .descendants()
            .any(|inner| inner.role() == Role::Text && !inner.name().trim().is_empty())
    }

    pub(super) fn expose(&mut self, node: usize) {
        if self.tree.entries[node].states.contains(States::UNEXPOSED) {
            let entries = &mut self.tree.entries[node..self.facts.nodes[node].end as usize];
            entries.iter_mut().for_each(|entry| entry.states -= States::UNEXPOSED);
        }
    }

    fn make_clickable(&mut self, node: usize) {
        let role = self.role(node);
        if matches!(role, Role::List | Role::Table | Role::RowGroup) {
            // The cursor is inherited, and it is the items that are clicked.
            let mut inner = node + 1;
            while inner < self.facts.nodes[node].end as usize {
                let is_item = self.tree.entries[inner].states.contains(States::RECORD);
                if is_item {
                    self.make_clickable(inner);
                }
                inner = if is_item { self.facts.nodes[inner].end as usize } else { inner + 1 };
            }
        } else if self.only_wraps_controls(node) {
        } else if role.is_cell()
            || matches!(role, Role::Row | Role::Heading | Role::Img | Role::Pane | Role::Video)
        {
            self.tree.entries[node].states |= States::CLICKABLE;
            if role == Role::Row {
                self.find_parts(node);
            }
        } else if let Some(buttons) = self.buttons_of_bar(node).filter(|_| !self.is_grip(node)) {
            buttons.into_iter().for_each(|button| self.tree.entries[button].role = Role::Clickable);
        } else if !role.is_dialog() && role != Role::Iframe {
            self.tree.entries[node].role = Role::Clickable;
            self.expose(node);
            self.find_parts(node);
        }
    }

    /// Whether it has controls inside and no text outside them, so that a ref would add nothing.
    pub(super) fn only_wraps_controls(&self, node: usize) -> bool {
        let (mut inner, mut found) = (node + 1, false);
        while inner < self.facts.nodes[node].end as usize {
            let at = self.tree.node(inner);
            let is_control = at.is_control() || self.within[inner].contains(Within::LABEL);
            if !is_control && at.role() == Role::Text && text::has_words(at.name()) {
                return false;
            }
            found |= is_control;
            inner = if is_control { at.end() } else { inner + 1 };
        }
        found
    }

    /// Gives each nameless control the best clue that it or its icon holds.
    pub(super) fn add_clues(&mut self) {
        let facts = self.facts;
        let titles = (0..facts.tree_len).filter_map(|node| {
            Some(Clue { node, attribute: "title", value: facts.words(node, "title")? })
        });
        let mut found: Vec<_> = (titles.chain(facts.clues.iter().copied()))
            .filter_map(|clue| {
                let own = self.tree.node(clue.node);
                let control = std::iter::once(own)
                    .chain(own.ancestors())
                    .take(5)
                    .find(|node| node.is_control())?;
                let (rank, words) = read_clue(clue).filter(|_| control.name().is_empty())?;
                Some((control.index(), rank, words))
            })
            .collect();
        found.sort_by_key(|(control, rank, _)| (*control, *rank));
        found.dedup_by_key(|(control, ..)| *control);
        for (control, rank, words) in found {
            if rank == 0 {
                self.tree.name_with(control, |out| out.push_str(&words));
            } else {
                self.tree.entries[control].details().clue = Some(shorten(&words, 40).into_owned());
            }
        }
    }
}

/// The telling words of a clue, and its rank: the lower, the more it can be trusted.
fn read_clue(Clue { attribute, value, .. }: Clue) -> Option<(u8, String)> {
    let names_icon = |class: &&str| {
        class.contains('-') && class.split(['-', '_']).any(|word| IDLE_WORDS.contains(&word))
    };
    let (rank, source) = match attribute {
        "title" => return Some((0, text::tidy(value))),
        "data-testid" | "data-icon" => (1, value),
        "class" => match value
            .split(' ')
            .filter(names_icon)
            .filter(|class| !telling_words(class).is_empty())
            .find(|class| !class.starts_with("btn"))
        {
            Some(class) => (2, class),
            None => (6, value),
        },
        "id" => (3, value),
        _ => (
            4 + u8::from(attribute == "href"),
            value.rsplit(['/', '#']).find(|part| !part.is_empty())?,
        ),
    };
    // Generated class names are runs of two letters.
    let is_telling =
        |words: &str| words.split(' ').any(|word| word.len() > 2 || rank < 4 && !word.is_empty());
    Some((rank, telling_words(source))).filter(|(_, words)| is_telling(words))
}

fn telling_words(source: &str) -> String {
    let words = source.split(|c: char| !c.is_alphanumeric());
    let is_telling = |word: &&str| {
        word.len() > 1 && word.chars().all(char::is_alphabetic) && !IDLE_WORDS.contains(word)
    };
    words.filter(is_telling).take(3).collect::<Vec<_>>().join(" ")
}
