//! `watch`.

use super::{Run, Tool};
use crate::arguments::{Globals, Verb};
use crate::print::{self, Report};
use crate::steps::{self, Parser, Step};
use crate::{caller, client::Client, diversion, flow::outcome, home};
use clap::{Args, value_parser};
use regex_lite::Regex;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use std::time::{Duration, Instant};
use std::{path::PathBuf, sync::LazyLock};
use tabwire_protocol::{Code, Error, Millis, Result, text};

const SHORTEST_PAUSE: Millis = Millis(50);
/// After this long, a diff of two huge outputs settles for more lines than it needs.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// What differs from run to run of the same page: refs, and the names of a flow's screenshots.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m) ?\[ref=e\d+\]|\(@e\d+\)|^screenshot: .*$").expect("a valid pattern")
});

/// Repeat a command, and print only what changes
///
/// The first output is printed whole. After that a changed line of output is printed as it is, and
/// longer output as its `-` and `+` lines; the time of each change goes to standard error. A
/// failure is a change like any other. With --json, each change is one object on a line.
#[derive(Debug, Args)]
pub struct Watch {
    /// The time from one run's start to the next's
    #[arg(long, value_name = "TIME", default_value = "30s")]
    every: Millis,
    /// Stop after this many runs
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Stop when the output holds this, or a line matches it if it has a *; exit 1 if none does
    #[arg(long, value_name = "PATTERN")]
    until: Option<String>,
    /// Stop at the first change; exit 1 if there is none
    #[arg(long, conflicts_with = "until")]
    until_change: bool,
    /// Reload the page before each run but the first
    #[arg(long)]
    reload: bool,
    /// The command, without the word `tabwire`
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<String>,
}

/// What one run came to.
#[derive(Serialize)]
struct Sample {
    run: u32,
    time: String,
    output: String,
    error: Option<Error>,
    /// The error, or that a check was false.
    #[serde(skip)]
    failure: Option<Error>,
    #[serde(skip)]
    screenshots: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Tally {
    runs: u32,
    changes: u32,
}

impl Run for Watch {
    const EXAMPLES: &[&str] = &[
        "tabwire watch --every 10s --until Shipped -- get text '#status'",
        "tabwire watch --reload --until-change -- read --main",
        "tabwire watch --every 5m --count 12 -- run health.flow",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        self.check(&client.globals)?;
        let mut tally = Tally { runs: 0, changes: 0 };
        let mut last: Option<Sample> = None;
        let failure = loop {
            let next = Instant::now() + Duration::from(self.every);
            tally.runs = tally.runs.saturating_add(1);
            let sample = self.sample(client, tally.runs)?;
            if sample.error.as_ref().is_some_and(|error| ends_a_watch(error, last.is_none())) {
                break sample.error;
            }
            if last.as_ref().is_none_or(|last| last.gist() != sample.gist()) {
                tally.changes += u32::from(last.is_some());
                sample.print(last.as_ref(), client.globals.json)?;
            } else if self.count != Some(tally.runs) {
                // A flow that fails all night must not fill the disk with one picture.
                sample.screenshots.iter().try_for_each(|path| home::remove_file(path))?;
            }
            if self.is_over(&sample, &tally) || print::reader_has_left() {
                break None;
            }
            if self.count == Some(tally.runs) {
                break self.unmet(tally.runs).or(sample.failure);
            }
            last = Some(sample);
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
        };
        Report::of_steps(&tally, failure)
    }
}

impl Watch {
    fn check(&self, outer: &Globals) -> Result<()> {
        let verb = self.step(&self.command, outer)?.verb;
        let is_a_picture =
            matches!(&verb, Verb::Browser(command) if crate::files::is_screenshot(command));
        let reads_stdin = match verb {
            Verb::Tool(Tool::Batch(batch)) => batch.reads_stdin(),
            Verb::Tool(Tool::Run(run)) => run.reads_stdin(),
            _ => false,
        };
        let (message, hint) = if self.every < SHORTEST_PAUSE {
            (format!("--every is at least {SHORTEST_PAUSE}"), "Give a unit, as in --every 30s.")
        } else if reads_stdin {
            ("standard input cannot be read again".to_owned(), "Put the commands in a flow.")
        } else if is_a_picture && self.until_change {
            (
                "a screenshot prints only its file's name".to_owned(),
                "Watch `diff screenshot -b FILE`.",
            )
        } else if self.count.is_none() && caller::current().is_some() {
            ("a watch over MCP must have an end".to_owned(), "Give a count.")
        } else {
            return Ok(());
        };
        Err(Error::new(Code::Usage, message, hint))
    }

