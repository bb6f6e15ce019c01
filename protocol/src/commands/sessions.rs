//! The session itself.

use crate::definition::command_group;
use crate::text::{count, inline};
use crate::{Behaviour, Code, Definition, Error, Millis, Output, Page};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

command_group! { Sessions, "Sessions", [
    Status,
    #[command(alias = "quit", alias = "exit")]
    Close,
    #[command(hide = true)]
    Restart,
    #[command(hide = true)]
    Roster,
    #[command(hide = true)]
    Rename,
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
///
/// A tab that the user shared or worked in, or that `tab keep` named, is left open.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Close {
    /// End every session, other agents' too, in every connected browser or the one of --browser
    #[arg(long)]
    pub all: bool,
}

impl Definition for Close {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire close", "tabwire close --all"];
}

/// Reload the extension from its folder; `setup` sends this after an upgrade
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Restart {}

impl Definition for Restart {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire restart"];
}

/// List the sessions that have tabs in this browser; `session list` sends this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Roster {}

impl Definition for Roster {
    type Output = SessionList;
    const BEHAVIOUR: Behaviour = Behaviour::REPORT;
    const EXAMPLES: &[&str] = &["tabwire roster"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SessionList(pub Vec<SessionSummary>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SessionSummary {
    pub name: String,
    pub browser: String,
    pub tabs: usize,
    /// Whether a command is running.
    pub busy: bool,
    pub unused_for: Millis,
    pub current: Option<Page>,
}

impl Output for SessionList {}

impl fmt::Display for SessionList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(SessionSummary::to_string).collect();
        f.write_str(&if lines.is_empty() { "no sessions".to_owned() } else { lines.join("\n") })
    }
}

impl fmt::Display for SessionSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}: {}, ", inline(&self.name, 64), self.browser, count(self.tabs, "tab"))?;
        match self.unused_for.0 / 1_000 {
            _ if self.busy => f.write_str("busy")?,
            seconds @ ..120 => write!(f, "unused for {seconds}s")?,
            seconds => write!(f, "unused for {}m", seconds / 60)?,
        }
        self.current.iter().try_for_each(|page| write!(f, "; {page}"))
    }
}

/// Name this browser; `browsers rename` sends this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Rename {
    pub name: BrowserName,
}

impl Definition for Rename {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire rename work"];
}

/// What `--browser` calls a profile.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BrowserName(String);

impl FromStr for BrowserName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let fits = |c: char| c.is_alphanumeric() || "-_.@ ".contains(c);
        let name = name.trim();
        if name.starts_with(char::is_alphanumeric) && name.len() <= 40 && name.chars().all(fits) {
            return Ok(Self(name.to_owned()));
        }
        let message = "a browser's name is up to 40 bytes of letters, digits, spaces and - _ . @";
        Err(Error::new(Code::Usage, message, "Start it with a letter, as in `work`."))
    }
}

impl TryFrom<String> for BrowserName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl fmt::Display for BrowserName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
