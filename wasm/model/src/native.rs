//! Chrome's own accessibility tree, as the second source of a [`Tree`].

use crate::tree::{Entry, Flow, Value};
use crate::{DocumentId, ElementId, Node, Place, Role, States, Tree, secrets, text};
use serde::Deserialize;
use std::collections::HashMap;

/// A node as `Accessibility.getFullAXTree` gives it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct NativeNode {
    node_id: String,
    ignored: bool,
    role: Wrapped,
    name: Wrapped,
    value: Wrapped,
    properties: Vec<NativeProperty>,
    child_ids: Vec<String>,
    #[serde(rename = "backendDOMNodeId")]
    pub backend_node: Option<i32>,
}

#[derive(Debug, Default, Deserialize)]
struct Wrapped {
    value: Option<Scalar>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Scalar {
    Text(String),
    Flag(bool),
    Number(f64),
}

#[derive(Debug, Deserialize)]
struct NativeProperty {
    name: String,
    value: Wrapped,
}

impl Wrapped {
    fn text(&self) -> String {
        match &self.value {
            Some(Scalar::Text(text)) => text.clone(),
            Some(Scalar::Flag(flag)) => flag.to_string(),
            // Chrome holds these in single precision.
            Some(Scalar::Number(number)) => (*number as f32).to_string(),
            None => String::new(),
        }
    }
}

impl NativeNode {
    fn property(&self, name: &str) -> Option<String> {
        self.properties
            .iter()
            .find(|property| property.name == name)
            .map(|property| property.value.text())
    }

    fn role(&self) -> Role {
        let is_editor =
            || self.property("editable").is_some() && self.property("focusable").is_some();
        match self.role.text().as_str() {
            _ if self.ignored => Role::Generic,
            "StaticText" => Role::Text,
            "DisclosureTriangle" | "DisclosureTriangleGrouped" => Role::Button,
            "Date" | "DateTime" | "InputTime" | "ColorWell" => Role::Textbox,
            "IframePresentational" => Role::Iframe,
            "PluginObject" | "EmbeddedObject" => Role::Document,
            "LayoutTable" => Role::Table,
            "LayoutTableRow" => Role::Row,
            "LayoutTableCell" => Role::Cell,
            "generic" if is_editor() => Role::Textbox,
            other => Role::named(&other.to_ascii_lowercase()).unwrap_or(Role::Generic),
        }
    }

    fn flow(&self) -> Flow {
        const INLINE: [&str; 14] = [
            "StaticText",
            "link",
            "image",
            "strong",
            "emphasis",
            "code",
            "mark",
            "time",
            "superscript",
            "subscript",
            "insertion",
            "deletion",
            "Abbr",
            "LabelText",
        ];
        match self.role.text().as_str() {
            "LineBreak" => Flow::LineBreak,
            "StaticText" if self.name.text().contains('\n') => Flow::Preformatted,
            role if self.ignored || INLINE.contains(&role) => Flow::Inline,
            _ => Flow::Block,
        }
    }

    fn states(&self) -> States {
        let state = |property: &NativeProperty| match (
            property.name.as_str(),
            property.value.text().as_str(),
        ) {
            ("focused", "true") => States::FOCUSED,
            (name, value) => States::from_aria(name, value),
        };
        self.properties.iter().map(state).collect()
    }

