//! `batch`.

use super::Run;
use crate::steps::{self, Parser, Step};
use crate::{arguments::Globals, client::Client, files, print::Report};
use clap::Args;
use serde::Serialize;
use tabwire_protocol::{Code, Error, Result, lines};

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
        let steps = self.steps(&client.globals)?;
        let total = steps.len();
        let (mut reports, mut completed, mut failure) = (Vec::new(), 0, None);
        for (place, step) in steps {
            let mut report = step.run(client);
            failure = steps::failure(&report).map(|cause| Error {
                message: format!(
                    "batch stopped at {place}, with {completed} of {total} done: {cause}"
                ),
                ..cause
            });
            if client.globals.json {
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
        let results = reports.iter().map(Report::json).collect();
        let whole = Report::of_steps(&Results { completed, total, results }, failure)?;
        Ok(Report { page: reports.pop().and_then(|last| last.page), ..whole })
    }
}

impl Batch {
    /// Each with its place, as in "line 3" or "command 3".
    fn steps(self, outer: &Globals) -> Result<Vec<(String, Step)>> {
        let from_stdin = self.commands.is_empty();
        let (unit, lines) = if from_stdin {
            ("line", files::read_text(None)?.lines().map(str::to_owned).collect())
        } else {
            ("command", self.commands)
        };
        let mut parser = Parser { outer: outer.clone(), stdin_is_taken: from_stdin };
        let mut parsed = Vec::new();
        for (number, line) in lines::numbered(lines.iter().map(String::as_str)) {
            let place = format!("{unit} {number}");
            let step = lines::words_of(line).and_then(|words| parser.single(&words));
            let step = step.map_err(|error| steps::refusal_at(&place, error))?;
            parsed.push((place, step));
        }
        if parsed.is_empty() {
            let hint = "Give commands as arguments, or as lines of standard input.";
            return Err(Error::new(Code::Usage, "the batch is empty", hint));
        }
        Ok(parsed)
    }

    pub fn reads_stdin(&self) -> bool {
        self.commands.is_empty()
    }
}
