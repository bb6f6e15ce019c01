//! Ways to read a page other than a snapshot.

mod documents;
mod frames;
mod get;
mod places;
mod screenshot;
