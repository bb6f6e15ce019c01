//! What a page has logged.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Output, text};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::fmt;

command_group! { Logs, "Debug", [Console, Errors] }

/// Which part of a log to show.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Excerpt {
    /// Only what came after this id
    #[arg(long, value_name = "ID")]
    pub since: Option<u32>,
    /// Only the last this many
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub tail: u32,
    /// Empty the log instead of showing it
    #[arg(long, conflicts_with_all = ["since", "tail"])]
    pub clear: bool,
}

/// Lines of a log, oldest first, and what they leave out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing<T> {
    pub entries: Vec<T>,
    /// How many more match, before `--tail`.
    pub earlier: usize,
    /// How many the log has let go to stay within its size.
    pub dropped: usize,
    /// With `--clear`, how many were removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleared: Option<usize>,
}

impl<T> Listing<T> {
    pub fn cleared(count: usize) -> Self {
        Self { entries: Vec::new(), earlier: 0, dropped: 0, cleared: Some(count) }
    }
}

impl<T: fmt::Display + Serialize + serde::de::DeserializeOwned> Output for Listing<T> {}

impl<T: fmt::Display> fmt::Display for Listing<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entries, earlier, dropped, cleared } = self;
        if let Some(count) = cleared {
            return write!(f, "cleared {count}");
        }
        let mut lines = Vec::new();
        lines.extend((*dropped > 0).then(|| format!("… {dropped} dropped: the log was full")));
        lines.extend((*earlier > 0).then(|| format!("… {earlier} earlier: raise --tail")));
        lines.extend(entries.iter().map(T::to_string));
        f.write_str(&if lines.is_empty() { "none".to_owned() } else { lines.join("\n") })
    }
}

/// Show what the tab's pages and their frames have logged, and the browser's own complaints
///
/// The log runs across navigations. Each line starts with an id; give one to see that message in
/// full, with its objects opened as they are now.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Console {
    /// One message to show in full
    #[arg(conflicts_with_all = ["level", "since", "tail", "clear"])]
    pub id: Option<u32>,
    /// Only this level and those above it
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "clear")]
    pub level: Option<Severity>,
    #[command(flatten)]
    pub excerpt: Excerpt,
}

impl Definition for Console {
    type Output = Listing<LogEntry>;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] =
        &["tabwire console", "tabwire console --level warn --since 41", "tabwire console 42"];
}

/// Show the errors that scripts threw or logged, with their stacks
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Errors {
    #[command(flatten)]
    pub excerpt: Excerpt,
}

impl Definition for Errors {
    type Output = Listing<LogEntry>;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire errors", "tabwire errors --clear"];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Debug,
    Log,
    Info,
    #[value(alias = "warning")]
    Warn,
    Error,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub id: u32,
    pub level: Severity,
    pub text: String,
    /// Innermost first. Only the place itself, for anything below an error.
    pub stack: Vec<String>,
}

/// Every line but the first is indented, so a message cannot pass for another entry.
impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = format!("{:?}", self.level).to_lowercase();
        write!(f, "{} [{level}] {}", self.id, text::indented(&self.text).trim_start())?;
        self.stack.iter().try_for_each(|call| write!(f, "\n    at {}", text::inline(call, 300)))
    }
}
