//! The native side: the CLI, the host, set-up and managed browsers.

mod batch;
mod choosing;
mod command_line;
mod files;
mod host;
mod managed;
mod setup;
mod stand_in;
