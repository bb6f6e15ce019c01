//! The page model: facts in, tree, refs and text out.

pub mod choice;
mod element;
pub mod readback;
pub mod secrets;

pub use element::{DocumentId, ElementId};
