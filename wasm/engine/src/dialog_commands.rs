//! `dialog`, which works while the page is stopped and the session's queue with it.

use crate::context::Context;
use crate::grants;
use crate::observe::Watch;
use tabwire_protocol::commands::tabs::Dialog;
use tabwire_protocol::{Code, Error, Handler, Observation, Result};

impl Handler<Dialog> for Context {
    async fn handle(&self, command: Dialog) -> Result<Observation> {
        let tab = self.chosen_tab()?;
        tab.state().dialogs.check_not_the_users()?;
        let open = tab.state().dialogs.open.clone();
        let none_open = || {
            let hint = "It may have been answered already. Run `tabwire snapshot`.";
            Error::new(Code::NotFound, "no dialog is open", hint)
        };
        let (accept, text) = match command {
            Dialog::Status => {
                let done = open.map_or(none_open().message, |dialog| dialog.to_string());
                return Ok(Observation { done, ..Observation::default() });
            }
            Dialog::Accept { text } => (true, text),
            Dialog::Dismiss => (false, None),
        };
        let dialog = open.ok_or_else(none_open)?;
        grants::require(self, &dialog.frame(&tab), self.behaviour.needs).await?;
        let watch = Watch::begin(self, &tab);
        self.commit();
        let text = text.as_ref().unwrap_or(&dialog.default_prompt);
        tab.answer_dialog(accept, text).await.map_err(|_| none_open())?;
        Ok(watch
            .finish(format!("{} {dialog}", if accept { "accepted" } else { "dismissed" }))
            .await)
    }
}
