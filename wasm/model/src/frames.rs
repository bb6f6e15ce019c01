//! Joins the trees of a tab's frames into one.

use crate::geometry::{Bounds, Place};
use crate::tree::{Entry, Unread};
use crate::{ElementId, Node, Role, States, Tree};
use foldhash::HashMap;

/// What a frame inside the page came to.
#[derive(Debug)]
pub struct Embedded {
    /// The `<iframe>` that shows it.
    pub owner: ElementId,
    pub content: Result<Tree, Unread>,
}

/// A tree that is being copied into the joined one.
struct Source {
    entries: std::vec::IntoIter<Entry>,
    /// Where each entry went.
    moved: Vec<u32>,
    names_at: u32,
    owner: Option<u32>,
}

impl Node<'_> {
    /// Whether it is a frame's element, or an `<object>` or `<embed>`, which may have one.
    pub fn may_hold_frame(self) -> bool {
        matches!(self.role(), Role::Iframe | Role::Document)
    }
}

impl Tree {
    /// Puts each frame under its owner, at any depth. A frame whose owner is not rendered is left
    /// out, and an owner with no frame is marked as unread.
    pub fn with_frames(mut self, frames: Vec<Embedded>) -> Self {
        if !self.entries.iter().any(|entry| entry.role == Role::Iframe) && frames.is_empty() {
            return self;
        }
        let mut frames: HashMap<_, _> = frames.into_iter().map(|f| (f.owner, f.content)).collect();
        let mut joined = Self { title: std::mem::take(&mut self.title), ..Self::default() };
        let mut sources = vec![joined.adopt(self, None)];
        while let Some(source) = sources.last_mut() {
            let Some(entry) = source.entries.next() else {
                sources.pop();
                continue;
            };
            let index = joined.copy(entry, source);
            let entry = &mut joined.entries[index as usize];
            match frames.remove(&entry.element) {
                Some(Ok(tree)) => {
                    entry.role = Role::Iframe;
                    sources.push(joined.adopt(tree, Some(index)));
                }
                Some(Err(unread)) => {
                    entry.role = Role::Iframe;
                    entry.details().unread = Some(unread);
                }
                None if entry.role == Role::Iframe => {
                    entry.details().unread = Some(Unread::Unavailable)
                }
                None => {}
            }
        }
        joined.close_ranges();
        joined
    }

    fn adopt(&mut self, tree: Self, owner: Option<u32>) -> Source {
        let names_at = self.names.len() as u32;
        self.names.push_str(&tree.names);
        self.entries.reserve(tree.entries.len());
        Source { entries: tree.entries.into_iter(), moved: Vec::new(), names_at, owner }
    }

    fn copy(&mut self, mut entry: Entry, source: &mut Source) -> u32 {
        let index = self.entries.len() as u32;
        source.moved.push(index);
        entry.parent = entry.parent.map(|parent| source.moved[parent as usize]).or(source.owner);
        entry.end = index + 1;
        entry.name = entry.name.start + source.names_at..entry.name.end + source.names_at;
        if let Some(owner) = source.owner.map(|owner| &self.entries[owner as usize]) {
            entry.states |= owner.states & (States::VEILED | States::UNEXPOSED);
            if owner.place != Place::OnScreen {
                entry.place = owner.place;
            }
            entry.bounds = entry.bounds.zip(owner.bounds).map(|(inner, outer)| Bounds {
                x: inner.x.saturating_add(outer.x),
                y: inner.y.saturating_add(outer.y),
                ..inner
            });
        }
        self.entries.push(entry);
        index
    }

    /// Works out where each subtree ends from the parents alone.
    pub(crate) fn close_ranges(&mut self) {
        for index in (0..self.entries.len()).rev() {
            let Entry { parent, end, .. } = self.entries[index];
            if let Some(parent) = parent.map(|parent| &mut self.entries[parent as usize]) {
                parent.end = parent.end.max(end);
            }
        }
    }
}
