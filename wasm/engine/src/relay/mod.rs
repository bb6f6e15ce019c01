//! `cdp-url`: plays a browser's DevTools endpoint, in which only the session's tabs exist.
//!
//! Chrome gives an extension one DevTools session for each tab and none for the browser. So the
//! browser's part is emulated, and the script shares each tab's session with the engine.

mod browser;
mod commands;
mod events;
mod page;

pub use events::{claims, forward};

use crate::clock;
use crate::context::Context;
use crate::link::Client;
use crate::session::Session;
use crate::tab::{Health, Tab};
use crate::user::halt;
use futures_channel::mpsc::{self, UnboundedSender};
use futures_util::StreamExt;
use futures_util::lock::Mutex;
use page::Page;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use tabwire_protocol::commands::scripting;
use tabwire_protocol::{Code, EngineMessage, Error, Handler, Millis, Result};

/// How soon a tab that joined or left the session by other means is noticed.
const ROUND: Millis = Millis(100);

thread_local! {
    static RELAYS: RefCell<Vec<Weak<Relay>>> = RefCell::default();
}

/// One connected script.
struct Relay {
    session: Rc<Session>,
    client: Rc<Client>,
    request: u32,
    calls: UnboundedSender<String>,
    pages: RefCell<Vec<Rc<Page>>>,
    discovers: Cell<bool>,
    attaches: Cell<Option<browser::Attaching>>,
    refreshing: Mutex<()>,
}

/// A DevTools command, from the script.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    id: i64,
    method: String,
    #[serde(default)]
    params: Value,
    session_id: Option<String>,
}

fn find(is_it: impl Fn(&Relay) -> bool) -> Option<Rc<Relay>> {
    RELAYS.with_borrow(|relays| relays.iter().filter_map(Weak::upgrade).find(|relay| is_it(relay)))
}

impl Handler<scripting::Relay> for Context {
    async fn handle(&self, _: scripting::Relay) -> Result<String> {
        if find(|relay| Rc::ptr_eq(&relay.session, &self.session)).is_some() {
            let message = "another script is connected to this session";
            return Err(Error::new(Code::Rejected, message, "End it, or use another --session."));
        }
        let (calls, incoming) = mpsc::unbounded();
        let (client, request) = self.outlet();
        let (pages, discovers, attaches, refreshing) = Default::default();
        let session = self.session.clone();
        let relay = Rc::new(Relay {
            session,
            client,
            request,
            calls,
            pages,
            discovers,
            attaches,
            refreshing,
        });
        RELAYS.with_borrow_mut(|relays| {
            relays.retain(|relay| relay.strong_count() > 0);
            relays.push(Rc::downgrade(&relay));
        });
        relay.client.open_stream(request, relay.calls.clone());

        let answering = incoming.for_each_concurrent(None, |text| relay.answer(self, text));
        let rounds = async {
            loop {
                self.allow(self.patience());
                relay.refresh().await;
                clock::sleep(ROUND).await;
            }
        };
        clock::race(answering, rounds).await;
        Ok("the script has finished".to_owned())
    }
}

impl Relay {
    fn write(&self, text: String) {
        self.client.send(&EngineMessage::Output { id: self.request, text });
    }

    fn send(&self, session: Option<&str>, mut message: Value) {
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        self.write(message.to_string());
    }

    fn emit(&self, session: Option<&str>, method: &str, params: Value) {
        self.send(session, json!({ "method": method, "params": params }));
    }

    async fn answer(&self, cx: &Context, text: String) {
        let Ok(Call { id, method, params, session_id }) = serde_json::from_str(&text) else {
            let error =
                json!({ "code": -32600, "message": "tabwire: that is no DevTools command" });
            return self.send(None, json!({ "error": error }));
        };
        let params = if params.is_object() { params } else { json!({}) };
        let session = session_id.as_deref();
        let answer = match Box::pin(self.run(cx, session, &method, params)).await {
            Ok(Value::Null) => json!({ "id": id, "result": {} }),
            Ok(result) => json!({ "id": id, "result": result }),
            Err(error) => {
                // Libraries recognise Chrome's own errors by their text.
                let message = match error.code {
                    Code::Browser => error.message,
                    _ => format!("tabwire: {error}. {}", error.hint),
                };
                json!({ "id": id, "error": { "code": -32000, "message": message } })
            }
        };
        self.send(session, answer);
    }

    async fn run(
        &self,
        cx: &Context,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> Result<Value> {
        halt::pass(cx).await?;
        let Some(session) = session.filter(|_| !method.starts_with("Browser.")) else {
            return self.run_in_browser(method, &params).await;
        };
        let page = self.pages().into_iter().find(|page| page.has_session(session));
        let page = page.ok_or_else(|| from_chrome("Session with given id not found."))?;
        if session == page.tab_session() {
            return self.run_in_tab(&page, method);
        }
        self.run_in_page(cx, &page, page.target_of(session), method, params).await
    }

    fn pages(&self) -> Vec<Rc<Page>> {
        self.pages.borrow().clone()
    }

    fn page_in(&self, tab: &Tab) -> Option<Rc<Page>> {
        self.pages.borrow().iter().find(|page| page.tab.id == tab.id).cloned()
    }

    /// Shows the script each of the session's tabs that it may have, and no other.
    async fn refresh(&self) {
        for page in self.pages() {
            self.keeps(&page);
        }
        let _alone = self.refreshing.lock().await;
        for tab in self.session.tabs().iter().filter(|tab| self.page_in(tab).is_none()) {
            // A stuck tab must not hold up the others.
            let attached = clock::within(Millis(5_000), tab.attach()).await;
            if matches!(attached, Some(Ok(()))) && page::may_show(tab) {
                let page = Page::new(tab);
                self.pages.borrow_mut().push(page.clone());
                self.introduce(&page);
            }
        }
    }

    /// Whether the script may go on with this page. If not, it is told that the page has closed.
    fn keeps(&self, page: &Rc<Page>) -> bool {
        if !self.page_in(&page.tab).is_some_and(|shown| Rc::ptr_eq(&shown, page)) {
            return false;
        }
        let health = page.tab.state().health;
        if health == Health::Attached && page::may_show(&page.tab) {
            return true;
        }
        if health == Health::Attached {
            let text = format!(
                "the script has lost {}: it, or a frame in it, is on a site without `full`",
                page.tab.id
            );
            self.client.send(&EngineMessage::Progress { id: self.request, text });
        }
        self.pages.borrow_mut().retain(|shown| !Rc::ptr_eq(shown, page));
        self.bid_farewell(page);
        page.reset();
        false
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.pages.take().iter().for_each(|page| page.reset());
    }
}

/// An error in the words that Chrome uses for it.
fn from_chrome(message: impl Into<String>) -> Error {
    Error::new(Code::Browser, message, "")
}

fn refused(method: &str, reason: &str) -> Error {
    let hint = "See `tabwire skills get scripts`.";
    Error::new(Code::Denied, format!("{method} is refused, because {reason}"), hint)
}