    /// Changes are found in text, whatever form they are printed in.
    fn step(&self, words: &[String], outer: &Globals) -> Result<Step> {
        let words = words.trim_prefix(&["tabwire".to_owned()]);
        Parser { outer: Globals { json: false, ..outer.clone() }, stdin_is_taken: true }.any(words)
    }

    fn sample(&self, client: &Client, run: u32) -> Result<Sample> {
        let step = self.step(&self.command, &client.globals)?;
        let mut reload = self.step(&["reload".to_owned()], &client.globals)?;
        reload.globals.tab = step.globals.tab;
        let is_a_flow = matches!(step.verb, Verb::Tool(Tool::Run(_)));
        let reloaded = (self.reload && run > 1).then(|| reload.run(client));
        let (report, mut output) = match reloaded.filter(|report| report.outcome.is_err()) {
            Some(failed) => (failed, String::new()),
            None => diversion::collecting(|| step.run(client)),
        };
        output += report.outcome.as_ref().map_or("", |answer| &answer.text);
        output.truncate(output.trim_end_matches('\n').len());
        let time = jiff::Timestamp::now().strftime("%FT%TZ").to_string();
        // The same remarks would come with every run.
        print::progress(&report.notes.join("\n"));
        let screenshots = if is_a_flow { outcome::screenshots(&report) } else { Vec::new() };
        let failure = steps::failure(&report);
        Ok(Sample { run, time, output, error: report.outcome.err(), failure, screenshots })
    }

    fn is_over(&self, sample: &Sample, tally: &Tally) -> bool {
        let holds = |pattern: &String| {
            let mut texts = sample.output.lines().chain([sample.output.as_str()]);
            sample.error.is_none() && texts.any(|text| text::matches_pattern(text, pattern))
        };
        self.until.as_ref().is_some_and(holds) || self.until_change && tally.changes > 0
    }

    fn unmet(&self, runs: u32) -> Option<Error> {
        let what = match &self.until {
            Some(pattern) => format!("no output matched \"{}\"", text::inline(pattern, 100)),
            None if self.until_change => "nothing changed".to_owned(),
            None => return None,
        };
        let message = format!("{what} in {}", text::count(runs as usize, "run"));
        let hint = "Watch for longer, with --reload if the page does not update itself.";
        Some(Error::new(Code::ExpectationFailed, message, hint))
    }
}

/// A page or a browser that goes away may come back, but not one that was never there.
fn ends_a_watch(error: &Error, is_first: bool) -> bool {
    use Code::*;
    steps::is_final(error)
        || matches!(error.code, Usage | InvalidSelector | Denied | OutcomeUnknown | NoTab | TabGone)
        || matches!(error.code, UnknownRef | StaleRef)
        || is_first && matches!(error.code, NoBrowser | Io)
}

impl Sample {
    /// All that it says.
    fn text(&self) -> String {
        let error = self.error.iter().map(|error| format!("error: {error}"));
        let parts = [self.output.clone()].into_iter().filter(|output| !output.is_empty());
        parts.chain(error).collect::<Vec<_>>().join("\n")
    }

    fn gist(&self) -> String {
        INCIDENTAL.replace_all(&self.text(), "").into_owned()
    }

    fn print(&self, last: Option<&Self>, json: bool) -> Result<()> {
        if json {
            return print::line(&serde_json::to_string(self).map_err(Error::internal)?);
        }
        let Some(last) = last else { return print::line(&self.text()) };
        print::note(&format!("{} changed, in run {}", self.time, self.run));
        print::line(&self.changes_since(last))
    }

    fn changes_since(&self, last: &Self) -> String {
        let (before, now) = (last.text(), self.text());
        if !before.contains('\n') && !now.contains('\n') {
            return now;
        }
        let lines = |text: &str| -> Vec<String> { text.lines().map(str::to_owned).collect() };
        let gist = |line: &String| INCIDENTAL.replace_all(line, "").into_owned();
        let (before, now) = (lines(&before), lines(&now));
        let gists = [&before, &now].map(|lines| lines.iter().map(gist).collect::<Vec<_>>());
        let [old, new] =
            gists.each_ref().map(|it| it.iter().map(String::as_str).collect::<Vec<_>>());
        let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(&old, &new);
        let changed = diff.iter_all_changes().filter_map(|change| match change.tag() {
            ChangeTag::Equal => None,
            ChangeTag::Delete => Some(format!("- {}", before[change.old_index()?])),
            ChangeTag::Insert => Some(format!("+ {}", now[change.new_index()?])),
        });
        changed.collect::<Vec<_>>().join("\n")
    }
}
