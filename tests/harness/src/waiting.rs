//! Waiting for a condition, never for a time.

use std::time::{Duration, Instant};

/// Long enough for a loaded machine. Only a failing test waits it out.
pub(crate) const PATIENCE: Duration = Duration::from_secs(45);

pub(crate) fn poll<T>(patience: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return Some(found);
        }
        let waited = start.elapsed();
        if waited > patience {
            return None;
        }
        std::thread::sleep((waited / 8).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
}

/// Repeats `attempt` until it yields something; panics, naming `what`, if it never does.
#[track_caller]
pub fn eventually<T>(what: &str, attempt: impl FnMut() -> Option<T>) -> T {
    match poll(PATIENCE, attempt) {
        Some(found) => found,
        None => panic!("waited {PATIENCE:?} for {what}"),
    }
}

/// Repeats `condition` until it holds; panics, naming `what`, if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    eventually(what, || condition().then_some(()));
}
