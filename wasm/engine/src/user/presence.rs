//! Notices the user's own input in an agent's tab, and makes the agent wait for them.
//!
//! Our input and theirs are both trusted. So the probe reports every press, and a press that we
//! did not send is theirs.

use super::asking;
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::engine::engine;
use crate::tab::Tab;
use serde::Deserialize;
use serde_json::Value;
use std::collections::VecDeque;
use tabwire_protocol::{Code, Error, Millis, Result};

/// The function by which the probe reports a press.
pub const BINDING: &str = "tabwirePressed";

/// How long the user must have let go before the agent goes on.
const QUIET: u64 = 3_000;
/// How long after a press a dialog or a new tab is still put down to it.
const AFTERMATH: u64 = 10_000;
/// How long Chrome may take to dispatch our input, and how far two processes' clocks may differ.
const DISPATCH: u64 = 5_000;
const SKEW: u64 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Press {
    PointerDown,
    KeyDown,
}

#[derive(Default)]
pub struct Presence {
    /// The presses that we have sent and the probe has not reported.
    sent: VecDeque<(Press, Instant)>,
    /// A document with two probes reports each press twice, with one time stamp.
    last_stamp: f64,
    by_user: Option<Instant>,
    by_agent: Option<Instant>,
    /// Whether the agent has heard of the user's latest input.
    is_told: bool,
    pub handed_over: bool,
}

impl Presence {
    pub fn on_agents_act(&mut self) {
        self.by_agent = Some(Instant::now());
    }

    /// The user has said that they have finished.
    pub fn on_handed_back(&mut self) {
        self.by_user = None;
    }

    /// To be called with each DevTools input event that is sent.
    pub fn on_sent(&mut self, event: &Value) {
        let press = match event["type"].as_str() {
            Some("mousePressed" | "touchStart") => Press::PointerDown,
            Some("keyDown" | "rawKeyDown") => Press::KeyDown,
            _ => return,
        };
        let now = Instant::now();
        // A busy page reports late, so these are kept by number rather than by age.
        if self.sent.len() >= 256 {
            self.sent.pop_front();
        }
        self.sent.push_back((press, now));
    }

    fn is_ours(&mut self, press: Press, at: u64) -> bool {
        let fits = |(kind, sent): &(Press, Instant)| {
            *kind == press && (sent.0 - SKEW..sent.0 + DISPATCH).contains(&at)
        };
        self.sent.iter().position(fits).and_then(|index| self.sent.remove(index)).is_some()
    }
}

fn is_within(span: u64, moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| !Instant(moment.0 + span).has_passed())
}

impl Tab {
    /// `report` is the probe's: the event's type, its time stamp, and when that was by the clock.
    pub fn on_pressed(&self, report: &str) {
        let Ok((press, stamp, at)) = serde_json::from_str::<(Press, f64, u64)>(report) else {
            return;
        };
        let is_theirs = self.update(|state| {
            let presence = &mut state.presence;
            std::mem::replace(&mut presence.last_stamp, stamp) != stamp
                && !presence.is_ours(press, at)
        });
        if is_theirs && engine().front.borrow().shows(self.chrome_id()) {
            self.update(|state| {
                (state.presence.by_user, state.presence.is_told) = (Some(Instant::now()), false);
                state.custody.touched = true;
            });
            self.session().inspect(|session| drop(session.save()));
        }
    }

    /// Whether a dialog or a tab that the page opens now comes of the user's work, not the agent's.
    pub fn is_in_users_hands(&self) -> bool {
        let state = self.state();
        let Presence { by_user, by_agent, handed_over, .. } = state.presence;
        handed_over
            || by_user > by_agent && is_within(AFTERMATH, by_user)
            || state.custody.borrowed && !is_within(AFTERMATH, by_agent)
    }

    fn is_in_use(&self) -> bool {
        let state = self.state();
        is_within(QUIET, state.presence.by_user) || state.dialogs.is_the_users()
    }
}

/// Tells the agent, once, that the page may hold the user's work.
pub fn tell(cx: &Context, tab: &Tab) {
    let is_news = tab.state().presence.by_user.is_some() && !tab.state().presence.is_told;
    if is_news {
        tab.update(|state| state.presence.is_told = true);
        cx.note(format!("the user has typed or clicked in {}", tab.id));
    }
}

/// Holds back a command that would change the page while the user is working in it.
pub async fn give_way(cx: &Context, tab: &Tab) -> Result<()> {
    if !tab.is_in_use() {
        return Ok(());
    }
    let let_go = async {
        while tab.is_in_use() {
            clock::sleep(Millis(100)).await;
        }
    };
    let waiting = format!("the user is working in {}; waiting for them", tab.id);
    Box::pin(asking::wait_on(cx, &waiting, let_go)).await.ok_or_else(|| {
        let hint = "Nothing was done. Try again when they have finished, or ask them.";
        Error::new(Code::Paused, format!("the user is still working in {}", tab.id), hint)
    })
}
