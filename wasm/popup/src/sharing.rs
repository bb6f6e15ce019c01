//! Sharing the tab that the user is looking at, and taking tabs back.

use crate::dom::{Tag, control, fill, on_submit, show};
use crate::rules::chosen_level;
use std::cell::RefCell;
use tabwire_chrome::tabs::Tab;
use tabwire_consent::view::{Order, View};
use tabwire_consent::{Place, Share, Site};
use tabwire_protocol::{Level, text::count};
use web_sys::HtmlSelectElement;

thread_local! {
    /// The tab that the form offers to share, as the user sees it named.
    static OFFERED: RefCell<Option<(i32, Site)>> = RefCell::default();
}

pub fn listen_to_form() {
    on_submit("share", || {
        let Some(((tab, site), level)) =
            OFFERED.with_borrow(Clone::clone).zip(chosen_level("share-level"))
        else {
            return;
        };
        let minutes =
            control::<HtmlSelectElement>("share-time").and_then(|s| s.value().parse().ok());
        crate::send(Order::Share { tab, site, level, minutes });
    });
}

pub fn draw(view: &View, front: Option<&Tab>) {
    let site = front.and_then(|tab| Place::of(&tab.url).site());
    let limit = site.as_ref().and_then(|site| view.settings.rule_for(site)).map(|rule| rule.level);
    let is_shared = front.is_some_and(|tab| view.passes.share_of(tab.id.0).is_some());
    let is_agents = view.sessions.iter().any(|session| session.tab == front.map(|tab| tab.id.0));
    let (can_share, remark) = match (&site, limit) {
        (None, _) => (false, "Only web pages can be shared.".to_owned()),
        (Some(site), Some(Level::None)) => (false, format!("Your rules block {site}.")),
        (Some(_), _) if is_agents && !is_shared => {
            (false, "This is an agent's own tab.".to_owned())
        }
        (Some(site), Some(Level::Read)) => {
            (true, format!("Your rules only let agents read {site}."))
        }
        (Some(site), _) => (true, site.to_string()),
    };
    OFFERED.set(front.map(|tab| tab.id.0).zip(site));
    show("share", can_share);
    let title = front.map_or("", |tab| &tab.title);
    fill("this-tab", [Tag::row(title, &remark, None)]);
    fill("shares", view.passes.shares.iter().map(share));
}

fn share(share: &Share) -> Tag {
    let name = share
        .site
        .as_ref()
        .map_or("One of your tabs".to_owned(), |site| format!("A tab on {site}"));
    let holder = match &share.session {
        Some(session) if share.taken => format!("with {session}"),
        _ => "not yet taken".to_owned(),
    };
    let left = share.until.map_or("until closed".to_owned(), |until| {
        let minutes = ((until as f64 - js_sys::Date::now()) / 60_000.0).ceil();
        format!("{} left", count(minutes as usize, "minute"))
    });
    let take_back = Tag::button("quiet", "Take back", &Order::TakeBack { tab: share.tab });
    let take_back = take_back.label(&format!("Take back: {name}"));
    Tag::row(name, &format!("to {} · {holder} · {left}", share.level), [take_back])
}
