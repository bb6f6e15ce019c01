//! A managed browser: one that tabwire starts for one session, on a profile of its own.
//!
//! Each has a state folder of its own inside the main one, so its host listens where no other
//! session looks. A detached keeper process holds its debugging pipe.

mod chrome;
mod keeper;
mod pipe;

pub use chrome::program_of;
pub use keeper::Keep;

use crate::connection::Connection;
use crate::failure::{AtPath, if_present};
use crate::home::{self, Home};
use crate::install::{self, Installation, Registration};
use crate::{discovery, session::SessionName};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use tabwire_manifest::HostManifest;
use tabwire_protocol::{Code, Error, Millis, Result};

const IDLE_HEADLESS: Millis = Millis(3_600_000);
/// Longer, since a person may be using the window.
const IDLE_HEADED: Millis = Millis(8 * 3_600_000);

/// Longer than a keeper takes to start a browser and then to end it.
const KEEPER_PATIENCE: Duration = Duration::from_secs(90);

const HOST_PATIENCE: Duration = Duration::from_secs(10);

/// Written by the keeper once the browser can be used. The file's time is that of the last use, a
/// command in flight holds a shared lock on it, and removing it tells the keeper to end the browser.
#[derive(Debug, Serialize, Deserialize)]
pub struct Running {
    pub session: String,
    pub headed: bool,
}

pub struct Managed {
    main: Home,
    home: Home,
    session: String,
}

impl Managed {
    pub fn of(main: &Home, session: &SessionName) -> Self {
        let home = Home::at(main.managed().join(session.file_name()));
        Self { main: main.clone(), home, session: session.to_string() }
    }

    /// Those that are running.
    pub fn all(main: &Home) -> Result<Vec<Self>> {
        let entries =
            if_present(fs::read_dir(main.managed())).or_cannot("read", &main.managed())?;
        let mut all = Vec::new();
        for entry in entries.into_iter().flatten().flatten().filter(|entry| entry.path().is_dir()) {
            let home = Home::at(entry.path());
            if let Some(Running { session, .. }) = home::load(&running_file(&home))? {
                all.push(Self { main: main.clone(), home, session });
            }
        }
        all.sort_by(|a, b| a.session.cmp(&b.session));
        Ok(all)
    }

    pub fn session(&self) -> &str {
        &self.session
    }

    /// Gives `None` unless the browser is running.
    pub fn connect(&self) -> Result<Option<Connection>> {
        let running = running_file(&self.home);
        let settled = discovery::poll(HOST_PATIENCE, || {
            if !running.try_exists().or_cannot("read", &running)? {
                return Ok(Some(None));
            }
            Ok(match self.connected_now()? {
                Some(connection) => Some(Some(connection)),
                // While the keeper lives so does the browser, and its host will be back.
                None => lock_as_keeper(&self.home)?.map(|_| None),
            })
        })?;
        settled.ok_or_else(|| Error {
            hint: "Run `tabwire close`, then launch it again.".into(),
            ..failed(&self.home, "is running, but its extension does not answer")
        })
    }

    /// As [`Self::connect`], with no wait for a host that is missing.
    pub fn connected_now(&self) -> Result<Option<Connection>> {
        Ok(discovery::connected_now(&self.home)?.pop())
    }

    /// Connects, after starting the browser if it is not running.
    pub fn launch(&self, headed: bool, idle: Option<Millis>) -> Result<Connection> {
        let connection = match self.connect()? {
            Some(connection) => connection,
            None => {
                let chrome = chrome::find()?;
                let idle = idle.unwrap_or(if headed { IDLE_HEADED } else { IDLE_HEADLESS });
                self.start(&Keep { chrome, name: self.session.clone(), window: headed, idle })?
            }
        };
        if headed
            && matches!(home::load(&running_file(&self.home))?, Some(Running { headed: false, .. }))
        {
            let message =
                format!("the browser of session {} is running without a window", self.session);
            return Err(Error::new(
                Code::Usage,
                message,
                "Run `tabwire close`, then launch it again.",
            ));
        }
        Ok(connection)
    }

    /// Restarts the idle clock, and holds off the idle end until the result is dropped.
    pub fn in_use(&self) -> Option<File> {
        // If this fails the browser may end early, and the next command says so.
        let file = File::options().write(true).open(running_file(&self.home)).ok()?;
        file.set_modified(SystemTime::now()).and_then(|()| file.lock_shared()).ok().map(|()| file)
    }

