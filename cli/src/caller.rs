//! Whom a command runs for, when that is an MCP client and not a shell.
//!
//! Each call has a thread. What the command would print there is collected for its result instead,
//! so that commands need not know how they were called.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tabwire_protocol::{Code, Command, Error, File, Level, Local, Result};

/// The most text in one result. It is far more than a model can take in.
const MOST_TEXT_BYTES: usize = 4 << 20;

static STREAMS_ARE_TAKEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static CURRENT: RefCell<Option<Arc<Caller>>> = const { RefCell::new(None) };
}

/// From now on, standard input and output carry a protocol, and no command may use them.
pub fn take_streams() {
    STREAMS_ARE_TAKEN.store(true, Ordering::Relaxed);
}

pub fn streams_are_taken() -> bool {
    STREAMS_ARE_TAKEN.load(Ordering::Relaxed)
}

pub fn current() -> Option<Arc<Caller>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Has this thread work for the caller of the one that started it.
pub fn adopt(caller: Option<Arc<Caller>>) {
    CURRENT.set(caller);
}

pub struct Caller {
    /// The client was told that this tool only reads, and may have run it without asking its user.
    only_reads: bool,
    on_progress: Box<dyn Fn(&str) + Send + Sync>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    shown: Shown,
    is_cancelled: bool,
    /// Cancels the request that is under way.
    interrupt: Option<Box<dyn FnOnce() + Send>>,
}

#[derive(Default)]
pub struct Shown {
    pub text: String,
    pub images: Vec<File>,
}

impl Caller {
    pub fn new(only_reads: bool, on_progress: impl Fn(&str) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { only_reads, on_progress: Box::new(on_progress), state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does `work` for this caller, and gives all that it showed.
    pub fn serve<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> (T, Shown) {
        CURRENT.set(Some(self.clone()));
        let outcome = work();
        CURRENT.set(None);
        (outcome, std::mem::take(&mut self.state().shown))
    }

    pub fn show_line(&self, line: &str) {
        let text = &mut self.state().shown.text;
        let Some(room) = MOST_TEXT_BYTES.checked_sub(text.len()) else { return };
        text.push_str(&line[..line.floor_char_boundary(room)]);
        text.push('\n');
        if text.len() > MOST_TEXT_BYTES {
            text.push_str("… the rest is left out: a result holds 4 MB at most. Ask for less.");
        }
    }

    pub fn show_image(&self, image: File) {
        self.state().shown.images.push(image);
    }

    pub fn progress(&self, text: &str) {
        (self.on_progress)(text);
    }

    /// Fails if the command must not be sent for this caller.
    pub fn admit(&self, command: &Command) -> Result<()> {
        if self.state().is_cancelled {
            return Err(Error::new(Code::Cancelled, "the call was cancelled", "Call it again."));
        }
        if self.only_reads && acts_or_saves(command) {
            let message = "this tool only reads, and these arguments would make it act or save";
            return Err(Error::new(Code::Usage, message, "Give the command line to `batch`."));
        }
        Ok(())
    }

    /// Says how to cancel the request that has just been sent.
    pub fn on_cancel(&self, interrupt: impl FnOnce() + Send + 'static) {
        let mut state = self.state();
        if state.is_cancelled {
            drop(state);
            interrupt();
        } else {
            state.interrupt = Some(Box::new(interrupt));
        }
    }

    pub fn cancel(&self) {
        let mut state = self.state();
        state.is_cancelled = true;
        let interrupt = state.interrupt.take();
        drop(state);
        if let Some(interrupt) = interrupt {
            interrupt();
        }
    }
}

/// Whether the command changes something, runs a script that could, or writes to a named path.
pub fn acts_or_saves(command: &Command) -> bool {
    let behaviour = command.behaviour();
    behaviour.changes
        || behaviour.needs > Level::Read
        || matches!(command.clone().local(), Local::Save(Some(_)))
}
