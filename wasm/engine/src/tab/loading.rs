//! What a tab is loading: its navigations, and the requests that its content waits on.

use super::FrameId;
use std::collections::HashMap;
use tabwire_protocol::text;

/// More than this many at once are not waited for, so a page cannot grow the table without end.
const MOST_REQUESTS: usize = 1_000;

/// How far the main frame's document has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

/// A moment in a tab's life, so that work begun after it can be told from work begun before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub u64);

struct Request {
    began: Mark,
    frame: FrameId,
    url: String,
    /// How many bytes of the answer have come.
    received: u64,
}

#[derive(Default)]
pub struct Loading {
    now: Mark,
    /// The main frame's navigation that has begun and not yet committed.
    pending: Option<(Mark, String)>,
    /// When the main frame last got a new document, and last got a new URL.
    committed: Mark,
    moved: Mark,
    /// When an inner frame last got a new URL.
    frame_moved: Mark,
    pub stage: Stage,
    /// The HTTP status of the latest main document, or why it never came.
    pub status: Option<u16>,
    pub failure: Option<String>,
    /// The request for the main document.
    pub(super) page_request: String,
    pub(super) is_posting: bool,
    /// Whether to load the document again would send a form again, if we saw it come.
    pub was_posted: Option<bool>,
    requests: HashMap<String, Request>,
    last_request: Mark,
}

impl Loading {
    pub fn mark(&self) -> Mark {
        self.now
    }

    fn tick(&mut self) -> Mark {
        self.now.0 += 1;
        self.now
    }

    /// Where the tab is going, if it is between documents.
    pub fn destination(&self) -> Option<String> {
        self.pending.as_ref().map(|(_, url)| without_query(url))
    }

    pub fn is_leaving_since(&self, mark: Mark) -> bool {
        self.pending.as_ref().is_some_and(|(began, _)| *began > mark)
    }

    pub fn has_new_document_since(&self, mark: Mark) -> bool {
        self.committed > mark
    }

    pub fn has_new_url_since(&self, mark: Mark) -> bool {
        self.moved > mark
    }

    pub fn has_moved_a_frame_since(&self, mark: Mark) -> bool {
        self.frame_moved > mark
    }

    pub fn has_requested_since(&self, mark: Mark) -> bool {
        self.last_request > mark
    }

    /// The URLs of the requests begun after `mark` that have not finished.
    pub fn unfinished_since(&self, mark: Mark) -> impl Iterator<Item = String> {
        let begun = self.requests.values().filter(move |request| request.began > mark);
        begun.map(|request| without_query(&request.url))
    }

    pub(super) fn on_leaving(&mut self, url: String) {
        self.pending = Some((self.tick(), url));
        (self.status, self.failure, self.is_posting) = (None, None, false);
    }

    /// The navigation ended with no new document: a download, a 204, or the user stayed.
    pub(super) fn on_stayed(&mut self) {
        self.pending = None;
    }

    /// A navigation that "Leave site?" held up begins afresh from the answer, or ends there.
    pub(super) fn on_leave_answered(&mut self, leave: bool) {
        if let (Some((_, url)), true) = (self.pending.take(), leave) {
            self.on_leaving(url);
        }
    }

    pub(super) fn on_committed(&mut self, stage: Stage) {
        self.committed = self.tick();
        (self.moved, self.pending, self.stage) = (self.committed, None, stage);
        self.was_posted = Some(std::mem::take(&mut self.is_posting));
        // The old document's requests end without a word.
        self.requests.clear();
    }

    pub(super) fn on_url_changed(&mut self) {
        self.moved = self.tick();
    }

    pub(super) fn on_frame_moved(&mut self) {
        self.frame_moved = self.tick();
    }

    pub(super) fn on_request(&mut self, id: String, frame: FrameId, url: String) {
        if self.requests.len() < MOST_REQUESTS {
            self.last_request = self.tick();
            self.requests.entry(id).or_insert(Request { began: self.now, frame, url, received: 0 });
        }
    }

    pub(super) fn on_data(&mut self, id: &str, bytes: u64) {
        self.requests.get_mut(id).into_iter().for_each(|request| request.received += bytes);
    }

    /// `None` once the request has ended.
    pub(super) fn received(&self, id: &str) -> Option<u64> {
        Some(self.requests.get(id)?.received)
    }

    pub(super) fn on_request_ended(&mut self, id: &str) {
        self.requests.remove(id);
    }

    pub(super) fn on_frame_gone(&mut self, frame: &FrameId) {
        self.requests.retain(|_, request| request.frame != *frame);
    }

    /// Nothing more will be heard of what was under way.
    pub(super) fn forget(&mut self) {
        (self.pending, self.stage, self.was_posted) = (None, Stage::Loaded, None);
        self.requests.clear();
    }
}

/// A query can hold a token, and adds nothing to "still loading".
fn without_query(url: &str) -> String {
    text::inline(url.split(['?', '#']).next().unwrap_or(url), 120)
}
