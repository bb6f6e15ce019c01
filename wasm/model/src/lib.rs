//! The page model: facts in, tree, refs and text out.

pub mod choice;
mod element;
pub mod secrets;
pub mod readback;

pub use element::{DocumentId, ElementId};
