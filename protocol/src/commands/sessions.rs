//! The session itself.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Output, Page};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::fmt;

command_group! { Sessions, "Sessions", [
    Status,
    #[command(alias = "quit", alias = "exit")]
    Close,
    #[command(hide = true)]
    Restart,
]}

/// Show the connected browser, and the session's current tab
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Status {}

impl Definition for Status {
    type Output = StatusReport;
    const BEHAVIOUR: Behaviour = Behaviour::REPORT;
    const EXAMPLES: &[&str] = &["tabwire status"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StatusReport {
    pub browser: String,
    pub managed: bool,
    pub extension_version: String,
    pub session: String,
    pub current: Option<Page>,
}

impl Output for StatusReport {}

impl fmt::Display for StatusReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.managed { "managed" } else { "personal" };
        writeln!(f, "browser: {} ({kind}), extension {}", self.browser, self.extension_version)?;
        writeln!(f, "session: {}", self.session)?;
        match &self.current {
            Some(page) => write!(f, "tab: {page}"),
            None => f.write_str("tab: none yet"),
        }
    }
}

/// End the session and close its tabs; a managed browser exits
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Close {}

impl Definition for Close {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire close"];
}

/// Reload the extension from its folder; `setup` sends this after an upgrade
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Restart {}

impl Definition for Restart {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire restart"];
}
