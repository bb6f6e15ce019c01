//! A tab's frames, the DevTools targets that hold them, and the script worlds in them.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tabwire_model::{DocumentId, ElementId};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FrameId(pub String);

/// A frame as DevTools describes it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FrameRecord {
    pub id: FrameId,
    pub parent_id: Option<FrameId>,
    pub name: String,
    pub url: String,
    pub url_fragment: String,
    /// Set when the frame shows Chrome's error page: the URL that failed.
    pub unreachable_url: Option<String>,
    pub loader_id: String,
    /// Whether its document has been parsed, and why that did not all arrive.
    #[serde(skip)]
    pub is_parsed: bool,
    #[serde(skip)]
    pub failure: Option<String>,
    #[serde(skip)]
    standing: Standing,
    /// The `<iframe>` in the parent, once someone has asked.
    #[serde(skip)]
    pub owner: Option<ElementId>,
}

/// Whether a record can be out of date. Chrome never tells of a navigation that was changing
/// process as the debugger arrived: the frame's worlds are cleared, and a new one comes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Standing {
    /// It came with an event, and so will the next.
    #[default]
    Told,
    /// It was asked for on attaching.
    Asked,
    /// It was asked for, and its worlds have since been cleared.
    Doubted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameTreeAnswer {
    frame_tree: Branch,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Branch {
    frame: FrameRecord,
    #[serde(default)]
    child_frames: Vec<Branch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorldKind {
    /// The page's own.
    Main,
    /// The extension's, which can open closed shadow roots.
    Injected,
    /// Made over DevTools, where the extension cannot inject.
    Made,
}

#[derive(Debug, Clone)]
pub struct World {
    pub frame: FrameId,
    pub kind: WorldKind,
    /// Which a blank document inherits, so that its URL does not show it.
    pub origin: String,
    pub target: Option<String>,
    /// Only unique within a process.
    pub id: i32,
    pub unique_id: String,
    pub was_sent_probe: bool,
    /// Set once the probe is installed.
    pub document: Option<DocumentId>,
}

#[derive(Default)]
pub struct FrameTree {
    pub main: FrameId,
    records: Vec<FrameRecord>,
    /// The DevTools session of each out-of-process frame.
    targets: HashMap<FrameId, String>,
    pub worlds: Vec<World>,
}

impl FrameTree {
    pub fn get(&self, id: &FrameId) -> Option<&FrameRecord> {
        self.records.iter().find(|record| record.id == *id)
    }

    pub fn get_mut(&mut self, id: &FrameId) -> Option<&mut FrameRecord> {
        self.records.iter_mut().find(|record| record.id == *id)
    }

    /// The frame whose document came by this request.
    pub(super) fn loaded_by(&mut self, loader: &str) -> Option<&mut FrameRecord> {
        self.records.iter_mut().find(|record| record.loader_id == loader)
    }

    pub fn children(&self, parent: &FrameId) -> impl Iterator<Item = &FrameId> {
        let children = self.records.iter().filter(move |r| r.parent_id.as_ref() == Some(parent));
        children.map(|record| &record.id)
    }

    /// The DevTools session that holds the frame; `None` is the tab's own.
    pub fn target_of(&self, id: &FrameId) -> Option<String> {
        let mut lineage = std::iter::successors(Some(id), |id| self.get(id)?.parent_id.as_ref());
        lineage.find_map(|id| self.targets.get(id).cloned())
    }

    /// Every DevTools session in the tab, its own first.
    pub fn targets(&self) -> Vec<Option<String>> {
        std::iter::once(None).chain(self.targets.values().cloned().map(Some)).collect()
    }

    pub fn main_world(&self, frame: &FrameId) -> Option<&World> {
        self.worlds.iter().rfind(|world| world.frame == *frame && world.kind == WorldKind::Main)
    }

    /// The world that has the probe, or else the newest that could.
    pub fn probe_world(&self, frame: &FrameId) -> Option<&World> {
        let ours = self.worlds.iter().filter(|w| w.frame == *frame && w.kind != WorldKind::Main);
        ours.max_by_key(|world| (world.document.is_some(), world.id))
    }

    pub(super) fn learn(&mut self, answer: FrameTreeAnswer) {
        let mut branches = vec![answer.frame_tree];
        while let Some(Branch { frame, child_frames }) = branches.pop() {
            // A frame that an event has already described may have moved on since this answer.
            if self.get(&frame.id).is_none_or(|known| known.url.is_empty()) {
                self.put(FrameRecord { standing: Standing::Asked, ..frame });
            }
            branches.extend(child_frames.into_iter().rev());
        }
    }

    pub(super) fn on_worlds_cleared(&mut self, target: &Option<String>) {
        self.worlds.retain(|world| world.target != *target);
        let root = match target {
            None => Some(&self.main),
            Some(target) => self.targets.keys().find(|id| self.targets[id] == *target),
        };
        if let Some(record) = root.cloned().and_then(|root| self.get_mut(&root))
            && record.standing == Standing::Asked
        {
            record.standing = Standing::Doubted;
        }
    }

    /// For a frame with a new main world. True if its address was out of date and is forgotten,
    /// which leaves the frame to be judged by that world's origin.
    pub(super) fn forget_if_outdated(&mut self, id: &FrameId) -> bool {
        let known = self.get(id).filter(|known| known.standing == Standing::Doubted);
        let Some(parent_id) = known.map(|known| known.parent_id.clone()) else { return false };
        self.on_navigated(FrameRecord { id: id.clone(), parent_id, ..FrameRecord::default() });
        true
    }

    fn put(&mut self, frame: FrameRecord) {
        if frame.parent_id.is_none() {
            self.main = frame.id.clone();
        }
        match self.get_mut(&frame.id) {
            Some(known) => *known = FrameRecord { owner: known.owner, ..frame },
            None => self.records.push(frame),
        }
    }

    pub(super) fn on_attached(&mut self, id: FrameId, parent: FrameId) {
        if self.get(&id).is_none() {
            self.put(FrameRecord { id, parent_id: Some(parent), ..FrameRecord::default() });
        }
    }

    pub(super) fn on_navigated(&mut self, frame: FrameRecord) {
        self.remove_descendants(&frame.id);
        self.put(frame);
    }

    pub(super) fn on_url_changed(&mut self, id: &FrameId, url: String) {
        if let Some(record) = self.get_mut(id) {
            (record.url, record.url_fragment) = (url, String::new());
        }
    }

    pub(super) fn remove(&mut self, id: &FrameId) {
        self.remove_descendants(id);
        self.records.retain(|record| record.id != *id);
        self.worlds.retain(|world| world.frame != *id);
    }

    fn remove_descendants(&mut self, id: &FrameId) {
        let children: Vec<_> = self.children(id).cloned().collect();
        children.iter().for_each(|child| self.remove(child));
    }

    pub(super) fn on_target_attached(&mut self, frame: FrameId, target: String) {
        self.targets.insert(frame, target);
    }

    pub(super) fn on_target_detached(&mut self, target: &str) {
        self.targets.retain(|_, known| known != target);
        self.worlds.retain(|world| world.target.as_deref() != Some(target));
    }
}
