//! `session`, and `close --all`.

use super::Run;
use crate::connection::Connection;
use crate::managed::Managed;
use crate::session::{Pin, SessionName};
use crate::{client::Client, discovery, home, print::Report};
use clap::{Args, Subcommand};
use std::fs;
use tabwire_protocol::commands::sessions::{Close, Roster, SessionList};
use tabwire_protocol::{Options, Result};

/// Print this session's name, or list or close sessions
///
/// A session is one agent's tabs and refs. Its name comes from --session, TABWIRE_SESSION, or the
/// conversation that Claude Code, Codex or Cursor runs the command for; otherwise it is `default`.
#[derive(Debug, Args)]
pub struct Session {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// List the sessions that have tabs, in every browser
    List,
    /// End a session and close its tabs [default: this one]
    Close { name: Option<SessionName> },
}

impl Run for Session {
    const EXAMPLES: &[&str] =
        &["tabwire session", "tabwire session list", "tabwire session close orders"];

    fn run(self, client: &mut Client) -> Result<Report> {
        match self.action {
            None => Ok(Report::text(client.globals.session().to_string())),
            Some(Action::List) => {
                let mut connections = personal_browsers(client)?;
                for managed in managed_browsers(client)? {
                    connections.extend(managed.connect()?);
                }
                let mut sessions = Vec::new();
                for mut connection in connections {
                    sessions.extend(connection.ask(Options::default(), Roster {})?.0);
                }
                Report::of(&SessionList(sessions))
            }
            Some(Action::Close { name }) => {
                let mut globals = client.globals.clone();
                globals.session = name.or(globals.session);
                Client::new(client.home.clone(), globals).run(Close { all: false }.into())
            }
        }
    }
}

pub fn close_all(client: &Client) -> Result<Report> {
    let Client { home, globals, .. } = client;
    let mut lines = Vec::new();
    for managed in managed_browsers(client)? {
        managed.stop()?;
        lines.push(format!("closed session {} and its browser", managed.session()));
    }
    let mut emptied = Vec::new();
    for mut connection in personal_browsers(client)? {
        lines.push(connection.ask(globals.options(), Close { all: true })?);
        emptied.push(connection.endpoint.id().to_owned());
    }
    // A session whose browser is away may still have tabs there, so it stays tied to it.
    for pin in fs::read_dir(home.pins()).into_iter().flatten().flatten().map(|entry| entry.path()) {
        match home::load(&pin) {
            Ok(Some(Pin::Profile { id, .. })) if emptied.contains(&id) => home::remove_file(&pin)?,
            Ok(Some(Pin::Managed)) if globals.browser.is_none() => home::remove_file(&pin)?,
            _ => {}
        }
    }
    lines.retain(|line| !line.is_empty());
    Ok(Report::text(if lines.is_empty() { "no sessions".to_owned() } else { lines.join("\n") }))
}

fn personal_browsers(client: &Client) -> Result<Vec<Connection>> {
    match &client.globals.browser {
        Some(name) => Ok(vec![discovery::choose(&client.home, Some(name))?]),
        None => discovery::connect_all(&client.home),
    }
}

fn managed_browsers(client: &Client) -> Result<Vec<Managed>> {
    if client.globals.browser.is_some() { Ok(Vec::new()) } else { Managed::all(&client.home) }
}
