//! What a client and the engine say to each other.

use crate::{Code, Command, Error, Millis, PROTOCOL, Result, TabId};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    Request(Request),
    Cancel {
        id: u32,
    },
    /// A message for a request that streams.
    Input {
        id: u32,
        text: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EngineMessage {
    /// Something that the agent should hear before the reply comes.
    Progress {
        id: u32,
        text: String,
    },
    /// A message from a request that streams. The first is empty, and says that it takes input.
    Output {
        id: u32,
        text: String,
    },
    Reply(Reply),
}

impl EngineMessage {
    /// The request that it is about.
    pub fn id(&self) -> u32 {
        match self {
            Self::Progress { id, .. } | Self::Output { id, .. } | Self::Reply(Reply { id, .. }) => {
                *id
            }
        }
    }
}

/// The global flags that reach the engine.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub session: String,
    pub tab: Option<TabId>,
    pub timeout: Option<Millis>,
    /// Answer with data instead of text.
    pub json: bool,
    /// Leave out what changed, and do not wait for it.
    pub no_observe: bool,
    /// Show secrets in the clear, which takes a `full` grant.
    pub reveal: bool,
    /// Accept a confirm, prompt or "Leave site?" that the command raises.
    pub accept_dialog: bool,
    /// An action whose target is absent does nothing, and succeeds.
    pub if_present: bool,
    /// The secrets of a flow that the command holds, which the session's history must not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<crate::word::Secret>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    /// Chosen by the client, and unique among its unanswered requests.
    pub id: u32,
    pub protocol: u32,
    pub options: Options,
    /// Kept encoded, so that a command which this release lacks can still be answered.
    command: Box<RawValue>,
}

impl Request {
    pub fn new(id: u32, options: Options, command: &Command) -> Result<Self> {
        let command = serde_json::value::to_raw_value(command).map_err(Error::internal)?;
        Ok(Self { id, protocol: PROTOCOL, options, command })
    }

    /// Decodes the command. An argument that this release does not know is an error, since to
    /// ignore it would be to report something that was not done.
    pub fn command(&self) -> Result<Command> {
        let mut unknown = None;
        let json = &mut serde_json::Deserializer::from_str(self.command.get());
        let decoded = serde_ignored::deserialize(json, |path| unknown = Some(path.to_string()));
        match (decoded, unknown) {
            (Ok(command), None) => Ok(command),
            (Ok(_), Some(path)) => Err(self.not_understood(&format!("unknown argument {path}"))),
            (Err(error), _) => Err(self.not_understood(&error.to_string())),
        }
    }

    fn not_understood(&self, cause: &str) -> Error {
        let hint = if self.protocol < PROTOCOL {
            "The CLI is older than the extension. Update tabwire."
        } else {
            "The extension is older than the CLI. Update it with `tabwire setup`."
        };
        let message = format!(
            "the extension (protocol {PROTOCOL}) does not understand this command (protocol {}): {}",
            self.protocol,
            crate::text::shorten(cause, 80)
        );
        Error::new(Code::VersionMismatch, message, hint)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reply {
    pub id: u32,
    pub outcome: Result<Answer>,
    /// Things to know that are not the answer. The CLI prints them on standard error.
    pub notes: Vec<String>,
    pub page: Option<Page>,
    /// What a command with [`Local::Save`](crate::Local::Save) made.
    pub file: Option<File>,
}

impl Reply {
    pub fn failure(id: u32, error: Error) -> Self {
        Self { id, outcome: Err(error), notes: Vec::new(), page: None, file: None }
    }
}

/// A command's [`Output`](crate::Output), as text or as data.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub data: Option<Box<RawValue>>,
    pub holds: bool,
}

/// The tab that a command worked in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    pub tab: TabId,
    pub url: String,
    pub title: String,
}

/// The line that heads a snapshot: `t1 Orders · https://shop.example/orders`.
impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let url = crate::text::inline(&self.url, 300);
        match crate::text::inline(&self.title, 120) {
            title if title.is_empty() => write!(f, "{} {url}", self.tab),
            title => write!(f, "{} {title} · {url}", self.tab),
        }
    }
}

/// Bytes on their way to or from the agent's disk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// A suggestion, which may come from a server: never a path.
    pub name: String,
    pub mime: String,
    pub base64: String,
}
