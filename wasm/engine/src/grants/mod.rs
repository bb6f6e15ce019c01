//! What the user lets an agent do, and where.
//!
//! Handlers call [`require`], which asks the user if it must. Behind them stand guards that no
//! handler can forget: the probe only runs in a frame that may be read, and input is only sent
//! where the session may act. Every decision is made in memory.

mod input;
mod refusals;
pub mod store;
mod veil;

pub use input::Sending;
pub use veil::veiled;

use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::Frame;
use crate::session::Session;
use crate::tab::{Tab, World};
use crate::user::{activity, asking};
use std::rc::Rc;
use tabwire_consent::view::Wish;
use tabwire_consent::{Place, Site, Verdict, Visitor};
use tabwire_protocol::{Level, Page, Result};
use url::Url;

/// What stands in for text that a session may not read.
pub const WITHHELD: &str = "[not granted]";

/// The places of the page, the frames around `frame`, and `frame`. `None` if it has gone.
fn lineage(frame: &Frame) -> Option<Vec<Place>> {
    let frames = &frame.tab.state().frames;
    let (mut places, mut next) = (Vec::new(), Some(&frame.id));
    while let Some(id) = next {
        let record = frames.get(id)?;
        let origin = frames.main_world(id).map_or("", |world| &world.origin);
        let url = record.unreachable_url.as_ref().unwrap_or(&record.url);
        places.insert(0, Place::with_origin(url, origin));
        next = record.parent_id.as_ref();
    }
    Some(places)
}

fn judge(tab: &Tab, lineage: &[Place], need: Level) -> Option<Verdict> {
    let session = tab.session()?;
    let visitor = Visitor { session: &session.name, tab: Some(tab.chrome_id().0) };
    Some(store::read(|grants| grants.judge(visitor, lineage, need)))
}

fn judge_frame(frame: &Frame, need: Level) -> Option<Verdict> {
    judge(&frame.tab, &lineage(frame)?, need)
}

/// Whether the tab's session already has `level` in `frame`.
pub fn holds(frame: &Frame, level: Level) -> bool {
    judge_frame(frame, level) == Some(Verdict::Allowed)
}

/// Whether the tab's session already has `level` on the site of `url`, were the tab to go there.
pub fn holds_at(tab: &Tab, url: &str, level: Level) -> bool {
    judge(tab, &[Place::of(url)], level) == Some(Verdict::Allowed)
}

/// What a session already has on a site, outside any tab.
pub fn level_of(session: &Session, url: &str) -> Level {
    let visitor = Visitor { session: &session.name, tab: None };
    store::read(|grants| grants.level(visitor, &[Place::of(url)]))
}

/// Whether a rule keeps the site of `url` from every agent.
pub fn is_hidden_site(url: &str) -> bool {
    let is_hidden = |site| {
        store::read(|grants| {
            grants.settings.rule_for(&site).is_some_and(|rule| rule.level == Level::None)
        })
    };
    store::has_hidden_sites() && Place::of(url).site().is_some_and(is_hidden)
}

/// Whether a request that `frame` makes to `url` may be shown to the agent.
pub fn may_see_request(frame: &Frame, url: &str) -> bool {
    let Some(mut lineage) = lineage(frame) else { return !store::has_hidden_sites() };
    lineage.extend(store::has_hidden_sites().then(|| Place::of(url)));
    judge(&frame.tab, &lineage, Level::Read) == Some(Verdict::Allowed)
}

/// Whether what the script in a world logs or throws may be shown to the agent.
pub fn may_see_script(tab: &Rc<Tab>, target: &Option<String>, world: Option<i32>) -> bool {
    let is_it = |known: &&World| known.target == *target && Some(known.id) == world;
    let frame = tab.state().frames.worlds.iter().find(is_it).map(|known| known.frame.clone());
    match frame {
        Some(id) => holds(&Frame { tab: tab.clone(), id }, Level::Read),
        None => frames_below(tab, Level::Read).is_empty(),
    }
}

pub fn site_of(frame: &Frame) -> Option<Site> {
    lineage(frame)?.pop()?.site()
}

/// Secrets in the clear take `full`, whatever the command.
fn needed(cx: &Context, level: Level) -> Level {
    if cx.options.reveal && level > Level::None { Level::Full } else { level }
}

/// Whether this command may do what takes `level` in `frame`, without asking.
pub fn allows(cx: &Context, frame: &Frame, level: Level) -> bool {
    holds(frame, needed(cx, level))
}

/// Fails unless the tab's session already has `level` in `frame`.
pub fn check(frame: &Frame, level: Level) -> Result<()> {
    match judge_frame(frame, level).ok_or_else(page_changed)? {
        Verdict::Allowed => Ok(()),
        Verdict::Ask(site) => Err(refusals::not_yet_asked(&site, level)),
        Verdict::Refused(bar) => Err(refusals::barred(&bar, level)),
    }
}

