//! `download`, `wait --download` and `downloads`.

use super::claims::{self, Hold};
use super::ledger::{Ledger, Record};
use crate::actions::{self, Stroke};
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::grants;
use crate::tab::Tab;
use base64::prelude::*;
use std::mem::DropGuard;
use std::rc::Rc;
use tabwire_protocol::commands::files::{Download, DownloadList, DownloadState, Downloads};
use tabwire_protocol::{Behaviour, Code, Error, File, Handler, Millis, Observation, Result, text};
use url::Url;

/// How long an action's reply waits for a download, before it says that one is under way.
const ARRIVAL: Millis = Millis(1_000);
/// How long a page that has settled is given to begin a download.
const BEGINNING: Millis = Millis(10_000);
/// How long a server may send nothing.
const SILENCE: Millis = Behaviour::NAVIGATE.patience;
const POLL: Millis = Millis(5);

/// While the result lives, replies do not name downloads, since the command will, and the tab saves
/// even a file that Chrome would show.
fn awaiting(ledger: &Ledger, tab: &Tab) -> impl Sized {
    let set_awaited = |on| {
        ledger.is_awaited.set(on);
        tab.update(|state| state.files.saves_shown_files = on);
    };
    set_awaited(true);
    DropGuard::new(false, set_awaited)
}

impl Handler<Download> for Context {
    async fn handle(&self, command: Download) -> Result<Observation> {
        let (tab, ledger) = (self.tab().await?, &self.session.downloads);
        let (_hold, _awaiting, before) = (Hold::new(&tab), awaiting(ledger, &tab), ledger.begun());
        let mut observation = actions::perform_on(self, &command.target, async |watch, subject| {
            let caveat = actions::click(self, watch, subject, Stroke::PLAIN).await?;
            Ok(format!("clicked {}{caveat}", subject.name))
        })
        .await?;
        if !self.has_committed() {
            return Ok(observation);
        }
        let [soon, late] =
            [BEGINNING, SILENCE].map(|span| Instant::after(self.options.timeout.unwrap_or(span)));
        loop {
            self.allow(Millis(1_000));
            let is_new = |record: &Rc<Record>| record.number > before;
            if let Some(record) = ledger.records().into_iter().find(is_new) {
                let Some(done) = collect(self, &record, command.path.is_some()).await? else {
                    continue;
                };
                observation.done = done;
                observation.events.retain(|event| event != HELD_UP);
                return Ok(observation);
            }
            let is_asked_for = tab.state().files.awaited_link().is_some()
                || tab.state().loading.destination().is_some();
            if if is_asked_for { late } else { soon }.has_passed() || tab.check_usable().is_err() {
                let hint = "If it takes another step or more time, `tabwire wait --download` then.";
                let message = format!("no download began\n{observation}");
                return Err(Error::new(Code::Rejected, message, hint));
            }
            clock::sleep(POLL).await;
        }
    }
}

/// Hands over the oldest download that has not been asked for, waiting for one if it must.
pub async fn wait_for_download(cx: &Context, has_path: bool) -> Result<String> {
    let hint = "Run `tabwire downloads` to see the earlier ones, or wait longer with --timeout.";
    cx.waiting_for(Error::new(Code::Timeout, "no download began", hint));
    loop {
        if let Ok(tab) = cx.chosen_tab() {
            claims::linger(&tab);
        }
        let records = cx.session.downloads.records();
        if let Some(record) = records.iter().find(|record| !record.is_collected.get())
            && let Some(done) = collect(cx, record, has_path).await?
        {
            return Ok(done);
        }
        clock::sleep(POLL).await;
    }
}

