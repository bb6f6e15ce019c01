//! The session's tabs, and the dialogs in them.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Observation, Output, Page, TabId};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use std::fmt;

command_group! { Tabs, "Tabs and dialogs", [
    #[command(alias = "tabs")]
    Tab,
    #[command(subcommand)]
    Window,
    #[command(subcommand)]
    Dialog,
]}

/// List the session's tabs, or switch to, open, close, keep or show one
///
/// Switching changes where commands go. Only `tab show` changes what the user sees.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Tab {
    /// The tab to switch to, such as t2
    #[arg(value_name = "TAB")]
    pub switch_to: Option<TabId>,
    #[command(subcommand)]
    pub action: Option<TabAction>,
}

impl Definition for Tab {
    type Output = TabReply;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] =
        &["tabwire tab", "tabwire tab t2", "tabwire tab new example.com", "tabwire tab close t2"];

    fn behaviour(&self) -> Behaviour {
        match (&self.action, self.switch_to) {
            (Some(TabAction::List), _) | (None, None) => Behaviour::REPORT,
            (Some(TabAction::New { .. }) | None, _) => Behaviour::NAVIGATE,
            (Some(_), _) => Behaviour::MANAGE,
        }
    }
}

#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
pub enum TabAction {
    /// List the session's tabs; `*` marks the current one
    List,
    /// Open a tab in the background, and switch to it
    New { url: Option<String> },
    /// Close a tab [default: the current one]
    Close {
        #[arg(value_name = "TAB")]
        which: Option<TabId>,
    },
    /// Leave a tab open for the user when the session ends [default: the current one]
    Keep {
        #[arg(value_name = "TAB")]
        which: Option<TabId>,
    },
    /// Bring a tab to the front, for the user to see [default: the current one]
    Show {
        #[arg(value_name = "TAB")]
        which: Option<TabId>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum TabReply {
    List { tabs: Vec<Page>, current: Option<TabId> },
    Done(Observation),
}

impl Output for TabReply {}

impl fmt::Display for TabReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done(observation) => observation.fmt(f),
            Self::List { tabs, .. } if tabs.is_empty() => f.write_str("no tabs"),
            Self::List { tabs, current } => {
                let mark = |page: &Page| if Some(page.tab) == *current { '*' } else { '-' };
                let lines: Vec<_> =
                    tabs.iter().map(|page| format!("{} {page}", mark(page))).collect();
                f.write_str(&lines.join("\n"))
            }
        }
    }
}

/// Open a tab in a window of its own
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
pub enum Window {
    /// Open the window without taking the focus, and switch to its tab
    New { url: Option<String> },
}

impl Definition for Window {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] = &["tabwire window new example.com"];
}

/// See or answer the dialog that a page has opened
///
/// Alerts are reported and closed for you. A confirm, a prompt or "Leave site?" waits for this
/// command, unless the action that raised it had --accept-dialog.
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
pub enum Dialog {
    /// Show the open dialog, if there is one
    Status,
    /// Press OK, with this text for a prompt
    Accept { text: Option<String> },
    /// Press Cancel
    Dismiss,
}

impl Definition for Dialog {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour { queued: false, ..Behaviour::ACT };
    const EXAMPLES: &[&str] =
        &["tabwire dialog accept", "tabwire dialog accept 'New name'", "tabwire dialog dismiss"];

    fn behaviour(&self) -> Behaviour {
        if matches!(self, Self::Status) { Behaviour::REPORT } else { Self::BEHAVIOUR }
    }
}
