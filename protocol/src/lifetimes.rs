//! The user's setting for how long an unused session lasts.

use crate::Millis;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lifetimes {
    /// The version of this stored format.
    version: u32,
    /// After this the session lets go of the debugger, so that Chrome's bar goes.
    pub idle: Millis,
    /// After this its tabs are closed.
    pub abandoned: Millis,
}

impl Lifetimes {
    /// Its key in `storage.local`.
    pub const KEY: &str = "lifetimes";

    pub fn new(idle: Millis, abandoned: Millis) -> Self {
        Self { version: 1, idle, abandoned }
    }
}

impl Default for Lifetimes {
    fn default() -> Self {
        Self::new(Millis(2 * 60_000), Millis(2 * 3_600_000))
    }
}
