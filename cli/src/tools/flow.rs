//! `flow save` and `flow record`.

use super::Run;
use crate::connection::{Feed, Piece};
use crate::flow::Draft;
use crate::print::{self, Report};
use crate::{caller, client::Client, files, home};
use clap::{Args, Subcommand, value_parser};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fs, thread};
use tabwire_protocol::commands::flows::{Amendment, Deed, Deeds, Witness};
use tabwire_protocol::{Code, Error, Result, text};

/// Write a flow from what this session did, or from what the user does
///
/// Elements are named by role, name and the text around them, so the flow outlasts a change of ids
/// and classes. Secrets become variables. `tabwire run FILE` replays it.
#[derive(Debug, Args)]
pub struct Flow {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Save the session's actions, waits and checks
    Save {
        /// The file to write [default: print the flow]
        file: Option<PathBuf>,
        /// Only this many of the latest steps
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
        last: Option<u32>,
    },
    /// Show the tab, and record the user until they press Done, or until Ctrl-C or --timeout (30m)
    Record {
        /// The file to write [default: print the flow]
        file: Option<PathBuf>,
        #[command(flatten)]
        until: Witness,
    },
}

impl Run for Flow {
    const EXAMPLES: &[&str] = &[
        "tabwire flow save refund.flow",
        "tabwire flow save --last 5",
        "tabwire flow record sign-in.flow --until-url /inbox",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        let (Action::Save { file, .. } | Action::Record { file, .. }) = &self.action;
        let file = file.clone().filter(|path| path != Path::new("-"));
        let is_recording = self.takes_ctrl_c();
        // Should this process be killed, the user's work so far is here.
        let partial =
            file.as_ref().filter(|_| is_recording).map(|it| it.with_added_extension("partial"));
        let draft = Draft::of(match self.action {
            Action::Save { last, .. } => done(client, last)?,
            Action::Record { until, .. } => {
                file.as_deref().map(files::writable).transpose()?;
                record(client, until, partial.as_deref())?
            }
        });
        if draft.steps == 0 {
            let hint = "A session's steps end with it, so save them before `tabwire close`.";
            return Err(Error::new(Code::NotFound, "there is no step to save", hint));
        }
        let mut report = Report::of(&draft)?;
        if let Some(path) = file {
            let path = files::save_as(&path, draft.text.as_bytes())?;
            partial.as_deref().map_or(Ok(()), home::remove_file)?;
            if let Ok(answer) = &mut report.outcome {
                answer.text = summary(&draft);
            }
            report.add_path(Ok(path));
            report.notes = draft.caveats;
        }
        Ok(report)
    }
}

impl Flow {
    /// A process cannot have Ctrl-C back once it has listened for it.
    pub fn takes_ctrl_c(&self) -> bool {
        matches!(self.action, Action::Record { .. })
    }
}

fn summary(draft: &Draft) -> String {
    let steps = text::count(draft.steps, "step");
    match &draft.variables[..] {
        [] => steps,
        names => format!("{steps}; a run needs {}", names.join(", ")),
    }
}

fn done(client: &mut Client, last: Option<u32>) -> Result<Vec<Deed>> {
    let mut history = client.call(Deeds {})?;
    let starts = (0..history.deeds.len()).rev().filter(|at| !history.deeds[*at].words.is_empty());
    match last.and_then(|last| starts.clone().nth(last as usize - 1)) {
        Some(start) => drop(history.deeds.drain(..start)),
        None if history.forgotten > 0 => {
            let steps = text::count(history.forgotten, "earlier step");
            let caveat = Some(format!("left out: {steps}, since the history is full"));
            history.deeds.insert(0, Deed { caveat, ..Deed::default() });
        }
        None => {}
    }
    Ok(history.deeds)
}

fn record(client: &mut Client, until: Witness, partial: Option<&Path>) -> Result<Vec<Deed>> {
    let (deeds, kept_feed) = (RefCell::new(Vec::new()), RefCell::new(None));
    let ended = client.stream(&until.into(), &|piece| match piece {
        Piece::Opened(feed) if caller::current().is_some() => drop(kept_feed.replace(Some(feed))),
        Piece::Opened(feed) => cancel_on_interrupt(feed),
        Piece::Text(json) => {
            if let Ok(Amendment { keep, deed }) = serde_json::from_str(&json) {
                let mut deeds = deeds.borrow_mut();
                deeds.truncate(keep);
                deeds.push(deed);
                // If this fails, the last write will too, and say why.
                _ = partial.map(|path| fs::write(path, Draft::of(deeds.clone()).text));
            }
        }
    });
    let outcome = ended.and_then(|reply| {
        reply.notes.iter().for_each(|note| print::note(note));
        reply.outcome
    });
    let deeds = deeds.into_inner();
    let kept = match outcome {
        // The user has said no, to the recording or to agents altogether.
        Err(error) if matches!(error.code, Code::Denied | Code::Paused) => Err(error),
        Err(error) if error.code == Code::NoTab => {
            Err(Error { hint: "Run `tabwire attach` or `tabwire open URL` first.".into(), ..error })
        }
        // The first step is only the page that it began on.
        Err(error) if deeds.len() < 2 => Err(error),
        Err(error) if error.code != Code::Cancelled => {
            print::note(&format!("the recording ended early: {error}"));
            Ok(deeds)
        }
        _ => Ok(deeds),
    };
    if kept.is_err() {
        partial.map_or(Ok(()), home::remove_file)?;
    }
    kept
}

/// Has Ctrl-C end the recording, and not the process that is to write it.
fn cancel_on_interrupt(feed: Feed) {
    let (is_listening, wait) = std::sync::mpsc::channel::<()>();
    thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let interrupted = async {
            let (heard, ()) =
                tokio::join!(biased; tokio::signal::ctrl_c(), async { drop(is_listening) });
            heard
        };
        if runtime.and_then(|runtime| runtime.block_on(interrupted)).is_err() {
            std::mem::forget(feed);
        }
    });
    _ = wait.recv();
}
