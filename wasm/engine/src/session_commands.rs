//! `status` and `close`.

use crate::context::Context;
use crate::engine::engine;
use crate::profile;
use tabwire_protocol::commands::sessions::{Close, Status, StatusReport};
use tabwire_protocol::text::count;
use tabwire_protocol::{Handler, Result, VERSION};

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
    async fn handle(&self, _: Close) -> Result<String> {
        let tabs = self.session.tabs();
        for tab in &tabs {
            tab.close(self.options.accept_dialog).await?;
        }
        self.session.make_current(None);
        self.session.downloads.clear();
        Ok(format!("closed session {} ({})", self.session.name, count(tabs.len(), "tab")))
    }
}
