//! `status` and `close`, and the engine's part of `session` and `browsers rename`.

use crate::context::Context;
use crate::engine::engine;
use crate::failure::OrRefused;
use crate::session::Session;
use crate::{link, profile};
use futures_util::future::join_all;
use std::rc::Rc;
use tabwire_protocol::commands::sessions::{
    Close, Rename, Roster, SessionList, SessionSummary, Status, StatusReport,
};
use tabwire_protocol::text::count;
use tabwire_protocol::{Error, Handler, Result, VERSION};

impl Handler<Status> for Context {
    async fn handle(&self, _: Status) -> Result<StatusReport> {
        let current = match self.chosen_tab() {
            Ok(tab) => tab.page().await.ok(),
            Err(_) => None,
        };
        let managed = profile::is_managed().await;
        Ok(StatusReport {
            browser: engine().profile.borrow().name.clone(),
            managed,
            extension_version: VERSION.to_owned(),
            session: self.session.name.clone(),
            current,
        })
    }
}

impl Handler<Close> for Context {
    async fn handle(&self, Close { all }: Close) -> Result<String> {
        let close = async |session: Rc<Session>| {
            let name = &session.name;
            let was_open = session.tabs_opened() > 0;
            let ended = session.end(self.options.accept_dialog).await;
            let ending = ended.map_err(|error| Error {
                message: format!("session {name} is still open: {error}"),
                ..error
            })?;
            if !was_open {
                return Ok(format!("session {name} had opened no tab, so nothing was closed"));
            }
            let mut line = format!("closed session {name} ({})", count(ending.closed.len(), "tab"));
            line.extend(ending.released.iter().map(|tab| format!("; left {tab} open")));
            Ok(line)
        };
        if !all {
            return close(self.session.clone()).await;
        }
        let closed = join_all(working_sessions().map(close)).await;
        Ok(closed.into_iter().collect::<Result<Vec<_>>>()?.join("\n"))
    }
}

impl Handler<Roster> for Context {
    async fn handle(&self, _: Roster) -> Result<SessionList> {
        let browser = engine().profile.borrow().name.clone();
        let summarise = async |session: Rc<Session>| SessionSummary {
            name: session.name.clone(),
            browser: browser.clone(),
            tabs: session.tabs().len(),
            busy: session.is_in_use(),
            unused_for: session.last_used().elapsed(),
            current: match session.choose_tab(None) {
                Ok(tab) => tab.page().await.ok(),
                Err(_) => None,
            },
        };
        Ok(SessionList(join_all(working_sessions().map(summarise)).await))
    }
}

fn working_sessions() -> impl Iterator<Item = Rc<Session>> {
    engine().sessions().into_iter().filter(|session| !session.tabs().is_empty())
}

impl Handler<Rename> for Context {
    async fn handle(&self, Rename { name }: Rename) -> Result<String> {
        let mut renamed = engine().profile.borrow().clone();
        let before = std::mem::replace(&mut renamed.name, name.to_string());
        renamed.save().await.or_refused("store the name")?;
        engine().profile.replace(renamed);
        link::say_hello_again();
        Ok(format!("{before} is now called {name}"))
    }
}
