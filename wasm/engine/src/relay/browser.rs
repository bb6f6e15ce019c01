//! The Browser and Target domains, which Chrome keeps from an extension.

use super::page::{Page, describe};
use super::{Relay, from_chrome, refused};
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::runtime;
use tabwire_protocol::{Error, Result};

/// What a script asked to be attached to as it appears.
#[derive(Clone, Copy)]
pub enum Attaching {
    Pages,
    Tabs,
}

impl Relay {
    pub(super) async fn run_in_browser(&self, method: &str, params: &Value) -> Result<Value> {
        Ok(match method {
            "Browser.getVersion" => {
                let agent = runtime::user_agent();
                let product = agent.split(' ').find(|word| word.contains("Chrome/"));
                json!({
                    "protocolVersion": "1.3", "product": product, "userAgent": agent,
                    "revision": "", "jsVersion": "",
                })
            }
            "Browser.getWindowForTarget" => json!({ "windowId": 0, "bounds": {} }),
            // Libraries send these unasked. The window and the downloads stay the user's.
            "Browser.setWindowBounds" | "Browser.setDownloadBehavior" => Value::Null,
            // It ends the connection, and never the user's browser.
            "Browser.close" => {
                self.calls.close_channel();
                Value::Null
            }
            "Target.getBrowserContexts" => json!({ "browserContextIds": [] }),
            "Target.getTargetInfo" if params["targetId"].is_null() => {
                json!({ "targetInfo": describe("browser", "browser", "") })
            }
            "Target.getTargetInfo" => json!({ "targetInfo": self.named(params)?.info() }),
            "Target.getTargets" => {
                self.refresh().await;
                let infos: Vec<_> = self.pages().iter().map(|page| page.info()).collect();
                json!({ "targetInfos": infos })
            }
            "Target.setDiscoverTargets" => {
                self.refresh().await;
                self.discovers.set(params["discover"] == true);
                self.pages().iter().for_each(|page| self.announce(page));
                Value::Null
            }
            "Target.setAutoAttach" => {
                self.refresh().await;
                let first = &params["filter"][0];
                let by_tab = first["type"] == "page" && first["exclude"] == true;
                let attaching = if by_tab { Attaching::Tabs } else { Attaching::Pages };
                self.attaches.set((params["autoAttach"] == true).then_some(attaching));
                self.pages().iter().for_each(|page| self.attach(page));
                Value::Null
            }
            "Target.createTarget" => {
                if params["url"].as_str().is_some_and(|url| !["", "about:blank"].contains(&url)) {
                    return Err(refused(method, "a new page starts blank"));
                }
                let tab = self.session.open_tab().await?;
                self.session.make_current(Some(tab.id));
                tab.attach().await?;
                self.refresh().await;
                let page =
                    self.page_in(&tab).ok_or_else(|| Error::internal("a new tab is hidden"))?;
                json!({ "targetId": page.id })
            }
            "Target.closeTarget" => {
                let page = self.named(params)?;
                page.tab.close(true).await?;
                self.keeps(&page);
                json!({ "success": true })
            }
            "Target.attachToTarget" | "Target.attachToBrowserTarget" => {
                return Err(refused(
                    method,
                    "a page has one session, which Target.setAutoAttach gives",
                ));
            }
            _ => return Err(refused(method, "it is about the whole browser")),
        })
    }

    /// A tab's session only leads to its page.
    pub(super) fn run_in_tab(&self, page: &Page, method: &str) -> Result<Value> {
        match method {
            "Target.setAutoAttach" => self.attach_page(page),
            "Runtime.runIfWaitingForDebugger" => {}
            _ => return Err(refused(method, "a tab's session only leads to its page")),
        }
        Ok(Value::Null)
    }

    fn named(&self, params: &Value) -> Result<Rc<Page>> {
        let is_it = |page: &Rc<Page>| {
            params["targetId"] == page.id.as_str() || params["targetId"] == page.tab_session()
        };
        self.pages()
            .into_iter()
            .find(is_it)
            .ok_or_else(|| from_chrome("No target with given id found"))
    }

    pub(super) fn introduce(&self, page: &Page) {
        self.announce(page);
        self.attach(page);
    }

    fn announce(&self, page: &Page) {
        for info in [page.tab_info(), page.info()].into_iter().filter(|_| self.discovers.get()) {
            self.emit(None, "Target.targetCreated", json!({ "targetInfo": info }));
        }
    }

    pub(super) fn announce_move(&self, page: &Page) {
        if self.discovers.get() {
            self.emit(None, "Target.targetInfoChanged", json!({ "targetInfo": page.info() }));
        }
    }

    fn attach(&self, page: &Page) {
        match self.attaches.get() {
            Some(Attaching::Pages) => self.attach_page(page),
            Some(Attaching::Tabs) if !page.is_tab_attached.replace(true) => {
                self.emit_attached(None, &page.tab_session(), page.tab_info());
            }
            _ => {}
        }
    }

    fn attach_page(&self, page: &Page) {
        if !page.is_attached.replace(true) {
            let parent = page.is_tab_attached.get().then(|| page.tab_session());
            self.emit_attached(parent.as_deref(), &page.session_of(&None), page.info());
        }
    }

    pub(super) fn emit_attached(&self, parent: Option<&str>, session: &str, info: Value) {
        let event =
            json!({ "sessionId": session, "targetInfo": info, "waitingForDebugger": false });
        self.emit(parent, "Target.attachedToTarget", event);
    }

    pub(super) fn bid_farewell(&self, page: &Page) {
        let tab = page.tab_session();
        let parent = page.is_tab_attached.get().then_some(tab.as_str());
        for (was_attached, parent, session, id) in [
            (page.is_attached.get(), parent, &page.session_of(&None), &page.id),
            (page.is_tab_attached.get(), None, &tab, &tab),
        ] {
            if was_attached {
                let event = json!({ "sessionId": session, "targetId": id });
                self.emit(parent, "Target.detachedFromTarget", event);
            }
            if self.discovers.get() {
                self.emit(None, "Target.targetDestroyed", json!({ "targetId": id }));
            }
        }
    }
}
