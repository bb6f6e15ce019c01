//! A good guest in the user's browser: grants, shared tabs, hand-over, and the extension's pages.

mod frames;
mod hands;
mod pages;
mod sharing;
mod sites;

use tabwire_harness::*;

/// Starts a command, and returns once it has said on standard error that it is waiting.
#[track_caller]
fn waiting(t: &Rig, line: impl Line, saying: &str) -> Running {
    let mut command = t.spawn(line);
    wait_until(saying, || command.stderr().contains(saying) || !command.is_running());
    assert!(command.is_running(), "it did not wait: {}", command.wait());
    command
}

/// Runs a command that a guard must refuse, and gives all that it printed.
#[track_caller]
fn denied(t: &Rig, line: &str) -> String {
    let outcome = t.fails(format!("--json {line}"));
    assert_eq!(outcome.json()["error"]["code"], "denied", "{outcome}");
    outcome.stdout + &outcome.stderr
}

/// The URLs of the tabs that the extension's debugger is in. The tests' own does not count.
fn debugged(t: &Rig) -> Vec<String> {
    let urls = t.browser().worker().eval(
        "chrome.tabs.query({}).then(tabs => Promise.all(tabs.map(tab =>
            chrome.debugger.sendCommand({ tabId: tab.id }, 'Page.getNavigationHistory')
                .then(() => [tab.url], () => [])))).then(urls => urls.flat())",
    );
    serde_json::from_value(urls).unwrap()
}

fn badge(t: &Rig) -> Value {
    t.browser().worker().eval("chrome.action.getBadgeText({})")
}
