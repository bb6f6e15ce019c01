//! Whose a tab's file choosers and downloads are: the agent's, or those of a user who works in it.
//!
//! They are the agent's while it acts, and afterwards for as long as the tab stays out of the
//! user's sight. Otherwise the browser behaves as it always does.

use super::chooser::Chooser;
use crate::clock::Instant;
use crate::engine::engine;
use crate::tab::{Pattern, Tab};
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_protocol::Millis;

/// In a tab that the user can see, a download this soon after an action is still reported.
const LINGER: Millis = Millis(10_000);

#[derive(Default)]
pub struct TabFiles {
    /// The agent has acted here, and the user has not looked since.
    claimed: bool,
    actions: u32,
    lingers_until: Option<Instant>,
    intercepts_choosers: bool,
    pub(super) chooser: Chooser,
    /// The `<a download>` links that were followed and have not yet been answered.
    pub(super) links: Vec<Link>,
    /// The URLs of links whose responses were taken. Chrome lists each as a cancelled download.
    pub(super) taken_links: Vec<String>,
    /// Each PDF that is being made has a clone.
    pub pdfs: Rc<()>,
    /// How many responses are being read.
    pub(super) reading: u32,
    /// How many downloads the tab has begun.
    pub(super) downloads: u32,
    /// How many of the main frame's navigations have been taken as downloads.
    pub saved_pages: u32,
    /// `download` is at work, so even a file that Chrome would show is saved.
    pub(super) saves_shown_files: bool,
    /// The main worlds whose prompts are watched.
    pub(super) watched_worlds: Vec<String>,
}

pub(super) struct Link {
    pub url: String,
    pub name: String,
    /// The page's own script may yet cancel it, and nothing would say so.
    pub expires: Instant,
}

impl TabFiles {
    pub(super) fn is_agents(&self) -> bool {
        self.claimed || self.actions > 0
    }

    pub(super) fn was_lately_agents(&self) -> bool {
        self.is_agents() || self.lingers_until.is_some_and(|until| !until.has_passed())
    }

    pub(super) fn awaited_link(&self) -> Option<&Link> {
        self.links.iter().find(|link| !link.expires.has_passed())
    }

    pub(super) fn take_link(&mut self, url: &str) -> Option<Link> {
        let index = self.links.iter().position(|link| link.url.split('#').next() == Some(url))?;
        Some(self.links.remove(index))
    }

    pub(super) fn chooser_call(&self) -> (&'static str, Value) {
        ("Page.setInterceptFileChooserDialog", json!({ "enabled": self.intercepts_choosers }))
    }
}

/// Held for the length of an action.
pub struct Hold(Rc<Tab>);

impl Hold {
    pub fn new(tab: &Rc<Tab>) -> Self {
        tab.update(|state| state.files.actions += 1);
        claim(tab);
        Self(tab.clone())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.update(|state| state.files.actions -= 1);
        linger(&self.0);
        stand_back_if_users(&self.0);
    }
}

/// Has the tab's next downloads reported, even if they are left to the browser.
pub(super) fn linger(tab: &Tab) {
    tab.update(|state| state.files.lingers_until = Some(Instant::after(LINGER)));
}

/// Makes the tab the agent's, unless it is the one that its window shows.
pub fn claim(tab: &Tab) {
    let is_shown = engine().front.borrow().shows(tab.chrome_id());
    tab.update(|state| state.files.claimed = !is_shown);
    apply(tab);
}

/// The tab has come to the front of its window.
pub fn on_shown(tab: &Rc<Tab>) {
    if tab.update(|state| std::mem::take(&mut state.files.claimed)) {
        stand_back_if_users(tab);
    }
}

fn stand_back_if_users(tab: &Rc<Tab>) {
    if tab.state().files.is_agents() {
        return;
    }
    apply(tab);
    tab.main_frame().with_descendants().iter().for_each(|frame| frame.tell_probe("standBack"));
}

/// Tells Chrome what has changed.
pub(super) fn apply(tab: &Tab) {
    let is_agents = tab.state().files.is_agents();
    if tab.update(|s| std::mem::replace(&mut s.files.intercepts_choosers, is_agents)) != is_agents {
        let (method, params) = tab.state().files.chooser_call();
        tab.state().frames.targets().into_iter().for_each(|to| tab.tell(to, method, &params));
    }
    let is_busy = tab.state().files.reading > 0 || tab.state().files.awaited_link().is_some();
    let documents = Pattern {
        url_pattern: "*".to_owned(),
        resource_type: Some("Document"),
        request_stage: "Response",
    };
    tab.intercept("downloads", Vec::from_iter((is_agents || is_busy).then_some(documents)));
}
