//! Accessible names.

use super::{Builder, styled_text};
use crate::facts::{Display, Kind, Property};
use crate::tree::Value;
use crate::{Node, Role, States, text};
use tabwire_protocol::text::shorten;

/// A control with more text than this is a card or a whole section. Its name is the start of its
/// text, and its content is laid out under it.
const LONGEST_NAME: usize = 600;
const LONGEST_CLICKABLE_NAME: usize = 160;
const SHORTENED_NAME_CHARS: usize = 60;
/// In nodes.
const LARGEST_PLAIN_LABEL: usize = 12;

/// One reading of a subtree's text for a name.
#[derive(Default)]
struct Reading {
    text: String,
    /// The control being named, which is no part of its own label.
    skip: Option<usize>,
    /// Relations are followed only one step, so they cannot loop.
    in_relation: bool,
    /// The nodes whose text the name now gives.
    spoken: Vec<usize>,
}

impl Reading {
    fn push_apart(&mut self, words: &str) {
        self.text.extend([" ", words, " "]);
    }

    fn has_text(&self) -> bool {
        !self.text.trim_start().is_empty()
    }
}

impl Builder<'_> {
    pub(super) fn name_all(&mut self) {
        for node in 0..self.facts.tree_len {
            let role = self.role(node);
            let may_be_named = role.is_control()
                || matches!(role, Role::Heading | Role::Group | Role::Table | Role::Img);
            let is_unnamed = matches!(role, Role::Text | Role::Generic | Role::Paragraph);
            if may_be_named || !is_unnamed && !self.facts.properties(node).is_empty() {
                self.name(node);
            }
        }
        self.add_clues();
    }

    pub(super) fn name(&mut self, node: usize) {
        let (facts, role) = (self.facts, self.role(node));
        let mut reading = Reading { skip: Some(node), ..Reading::default() };
        let is_labelled = self.read_label(node, &mut reading);
        let by_content = !is_labelled
            && !self.read_native(node, &mut reading)
            && (role.is_pressed() || role == Role::Heading);
        if by_content {
            self.read_content(node, &mut reading);
        }
        let mut name = text::tidy(&reading.text);
        if name.is_empty() {
            let fallback = ["title", "placeholder", "aria-placeholder"]
                .iter()
                .find_map(|name| facts.words(node, name));
            name = text::tidy(fallback.unwrap_or_default());
        }
        let is_card = role == Role::Clickable
            && (name.len() > LONGEST_CLICKABLE_NAME || self.names_another(node, &reading));
        if name.len() > LONGEST_NAME || by_content && is_card {
            name = shorten(&name, SHORTENED_NAME_CHARS).into_owned();
        } else if role != Role::Heading {
            reading
                .spoken
                .iter()
                .for_each(|&said| self.tree.entries[said].states |= States::SPOKEN);
            self.silence_repeated_content(node, &name, by_content);
        }
        self.tree.name_with(node, |out| out.push_str(&name));
        if is_labelled {
            self.tree.entries[node].details().label = Some(name);
        }
        if role.is_field()
            || facts.tag(node) == "input"
            || matches!(role, Role::Progressbar | Role::Meter)
        {
            self.describe_field(node);
        }
        if let Some(url) = facts.words(node, "href") {
            self.tree.entries[node].details().url = Some(text::tidy(url));
        }
    }

    /// Whether the name that was read for `node` takes in that of a control inside it.
    fn names_another(&self, node: usize, reading: &Reading) -> bool {
        let is_read = |inner: Node| {
            inner.role() != Role::Clickable
                || reading.spoken.iter().any(|said| (inner.index()..inner.end()).contains(said))
        };
        self.tree.node(node).descendants().any(|inner| inner.is_control() && is_read(inner))
    }

    /// A control that is named in another way still shows its text, unless the name says it all.
    fn silence_repeated_content(&mut self, node: usize, name: &str, by_content: bool) {
        let inside = self.facts.inside(node);
        if by_content
            || inside.is_empty()
            || !(self.role(node).is_pressed() || self.role(node) == Role::Img)
        {
            return;
        }
        let name = name.to_lowercase();
        for inner in inside.take(64) {
            let own = self.tree.node(inner).name().trim();
            let is_decoration =
                self.role(inner) == Role::Img || !text::has_words(own) && own.chars().count() <= 2;
            if is_decoration || name.contains(&own.to_lowercase()) {
                self.tree.entries[inner].states |= States::SPOKEN;
            }
        }
    }

    /// Reads `aria-labelledby`, `aria-label` or `<label>`, whichever first gives any text.
    fn read_label(&self, node: usize, reading: &mut Reading) -> bool {
        if self.read_aria_label(node, reading) {
            return true;
        }
        for &label in self.labels.get(&self.facts.nodes[node].number).into_iter().flatten() {
            reading.text.push(' ');
            if !self.read_aria_label(label, reading) {
                self.read_content(label, reading);
            }
        }
        reading.has_text()
    }

    fn read_aria_label(&self, node: usize, reading: &mut Reading) -> bool {
        let facts = self.facts;
        for property in facts.properties(node) {
            if matches!(property, Property::LabelledBy(_)) && !reading.in_relation {
                if self.read_relations(node, reading) {
                    return true;
                }
                break;
            }
        }
        facts.words(node, "aria-label").inspect(|label| reading.push_apart(label)).is_some()
    }

    fn read_relations(&self, node: usize, reading: &mut Reading) -> bool {
        let mut related = Reading { in_relation: true, ..Reading::default() };
        for property in self.facts.properties(node) {
            let Property::LabelledBy(number) = *property else { continue };
            let Some(lender) = self.facts.numbered(number) else { continue };
            let (before, said) = (related.text.len(), related.spoken.len());
            related.skip = (lender != node).then_some(node);
            if !self.read_in_place_of_content(lender, lender != node, &mut related) {
                self.read_content(lender, &mut related);
            }
            if related.text[before..].trim().is_empty() {
                related.push_apart(self.facts.words(lender, "title").unwrap_or_default());
            }
            related.text.push(' ');
            if !self.is_only_label(lender, node) {
                related.spoken.truncate(said);
            }
        }
        reading.push_apart(&related.text);
        reading.spoken.append(&mut related.spoken);
        related.has_text()
    }

    /// Whether `lender` says no more than the name that it lends. Others are worth their own lines:
    /// a heading, a message, or the words that tell one row from the next.
    fn is_only_label(&self, lender: usize, node: usize) -> bool {
        use Role::*;
        let (facts, role) = (self.facts, self.role(node));
        let is_plain = |at: usize| {
            matches!(self.role(at), Text | Generic | Paragraph) && !facts.has(at, "aria-live")
        };
        let says_more =
            |outer: Node| matches!(outer.role(), Heading | Alert | Status | Row | ListItem);
        facts.tag(lender) == "label"
            || facts.inside(node).contains(&lender)
            || role.is_field()
                && !role.is_checkable()
                && facts.inside(lender).len() <= LARGEST_PLAIN_LABEL
                && facts.inside(lender).chain([lender]).all(is_plain)
                && !self.tree.node(lender).ancestors().take(16).any(says_more)
    }

    /// Reads the name that HTML gives the element itself.
    fn read_native(&self, node: usize, reading: &mut Reading) -> bool {
        let facts = self.facts;
        let naming_child = match facts.tag(node) {
            "img" | "area" => {
                return facts.words(node, "alt").inspect(|alt| reading.push_apart(alt)).is_some();
            }
            "input" => {
                return self
                    .button_caption(node)
                    .inspect(|caption| reading.push_apart(caption))
                    .is_some();
            }
            "fieldset" => self.child_tagged(node, "legend"),
            "table" => self.child_tagged(node, "caption"),
            "svg" | "g" | "use" => self.child_tagged(node, "title"),
            _ => None,
        };
        naming_child.inspect(|&child| self.read_content(child, reading)).is_some()
    }

    fn button_caption(&self, input: usize) -> Option<String> {
        let value = self.held_value(input).map(|value| value.to_string());
        let words = |name| self.facts.words(input, name).map(str::to_owned);
        match self.input_type(input).as_str() {
            "button" => value,
            "submit" => value.or(Some("Submit".into())),
            "reset" => value.or(Some("Reset".into())),
            "image" => words("alt").or(value).or(words("title")).or(Some("Submit".into())),
            "file" if self.facts.has(input, "multiple") => Some("Choose Files".into()),
            "file" => Some("Choose File".into()),
            _ => None,
        }
    }

    /// Reads what stands for an element inside a name: a field's value, or a name of its own.
    fn read_in_place_of_content(&self, node: usize, by_value: bool, reading: &mut Reading) -> bool {
        let is_field = self.role(node).is_field()
            || matches!(self.role(node), Role::Progressbar | Role::Meter);
        if is_field && by_value {
            if let Some(Value::Text(value)) = self.value_of(node) {
                reading.push_apart(&value);
            }
            return true;
        }
        let is_named = self.read_aria_label(node, reading)
            || self.facts.tag(node) != "table"
                && self.role_allows_native_name(node)
                && self.read_native(node, reading);
        if is_named && self.role(node) == Role::Img {
            reading.spoken.push(node);
        }
        is_named
    }

    fn role_allows_native_name(&self, node: usize) -> bool {
        self.facts.tag(node) != "img" || self.role(node) != Role::Generic || self.is_unseen(node)
    }

    /// Reads the text inside `root`. What is hidden counts only if `root` itself is hidden.
    fn read_content(&self, root: usize, reading: &mut Reading) {
        let facts = self.facts;
        let is_hidden = |node: usize| {
            self.is_unseen(node) || self.tree.entries[node].states.contains(States::UNEXPOSED)
        };
        let takes_hidden = is_hidden(root);
        let (mut node, end) = (root + 1, facts.nodes[root].end as usize);
        let mut spaced_until: Vec<usize> = Vec::new();
        while node < end && reading.text.len() <= 4 * LONGEST_NAME {
            while spaced_until.pop_if(|end| *end <= node).is_some() {
                reading.text.push(' ');
            }
            let fact = &facts.nodes[node];
            let mut next = node + 1;
            if fact.kind != Kind::Element {
                if takes_hidden || self.role(node) == Role::Text {
                    reading.text.push_str(&styled_text::shown(facts, node));
                    reading.spoken.push(node);
                }
            } else {
                if fact.display != Display::Inline || fact.word == "br" {
                    reading.text.push(' ');
                    spaced_until.push(fact.end as usize);
                }
                let is_left_out = reading.skip == Some(node)
                    || !takes_hidden && self.tree.entries[node].states.contains(States::UNEXPOSED)
                    || !reading.in_relation && self.is_no_part_of_name(node);
                let is_shown = takes_hidden || !self.is_unseen(node);
                if is_left_out || is_shown && self.read_in_place_of_content(node, true, reading) {
                    next = fact.end as usize;
                } else if let Some(title) =
                    facts.words(node, "title").filter(|_| self.role(node) == Role::Img)
                {
                    reading.push_apart(title);
                    reading.spoken.push(node);
                }
            }
            node = next;
        }
    }

    fn is_no_part_of_name(&self, node: usize) -> bool {
        let role = self.role(node);
        role.is_popup() && self.facts.tag(node) != "select"
            || role == Role::Group && self.facts.has(node, "role")
            || role == Role::List
                && self.facts.children(node).any(|item| self.role(item) == Role::Clickable)
    }

    pub(super) fn holds_control(&self, node: usize) -> bool {
        self.tree.node(node).descendants().any(|inner| inner.is_control())
    }
}
