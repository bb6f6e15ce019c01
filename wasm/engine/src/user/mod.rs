//! Everything by which the user stays in charge, other than the grants themselves.

pub mod activity;
pub mod asking;
pub mod halt;
mod handoff;
pub mod pages;
pub mod presence;
pub mod sharing;

use event_listener::Event;
use tabwire_chrome::debugger::DetachReason;
use tabwire_chrome::{self as chrome, tabs, toolbar};
use tabwire_consent::Halt;
use tabwire_protocol::address::MANAGED_START;
use wasm_bindgen_futures::spawn_local;

thread_local!(static CHANGED: Event = const { Event::new() });

/// To be awaited before the first command or event.
pub async fn start(is_first_install: bool) {
    activity::load().await;
    let windows = tabs::windows().await.unwrap_or_default();
    let open: Vec<_> = windows.into_iter().flat_map(|window| window.tabs).collect();
    open.iter().for_each(sharing::learn_group);
    sharing::watch_the_clock();
    on_change();
    // The launcher cannot say that a browser is managed until the worker has started. Its first
    // tab says so sooner, and is trusted for no more than this.
    let is_managed = |tab: &tabs::Tab| tab.url == MANAGED_START || tab.pending_url == MANAGED_START;
    if is_first_install && !open.iter().any(is_managed) {
        _ = toolbar::open_in_background("welcome.html").await;
    }
}

/// Sees each of Chrome's events before the rest of the engine does.
pub fn on_event(event: &chrome::Event) {
    use chrome::Event::*;
    match *event {
        NotificationClicked => spawn_local(async {
            if toolbar::open_popup().await.is_err() {
                toolbar::open_options();
            }
        }),
        Detached { reason: DetachReason::CanceledByUser, .. } => halt::on_cancel(),
        TabRegrouped(ref tab) => sharing::on_regrouped(tab),
        TabRemoved(tab) => sharing::on_removed(tab),
        TabReplaced { old, new } => sharing::on_replaced(old, new),
        _ => {}
    }
}

/// Wakes the commands that wait on the user, and brings the badge up to date.
pub fn on_change() {
    CHANGED.with(|changed| changed.notify(usize::MAX));
    match (halt::current(), asking::pending().len()) {
        (Some(Halt::Stopped), _) => toolbar::set_badge("off", "#b3261e", "tabwire: stopped"),
        (Some(Halt::Paused), _) => toolbar::set_badge("II", "#5f6368", "tabwire: paused"),
        (None, 0) => toolbar::set_badge("", "#5f6368", "tabwire"),
        (None, count) => toolbar::set_badge(
            &count.to_string(),
            "#f9ab00",
            "tabwire: an agent is waiting for you",
        ),
    }
}

/// Finishes when `holds` does. It is asked again after each of the user's decisions.
pub async fn until(holds: impl Fn() -> bool) {
    while !holds() {
        CHANGED.with(Event::listen).await;
    }
}
