//! Taking up the sessions of an earlier engine, and saying what did not survive.

use super::Session;
use super::record::{FORMAT, RECORD_KEY, REFS_KEY, Record, TabRecord};
use crate::clock::{self, Instant};
use crate::profile;
use crate::tab::Tab;
use futures_util::future::join_all;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::debugger::{self, Target};
use tabwire_chrome::{Ignored, Result, storage::Area, tabs};
use tabwire_protocol::Millis;

/// Names this run of the extension, which a reload or the browser's exit ends.
pub async fn this_run() -> Result<u32> {
    if let Some(run) = Area::Session.get("run").await? {
        return Ok(run);
    }
    let run = profile::random();
    Area::Session.set("run", &run).await?;
    Ok(run)
}

pub async fn recover(run: u32) -> Result<Vec<Rc<Session>>> {
    let mut records = Area::Local.with_prefix::<Record>(RECORD_KEY).await?;
    records.retain(|(_, record)| record.version == FORMAT);
    let has_tabs = records.iter().any(|(_, record)| !record.tabs.is_empty());
    let targets = if has_tabs { debugger::targets().await? } else { Vec::new() };
    let sessions = records.into_iter().map(|(name, record)| restore(name, record, run, &targets));
    Ok(join_all(sessions).await)
}

async fn restore(name: String, mut record: Record, run: u32, targets: &[Target]) -> Rc<Session> {
    let session = Session::new(&name);
    session.current.set(record.current);
    session.tabs_opened.set(record.tabs_opened);
    session.last_used.set(Instant(record.last_used).min(Instant::now()));
    session.losses.replace(record.losses.clone());
    let is_same_run = record.run == run;

    let (mut left, mut gone, mut returned) = (Vec::new(), Vec::new(), Vec::new());
    for saved in &mut record.tabs {
        match find(saved, is_same_run, targets).await {
            // Its crawl ended with the last engine.
            found if saved.custody.crawls && !saved.custody.outlives_session() => {
                if let Some(found) = found {
                    _ = tabs::ungroup(found.id).await;
                    tabs::remove(found.id);
                }
            }
            None => gone.push(format!("{} ({})", saved.id, saved.url)),
            // What the user allowed in it ended with that run.
            Some(_) if saved.custody.borrowed && !is_same_run => {
                returned.push(saved.id.to_string())
            }
            Some(found) => {
                saved.custody.inherited |= !is_same_run;
                session.take_back(saved, found.id).await;
                left.push(saved.id.to_string());
                // A group has no lasting name of its own, but its tabs vouch for it.
                if is_same_run || Some(found.group_id) == record.group {
                    session.group.set(record.group);
                }
            }
        }
    }
    session.history.restore(&session).await;
    let has_refs = is_same_run && session.take_back_refs().await;
    session.sight.borrow_mut().refs.skip_to(record.ref_ceiling);

    let mut losses = Vec::new();
    if !gone.is_empty() {
        losses.push(format!("gone: {}", gone.join(", ")));
    }
    if !returned.is_empty() {
        losses.push(format!("no longer shared: {}", returned.join(", ")));
    }
    if !left.is_empty() && !has_refs && (record.ref_ceiling > 0 || !is_same_run) {
        losses.push(format!("still open, with their refs lost: {}", left.join(", ")));
    }
    if !losses.is_empty() {
        let cause = match (is_same_run, left.is_empty() && returned.is_empty()) {
            (true, _) => "the extension's engine restarted",
            (false, false) => "the extension was reloaded",
            (false, true) => "the browser or the extension restarted",
        };
        session.note_loss(format!("{cause}; {}", losses.join("; ")));
    }
    session.may_have_stray_group.set(!is_same_run && !gone.is_empty());
    session.stored.record.replace(record);
    session
}

/// In another run, the same number may be a stranger's tab, so only the target's name counts.
async fn find(saved: &TabRecord, is_same_run: bool, targets: &[Target]) -> Option<tabs::Tab> {
    let named = || targets.iter().find(|target| Some(&target.id) == saved.target.as_ref())?.tab_id;
    tabs::get(if is_same_run { saved.chrome_id } else { named()? }).await.ok()
}

impl Session {
    async fn take_back(self: &Rc<Self>, saved: &TabRecord, chrome_id: tabs::TabId) {
        let tab = Tab::new(saved.id, chrome_id, self);
        tab.update(|state| {
            (state.opener, state.custody) = (saved.opener, saved.custody);
            state.scope.clone_from(&saved.scope);
        });
        // The last engine's attachment is still there, and only it can answer a dialog that it saw.
        let dismissal = json!({ "accept": false });
        let dismissed = tab.send_raw::<Ignored>(None, "Page.handleJavaScriptDialog", &dismissal);
        if let Some(Ok(_)) = clock::within(Millis(300), dismissed).await {
            let id = saved.id;
            self.note_loss(format!(
                "the extension's engine restarted; {id}'s dialog was dismissed"
            ));
        }
        tab.let_go().await;
        self.tabs.borrow_mut().push(tab);
    }

    async fn take_back_refs(&self) -> bool {
        let key = format!("{REFS_KEY}{}", self.name);
        let Ok(Some(json)) = Area::Session.get::<String>(&key).await else { return false };
        self.stored.ref_bytes.set(json.len());
        serde_json::from_str(&json).map(|refs| self.sight.borrow_mut().refs = refs).is_ok()
    }
}
