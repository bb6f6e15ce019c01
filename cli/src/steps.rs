//! Command lines that another command runs: those of `batch`, `run` and `watch`.

use crate::arguments::{self, Globals, Parsed, Verb};
use crate::{client::Client, print::Report, tools::Tool};
use tabwire_protocol::{Code, Error, Local, Result};

/// These are the user's to run, or choose the browser that the other lines work in.
const LONE_GROUPS: [&str; 3] = ["Set up", "Other programs", "Sessions"];

/// A line, parsed and ready to run.
pub struct Step {
    pub globals: Globals,
    pub verb: Verb,
}

/// Says where a line that cannot be run is.
pub fn refusal_at(place: &str, error: Error) -> Error {
    Error { message: format!("{place}: {error}; nothing was run"), ..error }
}

/// Parses the lines of one outer command.
pub struct Parser {
    pub outer: Globals,
    pub stdin_is_taken: bool,
}

impl Parser {
    /// A step that is one command.
    pub fn single(&mut self, words: &[String]) -> Result<Step> {
        let step = self.any(words)?;
        match step.verb {
            Verb::Tool(Tool::Batch(_) | Tool::Run(_)) => Err(not_here()),
            _ => Ok(step),
        }
    }

    /// A step that may have lines of its own.
    pub fn any(&mut self, words: &[String]) -> Result<Step> {
        let Parsed::Run(invocation) = arguments::parse(words)? else { return Err(not_here()) };
        let mut verb = invocation.verb;
        match &mut verb {
            Verb::Tool(Tool::Watch(_)) => return Err(not_here()),
            Verb::Tool(Tool::Flow(flow)) if flow.takes_ctrl_c() => return Err(not_here()),
            Verb::Tool(tool) if LONE_GROUPS.contains(&tool.group()) => return Err(not_here()),
            Verb::Tool(_) => {}
            Verb::Browser(command) => {
                if matches!(command.local(), Local::ReadText(input) if input.stdin)
                    && std::mem::replace(&mut self.stdin_is_taken, true)
                {
                    let hint = "Use --file or --env for this text.";
                    return Err(Error::new(Code::Usage, "standard input is already taken", hint));
                }
            }
        }
        Ok(Step { globals: self.outer.for_line(&invocation.globals)?, verb })
    }
}

fn not_here() -> Error {
    Error::new(Code::Usage, "this command cannot be run by another", "Run it by itself.")
}

impl Step {
    pub fn run(self, client: &Client) -> Report {
        let mut client = client.clone();
        client.globals = self.globals;
        self.verb.run(&mut client).unwrap_or_else(Report::from)
    }
}

/// Why a step failed, if it did. It never quotes the line, which may hold a secret.
pub fn failure(report: &Report) -> Option<Error> {
    let hint = "Look at the page with `tabwire snapshot`.";
    match &report.outcome {
        Ok(answer) if answer.holds => None,
        Ok(_) => Some(Error::new(Code::ExpectationFailed, "the check is false", hint)),
        Err(error) => Some(error.clone()),
    }
}

/// Whether nothing more can be done after this error, or the user wants nothing more done.
pub fn is_final(error: &Error) -> bool {
    matches!(error.code, Code::Paused | Code::Cancelled | Code::AmbiguousBrowser)
}
