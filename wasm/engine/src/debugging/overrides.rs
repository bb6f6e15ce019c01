//! `set`, and keeping a session's overrides in force in all its tabs and frames.

use super::{as_rejected, network, site_or_page, tab_or_blank};
use crate::context::Context;
use crate::engine::engine;
use crate::session::Session;
use crate::tab::{Health, Pattern, Tab};
use crate::{clock, grants};
use futures_util::future::{join_all, try_join_all};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::{Ignored, storage::Area};
use tabwire_devtools::overrides::{Overrides, Position};
use tabwire_protocol::commands::emulation::Set;
use tabwire_protocol::{Handler, Level, Millis, Result, TabId};
use wasm_bindgen_futures::spawn_local;

const KEY: &str = "overrides:";
const POSITION: &str = include_str!("../../../../extension/page/position.js");
/// How long a tab other than the command's own has to take a change in.
const OTHER_TABS: Millis = Millis(2_000);

/// It is kept in `storage.session`, which never reaches the disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Settings {
    overrides: Overrides,
    /// A tab of the user's only takes overrides once one has been asked for in it.
    shared_tabs: Vec<TabId>,
}

impl Settings {
    pub fn for_tab(&self, tab: &Tab) -> Option<&Overrides> {
        let is_exempt = tab.state().custody.borrowed && !self.shared_tabs.contains(&tab.id);
        (!is_exempt && !tab.debugging.borrow().is_stand_in).then_some(&self.overrides)
    }
}

fn in_force(tab: &Tab) -> Overrides {
    let of = |session: Rc<Session>| session.debugging.settings.borrow().for_tab(tab).cloned();
    tab.session().and_then(of).unwrap_or_default()
}

/// While this lives, the tab's viewport has another size.
pub struct Resized(Rc<Tab>, Overrides);

impl Resized {
    pub fn to(tab: &Rc<Tab>, width: u32, height: u32) -> Self {
        let before = in_force(tab);
        let resized = Self(tab.clone(), before.resized(width, height));
        drop(tell(tab, None, &resized.1, &before));
        resized
    }
}

impl Drop for Resized {
    fn drop(&mut self) {
        drop(tell(&self.0, None, &in_force(&self.0), &self.1));
    }
}

impl Handler<Set> for Context {
    async fn handle(&self, setting: Set) -> Result<String> {
        if matches!(setting, Set::Reset) {
            return change(self, None, |overrides| overrides.set(setting, "")).await;
        }
        let (tab, mut origin) = (tab_or_blank(self).await?, String::new());
        if let Set::Headers { origin: typed, .. } | Set::Credentials { origin: typed, .. } =
            &setting
        {
            let site = site_or_page(&tab, typed.as_deref(), "--origin")?;
            grants::require_site(self, &site, Level::Act).await?;
            origin = site.origin().ascii_serialization();
        }
        change(self, Some(&tab), |overrides| overrides.set(setting, &origin)).await
    }
}

/// Changes the session's overrides, unless Chrome refuses the change in `own`, the command's tab.
pub async fn change<T>(
    cx: &Context,
    own: Option<&Rc<Tab>>,
    edit: impl FnOnce(&mut Overrides) -> Result<T>,
) -> Result<T> {
    let mut settings = cx.session.debugging.settings.borrow().clone();
    let done = edit(&mut settings.overrides)?;
    if let Some(tab) = own {
        let calls = settings.overrides.calls_since(&in_force(tab), true);
        let sent = calls.into_iter().map(|(method, params)| tab.send::<Ignored>(method, params));
        let hint =
            "Check the value. Tabs that share a process must share a time zone and a locale.";
        if let Err(error) = try_join_all(sent).await {
            tell(tab, None, &in_force(tab), &settings.overrides).await;
            return Err(as_rejected(error, hint));
        }
        if !settings.shared_tabs.contains(&tab.id) {
            settings.shared_tabs.push(tab.id);
        }
    }
    let tabs: Vec<_> = cx.session.tabs().into_iter().map(|tab| (in_force(&tab), tab)).collect();
    let stored = Area::Session.set(&format!("{KEY}{}", cx.session.name), &settings);
    cx.session.debugging.settings.replace(settings);
    join_all(
        tabs.iter().map(|(before, tab)| clock::within(OTHER_TABS, bring_up_to_date(tab, before))),
    )
    .await;
    if stored.await.is_err() {
        cx.note(
            "there is no room to store this, so a restart of the extension's worker will undo it",
        );
    }
    Ok(done)
}

