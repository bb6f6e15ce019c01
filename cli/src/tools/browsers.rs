//! `browsers`.

use super::Run;
use crate::connection::Connection;
use crate::{client::Client, discovery, home, managed::Managed, print::Report, session::Pin};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use std::fmt;
use tabwire_protocol::commands::sessions::{BrowserName, Rename};
use tabwire_protocol::{Code, Error, Output, Result, text::inline};

/// List the connected browser profiles, or rename one
///
/// With several connected, a session's first command needs --browser and one of these names or
/// ids. The session then stays with that profile until `close`.
#[derive(Debug, Args)]
pub struct Browsers {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Give a profile another name; with several connected, say which with --browser
    Rename { name: BrowserName },
}

#[derive(Debug, Serialize, Deserialize)]
struct Listing(Vec<Listed>);

#[derive(Debug, Serialize, Deserialize)]
struct Listed {
    name: String,
    id: String,
    version: String,
    /// For a managed browser, the one session that can use it.
    managed_for: Option<String>,
    /// Whether this session works in it.
    current: bool,
}

impl Run for Browsers {
    const EXAMPLES: &[&str] =
        &["tabwire browsers", "tabwire browsers rename work --browser chrome-3fa2"];

    fn run(self, client: &mut Client) -> Result<Report> {
        if let Some(Action::Rename { name }) = self.action {
            return rename(client, name);
        }
        let session = client.globals.session();
        let pin = home::load(&client.home.pin(&session))?;
        let list = |connection: Connection, managed_for: Option<&str>| Listed {
            name: connection.name().to_owned(),
            id: connection.endpoint.id().to_owned(),
            current: match &pin {
                Some(Pin::Profile { id, .. }) => id == connection.endpoint.id(),
                Some(Pin::Managed) => managed_for == Some(&session.to_string()),
                None => false,
            },
            version: connection.greeting.extension.version,
            managed_for: managed_for.map(str::to_owned),
        };
        let personal = discovery::connect_all(&client.home)?;
        let mut listing: Vec<_> = personal.into_iter().map(|found| list(found, None)).collect();
        for managed in Managed::all(&client.home)? {
            listing.extend(managed.connect()?.map(|found| list(found, Some(managed.session()))));
        }
        if listing.is_empty() {
            return Err(discovery::no_browser());
        }
        Report::of(&Listing(listing))
    }
}

fn rename(client: &Client, name: BrowserName) -> Result<Report> {
    let mut chosen = discovery::choose(&client.home, client.globals.browser.as_deref())?;
    let has_it = |other: &Connection| {
        other.endpoint != chosen.endpoint && discovery::is_called(other, &name.to_string())
    };
    if discovery::connected_now(&client.home)?.iter().any(has_it) {
        let message = format!("another browser is already called {name}");
        return Err(Error::new(Code::Usage, message, "Choose a name that tells them apart."));
    }
    chosen.ask(client.globals.options(), Rename { name }).map(Report::text)
}

impl Output for Listing {}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Listed::line).collect::<Vec<_>>().join("\n"))
    }
}

impl Listed {
    fn line(&self) -> String {
        let who = match &self.managed_for {
            Some(session) => format!("managed browser of session {session}"),
            None => format!("{} (id {})", inline(&self.name, 60), self.id),
        };
        let mark = if self.current { " [this session]" } else { "" };
        format!("{who}, extension {}{mark}", inline(&self.version, 20))
    }
}
