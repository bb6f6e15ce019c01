//! The page model: facts in, tree, refs and text out.

mod element;

pub use element::{DocumentId, ElementId};