/// Fails unless the session has `level` in `frame`, or the user grants it now.
pub async fn require(cx: &Context, frame: &Frame, level: Level) -> Result<()> {
    let level = needed(cx, level);
    if level == Level::None || holds(frame, level) {
        return Ok(());
    }
    Box::pin(obtain(cx, level, &|| judge_frame(frame, level))).await
}

/// Fails unless the session has `level` on the site of `url`, or the user grants it now.
pub async fn require_site(cx: &Context, url: &Url, level: Level) -> Result<()> {
    let place = [Place::of(url.as_str())];
    let level = if place == [Place::Blank] { level } else { needed(cx, level) };
    // A tab that the user shared brings the grant for its site.
    let tab = cx.tab_in_use().or_else(|| cx.session.choose_tab(cx.options.tab).ok());
    let visitor = Visitor { session: &cx.session.name, tab: tab.map(|tab| tab.chrome_id().0) };
    let verdict = || Some(store::read(|grants| grants.judge(visitor, &place, level)));
    Box::pin(obtain(cx, level, &verdict)).await
}

/// Fails unless the session may send a tab to `url`.
pub async fn require_destination(cx: &Context, url: &Url) -> Result<()> {
    if !matches!((url.scheme(), url.path()), ("http" | "https" | "file", _) | ("about", "blank")) {
        return Err(refusals::scheme(url.scheme()));
    }
    require_site(cx, url, Level::Read).await
}

async fn obtain(cx: &Context, level: Level, verdict: &dyn Fn() -> Option<Verdict>) -> Result<()> {
    if verdict() != Some(Verdict::Allowed) {
        store::learn_if_managed().await;
    }
    loop {
        let site = match verdict().ok_or_else(page_changed)? {
            Verdict::Allowed => return Ok(()),
            Verdict::Ask(site) => site,
            Verdict::Refused(bar) => {
                activity::refused(cx, level, refusals::site_behind(&bar));
                return Err(refusals::barred(&bar, level));
            }
        };
        let request = asking::raise(&cx.session.name, Wish::Site { site: site.clone(), level });
        let is_open = || verdict() == Some(Verdict::Ask(site.clone()));
        let answered = || !is_open() || !asking::is_pending(request);
        let waiting = format!("waiting for the user to grant `{level}` on {site}, in the browser");
        let refusal = match asking::wait(cx, &waiting, answered).await {
            _ if !is_open() => continue,
            true => refusals::declined(&site, level),
            false => refusals::unanswered(&site, level),
        };
        activity::refused(cx, level, Some(site));
        return Err(refusal);
    }
}

/// Whether the session may read a page at `url` in `tab`.
fn may_read_at(tab: &Tab, url: &str) -> bool {
    let state = tab.state();
    let origin = state.frames.main_world(&state.frames.main).map(|world| world.origin.as_str());
    let place = Place::with_origin(url, origin.unwrap_or_default());
    // A blank pop-up is its opener's, and only the debugger can tell whose that is.
    let is_unknown = place == Place::Blank && origin.is_none() && state.opener.is_some();
    !is_unknown && judge(tab, &[place], Level::Read) == Some(Verdict::Allowed)
}

/// `url` if the session may read a page there, and otherwise no more than its origin.
pub fn shown_url(tab: &Tab, url: String) -> String {
    if may_read_at(tab, &url) { url } else { origin_only(&url) }
}

/// A tab's title and address, as far as the session may know them.
pub fn shown_page(tab: &Tab, page: Page) -> Page {
    if may_read_at(tab, &page.url) {
        return page;
    }
    Page { title: WITHHELD.to_owned(), url: origin_only(&page.url), ..page }
}

pub fn origin_only(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if url.origin().is_tuple() => url.origin().ascii_serialization(),
        Ok(url) => format!("{}:", url.scheme()),
        Err(_) => String::new(),
    }
}

/// The outermost frames of `tab` in which its session lacks `level`.
pub fn frames_below(tab: &Rc<Tab>, level: Level) -> Vec<Frame> {
    let (mut below, mut pending) = (Vec::new(), vec![tab.main_frame()]);
    while let Some(frame) = pending.pop() {
        if holds(&frame, level) {
            pending.extend(frame.children());
        } else {
            below.push(frame);
        }
    }
    below
}

/// Withdraws all that was granted to a session, so that the next of that name begins afresh.
pub fn end_session(name: &str) {
    asking::withdraw(|request| request.session == name);
    store::change_passes(|passes| {
        passes.sites.retain(|pass| pass.session != name);
        passes.shares.retain(|share| share.taken || share.session.as_deref() != Some(name));
    });
}
