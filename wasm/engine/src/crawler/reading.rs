//! Reads a visited page, once its own scripts have drawn it.

use super::{Crawl, holder, visit::failed};
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::frame::Frame;
use crate::grants;
use crate::tab::{Mark, Stage, State};
use std::cell::RefCell;
use std::collections::HashSet;
use tabwire_protocol::commands::crawling::{Overview, Reading, Seen};
use tabwire_protocol::commands::harvesting::Harvested;
use tabwire_protocol::commands::inspecting::Rendered;
use tabwire_protocol::{Handler, Millis, Result};

/// How long a document's end is waited for. One script that never arrives can hold it up.
const PARSING: Millis = Millis(10_000);
/// How long the page's requests are waited for, and how long if they have never been seen to end.
const REQUESTS: Millis = Millis(5_000);
const ENDLESS_REQUESTS: Millis = Millis(1_000);
/// How long a page whose scripts are at work may keep changing.
const CHANGING: Millis = Millis(1_500);
/// How long such a page is given to change, if it has nothing to show.
const EMPTY: Millis = Millis(1_000);
/// A page with less text than this may be no more than a frame around "Loading…".
const LITTLE_TEXT: usize = 200;
const MOST_ENDLESS: usize = 100;

/// The long polls met so far, which would otherwise cost every page the whole wait.
#[derive(Default)]
pub struct EndlessRequests(RefCell<HashSet<String>>);

/// `loader` names the document, whose response has just been let through.
pub async fn read(
    crawl: &Crawl<'_>,
    cx: &Context,
    frame: Frame,
    loader: String,
    wanted: &Reading,
    status: u16,
) -> Result<Box<Seen>> {
    let (tab, before) = (frame.tab.clone(), frame.tab.state().loading.mark());
    let record =
        |state: &State| state.frames.get(&frame.id).filter(|it| it.loader_id == loader).cloned();
    if tab.until(record).await?.unreachable_url.is_some() {
        return Err(failed("the browser would not show it"));
    }
    if frame.parent().is_some() {
        holder::lend_probe(&frame).await;
    }
    // A script can stop its document short.
    let parsed = tab.until(|state| {
        let is_parsed = record(state).is_some_and(|it| it.is_parsed || it.failure.is_some());
        (is_parsed || frame.id == state.frames.main && state.loading.stage >= Stage::Parsed)
            .then_some(())
    });
    if clock::within(PARSING.min(Millis(cx.remaining().0 / 2)), parsed).await.transpose()?.is_none()
    {
        cx.note("the document had not all arrived");
    }
    let page = Page { cx, frame: frame.clone(), before, endless: &crawl.endless, wanted };
    let seen = cx.keep_trying(async || page.read(status).await).await?;
    // An answer that was cut short leaves a page that only looks whole.
    let failure = record(&tab.state()).and_then(|it| it.failure);
    failure.map_or(Ok(seen), |reason| Err(failed(&reason)))
}

struct Page<'a> {
    cx: &'a Context,
    frame: Frame,
    before: Mark,
    endless: &'a EndlessRequests,
    wanted: &'a Reading,
}

impl Page<'_> {
    async fn read(&self, status: u16) -> Result<Box<Seen>> {
        let (mut overview, was_waited_for) = self.overview().await?;
        let mut rows = self.rows().await?;
        let has_little_text = overview.text_length.is_some_and(|length| length < LITTLE_TEXT);
        let has_none = |rows: &Harvested| rows.sheets.iter().all(|sheet| sheet.records.is_empty());
        let is_empty = has_little_text || rows.as_ref().is_some_and(has_none);
        if is_empty && was_waited_for {
            // Even if it stays still, since it may have changed just after its rows were read.
            self.frame.probe::<bool>("staysStill", ((), EMPTY)).await?;
            overview = self.overview().await?.0;
            rows = self.rows().await?;
        }
        for inner in self.frame.with_descendants().into_iter().skip(1) {
            if grants::site_of(&inner) == grants::site_of(&self.frame) {
                let taken = inner.probe::<(Overview, bool)>("overview", (0, 0));
                let found = inner.unless_stuck(taken).await;
                overview.links.extend(found.into_iter().flat_map(|(inner, _)| inner.links));
            }
        }
        let document = match self.wanted.document {
            true => Some(self.cx.handle(Rendered {}).await?),
            false => None,
        };
        let (url, notes) = (self.frame.url(), self.cx.take_notes());
        Ok(Box::new(Seen { url, status, overview, rows, document, notes }))
    }

    async fn rows(&self) -> Result<Option<Harvested>> {
        match self.wanted.rows.clone() {
            Some(command) => self.cx.handle(command).await.map(Some),
            None => Ok(None),
        }
    }

    /// Looks the page over, and again for as long as it makes requests meanwhile.
    async fn overview(&self) -> Result<(Overview, bool)> {
        let (tab, began) = (&self.frame.tab, Instant::now());
        let settle = self.wanted.settle;
        self.cx.allow(Millis(self.cx.remaining().0 + settle.unwrap_or_default().0));
        loop {
            let has_finished = self.requests_finish(began).await?;
            let now = tab.state().loading.mark();
            let taken = self.frame.probe("overview", (settle, CHANGING)).await?;
            let is_idle = !tab.state().loading.has_requested_since(now);
            if is_idle || !has_finished || began.elapsed() >= REQUESTS {
                return Ok(taken);
            }
        }
    }

    async fn requests_finish(&self, began: Instant) -> Result<bool> {
        let tab = &self.frame.tab;
        let end_within = async |span: Millis, counts: &dyn Fn(&String) -> bool| {
            let ended = tab.until(|state| {
                (!state.loading.unfinished_since(self.before).any(|url| counts(&url))).then_some(())
            });
            let left = Millis(span.0.saturating_sub(began.elapsed().0));
            clock::within(left, ended).await.transpose().map(|ended| ended.is_some())
        };
        let is_new = |url: &String| !self.endless.0.borrow().contains(url);
        if end_within(ENDLESS_REQUESTS, &|_| true).await? {
            return Ok(true);
        }
        end_within(REQUESTS, &is_new).await?;
        let unfinished: Vec<_> = tab.state().loading.unfinished_since(self.before).collect();
        unfinished.first().inspect(|url| self.cx.note(format!("it was still loading {url}")));
        let (has_finished, mut endless) = (unfinished.is_empty(), self.endless.0.borrow_mut());
        let room = MOST_ENDLESS.saturating_sub(endless.len());
        endless.extend(unfinished.into_iter().take(room));
        Ok(has_finished)
    }
}
