//! How a session ends: it is closed, or it goes idle and is at last abandoned.

use super::Session;
use crate::clock;
use crate::engine::engine;
use crate::tab::Tab;
use futures_util::future::join_all;
use std::cmp::Reverse;
use std::rc::Rc;
use tabwire_chrome::{storage::Area, tabs};
use tabwire_protocol::lifetimes::Lifetimes;
use tabwire_protocol::{Millis, Result, TabId};

/// A session with no tabs is remembered so that its numbers are not given again: this many of
/// them, for this long.
const MOST_REMEMBERED: usize = 200;
const REMEMBERED_FOR: Millis = Millis::MAX;

/// What became of a session's tabs.
#[derive(Default)]
pub struct Ending {
    pub closed: Vec<TabId>,
    pub released: Vec<TabId>,
}

impl Ending {
    /// "closed t1, t2; left t3 open"
    pub fn describe(&self) -> String {
        let list = |tabs: &[TabId]| {
            let names: Vec<_> = tabs.iter().map(TabId::to_string).collect();
            (!names.is_empty()).then(|| names.join(", "))
        };
        let closed = list(&self.closed).map(|tabs| format!("closed {tabs}"));
        let released = list(&self.released).map(|tabs| format!("left {tabs} open"));
        closed.into_iter().chain(released).collect::<Vec<_>>().join("; ")
    }
}

/// Looks in on the sessions for as long as any has a tab, and sleeps otherwise.
pub async fn watch_over_sessions() {
    loop {
        forget_old_sessions();
        let with_tabs = || engine().sessions().into_iter().filter(|s| !s.tabs().is_empty());
        if with_tabs().next().is_none() {
            engine().tab_adopted.listen().await;
        }
        let stored = Area::Local.get::<Lifetimes>(Lifetimes::KEY).await;
        let lifetimes = stored.ok().flatten().unwrap_or_default();
        for session in with_tabs() {
            wasm_bindgen_futures::spawn_local(session.look_in(lifetimes));
        }
        let shorter = lifetimes.idle.min(lifetimes.abandoned);
        clock::sleep(Millis((shorter.0 / 4).clamp(100, 15_000))).await;
    }
}

fn forget_old_sessions() {
    let mut ended = engine().sessions();
    ended.retain(|session| session.tabs().is_empty() && !session.is_in_use());
    ended.sort_by_key(|session| Reverse(session.last_used()));
    for (rank, session) in ended.iter().enumerate() {
        if rank >= MOST_REMEMBERED || session.last_used().elapsed() >= REMEMBERED_FOR {
            session.forget();
        }
    }
}

impl Session {
    /// Closes the session's tabs, except those that are not only its own. One that asks
    /// "Leave site?" stays, unless `leave` says to, and the session stays with it.
    pub async fn end(&self, leave: bool) -> Result<Ending> {
        let (mut ending, mut refusal) = (Ending::default(), None);
        for tab in self.tabs() {
            if tab.state().custody.outlives_session() {
                tab.release().await;
                ending.released.push(tab.id);
            } else if let Err(error) = tab.close(leave).await {
                refusal = Some((tab.id, error));
            } else {
                ending.closed.push(tab.id);
            }
        }
        if let Some((tab, error)) = refusal {
            self.make_current(Some(tab));
            return Err(error);
        }
        self.make_current(None);
        self.downloads.clear();
        crate::debugging::end_session(self);
        crate::grants::end_session(&self.name);
        self.losses.take();
        self.was_closed.set(true);
        self.forget_if_blank();
        Ok(ending)
    }

    async fn look_in(self: Rc<Self>, lifetimes: Lifetimes) {
        // A command that comes meanwhile waits its turn.
        let Some(_turn) = self.queue.try_lock().filter(|_| !self.is_in_use()) else { return };
        let unused_for = self.last_used().elapsed();
        if unused_for >= lifetimes.abandoned {
            Box::pin(self.abandon(lifetimes.abandoned)).await;
        } else if unused_for >= lifetimes.idle {
            join_all(self.tabs().iter().filter(|tab| tab.can_let_go()).map(|tab| tab.let_go()))
                .await;
        }
        self.save().await;
    }

    async fn abandon(&self, after: Millis) {
        let mut ending = Ending::default();
        for tab in self.tabs() {
            if self.is_in_use() {
                break;
            }
            if is_worth_keeping(&tab).await || tab.close(false).await.is_err() {
                tab.release().await;
                ending.released.push(tab.id);
            } else {
                ending.closed.push(tab.id);
            }
        }
        if self.tabs().is_empty() {
            let given = self.sight.take().refs.given();
            self.sight.borrow_mut().refs.skip_to(given);
            self.drop_stored_refs();
            crate::grants::end_session(&self.name);
            self.downloads.clear();
            crate::debugging::end_session(self);
            self.news.take();
        }
        self.note_loss(format!(
            "the session was unused for {after}, so tabwire {}",
            ending.describe()
        ));
    }

    /// A restarted browser may bring back the session's group. Nothing shows that its tabs are
    /// still only the agent's, so they stay, as ordinary tabs.
    pub async fn dissolve_stray_groups(self: Rc<Self>) {
        if !self.may_have_stray_group.take() {
            return;
        }
        for group in tabs::groups().await.unwrap_or_default() {
            if group.title == self.group_title() && Some(group.id) != self.group() {
                for tab in tabs::in_group(group.id).await.unwrap_or_default() {
                    tabs::ungroup(tab.id);
                }
            }
        }
    }
}

async fn is_worth_keeping(tab: &Rc<Tab>) -> bool {
    let custody = tab.state().custody;
    let is_in_front = |window: &tabs::Window| {
        window.focused && window.tabs.iter().any(|it| it.active && it.id == tab.chrome_id())
    };
    custody.kept
        || custody.may_be_the_users()
        || tabs::windows().await.is_ok_and(|windows| windows.iter().any(is_in_front))
        || tab.may_hold_edits().await
}
