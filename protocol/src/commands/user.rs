//! Working with the user: their tabs, and their hands.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Millis, Observation, TabId};
use clap::Args;
use serde::{Deserialize, Serialize};

command_group! { User, "With the user", [Attach, Detach, Handoff] }

/// Take over a tab that the user has shared, or ask them for one
///
/// The user shares a tab from tabwire's toolbar button, or by dragging it into the session's tab
/// group. If they have not, this asks in the browser and waits. The tab is never closed.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Attach {
    /// Part of the tab's title or address, or its number from --list
    #[arg(value_name = "TEXT")]
    pub which: Option<String>,
    /// Only list the tabs on offer
    #[arg(long, conflicts_with = "which")]
    pub list: bool,
}

impl Definition for Attach {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] =
        &["tabwire attach", "tabwire attach invoices", "tabwire attach --list"];
}

/// Give a tab back to the user, as it was before tabwire came
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Detach {
    /// The tab to give back [default: the current one]
    #[arg(value_name = "TAB")]
    pub which: Option<TabId>,
}

impl Definition for Detach {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire detach"];
}

/// Show the tab, ask the user to do something in it, and wait
///
/// For a login, a one-time code, a CAPTCHA or a payment. It ends when the user presses Done under
/// tabwire's toolbar button or a condition holds, and fails after five minutes or --timeout.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Handoff {
    /// What the user should do
    pub task: String,
    /// Go on when the tab's address matches this
    #[arg(long, value_name = "PATTERN")]
    pub until_url: Option<String>,
    /// Go on when the page shows this text
    #[arg(long, value_name = "TEXT")]
    pub until_text: Option<String>,
}

impl Definition for Handoff {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour { patience: Millis(300_000), ..Behaviour::NAVIGATE };
    const EXAMPLES: &[&str] = &[
        "tabwire handoff 'Enter the code from your phone' --until-url /inbox",
        "tabwire handoff 'Please sign in' --until-text 'Welcome back'",
    ];
}
