//! The controls inside a clickable. The cursor is inherited, so it does not give them away.

use super::Builder;
use crate::facts::{Flags, Kind};
use crate::{Role, States, text};

/// A button of a bar has no more nodes than this.
const LARGEST_BUTTON: usize = 12;

impl Builder<'_> {
    /// The children of `node`, if they are all alike and each is an icon with a caption.
    pub(super) fn buttons_of_bar(&self, node: usize) -> Option<Vec<usize>> {
        let facts = self.facts;
        let is_element = |node: &usize| facts.nodes[*node].kind == Kind::Element;
        let buttons: Vec<_> = facts.children(node).filter(is_element).collect();
        let shape = |button| facts.inside(button).filter(is_element).map(|part| facts.tag(part));
        let has_icon = |button| {
            let mut parts = facts.inside(button).filter(is_element);
            parts.any(|part| self.texts_in(part).next().is_none())
        };
        let is_button = |&button: &usize| {
            self.role(button) == Role::Generic
                && facts.inside(button).len() <= LARGEST_BUTTON
                && shape(button).eq(shape(buttons[0]))
                && self.texts_in(button).count() == 1
                && has_icon(button)
        };
        let is_bar = buttons.len() > 1
            && buttons.iter().all(is_button)
            && self.texts_in(node).count() == buttons.len();
        is_bar.then_some(buttons)
    }

    /// Makes controls of a clickable row's own icons, and of the items under a branch of a tree.
    pub(super) fn find_parts(&mut self, node: usize) {
        let facts = self.facts;
        let is_item = self.tree.entries[node].states.contains(States::RECORD);
        // With a single text it is a button, and its icon is no other.
        if !is_item && self.texts_in(node).nth(1).is_none() {
            return;
        }
        let list = facts.inside(node).find(|&inner| self.role(inner) == Role::List);
        let is_branch =
            is_item && list.is_some_and(|list| self.texts_in(node).nth(1).is_none_or(|t| t > list));
        for inner in facts.inside(node) {
            let is_icon = facts.nodes[inner].flags.contains(Flags::OWN_POINTER)
                && matches!(self.role(inner), Role::Generic | Role::Img);
            let is_twig = is_branch && self.role(inner) == Role::ListItem;
            if self.is_free(inner) && (is_icon || is_twig && !self.only_wraps_controls(inner)) {
                self.tree.entries[inner].role = Role::Clickable;
                self.expose(inner);
                self.tree.entries[node].states |= States::RECORD;
            }
        }
    }

    /// The texts inside `node` that have any word.
    fn texts_in(&self, node: usize) -> impl Iterator<Item = usize> {
        let has_words = |&inner: &usize| {
            self.role(inner) == Role::Text && text::has_words(self.tree.node(inner).name())
        };
        self.facts.inside(node).filter(has_words)
    }
}
