//! What `flow save` and `flow record` ask of the engine.

use super::user::Handoff;
use crate::definition::command_group;
use crate::word::Word;
use crate::{Behaviour, Definition, Level, Output, TabId};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::fmt;

command_group! { Flows, "Flows", [
    #[command(hide = true)]
    Deeds,
    #[command(hide = true)]
    Witness,
]}

/// Give what this session has done; `flow save` sends this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Deeds {}

impl Definition for Deeds {
    type Output = History;
    const BEHAVIOUR: Behaviour = Behaviour { needs: Level::None, ..Behaviour::READ };
    const EXAMPLES: &[&str] = &["tabwire deeds"];
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// Oldest first.
    pub deeds: Vec<Deed>,
    /// How many earlier ones there was no room for.
    pub forgotten: usize,
    pub now: Standpoint,
}

impl Output for History {}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::count(self.deeds.len(), "step"))
    }
}

/// One step of a flow. It holds no ref and no secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    /// Empty if it cannot be done again.
    pub words: Vec<Word>,
    /// What whoever runs it should know.
    pub caveat: Option<String>,
    pub from: Standpoint,
}

/// Where a session stands, which is what a flow that starts there has to bring about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Standpoint {
    pub tab: Option<TabId>,
    pub tabs_opened: u32,
    /// The tab's address, up to its query.
    pub page: Option<Word>,
    pub has_query: bool,
}

/// Hand the tab to the user, and stream what they do as an `Amendment` a line; `flow record` sends this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Witness {
    /// Stop when the tab's address matches this
    #[arg(long, value_name = "PATTERN")]
    pub until_url: Option<String>,
    /// Stop when the page shows this text
    #[arg(long, value_name = "TEXT")]
    pub until_text: Option<String>,
}

impl Definition for Witness {
    type Output = String;
    const BEHAVIOUR: Behaviour =
        Behaviour { needs: Level::Read, patience: crate::Millis(1_800_000), ..Handoff::BEHAVIOUR };
    const EXAMPLES: &[&str] = &["tabwire witness"];
}

/// A step of a recording. It may take the place of the last ones, as a field's next letter does.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Amendment {
    /// How many of the steps so far stand.
    pub keep: usize,
    pub deed: Deed,
}
