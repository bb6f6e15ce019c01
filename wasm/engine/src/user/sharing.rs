//! The user's own tabs, lent to a session and given back: `attach` and `detach`.

use super::{activity, asking};
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::engine::engine;
use crate::failure::OrRefused;
use crate::grants::{self, store};
use crate::observe::Watch;
use crate::tab::Tab;
use std::cell::Cell;
use std::rc::Rc;
use tabwire_chrome::tabs::{self, GroupId};
use tabwire_consent::view::Wish;
use tabwire_consent::{Place, Share, Site, Visitor};
use tabwire_protocol::commands::user::{Attach, Detach};
use tabwire_protocol::{Code, Error, Handler, Level, Millis, Observation, Result, text};
use wasm_bindgen_futures::spawn_local;

const NO_GROUP: GroupId = GroupId(-1);
/// How many tabs the error for an ambiguous `attach` lists.
const LISTED: usize = 20;

thread_local! {
    /// How many times the user has shared a tab, and which one last.
    static LAST_OFFER: Cell<(u32, i32)> = const { Cell::new((0, 0)) };
    static IS_WATCHING_CLOCK: Cell<bool> = const { Cell::new(false) };
}

fn share_of(tab: tabs::TabId) -> Option<Share> {
    store::read(|grants| grants.passes.share_of(tab.0).cloned())
}

fn put(share: Share) {
    store::change_passes(|passes| {
        passes.shares.retain(|old| old.tab != share.tab);
        passes.shares.push(share);
    });
}

/// Puts a tab on offer, to one session or to any. One that is already on loan gets the new terms.
pub fn offer(tab: tabs::TabId, site: Site, level: Level, minutes: Option<u32>, to: Option<String>) {
    let holder = engine().tab(tab);
    if holder.as_ref().is_some_and(|held| !held.state().custody.borrowed) {
        return;
    }
    activity::decided(format!("shared a tab, to {level}"), Some(site.clone()));
    LAST_OFFER.set((LAST_OFFER.get().0 + 1, tab.0));
    let until = minutes.map(|minutes| Instant::now().0 + u64::from(minutes) * 60_000);
    let session = holder.as_ref().and_then(|held| Some(held.session()?.name.clone())).or(to);
    put(Share { tab: tab.0, site: Some(site), level, until, session, taken: holder.is_some() });
    watch_the_clock();
}

/// Ends the shares that are `over`, and tells each borrower `why`.
pub async fn take_back(over: impl Fn(&Share) -> bool, why: &str) {
    for share in store::read(|grants| grants.passes.shares.clone()).into_iter().filter(over) {
        match engine().tab(tabs::TabId(share.tab)) {
            Some(tab) => give_back(&tab, why).await,
            None => on_removed(tabs::TabId(share.tab)),
        }
    }
}

async fn give_back(tab: &Rc<Tab>, why: &str) {
    let Some(session) = tab.session() else { return };
    session.announce(format!("{} is the user's again: {why}", tab.id));
    tab.release().await;
    session.save().await;
}

/// Ends shares when their time is up. Timers stand still while the computer sleeps, so this asks
/// the clock each second.
pub fn watch_the_clock() {
    let is_timed = || store::read(|grants| grants.passes.shares.iter().any(|s| s.until.is_some()));
    if IS_WATCHING_CLOCK.replace(true) {
        return;
    }
    spawn_local(async move {
        while is_timed() {
            let is_up = |share: &Share| share.until.is_some_and(|end| Instant(end).has_passed());
            take_back(is_up, "the time for which they shared it is up").await;
            clock::sleep(Millis(1_000)).await;
        }
        IS_WATCHING_CLOCK.set(false);
    });
}

/// The tab has closed, or has left its session.
pub fn on_removed(tab: tabs::TabId) {
    if share_of(tab).is_some() {
        store::change_passes(|passes| passes.shares.retain(|share| share.tab != tab.0));
    }
}

pub fn on_replaced(old: tabs::TabId, new: tabs::TabId) {
    if let Some(share) = share_of(old) {
        on_removed(old);
        put(Share { tab: new.0, ..share });
    }
}

