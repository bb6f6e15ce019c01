//! What a command used while it ran: its elements, and the text that it entered.
//!
//! Each element is kept with the tree that the agent last saw. Locators are made from that tree
//! later, so the page is not asked for anything.

use crate::context::Context;
use crate::frame::Element;
use crate::sight;
use std::rc::Rc;
use tabwire_model::{ElementId, Likeness, Meaning, Node, Tree};
use tabwire_protocol::{Target, TextInput};

/// An element, in a tree that holds it.
pub struct Seen(Rc<Tree>, ElementId);

impl Seen {
    pub fn node(&self) -> Option<Node<'_>> {
        self.0.find(self.1)
    }

    fn in_last_look(cx: &Context, element: &Element) -> Option<Self> {
        let seen = Self(sight::last_tree(cx, &element.frame.tab)?, element.id);
        seen.node().is_some().then_some(seen)
    }
}

pub struct Entry {
    pub text: String,
    pub is_secret: bool,
    pub field: Option<Seen>,
}

#[derive(Default)]
pub struct Trace {
    pub is_wanted: bool,
    pub found: Vec<(Target, Seen)>,
    pub entries: Vec<Entry>,
}

/// Notes the element that a ref, or a selector of ids and classes, led to.
pub async fn found(cx: &Context, target: &Target, element: &Element) {
    if !cx.trace.borrow().is_wanted {
        return;
    }
    let mut seen = Seen::in_last_look(cx, element);
    if let Target::Ref(reference) = target {
        let meaning = cx.session.sight.borrow().refs.get(*reference).ok().cloned();
        let meaning = meaning.and_then(|known| known.meaning);
        seen = seen.filter(|seen| meaning.as_ref().is_none_or(|it| still_means(it, seen.node())));
        // The ref came with an error, or from before the worker restarted.
        if seen.is_none() && meaning.is_some() {
            let tree = Box::pin(sight::capture(cx)).await;
            seen = tree.ok().map(|tree| Seen(Rc::new(tree), element.id));
        }
    } else if !cx.behaviour.changes || !names_only_markup(target) {
        return;
    }
    let found = &mut cx.trace.borrow_mut().found;
    found.retain(|(earlier, _)| earlier != target);
    found.extend(seen.map(|seen| (target.clone(), seen)));
}

pub fn still_means(meaning: &Meaning, node: Option<Node>) -> bool {
    node.is_some_and(|node| meaning.likeness(node) != Likeness::Different)
}

/// `#save` or `button.primary`. Any other selector says something that its author meant.
fn names_only_markup(target: &Target) -> bool {
    matches!(target, Target::Css(css)
        if css.contains(['#', '.']) && css.chars().all(|c| c.is_alphanumeric() || "#.-_".contains(c)))
}

/// Notes that text is about to go into a field, which the page may mark as a secret's.
pub fn entering(cx: &Context, field: &Element, input: &TextInput, is_secret: bool) {
    let field = Seen::in_last_look(cx, field);
    cx.trace.borrow_mut().entries.push(Entry { text: input.as_str().to_owned(), is_secret, field });
}
