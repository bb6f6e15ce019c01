//! Loading pages in a frame, which costs Chrome a third of what it does to navigate a tab.
//!
//! The tab shows an empty page of ours under the site's origin, with one frame that fills it. So
//! cookies and storage are the site's own, and a page's scripts and layout run as they would.

use crate::clock;
use crate::engine::engine;
use crate::frame::Frame;
use crate::profile::random;
use crate::tab::{Paused, Stage, State, Tab};
use base64::prelude::*;
use futures_channel::mpsc::UnboundedReceiver;
use futures_util::StreamExt;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_model::DocumentId;
use tabwire_protocol::{Error, Millis, Result};
use url::Url;

/// The server is never asked for it.
const PATH: &str = "/.tabwire-crawl";

/// A frame that is transparent is laid out and animated like any other, and is not painted.
const PAGE: &str = "<!doctype html><title>tabwire is crawling</title><link rel=icon href=data:,>\
    <meta name=referrer content=no-referrer>\
    <p>tabwire is reading this site, and will close this tab when it has finished.\
    <iframe srcdoc style='position:fixed;opacity:0;pointer-events:none;inset:0;\
    width:100%;height:100%;border:0'></iframe>";

/// Makes the tab hold a frame for pages of `url`'s origin, and scopes it to that frame.
pub async fn frame_for(
    tab: &Rc<Tab>,
    url: &Url,
    documents: &mut UnboundedReceiver<Paused>,
) -> Result<Frame> {
    let address = url.join(PATH).map_err(Error::internal)?;
    if tab.main_frame().url() == address.as_str() && tab.scope().parent().is_some() {
        return Ok(tab.scope());
    }
    let before = tab.state().loading.mark();
    tab.tell(None, "Page.navigate", &json!({ "url": address.as_str() }));
    let answering = async {
        loop {
            let paused = documents.select_next_some().await;
            if paused.request.url != address.as_str() {
                paused.abort(tab);
                continue;
            }
            let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
            let page = json!({ "responseCode": 200, "responseHeaders": headers, "body": BASE64_STANDARD.encode(PAGE) });
            paused.send::<Ignored>(tab, "Fetch.fulfillRequest", page);
        }
    };
    let ready = |State { loading, frames, .. }: &State| {
        let is_ready = loading.has_new_document_since(before) && loading.stage == Stage::Loaded;
        frames.children(&frames.main).next().cloned().filter(|_| is_ready)
    };
    let inner = clock::race(tab.until(ready), answering).await?;
    let source = json!(engine().probe_source);
    tab.main_frame().extend_probe(&format!("void (globalThis.probeSource = {source})")).await?;
    tab.update(|state| state.scope = Some(inner));
    Ok(tab.scope())
}

/// Gives the frame's new document the holder's copy of the probe, which saves an injection and the
/// probe's journey through the browser. Should that fail, the first call installs it as usual.
pub async fn lend_probe(inner: &Frame) {
    let tab = &inner.tab;
    if tab.main_frame().probe::<()>("lendProbe", ()).await.is_err() {
        return;
    }
    let announced = tab.until(|state| Some(state.frames.probe_world(&inner.id)?.unique_id.clone()));
    let Some(Ok(world)) = clock::within(Millis(500), announced).await else { return };
    let document = random();
    tab.update(|state| {
        let known = state.frames.worlds.iter_mut().filter(|known| known.unique_id == world);
        known.for_each(|known| known.document = Some(DocumentId(document)));
    });
    // DevTools lets its own scripts use `eval`, whatever the policy.
    let install = format!("(0, eval)(probeSource), adoptDocument({document}, true)");
    tab.tell(
        None,
        "Runtime.evaluate",
        &json!({ "expression": install, "uniqueContextId": world, "silent": true }),
    );
}

/// Whether a response says that it is not to be shown in a frame of its own origin.
pub fn is_refused_by(response: &Paused) -> bool {
    let policy = response.response_header("content-security-policy");
    let ancestors =
        policy.split([';', ',']).find_map(|rule| rule.trim().strip_prefix("frame-ancestors"));
    match ancestors {
        Some(allowed) => {
            !allowed.contains("'self'") && !allowed.split_whitespace().any(|it| it == "*")
        }
        None => response.response_header("x-frame-options").to_ascii_lowercase().contains("deny"),
    }
}
