//! The worker's sessions, and the routing of Chrome's events to their tabs.

use crate::popups::{self, Front};
use crate::profile::Profile;
use crate::session::Session;
use crate::tab::Tab;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use tabwire_chrome::{self as chrome, Event, runtime};

pub struct Engine {
    pub profile: RefCell<Profile>,
    pub probe_source: String,
    pub front: RefCell<Front>,
    sessions: RefCell<BTreeMap<String, Rc<Session>>>,
}

thread_local! {
    static ENGINE: OnceCell<Rc<Engine>> = const { OnceCell::new() };
}

pub async fn start() -> chrome::Result<()> {
    let engine = Engine {
        profile: Profile::load().await?.into(),
        probe_source: runtime::read_file("probe.js").await?,
        front: Front::of(&chrome::tabs::windows().await?).into(),
        sessions: RefCell::default(),
    };
    runtime::wake_regularly();
    runtime::open_reviver();
    ENGINE.with(|cell| drop(cell.set(Rc::new(engine))));
    Ok(())
}

pub fn engine() -> Rc<Engine> {
    ENGINE.with(|cell| cell.get().cloned()).expect("worker.js starts the engine first")
}

impl Engine {
    /// The session of that name, which begins with its first command.
    pub fn session(&self, name: &str) -> Rc<Session> {
        let mut sessions = self.sessions.borrow_mut();
        sessions.entry(name.to_owned()).or_insert_with(|| Session::new(name)).clone()
    }

    fn tab(&self, id: chrome::tabs::TabId) -> Option<Rc<Tab>> {
        let sessions = self.sessions.borrow();
        sessions.values().flat_map(|session| session.tabs()).find(|tab| tab.chrome_id() == id)
    }

    pub fn on_event(&self, event: Event) -> chrome::Result<()> {
        match event {
            Event::DevTools { source, method, params } => {
                if let Some(tab) = self.tab(source.tab_id) {
                    tab.on_devtools(source.session_id, &method, &params)?;
                } else if method == "Fetch.requestPaused" {
                    crate::tab::let_stray_request_go(&source, &params)?;
                }
            }
            Event::Detached { tab, .. } => {
                self.tab(tab).inspect(|tab| tab.on_detached());
            }
            Event::TabRemoved(tab) => {
                self.tab(tab).inspect(|tab| tab.on_closed());
            }
            Event::TabReplaced { old, new } => {
                self.tab(old).inspect(|tab| tab.on_replaced(new));
            }
            Event::TabOpened { tab, opener, url } => {
                self.tab(opener).inspect(|opener| popups::on_opened(opener, tab, url));
            }
            Event::TabActivated { tab, window } => {
                self.front.borrow_mut().on_activated(window, tab);
                self.tab(tab).inspect(crate::files::on_shown);
            }
            Event::WindowFocused(window) => self.front.borrow_mut().on_focused(window),
            Event::Wake => {}
        }
        Ok(())
    }
}
