//! `extract`, `scrape`, and selectors that measure.

mod fields;
mod lists;
mod scrape;
mod tables;

use tabwire_harness::{Line, Outcome, Rig, Value};

/// The rows that a command prints with `--format json`.
#[track_caller]
fn rows_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

/// What a command prints under its one column's name, with a space between rows.
fn column_of(outcome: &Outcome) -> String {
    outcome.stdout.lines().skip(1).collect::<Vec<_>>().join(" ")
}

/// Runs a command that must succeed, for what it says on both streams.
#[track_caller]
fn done(t: &Rig, line: impl Line) -> Outcome {
    let outcome = t.run(line);
    outcome.ok();
    outcome
}

fn loaded(t: &Rig) {
    t.tab("/page/").wait_for("document.readyState === 'complete'");
}
