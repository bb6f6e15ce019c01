//! A crawl's tabs: one for each visit under way, used again and again.

use crate::session::Session;
use crate::tab::{Health, Pattern, Tab};
use futures_util::future::join_all;
use futures_util::lock::Mutex;
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_protocol::{Error, Result};
use wasm_bindgen_futures::spawn_local;

/// To drop it is to close the tabs, so a crawl that is killed leaves none.
pub struct Lanes(Rc<Shared>);

struct Shared {
    session: Rc<Session>,
    all: RefCell<Vec<Rc<Tab>>>,
    free: RefCell<Vec<Rc<Tab>>>,
    /// Tabs that opened together would each start a group.
    opening: Mutex<()>,
    has_ended: Cell<bool>,
}

impl Lanes {
    pub fn new(session: &Rc<Session>) -> Self {
        let (all, free, opening, has_ended) = Default::default();
        Self(Rc::new(Shared { session: session.clone(), all, free, opening, has_ended }))
    }

    /// A tab that nothing else is using, attached.
    pub async fn take(&self) -> Result<Rc<Tab>> {
        let tab = loop {
            let free = self.0.free.borrow_mut().pop();
            match free {
                Some(tab) if tab.crawls() && tab.state().health == Health::Attached => {
                    return Ok(tab);
                }
                Some(tab) => self.discard(tab),
                None => break self.open().await?,
            }
        };
        let documents = ["Request", "Response"].map(|request_stage| Pattern {
            url_pattern: "*".to_owned(),
            resource_type: Some("Document"),
            request_stage,
        });
        tab.intercept("crawl", documents.into());
        tab.attach().await.inspect_err(|_| self.discard(tab.clone()))?;
        // What a site's worker answers is never paused, so its redirects could not be judged.
        tab.tell(None, "Network.setBypassServiceWorker", &json!({ "bypass": true }));
        Ok(tab)
    }

    /// Goes on by itself, since a tab that Chrome made for a cancelled visit must still be closed.
    async fn open(&self) -> Result<Rc<Tab>> {
        let (shared, (opened, tab)) = (self.0.clone(), futures_channel::oneshot::channel());
        spawn_local(async move {
            let _alone = shared.opening.lock().await;
            if shared.has_ended.get() {
                return;
            }
            let tab = shared.session.open_tab().await;
            if let Ok(tab) = &tab {
                tab.update(|state| state.custody.crawls = true);
                shared.all.borrow_mut().push(tab.clone());
                shared.session.save().await;
            }
            if let Err(Ok(unwanted)) = opened.send(tab) {
                shared.free.borrow_mut().push(unwanted);
            }
        });
        tab.await.map_err(Error::internal)?
    }

    pub fn give_back(&self, tab: Rc<Tab>) {
        self.0.free.borrow_mut().push(tab);
    }

    /// For a tab that may be stuck, or that the user has taken over.
    pub fn discard(&self, tab: Rc<Tab>) {
        let shared = self.0.clone();
        spawn_local(async move { shared.retire(tab).await });
    }

    pub async fn close(&self) {
        self.0.close().await;
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        let shared = self.0.clone();
        spawn_local(async move { shared.close().await });
    }
}

impl Shared {
    async fn close(&self) {
        self.has_ended.set(true);
        let _all_have_opened = self.opening.lock().await;
        let tabs = self.all.borrow().clone();
        join_all(tabs.into_iter().map(|tab| self.retire(tab))).await;
        self.session.save().await;
    }

    /// Closes the tab and any that its pages opened. One that the user has worked in is theirs.
    async fn retire(&self, lane: Rc<Tab>) {
        let mut tabs = self.session.tabs();
        tabs.retain(|tab| tab.id == lane.id || tab.state().opener == Some(lane.id));
        for tab in tabs {
            if tab.state().custody.outlives_session() || tab.close(true).await.is_err() {
                tab.release().await;
            }
        }
        self.all.borrow_mut().retain(|tab| tab.id != lane.id);
    }
}
