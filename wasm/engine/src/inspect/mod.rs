//! Ways to read a page other than a snapshot.

pub mod canvas;
mod describe;
mod documents;
mod frames;
mod get;
mod harvest;
mod labels;
pub mod places;
mod screenshot;
