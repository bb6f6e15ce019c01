//! Turns words into a command. Parsing does no I/O, so it serves a batch's lines as well as argv.

use crate::home::{self, Home};
use crate::session::{Pin, SessionName};
use crate::{client::Client, config::Defaults, print::Report};
use crate::{help, spellings, tools::Tool};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use std::{ffi::OsString, str::FromStr};
use tabwire_protocol::text::collapse;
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

impl Verb {
    pub fn run(self, client: &mut Client) -> Result<Report> {
        match self {
            Self::Browser(command) => client.run(command),
            Self::Tool(tool) => tool.run(client),
        }
    }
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
    /// How long a managed browser outlives its last command.
    #[arg(skip)]
    pub idle: Option<Millis>,
    /// The browser for a session that has none yet. Unlike the flag, it never moves one.
    #[arg(skip)]
    pub preferred_browser: Option<String>,
    /// The secret variables in a flow's line.
    #[arg(skip)]
    pub secrets: Vec<tabwire_protocol::word::Secret>,
}

impl Globals {
    /// Fills in what the flags left open, from the environment and then from the user's defaults.
    pub fn with_defaults(mut self, defaults: Defaults, home: &Home, verb: &Verb) -> Result<Self> {
        if self.session.is_none() {
            let named = variable("TABWIRE_SESSION")?.or(defaults.session);
            self.session = named.or_else(SessionName::of_runner);
        }
        if self.timeout.is_none() {
            self.timeout = variable("TABWIRE_TIMEOUT")?.or(defaults.timeout);
        }
        self.idle = variable("TABWIRE_IDLE")?.or(defaults.idle);
        let preferred = std::env::var("TABWIRE_BROWSER").ok().filter(|name| !name.is_empty());
        // A server that is given no session does not join the default one in its profile.
        let is_new = self.session.is_none() && matches!(verb, Verb::Tool(Tool::Mcp(_)));
        let pin = || home::load(&home.pin(&self.session()));
        let is_in_a_profile = || !is_new && matches!(pin(), Ok(Some(Pin::Profile { .. })));
        let has_a_browser = || self.browser.is_some() || preferred.is_some() || is_in_a_profile();
        self.launch |= defaults.launch && !has_a_browser();
        self.headed |= defaults.headed && self.launch;
        self.preferred_browser = preferred.or(defaults.browser);
        Ok(self)
    }

    /// The flags for one line of a batch: its own, and otherwise the batch's.
    pub fn for_line(&self, line: &Self) -> Result<Self> {
        if line.session.is_some() || line.browser.is_some() || line.launch || line.json {
            let message = "--session, --browser, --launch and --json cannot go on a single line";
            return Err(Error::new(Code::Usage, message, "Give them to the outer command."));
        }
        Ok(Self {
            tab: line.tab.or(self.tab),
            timeout: line.timeout.or(self.timeout),
            no_observe: line.no_observe || self.no_observe,
            reveal: line.reveal || self.reveal,
            accept_dialog: line.accept_dialog || self.accept_dialog,
            if_present: line.if_present || self.if_present,
            ..self.clone()
        })
    }

