//! Lets several commands wait on one socket at once.
//!
//! There is no reading thread, which a lone command would pay for. Whichever command finds the
//! socket unattended reads it, and puts each message in the inbox of the request that it is for.

use serde_json::error::Category;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tabwire_host::Socket;
use tabwire_protocol::link::UNCARRIED;
use tabwire_protocol::{Code, EngineMessage, Error, Reply};

#[derive(Debug)]
pub struct Switchboard {
    socket: Socket,
    /// Held while a frame is written.
    sending: Mutex<()>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    last_id: u32,
    inboxes: BTreeMap<u32, VecDeque<EngineMessage>>,
    is_attended: bool,
    fault: Option<Fault>,
}

/// Why no more messages will come.
#[derive(Debug, Clone)]
pub enum Fault {
    Io(io::ErrorKind),
    Misread(Category),
    Crashed(Error),
}

/// Receives the messages for one request, until it is dropped.
pub struct Inbox<'a> {
    board: &'a Switchboard,
    pub id: u32,
}

impl Switchboard {
    pub fn new(socket: Socket) -> Self {
        let (sending, state, changed) = Default::default();
        Self { socket, sending, state, changed }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open_inbox(&self) -> Inbox<'_> {
        let mut state = self.state();
        state.last_id += 1;
        let id = state.last_id;
        state.inboxes.insert(id, VecDeque::new());
        Inbox { board: self, id }
    }

    pub fn send(&self, message: &[u8], patience: Duration) -> io::Result<()> {
        let _alone = self.sending.lock();
        if self.state().fault.is_some() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.socket.send(message, patience).inspect_err(|cause| {
            // Only a frame that was too large to begin leaves the socket between frames.
            if cause.kind() != io::ErrorKind::FileTooLarge {
                self.state().fault = Some(Fault::Io(cause.kind()));
            }
        })
    }

    fn read(&self, patience: Duration) -> Result<EngineMessage, Fault> {
        let text = self.socket.receive(patience).map_err(|cause| Fault::Io(cause.kind()))?;
        match serde_json::from_str(&text).map_err(|cause| Fault::Misread(cause.classify()))? {
            EngineMessage::Reply(Reply { id: UNCARRIED, outcome: Err(crash), .. })
                if crash.code == Code::Internal =>
            {
                Err(Fault::Crashed(crash))
            }
            message => Ok(message),
        }
    }
}

impl State {
    fn deliver(&mut self, message: EngineMessage) {
        let inbox = match message.id() {
            // A message that could not be carried has no id, and is most likely the last one sent.
            UNCARRIED => self.inboxes.values_mut().next_back(),
            id => self.inboxes.get_mut(&id),
        };
        if let Some(inbox) = inbox {
            inbox.push_back(message);
        }
    }
}

impl Inbox<'_> {
    pub fn receive(&self, patience: Duration) -> Result<EngineMessage, Fault> {
        let (board, deadline) = (self.board, Instant::now() + patience);
        let mut state = board.state();
        loop {
            if let Some(message) = state.inboxes.get_mut(&self.id).and_then(VecDeque::pop_front) {
                return Ok(message);
            }
            if let Some(fault) = &state.fault {
                return Err(fault.clone());
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Err(Fault::Io(io::ErrorKind::TimedOut));
            };
            if state.is_attended {
                let woken = board.changed.wait_timeout(state, left);
                state = woken.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            state.is_attended = true;
            drop(state);
            let read = board.read(patience);
            state = board.state();
            state.is_attended = false;
            match read {
                Ok(message) => state.deliver(message),
                Err(fault) => state.fault = Some(fault),
            }
            board.changed.notify_all();
        }
    }
}

impl Drop for Inbox<'_> {
    fn drop(&mut self) {
        self.board.state().inboxes.remove(&self.id);
    }
}
