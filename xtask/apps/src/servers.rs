//! Starts the apps' servers on loopback, with their data in the rig's folder, and ends them with it.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use tabwire_harness::{Call, Guarded, Line, Rig, wait_until};

/// Of every account. The servers and the flows read it from `APP_PASSWORD`.
pub const PASSWORD: &str = "correct-horse-9";

pub struct Servers<'a> {
    pub rig: &'a Rig,
    /// Cargo's target folder, where `cargo xtask apps` installs things.
    pub installed: PathBuf,
    running: Vec<Guarded>,
}

/// A file of this crate.
pub fn source(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    listener.local_addr().expect("an address").port()
}

impl<'a> Servers<'a> {
    pub fn new(rig: &'a Rig, installed: &Path) -> Self {
        Self { rig, installed: installed.to_owned(), running: Vec::new() }
    }

    /// A program of the Python environment.
    pub fn python_tool(&self, name: &str, line: impl Line) -> Call {
        let venv = self.installed.join("apps-venv");
        (self.rig.program(venv.join("bin").join(name), line))
            .env("PYTHONPYCACHEPREFIX", venv.join("cache"))
            .env("APP_PASSWORD", PASSWORD)
    }

    pub fn python(&self, line: impl Line) -> Call {
        self.python_tool("python", line)
    }

    /// Starts `server`, and waits until it listens on `port`.
    pub fn serve(&mut self, port: u16, server: Call) {
        let (server, log) = (server.into_command(), self.rig.path(&format!("{port}.log")));
        let guarded = Guarded::spawn(server.get_program(), "KILL", &log, |guard: &mut Command| {
            let variables = server.get_envs().filter_map(|(name, value)| Some((name, value?)));
            guard.args(server.get_args()).env_clear().envs(variables).current_dir(self.rig.path(""))
        });
        wait_until("a server to listen", || {
            assert!(!guarded.has_ended(), "{server:?} ended: {}", guarded.log());
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        self.running.push(guarded);
    }

    /// The first column of what a query finds in an SQLite database.
    pub fn query(&self, database: impl AsRef<Path>, sql: &str) -> Vec<String> {
        let script = "import sqlite3, sys\n\
                      for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(row[0])";
        let found = self.python(["-c", script, &database.as_ref().to_string_lossy(), sql]).ok();
        found.lines().map(str::to_owned).collect()
    }

    /// The text of a file in the rig's folder.
    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.rig.path("").join(path);
        std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
    }
}
