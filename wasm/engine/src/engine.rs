//! The worker's sessions, and the routing of Chrome's events to their tabs.

use crate::popups::{self, Front};
use crate::profile::Profile;
use crate::relay;
use crate::session::{self, Session};
use crate::tab::Tab;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use tabwire_chrome::{self as chrome, Event, runtime};
use tabwire_protocol::pairing;
use wasm_bindgen_futures::spawn_local;

pub struct Engine {
    pub profile: RefCell<Profile>,
    pub probe_source: String,
    pub front: RefCell<Front>,
    /// See [`session::this_run`].
    pub run: u32,
    pub tab_adopted: event_listener::Event,
    pub pairing_changed: event_listener::Event,
    sessions: RefCell<BTreeMap<String, Rc<Session>>>,
}

thread_local! {
    static ENGINE: OnceCell<Rc<Engine>> = const { OnceCell::new() };
}

pub async fn start() -> chrome::Result<()> {
    let run = session::this_run().await?;
    let sessions = session::recover(run).await?;
    let engine = Engine {
        profile: Profile::load().await?.into(),
        probe_source: runtime::read_file("probe.js").await?,
        front: Front::of(&chrome::tabs::windows().await?).into(),
        run,
        tab_adopted: Default::default(),
        pairing_changed: Default::default(),
        sessions: RefCell::new(sessions.iter().map(|s| (s.name.clone(), s.clone())).collect()),
    };
    runtime::wake_regularly();
    runtime::open_reviver();
    ENGINE.with(|cell| drop(cell.set(Rc::new(engine))));
    sessions.iter().for_each(|session| drop(session.save()));
    spawn_local(session::watch_over_sessions());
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

    /// Every session, those that are only remembered too.
    pub fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().values().cloned().collect()
    }

    pub fn remove_session(&self, ended: &Session) {
        self.sessions.borrow_mut().retain(|_, session| !std::ptr::eq(&**session, ended));
    }

    /// Changes a session's tab outside any command, so no reply will save it.
    fn change_tab(&self, id: chrome::tabs::TabId, change: impl FnOnce(&Rc<Tab>)) {
        let Some(tab) = self.tab(id) else { return };
        change(&tab);
        tab.session().inspect(|session| drop(session.save()));
    }

    pub fn tab(&self, id: chrome::tabs::TabId) -> Option<Rc<Tab>> {
        let sessions = self.sessions.borrow();
        sessions.values().flat_map(|session| session.tabs()).find(|tab| tab.chrome_id() == id)
    }

    pub fn on_event(&self, event: Event) -> chrome::Result<()> {
        crate::user::on_event(&event);
        match event {
            Event::DevTools { source, method, params } => {
                if let Some(tab) = self.tab(source.tab_id) {
                    let target = source.session_id;
                    // The engine needs every new frame, whoever lets it start.
                    if method == "Target.attachedToTarget" || !relay::claims(&tab, &target, &method)
                    {
                        tab.on_devtools(target.clone(), &method, &params)?;
                    }
                    relay::forward(&tab, &target, &method, &params);
                } else if method == "Fetch.requestPaused" {
                    crate::tab::let_stray_request_go(&source, &params)?;
                }
            }
            Event::Detached { tab, .. } => {
                self.tab(tab).inspect(|tab| tab.on_detached());
            }
            Event::TabRemoved(tab) => self.change_tab(tab, |tab| tab.on_closed()),
            Event::TabReplaced { old, new } => self.change_tab(old, |tab| tab.on_replaced(new)),
            Event::TabOpened { tab, opener, url } => {
                // What the user opens stays theirs, from whichever tab.
                let opener = self.tab(opener).filter(|opener| !opener.is_in_users_hands());
                let Some(opener) = opener else { return Ok(()) };
                popups::on_opened(&opener, tab, url);
                // It came to the front before it was ours, and the user may have opened it.
                let seen = opener.state().custody.may_be_the_users();
                self.change_tab(tab, |tab| tab.update(|state| state.custody.seen = seen));
            }
            Event::TabActivated { tab, window } => {
                self.front.borrow_mut().on_activated(window, tab);
                self.tab(tab).inspect(crate::files::on_shown);
                self.change_tab(tab, |tab| tab.update(|state| state.custody.seen = true));
            }
            Event::WindowFocused(window) => self.front.borrow_mut().on_focused(window),
            Event::Stored(keys) => {
                if keys.iter().any(|key| key == pairing::STORAGE_KEY) {
                    self.pairing_changed.notify(1);
                }
            }
            // By the first of these, the browser has restored what it is going to.
            Event::Alarm => {
                self.sessions().into_iter().for_each(|s| spawn_local(s.dissolve_stray_groups()));
            }
            Event::Called(call) => spawn_local(crate::user::pages::answer(call)),
            Event::TabRegrouped(_) | Event::NotificationClicked | Event::Wake => {}
        }
        Ok(())
    }
}
