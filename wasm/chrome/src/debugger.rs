//! `chrome.debugger`.

use crate::tabs::TabId;
use crate::{Ignored, Pending, call};
use serde::{Deserialize, Serialize};

/// A tab, or one of the out-of-process frames in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Debuggee {
    pub tab_id: TabId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

impl From<TabId> for Debuggee {
    fn from(tab_id: TabId) -> Self {
        Self { tab_id, session_id: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DetachReason {
    /// The user pressed Cancel on Chrome's debugging bar.
    CanceledByUser,
    /// Any other forced detach. The tab may well be alive.
    #[serde(other)]
    TargetClosed,
}

pub fn attach(tab: TabId) -> Pending<Ignored> {
    call("debugger.attach", (Debuggee::from(tab), "1.3"))
}

pub fn detach(tab: TabId) -> Pending<Ignored> {
    call("debugger.detach", [Debuggee::from(tab)])
}

/// Chrome sets no deadline: on a stuck page this never answers.
pub fn send<T>(to: &Debuggee, method: &str, params: &serde_json::Value) -> Pending<T> {
    call("debugger.sendCommand", (to, method, params))
}

/// Something that can be debugged: a tab, if it has a `tab_id`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub id: String,
    pub tab_id: Option<TabId>,
}

pub fn targets() -> Pending<Vec<Target>> {
    call("debugger.getTargets", [(); 0])
}
