//! Running other programs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// These command lines failed, and have said why.
    Commands(Vec<String>),
    /// Something that could not be installed here, and what the user should do about it.
    Missing {
        what: String,
        advice: String,
    },
    File {
        path: PathBuf,
        cause: std::io::Error,
    },
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Commands(lines) => write!(f, "failed: {}", lines.join("\n  and: ")),
            Self::Missing { what, advice } => write!(f, "not installed: {what}. {advice}"),
            Self::File { path, cause } => write!(f, "{}: {cause}. Check the path.", path.display()),
        }
    }
}

pub trait AtPath<T> {
    /// Names the file that an operation failed on.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Failure::File { path: path.to_owned(), cause })
    }
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

/// A program and its arguments, split at spaces, to run in the checkout's root.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("a program"));
    command.args(words).current_dir(root());
    command
}

pub fn cargo(line: &str) -> Command {
    let mut cargo = command(&format!("cargo {line}"));
    // `cargo run` describes this package in the environment. Build scripts watch some of those
    // variables, so passing them on would rebuild what a plain `cargo build` has already built.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub trait Run {
    /// Shows the command line on standard error, runs it, and says how long a slow one took.
    fn run(&mut self) -> Result;

    /// Runs it in the user's own folder, where the paths that they typed make sense, and in place
    /// of this process, so that stopping one stops the other.
    fn run_in_place(&mut self) -> Result;

    /// What it prints, if it can be run and succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        eprintln!("$ {line}");
        let start = Instant::now();
        let status = self.status();
        if let seconds @ 10.. = start.elapsed().as_secs() {
            eprintln!("({seconds} s)");
        }
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(_) => Err(Failure::Commands(vec![line])),
            Err(error) => Err(Failure::Commands(vec![format!("{line} ({error})")])),
        }
    }

    fn run_in_place(&mut self) -> Result {
        self.current_dir(".");
        // This returns only if the program cannot be started, which `run` then reports.
        #[cfg(unix)]
        let _ = std::os::unix::process::CommandExt::exec(self);
        self.run()
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy_owned(output.stdout))
    }
}

/// Runs every command even if one fails, so that one run shows all that is wrong.
pub fn all(commands: impl IntoIterator<Item = Command>) -> Result {
    let failed = commands.into_iter().filter_map(|mut command| match command.run() {
        Err(Failure::Commands(lines)) => Some(lines),
        _ => None,
    });
    match failed.flatten().collect::<Vec<_>>() {
        lines if lines.is_empty() => Ok(()),
        lines => Err(Failure::Commands(lines)),
    }
}
