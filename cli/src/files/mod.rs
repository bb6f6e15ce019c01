//! The agent's files. Only the CLI touches them, so the agent's sandbox applies.

mod libraries;
mod read;
mod save;

pub use libraries::library_source;
pub use read::{read_inputs, read_text};
pub use save::{is_screenshot, save_as, save_output, writable};
