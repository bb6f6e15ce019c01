//! How the extension reaches the user: its badge, its notifications and its own pages.

use crate::runtime::url_of;
use crate::{Ignored, Pending, call};
use serde_json::json;

pub fn set_badge(text: &str, colour: &str, title: &str) {
    call::<Ignored>("action.setBadgeText", [json!({ "text": text })]);
    call::<Ignored>("action.setBadgeBackgroundColor", [json!({ "color": colour })]);
    call::<Ignored>("action.setTitle", [json!({ "title": title })]);
}

pub fn notify(id: &str, title: &str, message: &str) -> Pending<Ignored> {
    let icon = url_of("icons/128.png");
    let notice = json!({ "type": "basic", "iconUrl": icon, "title": title, "message": message });
    call("notifications.create", (id, notice))
}

pub fn clear_notification(id: &str) -> Pending<Ignored> {
    call("notifications.clear", [id])
}

/// Fails unless one of the browser's windows has the focus.
pub fn open_popup() -> Pending<Ignored> {
    call("action.openPopup", [json!({})])
}

pub fn open_options() -> Pending<Ignored> {
    call("runtime.openOptionsPage", [(); 0])
}

/// Opens one of the extension's pages behind the user's tab.
pub fn open_in_background(page: &str) -> Pending<Ignored> {
    call("tabs.create", [json!({ "url": url_of(page), "active": false })])
}
