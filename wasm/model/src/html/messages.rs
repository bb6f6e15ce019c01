//! Finds what the page is telling its user: alerts, live regions, and what is wrong with a field.

use super::Builder;
use crate::facts::Property;
use crate::tree::{Flow, Node};
use crate::{Role, States, text};

/// A live region with more nodes than this is a feed or a carousel, not a message.
const LARGEST_MESSAGE: usize = 60;

impl Builder<'_> {
    pub(super) fn mark_messages(&mut self) {
        let facts = self.facts;
        for index in 0..facts.tree_len {
            let node = self.tree.node(index);
            let is_live = node.role() == Role::Log
                || facts.has(index, "aria-live") && !facts.is(index, "aria-live", "off");
            let speaks = matches!(node.role(), Role::Alert | Role::Status)
                || is_live && facts.inside(index).len() <= LARGEST_MESSAGE;
            let mut messages =
                Vec::from_iter((speaks && !node.is(States::MESSAGE)).then_some(index..node.end()));
            if node.is(States::INVALID) {
                let described =
                    facts.properties(index).iter().filter_map(|property| match *property {
                        Property::DescribedBy(number) => {
                            facts.numbered(number).filter(|&at| at < facts.tree_len)
                        }
                        _ => None,
                    });
                messages.extend(described.map(|at| at..facts.nodes[at].end as usize));
                messages.extend(text_after(node).map(|after| after.index()..after.end()));
            }
            messages.into_iter().for_each(|range| self.tree.mark(range, States::MESSAGE));
        }
    }
}

/// The first text after a control, with the rest of its element, if it is close by.
fn text_after(control: Node) -> Option<Node> {
    let near = control.ancestors().take(3).last()?;
    let following = control.tree().range(control.end()..near.end()).take(LARGEST_MESSAGE);
    let first = (following
        .take_while(|node| !node.role().is_field() && node.role() != Role::Heading))
    .find(|node| {
        node.role() == Role::Text && !node.is(States::SPOKEN) && text::has_words(node.name())
    })?;
    let holders = first.ancestors().take_while(|outer| {
        outer.index() > control.index() && outer.end() - outer.index() <= LARGEST_MESSAGE
    });
    let mut widest = first;
    for holder in holders {
        widest = holder;
        if holder.flow() == Flow::Block {
            break;
        }
    }
    Some(widest)
}
