//! The one helper for browser tests: the real binary, a headed Chromium with the real extension,
//! and a fixture site. A test reads like a short shell script:
//!
//! ```ignore
//! let t = rig!();
//! t.page(r#"<button onclick="record('saved')">Save</button>"#);
//! let save = ref_of(&t.ok("snapshot"), r#"button "Save""#);
//! t.ok(["click", &save]);
//! assert_eq!(t.recorded(), ["saved"]);
//! ```
//!
//! Judge by what the page or the server recorded, or over [`DevTools`], never by the CLI's word.
//! Everything here panics when it fails, with what it knows. It runs on Linux.

mod bridge;
mod browser;
mod cli;
mod devtools;
mod memory;
mod oracle;
mod process;
mod response;
mod rig;
mod server;
mod shop;
mod socket;
mod user;
mod waiting;
mod widgets;

pub use bridge::Serving;
pub use browser::{Browser, Profile};
pub use cli::{Call, Line, Outcome, Running};
pub use devtools::{DevTools, Failure, Inspector};
pub use memory::{Memory, peak_kb, resident_kb};
pub use oracle::{Agreement, Tally};
pub use process::{Guarded, Sweeper};
pub use response::Response;
pub use rig::{Builder, Rig};
pub use serde_json::{Value, json};
pub use server::{Gate, Request, Server};
pub use shop::Shop;
pub use socket::serve_socket;
pub use waiting::{eventually, wait_until};

/// Starts a [`Rig`] on this package's binary. Arguments are [`Builder`] calls:
/// `rig!(scale(2.0), language("de"))`, or `rig!(no_browser())`.
#[macro_export]
macro_rules! rig {
    ($($option:ident($($argument:expr),*)),* $(,)?) => {
        $crate::Rig::builder(env!("CARGO_BIN_EXE_tabwire"))$(.$option($($argument),*))*.start()
    };
}

/// The ref, as `@e5`, that follows the first `label` in a reply. The label is written as it is
/// printed: `button "Save"`, or `[thirty days]` for a link in prose.
#[track_caller]
pub fn ref_of(reply: &str, label: &str) -> String {
    match refs_of(reply, label).into_iter().next() {
        Some(reference) => reference,
        None => panic!("no ref follows {label} in:\n{reply}"),
    }
}

/// The ref that follows each `label` on its line, in order.
pub fn refs_of(reply: &str, label: &str) -> Vec<String> {
    let first_ref = |text: &str| {
        let starts = ["ref=e", "(@e"].map(|mark| Some(text.find(mark)? + mark.len()));
        let digits = text[starts.into_iter().flatten().min()?..].chars();
        Some(format!("@e{}", digits.take_while(char::is_ascii_digit).collect::<String>()))
    };
    let rests = reply.match_indices(label).map(|(at, _)| &reply[at + label.len()..]);
    rests.filter_map(|rest| first_ref(rest.lines().next()?)).collect()
}

/// Asserts that `text` holds every one of the parts, and shows it if not.
#[macro_export]
macro_rules! assert_has {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(text.contains(&*$part), "{:?} is missing from:\n{text}", $part);)+
    }};
}

/// Asserts that `text` holds none of the parts, and shows it if it does.
#[macro_export]
macro_rules! assert_lacks {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(!text.contains(&*$part), "{:?} should not be in:\n{text}", $part);)+
    }};
}
