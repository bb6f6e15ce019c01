//! JavaScript dialogs, which stop their page until they are answered.

use super::{FrameId, Tab};
use crate::clock;
use crate::frame::Frame;
use crate::grants;
use serde::Deserialize;
use serde_json::json;
use std::fmt;
use std::rc::Rc;
use tabwire_chrome::{Ignored, Pending, tabs};
use tabwire_protocol::{Code, Error, Level, Millis, Result, text};

/// Any navigation that begins dismisses a tab's dialog. Chrome drops one to this scheme, with no
/// request and no other program: the page stays, and the debugger is detached.
const NOWHERE: &str = "vbscript:";

/// How often a pop-up that does not answer is looked at.
const BETWEEN_LOOKS: Millis = Millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub message: String,
    #[serde(default)]
    pub default_prompt: String,
    /// Older releases of Chrome give only the URL.
    frame_id: Option<FrameId>,
    url: String,
}

impl Dialog {
    /// The frame that opened it.
    pub fn frame(&self, tab: &Rc<Tab>) -> Frame {
        let is_it = |frame: &Frame| match &self.frame_id {
            Some(id) => frame.id == *id,
            None => frame.url() == self.url,
        };
        let main = tab.main_frame();
        main.with_descendants().into_iter().find(is_it).unwrap_or(main)
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = text::inline(&self.message, 500);
        match self.kind {
            Kind::Alert => write!(f, "alert \"{message}\""),
            Kind::Confirm => write!(f, "confirm \"{message}\""),
            Kind::Prompt => write!(f, "prompt \"{message}\""),
            Kind::BeforeUnload => f.write_str("\"Leave site?\" (changes may not be saved)"),
        }
    }
}

#[derive(Default)]
pub struct Dialogs {
    /// The one that waits for the agent's answer.
    pub open: Option<Dialog>,
    /// Whether one is open that the user raised, and is theirs to read and answer.
    is_the_users: bool,
    accepting: bool,
}

impl Dialogs {
    pub fn is_the_users(&self) -> bool {
        self.is_the_users
    }

    pub fn check_not_the_users(&self) -> Result<()> {
        let message = "a dialog is open that is the user's to answer";
        let refusal = || Error::new(Code::DialogOpen, message, "Wait for them, and try again.");
        if self.is_the_users { Err(refusal()) } else { Ok(()) }
    }

    pub fn check_none(&self) -> Result<()> {
        self.check_not_the_users()?;
        let Some(dialog) = &self.open else { return Ok(()) };
        let text = if dialog.kind == Kind::Prompt { " [TEXT]" } else { "" };
        let hint =
            format!("Answer it with `tabwire dialog accept{text}` or `tabwire dialog dismiss`.");
        Err(Error::new(Code::DialogOpen, format!("a dialog is open: {dialog}"), hint))
    }

    pub(super) fn on_closed(&mut self) {
        (self.open, self.is_the_users) = (None, false);
    }
}

/// While this lives, the tab's dialogs are accepted.
pub struct Accepting(Rc<Tab>);

impl Drop for Accepting {
    fn drop(&mut self) {
        self.0.update(|state| state.dialogs.accepting = false);
    }
}

impl Tab {
    pub fn accept_dialogs(self: &Rc<Self>, accept: bool) -> Accepting {
        self.update(|state| state.dialogs.accepting = accept);
        Accepting(self.clone())
    }

    pub(super) fn on_dialog(self: &Rc<Self>, mut dialog: Dialog) {
        if self.is_in_users_hands() {
            return self.update(|state| state.dialogs.is_the_users = true);
        }
        let frame = dialog.frame(self);
        if !grants::holds(&frame, Level::Read) {
            dialog.message = grants::WITHHELD.to_owned();
        }
        // An alert offers no choice, so there is nothing to ask the agent.
        let is_alert = dialog.kind == Kind::Alert;
        if is_alert || self.state().dialogs.accepting && grants::holds(&frame, Level::Act) {
            self.announce(format!("{} {dialog}", if is_alert { "closed" } else { "accepted" }));
            self.answer_dialog(true, &dialog.default_prompt);
        } else if self.crawls() {
            self.answer_dialog(dialog.kind == Kind::BeforeUnload, "");
        } else {
            self.update(|state| state.dialogs.open = Some(dialog));
        }
    }

    pub fn answer_dialog(&self, accept: bool, text: &str) -> Pending<Ignored> {
        self.update(|state| {
            let answered = state.dialogs.open.take();
            if answered.is_some_and(|dialog| dialog.kind == Kind::BeforeUnload) {
                state.loading.on_leave_answered(accept);
            }
        });
        let answer = json!({ "accept": accept, "promptText": text });
        self.send_raw(None, "Page.handleJavaScriptDialog", &answer)
    }

    /// Awaits an attachment's set-up. A pop-up loads just as the debugger arrives, and a dialog
    /// that it opens before the debugger listens is never told of and cannot be answered.
    pub(super) async fn despite_unseen_dialog<T>(&self, set_up: impl Future<Output = T>) -> T {
        // Later on, the dialog may be one that the user is reading.
        let is_ours = self.state().attachments == 1 || !self.state().custody.may_be_the_users();
        if self.state().opener.is_none() || !is_ours {
            return set_up.await;
        }
        let rescue = async {
            // A navigation holds answers back too, and must not be cut short.
            let mut idle_looks = 0;
            while idle_looks < 3 {
                clock::sleep(BETWEEN_LOOKS).await;
                let tab = tabs::get(self.chrome_id()).await;
                let is_idle = tab.is_ok_and(|tab| tab.pending_url.is_empty());
                idle_looks = if is_idle && !self.is_in_users_hands() { idle_looks + 1 } else { 0 };
            }
            self.announce(
                "the page was not answering; if it had a dialog open, that was dismissed",
            );
            self.tell(None, "Page.navigate", &json!({ "url": NOWHERE }));
            std::future::pending().await
        };
        clock::race(set_up, rescue).await
    }

    /// A page that waits on a dialog cannot be asked whether it minds closing.
    pub(super) fn dismiss_dialog_to_close(&self) {
        if self.state().dialogs.open.is_some() {
            self.answer_dialog(false, "");
        }
    }
}
