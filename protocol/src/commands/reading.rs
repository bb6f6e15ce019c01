//! Seeing the page.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Output, Ref, Target};
use clap::{Args, value_parser};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

command_group! { Reading, "See the page", [Snapshot] }

/// The size of a snapshot, unless `--max-bytes` or `--all` gives another.
const DEFAULT_BYTES: usize = 16_000;

/// Show the page as an outline of its text and controls, with refs to act on
///
/// One snapshot spans every frame and shadow root. It takes about 16 KB at most, starting from what
/// is on screen, and says what it left out and how to read on. A ref such as e5 names its element
/// until the page is left, whichever flags are given.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// Only controls, headings and messages, with each control on a line of its own
    #[arg(short, long)]
    pub interactive: bool,
    /// Show where links lead
    #[arg(short, long)]
    pub urls: bool,
    /// Leave out containers that have no name
    #[arg(short, long)]
    pub compact: bool,
    /// Show this many levels
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// Show only this element and what is in it
    #[arg(short, long, value_name = "TARGET")]
    pub selector: Option<Target>,
    /// Show only what is on screen
    #[arg(long)]
    pub viewport: bool,
    /// Show only lines that match, from the whole page, with their containers; exit 1 if none does
    #[arg(long, value_name = "REGEX")]
    pub filter: Option<String>,
    /// Read on from this line, as an earlier snapshot said
    #[arg(long, value_name = "LINE", value_parser = value_parser!(u32).range(1..))]
    pub from: Option<u32>,
    /// Take about this many bytes at most
    #[arg(long, value_name = "BYTES", value_parser = value_parser!(u32).range(200..))]
    pub max_bytes: Option<u32>,
    /// Show everything, however long, and mark what is covered or invisible
    #[arg(long)]
    pub all: bool,
    /// Show what changed since the last snapshot or action
    #[arg(long, conflicts_with_all = ["depth", "selector", "viewport", "filter", "from", "native"])]
    pub diff: bool,
    /// Take roles and names from Chrome's own accessibility tree, which is much slower
    #[arg(long)]
    pub native: bool,
}

impl Snapshot {
    pub fn budget(&self) -> usize {
        let default = if self.all { usize::MAX } else { DEFAULT_BYTES };
        self.max_bytes.map_or(default, |bytes| bytes as usize)
    }
}

impl Definition for Snapshot {
    type Output = View;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire snapshot",
        "tabwire snapshot -i",
        "tabwire snapshot -s '#orders' --all",
        "tabwire snapshot --filter 'Lima|Oslo'",
        "tabwire snapshot --diff",
    ];
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct View {
    #[serde(rename = "snapshot")]
    pub text: String,
    /// False if `--filter` matched nothing, or `--diff` found no change.
    pub found: bool,
    #[serde(skip)]
    pub is_failed_search: bool,
    /// The same lines as the text.
    pub tree: Vec<SnapshotNode>,
    pub refs: BTreeMap<Ref, RefEntry>,
}

impl Output for View {
    fn holds(&self) -> bool {
        !self.is_failed_search
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RefEntry {
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    /// The text that tells it from its twins.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caption: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// One line of a snapshot.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SnapshotNode {
    #[serde(flatten)]
    pub entry: RefEntry,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// Prose or a row as the text has it, with links inline.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<SnapshotNode>,
}
