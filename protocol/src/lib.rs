//! Commands, replies and errors, each defined once.
