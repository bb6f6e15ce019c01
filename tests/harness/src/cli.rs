//! Running the binary.

use crate::waiting::{PATIENCE, poll};
use serde_json::Value;
use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A command line without the word `tabwire`: one string, split as a shell would, or its words.
pub trait Line {
    fn words(&self) -> Vec<String>;
}

impl Line for str {
    fn words(&self) -> Vec<String> {
        // In a test, `#save` is a selector and never a comment, so it is hidden from the splitter.
        const HASH: &str = "\u{e023}";
        let words = shell_words::split(&self.replace('#', HASH));
        let words = words.unwrap_or_else(|error| panic!("{error} in {self}"));
        words.iter().map(|word| word.replace(HASH, "#")).collect()
    }
}

impl Line for String {
    fn words(&self) -> Vec<String> {
        self.as_str().words()
    }
}

impl<S: AsRef<str>> Line for [S] {
    fn words(&self) -> Vec<String> {
        self.iter().map(|word| word.as_ref().to_owned()).collect()
    }
}

impl<S: AsRef<str>, const N: usize> Line for [S; N] {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<S: AsRef<str>> Line for Vec<S> {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<L: Line + ?Sized> Line for &L {
    fn words(&self) -> Vec<String> {
        (**self).words()
    }
}

/// One run of the binary, not yet started.
#[must_use]
pub struct Call {
    command: Command,
    input: Vec<u8>,
    patience: Duration,
}

impl Call {
    pub(crate) fn new(command: Command) -> Self {
        Self { command, input: Vec::new(), patience: PATIENCE * 2 }
    }

    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Lets it reach npm's registry as the user does, for a library that it gets on first use.
    pub fn with_npm(mut self) -> Self {
        self.command.envs(std::env::vars_os().filter(|(name, _)| {
            let name = name.to_string_lossy().to_lowercase();
            name == "home" || name.starts_with("npm_") || name.ends_with("_proxy")
        }));
        self
    }

    /// How long it may run before it counts as hung.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// The bare command, for a test that holds the pipes itself.
    pub fn into_command(self) -> Command {
        self.command
    }

    pub fn spawn(mut self) -> Running {
        let line = shell_words::join(self.command.get_args().map(OsStr::to_string_lossy));
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let started = Instant::now();
        let mut child = self.command.spawn().expect("start tabwire");
        let mut stdin = child.stdin.take().expect("piped");
        thread::spawn(move || stdin.write_all(&self.input));
        let stdout = Capture::of(child.stdout.take().expect("piped"));
        let stderr = Capture::of(child.stderr.take().expect("piped"));
        Running { line, child, stdout, stderr, started, patience: self.patience }
    }

    #[track_caller]
    pub fn run(self) -> Outcome {
        self.spawn().wait()
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.run().ok()
    }

    #[track_caller]
    pub fn fails(self) -> Outcome {
        self.run().fails()
    }
}

struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn of(mut stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&bytes);
        let reader = thread::spawn(move || {
            let mut chunk = vec![0; 64 * 1024];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                sink.lock().unwrap().extend_from_slice(&chunk[..length]);
            }
        });
        Self { bytes, reader }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }
}

/// A run in the background. Dropping it kills the process.
pub struct Running {
    line: String,
    child: Child,
    stdout: Capture,
    stderr: Capture,
    started: Instant,
    patience: Duration,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has printed so far.
    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().expect("ask after tabwire").is_none()
    }

    /// Waits until it has exited and closed its output, as a shell's `$(…)` does.
    #[track_caller]
    pub fn wait(mut self) -> Outcome {
        let status = poll(self.patience, || {
            let closed = self.stdout.reader.is_finished() && self.stderr.reader.is_finished();
            self.child.try_wait().expect("ask after tabwire").filter(|_| closed)
        });
        let outcome = Outcome {
            line: self.line.clone(),
            status: status.and_then(|status| status.code()).unwrap_or(-1),
            stdout: self.stdout(),
            stderr: self.stderr(),
            took: self.started.elapsed(),
        };
        assert!(status.is_some(), "hung: {outcome}");
        outcome
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// How a run ended. `Display` shows all of it.
#[derive(Debug, Clone)]
pub struct Outcome {
    line: String,
    /// The exit status, or -1 after a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    pub took: Duration,
}

impl Outcome {
    /// Standard output without its last line break. Panics unless the command succeeded.
    #[track_caller]
    pub fn ok(&self) -> String {
        assert!(self.status == 0, "should have succeeded: {self}");
        self.stdout.trim_suffix('\n').to_owned()
    }

    /// Panics unless the command failed in an orderly way: a crash is not a refusal.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert!((1..=3).contains(&self.status), "should have failed with 1, 2 or 3: {self}");
        self
    }

    /// Panics unless standard output or standard error holds `part`.
    #[track_caller]
    pub fn says(&self, part: &str) -> &Self {
        let said = self.stdout.contains(part) || self.stderr.contains(part);
        assert!(said, "should have said {part:?}: {self}");
        self
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert!(self.status == status, "should have exited with {status}: {self}");
        self
    }

    /// Standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("not JSON ({error}): {self}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, status, stdout, stderr, took } = self;
        writeln!(f, "tabwire {line:.2000}\n--- status {status} after {took:.1?}")?;
        write!(f, "--- stdout\n{stdout:.20000}--- stderr\n{stderr:.20000}")
    }
}
