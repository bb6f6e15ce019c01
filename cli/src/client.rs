//! Runs commands for one session: finds its browser, and does the part that touches files.

use crate::connection::{Broken, Connection};
use crate::home::{self, Home};
use crate::print::{self, Report};
use crate::{arguments::Globals, discovery, files, session::Pin};
use tabwire_host::Endpoint;
use tabwire_protocol::commands::sessions::Sessions;
use tabwire_protocol::{Command, Definition, Error, Options, Reply, Result};

pub struct Client {
    pub home: Home,
    pub globals: Globals,
    connection: Option<Connection>,
}

impl Client {
    /// Connects when the first command needs it.
    pub fn new(home: Home, globals: Globals) -> Self {
        Self { home, globals, connection: None }
    }

    /// Runs a command for the agent, with its files read and saved.
    pub fn run(&mut self, mut command: Command) -> Result<Report> {
        files::read_inputs(command.local())?;
        let reply = self.send(self.globals.options(), &command);
        if matches!(command, Command::Sessions(Sessions::Close(_))) {
            self.connection = None;
            let _ = std::fs::remove_file(self.home.pin(&self.globals.session()));
        }
        let mut reply = reply?;
        let file = reply.file.take();
        let mut report = Report::from(reply);
        if let Some(file) = file {
            report.add_path(files::save_output(&self.home, &mut command, &file));
        }
        Ok(report)
    }

    /// Runs a command for the CLI's own work, and gives its typed output.
    #[allow(dead_code)]
    pub fn call<T: Definition + Into<Command>>(&mut self, command: T) -> Result<T::Output> {
        let reply = self.send(Options { json: true, ..self.globals.options() }, &command.into())?;
        reply.notes.iter().for_each(|note| print::note(note));
        let data = reply.outcome?.data.ok_or_else(|| Error::internal("a reply has no data"))?;
        serde_json::from_str(data.get()).map_err(Error::internal)
    }

    /// Sends a command as it is, and gives the engine's reply as it is.
    pub fn send(&mut self, options: Options, command: &Command) -> Result<Reply> {
        let kept = self.connection.take();
        let was_kept = kept.is_some();
        let mut connection = kept.map_or_else(|| self.connect(), Ok)?;
        match connection.exchange(options.clone(), command, &print::progress) {
            Ok(reply) => {
                self.connection = Some(connection);
                Ok(reply)
            }
            // The host restarted since the last command, and never saw this one.
            Err(Broken::Unsent(_)) if was_kept => self.send(options, command),
            Err(broken) => Err(broken.into()),
        }
    }

    fn connect(&self) -> Result<Connection> {
        let session = self.globals.session();
        let pin_path = self.home.pin(&session);
        let pinned = home::load::<Pin>(&pin_path)?;
        let connection = match (&self.globals.browser, &pinned) {
            (Some(name), _) => discovery::choose(&self.home, Some(name))?,
            (None, Some(Pin::Profile { id, name })) => {
                discovery::connect_to(&Endpoint::new(&self.home.run_folder(), id))?
                    .ok_or_else(|| discovery::pinned_browser_gone(&session, name))?
            }
            (None, _) => {
                let preferred =
                    std::env::var("TABWIRE_BROWSER").ok().filter(|name| !name.is_empty());
                discovery::choose(&self.home, preferred.as_deref())?
            }
        };
        let pin =
            Pin::Profile { id: connection.endpoint.id().into(), name: connection.name().into() };
        if pinned.as_ref() != Some(&pin) {
            home::store(&pin_path, &pin)?;
        }
        if let Some(advice) = connection.version_advice() {
            print::note(&advice);
        }
        Ok(connection)
    }
}
