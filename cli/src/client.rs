//! Runs commands for one session: finds its browser, and does the part that touches files.

use crate::caller;
use crate::connection::{Broken, Connection, Piece, output_of};
use crate::home::{self, Home};
use crate::managed::Managed;
use crate::print::{self, Report};
use crate::{arguments::Globals, discovery, files, session::Pin, tools};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tabwire_host::{Endpoint, RESTART_GRACE};
use tabwire_protocol::commands::sessions::Sessions;
use tabwire_protocol::{Code, Command, Definition, Local, Millis, Options, Reply, Result};

/// Clones share one connection, and may each run a command at the same time.
#[derive(Clone)]
pub struct Client {
    pub home: Home,
    pub globals: Globals,
    link: Arc<Mutex<Option<Arc<Link>>>>,
}

struct Link {
    connection: Connection,
    managed: Option<Managed>,
}

impl Client {
    /// Connects when the first command needs it, and keeps that connection.
    pub fn new(home: Home, globals: Globals) -> Self {
        Self { home, globals, link: Arc::default() }
    }

    /// Runs a command for the agent, with its files read and saved.
    pub fn run(&mut self, mut command: Command) -> Result<Report> {
        if let Command::Sessions(Sessions::Close(close)) = &command {
            return if close.all { tools::sessions::close_all(self) } else { self.close(&command) };
        }
        match command.local() {
            tabwire_protocol::Local::ReadLibrary(library, source) => {
                *source = files::library_source(&self.home, library)?
            }
            other => files::read_inputs(other)?,
        }
        let mut reply = self.send(self.globals.options(), &command)?;
        let file = reply.file.take();
        let mut report = Report::from(reply);
        report.notes.extend(crate::notebook::mention(&self.home, &command));
        if let Some(file) = file {
            let viewer = caller::current().filter(|_| files::is_screenshot(&command));
            // A picture that the caller is shown needs no file, unless one was asked for.
            if viewer.is_none() || matches!(command.local(), Local::Save(Some(_))) {
                report.add_path(files::save_output(&self.home, &mut command, &file));
            }
            viewer.inspect(|viewer| viewer.show_image(file));
        }
        Ok(report)
    }

    /// Runs a command for the CLI's own work, and gives its typed output.
    pub fn call<T: Definition + Into<Command>>(&mut self, command: T) -> Result<T::Output> {
        let reply = self.send(Options { json: true, ..self.globals.options() }, &command.into())?;
        reply.notes.iter().for_each(|note| print::note(note));
        output_of::<T>(reply)
    }

    /// Sends a command as it is, and gives the engine's reply as it is.
    pub fn send(&mut self, options: Options, command: &Command) -> Result<Reply> {
        self.converse(options, command, &drop)
    }

    /// Sends a command that streams, and waits for its end.
    pub fn stream(&mut self, command: &Command, on_piece: &dyn Fn(Piece)) -> Result<Reply> {
        self.converse(self.globals.options(), command, on_piece)
    }

    fn converse(
        &self,
        options: Options,
        command: &Command,
        on_piece: &dyn Fn(Piece),
    ) -> Result<Reply> {
        caller::current().map_or(Ok(()), |caller| caller.admit(command))?;
        let (link, was_kept) = self.link()?;
        let _in_use = link.managed.as_ref().and_then(Managed::in_use);
        let exchanged =
            link.connection.stream(options.clone(), command, &print::progress, on_piece);
        if exchanged.is_err() {
            self.kept_link().take_if(|kept| Arc::ptr_eq(kept, &link));
        }
        match exchanged {
            // The host restarted since the last command, and never saw this one.
            Err(Broken::Unsent(_)) if was_kept => self.converse(options, command, on_piece),
            exchanged => Ok(exchanged?),
        }
    }

    /// Whether the session has begun in some browser.
    pub fn has_session(&self) -> bool {
        self.home.pin(&self.globals.session()).exists()
    }

    fn kept_link(&self) -> MutexGuard<'_, Option<Arc<Link>>> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The connection, and whether it is from an earlier command.
    fn link(&self) -> Result<(Arc<Link>, bool)> {
        let mut kept = self.kept_link();
        match &*kept {
            Some(link) => Ok((link.clone(), true)),
            None => Ok((kept.insert(Arc::new(self.connect()?)).clone(), false)),
        }
    }

    /// Ends the session, which is then free to start again in any browser.
    fn close(&mut self, command: &Command) -> Result<Report> {
        let session = self.globals.session();
        let pin = self.home.pin(&session);
        let is_managed = self.globals.launch
            || self.globals.browser.is_none() && matches!(home::load(&pin), Ok(Some(Pin::Managed)));
        let report = if is_managed {
            let managed = Managed::of(&self.home, &session);
            // Otherwise the next browser in this profile would tell of the tabs as lost.
            if let Ok(Some(connection)) = managed.connected_now() {
                let (timeout, accept_dialog) = (Some(Millis(1_000)), true);
                let options = Options { timeout, accept_dialog, ..self.globals.options() };
                let _ = connection.exchange(options, command, &|_| {});
            }
            // Its tabs go with it, however stuck they are.
            managed.stop()?;
            Report::text(format!("closed session {session} and its browser"))
        } else {
            self.send(self.globals.options(), command).map_or_else(Report::from, Report::from)
        };
        self.kept_link().take();
        if report.outcome.as_ref().err().is_none_or(|error| error.code == Code::NoBrowser) {
            home::remove_file(&pin)?;
        }
        Ok(report)
    }

    fn connect(&self) -> Result<Link> {
        let path = self.home.pin(&self.globals.session());
        let pinned = home::load(&path)?;
        let link = self.find_browser(pinned.as_ref())?;
        let Link { connection, managed } = &link;
        let pin = match managed {
            Some(_) => Pin::Managed,
            None => {
                Pin::Profile { id: connection.endpoint.id().into(), name: connection.name().into() }
            }
        };
        if pinned.as_ref() != Some(&pin)
            && let Err(error) = home::store(&path, &pin)
        {
            print::note(&format!("the session is not tied to this browser: {error}"));
        }
        if let Some(advice) = connection.version_advice() {
            print::note(&advice);
        }
        Ok(link)
    }

    /// A flag comes first, then the session's own browser, then the environment's choice.
    fn find_browser(&self, pinned: Option<&Pin>) -> Result<Link> {
        let Globals { launch, browser, headed, idle, .. } = &self.globals;
        let session = self.globals.session();
        let connection = match (browser, pinned) {
            (Some(name), _) => discovery::choose(&self.home, Some(name))?,
            _ if *launch || pinned == Some(&Pin::Managed) => {
                let managed = Managed::of(&self.home, &session);
                let connection = if *launch {
                    managed.launch(*headed, *idle)?
                } else {
                    managed.connect()?.ok_or_else(|| discovery::managed_browser_gone(&session))?
                };
                return Ok(Link { connection, managed: Some(managed) });
            }
            (None, Some(Pin::Profile { id, name })) => discovery::connect_within(
                &Endpoint::new(&self.home.run_folder(), id),
                RESTART_GRACE,
            )?
            .ok_or_else(|| discovery::pinned_browser_gone(&session, name))?,
            (None, _) => discovery::choose(&self.home, self.globals.preferred_browser.as_deref())?,
        };
        Ok(Link { connection, managed: None })
    }
}
