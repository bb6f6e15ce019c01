//! Takes a download's bytes from its one response, before the browser sees it. Nothing is written
//! to the user's Downloads folder, and no Save dialog opens.

use super::ledger::{Ledger, MOST_BYTES, Record};
use super::{browser, claims};
use crate::tab::{Paused, Tab};
use std::rc::Rc;
use tabwire_chrome::downloads::Trap;
use tabwire_model::download;
use tabwire_protocol::commands::files::DownloadState;
use tabwire_protocol::text;
use url::Url;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("the request failed ({0})")]
    Unanswered(String),
    #[error("the server answered HTTP {0}")]
    Status(u16),
    #[error("the connection ended after {} of {}", text::size(*.0), text::size(*.1))]
    Short(usize, usize),
    #[error("it outgrew the {} MB that a session holds; begin it again, and the browser will save it", MOST_BYTES >> 20)]
    TooLarge,
    #[error("the tab moved on before it had all arrived")]
    Interrupted,
}

impl From<tabwire_chrome::Error> for Failure {
    fn from(_: tabwire_chrome::Error) -> Self {
        Self::Interrupted
    }
}

/// Takes a paused response if it is a download of the agent's, and otherwise hands it back.
pub fn offer_response(tab: &Rc<Tab>, paused: Paused) -> Option<Paused> {
    let is_document = paused.is_response() && paused.resource_type == "Document";
    let (Some(session), true) = (tab.session(), is_document) else {
        return Some(paused);
    };
    let (url, disposition) = (&paused.request.url, paused.response_header("content-disposition"));
    let is_link = paused.network_id.is_none();
    // A link that is redirected to another origin goes on as a navigation.
    let link = tab.update(|state| state.files.take_link(url));
    let status = paused.response_status_code.unwrap_or_default();
    if (300..400).contains(&status) {
        let next = Url::parse(url).and_then(|url| url.join(paused.response_header("location")));
        if let (Some(link), Ok(next)) = (link, next) {
            tab.update(|state| state.files.links.push(claims::Link { url: next.into(), ..link }));
        }
        return Some(paused);
    }
    let is_agents = link.is_some() || tab.state().files.is_agents();
    let is_wanted = is_agents && (is_link || is_a_file(tab, &paused));
    let fits = stated_length(&paused).is_none_or(|length| length <= session.downloads.room());
    let frame = crate::frame::Frame { tab: tab.clone(), id: paused.frame_id.clone() };
    if !is_wanted
        || !crate::grants::may_see_request(&frame, url)
        || !fits
        || *session.downloads.too_large.borrow() == *url
    {
        return Some(paused);
    }
    let name = download::name(disposition, link.as_ref().map_or("", |link| &link.name), url);
    let record = session.downloads.begin(name, url.clone());
    tab.update(|state| {
        state.files.reading += 1;
        state.files.downloads += 1;
        state.files.saved_pages += u32::from(!is_link && paused.frame_id == state.frames.main);
    });
    let tab = tab.clone();
    wasm_bindgen_futures::spawn_local(async move {
        // A slow download can outlast the session's idle period.
        let _hold = tab.hold();
        let trap = is_link.then(|| Trap::set(paused.request.url.clone()));
        let read = read_body(&tab, &paused, &session.downloads, &record).await;
        if is_link {
            tab.update(|state| state.files.taken_links.push(paused.request.url.clone()));
        }
        // A body that was cut off just ends, but then its request can no longer be answered.
        let ended = paused.abort(&tab);
        match read.and(ended.await.map_err(Failure::from)) {
            Ok(_) => record.end(DownloadState::Ready),
            Err(failure) => record.fail(failure.to_string()),
        }
        tab.update(|state| state.files.reading -= 1);
        claims::apply(&tab);
        if let Some(trap) = trap {
            browser::discard_caught(trap).await;
        }
    });
    None
}

/// Whether a navigation has led to something to save.
fn is_a_file(tab: &Tab, paused: &Paused) -> bool {
    let kind = download::media_type(paused.response_header("content-type"));
    let state = tab.state();
    let is_asked_for = state.files.saves_shown_files
        && paused.frame_id == state.frames.main
        && !(kind.is_empty() || kind.contains("html"));
    matches!(paused.response_status_code, Some(200..=203))
        && (is_asked_for
            || download::is_saved(&kind, paused.response_header("content-disposition")))
}

/// The length of a compressed body says nothing of the file's.
fn stated_length(paused: &Paused) -> Option<usize> {
    let is_plain = matches!(paused.response_header("content-encoding"), "" | "identity");
    let length = paused.response_header("content-length").trim().parse::<u64>().ok();
    length.filter(|_| is_plain).map(|length| length.try_into().unwrap_or(usize::MAX))
}

async fn read_body(
    tab: &Tab,
    paused: &Paused,
    ledger: &Ledger,
    record: &Record,
) -> Result<(), Failure> {
    match (paused.response_status_code, &paused.response_error_reason) {
        (_, Some(reason)) => return Err(Failure::Unanswered(reason.clone())),
        (Some(status @ (204 | 400..)), _) => return Err(Failure::Status(status)),
        _ => {}
    }
    let mut body = paused.take_body(tab).await?;
    while record.is_arriving()
        && let Some(bytes) = body.next_chunk().await?
    {
        if bytes.len() > ledger.room() {
            ledger.too_large.replace(paused.request.url.clone());
            return Err(Failure::TooLarge);
        }
        record.append(&bytes);
    }
    let received = record.entry.borrow().bytes;
    record.is_unverified.set(stated_length(paused).is_none());
    match stated_length(paused) {
        Some(length) if received < length => Err(Failure::Short(received, length)),
        _ => Ok(()),
    }
}