async fn bring_up_to_date(tab: &Rc<Tab>, before: &Overrides) {
    let now = in_force(tab);
    intercept(tab, &now);
    update_hold(tab);
    if tab.state().health == Health::Detached && now != Overrides::default() {
        _ = tab.attach().await;
        return;
    }
    let targets = tab.state().frames.targets();
    let told = targets.into_iter().map(|target| tell(tab, target, &now, before));
    join_all(told.collect::<Vec<_>>()).await;
}

/// Sends a target what has changed. The result finishes when that has taken effect.
fn tell(
    tab: &Rc<Tab>,
    target: Option<String>,
    now: &Overrides,
    before: &Overrides,
) -> impl Future<Output = ()> + use<> {
    for (method, params) in now.calls_since(before, target.is_none()) {
        tab.tell(target.clone(), method, &params);
    }
    let placed =
        (now.position != before.position).then(|| place(tab, target.clone(), now.position));
    let tab = tab.clone();
    async move {
        if let Some(placed) = placed {
            placed.await;
        }
        // Calls are taken in order, so this is answered after the rest.
        _ = tab.send_to::<Ignored>(target, "Runtime.getIsolateId", json!({})).await;
    }
}

/// Chrome's own override needs a permission that an extension cannot give, so a script stands in.
fn place(
    tab: &Rc<Tab>,
    target: Option<String>,
    position: Option<Position>,
) -> impl Future<Output = ()> + use<> {
    #[derive(Deserialize)]
    struct Added {
        identifier: String,
    }
    let scripts = &mut tab.debugging.borrow_mut().position_scripts;
    for (_, identifier) in scripts.extract_if(.., |(known, _)| *known == target) {
        tab.tell(
            target.clone(),
            "Page.removeScriptToEvaluateOnNewDocument",
            &json!({ "identifier": identifier }),
        );
    }
    let source = format!("{{{POSITION}\nstandInPosition({});}}", json!(position));
    let script = json!({ "source": source, "runImmediately": true });
    let (added, tab) = (
        tab.send_raw::<Added>(target.clone(), "Page.addScriptToEvaluateOnNewDocument", &script),
        tab.clone(),
    );
    async move {
        if let Ok(Added { identifier }) = added.await {
            tab.debugging.borrow_mut().position_scripts.push((target, identifier));
        }
    }
}

pub fn intercept_patterns(tab: &Tab, patterns: Vec<String>) {
    let pattern =
        |url_pattern| Pattern { url_pattern, resource_type: None, request_stage: "Request" };
    tab.intercept("overrides", patterns.into_iter().map(pattern).collect());
}

fn intercept(tab: &Tab, overrides: &Overrides) {
    if !tab.debugging.borrow().is_stand_in {
        intercept_patterns(tab, overrides.patterns());
    }
}

/// Overrides and recordings end with the attachment, so an idle session keeps that.
pub fn update_hold(tab: &Rc<Tab>) {
    let is_needed = in_force(tab) != Overrides::default()
        || tab.session().is_some_and(|it| network::is_recording(&it));
    tab.debugging.borrow_mut().hold = is_needed.then(|| tab.hold());
}

pub fn set_up(tab: &Rc<Tab>, target: &Option<String>) {
    let overrides = in_force(tab);
    intercept(tab, &overrides);
    update_hold(tab);
    if overrides != Overrides::default() {
        spawn_local(tell(tab, target.clone(), &overrides, &Overrides::default()));
    }
}

/// Detaching ends every override but the position, which is a script in the page.
pub async fn on_release(tab: &Rc<Tab>) {
    if in_force(tab).position.is_some() {
        let targets = tab.state().frames.targets();
        let undone = join_all(targets.into_iter().map(|target| place(tab, target, None)));
        clock::within(OTHER_TABS, undone).await;
    }
}

/// Takes up the overrides of an earlier engine.
pub async fn resume() {
    for (name, settings) in Area::Session.with_prefix::<Settings>(KEY).await.unwrap_or_default() {
        let Some(session) = engine().sessions().into_iter().find(|it| it.name == name) else {
            Area::Session.remove(&format!("{KEY}{name}"));
            continue;
        };
        session.debugging.settings.replace(settings);
        for tab in session.tabs() {
            spawn_local(async move { bring_up_to_date(&tab, &Overrides::default()).await });
        }
    }
}

pub fn forget(session: &Session) {
    session.debugging.settings.take();
    Area::Session.remove(&format!("{KEY}{}", session.name));
}
