//! The page model: facts in, tree, refs and text out.

mod element;
pub mod secrets;

pub use element::{DocumentId, ElementId};
