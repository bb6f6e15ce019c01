//! A link that stays up: crashes and restarts, sessions side by side, `doctor` and the bridge.

mod bridge;
mod crashes;
mod doctor;
mod lifetimes;
mod options;
mod recovery;
mod sessions;

use tabwire_harness::*;

const SAVE: &str = r#"<button onclick="record('saved')">Save</button>"#;

/// Gives a snapshot, since on a loaded machine the reply to `open` may only say that it is busy.
fn page_with_save(t: &Rig) -> String {
    t.page(SAVE);
    t.ok("snapshot")
}

/// Chrome's number for the tab whose URL holds `url_part`, as a script for the worker.
fn tab_at(url_part: &str) -> String {
    format!("(await chrome.tabs.query({{}})).find(tab => tab.url.includes('{url_part}')).id")
}

/// Evaluates an expression that may use `await`, in the extension's worker.
fn in_worker(t: &Rig, expression: &str) -> Value {
    t.browser().worker().eval(&format!("(async () => {expression})()"))
}

/// Whether the extension's debugger is attached to the tab whose URL holds `url_part`.
fn is_attached(t: &Rig, url_part: &str) -> bool {
    let call = format!(
        "chrome.debugger.sendCommand({{ tabId: {} }}, 'Page.getNavigationHistory')",
        tab_at(url_part)
    );
    in_worker(t, &format!("{call}.then(() => true, () => false)")) == true
}

fn group_titles(t: &Rig) -> Value {
    in_worker(t, "(await chrome.tabGroups.query({})).map(group => group.title).sort()")
}

fn is_open(t: &Rig, url_part: &str) -> bool {
    t.browser().devtools.tab_urls().iter().any(|url| url.contains(url_part))
}

fn set_lifetimes(t: &Rig, idle: u32, abandoned: u32) {
    let lifetimes = json!({ "version": 1, "idle": idle, "abandoned": abandoned });
    t.browser().store_setting("lifetimes", lifetimes);
}

/// Does something that ends the link, and waits for the next one. A command waits two seconds for
/// that by itself, which a loaded machine can overrun.
fn across_a_new_link<T>(t: &Rig, end_it: impl FnOnce() -> T) -> T {
    let old = t.browser().host_id().filter(|host| t.host_id() == Some(*host));
    let result = end_it();
    wait_until("the old host to go", || old.is_none() || t.browser().host_id() != old);
    t.wait_until_connected();
    result
}

fn stop_worker(t: &Rig) {
    across_a_new_link(t, || t.browser().stop_worker());
}
