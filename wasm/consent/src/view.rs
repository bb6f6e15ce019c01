//! What the worker and the extension's own pages say to each other.

use crate::activity::Entry;
use crate::{Halt, Pass, Passes, Rule, Settings, Site};
use serde::{Deserialize, Serialize};
use tabwire_protocol::Level;

/// What a page sends. The worker answers each with a [`View`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call {
    pub order: Option<Order>,
    pub with_log: bool,
}

/// All that the pages show.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// What `--browser` calls this profile.
    pub browser: String,
    pub settings: Settings,
    pub passes: Passes,
    pub requests: Vec<Request>,
    pub sessions: Vec<SessionView>,
    pub log: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionView {
    pub name: String,
    /// The verb of the command that is running.
    pub doing: Option<String>,
    /// Chrome's number for its current tab, and that tab's site.
    pub tab: Option<i32>,
    pub site: Option<Site>,
    pub tabs: usize,
}

/// Something that an agent wants from the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub id: u32,
    pub session: String,
    pub wish: Wish,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    Site {
        site: Site,
        level: Level,
    },
    /// One of the user's tabs, perhaps described in the agent's words.
    Tab {
        described: Option<String>,
    },
    /// The user's own hands, for a task that the agent describes.
    Help {
        task: String,
        tab: i32,
    },
}

impl Request {
    /// The request as a sentence, for its card and its notification.
    pub fn headline(&self) -> String {
        let wish = match &self.wish {
            Wish::Site { site, level: Level::Full } => format!("asks for full access to {site}"),
            Wish::Site { site, level: Level::Act } => format!("asks to act on {site}"),
            Wish::Site { site, .. } => format!("asks to use {site}"),
            Wish::Tab { .. } => "asks for one of your tabs".to_owned(),
            Wish::Help { .. } => "needs your help".to_owned(),
        };
        format!("Agent “{}” {wish}", self.session)
    }

    /// What it means, or the agent's own words, marked as such.
    pub fn detail(&self) -> String {
        const SHARE: &str = "Go to the tab, press tabwire's toolbar button and share it.";
        match &self.wish {
            Wish::Site { level: Level::Full, .. } => {
                "It could then see passwords and cookies, and take your login elsewhere.".into()
            }
            Wish::Site { .. } => {
                "It could then read, click and type there, signed in as you.".into()
            }
            Wish::Tab { described: None } => SHARE.into(),
            Wish::Tab { described: Some(words) } => format!("It is looking for “{words}”. {SHARE}"),
            Wish::Help { task, .. } => format!("It says: “{task}”"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    ForSession(Level),
    Always(Level),
    No,
    Never,
    /// The user has done what they were asked to.
    Done,
}

/// Something that the user decided on one of the pages. No command can make one of these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    Answer {
        request: u32,
        answer: Answer,
    },
    /// `None` resumes.
    Halt(Option<Halt>),
    AllowAll(bool),
    ShareAll(bool),
    SetRule(Rule),
    RemoveRule(Rule),
    Revoke(Pass),
    /// `site` is the one that the user saw, which the tab may since have left.
    Share {
        tab: i32,
        site: Site,
        level: Level,
        minutes: Option<u32>,
    },
    TakeBack {
        tab: i32,
    },
    Show {
        tab: i32,
    },
    ClearLog,
}
