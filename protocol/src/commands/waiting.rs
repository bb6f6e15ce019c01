//! Waiting for a page, and checking it.

use super::network::RequestKind;
use crate::definition::command_group;
use crate::{Behaviour, Definition, Error, Level, Local, Millis, Observation, Target};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use std::{fmt, path::PathBuf, str::FromStr};

command_group! { Waiting, "Wait and check", [
    Wait,
    #[command(subcommand)]
    Expect,
]}

/// Wait for a time, an element, text, a URL, a load, a script, a download or any change
///
/// Actions already wait for the work that they begin, so this is for what comes later. It gives up
/// after 30 seconds unless --timeout says otherwise.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(group = ArgGroup::new("until").required(true))]
pub struct Wait {
    /// Milliseconds (or 2s), or an element to become visible
    #[arg(value_name = "MS|TARGET", group = "until")]
    pub subject: Option<Awaited>,
    /// The state that the element must reach
    #[arg(long, value_enum, requires = "subject")]
    pub state: Option<State>,
    /// Text to appear on the page, other than in a field or an editor
    #[arg(short, long, group = "until")]
    pub text: Option<String>,
    /// Look for the text only in this element
    #[arg(long = "in", value_name = "TARGET", requires = "text")]
    pub within: Option<Target>,
    /// Wait for the text or the element to go instead
    #[arg(long, conflicts_with_all = ["state", "url", "load", "function", "change", "download"])]
    pub gone: bool,
    /// A part of the URL, or a pattern with * for all of it
    #[arg(short, long, value_name = "PATTERN", group = "until")]
    pub url: Option<String>,
    /// How far the page must have loaded
    #[arg(short, long, value_enum, value_name = "STAGE", group = "until")]
    #[arg(num_args = 0..=1, default_missing_value = "load")]
    pub load: Option<Load>,
    /// JavaScript whose value must become truthy
    #[arg(short, long = "fn", value_name = "SCRIPT", group = "until")]
    pub function: Option<String>,
    /// Any change since the last look, on the page or in this element
    #[arg(long, value_name = "TARGET", group = "until", num_args = 0..=1)]
    pub change: Option<Vec<Target>>,
    /// The oldest download that is not yet saved, or else the next; save it to this file or folder
    #[arg(short, long, value_name = "PATH", group = "until", num_args = 0..=1)]
    pub download: Option<Vec<PathBuf>>,
}

impl Definition for Wait {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire wait --text 'Order placed'",
        "tabwire wait '#spinner' --state hidden",
        "tabwire wait --url '*/dashboard'",
        "tabwire wait --change",
        "tabwire wait --download report.csv",
    ];

    fn behaviour(&self) -> Behaviour {
        match self {
            Self { function: Some(_), .. } => Behaviour { needs: Level::Act, ..Self::BEHAVIOUR },
            Self { download: Some(_), .. } => Behaviour { changes: true, ..Self::BEHAVIOUR },
            _ => Self::BEHAVIOUR,
        }
    }

    fn local(&mut self) -> Local<'_> {
        match &self.download {
            Some(path) => Local::Save(path.first().map(PathBuf::as_path)),
            None => Local::Nothing,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    Time(Millis),
    Target(Target),
}

impl FromStr for Awaited {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // No selector starts with a digit.
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            text.parse().map(Self::Time)
        } else {
            text.parse().map(Self::Target)
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Visible,
    Hidden,
    Attached,
    Detached,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Focused,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Load {
    Domcontentloaded,
    Load,
    Networkidle,
}

/// Check something, waiting up to 5 seconds for it; exit 1 with what was found if it is not so
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// An element is visible
    Visible { target: Target },
    /// An element is hidden or absent
    Hidden { target: Target },
    /// A control is enabled
    Enabled { target: Target },
    /// A control is disabled
    Disabled { target: Target },
    /// A checkbox, radio button or switch is on
    Checked { target: Target },
    /// A checkbox, radio button or switch is off
    Unchecked { target: Target },
    /// An element has the focus
    Focused { target: Target },
    /// An element shows this text
    Text {
        target: Target,
        text: String,
        /// It shows nothing else
        #[arg(long)]
        exact: bool,
    },
    /// A field holds exactly this
    Value {
        target: Target,
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// An element has this attribute, with exactly this value if one is given
    Attr { target: Target, name: String, value: Option<String> },
    /// Exactly this many elements match
    Count { target: Target, count: usize },
    /// The URL holds this, or matches it if it has a *
    Url { pattern: String },
    /// The title holds this, or matches it if it has a *
    Title { pattern: String },
    /// No script has thrown or logged an error since `errors --clear`; this one does not wait
    NoErrors,
    /// The tab has had an answer to a request whose URL holds this, or matches it if it has a *
    Request {
        pattern: String,
        #[command(flatten)]
        only: RequestKind,
        /// Count only requests after this id
        #[arg(long, value_name = "ID")]
        since: Option<u32>,
    },
}

impl Definition for Expect {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour { patience: Behaviour::ACT.patience, ..Behaviour::READ };
    const EXAMPLES: &[&str] = &[
        "tabwire expect text '#total' '$12.00'",
        "tabwire expect count 'tbody tr' 3",
        "tabwire expect url '*/orders/*'",
        "tabwire expect request /api/orders --method POST --status 2xx",
    ];
}
