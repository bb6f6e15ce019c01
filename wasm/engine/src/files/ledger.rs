//! A session's downloads, with the bytes of those that have not been asked for yet.

use crate::clock::{self, Instant};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_protocol::Millis;
use tabwire_protocol::commands::files::{DownloadEntry, DownloadState};

/// The most that a session holds in memory. As base64, it still fits one message.
pub const MOST_BYTES: usize = 140 << 20;
/// A page can begin downloads without end. Past this many, the oldest are forgotten.
const MOST_RECORDS: usize = 200;
/// How many downloads one reply names.
const MOST_NEWS: usize = 5;
/// Chrome lets a frame begin this many downloads in a second, and drops the next without a sign.
const BURST: usize = 10;
/// That second, and a little for two clocks.
const BURST_SPAN: Millis = Millis(1_020);

#[derive(Default)]
pub struct Ledger {
    records: RefCell<Vec<Rc<Record>>>,
    begun: Cell<u32>,
    /// A command is about to report the next download itself.
    pub(super) is_awaited: Cell<bool>,
    /// A URL that outgrew the limit, and is left to the browser from now on.
    pub(super) too_large: RefCell<String>,
}

pub(super) struct Record {
    pub number: u32,
    began: Instant,
    /// The URL whose grant covers the bytes.
    pub source: String,
    pub entry: RefCell<DownloadEntry>,
    pub bytes: RefCell<Vec<u8>>,
    pub is_unverified: Cell<bool>,
    /// Its number in the browser's own list.
    pub browser_id: Cell<Option<i32>>,
    /// Whether `download` or `wait --download` has dealt with it.
    pub is_collected: Cell<bool>,
    /// The state in which a reply last named it.
    reported: RefCell<Option<DownloadState>>,
}

impl Record {
    pub fn state(&self) -> DownloadState {
        self.entry.borrow().state.clone()
    }

    /// A failure is final, since whatever reads the bytes may not have noticed it yet.
    pub fn end(&self, state: DownloadState) {
        if matches!(self.state(), DownloadState::Failed { .. }) {
            return;
        }
        if state != DownloadState::Ready {
            self.bytes.take();
        }
        self.entry.borrow_mut().state = state;
    }

    pub fn fail(&self, reason: impl Into<String>) {
        self.end(DownloadState::Failed { reason: reason.into() });
    }

    pub fn is_arriving(&self) -> bool {
        self.entry.borrow().state == DownloadState::Arriving
    }

    pub fn append(&self, bytes: &[u8]) {
        if self.is_arriving() {
            self.bytes.borrow_mut().extend_from_slice(bytes);
            self.entry.borrow_mut().bytes += bytes.len();
        }
    }
}

impl Ledger {
    pub(super) fn begin(&self, name: String, source: String) -> Rc<Record> {
        self.begun.update(|count| count + 1);
        let entry = DownloadEntry { name, bytes: 0, state: DownloadState::Arriving }.into();
        let (bytes, is_unverified, browser_id, is_collected, reported) = Default::default();
        let number = self.begun.get();
        let record = Rc::new(Record {
            number,
            began: Instant::now(),
            source,
            entry,
            bytes,
            is_unverified,
            browser_id,
            is_collected,
            reported,
        });
        let mut records = self.records.borrow_mut();
        if records.len() == MOST_RECORDS {
            let oldest = records.iter().position(|record| record.is_collected.get());
            let forgotten = records.remove(oldest.unwrap_or(0));
            // Its bytes no longer count against the limit, so no more may come.
            if forgotten.is_arriving() {
                forgotten.fail("too many others began after it");
            }
        }
        records.push(record.clone());
        record
    }

    /// Waits until Chrome would let another download begin.
    pub async fn until_burst_ends(&self) {
        let first = self.records.borrow().iter().nth_back(BURST - 1).map(|record| record.began);
        if let Some(age) = first.map(Instant::elapsed).filter(|age| *age < BURST_SPAN) {
            clock::sleep(Millis(BURST_SPAN.0 - age.0)).await;
        }
    }

    pub fn begun(&self) -> u32 {
        self.begun.get()
    }

    pub(super) fn records(&self) -> Vec<Rc<Record>> {
        self.records.borrow().clone()
    }

    /// How many more bytes may be held.
    pub(super) fn room(&self) -> usize {
        let held = self.records.borrow().iter().map(|record| record.bytes.borrow().len()).sum();
        MOST_BYTES.saturating_sub(held)
    }

    /// A line for each download that has begun or ended since the last reply.
    pub fn take_news(&self) -> Vec<String> {
        if self.is_awaited.get() {
            return Vec::new();
        }
        let mut news = self.records();
        news.retain(|record| {
            let state = Some(record.state());
            !record.is_collected.get() && record.reported.replace(state.clone()) != state
        });
        let line = |record: &Rc<Record>| format!("download {}", record.entry.borrow());
        let more = news.len().checked_sub(MOST_NEWS + 1);
        let more = more.map(|more| format!("… and {} more: `tabwire downloads`", more + 1));
        news.iter().take(MOST_NEWS).map(line).chain(more).collect()
    }

    pub(super) fn forget(&self, record: &Record) {
        self.records.borrow_mut().retain(|known| known.number != record.number);
    }

    pub fn clear(&self) {
        self.records.take();
    }
}