    /// Whether it must be matched to its element, to have a ref or to take the element's place.
    pub fn needs_element(&self) -> bool {
        let role = self.role();
        role.is_control()
            || matches!(
                role,
                Role::Heading | Role::Iframe | Role::Document | Role::Video | Role::Audio
            )
    }
}

/// Each node that is shown, in document order, with its parent's place in that order. What is
/// inside a field is the browser's own markup, and may hold a secret.
pub fn shown_natively(nodes: &[NativeNode]) -> Vec<(&NativeNode, Option<u32>)> {
    let mut unvisited: HashMap<_, _> =
        nodes.iter().map(|node| (node.node_id.as_str(), node)).collect();
    let mut waiting: Vec<_> = nodes.first().map(|root| (root, None)).into_iter().collect();
    let mut shown = Vec::with_capacity(nodes.len());
    while let Some((node, parent)) = waiting.pop() {
        let (role, index) = (node.role(), shown.len() as u32);
        shown.push((node, parent));
        let is_typed_in =
            role.is_field() && (node.property("editable").is_some() || role == Role::Textbox);
        if role != Role::Text && !is_typed_in {
            let children =
                node.child_ids.iter().rev().filter_map(|id| unvisited.remove(id.as_str()));
            waiting.extend(children.map(|child| (child, Some(index))));
        }
    }
    shown
}

impl Tree {
    /// Chrome's tree of one document. `numbers` has the elements of those nodes that need them.
    /// Chrome's tree has no layout and does not know which values are secret, so those come from
    /// `facts`, the same document's tree from the probe.
    pub fn from_native(
        document: DocumentId,
        nodes: &[NativeNode],
        numbers: &HashMap<i32, u32>,
        facts: &Self,
    ) -> Self {
        let known: HashMap<_, _> =
            facts.nodes().filter_map(|node| Some((node.element()?, node))).collect();
        let element_of = |node: &NativeNode| ElementId {
            document,
            number: node.backend_node.and_then(|id| numbers.get(&id)).copied().unwrap_or(0),
        };
        let is_masked = |node: &&NativeNode| {
            matches!(known.get(&element_of(node)).and_then(|n| n.value()), Some(Value::Masked(_)))
        };
        let hidden: Vec<_> = nodes
            .iter()
            .filter(is_masked)
            .map(|node| node.value.text())
            .filter(|value| value.len() > 3)
            .collect();
        let mut tree = Self { title: facts.title.clone(), ..Self::default() };
        let mut place = Place::OnScreen;
        for (index, (node, parent)) in shown_natively(nodes).into_iter().enumerate() {
            let mut entry =
                Entry::new(node.role(), node.flow(), element_of(node), parent, index as u32 + 1);
            let twin = known.get(&entry.element).copied();
            place = twin.map_or(place, Node::place);
            entry.place = place;
            if let Some(above) = parent.map(|parent| &tree.entries[parent as usize]) {
                entry.states = above.states & (States::FOLDED | States::SPOKEN | States::VEILED);
            }
            tree.entries.push(entry);
            // A label may hold the value of a field that is inside it.
            let name = hidden.iter().fold(node.name.text(), |name, secret| {
                name.replace(secret, &secrets::mask(secret))
            });
            tree.take_native(index, node, &name);
            tree.take_layout(index, node, twin);
        }
        tree.close_ranges();
        (0..tree.entries.len()).for_each(|index| tree.silence_native_content(index));
        tree
    }

    fn take_native(&mut self, index: usize, node: &NativeNode, name: &str) {
        let entry = &mut self.entries[index];
        let (role, flow) = (entry.role, entry.flow);
        entry.states |= node.states();
        entry.states.set(States::RECORD, matches!(role, Role::Row | Role::ListItem));
        if role == Role::Heading {
            entry.level = node.property("level").and_then(|level| level.parse().ok()).unwrap_or(2);
        }
        self.name_with(index, |out| match role {
            Role::Text if flow == Flow::Preformatted => text::push_verbatim(out, name),
            Role::Text => text::push_collapsed(out, name),
            _ if matches!(role, Role::Generic | Role::Row) || role.is_cell() => {}
            _ => out.push_str(&text::tidy(name)),
        });
    }

    fn take_layout(&mut self, index: usize, node: &NativeNode, twin: Option<Node>) {
        let entry = &mut self.entries[index];
        if node.role.text() == "MenuListPopup" {
            entry.states |= States::FOLDED;
        }
        let Some(twin) = twin else { return };
        entry.states |= twin.states() & (States::VEILED | States::MESSAGE | States::SUBMITS);
        (entry.bounds, entry.flow) = (twin.bounds(), twin.flow());
        entry.details = twin.entry().details.clone();
    }

    fn silence_native_content(&mut self, index: usize) {
        let node = self.node(index);
        if node.role().is_pressed() || node.role() == Role::Combobox {
            let said = format!("{} {}", node.name(), node.value().map_or_default(Value::to_string));
            let repeats =
                node.descendants().take(256).filter(|inner| said.contains(inner.name().trim()));
            let repeats: Vec<_> = repeats.map(Node::index).collect();
            repeats.into_iter().for_each(|inner| self.entries[inner].states |= States::SPOKEN);
        }
    }

    /// The custom elements whose role and name may be set through `ElementInternals`, which no
    /// script but their own can read.
    pub fn opaque_elements(&self) -> impl Iterator<Item = ElementId> {
        self.nodes().filter(|node| node.is(States::OPAQUE)).filter_map(Node::element)
    }

    /// Takes what Chrome knows of an element, if that is a role.
    pub fn fill_in(&mut self, element: ElementId, native: &NativeNode) {
        let found = self.find(element).map(Node::index);
        let Some(index) = found.filter(|_| native.role() != Role::Generic) else { return };
        let entry = &mut self.entries[index];
        entry.role = native.role();
        let value = text::verbatim(&native.value.text());
        if !value.is_empty() && entry.details().value.is_none() {
            entry.details().value = Some(Value::Text(value));
        }
        let inside = index + 1..entry.end as usize;
        self.entries[inside].iter_mut().for_each(|inner| inner.states -= States::SPOKEN);
        self.take_native(index, native, &native.name.text());
        self.silence_native_content(index);
    }
}
