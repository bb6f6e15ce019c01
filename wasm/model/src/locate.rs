//! Finds nodes by role, name and label, just as a snapshot gives them.

use crate::{Node, Role, Tree};
use tabwire_protocol::Wording;

/// A node, and whether the wording is all of its name.
pub type Located<'t> = (Node<'t>, bool);

impl Tree {
    pub fn by_role(&self, role: Role, name: Option<&Wording>) -> Vec<Located<'_>> {
        let nodes = self.nodes().filter(|node| node.role() == role);
        nodes
            .filter_map(|node| {
                name.map_or(Some((node, true)), |name| named(node, &node.accessible_name(), name))
            })
            .collect()
    }

    /// The fields with this name; or, if there are none, whatever else has it as a label.
    pub fn by_label(&self, label: &Wording) -> Vec<Located<'_>> {
        let takes_a_value = |node: &Node| node.role().is_field() || node.role().is_checkable();
        let fields = self.nodes().filter(takes_a_value);
        let fields: Vec<_> = fields.filter_map(|node| named(node, node.name(), label)).collect();
        if !fields.is_empty() {
            return fields;
        }
        self.nodes().filter_map(|node| named(node, node.label()?, label)).collect()
    }
}

fn named<'t>(node: Node<'t>, name: &str, wording: &Wording) -> Option<Located<'t>> {
    // "Email: *" is the field that people call Email.
    let is_whole =
        || wording.is_all_of(name) || wording.is_all_of(name.trim_end_matches([':', '*', ' ']));
    wording.matches(name).then(|| (node, is_whole()))
}
