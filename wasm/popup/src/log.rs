//! The activity log.

use crate::dom::{Tag, fill};
use js_sys::Date;
use std::cell::RefCell;
use tabwire_consent::activity::{Entry, Outcome};
use tabwire_consent::view::{Order, View};

thread_local!(static DRAWN: RefCell<Vec<Entry>> = RefCell::default());

pub fn draw(view: &View) {
    // A thousand rows are too many to build just to find them unchanged.
    if DRAWN.replace(view.log.clone()) == view.log {
        return;
    }
    fill("log", view.log.iter().map(row));
    fill("clear-log", view.log.first().map(|_| Tag::button("quiet", "Clear", &Order::ClearLog)));
}

fn row(Entry { deed, at, times }: &Entry) -> Tag {
    let at = Date::new(&(*at as f64).into());
    let (day, hour, minute) = (at.get_date(), at.get_hours(), at.get_minutes());
    let when =
        format!("{}-{:02}-{day:02} {hour:02}:{minute:02}", at.get_full_year(), at.get_month() + 1);
    let mut action = [std::slice::from_ref(&deed.action), &deed.files].concat().join(" ");
    if *times > 1 {
        action += &format!(" ×{times}");
    }
    let outcome = match deed.outcome {
        Outcome::Done => None,
        Outcome::Failed => Some(Tag::text("span", "level", "failed")),
        Outcome::Refused => Some(Tag::text("span", "level none", "refused")),
    };
    Tag::new("tr", "").all([
        Tag::text("td", "when", when),
        // Set apart by style, since a session could call itself "You".
        deed.session.as_ref().map_or_else(
            || Tag::text("td", "you", "You"),
            |name| Tag::new("td", "").all([Tag::text("code", "", name)]),
        ),
        Tag::text("td", "", action).all(outcome),
        Tag::text("td", "", deed.site.as_ref().map_or("", |site| site.as_str())),
    ])
}
