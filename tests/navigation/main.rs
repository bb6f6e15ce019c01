//! Going to pages, running scripts in them, and waiting on them.

mod eval;
mod opening;
mod waiting;
