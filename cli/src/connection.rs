//! One connection to one profile's host.

use crate::caller;
use crate::switchboard::{Fault, Switchboard};
use serde_json::error::Category;
use std::{io, sync::Arc, time::Duration};
use tabwire_host::{Endpoint, Socket};
use tabwire_protocol::link::Greeting;
use tabwire_protocol::{
    ClientMessage, Code, Command, Definition, EngineMessage, Error, Options, PROTOCOL, Reply,
    Request, Result,
};

/// The engine keeps each command's deadline; this is how much later its answer may be.
const GRACE: Duration = Duration::from_secs(10);

/// Large messages take time to cross the browser, before the engine's clock starts.
const SLOWEST_BYTES_PER_SECOND: u64 = 1 << 20;

#[derive(Debug)]
pub struct Connection {
    board: Arc<Switchboard>,
    pub endpoint: Endpoint,
    pub greeting: Greeting,
}

/// Why a command got no reply. The connection is of no further use.
#[derive(Debug)]
pub enum Broken {
    /// The host did not take the whole command, so it cannot have run.
    Unsent(Error),
    Unanswered(Error),
}

impl From<Broken> for Error {
    fn from((Broken::Unsent(error) | Broken::Unanswered(error)): Broken) -> Self {
        error
    }
}

/// What a command that streams sends before its reply.
pub enum Piece {
    Opened(Feed),
    Text(String),
}

/// The way into a command that streams. To drop it is to cancel the command.
pub struct Feed {
    board: Arc<Switchboard>,
    id: u32,
}

impl Feed {
    /// If the link has broken, the command's own reply says so.
    pub fn send(&self, text: &str) {
        let _ = tell(&self.board, &ClientMessage::Input { id: self.id, text: text.to_owned() });
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        let _ = tell(&self.board, &ClientMessage::Cancel { id: self.id });
    }
}

impl Connection {
    /// Gives `None` if no host is listening there.
    pub fn open(endpoint: &Endpoint) -> Result<Option<Self>> {
        let greeted =
            Socket::connect(endpoint).and_then(|socket| Ok((socket.receive(GRACE)?, socket)));
        let (greeting, socket) = match greeted {
            Ok(greeted) => greeted,
            Err(cause) if is_hang_up(&cause) => return Ok(None),
            Err(cause) => {
                return Err(unreachable(
                    endpoint.address().ok().as_deref().unwrap_or(endpoint.folder()),
                    &cause,
                ));
            }
        };
        let greeting = serde_json::from_str(&greeting).map_err(|_| {
            let hint = "Run `tabwire setup` with the newest tabwire, to update the host.";
            Error::new(Code::VersionMismatch, "the host's greeting is not understood", hint)
        })?;
        let board = Arc::new(Switchboard::new(socket));
        Ok(Some(Self { board, endpoint: endpoint.clone(), greeting }))
    }

    /// What `--browser` calls this profile.
    pub fn name(&self) -> &str {
        &self.greeting.extension.name
    }

    /// Sends the command once, and waits for its reply.
    pub fn exchange(
        &self,
        options: Options,
        command: &Command,
        on_progress: &dyn Fn(&str),
    ) -> Result<Reply, Broken> {
        self.stream(options, command, on_progress, &drop)
    }

    /// As [`Connection::exchange`], for a command that may stream before it replies.
    pub fn stream(
        &self,
        options: Options,
        command: &Command,
        on_progress: &dyn Fn(&str),
        on_piece: &dyn Fn(Piece),
    ) -> Result<Reply, Broken> {
        let behaviour = command.behaviour();
        let deadline = Duration::from(options.timeout.unwrap_or(behaviour.patience));
        let inbox = self.board.open_inbox();
        let id = inbox.id;
        let message = Request::new(id, options, command)
            .and_then(|request| {
                serde_json::to_vec(&ClientMessage::Request(request)).map_err(Error::internal)
            })
            .map_err(Broken::Unsent)?;
        let transfer = Duration::from_secs(message.len() as u64 / SLOWEST_BYTES_PER_SECOND);
        let patience = deadline + GRACE + transfer;

        self.board.send(&message, patience).map_err(|cause| Broken::Unsent(unsent(&cause)))?;
        if let Some(caller) = caller::current() {
            let board = self.board.clone();
            // If this cannot be sent the link is gone, which cancels the command too.
            caller.on_cancel(move || drop(tell(&board, &ClientMessage::Cancel { id })));
        }
        loop {
            let received = inbox.receive(patience);
            match received
                .map_err(|fault| Broken::Unanswered(self.explain(fault, behaviour.changes)))?
            {
                EngineMessage::Progress { text, .. } => on_progress(&text),
                EngineMessage::Output { text, .. } if text.is_empty() => {
                    on_piece(Piece::Opened(Feed { board: self.board.clone(), id }));
                }
                EngineMessage::Output { text, .. } => on_piece(Piece::Text(text)),
                EngineMessage::Reply(reply) => return Ok(reply),
            }
        }
    }

