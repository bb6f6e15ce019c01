//! Files, on their way to a page or from it.

use crate::definition::command_group;
use crate::{Behaviour, Definition, File, Local, Observation, Output, Target, text};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

command_group! { Files, "Files", [Upload, Download, Downloads] }

/// Give files to a file input, a button that asks for them, or a drop zone
///
/// Anything but an input is clicked, and if that opens no file chooser the files are dropped on it.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Upload {
    /// A ref, CSS, XPath or a locator; `chooser` for the file chooser that a reply has reported
    pub target: Target,
    /// Up to 140 MB in all
    #[arg(required = true, value_name = "PATH")]
    #[serde(serialize_with = "as_text")]
    pub paths: Vec<PathBuf>,
    #[arg(skip)]
    pub files: Vec<File>,
}

/// The engine only needs them for a saved flow, and a path that is not text must still upload.
fn as_text<S: serde::Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

impl Upload {
    pub fn answers_chooser(&self) -> bool {
        matches!(&self.target, Target::Css(word) if word == "chooser")
    }
}

impl Definition for Upload {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] =
        &["tabwire upload @e4 scan.pdf", "tabwire upload chooser front.jpg back.jpg"];

    fn local(&mut self) -> Local<'_> {
        Local::ReadFiles { paths: &self.paths, into: &mut self.files }
    }
}

/// Click something, and save the file that it downloads
///
/// Prints the file's path first. For a download that has already begun, use `wait --download`.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Download {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
    /// A file to write, or a folder; by default, the download's own name in this folder
    pub path: Option<PathBuf>,
}

impl Definition for Download {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire download @e9", "tabwire download text=Export orders.csv"];

    fn local(&mut self) -> Local<'_> {
        Local::Save(self.path.as_deref())
    }
}

/// List this session's downloads
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Downloads {}

impl Definition for Downloads {
    type Output = DownloadList;
    const BEHAVIOUR: Behaviour = Behaviour::REPORT;
    const EXAMPLES: &[&str] = &["tabwire downloads"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DownloadList {
    /// Oldest first.
    pub downloads: Vec<DownloadEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DownloadEntry {
    /// As the server or the page suggested it.
    pub name: String,
    /// How much has arrived.
    pub bytes: usize,
    #[serde(flatten)]
    pub state: DownloadState,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "state")]
pub enum DownloadState {
    Arriving,
    /// In the extension's memory, until it is asked for.
    Ready,
    /// Handed to the CLI.
    Saved,
    /// The browser took it, so it is a file on the browser's computer.
    InBrowser {
        browser_path: String,
    },
    Failed {
        reason: String,
    },
}

impl Output for DownloadList {}

impl fmt::Display for DownloadList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.downloads.iter().map(|entry| format!("- {entry}")).collect();
        f.write_str(&if lines.is_empty() { "no downloads".to_owned() } else { lines.join("\n") })
    }
}

impl fmt::Display for DownloadEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = text::size(self.bytes);
        write!(f, "\"{}\" ", text::inline(&self.name, 120))?;
        match &self.state {
            DownloadState::Arriving => {
                write!(f, "({size} so far): `tabwire wait --download` waits")
            }
            DownloadState::Ready => write!(f, "({size}): save it with `tabwire wait --download`"),
            DownloadState::Saved => write!(f, "({size}): saved"),
            DownloadState::InBrowser { browser_path } => {
                let path = text::inline(browser_path, 400);
                write!(f, "({size}): the browser saved it, on its own computer, as {path}")
            }
            DownloadState::Failed { reason } => write!(f, "failed: {reason}"),
        }
    }
}
