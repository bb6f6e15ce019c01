//! The one error type that crosses layers.

use serde::{Deserialize, Serialize};
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command failed. The code is chosen where the error arises, never from a message's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The arguments are wrong.
    Usage,
    /// No browser can be reached.
    NoBrowser,
    /// Several browsers are connected and none was chosen.
    AmbiguousBrowser,
    /// The CLI, the host and the extension are too far apart for this command.
    VersionMismatch,
    /// The user has not granted this, or it is never allowed.
    Denied,
    /// The user paused or stopped the agent.
    Paused,
    /// The session has no tab yet.
    NoTab,
    /// The tab was closed or crashed.
    TabGone,
    /// Chrome will not let the debugger into the tab.
    Detached,
    /// The page moved on to another document while the command ran.
    PageChanged,
    NavigationFailed,
    HttpStatus,
    /// A crawl found that the user is not logged in.
    LoggedOut,
    InvalidSelector,
    UnknownRef,
    /// The ref's element is gone, or now means something else.
    StaleRef,
    NotFound,
    Ambiguous,
    /// The target is not something that this command works on.
    WrongKind,
    /// The target is hidden, disabled, moving or covered.
    NotActionable,
    /// The input was sent, and the page does not hold what was asked for.
    Rejected,
    /// A dialog is waiting for an answer.
    DialogOpen,
    /// The agent's own script threw.
    ScriptError,
    /// A check came out false.
    ExpectationFailed,
    Timeout,
    /// A command that changes something lost its answer: it may or may not have happened.
    OutcomeUnknown,
    Cancelled,
    TooLarge,
    /// A file or a program on the agent's side could not be used.
    Io,
    /// Chrome refused a call.
    Browser,
    /// A fault in tabwire.
    Internal,
}

impl Code {
    /// Whether sending the same command again is safe, and might succeed.
    pub fn retryable(self) -> bool {
        use Code::*;
        matches!(self, NoBrowser | Paused | Detached | PageChanged | NotActionable | Timeout)
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Usage => 2,
            Self::NoBrowser => 3,
            _ => 1,
        }
    }
}

/// What went wrong, and what to do next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn internal(cause: impl Display) -> Self {
        let hint = "This is a fault in tabwire. Please report it, with the command that you ran.";
        Self::new(Code::Internal, cause.to_string(), hint)
    }

    pub fn outcome_unknown(cause: impl Display) -> Self {
        Self::new(
            Code::OutcomeUnknown,
            format!("{cause}; the action may or may not have happened"),
            "Do not repeat it blindly. Run `tabwire snapshot` to see where things stand.",
        )
    }
}
