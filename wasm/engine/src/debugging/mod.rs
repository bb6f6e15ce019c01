//! What a developer would open DevTools for: logs, requests, site data, emulation and recordings.

mod audits;
mod console;
mod cookies;
mod diff;
mod film;
mod network;
mod overrides;
mod requests;
mod routes;
mod state;
mod storage;
mod tracing;

pub use console::expect_no_errors;
pub use network::{expect_request, on_progress, on_sent};
pub use overrides::{Resized, on_release, resume};
pub use routes::offer_request;

use crate::context::Context;
use crate::frame::Frame;
use crate::grants;
use crate::session::Session;
use crate::tab::{FrameId, Hold, Tab};
use base64::prelude::*;
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use tabwire_chrome::Payload;
use tabwire_devtools::console::{Complaint, Console, Logged, Thrown};
use tabwire_devtools::traffic::Traffic;
use tabwire_protocol::{Code, Error, File, Result, address};
use url::Url;

/// A tab's logs and recordings. They are apart from its state, since nothing waits on them.
#[derive(Default)]
pub struct TabDebugging {
    console: Console,
    traffic: Traffic,
    /// Whether the debugger has been attached before, and whether it has since been away.
    was_set_up: bool,
    has_gap: bool,
    /// Whether it is only there to reach an origin's storage, and requests nothing.
    is_stand_in: bool,
    /// The script that gives each target its position.
    position_scripts: Vec<(Option<String>, String)>,
    trace: Option<tracing::Recording>,
    film: Option<film::Recording>,
    hold: Option<Hold>,
}

#[derive(Default)]
pub struct SessionDebugging {
    settings: RefCell<overrides::Settings>,
    har: RefCell<Option<network::Recording>>,
}

/// Sends a target what the session's logs and overrides need of it.
pub fn set_up(tab: &Rc<Tab>, target: &Option<String>) {
    if target.is_none() {
        tab.debugging.borrow_mut().console.expect_replay();
    }
    tab.tell(target.clone(), "Log.enable", &json!({}));
    overrides::set_up(tab, target);
}

/// A new attachment knows nothing of what the last one had under way.
pub fn on_attached(tab: &Rc<Tab>) {
    let debugging = &mut *tab.debugging.borrow_mut();
    debugging.has_gap |= std::mem::replace(&mut debugging.was_set_up, true);
    debugging.traffic.abandon("tabwire was detached before it ended", None);
    debugging.position_scripts.clear();
    debugging.trace.iter_mut().for_each(tracing::Recording::lose);
}

pub fn on_event(
    tab: &Rc<Tab>,
    target: &Option<String>,
    method: &str,
    params: &Payload,
) -> tabwire_chrome::Result<()> {
    match method {
        "Runtime.consoleAPICalled" => {
            console::add(tab, target, params.parse::<Logged>()?.message())
        }
        "Runtime.exceptionThrown" => {
            console::add(tab, target, Some(params.parse::<Thrown>()?.message()))
        }
        "Log.entryAdded" => console::add(tab, target, Some(params.parse::<Complaint>()?.message())),
        // A page from the back-forward cache says its old messages again.
        "Runtime.executionContextsCleared" if target.is_none() => {
            tab.debugging.borrow_mut().console.expect_replay();
        }
        "Page.frameNavigated" if target.is_none() => network::on_navigated(tab, params.parse()?),
        "Page.screencastFrame" => film::on_frame(tab, params)?,
        "Tracing.tracingComplete" => tracing::on_complete(tab, params.parse()?),
        _ => {}
    }
    Ok(())
}

/// Forgets the session's overrides and recording. Its tabs have gone, with their own.
pub fn end_session(session: &Session) {
    session.debugging.har.take();
    overrides::forget(session);
}

/// The command's tab. A session that has none gets a blank one, so that it can be prepared
/// before its first `open`.
async fn tab_or_blank(cx: &Context) -> Result<Rc<Tab>> {
    if cx.chosen_tab().is_err() && cx.options.tab.is_none() {
        let tab = cx.session.open_tab().await?;
        cx.session.make_current(Some(tab.id));
    }
    cx.tab().await
}

/// The address that was typed, or else that of the tab's page.
fn site_or_page(tab: &Rc<Tab>, typed: Option<&str>, flag: &str) -> Result<Url> {
    let url = typed.map_or_else(
        || Ok(Url::parse(&tab.main_frame().url()).ok()),
        |typed| address::parse(typed).map(Some),
    )?;
    url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        let hint = format!("Open one first, or name it with {flag}.");
        Error::new(Code::Usage, "this needs an http or https site", hint)
    })
}

/// The frame that made a request. A preflight names none, and counts as the page's.
fn requester(tab: &Rc<Tab>, id: FrameId) -> Frame {
    let is_known = tab.state().frames.get(&id).is_some();
    if is_known { Frame { tab: tab.clone(), id } } else { tab.main_frame() }
}

/// For a record of the whole page, from which one frame cannot be left out.
fn refuse_hidden_frames(tab: &Rc<Tab>) -> Result<()> {
    if !has_hidden_frames(tab) {
        return Ok(());
    }
    let message = "the page has a frame that this session may not read";
    Err(Error::new(Code::Denied, message, "Use `tabwire screenshot`, which paints over it."))
}

fn has_hidden_frames(tab: &Rc<Tab>) -> bool {
    let below = grants::frames_below(tab, tabwire_protocol::Level::Read);
    below.iter().any(|frame| grants::site_of(frame).is_some())
}

/// Chrome said no, so nothing happened.
fn as_rejected(error: Error, hint: &str) -> Error {
    if error.code == Code::Browser {
        Error::new(Code::Rejected, error.message, hint)
    } else {
        error
    }
}

fn file(name: &str, mime: &str, bytes: impl AsRef<[u8]>) -> File {
    File { name: name.to_owned(), mime: mime.to_owned(), base64: BASE64_STANDARD.encode(bytes) }
}