/// Notes the group that a session's tab is in. A borrowed tab may be in one of the user's own.
pub fn learn_group(now: &tabs::Tab) {
    let Some(tab) = engine().tab(now.id).filter(|_| now.group_id != NO_GROUP) else { return };
    if !tab.state().custody.borrowed || is_home(&tab, now) {
        tab.update(|state| state.group = Some(now.group_id));
    }
}

fn is_home(tab: &Tab, now: &tabs::Tab) -> bool {
    tab.session().is_some_and(|session| session.group() == Some(now.group_id))
}

/// To drag a tab into a session's group shares it, and to drag one out takes it back.
pub fn on_regrouped(moved: &tabs::Tab) {
    let (id, group) = (moved.id, moved.group_id);
    if let Some(tab) = engine().tab(id) {
        let has_left = tab.state().group.is_some_and(|last| last != group);
        return if has_left {
            spawn_local(give_back_if_dragged_out(tab))
        } else {
            learn_group(moved)
        };
    }
    let session = engine().sessions().into_iter().find(|session| session.group() == Some(group));
    // A tab that a page opens is born in its opener's group, with no site yet, and is no gift.
    match (session, Place::of(&moved.url).site()) {
        (Some(session), Some(site)) => {
            session.announce(format!("the user shared a tab on {site}; `tabwire attach` takes it"));
            offer(id, site, Level::Act, None, Some(session.name.clone()));
        }
        (None, _) if share_of(id).is_some_and(|share| share.session.is_some()) => on_removed(id),
        _ => {}
    }
}

async fn give_back_if_dragged_out(tab: Rc<Tab>) {
    // Tabs also leave their group on their way to closing, or with it to another window.
    clock::sleep(Millis(200)).await;
    let Ok(now) = tabs::get(tab.chrome_id()).await else { return };
    if is_home(&tab, &now) {
        learn_group(&now);
    } else if tab.state().group.is_some_and(|last| last != now.group_id) {
        give_back(&tab, "they dragged it out of the group").await;
    }
}

/// One of the user's tabs that a session may take.
struct Offer {
    tab: tabs::Tab,
    share: Share,
    /// Its title and address, or only its origin if the session may not read it.
    line: String,
    is_in_front: bool,
}

async fn offers(cx: &Context) -> Result<Vec<Offer>> {
    let front = engine().front.borrow().window();
    let windows = tabs::windows().await.or_refused("list the tabs")?;
    let session = &cx.session.name;
    let offer = |tab: tabs::Tab| {
        let place = Place::of(&tab.url);
        place.clone().site().filter(|_| engine().tab(tab.id).is_none())?;
        let is_ours = |share: &Share| share.session.as_ref().is_none_or(|only| only == session);
        let share = match share_of(tab.id) {
            Some(share) => Some(share).filter(is_ours)?,
            None if store::read(|grants| grants.settings.share_all) => {
                let (site, until, session) = Default::default();
                Share { tab: tab.id.0, site, level: Level::Act, until, session, taken: false }
            }
            None => return None,
        };
        let share = Share { session: Some(session.clone()), taken: true, ..share };
        let mut then = store::read(Clone::clone);
        then.passes.shares = vec![share.clone()];
        let line = match then.level(Visitor { session, tab: Some(tab.id.0) }, &[place]) {
            Level::None => format!("{} · {}", grants::WITHHELD, grants::origin_only(&tab.url)),
            _ => format!("{} · {}", text::inline(&tab.title, 80), text::inline(&tab.url, 160)),
        };
        Some(Offer { is_in_front: tab.active && Some(tab.window_id) == front, tab, share, line })
    };
    Ok(windows.into_iter().flat_map(|window| window.tabs).filter_map(offer).collect())
}