/// Waits for a download's end, and attaches it to the reply. `None` if it was forgotten meanwhile.
async fn collect(cx: &Context, record: &Rc<Record>, has_path: bool) -> Result<Option<String>> {
    if let Some(source) = Url::parse(&record.source).ok().filter(|url| url.has_host()) {
        let granted = grants::require_destination(cx, &source).await;
        // One that is refused must not stand in the way of those after it.
        if granted.as_ref().is_err_and(|error| error.code == Code::Denied) {
            record.is_collected.set(true);
            record.fail("its site is not granted");
        }
        granted?;
    }
    let (mut seen, mut give_up) = (None, Instant::now());
    while record.is_arriving() {
        let entry = record.entry.borrow().clone();
        if !cx.session.downloads.records().iter().any(|known| Rc::ptr_eq(known, record)) {
            return Ok(None);
        } else if seen.replace(entry.bytes) != Some(entry.bytes) {
            give_up = Instant::after(cx.options.timeout.unwrap_or(SILENCE));
        } else if give_up.has_passed() {
            let (name, size) = (text::inline(&entry.name, 120), text::size(entry.bytes));
            let message = format!("the download of \"{name}\" has stalled at {size}");
            let hint = "Go on with `tabwire wait --download`. The browser may be asking the user \
                        where to save it.";
            return Err(Error::new(Code::ExpectationFailed, message, hint));
        }
        cx.allow(Millis(1_000));
        clock::sleep(POLL).await;
    }
    record.is_collected.set(true);
    let entry = record.entry.borrow().clone();
    let message = format!("download {entry}");
    match entry.state {
        DownloadState::Ready => {}
        DownloadState::InBrowser { .. } if !has_path => return Ok(Some(message)),
        DownloadState::InBrowser { .. } => {
            return Err(Error::new(
                Code::Io,
                message,
                "PATH was not written. Move the file there.",
            ));
        }
        _ => return Err(Error::new(Code::Rejected, message, "Nothing was saved. Begin it again.")),
    }
    let base64 = BASE64_STANDARD.encode(record.bytes.take());
    record.end(DownloadState::Saved);
    let (name, size) = (text::inline(&entry.name, 120), text::size(entry.bytes));
    cx.attach_file(File { name: entry.name, mime: "application/octet-stream".into(), base64 });
    let caveat = if record.is_unverified.get() { "; unverified: no length was stated" } else { "" };
    Ok(Some(format!("downloaded \"{name}\" ({size}{caveat})")))
}

impl Handler<Downloads> for Context {
    async fn handle(&self, _: Downloads) -> Result<DownloadList> {
        let ledger = &self.session.downloads;
        ledger.take_news();
        let downloads = ledger.records().iter().map(|r| r.entry.borrow().clone()).collect();
        Ok(DownloadList { downloads })
    }
}

/// Gives the downloads that an action began a moment to arrive, so that its reply can name them.
pub async fn let_downloads_arrive(cx: &Context, tab: &Tab, begun_before: u32) -> Option<String> {
    let give_up = Instant::after(ARRIVAL);
    let ledger = &cx.session.downloads;
    let is_arriving = |r: &Rc<Record>| r.number > begun_before && r.is_arriving();
    let link = || tab.state().files.awaited_link().map(|link| text::inline(&link.name, 120));
    while !ledger.is_awaited.get() && (link().is_some() || ledger.records().iter().any(is_arriving))
    {
        if give_up.has_passed() {
            let waits = "was asked for: `tabwire wait --download` waits";
            return link().map(|name| format!("download \"{name}\" {waits}"));
        }
        clock::sleep(POLL).await;
    }
    None
}

const HELD_UP: &str = "the page cannot be used until its download has arrived";

/// Finishes if a slow download is keeping the tab between documents, which stops all calls to it.
pub async fn holds_up_page(tab: &Tab) -> Result<Option<String>> {
    loop {
        tab.until(|state| (state.files.reading > 0).then_some(())).await?;
        clock::sleep(ARRIVAL).await;
        if tab.state().files.reading > 0 && tab.state().loading.destination().is_some() {
            return Ok(Some(HELD_UP.to_owned()));
        }
    }
}