    // clap does not check its own rules between flags on either side of the verb.
    fn check(&self) -> Result<()> {
        let (message, hint) = match self {
            Self { headed: true, launch: false, .. } => {
                ("--headed needs --launch", "Add --launch.")
            }
            Self { launch: true, browser: Some(_), .. } => {
                ("--launch and --browser name different browsers", "Give only one of them.")
            }
            _ => return Ok(()),
        };
        Err(Error::new(Code::Usage, message, hint))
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
            secrets: self.secrets.clone(),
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
    if words.is_empty() {
        return Ok(Parsed::Help(help::overview()));
    }
    let words: Vec<OsString> = words.iter().cloned().map(Into::into).collect();
    let parsed = parse_as_spelled(&words).or_else(|error| {
        let respelled =
            error.use_stderr().then(|| spellings::respell(&Invocation::command(), &words));
        respelled.flatten().map_or(Err(error), |words| parse_as_spelled(&words))
    });
    match parsed {
        Ok(invocation) => invocation.globals.check().map(|()| Parsed::Run(Box::new(invocation))),
        Err(error) if error.use_stderr() => Err(usage_error(&error)),
        Err(text) => Ok(Parsed::Help(text.to_string().trim_end().to_owned())),
    }
}

/// Parses words that tabwire itself has put together, as a command for the browser.
pub fn browser_command(words: &[impl Into<OsString> + Clone]) -> Result<Command> {
    if let Parsed::Run(invocation) = parse(words)?
        && let Verb::Browser(command) = invocation.verb
    {
        return Ok(command);
    }
    Err(Error::internal("these words are not a command for the browser"))
}

/// The grammar with only the verb that `words` seem to name. clap copies each global flag into
/// every verb, which with all of them takes longer than the command does.
fn grammar_of_verb(words: &[OsString]) -> Option<clap::Command> {
    let name = words.iter().filter_map(|word| word.to_str()).find(|w| Verb::has_subcommand(w))?;
    let add_group = Command::grammar_around(name).unwrap_or(Tool::augment_subcommands);
    let verb = add_group(clap::Command::new("tabwire")).find_subcommand(name)?.clone();
    let root = clap::Command::new("tabwire").no_binary_name(true).subcommand_required(true);
    Some(Globals::augment_args(root).subcommand(verb))
}

fn parse_as_spelled(words: &[OsString]) -> Result<Invocation, clap::Error> {
    let attempt = |grammar: clap::Command| {
        Invocation::from_arg_matches_mut(&mut grammar.try_get_matches_from(words)?)
    };
    if let Some(Ok(invocation)) = grammar_of_verb(words).map(attempt) {
        return Ok(invocation);
    }
    // The help is only put together when it is asked for.
    attempt(Invocation::command()).or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp => attempt(help::grammar()),
        _ => Err(error),
    })
}

/// clap writes paragraphs: the fault, any tips, the usage, and a pointer to the help.
fn usage_error(error: &clap::Error) -> Error {
    let text = error.to_string();
    let Some(text) =
        text.strip_prefix("error: ").filter(|_| error.kind() != ErrorKind::MissingSubcommand)
    else {
        let usage = text.split("\n\n").find(|part| part.starts_with("Usage:")).unwrap_or_default();
        let hint = format!("{}. Add --help to see the choices.", collapse(usage));
        return Error::new(Code::Usage, "the command is incomplete", hint);
    };
    let mut paragraphs = text.split("\n\n").map(collapse);
    let message = paragraphs.next().unwrap_or_default();
    let advice = paragraphs.filter(|part| !part.starts_with("For more information"));
    let advice: String = advice.map(|part| part.replace("tip: ", "") + ". ").collect();
    Error::new(Code::Usage, message, advice + "Add --help for more.")
}

/// Whether words that did not parse still asked for their error as JSON.
pub fn asks_for_json(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == "--json")
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabwire_protocol::lines::split;

    fn globals(line: &str) -> Result<Globals> {
        match parse(&split(line)?)? {
            Parsed::Run(invocation) => Ok(invocation.globals),
            Parsed::Help(text) => panic!("{text}"),
        }
    }

    #[test]
    fn global_flags_go_anywhere() {
        for line in ["--session a --timeout 5s open x", "open --session a x --timeout=5000"] {
            let options = globals(line).unwrap().options();
            assert_eq!((options.session.as_str(), options.timeout), ("a", Some(Millis(5000))));
        }
        assert!(globals("--headed open x --launch").unwrap().headed);
    }

    #[test]
    fn wrong_words_are_usage_errors_with_a_hint() {
        let lines =
            ["opne x", "open", "open x y", "open x --bogus", "--json", "extension", "open 'x"];
        for line in lines.into_iter().chain(["--headed status", "--launch status --browser b"]) {
            let error = globals(line).unwrap_err();
            assert_eq!(error.code, Code::Usage, "{line}");
            assert!(!error.hint.is_empty() && !error.message.contains('\n'), "{error:?}");
        }
        assert!(globals("opne x").unwrap_err().hint.contains("'open'"));
    }
}
