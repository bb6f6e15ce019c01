//! What the user has allowed. Nothing here does I/O: the engine enforces these rules, and the
//! extension's pages show and change them.

pub mod activity;
mod grants;
mod settings;
mod site;
pub mod view;

pub use grants::{Bar, Grants, Pass, Passes, Share, Verdict, Visitor};
pub use settings::{Halt, Rule, Settings};
pub use site::{NotASite, Place, Site};

/// The version that every stored record carries.
pub const FORMAT: u32 = 1;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}
