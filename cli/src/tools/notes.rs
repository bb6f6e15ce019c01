//! `notes`: what one agent learned of a site, for the next.

use super::Run;
use crate::notebook::{Note, Notebook};
use crate::{arguments::Verb, client::Client, files, print::Report, site::Site};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use std::{fmt, fs, path::PathBuf};
use tabwire_protocol::commands::sessions::Status;
use tabwire_protocol::{Code, Error, Output, Result, flow::Flow, text, word::Word};

/// Every later agent pays for a note in tokens.
const MOST_CHARACTERS: usize = 4_000;

/// Keep dated notes and flows for a site, on this computer; `open` says when a site has some
#[derive(Debug, Args)]
pub struct Notes {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Keep a note. Every session can read it, so put no secret in it
    Add {
        /// What the next agent should know, or what the flow does
        #[arg(required_unless_present = "flow")]
        text: Option<String>,
        /// A name or an address [default: that of the session's page]
        #[arg(long)]
        site: Option<Site>,
        /// Keep a copy of this flow with it
        #[arg(long, value_name = "FILE")]
        flow: Option<PathBuf>,
    },
    /// Print a site's notes, or every site's
    List {
        /// A name or an address
        #[arg(id = "SITE")]
        named: Option<Site>,
        #[arg(long, hide = true, conflicts_with = "SITE")]
        site: Option<Site>,
    },
    /// Print the notes whose site, text or flow has all these words, in any case; exits 1 on none
    Search {
        #[arg(required = true)]
        words: Vec<String>,
        /// Only this site's
        #[arg(long)]
        site: Option<Site>,
    },
    /// Delete notes, with their flows
    Remove {
        /// As `notes list` prints them
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

impl Run for Notes {
    const EXAMPLES: &[&str] = &[
        "tabwire notes add 'Export is under Account > Data, and takes a minute'",
        "tabwire notes add 'Download last month' --flow export.flow --site shop.example",
        "tabwire notes list shop.example",
        "tabwire notes search export",
        "tabwire notes remove n4f9a01c2e7",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        let notebook = Notebook::of(&client.home);
        match self.action.unwrap_or(Action::List { named: None, site: None }) {
            Action::Add { text, site, flow } => {
                let name = flow
                    .as_ref()
                    .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
                let text = checked(text.or(name).unwrap_or_default())?;
                let flow = flow.map(|path| files::read_text(Some(&path))).transpose()?;
                flow.as_deref().map(check_flow).transpose()?;
                let site = site.map_or_else(|| current_site(client), Ok)?;
                Report::of(&Added(notebook.add(&site, text, flow.as_deref())?))
            }
            Action::List { named, site } => {
                Report::of(&Listing(notebook.list(named.or(site).as_ref())?))
            }
            Action::Search { words, site } => {
                let mut notes = notebook.list(site.as_ref())?;
                let words = words.join(" ");
                notes.retain(|note| has_all(note, &words));
                if notes.is_empty() {
                    let message = format!("no note has \"{}\"", text::inline(&words, 80));
                    return Err(Error::new(
                        Code::NotFound,
                        message,
                        "Try fewer words, or `tabwire notes list`.",
                    ));
                }
                Report::of(&Listing(notes))
            }
            Action::Remove { ids } => remove(&notebook, &ids),
        }
    }
}

fn checked(text: String) -> Result<String> {
    let text = text.trim().replace("\r\n", "\n");
    if (1..=MOST_CHARACTERS).contains(&text.chars().count()) {
        return Ok(text);
    }
    let message = format!("a note is 1 to {MOST_CHARACTERS} characters");
    Err(Error::new(Code::Usage, message, "Say it briefly, or split it."))
}

fn current_site(client: &mut Client) -> Result<Site> {
    let page = if client.has_session() { client.call(Status {})?.current } else { None };
    page.and_then(|page| Site::of(&page.url.parse().ok()?)).ok_or_else(|| {
        Error::new(
            Code::Usage,
            "the session is on no site",
            "Name one with --site, or open it first.",
        )
    })
}

fn has_all(note: &Note, words: &str) -> bool {
    let flow = note.flow.as_ref().and_then(|path| fs::read_to_string(path).ok());
    let whole = format!("{} {} {}", note.site, note.text, flow.unwrap_or_default()).to_lowercase();
    words.to_lowercase().split_whitespace().all(|word| whole.contains(word))
}

fn remove(notebook: &Notebook, ids: &[String]) -> Result<Report> {
    let mut notes = notebook.list(None)?;
    let is_named = |note: &Note, id: &String| note.id.eq_ignore_ascii_case(id.trim());
    if let Some(id) = ids.iter().find(|id| !notes.iter().any(|note| is_named(note, id))) {
        let message = format!("there is no note {}; nothing was removed", text::inline(id, 40));
        return Err(Error::new(Code::NotFound, message, "`tabwire notes list` shows the ids."));
    }
    notes.retain(|note| ids.iter().any(|id| is_named(note, id)));
    notes.iter().try_for_each(|note| notebook.remove(note))?;
    Ok(Report::text(format!("removed {}", text::count(notes.len(), "note"))))
}

#[derive(Serialize, Deserialize)]
struct Added(Note);

impl Output for Added {}

impl fmt::Display for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "added {} to {}", self.0.id, self.0.site)?;
        write_flow(f, &self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Listing(Vec<Note>);

impl Output for Listing {}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("no notes");
        }
        for (index, notes) in self.0.chunk_by(|a, b| a.site == b.site).enumerate() {
            write!(f, "{}{}", if index > 0 { "\n" } else { "" }, notes[0].site)?;
            for note in notes {
                let day = note.added.split('T').next().unwrap_or_default();
                // An agent may have copied it from a page, so it is printed as a page's text is.
                write!(f, "\n- {} {day} {}", note.id, text::indented(&note.text).trim_start())?;
                write_flow(f, note)?;
            }
        }
        Ok(())
    }
}

/// A line cannot be checked whole until its variables have values.
fn check_flow(text: &str) -> Result<()> {
    let flow = Flow::parse(text).map_err(|(line, cause)| Error {
        message: format!("line {line} of the flow: {}", cause.message),
        ..cause
    })?;
    let is_a_verb = |word: &Word| word.as_text().is_some_and(Verb::has_subcommand);
    if flow.lines.iter().flat_map(|line| &line.words).any(is_a_verb) {
        return Ok(());
    }
    let hint = "Give a flow, such as `tabwire flow save` writes.";
    Err(Error::new(Code::Usage, "the file has no command in it", hint))
}

fn write_flow(f: &mut fmt::Formatter<'_>, note: &Note) -> fmt::Result {
    let Some(path) = &note.flow else { return Ok(()) };
    write!(f, "\n  flow: tabwire run {}", shell_words::quote(&path.to_string_lossy()))
}
