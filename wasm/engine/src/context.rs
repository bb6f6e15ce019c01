//! What a handler has while it runs one command.

use crate::clock::{self, Instant};
use crate::engine::engine;
use crate::frame::Frame;
use crate::grants;
use crate::link::Client;
use crate::session::Session;
use crate::tab::Tab;
use crate::user::{halt, presence};
use futures_util::lock::MutexGuard;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_protocol::{
    Answer, Behaviour, Code, EngineMessage, Error, File, Level, Millis, Options, Reply, Result,
};

pub struct Context {
    pub session: Rc<Session>,
    pub options: Options,
    pub behaviour: Behaviour,
    pub trace: RefCell<crate::flows::Trace>,
    /// The grant that [`Context::tab`] requires.
    needs: Cell<Level>,
    id: u32,
    client: Rc<Client>,
    deadline: Cell<Instant>,
    /// The error to give if the deadline comes now.
    obstacle: RefCell<Option<Error>>,
    /// How many times the command has sent input that may have changed the page.
    commits: Cell<u32>,
    /// Once a command has begun in a tab, it stays there.
    tab: RefCell<Option<Rc<Tab>>>,
    got_to: RefCell<Option<String>>,
    notes: RefCell<Vec<String>>,
    file: RefCell<Option<File>>,
}

/// How things stood before a [`Context::commit`].
pub struct Commitment {
    commits: u32,
    deadline: Instant,
}

impl Context {
    pub fn new(id: u32, client: Rc<Client>, options: Options, behaviour: Behaviour) -> Self {
        let session = engine().session(&options.session);
        let deadline = Instant::after(options.timeout.unwrap_or(behaviour.patience)).into();
        let (obstacle, commits, tab, got_to, notes, file) = Default::default();
        Self {
            session,
            options,
            behaviour,
            trace: RefCell::default(),
            needs: behaviour.needs.into(),
            id,
            client,
            deadline,
            obstacle,
            commits,
            tab,
            got_to,
            notes,
            file,
        }
    }

    /// The tab that the command works in: attached, free of dialogs, and granted.
    pub async fn tab(&self) -> Result<Rc<Tab>> {
        let tab = self.chosen_tab()?;
        Box::pin(tab.attach_or_revive(self)).await?;
        presence::tell(self, &tab);
        let is_about_to_act =
            self.behaviour.changes && self.needs.get() != Level::Read && !self.has_committed();
        if tab.leave_scope_if_gone() {
            let news = "the chosen frame has gone, so commands now cover the whole page";
            if is_about_to_act && self.needs.get() != Level::None {
                return Err(Error::new(
                    Code::StaleRef,
                    news,
                    "Nothing was done. Look, and try again.",
                ));
            }
            self.note(news);
        }
        if is_about_to_act {
            halt::pass(self).await?;
            presence::give_way(self, &tab).await?;
        }
        tab.check_usable()?;
        grants::require(self, &tab.main_frame(), self.needs.get()).await?;
        Ok(tab)
    }

    /// Runs `look` under `read`, which is what it takes to see a page, whatever led there.
    pub async fn only_reading<T>(&self, look: impl Future<Output = T>) -> T {
        let needs = self.needs.replace(Level::Read);
        let seen = look.await;
        self.needs.set(needs);
        seen
    }

    /// The tab that the command has worked in, if any.
    pub fn tab_in_use(&self) -> Option<Rc<Tab>> {
        self.tab.borrow().clone()
    }

    /// The tab that the command works in, in whatever state it is.
    pub fn chosen_tab(&self) -> Result<Rc<Tab>> {
        let chosen = self.tab.borrow().clone();
        let tab = chosen.map_or_else(|| self.session.choose_tab(self.options.tab), Ok)?;
        self.work_in(&tab);
        Ok(tab)
    }

    pub fn work_in(&self, tab: &Rc<Tab>) {
        self.tab.replace(Some(tab.clone()));
    }

    /// The frames that targets and snapshots cover, parents first. Check each with `may_read`.
    pub async fn frames(&self) -> Result<Vec<Frame>> {
        Ok(self.tab().await?.scope().with_descendants())
    }

    pub fn may_read(&self, frame: &Frame) -> bool {
        grants::allows(self, frame, Level::Read)
    }

    /// Adds a remark to the reply, which the CLI prints on standard error.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.notes.borrow_mut());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }

    /// Tells the agent something now, and has its client wait on.
    pub fn progress(&self, text: impl Into<String>) {
        self.client.send(&EngineMessage::Progress { id: self.id, text: text.into() });
    }

    /// The client and the request's id, for a command that streams.
    pub fn outlet(&self) -> (Rc<Client>, u32) {
        (self.client.clone(), self.id)
    }

