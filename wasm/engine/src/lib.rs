//! The extension's worker: sessions, tabs and actions.
