//! The reply to an action or a navigation.

use crate::Output;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What was done, what that set off, and what the page shows for it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Observation {
    /// What was done, in one line. Empty when the page's own heading line says it.
    pub done: String,
    /// New tabs, dialogs, downloads, page errors, and whether the page is still busy.
    pub events: Vec<String>,
    /// What changed since the agent last looked, or what a new page shows.
    pub view: String,
}

impl Output for Observation {}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = std::iter::once(&self.done).chain(&self.events).chain([&self.view]);
        let parts: Vec<_> = parts.map(|part| part.trim_end()).filter(|p| !p.is_empty()).collect();
        f.write_str(&parts.join("\n"))
    }
}
