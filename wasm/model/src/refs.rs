//! A session's refs: which element each names, and what the agent last saw of it.

use crate::meaning::Meaning;
use crate::{DocumentId, ElementId, Node, Tree};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tabwire_protocol::{Ref, TabId};

/// How many refs are kept for elements that are no longer in their page's tree. Most are gone for
/// good; some are only hidden for now.
const MOST_ABSENT: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Known {
    pub tab: TabId,
    pub element: ElementId,
    /// `None` for an element that the page's facts do not describe.
    pub meaning: Option<Meaning>,
}

/// Why a ref names nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoSuchRef {
    NeverGiven,
    /// Its document has gone, or its element went long ago.
    Forgotten,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Refs {
    given: u32,
    known: BTreeMap<Ref, Known>,
    /// Each element's newest ref. Built from `known` when it is first needed.
    #[serde(skip)]
    newest: HashMap<ElementId, Ref>,
    #[serde(skip)]
    revision: u64,
}

impl Refs {
    pub fn get(&self, reference: Ref) -> Result<&Known, NoSuchRef> {
        let was_given = (1..=self.given).contains(&reference.0);
        self.known.get(&reference).ok_or(if was_given {
            NoSuchRef::Forgotten
        } else {
            NoSuchRef::NeverGiven
        })
    }

    /// Rises with every change, so that a keeper can tell when there is something to save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn given(&self) -> u32 {
        self.given
    }

    /// Counts every number up to `given` as given, so that none of them is given again.
    pub fn skip_to(&mut self, given: u32) {
        self.given = self.given.max(given);
    }

    /// The ref under which the agent last saw the element.
    pub fn of(&mut self, element: ElementId) -> Option<Ref> {
        if self.newest.is_empty() {
            self.newest =
                self.known.iter().map(|(reference, known)| (known.element, *reference)).collect();
        }
        self.newest.get(&element).copied()
    }

    /// The ref of an element that is being shown with this meaning, or with none that is known.
    pub(crate) fn remember(&mut self, known: Known) -> Ref {
        let reference = self.of(known.element).unwrap_or_else(|| {
            self.given += 1;
            self.newest.insert(known.element, Ref(self.given));
            Ref(self.given)
        });
        if self.known.get(&reference) != Some(&known) {
            self.known.insert(reference, known);
            self.revision += 1;
        }
        reference
    }

    /// Has the element's next showing give it a new ref, so that `refused` keeps its old meaning
    /// and a blind retry is refused too.
    pub(crate) fn retire(&mut self, refused: Ref) {
        let Some(element) = self.known.get(&refused).map(|known| known.element) else { return };
        if self.of(element) == Some(refused) {
            self.given += 1;
            self.newest.insert(element, Ref(self.given));
        }
    }

    /// Moves a ref to the equal element that replaced its own.
    pub fn follow(&mut self, reference: Ref, node: Node) {
        let element = node.entry().element;
        let has_ref = self.of(element).is_some();
        let Some(known) = self.known.get_mut(&reference) else { return };
        self.newest.remove(&known.element);
        (known.element, known.meaning) = (element, Some(Meaning::of(node)));
        if !has_ref {
            self.newest.insert(element, reference);
        }
        self.revision += 1;
    }

    /// Forgets the refs of documents for which `lives` is false.
    pub fn forget_documents(&mut self, lives: impl Fn(TabId, DocumentId) -> bool) {
        self.retain(|_, known| lives(known.tab, known.element.document));
    }

    /// Forgets the oldest refs whose elements are not in the tab's `tree`, once there are many.
    pub fn forget_absent(&mut self, tab: TabId, tree: &Tree) {
        let live = tree.nodes().filter(|node| node.takes_ref()).count();
        let of_tab = || self.known.iter().filter(|(_, known)| known.tab == tab);
        if self.known.len() <= live + 2 * MOST_ABSENT || of_tab().count() <= live + 2 * MOST_ABSENT
        {
            return;
        }
        let present: HashSet<_> = tree.nodes().filter_map(Node::element).collect();
        let absent = of_tab().rev().filter(|(_, known)| !present.contains(&known.element));
        let oldest: HashSet<_> =
            absent.skip(MOST_ABSENT).map(|(reference, _)| *reference).collect();
        self.retain(|reference, _| !oldest.contains(&reference));
    }

    fn retain(&mut self, keep: impl Fn(Ref, &Known) -> bool) {
        let before = self.known.len();
        self.known.retain(|reference, known| keep(*reference, known));
        if self.known.len() < before {
            self.newest.clear();
            self.revision += 1;
        }
    }
}
