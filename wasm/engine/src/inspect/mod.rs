//! Ways to read a page other than a snapshot.

mod describe;
mod documents;
mod frames;
mod get;
mod harvest;
pub mod labels;
pub mod places;
mod screenshot;
