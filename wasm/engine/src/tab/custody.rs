//! Whose a tab is, and letting go of it: for now, or for good.

use super::{Health, Tab};
use crate::clock;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use tabwire_chrome::{debugger, tabs};
use tabwire_protocol::{Error, Millis};

/// How long a page has to say whether it holds edits.
const ASKING: Millis = Millis(20_000);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Custody {
    /// The user opened it, and shared it.
    pub borrowed: bool,
    /// The user has typed or clicked in it.
    pub touched: bool,
    /// The agent asked for it to outlive the session.
    pub kept: bool,
    /// It has been in front. Nothing watches an idle tab, so the user may well have worked in it.
    pub seen: bool,
    /// It is older than this run of the extension, whose probe missed its earlier edits.
    pub inherited: bool,
    /// A crawl opened it, and it ends with that crawl.
    pub crawls: bool,
}

impl Custody {
    pub fn outlives_session(self) -> bool {
        self.borrowed || self.touched || self.kept
    }

    pub fn may_be_the_users(self) -> bool {
        self.borrowed || self.touched || self.seen
    }
}

/// While this lives, an idle session stays attached to the tab.
#[must_use]
pub struct Hold(#[expect(dead_code, reason = "the tab counts the clones")] Rc<()>);

impl Tab {
    /// Whether it is a crawl's, which the user has not taken over.
    pub fn crawls(&self) -> bool {
        let custody = self.state().custody;
        custody.crawls && !custody.outlives_session()
    }

    /// For work that goes on between commands and needs the debugger.
    pub fn hold(&self) -> Hold {
        Hold(self.state().holds.clone())
    }

    /// Whether the debugger is attached, and nothing would be lost if it were not. A dialog can
    /// only be answered through the attachment that saw it open.
    pub fn can_let_go(&self) -> bool {
        let state = self.state();
        matches!(state.health, Health::Attaching | Health::Attached)
            && state.dialogs.open.is_none()
            && Rc::strong_count(&state.holds) == 1
    }

    /// Detaches the debugger, which ends its emulation and screencast. The next command attaches.
    pub async fn let_go(&self) {
        let detached = debugger::detach(self.chrome_id());
        self.on_detached();
        _ = detached.await;
    }

    /// Leaves the tab to the user, as an ordinary one.
    pub async fn release(self: &Rc<Self>) {
        self.dismiss_dialog_to_close();
        Box::pin(crate::debugging::on_release(self)).await;
        crate::files::on_shown(self);
        // From here on, a command that is under way cannot attach again.
        self.update(|state| (state.health, state.group) = (Health::Closed, None));
        self.let_go().await;
        let id = self.chrome_id();
        let group = self.session().and_then(|session| session.group());
        if tabs::get(id).await.is_ok_and(|tab| Some(tab.group_id) == group) {
            _ = tabs::ungroup(id).await;
        }
        tabs::set_discardable(id, true);
        self.on_closed();
    }

    /// Whether to close the tab might lose something that was typed. A page that is there and
    /// does not answer might hold anything.
    pub async fn may_hold_edits(self: &Rc<Self>) -> bool {
        let asked = async {
            if self.page().await?.url == "about:blank" {
                return Ok(false);
            }
            self.attach().await?;
            let inherited = self.state().custody.inherited;
            for frame in self.main_frame().with_descendants() {
                if frame.probe("hasUnsentEdits", [inherited]).await? {
                    return Ok(true);
                }
            }
            Ok::<_, Error>(false)
        };
        match clock::within(ASKING, asked).await {
            Some(Ok(has_edits)) => has_edits,
            _ => self.how_it_died().await.is_none(),
        }
    }
}
