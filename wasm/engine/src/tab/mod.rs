//! One of a session's tabs, and what DevTools has told us about it.

mod attachment;
mod bar;
mod custody;
mod dialogs;
mod events;
mod frame_tree;
mod interception;
mod loading;
mod network;
mod revival;
mod stream;
mod unread;

pub use custody::{Custody, Hold};
pub use dialogs::Accepting;
pub use frame_tree::{FrameId, World, WorldKind};
pub use interception::{Pattern, Paused, let_stray_request_go};
pub use loading::{Mark, Stage};

use crate::clock;
use crate::failure::{OrRefused, page_changed};
use crate::frame::Frame;
use crate::session::Session;
use event_listener::Event;
use futures_util::lock::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};
use tabwire_chrome::debugger::{self, Debuggee};
use tabwire_chrome::{self as chrome, tabs};
use tabwire_protocol::{Code, Error, Page, Result, TabId};

pub struct Tab {
    pub id: TabId,
    chrome_id: Cell<tabs::TabId>,
    session: Weak<Session>,
    state: RefCell<State>,
    /// Rung after every change to `state`.
    changed: Event,
    attaching: Mutex<()>,
    /// One injection reaches every frame, so frames take turns to ask for it.
    pub injecting: Mutex<()>,
    pub debugging: RefCell<crate::debugging::TabDebugging>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Health {
    #[default]
    Detached,
    Attaching,
    Attached,
    Crashed,
    Closed,
}

#[derive(Default)]
pub struct State {
    pub health: Health,
    /// How many times the debugger has been attached.
    attachments: u32,
    /// How many out-of-process frames are being set up.
    frames_starting: u32,
    bar_rests_at: Option<clock::Instant>,
    pub frames: frame_tree::FrameTree,
    pub loading: loading::Loading,
    pub dialogs: dialogs::Dialogs,
    /// Whether an action has scrolled to its target since the last look.
    pub scrolled_to_act: bool,
    patterns: interception::Patterns,
    pub files: crate::files::TabFiles,
    /// The frame that `frame TARGET` chose.
    pub scope: Option<FrameId>,
    pub devices: crate::actions::Devices,
    /// What an HTML5 drag is carrying, in Chrome's own form.
    pub dragged: Option<Value>,
    pub webmcp: Option<crate::webmcp::Heard>,
    /// The tab whose page opened this one.
    pub opener: Option<TabId>,
    /// Whether it is a pop-up whose page has not come, and which so far has no emulated focus.
    /// Chrome can crash the opener if a pop-up gets that as it moves to its own process.
    pub only_listens: bool,
    pub custody: Custody,
    pub presence: crate::user::presence::Presence,
    /// The tab group that it would have to leave to be taken back.
    pub group: Option<tabs::GroupId>,
    /// Where a crawl's tab sends its documents' requests and responses, while it is on a visit.
    pub visit: Option<futures_channel::mpsc::UnboundedSender<Paused>>,
    pub sending: Option<crate::grants::Sending>,
    /// Each [`Tab::hold`] has a clone.
    holds: Rc<()>,
    /// How many windows the page has asked for that have not yet joined the session.
    pub windows_expected: u32,
}

impl Tab {
    pub fn new(id: TabId, chrome_id: tabs::TabId, session: &Rc<Session>) -> Rc<Self> {
        let (state, changed, attaching, injecting, debugging) = Default::default();
        let (chrome_id, session) = (chrome_id.into(), Rc::downgrade(session));
        Rc::new(Self { id, chrome_id, session, state, changed, attaching, injecting, debugging })
    }

    pub fn chrome_id(&self) -> tabs::TabId {
        self.chrome_id.get()
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// Changes the state, and wakes whoever waits on it.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.borrow_mut());
        self.changed.notify(usize::MAX);
        result
    }

    pub fn main_frame(self: &Rc<Self>) -> Frame {
        Frame { tab: self.clone(), id: self.state().frames.main.clone() }
    }

    /// The frame that commands are scoped to: the main one, unless `frame` chose another.
    pub fn scope(self: &Rc<Self>) -> Frame {
        let chosen = self.state().scope.clone();
        chosen.map_or_else(|| self.main_frame(), |id| Frame { tab: self.clone(), id })
    }

    /// Says whether it had.
    pub fn leave_scope_if_gone(&self) -> bool {
        let State { scope, frames, .. } = &mut *self.state.borrow_mut();
        scope.take_if(|chosen| frames.get(chosen).is_none()).is_some()
    }

    /// Asks the browser rather than the page, so it answers even when the page is stuck.
    pub async fn page(&self) -> Result<Page> {
        let tab = tabs::get(self.chrome_id()).await.map_err(|_| self.gone("is gone"))?;
        Ok(self.page_called(tab.title, tab.url))
    }

    pub fn page_called(&self, title: String, url: String) -> Page {
        // Chrome calls an untitled page by its address, less the scheme.
        let is_untitled = title.contains(['/', ':', '.'])
            && url.trim_end_matches('/').ends_with(title.trim_end_matches('/'));
        let title = if is_untitled { String::new() } else { title };
        crate::grants::shown_page(self, Page { tab: self.id, title, url })
    }

    pub fn session(&self) -> Option<Rc<Session>> {
        self.session.upgrade()
    }

    /// Keeps a line for the session's next reply.
    pub fn announce(&self, line: impl std::fmt::Display) {
        let Some(session) = self.session.upgrade().filter(|_| !self.crawls()) else { return };
        session.announce(if session.current() == Some(self.id) {
            line.to_string()
        } else {
            format!("in {}: {line}", self.id)
        });
    }

