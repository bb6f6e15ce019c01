//! Flows: files of command lines with variables.

mod binding;
mod draft;
mod embedding;
pub mod junit;
pub mod outcome;
pub mod secrecy;
mod tabs;
mod variables;

pub use binding::Binder;
pub use draft::Draft;
pub use tabs::Numbering;
pub use variables::{Assignment, Variables};
