//! A browser's debugging pipe: DevTools messages, each ended by a NUL.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

#[derive(Debug)]
pub enum Fault {
    /// The browser has ended.
    Closed,
    Silent,
    Refused(String),
}

#[derive(Serialize)]
struct Call<'a, P> {
    id: u64,
    method: &'a str,
    params: P,
    #[serde(rename = "sessionId", skip_serializing_if = "Option::is_none")]
    session: Option<&'a str>,
}

#[derive(Deserialize)]
struct Incoming {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

pub struct Pipe {
    browser: Child,
    calls: PipeWriter,
    answers: Receiver<Incoming>,
    last_id: u64,
}

impl Pipe {
    pub fn start(program: &Path, arguments: Vec<OsString>, home: &Path) -> io::Result<Self> {
        let ((their_input, calls), (output, their_output)) = (io::pipe()?, io::pipe()?);
        let browser = spawn(program, arguments, home, their_input, their_output)?;
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            let messages = BufReader::new(output).split(0).map_while(Result::ok);
            let parsed =
                messages.filter_map(|bytes| serde_json::from_slice::<Incoming>(&bytes).ok());
            parsed.filter(|message| message.id.is_some()).try_for_each(|answer| sender.send(answer))
        });
        Ok(Self { browser, calls, answers, last_id: 0 })
    }

    /// Calls the browser, or with a session, the target that it is attached to.
    pub fn call<T: DeserializeOwned>(
        &mut self,
        session: Option<&str>,
        method: &str,
        params: impl Serialize,
        patience: Duration,
    ) -> Result<T, Fault> {
        let misfit = |cause: serde_json::Error| Fault::Refused(cause.to_string());
        self.last_id += 1;
        let call = Call { id: self.last_id, method, params, session };
        let message = serde_json::to_string(&call).map_err(misfit)? + "\0";
        self.calls.write_all(message.as_bytes()).map_err(|_| Fault::Closed)?;
        let deadline = Instant::now() + patience;
        loop {
            match self.answers.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Incoming { id, .. }) if id != Some(self.last_id) => {}
                Ok(Incoming { error: Some(error), .. }) => {
                    return Err(Fault::Refused(error.message));
                }
                Ok(Incoming { result, .. }) => {
                    return serde_json::from_str(result.as_deref().map_or("{}", RawValue::get))
                        .map_err(misfit);
                }
                Err(RecvTimeoutError::Timeout) => return Err(Fault::Silent),
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Closed),
            }
        }
    }

    /// Waits, and says whether the browser is still there.
    pub fn stays_open_for(&mut self, span: Duration) -> bool {
        !matches!(self.answers.recv_timeout(span), Err(RecvTimeoutError::Disconnected))
    }

    /// Lets the browser save its profile, and kills it if it takes too long.
    pub fn close(mut self, patience: Duration) {
        let _ = self.call::<IgnoredAny>(None, "Browser.close", serde_json::json!({}), patience);
        let _ = crate::discovery::poll(patience, || Ok(self.browser.try_wait().ok().flatten()));
        let _ = self.browser.kill().and_then(|()| self.browser.wait());
    }
}

/// Chrome reads descriptor 3 and writes 4. A shell can arrange that without unsafe code.
#[cfg(unix)]
fn spawn(
    program: &Path,
    arguments: Vec<OsString>,
    _home: &Path,
    input: PipeReader,
    output: PipeWriter,
) -> io::Result<Child> {
    let script = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;
    Command::new("/bin/sh")
        .args(["-c", script])
        .arg(program)
        .args(arguments)
        .stdin(input)
        .stdout(output)
        .spawn()
}

/// Chrome takes inherited handles by their numbers.
#[cfg(windows)]
fn spawn(
    program: &Path,
    arguments: Vec<OsString>,
    home: &Path,
    input: PipeReader,
    output: PipeWriter,
) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;

    set_inherited(&input, true);
    set_inherited(&output, true);
    let (input_number, output_number) =
        (input.as_raw_handle() as usize, output.as_raw_handle() as usize);
    Command::new(program)
        .arg(format!("--remote-debugging-io-pipes={input_number},{output_number}"))
        .args(arguments)
        .env(crate::home::MANAGED_HOME, home)
        .stdout(std::process::Stdio::null())
        .spawn()
}

/// Keeps a child off this console, and out of the pipes that our caller is waiting on.
#[cfg(windows)]
pub fn detach(command: &mut Command) {
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    set_inherited(&io::stdout(), false);
    set_inherited(&io::stderr(), false);
    std::os::windows::process::CommandExt::creation_flags(
        command,
        DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP,
    );
}

#[cfg(windows)]
fn set_inherited(handle: &impl std::os::windows::io::AsRawHandle, inherited: bool) {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    // SAFETY: the handle is borrowed, so it stays open for the call, which only sets a flag on it.
    unsafe { SetHandleInformation(handle.as_raw_handle(), HANDLE_FLAG_INHERIT, inherited.into()) };
}
