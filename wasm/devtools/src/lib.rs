//! What DevTools reports and is told: logs, requests, cookies and emulation, with secrets masked.
//!
//! Nothing here does I/O. Logs keep what Chrome said, within limits, and are masked as they are
//! shown, so that an event costs little more than its copy.

pub mod compare;
pub mod console;
pub mod cookies;
mod devices;
pub mod har;
pub mod mask;
pub mod overrides;
pub mod raw;
mod ring;
pub mod routes;
pub mod tokens;
pub mod traffic;
pub mod values;

use std::time::{Duration, UNIX_EPOCH};

/// A time given in seconds since 1970, in RFC 3339.
fn date(seconds: f64) -> String {
    const YEAR_9999: f64 = 253_370_764_800.0;
    let since = Duration::try_from_secs_f64(seconds.min(YEAR_9999)).unwrap_or_default();
    humantime::format_rfc3339_millis(UNIX_EPOCH + since).to_string()
}

/// Cuts `text` to about `bytes`, and frees the rest. True if there was more.
fn cut(text: &mut String, bytes: usize) -> bool {
    let is_long = text.len() > bytes;
    if is_long {
        *text = format!("{}…", &text[..text.floor_char_boundary(bytes)]);
    }
    is_long
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

#[cfg(test)]
fn parsed<T: serde::de::DeserializeOwned>(json: serde_json::Value) -> T {
    serde_json::from_value(json).unwrap()
}
