//! `network route`, and the requests that routes and `set headers` have paused.

use super::{overrides, requester, tab_or_blank};
use crate::context::Context;
use crate::grants;
use crate::tab::{Paused, Tab};
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_devtools::routes;
use tabwire_protocol::commands::network::Route;
use tabwire_protocol::{Code, Error, Level, Result, text};

pub async fn add(cx: &Context, route: Route) -> Result<String> {
    let tab = tab_or_blank(cx).await?;
    if let Some(site) = routes::site_named(&route.pattern).filter(|_| !route.abort) {
        grants::require_site(cx, &site, Level::Act).await?;
    }
    let done = format!(
        "{} {}",
        if route.abort { "blocking" } else { "answering" },
        text::inline(&route.pattern, 200)
    );
    overrides::change(cx, Some(&tab), |overrides| routes::add(&mut overrides.routes, route))
        .await?;
    Ok(done)
}

pub async fn remove(cx: &Context, pattern: Option<String>) -> Result<String> {
    overrides::change(cx, None, |overrides| {
        let before = overrides.routes.clone();
        overrides
            .routes
            .retain(|route| pattern.as_ref().is_some_and(|pattern| route.pattern != *pattern));
        let removed = before.len() - overrides.routes.len();
        if removed == 0 && pattern.is_some() {
            let patterns: Vec<_> = before.into_iter().map(|route| route.pattern).collect();
            let hint = format!("Give one of {patterns:?}, or none for all.");
            return Err(Error::new(Code::NotFound, "no route has that pattern", hint));
        }
        Ok(format!("removed {}", text::count(removed, "route")))
    })
    .await
}

/// Answers a paused request if the session has a say in it, and otherwise hands it back.
pub fn offer_request(tab: &Rc<Tab>, paused: Paused) -> Option<Paused> {
    let Some((method, params)) = (!paused.is_response()).then(|| answer(tab, &paused)).flatten()
    else {
        return Some(paused);
    };
    paused.send::<Ignored>(tab, method, params);
    None
}

fn answer(tab: &Rc<Tab>, paused: &Paused) -> Option<(&'static str, Value)> {
    if tab.debugging.borrow().is_stand_in {
        let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
        return Some((
            "Fetch.fulfillRequest",
            json!({ "responseCode": 200, "responseHeaders": headers, "body": "" }),
        ));
    }
    let (session, request) = (tab.session()?, &paused.request);
    let settings = session.debugging.settings.borrow();
    let overrides = settings.for_tab(tab)?;
    let frame = requester(tab, paused.frame_id.clone());
    let origin = grants::origin_only(&request.url);
    // An answer speaks for the site that was asked, so it takes that site's grant.
    let has_site = grants::level_of(&session, &request.url) >= Level::Act
        || grants::origin_only(&frame.url()) == origin && grants::holds(&frame, Level::Act);
    let is_page = paused.resource_type == "Document" && frame.parent().is_none();
    if !(if is_page { has_site } else { grants::holds(&frame, Level::Act) }) {
        return None;
    }
    let blocked = ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" }));
    match routes::matching(&overrides.routes, &request.url) {
        Some(route) if route.abort => Some(blocked),
        Some(route) if has_site => Some(("Fetch.fulfillRequest", routes::answer(route, request))),
        // To let it through would do for real what the agent meant to mock.
        Some(_) => {
            let site = if grants::is_hidden_site(&origin) { "another site" } else { &origin };
            tab.announce(format!(
                "a route blocked a request to {site}: to answer for it takes `act` there"
            ));
            Some(blocked)
        }
        None => {
            let headers =
                overrides.headers_for(&origin, request.headers.list()).filter(|_| has_site)?;
            Some(("Fetch.continueRequest", json!({ "headers": headers })))
        }
    }
}
