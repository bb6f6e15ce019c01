//! What an outer command does to all that the commands inside it print.

use std::{borrow::Cow, cell::RefCell};
use tabwire_protocol::word::{self, Secret};

thread_local! {
    static SECRETS: RefCell<Vec<Secret>> = const { RefCell::new(Vec::new()) };
    static COLLECTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Does `work` with these secrets masked on both streams.
pub fn masking<T>(secrets: &[Secret], work: impl FnOnce() -> T) -> T {
    let before = SECRETS.replace(secrets.to_vec());
    let outcome = work();
    SECRETS.set(before);
    outcome
}

/// Does `work`, and gives what it would have printed on standard output.
pub fn collecting<T>(work: impl FnOnce() -> T) -> (T, String) {
    let before = COLLECTED.replace(Some(String::new()));
    let outcome = work();
    (outcome, COLLECTED.replace(before).unwrap_or_default())
}

pub fn masked(text: &str) -> Cow<'_, str> {
    SECRETS.with_borrow(|secrets| {
        if secrets.is_empty() { text.into() } else { word::mask(text, secrets).into() }
    })
}

/// Keeps a line of standard output, if that is being collected.
pub fn takes(line: &str) -> bool {
    COLLECTED.with_borrow_mut(|all| all.as_mut().map(|all| all.extend([line, "\n"])).is_some())
}
