//! Downloads that the browser takes itself. Its list does not say which tab began one, so they are
//! matched by URL and time, and no other is ever looked at again.

use super::blobs;
use super::ledger::{Ledger, Record};
use crate::clock::{self, Instant};
use crate::frame::Frame;
use crate::tab::{FrameId, Tab};
use serde::Deserialize;
use std::rc::Rc;
use tabwire_chrome::downloads::{self, Item, State, Trap};
use tabwire_model::download;
use tabwire_protocol::Millis;
use tabwire_protocol::commands::files::DownloadState;
use wasm_bindgen_futures::spawn_local;

/// How far apart a download's beginning and its entry in the browser's list may be.
const SLACK: Millis = Millis(3_000);
/// How long a blank new tab may take to turn out to be a download.
const SLOWEST_SERVER: Millis = Millis(120_000);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begun {
    frame_id: FrameId,
    url: String,
    suggested_filename: String,
}

pub fn on_download_begun(tab: &Rc<Tab>, Begun { frame_id, url, suggested_filename }: Begun) {
    if tab.crawls() {
        return refuse(url);
    }
    let taken = tab.state().files.taken_links.iter().position(|taken| *taken == url);
    if let Some(index) = taken {
        tab.update(|state| state.files.taken_links.remove(index));
        return;
    }
    let link = tab.update(|state| state.files.take_link(&url));
    let is_ours = link.is_some() || tab.state().files.was_lately_agents();
    let Some(session) = tab.session().filter(|_| is_ours) else { return };
    let frame = Frame { tab: tab.clone(), id: frame_id };
    if !crate::grants::may_see_request(&frame, &url) {
        return;
    }
    let is_made_here = !url.starts_with("http");
    let source = if is_made_here { frame.url() } else { url.clone() };
    let record = session.downloads.begin(suggested_filename, source);
    tab.update(|state| state.files.downloads += 1);
    let began = Instant::now();
    spawn_local(async move {
        let ledger = &session.downloads;
        let copied = async {
            let number = frame.probe("keptNumber", [&url]).await?;
            blobs::copy(&frame, number, ledger, &record).await
        };
        if is_made_here && copied.await == Ok(true) {
            return;
        }
        match find(ledger, &url, began).await {
            Some(item) => follow(item, &record).await,
            None => record.fail("the browser did not take it up"),
        }
    });
}

/// Undoes a download that a crawled page has begun by itself.
fn refuse(url: String) {
    let (trap, began) = (Trap::for_any_answer(url.clone()), Instant::now());
    spawn_local(async move {
        // A small file may be written before the trap is in place.
        if let Some(item) = find(&Ledger::default(), &url, began).await {
            downloads::undo(item.id).await;
        }
        drop(trap);
    });
}

/// Gets rid of the failed download that Chrome makes of a link whose response was taken from it.
pub async fn discard_caught(trap: Trap) {
    let give_up = Instant::after(SLACK);
    while trap.caught().is_none() && !give_up.has_passed() {
        clock::sleep(Millis(2)).await;
    }
    if let Some(id) = trap.caught() {
        downloads::discard(id).await;
    }
}

/// Waits for a new tab to show a page (false), or to turn out to have been opened for a download.
pub async fn becomes_download(tab: Rc<Tab>, url: String) -> bool {
    let (Some(session), opened) = (tab.session(), Instant::now()) else { return false };
    let has_address = || !matches!(tab.main_frame().url().as_str(), "" | ":" | "about:blank");
    let settles = async {
        tab.attach_to_listen().await.ok();
        tab.until(|state| (has_address() || state.files.downloads > 0).then_some(())).await
    };
    match clock::within(SLOWEST_SERVER, settles).await {
        Some(Ok(())) if has_address() => {
            tab.make_ready_for_input();
            false
        }
        Some(Ok(())) => {
            // Chrome closes such a tab too, but the response must first be read through it.
            spawn_local(async move {
                if tab.until(|state| (state.files.reading == 0).then_some(())).await.is_ok() {
                    tab.close(false).await.ok();
                }
            });
            true
        }
        // The response came before the debugger did, and Chrome has closed the tab.
        Some(Err(_)) => {
            let Some(item) = find(&session.downloads, &url, opened).await else { return false };
            let name = download::name("", "", &item.final_url);
            let record = session.downloads.begin(name, item.final_url.clone());
            record.browser_id.set(Some(item.id));
            spawn_local(async move { follow(item, &record).await });
            true
        }
        None => false,
    }
}

async fn find(ledger: &Ledger, url: &str, began: Instant) -> Option<Item> {
    let give_up = Instant::after(SLACK);
    while !give_up.has_passed() {
        let items = downloads::started_after(began.0 - u64::from(SLACK.0)).await.ok()?;
        let records = ledger.records();
        let is_new = |item: &Item| records.iter().all(|r| r.browser_id.get() != Some(item.id));
        let is_it =
            |item: &Item| is_new(item) && [&item.url, &item.final_url].contains(&&url.into());
        if let Some(item) = items.into_iter().rfind(is_it) {
            return Some(item);
        }
        clock::sleep(Millis(25)).await;
    }
    None
}

async fn follow(mut item: Item, record: &Record) {
    record.browser_id.set(Some(item.id));
    let mut pause = 10;
    loop {
        record.entry.borrow_mut().bytes = item.bytes_received as usize;
        if let Some(name) = item.filename.rsplit(['/', '\\']).next().filter(|n| !n.is_empty()) {
            name.clone_into(&mut record.entry.borrow_mut().name);
        }
        match item.state {
            State::InProgress => clock::sleep(Millis(pause)).await,
            State::Complete => {
                return record.end(DownloadState::InBrowser { browser_path: item.filename });
            }
            State::Interrupted => {
                return record.fail(format!("the browser says {}", item.error.unwrap_or_default()));
            }
        }
        pause = (pause * 2).min(500);
        match downloads::get(item.id).await.ok().and_then(|mut items| items.pop()) {
            Some(now) => item = now,
            None => return record.fail("it was taken off the browser's list"),
        }
    }
}
