//! `handoff`: the user takes over a tab for what only they can do.

use super::asking;
use crate::clock;
use crate::context::Context;
use crate::failure::OrRefused;
use crate::observe::Watch;
use crate::rendered::{self, Editing};
use crate::tab::Tab;
use std::cell::RefCell;
use std::rc::Rc;
use tabwire_chrome::tabs;
use tabwire_consent::view::Wish;
use tabwire_protocol::commands::user::Handoff;
use tabwire_protocol::{Code, Error, Handler, Millis, Observation, Result, text};

thread_local! {
    /// The requests on which the user has pressed Done, until their commands notice.
    static DONE: RefCell<Vec<u32>> = RefCell::default();
}

pub fn on_done(request: u32) {
    DONE.with_borrow_mut(|done| done.push(request));
}

fn take_done(request: u32) -> bool {
    DONE.with_borrow_mut(|done| done.extract_if(.., |id| *id == request).count() > 0)
}

/// While this lives, the tab's dialogs and pop-ups are the user's.
struct HandedOver(Rc<Tab>);

impl Drop for HandedOver {
    fn drop(&mut self) {
        self.0.update(|state| state.presence.handed_over = false);
    }
}

impl Handler<Handoff> for Context {
    async fn handle(&self, command: Handoff) -> Result<Observation> {
        let tab = self.chosen_tab()?;
        tab.attach().await?;
        let handed_over = HandedOver(tab.clone());
        tab.update(|state| state.presence.handed_over = true);
        let shown = tabs::activate(tab.chrome_id()).await.or_refused("show the tab")?;
        tabs::focus_window(shown.window_id).await.or_refused("focus the window")?;

        let wish = Wish::Help { task: text::inline(&command.task, 300), tab: shown.id.0 };
        let request = asking::Passing(asking::raise(&self.session.name, wish));
        let pressed = async {
            super::until(|| !asking::is_pending(request.0)).await;
            let hint = "Ask them what they would like instead.";
            let declined = || Error::new(Code::Denied, "the user declined to help", hint);
            take_done(request.0).then_some("the user pressed Done").ok_or_else(declined)
        };
        let ended = clock::race(pressed, arrives(self, &tab, &command));
        let waiting = format!("handed {} to the user; waiting for them", tab.id);
        let done = asking::wait_on(self, &waiting, ended).await.ok_or_else(|| {
            let message = format!("the user has not finished (waited {})", self.patience());
            Error::new(Code::Timeout, message, "Tell them what you need, and run this again.")
        })??;
        drop((request, handed_over));
        tab.update(|state| state.presence.on_handed_back());
        Ok(Watch::begin(self, &tab).finish(done).await)
    }
}

/// Finishes when the page shows what the agent is waiting for. A page that the session may not
/// read shows nothing.
async fn arrives(cx: &Context, tab: &Rc<Tab>, command: &Handoff) -> Result<&'static str> {
    loop {
        tab.page().await?;
        _ = tab.attach().await;
        let frame = tab.main_frame();
        if cx.may_read(&frame) {
            let url = frame.url();
            if command
                .until_url
                .as_ref()
                .is_some_and(|pattern| text::matches_pattern(&url, pattern))
            {
                return Ok("the user reached the address");
            }
            if let Some(wanted) = &command.until_text
                && let Ok(shown) = rendered::text(cx, None, Editing::Skip).await
                && tabwire_protocol::Wording::new(wanted, false).matches(&shown)
            {
                return Ok("the page shows the text");
            }
        }
        clock::sleep(Millis(250)).await;
    }
}
