//! The Fetch domain. A target has one set of patterns, so all who pause requests share this.

use super::{FrameId, Health, Tab};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;
use tabwire_chrome::debugger::{self, Debuggee};
use tabwire_chrome::{Ignored, Payload, Pending};
use tabwire_devtools::traffic::Request;
use tabwire_protocol::Header;

/// DevTools' `RequestPattern`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pattern {
    pub url_pattern: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_type: Option<&'static str>,
    /// "Request" or "Response".
    pub request_stage: &'static str,
}

/// Each purpose's patterns. They outlive an attachment, and every new target is given them.
#[derive(Default)]
pub struct Patterns(BTreeMap<&'static str, Vec<Pattern>>);

impl Patterns {
    /// The call that puts them in force, if there are any.
    pub(super) fn enabling(&self) -> Option<(&'static str, Value)> {
        let all: Vec<_> = self.0.values().flatten().collect();
        (!all.is_empty()).then(|| ("Fetch.enable", json!({ "patterns": all })))
    }
}

/// A request that waits until it is answered.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Paused {
    #[serde(skip)]
    pub target: Option<String>,
    request_id: String,
    /// The Network domain's name for it. A link's `download` has none.
    pub network_id: Option<String>,
    pub frame_id: FrameId,
    pub resource_type: String,
    pub request: Request,
    /// At the response stage, one of these two is set.
    pub response_status_code: Option<u16>,
    pub response_error_reason: Option<String>,
    response_headers: Vec<Header>,
}

impl Paused {
    pub fn is_response(&self) -> bool {
        self.response_status_code.is_some() || self.response_error_reason.is_some()
    }

    /// Ends the request as if it were cancelled, which leaves its frame as it was.
    pub fn abort(&self, tab: &Tab) -> Pending<Ignored> {
        self.send(tab, "Fetch.failRequest", json!({ "errorReason": "Aborted" }))
    }

    /// Empty if the response lacks it.
    pub fn response_header(&self, name: &str) -> &str {
        let header = self.response_headers.iter().find(|h| h.name.eq_ignore_ascii_case(name));
        header.map_or("", |header| &header.value)
    }

    /// Sends one of the Fetch domain's commands about this request.
    pub fn send<T>(&self, tab: &Tab, method: &str, mut params: Value) -> Pending<T> {
        params["requestId"] = self.request_id.as_str().into();
        tab.send_raw(self.target.clone(), method, &params)
    }
}

impl Tab {
    /// Replaces the patterns of one `purpose`, in the tab and all its frames.
    pub fn intercept(&self, purpose: &'static str, patterns: Vec<Pattern>) {
        let before = self.update(|state| state.patterns.0.insert(purpose, patterns.clone()));
        let state = self.state();
        if before.unwrap_or_default() == patterns || state.health == Health::Detached {
            return;
        }
        let (method, params) = state.patterns.enabling().unwrap_or(("Fetch.disable", json!({})));
        state.frames.targets().into_iter().for_each(|target| self.tell(target, method, &params));
    }

    /// Offers the request to each purpose in turn. One that takes it must answer it.
    pub(super) fn on_paused(self: &Rc<Self>, target: Option<String>, paused: Paused) {
        if let Some(paused) = crate::crawler::offer(self, Paused { target, ..paused }) {
            self.let_through(paused);
        }
    }

    /// Lets a request go on, as far as the session's routes and downloads do.
    pub fn let_through(self: &Rc<Self>, paused: Paused) {
        let paused = crate::debugging::offer_request(self, paused);
        if let Some(paused) = paused.and_then(|paused| crate::files::offer_response(self, paused)) {
            paused.send::<Ignored>(self, "Fetch.continueRequest", json!({}));
        }
    }
}

/// An attachment can outlast the session that had the tab, whose requests must not then hang.
pub fn let_stray_request_go(source: &Debuggee, params: &Payload) -> tabwire_chrome::Result<()> {
    let request = json!({ "requestId": params.parse::<Paused>()?.request_id });
    debugger::send::<Ignored>(source, "Fetch.continueRequest", &request);
    Ok(())
}
