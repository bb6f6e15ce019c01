//! States and values.

use super::{Builder, Within};
use crate::facts::{Flags, Property};
use crate::tree::Value;
use crate::{Role, States, text};

const LIVE_STATES: [(Flags, States); 6] = [
    (Flags::FOCUSED, States::FOCUSED),
    (Flags::MIXED, States::MIXED),
    (Flags::DISABLED, States::DISABLED),
    (Flags::INVALID, States::INVALID),
    (Flags::MODAL, States::MODAL),
    (Flags::SUBMITS, States::SUBMITS),
];

/// The types of input that take something other than plain text, which their roles do not tell.
const TOLD_TYPES: [&str; 7] = ["date", "time", "datetime-local", "month", "week", "color", "file"];

impl Builder<'_> {
    pub(super) fn set_states(&mut self, node: usize, role: Role) {
        let facts = self.facts;
        let (tag, flags) = (facts.tag(node), facts.nodes[node].flags);
        let mut states = self.declared_states(node, role);
        if !flags.is_empty() {
            states |= LIVE_STATES
                .iter()
                .filter(|(flag, _)| flags.contains(*flag))
                .map(|(_, state)| *state)
                .collect();
        }
        if states.contains(States::DISABLED) {
            self.within[node] |= Within::DISABLED;
        }
        if role.is_control() && self.within[node].contains(Within::DISABLED) {
            states |= States::DISABLED;
        }
        match tag {
            "input" if role.is_checkable() => {
                states.set(States::CHECKED, flags.contains(Flags::CHECKED))
            }
            "input" if matches!(self.input_type(node).as_str(), "submit" | "image") => {
                states |= States::SUBMITS
            }
            "option" => {
                states |= States::LISTED;
                states.set(States::SELECTED, flags.contains(Flags::CHECKED));
                states.set(States::FOLDED, self.within[node].contains(Within::CLOSED_SELECT));
            }
            "summary" if role == Role::Button => {
                let is_open =
                    facts.parent(node).is_some_and(|p| facts.nodes[p].flags.contains(Flags::OPEN));
                states |= if is_open { States::EXPANDED } else { States::COLLAPSED };
            }
            _ => {}
        }
        if role == Role::Listbox {
            states -= States::EXPANDED | States::COLLAPSED;
        }
        if matches!(role, Role::Row | Role::ListItem) {
            states |= States::RECORD;
        }
        let entry = &mut self.tree.entries[node];
        entry.states |= states;
        if role == Role::Heading {
            let by_tag = tag.strip_prefix('h').and_then(|digit| digit.parse().ok());
            entry.level =
                facts.integer(node, "aria-level").or(by_tag).unwrap_or(2).clamp(1, 9) as u8;
        }
    }

    fn declared_states(&self, node: usize, role: Role) -> States {
        let state_of = |property: &Property| match *property {
            Property::Attribute("required", _) if role.is_control() => States::REQUIRED,
            Property::Attribute("readonly", _) if role.is_field() => States::READONLY,
            Property::Attribute(name, value) => name
                .strip_prefix("aria-")
                .map_or(States::empty(), |name| States::from_aria(name, value)),
            _ => States::empty(),
        };
        self.facts.properties(node).iter().map(state_of).collect()
    }

    /// The value that the browser holds for an input, a text area or a gauge.
    pub(super) fn held_value(&self, node: usize) -> Option<Value> {
        self.facts.properties(node).iter().find_map(|property| match *property {
            Property::Value(value) => Some(Value::Text(text::verbatim(value))),
            Property::SecretLength(length) if length > 0 => Some(Value::Masked(length)),
            _ => None,
        })
    }

    /// What a field shows as its value, wherever that comes from.
    pub(super) fn value_of(&self, node: usize) -> Option<Value> {
        let facts = self.facts;
        let declared = facts.words(node, "aria-valuetext").or(facts.words(node, "aria-valuenow"));
        let shown = match (facts.tag(node), self.role(node)) {
            (_, Role::Slider | Role::Progressbar | Role::Meter) if declared.is_some() => {
                text::tidy(declared?)
            }
            ("input" | "textarea" | "progress" | "meter", _) => return self.held_value(node),
            ("select", _) => {
                let chosen = self.chosen_options(node).map(|option| self.option_label(option));
                chosen.collect::<Vec<_>>().join(", ")
            }
            (_, Role::Spinbutton) if declared.is_some() => text::tidy(declared?),
            _ if self.held_value(node).is_some() => return self.held_value(node),
            _ if self.shows_own_value(node) => self.tree.node(node).text(),
            _ => return None,
        };
        (!shown.is_empty()).then_some(Value::Text(shown))
    }

    /// Whether its content is its value, as an editor's is.
    fn shows_own_value(&self, node: usize) -> bool {
        let is_wrapper = || self.facts.inside(node).any(|inner| self.role(inner).is_field());
        matches!(
            self.role(node),
            Role::Textbox | Role::Searchbox | Role::Combobox | Role::Spinbutton
        ) && (self.is_editor(node) || !is_wrapper())
    }

    fn chosen_options(&self, select: usize) -> impl Iterator<Item = usize> {
        self.facts
            .children(select)
            .filter(|&option| self.facts.nodes[option].flags.contains(Flags::CHECKED))
    }

    fn option_label(&self, option: usize) -> String {
        self.facts
            .children(option)
            .next()
            .map(|label| text::tidy(self.facts.nodes[label].word))
            .unwrap_or_default()
    }

    /// Fills in a field's value, and what else its line tells of it.
    pub(super) fn describe_field(&mut self, node: usize) {
        let (facts, role) = (self.facts, self.role(node));
        let input_type = (facts.tag(node) == "input").then(|| self.input_type(node));
        let takes_value = !role.is_pressed() || input_type.as_deref() == Some("file");
        let mut value =
            if takes_value && role != Role::Listbox { self.value_of(node) } else { None };
        let mut placeholder = facts
            .words(node, "placeholder")
            .or(facts.words(node, "aria-placeholder"))
            .map(text::tidy);
        let prompts = |option: usize| {
            option == node + 1
                && facts.nodes[option].flags.intersects(Flags::EMPTY_VALUE | Flags::DISABLED)
        };
        if facts.tag(node) == "select"
            && role == Role::Combobox
            && self.chosen_options(node).any(prompts)
        {
            placeholder = value.take().map(|prompt| prompt.to_string());
        }
        if facts.tag(node) != "select" && self.shows_own_value(node) {
            self.tree.mark(facts.inside(node), States::SPOKEN);
        }
        let details = self.tree.entries[node].details();
        details.value = value;
        details.placeholder = placeholder;
        details.input_type = input_type.filter(|kind| TOLD_TYPES.contains(&kind.as_str()));
        details.problem = facts.words(node, "problem").map(text::tidy);
    }

    /// Lets a label stand for its checkbox, radio button or file input, when only the label shows.
    pub(super) fn stand_in_for_hidden_inputs(&mut self) {
        let facts = self.facts;
        let shows = |label: &usize| {
            *label < facts.tree_len
                && !self.is_unseen(*label)
                && !self.tree.entries[*label].states.contains(States::UNEXPOSED)
        };
        let pairs = self.labels.iter().filter_map(|(&number, labels)| {
            let input = facts.numbered(number).filter(|&input| facts.tag(input) == "input")?;
            let is_styled =
                matches!(self.input_type(input).as_str(), "checkbox" | "radio" | "file");
            let label = labels
                .iter()
                .copied()
                .find(shows)
                .filter(|&label| !self.role(label).is_control())?;
            (is_styled && self.role(input) == Role::Generic).then_some((input, label))
        });
        for (input, label) in pairs.collect::<Vec<_>>() {
            self.classify(input);
            self.name(input);
            let entries = &mut self.tree.entries;
            let own = entries[input].clone();
            entries[input].role = Role::Generic;
            entries[input].element.number = 0;
            let stand_in = &mut entries[label];
            stand_in.states |= own.states - States::UNEXPOSED;
            (stand_in.role, stand_in.element) = (own.role, own.element);
            (stand_in.name, stand_in.details) = (own.name, own.details);
        }
    }
}