fn listing(offers: &[Offer]) -> String {
    let lines = offers.iter().map(|offer| format!("- {} {}", offer.tab.id.0, offer.line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The one tab that `wanted` names. Without it, the one that was shared, or else the front one.
fn choose(mut offers: Vec<Offer>, wanted: Option<&str>) -> Result<Option<Offer>> {
    match wanted.map(str::to_lowercase) {
        Some(id) if offers.iter().any(|offer| offer.tab.id.0.to_string() == id) => {
            offers.retain(|offer| offer.tab.id.0.to_string() == id);
        }
        Some(part) => offers.retain(|offer| offer.line.to_lowercase().contains(&part)),
        None if offers.iter().any(|offer| offer.share.site.is_some()) => {
            offers.retain(|offer| offer.share.site.is_some());
        }
        None => offers.retain(|offer| offer.is_in_front),
    }
    if offers.len() <= 1 {
        return Ok(offers.pop());
    }
    let listed = listing(&offers[..offers.len().min(LISTED)]);
    let message = format!("{} of the user's tabs could be meant:\n{listed}", offers.len());
    Err(Error::new(Code::Ambiguous, message, "Run `tabwire attach NUMBER`."))
}

/// Asks for a tab, and takes the one that the user then shares, whatever it is called.
async fn ask(cx: &Context, wanted: Option<&str>) -> Result<Offer> {
    let shares = || store::read(|grants| grants.passes.shares.clone());
    let before = LAST_OFFER.get();
    let is_for_us = |share: &Share| share.session.as_ref().is_none_or(|s| *s == cx.session.name);
    let is_new = |share: &Share| {
        let last = LAST_OFFER.get();
        last != before && last.1 == share.tab && !share.taken && is_for_us(share)
    };
    let described = wanted.map(|words| text::inline(words, 80));
    let request = asking::Passing(asking::raise(&cx.session.name, Wish::Tab { described }));
    let answered = || shares().iter().any(is_new) || !asking::is_pending(request.0);
    let waiting = "waiting for the user to share a tab, from tabwire's toolbar button";
    let why = match asking::wait(cx, waiting, answered).await {
        true => "the user declined to share a tab",
        false => "the user has not shared a tab",
    };
    let shared = shares().into_iter().find(is_new).map(|share| share.tab);
    let offer = offers(cx).await?.into_iter().find(|offer| Some(offer.tab.id.0) == shared);
    let hint = "They can share one from tabwire's toolbar button, or drag it into this session's \
                tab group. To work in a tab of your own, use `tabwire open URL`.";
    offer.ok_or_else(|| Error::new(Code::Denied, why, hint))
}

impl Handler<Attach> for Context {
    async fn handle(&self, command: Attach) -> Result<Observation> {
        let (offers, wanted) = (offers(self).await?, command.which.as_deref());
        if command.list {
            let none = offers.is_empty().then(|| "the user has shared no tab".to_owned());
            let (done, view) = (none.unwrap_or_default(), listing(&offers));
            return Ok(Observation { done, view, ..Observation::default() });
        }
        let Offer { tab: theirs, share, .. } = match choose(offers, wanted)? {
            Some(offer) => offer,
            None => Box::pin(ask(self, wanted)).await?,
        };
        if engine().tab(theirs.id).is_some() {
            return Err(crate::failure::page_changed());
        }
        let terms = if share.level == Level::Read { ", only to read" } else { "" };
        put(share);
        let tab = self.session.adopt(theirs.id);
        tab.update(|state| state.custody.borrowed = true);
        learn_group(&theirs);
        self.work_in(&tab);
        let granted = async {
            let url = tabwire_protocol::address::parse(&theirs.url)?;
            grants::require_site(self, &url, Level::Read).await?;
            tab.attach().await
        };
        if let Err(error) = granted.await {
            tab.release().await;
            return Err(error);
        }
        self.session.make_current(Some(tab.id));
        let done = format!("attached the user's tab as {}{terms}", tab.id);
        Ok(Watch::begin(self, &tab).finish(done).await)
    }
}

impl Handler<Detach> for Context {
    async fn handle(&self, command: Detach) -> Result<String> {
        let tab = self.session.choose_tab(command.which.or(self.options.tab))?;
        if !tab.state().custody.borrowed {
            let message = format!("{} is this session's own tab", tab.id);
            let hint = "Use `tabwire tab close`, or `tabwire tab keep` to leave it to the user.";
            return Err(Error::new(Code::WrongKind, message, hint));
        }
        tab.release().await;
        if self.session.current() == Some(tab.id) {
            self.session.make_current(None);
        }
        Ok(format!("gave {} back to the user", tab.id))
    }
}