    /// Ends the browser if it is running, and waits until its profile is free.
    pub fn stop(&self) -> Result<()> {
        if !self.home.path().exists() {
            return Ok(());
        }
        let _turn = self.take_turn()?;
        self.dismiss_keeper()
    }

    fn start(&self, keep: &Keep) -> Result<Connection> {
        home::create_own_folder(&self.main.managed())?;
        home::create_private_folder(self.home.path())?;
        let _turn = self.take_turn()?;
        // Another command may have started it while this one waited for its turn.
        if let Some(connection) = self.connect()? {
            return Ok(connection);
        }
        self.dismiss_keeper()?;
        self.prepare()?;
        self.spawn_keeper(keep)?;
        self.connect()?.ok_or_else(|| failed(&self.home, "ended as soon as it had started"))
    }

    /// One command at a time starts or stops a session's browser.
    fn take_turn(&self) -> Result<File> {
        let path = self.home.path().join("launch.lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).or_cannot("lock", &path)
    }

    fn dismiss_keeper(&self) -> Result<()> {
        let gone = discovery::poll(KEEPER_PATIENCE, || {
            home::remove_file(&running_file(&self.home))?;
            lock_as_keeper(&self.home)
        })?;
        gone.map(drop).ok_or_else(|| failed(&self.home, "would not end"))
    }

    fn prepare(&self) -> Result<()> {
        home::remove_folder(&self.home.run_folder())?;
        install::copy_into(&self.home)?;
        let profile = profile_folder(&self.home);
        chrome::seed_preferences(&profile)?;
        if cfg!(windows) {
            let mut installation = Installation::load_or_new(&self.main)?;
            if installation.registrations.is_empty() {
                installation.registrations.extend(Registration::for_user_data_dir(&profile)?);
                installation.apply(&self.main)?;
            }
            return Ok(());
        }
        let manifest = HostManifest::new(&self.home.program(), []);
        install::write_manifest(&HostManifest::path_in(&profile), &manifest)
    }

    /// Returns when the keeper has said whether the browser started.
    fn spawn_keeper(&self, keep: &Keep) -> Result<()> {
        let (program, log) = (self.home.program(), log_file(&self.home));
        let mut command = Command::new(&program);
        command.args(keep.arguments()).current_dir(self.home.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        command.stderr(File::create(&log).or_cannot("write", &log)?);
        #[cfg(windows)]
        pipe::detach(&mut command);
        let mut keeper = command.spawn().or_cannot("run", &program)?;

        let mut verdict = String::new();
        if let Some(output) = keeper.stdout.take() {
            BufReader::new(output).read_line(&mut verdict).or_cannot("hear from", &program)?;
        }
        // A long-lived caller such as an MCP server would otherwise collect dead keepers.
        std::thread::spawn(move || keeper.wait());
        serde_json::from_str(&verdict).map_err(|_| failed(&self.home, "lost its keeper"))?
    }
}

fn running_file(home: &Home) -> PathBuf {
    home.path().join("running.json")
}

fn log_file(home: &Home) -> PathBuf {
    home.path().join("browser.log")
}

fn profile_folder(home: &Home) -> PathBuf {
    home.path().join("profile")
}

/// Gives `None` while a keeper is alive.
fn lock_as_keeper(home: &Home) -> Result<Option<File>> {
    let path = home.path().join("keeper.lock");
    let file = File::create(&path).or_cannot("lock", &path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => locked.map(|()| Some(file)).or_cannot("lock", &path),
    }
}

/// Quotes the end of the browser's log, which usually has the cause.
fn failed(home: &Home, what_happened: &str) -> Error {
    let path = log_file(home);
    let log = String::from_utf8_lossy_owned(fs::read(&path).unwrap_or_default());
    // Chrome complains without end about a missing desktop bus, which is never the cause.
    let lines = log.lines().filter(|line| !line.contains(":dbus/"));
    let lines: Vec<_> = lines.map(|line| tabwire_protocol::text::inline(line, 200)).collect();
    let last_words =
        lines[lines.len().saturating_sub(3)..].iter().map(|line| format!("\n  {line}"));
    Error::new(
        Code::NoBrowser,
        format!("the managed browser {what_happened}{}", last_words.collect::<String>()),
        format!(
            "See {}. TABWIRE_CHROME names the program to start; --headed needs a display.",
            path.display()
        ),
    )
}
