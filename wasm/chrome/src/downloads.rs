//! `chrome.downloads`: the files that the browser saves itself.

use crate::{Pending, call};
use serde::Deserialize;
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    InProgress,
    Interrupted,
    Complete,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: i32,
    /// Before any redirect, and after the last.
    pub url: String,
    pub final_url: String,
    /// The whole path. Empty while the browser asks the user where to save it.
    pub filename: String,
    pub state: State,
    pub bytes_received: f64,
    pub error: Option<String>,
}

/// Every download of the profile that began after `millis` since 1970, oldest first.
pub fn started_after(millis: u64) -> Pending<Vec<Item>> {
    let time = String::from(js_sys::Date::new(&(millis as f64).into()).to_iso_string());
    call("downloads.search", [json!({ "startedAfter": time, "orderBy": ["startTime"] })])
}

/// Empty once the user has taken it off the browser's list.
pub fn get(id: i32) -> Pending<Vec<Item>> {
    call("downloads.search", [json!({ "id": id })])
}
