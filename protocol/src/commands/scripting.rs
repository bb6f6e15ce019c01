//! The agent's own scripts.

use super::crawling::Crawler;
use super::webmcp::Webmcp;
use crate::definition::command_group;
use crate::{Behaviour, Definition, Local, Output, Target, TextInput};
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::fmt;

command_group! { Scripting, "Script", [
    Eval,
    #[command(subcommand)]
    Webmcp,
    #[command(hide = true)]
    Relay,
    #[command(hide = true)]
    Crawler,
]}

/// Run JavaScript in the page, and print the last statement's value
///
/// It runs in the page's own world, promises are awaited, and `const` and `let` last for this call
/// only. A string prints bare, and anything else as JSON.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Eval {
    #[command(flatten)]
    pub script: TextInput,
    /// The script is in base64
    #[arg(short, long)]
    pub base64: bool,
    /// Run it in this <iframe>
    #[arg(long, value_name = "TARGET", conflicts_with = "on")]
    pub frame: Option<Target>,
    /// The script is a function; call it with this element
    #[arg(long, value_name = "TARGET")]
    pub on: Option<Target>,
}

impl Definition for Eval {
    type Output = Evaluation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT_SLOWLY;
    const EXAMPLES: &[&str] = &[
        "tabwire eval document.title",
        "tabwire eval --on @e4 'el => el.dataset.id'",
        "tabwire eval --file report.js",
    ];

    fn local(&mut self) -> Local<'_> {
        Local::ReadText(&mut self.script)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evaluation {
    /// Whatever the script made, with its keys in their own order; null for `undefined`.
    pub value: Box<RawValue>,
}

impl Output for Evaluation {}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = self.value.get();
        f.write_str(serde_json::from_str::<String>(json).as_deref().unwrap_or(json))
    }
}

/// Carry a script's DevTools messages until it is cancelled; `cdp-url` sends this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Relay {}

impl Definition for Relay {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire relay"];
}
