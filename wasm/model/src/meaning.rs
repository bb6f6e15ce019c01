//! What an element meant when the agent saw it, and whether it still does.

use crate::print::one_line;
use crate::twins::{Setting, Side};
use crate::{ElementId, Node, Role, States, Tree, drift, text};
use serde::{Deserialize, Serialize};
use std::fmt;
use tabwire_protocol::Ref;
use tabwire_protocol::text::shorten;

/// How many of the texts around a control are remembered, and how much of each.
const TEXTS: usize = 12;
const TEXT_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meaning {
    role: Role,
    name: String,
    /// Not compared for the same element, whose class may change with its state.
    clue: Option<String>,
    /// For a twin, a nameless control, a control in a row, or a button that answers a dialog.
    surroundings: Option<Surroundings>,
    /// Elements up to this number were there beside it, so none of them can be its replacement.
    newest_twin: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Surroundings {
    /// The number of the element that holds both the control and these texts.
    scope: u32,
    side: Side,
    /// One on each line.
    texts: String,
}

/// How an element compares with what the agent saw of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// Only a count, a time or a status differs.
    Drifted,
    Different,
}

fn texts(node: Node, setting: Setting) -> String {
    let mut joined = String::new();
    for text in node.texts_in(setting, TEXTS) {
        text::push_collapsed(&mut joined, &shorten(text, TEXT_CHARS));
        joined.push('\n');
    }
    joined
}

impl Meaning {
    pub fn of(node: Node) -> Self {
        let setting = match (node.is_ambiguous(), node.role()) {
            (_, Role::Row) => node.record(),
            (true, role) if !role.is_cell() => node.setting(),
            (_, Role::Button) => node.record().or_else(|| node.question()),
            _ => node.record().filter(|_| node.is_control()),
        };
        let surroundings = setting.map(|setting| Surroundings {
            scope: setting.scope.entry().element.number,
            side: setting.side,
            texts: texts(node, setting),
        });
        Self {
            role: node.role(),
            name: name_of(node),
            clue: node.clue().map(str::to_owned),
            surroundings,
            newest_twin: node.newest_twin(),
        }
    }

    /// What `node` means now, judged by the same text around it.
    pub fn refreshed(&self, node: Node) -> Self {
        let surroundings = self.surroundings.as_ref().map(|known| {
            let setting = known.settings(node).next();
            Surroundings { texts: setting.map_or_default(|setting| texts(node, setting)), ..*known }
        });
        let clue = node.clue().map(str::to_owned);
        // A reading of one part has no layout, and so knows of no pane.
        let is_pane = self.role == Role::Pane && node.role() == Role::Generic;
        let role = if is_pane { self.role } else { node.role() };
        Self { role, name: name_of(node), clue, surroundings, ..*self }
    }

    /// The line of the element that means this, with the text around it only if it needs that.
    pub fn line(&self, reference: Ref) -> String {
        let is_ambiguous = self.newest_twin.is_some() || self.name.is_empty();
        self.worded(Some(reference), if is_ambiguous { TEXT_CHARS / 2 } else { 0 })
    }

    pub(crate) fn line_in_full(&self, reference: Ref) -> String {
        self.worded(Some(reference), 2 * TEXT_CHARS)
    }

    fn worded(&self, reference: Option<Ref>, caption_chars: usize) -> String {
        let around = self.surroundings.as_ref().filter(|_| caption_chars > 0);
        let caption = around.map_or_default(|known| text::tidy(&known.texts));
        let caption = crate::twins::join(
            self.clue.as_deref().unwrap_or(""),
            &shorten(&caption, caption_chars),
        );
        one_line(self.role, &self.name, reference.map(|it| (it, States::empty())), &caption)
    }

    /// The element whose subtree holds all that this depends on.
    pub fn scope(&self, element: ElementId) -> ElementId {
        ElementId {
            number: self.surroundings.as_ref().map_or(element.number, |s| s.scope),
            ..element
        }
    }

    pub(crate) fn has_surroundings(&self) -> bool {
        self.surroundings.is_some()
    }

    /// Compares with `node`, which is in a tree of the whole page or of [`scope`](Self::scope).
    pub fn likeness(&self, node: Node) -> Likeness {
        // A field turns into a combobox when it finds suggestions, and a pane stops scrolling.
        let is_plain = |role| matches!(role, Role::Generic | Role::Pane | Role::Clickable);
        let is_kin = |kind: fn(Role) -> bool| kind(self.role) && kind(node.role());
        let name = name_of(node);
        let by_name = if self.role != node.role() && !is_kin(Role::is_field) && !is_kin(is_plain) {
            return Likeness::Different;
        } else if name == self.name {
            Likeness::Same
        } else if drift::is_harmless(&self.name, &name, true) {
            Likeness::Drifted
        } else {
            return Likeness::Different;
        };
        self.surroundings.as_ref().map_or(by_name, |known| by_name.max(known.likeness(node)))
    }

    /// The one control in `tree` that means this, to stand for an element that was replaced.
    pub fn only_match<'t>(&self, tree: &'t Tree, gone: ElementId) -> Option<Node<'t>> {
        let is_alike = |node: &Node| {
            let is_new = |element: ElementId| {
                element.document == gone.document && Some(element.number) > self.newest_twin
            };
            node.role() == self.role
                && node.clue() == self.clue.as_deref()
                && node.element().is_some_and(is_new)
        };
        let matches: Vec<_> =
            tree.nodes().filter(is_alike).map(|node| (self.likeness(node), node)).collect();
        let best = matches
            .iter()
            .map(|(likeness, _)| *likeness)
            .min()
            .filter(|best| *best != Likeness::Different)?;
        let mut best = matches.into_iter().filter(|(likeness, _)| *likeness == best);
        best.next().filter(|_| best.next().is_none()).map(|(_, node)| node)
    }
}

fn name_of(node: Node) -> String {
    if node.role().is_cell() {
        shorten(&node.accessible_name(), TEXT_CHARS).into_owned()
    } else {
        node.name().to_owned()
    }
}

impl Surroundings {
    /// Where these texts are now: in the same element, or if the control has left it, in its like.
    fn settings<'t>(&self, node: Node<'t>) -> impl Iterator<Item = Setting<'t>> {
        let mut holders = std::iter::once(node).chain(node.ancestors()).take(32);
        let settings = match holders.find(|outer| outer.entry().element.number == self.scope) {
            Some(scope) => [Some(Setting { scope, side: self.side }), None, None],
            None => [node.setting(), node.record(), node.question()],
        };
        settings.into_iter().flatten()
    }

    fn likeness(&self, node: Node) -> Likeness {
        let likeness = |setting| self.compare(&texts(node, setting));
        self.settings(node).map(likeness).min().unwrap_or(Likeness::Different)
    }

    fn compare(&self, now: &str) -> Likeness {
        if self.texts == now {
            return Likeness::Same;
        }
        let (old, new): (Vec<_>, Vec<_>) = (self.texts.lines().collect(), now.lines().collect());
        let is_harmless =
            drift::only_comes_or_goes(&old, &new) || drift::is_harmless(&self.texts, now, false);
        if is_harmless { Likeness::Drifted } else { Likeness::Different }
    }
}

/// As a line gives it: `button "Delete" (Order 1041)`.
impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(None, 2 * TEXT_CHARS))
    }
}
