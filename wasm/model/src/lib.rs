//! The page model: facts in, tree, refs and text out.
//!
//! The probe's report becomes a [`Tree`], which is laid out as lines; a budget chooses among the
//! lines, and printing them gives out [`Refs`]. Nothing here does I/O, or recurses on a page's depth.

mod arrival;
mod budget;
mod changes;
pub mod choice;
pub mod download;
mod drift;
mod element;
mod facts;
mod frames;
mod geometry;
mod html;
mod lasting;
mod locate;
mod meaning;
mod native;
mod outline;
mod print;
pub mod readback;
mod refs;
mod role;
pub mod secrets;
pub mod selectors;
mod snapshot;
mod states;
pub mod text;
mod tree;
mod twins;

pub use changes::{Changes, Look, NO_CHANGE, REPLY_BYTES};
pub use element::{DocumentId, ElementId};
pub use frames::Embedded;
pub use geometry::{Bounds, Place, Scroll};
pub use lasting::Landmark;
pub use locate::Located;
pub use meaning::{Likeness, Meaning};
pub use native::{NativeNode, shown_natively};
pub use print::Viewer;
pub use refs::{Known, NoSuchRef, Refs};
pub use role::Role;
pub use snapshot::Snapshotting;
pub use states::States;
pub use tree::{Details, Flow, Node, Partial, Tree, Unread, Value};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}
