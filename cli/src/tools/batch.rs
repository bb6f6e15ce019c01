//! `batch`.

use super::Run;
use crate::arguments::{self, Globals, Parsed, Verb};
use crate::{client::Client, files, print::Report};
use clap::Args;
use serde::Serialize;
use serde_json::value::to_raw_value;
use tabwire_protocol::{Answer, Code, Command, Error, Local, Result};

/// Run several commands over one connection, and stop at the first that fails
///
/// Each argument, or with none each line of standard input, is a command without the word
/// `tabwire`, quoted as in a shell. Blank lines and lines that start with # are skipped. All are
/// checked before any runs. With --json, `data.results` has each command's own object.
#[derive(Debug, Args)]
pub struct Batch {
    /// Command lines without the word `tabwire`, such as `fill @e3 'desk lamp'`
    #[arg(value_name = "COMMAND")]
    commands: Vec<String>,
    // Other tools need this flag to do what happens here anyway.
    #[arg(long, hide = true)]
    bail: bool,
}

struct Step {
    /// As in "line 3" or "command 3".
    place: String,
    globals: Globals,
    command: Command,
}

#[derive(Serialize)]
struct Results<T> {
    completed: usize,
    total: usize,
    results: Vec<T>,
}

impl Run for Batch {
    const EXAMPLES: &[&str] =
        &["tabwire batch 'open example.com' 'snapshot -i'", "tabwire batch < steps.txt"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let outer = client.globals.clone();
        let steps = self.steps(&outer)?;
        let total = steps.len();
        let (mut reports, mut completed, mut failure) = (Vec::new(), 0, None);
        for Step { place, globals, command } in steps {
            client.globals = globals;
            let mut report = client.run(command).unwrap_or_else(Report::from);
            failure = stop_at(&report, &place, completed, total);
            if outer.json {
                report.notes.drain(..).for_each(|note| crate::print::note(&note));
                reports.push(report);
            } else {
                report.print_all_but_error()?;
            }
            if failure.is_some() {
                break;
            }
            completed += 1;
        }
        client.globals = outer;

        let results = reports.iter().map(Report::json).collect();
        let data =
            Some(to_raw_value(&Results { completed, total, results }).map_err(Error::internal)?);
        let page = reports.pop().and_then(|last| last.page);
        Ok(match failure {
            Some(error) => Report { partial: data, page, ..error.into() },
            None => Report { page, ..Answer { text: String::new(), data, holds: true }.into() },
        })
    }
}

impl Batch {
    fn steps(self, outer: &Globals) -> Result<Vec<Step>> {
        let from_stdin = self.commands.is_empty();
        let (unit, lines) = if from_stdin {
            ("line", files::read_text(None)?.lines().map(str::to_owned).collect())
        } else {
            ("command", self.commands)
        };
        let mut steps = Vec::new();
        let mut stdin_is_taken = from_stdin;
        for (number, line) in (1..).zip(lines.iter().map(|line| line.trim())) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let place = format!("{unit} {number}");
            let (globals, command) =
                parse_line(line, outer, &mut stdin_is_taken).map_err(|error| Error {
                    message: format!("{place}: {error}; nothing was run"),
                    ..error
                })?;
            steps.push(Step { place, globals, command });
        }
        if steps.is_empty() {
            let hint = "Give commands as arguments, or as lines of standard input.";
            return Err(Error::new(Code::Usage, "the batch is empty", hint));
        }
        Ok(steps)
    }
}

fn parse_line(
    line: &str,
    outer: &Globals,
    stdin_is_taken: &mut bool,
) -> Result<(Globals, Command)> {
    let words = arguments::split(line)?;
    let words = words.strip_prefix(&["tabwire".to_owned()]).unwrap_or(&words);
    if let Parsed::Run(invocation) = arguments::parse(words)?
        && let Verb::Browser(mut command) = invocation.verb
    {
        if matches!(command.local(), Local::ReadText(input) if input.stdin)
            && std::mem::replace(stdin_is_taken, true)
        {
            let hint = "Use --file or --env for this text.";
            return Err(Error::new(Code::Usage, "standard input is already taken", hint));
        }
        return Ok((outer.for_line(&invocation.globals)?, command));
    }
    Err(Error::new(
        Code::Usage,
        "a batch only runs commands that work in the browser",
        "Run this one by itself.",
    ))
}

/// The batch's own error, if this report ends it. It never quotes the line, which may hold a secret.
fn stop_at(report: &Report, place: &str, completed: usize, total: usize) -> Option<Error> {
    let cause = match &report.outcome {
        Ok(answer) if answer.holds => return None,
        Ok(_) => Error::new(
            Code::ExpectationFailed,
            "the check is false",
            "Look at the page with `tabwire snapshot`.",
        ),
        Err(error) => error.clone(),
    };
    let message = format!("batch stopped at {place}, with {completed} of {total} done: {cause}");
    Some(Error { message, ..cause })
}
