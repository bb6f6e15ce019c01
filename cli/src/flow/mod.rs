//! Flows: files of command lines with variables.

mod binding;
mod embedding;
mod file;
pub mod junit;
pub mod outcome;
mod variables;

pub use binding::Binder;
pub use file::{Flow, Line, spelled};
pub use variables::{Assignment, Variables};
