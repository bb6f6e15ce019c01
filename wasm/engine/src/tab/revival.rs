//! A tab whose page has died: Chrome discarded it to save memory, or its process crashed.

use super::{Health, Tab};
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::failure::OrRefused;
use std::rc::Rc;
use tabwire_chrome::tabs;
use tabwire_protocol::{Code, Error, Level, Millis, Result};

/// Some pages never finish loading.
const LOADING: Millis = Millis(10_000);

impl Tab {
    /// Completes "the tab had …", if its page is dead.
    pub async fn how_it_died(&self) -> Option<&'static str> {
        if self.is_discarded().await {
            return Some("been discarded by Chrome");
        }
        (self.state().health == Health::Crashed).then_some("crashed")
    }

    /// Fails if the tab was lost under an action, whose input may then never have arrived. Only a
    /// pop-up closes itself, so only there is closing taken for the input's effect.
    pub async fn check_it_lived(&self) -> Result<()> {
        let (health, is_popup) = (self.state().health, self.state().opener.is_some());
        match health {
            Health::Crashed => Err(self.gone("crashed")),
            Health::Attached => Ok(()),
            _ if is_popup => Ok(()),
            Health::Closed => Err(self.gone("was closed")),
            Health::Detached | Health::Attaching => self.page().await.map(drop),
        }
    }

    pub(super) async fn is_discarded(&self) -> bool {
        tabs::get(self.chrome_id()).await.is_ok_and(|tab| tab.discarded)
    }

    /// Attaches, loading the page again if it has died. An action then stops, since it was meant
    /// for the page as it was: a form may now be empty.
    pub async fn attach_or_revive(self: &Rc<Self>, cx: &Context) -> Result<()> {
        let attached = self.attach().await;
        if attached.is_ok() && self.state().health != Health::Crashed || cx.has_committed() {
            return attached;
        }
        let Some(death) = self.how_it_died().await else { return attached };
        cx.allow(Millis(LOADING.0 + cx.patience().0));
        self.let_go().await;
        let remark = self.load_again().await.or_refused("load the tab again")?;
        let give_up = Instant::after(LOADING);
        let is_loading = |tab: tabs::Tab| tab.discarded || tab.status != "complete";
        while !give_up.has_passed() && tabs::get(self.chrome_id()).await.is_ok_and(is_loading) {
            clock::sleep(Millis(15)).await;
        }
        let loss = format!(
            "tab {} had {death}, and was loaded again; its refs and anything typed in it are lost{remark}",
            self.id
        );
        if cx.behaviour.changes && cx.behaviour.needs > Level::None {
            let hint = "Nothing was done. Run `tabwire snapshot`, and carry on from what it shows.";
            return Err(Error::new(Code::TabGone, loss, hint));
        }
        cx.note(loss);
        self.attach().await
    }

    /// Chrome gives a discarded tab no size, and so no input, until it is next in front. One that
    /// is only the agent's is therefore swapped for a new one, under the same name.
    async fn load_again(&self) -> tabwire_chrome::Result<&'static str> {
        let old = tabs::get(self.chrome_id()).await?;
        let custody = self.state().custody;
        if !old.discarded || custody.may_be_the_users() {
            tabs::reload(old.id).await?;
            return Ok(if old.discarded {
                "; it takes input after `tabwire tab show`"
            } else {
                ""
            });
        }
        let new = tabs::create_beside(&old).await?;
        self.on_replaced(new.id);
        tabs::set_discardable(new.id, false);
        _ = tabs::add_to_group(new.id, old.group_id).await;
        tabs::remove(old.id).await?;
        Ok(", and so is its history")
    }
}
