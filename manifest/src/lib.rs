//! The extension's manifest, the host's manifest, and where each browser looks for it.