    /// Fails if the page cannot answer: it is gone, or waits on a dialog.
    pub fn check_usable(&self) -> Result<()> {
        let state = self.state();
        match state.health {
            Health::Closed => Err(self.gone("was closed")),
            Health::Crashed => Err(self.gone("crashed")),
            Health::Detached | Health::Attaching | Health::Attached => state.dialogs.check_none(),
        }
    }

    /// Waits until `ready` finds what it wants in the state, or the page cannot go on.
    pub async fn until<T>(&self, ready: impl Fn(&State) -> Option<T>) -> Result<T> {
        loop {
            if let Some(found) = ready(&self.state()) {
                return Ok(found);
            }
            self.check_usable()?;
            self.changed.listen().await;
        }
    }

    /// Sends a DevTools command to the tab's own target. See [`Tab::send_to`].
    pub fn send<T: DeserializeOwned>(
        self: &Rc<Self>,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        self.send_to(None, method, params)
    }

    /// Sends a DevTools command now, whether or not the answer is awaited. Chrome would hold the
    /// answer for as long as a dialog is open; this fails instead.
    pub fn send_to<T: DeserializeOwned>(
        self: &Rc<Self>,
        target: Option<String>,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (is_in_frame, attachment) = (target.is_some(), self.state().attachments);
        let (answer, tab) = (self.send_raw(target, method, &params), self.clone());
        async move {
            let answer = async {
                answer.await.or_else(|error| match error {
                    chrome::Error::Refused(_) if is_in_frame => Err(page_changed()),
                    chrome::Error::Refused(ref reason) => {
                        // Chrome can refuse every call without ever saying that it has detached.
                        if tab.state().attachments == attachment {
                            tab.on_detached();
                        }
                        Err(if error.lost_the_answer() {
                            page_changed()
                        } else {
                            tab.detached(reason)
                        })
                    }
                    other => Err(other).or_refused(&format!("run {method}")),
                })
            };
            clock::race(answer, tab.until(|_| None)).await
        }
    }

    /// The unchecked half of [`Tab::send_input`]. Focusing a field can bring up a password manager's frame, which
    /// detaches the debugger; an event that Chrome refused is then sent again, and one that it took
    /// is not.
    pub fn deliver_input(
        self: &Rc<Self>,
        method: &'static str,
        event: Value,
    ) -> impl Future<Output = Result<chrome::Ignored>> + use<> {
        let (mut sent, tab) = (self.send(method, event.clone()), self.clone());
        async move {
            loop {
                match sent.await {
                    Err(error) if error.code == Code::PageChanged => return Ok(chrome::Ignored),
                    Err(error) if error.code == Code::Detached => tab.attach().await?,
                    outcome => return outcome,
                }
                sent = tab.send(method, event.clone());
            }
        }
    }

    /// Sends a DevTools command that must work while the page is stuck.
    pub fn send_raw<T>(
        &self,
        target: Option<String>,
        method: &str,
        params: &Value,
    ) -> chrome::Pending<T> {
        if method.starts_with("Input.dispatch") {
            self.state.borrow_mut().presence.on_sent(params);
        }
        debugger::send(&Debuggee { tab_id: self.chrome_id(), session_id: target }, method, params)
    }

    /// Sends a DevTools command whose answer does not matter.
    pub fn tell(&self, target: Option<String>, method: &str, params: &Value) {
        self.send_raw::<chrome::Ignored>(target, method, params);
    }

    /// Closes the tab, or gives back a borrowed one. One that asks "Leave site?" stays open, unless `leave` says to.
    pub async fn close(self: &Rc<Self>, leave: bool) -> Result<()> {
        if self.state().custody.borrowed {
            self.release().await;
            return Ok(());
        }
        // Only an attached tab's question can be seen and answered.
        _ = clock::within(tabwire_protocol::Millis(1_000), self.attach()).await;
        self.dismiss_dialog_to_close();
        let _accepting = self.accept_dialogs(leave);
        // Chrome keeps a closed group among the user's saved ones; an emptied group just ends.
        self.update(|state| state.group = None);
        _ = tabs::ungroup(self.chrome_id()).await;
        let removed = async { Ok(tabs::remove(self.chrome_id()).await) };
        let asked = async {
            loop {
                self.changed.listen().await;
                self.state().dialogs.check_none()?;
            }
        };
        if clock::race(removed, asked).await?.is_err() && self.page().await.is_ok() {
            let message = format!("tab {} did not close", self.id);
            return Err(Error::new(
                Code::Rejected,
                message,
                "Add --accept-dialog to leave the page.",
            ));
        }
        self.on_closed();
        Ok(())
    }

    pub fn on_closed(&self) {
        self.update(|state| state.health = Health::Closed);
        crate::user::sharing::on_removed(self.chrome_id());
        self.session.upgrade().inspect(|session| session.forget_tab(self));
    }

    pub fn on_replaced(&self, new: tabs::TabId) {
        self.chrome_id.set(new);
        self.on_detached();
    }

    fn gone(&self, how: &str) -> Error {
        let hint = "Run `tabwire open URL` to carry on, or `tabwire tab list`.";
        Error::new(Code::TabGone, format!("tab {} {how}", self.id), hint)
    }

    fn detached(&self, reason: &str) -> Error {
        let hint =
            "Try again. If the tab shows one of the browser's own pages, `tabwire open URL`.";
        Error::new(Code::Detached, format!("cannot reach tab {}: {reason}", self.id), hint)
    }
}
