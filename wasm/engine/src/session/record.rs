//! Saving a session, so that it outlives the engine.
//!
//! Its small record is in `storage.local`, which also outlives a reload of the extension and the
//! browser itself. Its refs are in `storage.session`, since they end when the probes do.

use super::Session;
use crate::clock::{self, Instant};
use crate::engine::engine;
use crate::tab::{Custody, FrameId, Tab};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_chrome::tabs::{self, GroupId};
use tabwire_chrome::{Ignored, Pending, debugger, storage::Area};
use tabwire_protocol::{Millis, TabId, text};

pub(super) const FORMAT: u32 = 1;
pub(super) const RECORD_KEY: &str = "session:";
pub(super) const REFS_KEY: &str = "refs:";

/// Ref numbers are set aside this many at a time, so few replies have to wait for the disk.
const REF_BLOCK: u32 = 200;
/// The room for one session's refs, and for all. `storage.session` holds 10 MB.
const REF_BYTES: usize = 2 << 20;
const ALL_REF_BYTES: usize = 6 << 20;
const MINUTE: u64 = 60_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u32,
    /// The run of the extension in which Chrome's numbers for the tabs and the group hold.
    pub run: u32,
    pub tabs: Vec<TabRecord>,
    pub current: Option<TabId>,
    pub group: Option<GroupId>,
    pub tabs_opened: u32,
    /// No ref above this has been given.
    pub ref_ceiling: u32,
    /// Rounded up to a minute, so that most commands change nothing here.
    pub last_used: u64,
    pub losses: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TabRecord {
    pub id: TabId,
    pub chrome_id: tabs::TabId,
    /// DevTools' random name for the tab, which no other tab has in this or any later browser.
    pub target: Option<String>,
    pub url: String,
    pub opener: Option<TabId>,
    pub scope: Option<FrameId>,
    pub custody: Custody,
}

/// What storage holds of a session.
#[derive(Default)]
pub(super) struct Stored {
    pub record: RefCell<Record>,
    pub ref_bytes: Cell<usize>,
    ref_revision: Cell<u64>,
    is_catching_up: Cell<bool>,
}

impl Session {
    /// Sends the record to storage now if it has changed, and the refs once the reply has gone.
    /// The result finishes when it is safe to tell the agent the numbers given so far.
    pub fn save(self: &Rc<Self>) -> impl Future<Output = ()> + use<> {
        let numbers = |record: &Record| (record.tabs_opened, record.ref_ceiling, record.current);
        let before = numbers(&self.stored.record.borrow());
        let written = self.write_record();
        let must_wait = numbers(&self.stored.record.borrow()) != before;
        if (written.is_some() || self.has_unsaved_refs())
            && !self.stored.is_catching_up.replace(true)
        {
            wasm_bindgen_futures::spawn_local(self.clone().catch_up());
        }
        async move {
            if let Some(written) = written.filter(|_| must_wait) {
                _ = written.await;
            }
        }
    }

    pub(super) fn erase(&self) {
        if self.stored.record.take() != Record::default() {
            Area::Local.remove(&format!("{RECORD_KEY}{}", self.name));
            self.drop_stored_refs();
        }
    }

    pub(super) fn drop_stored_refs(&self) {
        self.stored.ref_bytes.set(0);
        Area::Session.remove(&format!("{REFS_KEY}{}", self.name));
    }

    fn write_record(&self) -> Option<Pending<Ignored>> {
        if self.is_blank() {
            return None;
        }
        let mut stored = self.stored.record.borrow_mut();
        let record = Record {
            version: FORMAT,
            run: engine().run,
            tabs: self.tabs().iter().map(|tab| TabRecord::of(tab, &stored)).collect(),
            current: self.current(),
            group: self.group(),
            tabs_opened: self.tabs_opened.get(),
            ref_ceiling: self.sight.borrow().refs.given().next_multiple_of(REF_BLOCK),
            last_used: self.last_used().0.next_multiple_of(MINUTE),
            losses: self.losses.borrow().clone(),
        };
        (record != *stored).then(|| {
            *stored = record;
            self.store(&stored)
        })
    }

    fn store(&self, record: &Record) -> Pending<Ignored> {
        Area::Local.set(&format!("{RECORD_KEY}{}", self.name), record)
    }

    fn has_unsaved_refs(&self) -> bool {
        !self.is_blank() && self.sight.borrow().refs.revision() != self.stored.ref_revision.get()
    }

    /// The part of saving that takes time.
    async fn catch_up(self: Rc<Self>) {
        clock::sleep(Millis(0)).await;
        self.learn_targets().await;
        while self.has_unsaved_refs() {
            let began = Instant::now();
            self.write_refs();
            // However large the page, saving takes no more than a twentieth of the worker's time.
            clock::sleep(Millis(began.elapsed().0.saturating_mul(20).min(5_000))).await;
        }
        self.stored.is_catching_up.set(false);
    }

    fn write_refs(&self) {
        let refs = &self.sight.borrow().refs;
        self.stored.ref_revision.set(refs.revision());
        self.stored.ref_bytes.set(0);
        let others: usize = engine().sessions().iter().map(|s| s.stored.ref_bytes.get()).sum();
        let room = REF_BYTES.min(ALL_REF_BYTES.saturating_sub(others));
        match serde_json::to_string(refs) {
            Ok(json) if json.len() <= room => {
                self.stored.ref_bytes.set(json.len());
                Area::Session.set(&format!("{REFS_KEY}{}", self.name), &json);
            }
            _ => self.drop_stored_refs(),
        }
    }

    /// Names the tabs that have never been attached.
    async fn learn_targets(&self) {
        if self.stored.record.borrow().tabs.iter().all(|tab| tab.target.is_some()) {
            return;
        }
        let Ok(targets) = debugger::targets().await else { return };
        let mut record = self.stored.record.borrow_mut();
        for tab in record.tabs.iter_mut().filter(|tab| tab.target.is_none()) {
            let found = targets.iter().find(|target| target.tab_id == Some(tab.chrome_id));
            tab.target = found.map(|target| target.id.clone());
        }
        if !self.is_blank() {
            self.store(&record);
        }
    }
}

impl TabRecord {
    /// Only an attached tab knows its target and its URL; of any other, `earlier` knows best.
    fn of(tab: &Rc<Tab>, earlier: &Record) -> Self {
        let (state, chrome_id, main) = (tab.state(), tab.chrome_id(), tab.main_frame());
        let earlier = earlier.tabs.iter().find(|earlier| earlier.id == tab.id);
        let (target, url) = if main.id == FrameId::default() {
            let same = earlier.filter(|earlier| earlier.chrome_id == chrome_id);
            let url = earlier.map_or("about:blank", |earlier| &earlier.url);
            (same.and_then(|earlier| earlier.target.clone()), url.to_owned())
        } else {
            // A query or a fragment can hold a token, and this goes to disk.
            let url = main.url();
            (Some(main.id.0), text::inline(url.split(['?', '#']).next().unwrap_or_default(), 200))
        };
        let (opener, scope, custody) = (state.opener, state.scope.clone(), state.custody);
        Self { id: tab.id, chrome_id, target, url, opener, scope, custody }
    }
}
