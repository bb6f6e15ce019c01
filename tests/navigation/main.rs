//! Going to pages, running scripts in them, and waiting on them.

mod eval;
mod logged_in;
mod opening;
mod waiting;
