//! `setup` and `extension path`.

use super::Run;
use crate::client::Client;
use crate::connection::Connection;
use crate::discovery::{self, poll};
use crate::home::Home;
use crate::install::{Installation, Registration};
use crate::print::{self, Report};
use clap::{Args, Subcommand};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use std::{fmt, path::PathBuf, time::Duration};
use tabwire_manifest::ExtensionId;
use tabwire_protocol::commands::sessions::{Restart, Status};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Millis, Options, Output, Result, VERSION};

/// Time for a person to find the page and load the extension.
const MANUAL_STEP: Millis = Millis(600_000);
const RELOAD: Duration = Duration::from_secs(20);

/// Connect tabwire to your own browser, or upgrade that connection
///
/// Copies the host and the extension into the state folder, registers the host with each
/// Chromium-family browser, and waits for one to answer: for ten minutes, or --timeout. The first
/// time, you load the extension by hand. After an upgrade it reloads by itself.
#[derive(Debug, Args)]
pub struct Setup {
    /// Register only with the browser that runs with this --user-data-dir
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Do not wait for a browser to answer
    #[arg(long)]
    no_wait: bool,
    /// Also let the extension with this id connect, such as a copy from a store
    #[arg(long, value_name = "ID")]
    extension_id: Vec<ExtensionId>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SetupReport {
    version: String,
    /// The folder to load.
    extension: PathBuf,
    registered: Vec<String>,
    connected: Vec<String>,
}

impl Run for Setup {
    const EXAMPLES: &[&str] =
        &["tabwire setup", "tabwire setup --user-data-dir ./profile --no-wait"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let home = &client.home;
        let mut installation = Installation::load_or_new(home)?;
        installation.registrations.retain(Registration::is_in_use);
        let (registered, places) = self.browsers()?;
        let is_new_profile = self.user_data_dir.is_some()
            && places.iter().any(|place| !installation.registrations.contains(place));
        installation.registrations.extend(places);
        installation.extension_ids.extend(self.extension_id);
        let changed = installation.apply(home)?;

        let options = client.globals.options();
        let mut connected = Vec::new();
        for connection in discovery::connect_all(home)? {
            let is_stale = changed
                || connection.greeting.extension.version != VERSION
                || connection.greeting.version != VERSION;
            connected.push(if is_stale { reload(connection, &options)? } else { connection });
        }
        let mut report = SetupReport {
            version: VERSION.to_owned(),
            extension: home.extension(),
            registered,
            connected: Vec::new(),
        };
        if !self.no_wait && (connected.is_empty() || is_new_profile) {
            print::note(&report.manual_step());
            let patience = options.timeout.unwrap_or(MANUAL_STEP);
            connected.push(await_newcomer(home, &connected, patience)?);
        }
        for connection in &mut connected {
            connection.ask(options.clone(), Status {})?;
            report.connected.push(inline(connection.name(), 60));
        }
        Report::of(&report)
    }
}

impl Setup {
    /// What to call the browsers to register with, and where they look.
    fn browsers(&self) -> Result<(Vec<String>, Vec<Registration>)> {
        if let Some(folder) = &self.user_data_dir {
            return Ok((
                vec![folder.display().to_string()],
                Registration::for_user_data_dir(folder)?,
            ));
        }
        let (names, places): (Vec<_>, _) =
            Registration::for_installed_browsers()?.into_iter().unzip();
        Ok((names.into_iter().flatten().map(str::to_owned).collect(), places))
    }
}

/// Has the extension load its new files, which also starts the new host.
pub(super) fn reload(mut connection: Connection, options: &Options) -> Result<Connection> {
    let endpoint = connection.endpoint.clone();
    let message = format!("the extension in {} did not reload", inline(connection.name(), 60));
    let hint = "At chrome://extensions, turn Developer mode on, and reload or turn on tabwire.";
    // The reload may outrun its own answer. What counts is that the host goes and another comes.
    let _ = connection.ask(options.clone(), Restart {});
    let returned = if connection.hangs_up_within(RELOAD) {
        poll(RELOAD, || Connection::open(&endpoint))?
    } else {
        None
    };
    returned.ok_or_else(|| Error::new(Code::NoBrowser, message, hint))
}

fn await_newcomer(home: &Home, known: &[Connection], patience: Millis) -> Result<Connection> {
    let spinner = ProgressBar::new_spinner().with_message("Waiting for the browser");
    spinner.enable_steady_tick(Duration::from_millis(100));
    let is_new = |found: &Connection| known.iter().all(|known| known.endpoint != found.endpoint);
    let newcomer =
        poll(patience.into(), || Ok(discovery::connected_now(home)?.into_iter().find(is_new)));
    spinner.finish_and_clear();
    newcomer?.ok_or_else(|| {
        Error::new(
            Code::NoBrowser,
            format!("tabwire is installed, but no browser connected within {patience}"),
            "Load the extension as above, then check with `tabwire status`.",
        )
    })
}

impl SetupReport {
    fn manual_step(&self) -> String {
        format!(
            "One step is left, in each profile that agents may use:\n  \
             1. Open chrome://extensions, and turn on Developer mode (it must stay on).\n  \
             2. Press Load unpacked, and choose {}\n\
             If you have done that before, just start the browser.",
            self.extension.display()
        )
    }
}

impl Output for SetupReport {}

impl fmt::Display for SetupReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.registered.join(", ").as_str() {
            "" => writeln!(
                f,
                "Installed tabwire {}, but found no browser; Chrome will find it.",
                self.version
            )?,
            browsers => writeln!(f, "Installed tabwire {} for {browsers}.", self.version)?,
        }
        match self.connected.join(", ").as_str() {
            "" => f.write_str(&self.manual_step()),
            names => write!(f, "Connected to {names}. Try `tabwire open example.com`."),
        }
    }
}

/// Find the installed extension
#[derive(Debug, Args)]
pub struct Extension {
    #[command(subcommand)]
    what: ExtensionFact,
}

#[derive(Debug, Subcommand)]
enum ExtensionFact {
    /// Print the folder to choose under Load unpacked
    Path,
}

impl Run for Extension {
    const EXAMPLES: &[&str] = &["tabwire extension path"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let ExtensionFact::Path = self.what;
        let folder = client.home.extension();
        let mut report = Report::text(folder.display().to_string());
        if !folder.exists() {
            report.notes.push("That folder is not there yet; `tabwire setup` makes it.".into());
        }
        Ok(report)
    }
}
