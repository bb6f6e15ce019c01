//! `chrome.tabs`, with the groups and windows that hold tabs and the scripts that go into them.

use crate::{Ignored, Pending, call};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Chrome's number for a tab, which holds until the browser exits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TabId(pub i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindowId(pub i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupId(pub i32);

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tab {
    pub id: TabId,
    pub window_id: WindowId,
    pub group_id: GroupId,
    pub active: bool,
    pub discarded: bool,
    /// "unloaded", "loading" or "complete".
    #[serde(default)]
    pub status: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub pending_url: String,
    #[serde(default)]
    pub title: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Window {
    pub id: WindowId,
    pub focused: bool,
    #[serde(default)]
    pub tabs: Vec<Tab>,
}

pub fn get(tab: TabId) -> Pending<Tab> {
    call("tabs.get", [tab])
}

/// The tab that the calling page's window shows, if any.
pub fn in_front() -> Pending<Vec<Tab>> {
    call("tabs.query", [json!({ "active": true, "currentWindow": true })])
}

/// Opens a blank tab behind the user's own. The New Tab page could not be debugged.
pub fn create_in_background() -> Pending<Tab> {
    call("tabs.create", [json!({ "url": "about:blank", "active": false })])
}

/// Opens the tab's URL again, in the background of its window.
pub fn create_beside(tab: &Tab) -> Pending<Tab> {
    call("tabs.create", [json!({ "url": tab.url, "windowId": tab.window_id, "active": false })])
}

/// Opens the New Tab page.
pub fn create_in(window: WindowId) -> Pending<Tab> {
    call("tabs.create", [json!({ "windowId": window })])
}

/// Opens a window with one blank tab, without taking the focus.
pub fn create_window() -> Pending<Window> {
    call("windows.create", [json!({ "url": "about:blank", "focused": false })])
}

/// The browser's windows, with their tabs.
pub fn windows() -> Pending<Vec<Window>> {
    call("windows.getAll", [json!({ "populate": true })])
}

pub fn remove(tab: TabId) -> Pending<Ignored> {
    call("tabs.remove", [tab])
}

/// Leaves for `about:blank`, which works even where the debugger cannot attach.
pub fn blank(tab: TabId) -> Pending<Ignored> {
    call("tabs.update", (tab, json!({ "url": "about:blank" })))
}

pub fn reload(tab: TabId) -> Pending<Ignored> {
    call("tabs.reload", [tab])
}

pub fn activate(tab: TabId) -> Pending<Tab> {
    call("tabs.update", (tab, json!({ "active": true })))
}

pub fn focus_window(window: WindowId) -> Pending<Ignored> {
    call("windows.update", (window, json!({ "focused": true })))
}

pub fn set_discardable(tab: TabId, discardable: bool) -> Pending<Ignored> {
    call("tabs.update", (tab, json!({ "autoDiscardable": discardable })))
}

pub fn add_to_group(tab: TabId, group: GroupId) -> Pending<GroupId> {
    call("tabs.group", [json!({ "tabIds": [tab], "groupId": group })])
}

/// Starts a group where the tab is. Left to itself, Chrome would move it to the current window.
pub fn start_group(tab: &Tab) -> Pending<GroupId> {
    let place = json!({ "windowId": tab.window_id });
    call("tabs.group", [json!({ "tabIds": [tab.id], "createProperties": place })])
}

#[derive(Debug, Deserialize)]
pub struct Group {
    pub id: GroupId,
    #[serde(default)]
    pub title: String,
}

pub fn groups() -> Pending<Vec<Group>> {
    call("tabGroups.query", [json!({})])
}

pub fn in_group(group: GroupId) -> Pending<Vec<Tab>> {
    call("tabs.query", [json!({ "groupId": group })])
}

pub fn name_group(group: GroupId, title: &str) -> Pending<Ignored> {
    call("tabGroups.update", (group, json!({ "title": title, "color": "purple" })))
}

pub fn ungroup(tab: TabId) -> Pending<Ignored> {
    call("tabs.ungroup", [tab])
}

/// Runs one of the extension's files in its isolated world of every frame, without waiting for
/// the page to load, since some pages never do.
pub fn inject(tab: TabId, file: &str) -> Pending<Ignored> {
    let target = json!({ "tabId": tab, "allFrames": true });
    let injection = json!({ "target": target, "files": [file], "injectImmediately": true });
    call("scripting.executeScript", [injection])
}

/// Calls the `runtime.onMessage` listeners of the extension's scripts in every frame.
pub fn signal(tab: TabId) -> Pending<Ignored> {
    call("tabs.sendMessage", (tab, true))
}