    /// Sends a file with the reply, for the CLI to save.
    pub fn attach_file(&self, file: File) {
        self.file.replace(Some(file));
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.file.borrow().as_ref()?.name.clone())
    }

    /// Takes back the file, for a command that is built on another.
    pub fn take_file(&self) -> Option<File> {
        self.file.take()
    }

    pub fn patience(&self) -> Millis {
        self.options.timeout.unwrap_or(self.behaviour.patience)
    }

    pub fn remaining(&self) -> Millis {
        self.deadline.get().remaining()
    }

    /// Moves the deadline so that at least `span` is left.
    pub fn allow(&self, span: Millis) {
        self.deadline.set(self.deadline.get().max(Instant::after(span)));
    }

    /// Moves the deadline so that just `span` is left.
    pub fn leave(&self, span: Millis) {
        self.deadline.set(Instant::after(span));
    }

    /// Records what stands in the way, so that a timeout can name it.
    pub fn waiting_for(&self, obstacle: Error) {
        self.obstacle.replace(Some(obstacle));
    }

    /// Marks the point after which the page may have been changed. From here on the command is
    /// never run again or cancelled, and to lose its answer is `outcome_unknown`.
    pub fn commit(&self) -> Commitment {
        let before = Commitment { commits: self.commits.get(), deadline: self.deadline.get() };
        self.commits.set(before.commits + 1);
        self.tab_in_use().inspect(|tab| tab.update(|state| state.presence.on_agents_act()));
        self.obstacle.take();
        self.allow(self.patience());
        before
    }

    /// Undoes a `commit`, when the page has shown that the input never reached it.
    pub fn take_back(&self, commitment: Commitment) {
        self.commits.set(commitment.commits);
        self.deadline.set(commitment.deadline);
    }

    pub fn has_committed(&self) -> bool {
        self.commits.get() > 0
    }

    /// The one retry loop. It repeats `attempt` while the page is not ready for it, and the
    /// deadline ends it with the last reason. An attempt that sent input is never repeated.
    pub async fn keep_trying<T>(&self, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        use Code::{ExpectationFailed, NotActionable, NotFound, PageChanged};
        let commits = self.commits.get();
        let mut pause = 4;
        loop {
            match attempt().await {
                Err(error)
                    if matches!(
                        error.code,
                        NotFound | NotActionable | ExpectationFailed | PageChanged
                    ) && self.commits.get() == commits =>
                {
                    self.waiting_for(error);
                }
                outcome => return outcome,
            }
            clock::sleep(Millis(pause)).await;
            pause = (pause * 2).min(50);
        }
    }

    /// Says how far a command of several steps has got, in case it fails now.
    pub fn has_got_to(&self, progress: String) {
        self.got_to.replace(Some(progress));
    }

    pub async fn wait_for_turn(&self) -> MutexGuard<'_, ()> {
        let hint = "Wait for it, or work in another session with --session NAME.";
        self.waiting_for(Error::new(Code::Timeout, "an earlier command is still running", hint));
        let turn = self.session.queue.lock().await;
        self.obstacle.take();
        self.allow(self.patience());
        turn
    }

    /// Finishes at the deadline, with what to say about it.
    pub async fn expires(&self) -> Error {
        loop {
            // A timer goes by even with no time left, so that `--timeout 0` gets one attempt.
            clock::sleep(self.remaining().clamp(Millis(100), Millis(1_000))).await;
            if self.deadline.get().has_passed() {
                break;
            }
            // The deadline can move, and the client must not give up before it.
            self.progress("");
        }
        let mut error = self.obstacle.take().unwrap_or_else(|| self.silence());
        error.message = format!("{} (waited {})", error.message, self.patience());
        let unanswered = self.has_committed() && error.code == Code::Timeout;
        if unanswered { Error::outcome_unknown(error) } else { error }
    }

    fn silence(&self) -> Error {
        let loading = self.tab.borrow().as_ref().and_then(|tab| tab.state().loading.destination());
        let message = match loading {
            Some(url) => format!("the tab is still waiting for {url}"),
            None => "the page did not answer".to_owned(),
        };
        Error::new(Code::Timeout, message, "Try a longer --timeout, or `tabwire reload`.")
    }

    pub async fn is_cancelled(&self) -> Error {
        self.client.abandons(self.id).await;
        if self.has_committed() {
            // Stopping halfway could leave a key or a button held down.
            std::future::pending::<()>().await;
        }
        Error::new(Code::Cancelled, "the command was cancelled", "Run it again if you need it.")
    }

    pub async fn reply(self, outcome: Result<Answer>) -> Reply {
        let page = match self.tab.take() {
            Some(tab) if self.options.json => tab.page().await.ok(),
            _ => None,
        };
        let outcome = outcome.map_err(|error| match self.got_to.take() {
            Some(got_to) => Error { message: format!("{got_to}, then: {error}"), ..error },
            None => error,
        });
        let mut notes = self.take_notes();
        notes.extend(self.session.take_news());
        Reply { id: self.id, outcome, notes, page, file: self.file.take() }
    }
}
