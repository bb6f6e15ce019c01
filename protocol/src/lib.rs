//! Commands, replies and errors, each defined once. Nothing here does I/O.
//!
//! A command is a type with clap and serde derives and a [`Definition`]. Its arguments, help,
//! reference page, permissions and deadline all come from that one place.

pub mod address;
pub mod commands;
mod definition;
mod duration;
mod error;
pub mod flow;
mod header;
pub mod keys;
mod library;
pub mod lifetimes;
pub mod lines;
pub mod link;
mod measures;
mod message;
mod numbers;
mod observation;
pub mod pairing;
pub mod phrase;
mod picture;
pub mod selector;
mod spot;
mod target;
pub mod text;
mod text_input;
pub mod word;

pub use commands::Command;
pub use definition::{Behaviour, Definition, Dispatch, Entry, Handler, Level, Local, Output};
pub use duration::Millis;
pub use error::{Code, Error, Result};
pub use header::Header;
pub use library::Library;
pub use message::{Answer, ClientMessage, EngineMessage, File, Options, Page, Reply, Request};
pub use numbers::{Ref, TabId};
pub use observation::Observation;
pub use picture::Picture;
pub use spot::{Point, Spot};
pub use target::{Target, Wording};
pub use text_input::TextInput;

/// Rises whenever a message changes in a way that an older peer would misread.
pub const PROTOCOL: u32 = 1;

/// The release that this code belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}
