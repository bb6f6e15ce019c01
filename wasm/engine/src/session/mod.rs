//! One agent's tabs, refs and queue.

mod ending;
mod record;
mod recovery;

pub use ending::watch_over_sessions;
pub use recovery::{recover, this_run};

use crate::clock::Instant;
use crate::engine::engine;
use crate::failure::OrRefused;
use crate::sight::Sight;
use crate::tab::Tab;
use futures_util::lock::Mutex;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_chrome::tabs::{self, GroupId};
use tabwire_protocol::{Code, Error, Result, TabId};

/// A page can raise alerts or errors without end; a reply names this many.
const MOST_NEWS: usize = 8;

#[derive(Default)]
pub struct Session {
    pub name: String,
    /// Held by the command whose turn it is.
    pub queue: Mutex<()>,
    pub sight: RefCell<Sight>,
    pub history: crate::flows::History,
    pub downloads: crate::files::Ledger,
    pub debugging: crate::debugging::SessionDebugging,
    tabs: RefCell<Vec<Rc<Tab>>>,
    /// Stays when that tab closes, so that no command drifts onto another.
    current: Cell<Option<TabId>>,
    tabs_opened: Cell<u32>,
    group: Cell<Option<GroupId>>,
    /// What has happened since the last reply, and how much more was left out.
    news: RefCell<(Vec<String>, usize)>,
    /// What the session has lost since the last reply. Unlike other news, this is saved.
    losses: RefCell<Vec<String>>,
    /// How many commands are running or waiting.
    commands: Cell<u32>,
    last_used: Cell<Instant>,
    was_closed: Cell<bool>,
    may_have_stray_group: Cell<bool>,
    stored: record::Stored,
}

/// While this lives, the session is neither idle nor forgotten.
pub struct InUse(Rc<Session>);

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.commands.update(|count| count - 1);
        self.0.last_used.set(Instant::now());
        self.0.forget_if_blank();
    }
}

impl Session {
    pub fn new(name: &str) -> Rc<Self> {
        Rc::new(Self { name: name.to_owned(), ..Self::default() })
    }

    pub fn begin_use(self: &Rc<Self>) -> InUse {
        self.commands.update(|count| count + 1);
        self.last_used.set(Instant::now());
        InUse(self.clone())
    }

    pub fn is_in_use(&self) -> bool {
        self.commands.get() > 0
    }

    pub fn last_used(&self) -> Instant {
        self.last_used.get()
    }

    /// Whether there is nothing to remember: it never had a tab, or it was closed.
    fn is_blank(&self) -> bool {
        self.tabs_opened.get() == 0 || self.was_closed.get() && self.tabs.borrow().is_empty()
    }

    fn forget_if_blank(&self) {
        if self.is_blank() && !self.is_in_use() {
            self.forget();
        }
    }

    /// Frees the name for a new session, whose numbers start from one.
    fn forget(&self) {
        self.was_closed.set(true);
        self.erase();
        self.history.erase(self);
        engine().remove_session(self);
    }

    pub fn tabs(&self) -> Vec<Rc<Tab>> {
        self.tabs.borrow().clone()
    }

    pub fn tabs_opened(&self) -> u32 {
        self.tabs_opened.get()
    }

    pub fn current(&self) -> Option<TabId> {
        self.current.get()
    }

    pub fn make_current(&self, tab: Option<TabId>) {
        self.current.set(tab);
    }

    /// The tab that was named, or else the current one.
    pub fn choose_tab(&self, named: Option<TabId>) -> Result<Rc<Tab>> {
        let Some(id) = named.or(self.current()) else {
            let message = format!("session {} has no tab yet", self.name);
            return Err(Error::new(Code::NoTab, message, "Run `tabwire open URL` first."));
        };
        let hint = "Run `tabwire tab list` to see what is left, or `tabwire open URL`.";
        self.tabs.borrow().iter().find(|tab| tab.id == id).cloned().ok_or_else(|| {
            if (1..=self.tabs_opened.get()).contains(&id.0) {
                Error::new(Code::TabGone, format!("tab {id} is gone"), hint)
            } else {
                Error::new(Code::NotFound, format!("this session has no tab {id}"), hint)
            }
        })
    }

    /// Opens a blank tab in the background.
    pub async fn open_tab(self: &Rc<Self>) -> Result<Rc<Tab>> {
        let Ok(created) = tabs::create_in_background().await else {
            // A browser can be running with every window closed.
            return self.open_window().await;
        };
        let tab = self.adopt(created.id);
        self.add_to_group(&created).await;
        Ok(tab)
    }

    /// Opens a blank tab in a window of its own.
    pub async fn open_window(self: &Rc<Self>) -> Result<Rc<Tab>> {
        let window = tabs::create_window().await.or_refused("open a window")?;
        let created = window.tabs.first().ok_or_else(|| Error::internal("a window with no tab"))?;
        Ok(self.adopt(created.id))
    }

    /// Makes one of Chrome's tabs the session's, though not its current one.
    pub fn adopt(self: &Rc<Self>, chrome_id: tabs::TabId) -> Rc<Tab> {
        self.tabs_opened.update(|count| count + 1);
        let tab = Tab::new(TabId(self.tabs_opened.get()), chrome_id, self);
        self.tabs.borrow_mut().push(tab.clone());
        tabs::set_discardable(chrome_id, false);
        self.was_closed.set(false);
        engine().tab_adopted.notify(1);
        tab
    }

    /// Groups show the user which tabs are the agent's. Pop-up windows and some browsers have
    /// none, which is no reason to stop.
    pub async fn add_to_group(&self, tab: &tabs::Tab) {
        if let Some(group) = self.group.get()
            && tabs::add_to_group(tab.id, group).await.is_ok()
        {
            return;
        }
        if let Ok(group) = tabs::start_group(tab).await {
            self.group.set(Some(group));
            _ = tabs::name_group(group, &self.group_title()).await;
        }
    }

    pub fn group(&self) -> Option<GroupId> {
        self.group.get()
    }

    fn group_title(&self) -> String {
        format!("tabwire: {}", self.name)
    }

    pub fn forget_tab(&self, closed: &Tab) {
        self.tabs.borrow_mut().retain(|tab| tab.id != closed.id);
        // A sign-in pop-up closes itself when it is done, and the work goes on where it began.
        let opener = closed.state().opener.filter(|id| self.choose_tab(Some(*id)).is_ok());
        if let (Some(opener), true) = (opener, self.current() == Some(closed.id)) {
            self.make_current(Some(opener));
            self.announce(format!("{} closed; back in {opener}, which opened it", closed.id));
        }
    }

    /// Keeps something for the next reply to mention.
    pub fn announce(&self, line: String) {
        let (lines, left_out) = &mut *self.news.borrow_mut();
        if lines.len() >= MOST_NEWS {
            *left_out += 1;
        } else if !lines.contains(&line) {
            lines.push(line);
        }
    }

    fn note_loss(&self, line: String) {
        let mut losses = self.losses.borrow_mut();
        if losses.len() < MOST_NEWS && !losses.contains(&line) {
            losses.push(line);
        }
    }

    pub fn take_news(&self) -> Vec<String> {
        let (mut lines, left_out) = self.news.take();
        lines.splice(0..0, self.losses.take());
        lines.extend((left_out > 0).then(|| format!("… and {left_out} more events")));
        lines.extend(self.downloads.take_news());
        lines
    }
}
