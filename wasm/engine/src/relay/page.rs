//! One tab, as a script knows it.

use crate::frame::Frame;
use crate::grants;
use crate::tab::{FrameId, Health, Hold, Tab};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell, RefMut};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use tabwire_chrome::runtime;
use tabwire_protocol::Level;

/// How many of a page's latest requests a script can still ask about.
const MOST_REQUESTS: usize = 5_000;

/// Playwright wants every page to name its context. There is only the profile's own.
const CONTEXT: &str = "default";

/// Chrome's session for an out-of-process frame, or `None` for the tab's own.
pub type Target = Option<String>;

pub struct Page {
    pub tab: Rc<Tab>,
    /// Libraries expect it to be the main frame's id.
    pub id: String,
    /// New each time that the tab is shown, since a script never takes an old session back.
    session: String,
    /// Whether the script has the page's session, and whether it came by way of a tab's.
    pub is_attached: Cell<bool>,
    pub is_tab_attached: Cell<bool>,
    sessions: RefCell<HashMap<Target, Interest>>,
    /// The requests whose site the script has in full. It may read and steer only these.
    pub requests: RefCell<RecentIds>,
    /// The requests that the script has been told of.
    pub announced: RefCell<RecentIds>,
    _hold: Hold,
}

/// What a script has asked of one session.
#[derive(Default)]
pub struct Interest {
    /// Once it has enabled Runtime, the unique id of each context that it may use.
    pub contexts: Option<HashMap<i64, String>>,
    pub attaches: bool,
    pub intercepts: bool,
}

#[derive(Default)]
pub struct RecentIds {
    all: BTreeSet<String>,
    order: VecDeque<String>,
}

impl RecentIds {
    pub fn has(&self, id: &str) -> bool {
        self.all.contains(id)
    }

    pub fn set(&mut self, id: &str, is_in: bool) {
        if !is_in {
            self.all.remove(id);
        } else if self.all.insert(id.to_owned()) {
            self.order.push_back(id.to_owned());
        }
        if self.order.len() > MOST_REQUESTS {
            self.order.pop_front().map(|oldest| self.all.remove(&oldest));
        }
    }
}

/// Whether the session has every frame of the tab in full. A blank page has no site to grant.
pub fn may_show(tab: &Rc<Tab>) -> bool {
    tab.main_frame().with_descendants().iter().all(|frame| {
        grants::holds(frame, Level::Full)
            || grants::site_of(frame).is_none() && grants::holds(frame, Level::Act)
    })
}

impl Page {
    pub fn new(tab: &Rc<Tab>) -> Rc<Self> {
        let (is_attached, is_tab_attached, requests, announced) = Default::default();
        Rc::new(Self {
            tab: tab.clone(),
            id: tab.main_frame().id.0,
            session: format!("{}-{:x}", tab.id, u64::from_ne_bytes(runtime::random_bytes())),
            is_attached,
            is_tab_attached,
            sessions: HashMap::from([(None, Interest::default())]).into(),
            requests,
            announced,
            _hold: tab.hold(),
        })
    }

    /// Puppeteer reaches a page through a target that stands for its tab.
    pub fn tab_session(&self) -> String {
        format!("tab-{}", self.session)
    }

    pub fn session_of(&self, target: &Target) -> String {
        target.as_ref().unwrap_or(&self.session).clone()
    }

    pub fn target_of(&self, session: &str) -> Target {
        (session != self.session).then(|| session.to_owned())
    }

    pub fn has_session(&self, session: &str) -> bool {
        session == self.tab_session() || self.interest(&self.target_of(session)).is_some()
    }

    pub fn interest(&self, target: &Target) -> Option<RefMut<'_, Interest>> {
        RefMut::filter_map(self.sessions.borrow_mut(), |sessions| sessions.get_mut(target)).ok()
    }

    pub fn add_session(&self, session: &str) {
        self.sessions.borrow_mut().entry(Some(session.to_owned())).or_default();
    }

    /// Says whether the script had it.
    pub fn remove_session(&self, session: &str) -> bool {
        self.sessions.borrow_mut().remove(&Some(session.to_owned())).is_some()
    }

    pub fn frame(&self, id: &str) -> Frame {
        Frame { tab: self.tab.clone(), id: FrameId(id.to_owned()) }
    }

    pub fn has_in_full(&self, url: &str) -> bool {
        let has_no_site = url.starts_with("data:") || url == "about:blank";
        has_no_site || grants::holds_at(&self.tab, url, Level::Full)
    }

    pub fn info(&self) -> Value {
        let mut info = describe(&self.id, "page", &self.tab.main_frame().url());
        let opener = self.tab.state().opener.zip(self.tab.session());
        if let Some(opener) = opener.and_then(|(id, session)| session.choose_tab(Some(id)).ok()) {
            info["openerId"] = opener.main_frame().id.0.into();
        }
        info
    }

    pub fn tab_info(&self) -> Value {
        describe(&self.tab_session(), "tab", &self.tab.main_frame().url())
    }

    /// Undoes all that the script has set up, by ending the attachment that holds it.
    pub fn reset(&self) {
        let tab = self.tab.clone();
        if !matches!(tab.state().health, Health::Closed | Health::Crashed) {
            wasm_bindgen_futures::spawn_local(async move { tab.let_go().await });
        }
    }
}

/// DevTools' `TargetInfo`.
pub fn describe(id: &str, kind: &str, url: &str) -> Value {
    let url = if url.is_empty() { "about:blank" } else { url };
    json!({
        "targetId": id, "type": kind, "title": "", "url": url,
        "attached": true, "canAccessOpener": false, "browserContextId": CONTEXT,
    })
}
