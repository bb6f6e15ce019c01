//! Pause and stop. They are kept on disk, since any client can have the extension reloaded.

use super::{activity, asking};
use crate::context::Context;
use crate::engine::engine;
use crate::grants::store;
use std::cell::Cell;
use tabwire_chrome::{Ignored, Pending};
use tabwire_consent::Halt;
use tabwire_protocol::commands::sessions::Sessions;
use tabwire_protocol::{Code, Command, Error, Level, Result};
use wasm_bindgen_futures::spawn_local;

const HINT: &str = "Only the user can resume, from tabwire's toolbar button. Tell them, and wait.";

pub fn current() -> Option<Halt> {
    store::read(|grants| grants.settings.halt)
}

pub fn set(halt: Option<Halt>) -> Pending<Ignored> {
    let saved = store::change_settings(|settings| settings.halt = halt);
    if halt == Some(Halt::Stopped) {
        asking::withdraw(|_| true);
        for tab in engine().sessions().iter().flat_map(|session| session.tabs()) {
            spawn_local(async move { _ = tab.let_go().await });
        }
    }
    saved
}

/// Chrome only detaches when the user presses Cancel on its bar. Staying out is up to us.
pub fn on_cancel() {
    if current() != Some(Halt::Stopped) {
        activity::decided("pressed Cancel on the debugging bar", None);
        set(Some(Halt::Stopped));
    }
}

fn stopped() -> Error {
    Error::new(Code::Paused, "the user has stopped all agents in this browser", HINT)
}

pub fn check_not_stopped() -> Result<()> {
    if current() == Some(Halt::Stopped) { Err(stopped()) } else { Ok(()) }
}

/// Waits while agents are paused, and fails if they are stopped.
pub async fn pass(cx: &Context) -> Result<()> {
    let is_paused = || current() == Some(Halt::Paused);
    let waiting = "the user has paused all agents; waiting for them to resume";
    if is_paused() && !Box::pin(asking::wait(cx, waiting, || !is_paused())).await {
        return Err(Error::new(
            Code::Paused,
            "the user has paused all agents in this browser",
            HINT,
        ));
    }
    check_not_stopped()
}

/// Whether a command runs even now: one that only reports on the session, or an upgrade.
pub fn is_exempt(command: &Command) -> bool {
    let behaviour = command.behaviour();
    behaviour.needs == Level::None && !behaviour.changes && !behaviour.queued
        || matches!(command, Command::Sessions(Sessions::Restart(_)))
}

/// Runs a command's `work`, unless and until the user halts it.
pub async fn govern<T>(
    cx: &Context,
    is_exempt: bool,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    thread_local!(static IS_FIRST: Cell<bool> = const { Cell::new(true) });
    if IS_FIRST.replace(false) {
        store::learn_if_managed().await;
    }
    if is_exempt {
        match current() {
            Some(Halt::Paused) => cx.note("the user has paused all agents in this browser"),
            Some(Halt::Stopped) => cx.note(stopped().message),
            None => {}
        }
        return work.await;
    }
    pass(cx).await?;
    let interrupted = async {
        super::until(|| check_not_stopped().is_err()).await;
        let mut error = stopped();
        if cx.has_committed() {
            error = Error { hint: HINT.to_owned(), ..Error::outcome_unknown(error) };
        }
        Err(error)
    };
    crate::clock::race(interrupted, work).await
}
