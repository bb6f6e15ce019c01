//! Turns words into a command. Parsing does no I/O, so it serves a batch's lines as well as argv.

use crate::{session::SessionName, tools::Tool};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use std::{ffi::OsString, str::FromStr};
use tabwire_protocol::{Code, Command, Error, Millis, Options, Result, TabId};

/// Lets an AI agent work in the Chrome that you are already logged in to
#[derive(Debug, Parser)]
#[command(name = "tabwire", bin_name = "tabwire", version, no_binary_name = true)]
pub struct Invocation {
    #[command(flatten)]
    pub globals: Globals,
    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Debug, Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process holds one command at a time")]
pub enum Verb {
    #[command(flatten)]
    Browser(Command),
    #[command(flatten)]
    Tool(Tool),
}

// The ids keep these apart from a command's own argument of the same name.
#[derive(Debug, Clone, Default, Args)]
pub struct Globals {
    /// Work in this session, with its own tabs and refs [env: TABWIRE_SESSION]
    #[arg(id = "--session", long = "session", global = true, value_name = "NAME")]
    pub session: Option<SessionName>,
    /// Use this connected browser; see `browsers` [env: TABWIRE_BROWSER]
    #[arg(id = "--browser", long = "browser", global = true, value_name = "NAME")]
    pub browser: Option<String>,
    /// Work in this tab of the session, such as t2
    #[arg(id = "--tab", long = "tab", global = true, value_name = "TAB")]
    pub tab: Option<TabId>,
    /// Print one JSON object: ok, data, page, error
    #[arg(id = "--json", long = "json", global = true)]
    pub json: bool,
    /// Give up after this long: 500 (ms), 5s, 2m [env: TABWIRE_TIMEOUT]
    #[arg(id = "--timeout", long = "timeout", global = true, value_name = "TIME")]
    pub timeout: Option<Millis>,
    /// Start a separate browser for this session, unless it has one
    #[arg(id = "--launch", long = "launch", global = true)]
    pub launch: bool,
    /// With --launch, show that browser's window
    #[arg(id = "--headed", long = "headed", global = true)]
    pub headed: bool,
    /// Do not wait for or show what an action changed
    #[arg(id = "--no-observe", long = "no-observe", global = true)]
    pub no_observe: bool,
    /// Show secrets in the clear; needs a full grant
    #[arg(id = "--reveal", long = "reveal", global = true)]
    pub reveal: bool,
    /// Accept a confirm, prompt or "Leave site?" that the action raises
    #[arg(id = "--accept-dialog", long = "accept-dialog", global = true)]
    pub accept_dialog: bool,
    /// Succeed without acting if the target is absent
    #[arg(id = "--if-present", long = "if-present", global = true)]
    pub if_present: bool,
}

impl Globals {
    /// Fills in what the flags left open. `TABWIRE_BROWSER` is read when a browser is chosen,
    /// since unlike the flag it never moves a session that already has one.
    pub fn with_environment(mut self) -> Result<Self> {
        if self.session.is_none() {
            self.session = variable("TABWIRE_SESSION")?;
        }
        if self.timeout.is_none() {
            self.timeout = variable("TABWIRE_TIMEOUT")?;
        }
        Ok(self)
    }

    pub fn session(&self) -> SessionName {
        self.session.clone().unwrap_or_default()
    }

    pub fn options(&self) -> Options {
        Options {
            session: self.session().to_string(),
            tab: self.tab,
            timeout: self.timeout,
            json: self.json,
            no_observe: self.no_observe,
            reveal: self.reveal,
            accept_dialog: self.accept_dialog,
            if_present: self.if_present,
        }
    }
}

fn variable<T: FromStr<Err = Error>>(name: &str) -> Result<Option<T>> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty());
    let parsed = value.map(|value| value.to_string_lossy().parse()).transpose();
    parsed.map_err(|error: Error| Error { message: format!("{name}: {error}"), ..error })
}

#[derive(Debug)]
pub enum Parsed {
    Run(Box<Invocation>),
    /// The help or the version was asked for.
    Help(String),
}

/// Parses the words that follow `tabwire`.
pub fn parse(words: &[impl Into<OsString> + Clone]) -> Result<Parsed> {
    let matches = Invocation::command().try_get_matches_from(words.iter().cloned());
    match matches.and_then(|mut matches| Invocation::from_arg_matches_mut(&mut matches)) {
        Ok(invocation) => Ok(Parsed::Run(Box::new(invocation))),
        Err(error)
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            Ok(Parsed::Help(error.to_string().trim_end().to_owned()))
        }
        Err(error) => {
            let text = error.to_string();
            let (message, hint) = text.split_once("\n\n").unwrap_or((&text, ""));
            Err(Error::new(Code::Usage, message.trim_start_matches("error: "), hint.trim()))
        }
    }
}

/// Whether words that did not parse still asked for their error as JSON.
pub fn asks_for_json(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == "--json")
}