    /// Runs a command that is about the browser, and so belongs to no agent's session: it must
    /// not use up a session's news, or count as its work.
    pub fn ask<T: Definition + Into<Command>>(
        &mut self,
        options: Options,
        command: T,
    ) -> Result<T::Output> {
        let options = Options { session: String::new(), json: true, ..options };
        output_of::<T>(self.exchange(options, &command.into(), &crate::print::progress)?)
    }

    /// Waits for the host to go, and says whether it did.
    pub fn hangs_up_within(self, patience: Duration) -> bool {
        let received = self.board.open_inbox().receive(patience);
        matches!(received, Err(Fault::Io(kind)) if is_hang_up(&kind.into()))
    }

    /// Which part to update, if the three do not speak one protocol.
    pub fn version_advice(&self) -> Option<String> {
        let Greeting { protocol, version, extension } = &self.greeting;
        let parts =
            [("extension", extension.protocol, &extension.version), ("host", *protocol, version)];
        let newer = parts.iter().find(|(_, protocol, _)| *protocol > PROTOCOL);
        let older = parts.iter().find(|(_, protocol, _)| *protocol < PROTOCOL);
        match (newer, older) {
            (Some((part, _, version)), _) => {
                Some(format!("This CLI is older than the {part} ({version}). Update tabwire."))
            }
            (_, Some((part, _, version))) => Some(format!(
                "The {part} ({version}) is older than this CLI. Update it with `tabwire setup`."
            )),
            _ => None,
        }
    }

    fn explain(&self, fault: Fault, changes: bool) -> Error {
        match fault {
            Fault::Io(kind) => unanswered(&kind.into(), changes),
            Fault::Misread(category) => self.misread(category, changes),
            Fault::Crashed(crash) if changes => Error::outcome_unknown(crash),
            Fault::Crashed(crash) => crash,
        }
    }

    fn misread(&self, category: Category, changes: bool) -> Error {
        let message = format!("the extension's reply is not understood ({category:?} error)");
        let advice = self
            .version_advice()
            .unwrap_or_else(|| "Update the extension with `tabwire setup`.".into());
        if changes {
            let error = Error::outcome_unknown(message);
            return Error { hint: format!("{} {advice}", error.hint), ..error };
        }
        Error::new(Code::VersionMismatch, message, advice)
    }
}

/// The typed output in the reply to a command that asked for data.
pub fn output_of<T: Definition>(reply: Reply) -> Result<T::Output> {
    let data = reply.outcome?.data.ok_or_else(|| Error::internal("a reply has no data"))?;
    serde_json::from_str(data.get()).map_err(Error::internal)
}

/// Sends a message about a request that is under way.
fn tell(board: &Switchboard, message: &ClientMessage) -> io::Result<()> {
    board.send(&serde_json::to_vec(message)?, GRACE)
}

fn is_hang_up(cause: &io::Error) -> bool {
    use io::ErrorKind::*;
    matches!(
        cause.kind(),
        NotFound | ConnectionRefused | ConnectionReset | UnexpectedEof | BrokenPipe
    )
}

/// A browser may well be running, so this must not read as if none were.
pub fn unreachable(path: &std::path::Path, cause: &io::Error) -> Error {
    let path = path.display();
    if cause.kind() == io::ErrorKind::PermissionDenied {
        let hint = format!(
            "Run tabwire as the browser's user. In a sandbox, allow reading, writing and Unix sockets at {path}."
        );
        return Error::new(Code::Io, format!("permission denied at {path}: {cause}"), hint);
    }
    let hint = "Turn the tabwire extension off and on at chrome://extensions, to restart its host.";
    Error::new(Code::NoBrowser, format!("the host at {path} does not answer: {cause}"), hint)
}

fn unsent(cause: &io::Error) -> Error {
    if cause.kind() == io::ErrorKind::FileTooLarge {
        return Error::new(Code::TooLarge, cause.to_string(), "Send less at a time.");
    }
    let message = format!("the link to the browser broke before the command was sent: {cause}");
    Error::new(Code::NoBrowser, message, "Nothing was done. Run the command again.")
}

fn unanswered(cause: &io::Error, changes: bool) -> Error {
    let (code, message) = match cause.kind() {
        io::ErrorKind::TimedOut => (Code::Timeout, "the extension did not answer in time"),
        _ => (Code::NoBrowser, "the link to the browser broke before the answer came"),
    };
    if changes {
        return Error::outcome_unknown(message);
    }
    Error::new(code, message, "The command changes nothing, so it is safe to run again.")
}
