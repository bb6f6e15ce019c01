//! A page's events, on their way to a script.

use super::page::{Page, Target};
use super::{Relay, find};
use crate::grants::{self, store};
use crate::tab::Tab;
use crate::world::MADE_WORLD;
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::{Payload, runtime};

fn shown(tab: &Tab) -> Option<(Rc<Relay>, Rc<Page>)> {
    let relay = find(|relay| relay.page_in(tab).is_some())?;
    let page = relay.page_in(tab).filter(|page| page.is_attached.get())?;
    Some((relay, page))
}

/// Whether a script answers this event, so that the engine must not.
pub fn claims(tab: &Tab, target: &Target, method: &str) -> bool {
    let Some((_, page)) = shown(tab) else { return false };
    let Some(interest) = page.interest(target) else { return false };
    match method {
        "Page.javascriptDialogOpening" => !tab.is_in_users_hands(),
        "Fetch.requestPaused" => interest.intercepts,
        // A new frame waits for the script's set-up too.
        "Target.attachedToTarget" => interest.attaches,
        _ => false,
    }
}

/// Passes on an event that the engine has already taken in, unless it is not the script's to see.
pub fn forward(tab: &Tab, target: &Target, method: &str, params: &Payload) {
    let Some((relay, page)) = shown(tab) else { return };
    if !relay.keeps(&page) || page.interest(target).is_none() {
        return;
    }
    let Ok(mut params) = params.parse::<Value>() else { return };
    let is_passed = match method.split_once('.').unwrap_or_default() {
        ("Runtime", name) => passes_runtime(&page, target, name, &params),
        ("Network", name) => passes_network(&page, name, &mut params),
        ("Fetch", name) => {
            claims(tab, target, "Fetch.requestPaused")
                && passes_paused(&page, target, name, &params)
        }
        ("Target", "attachedToTarget") => {
            let is_frame = params["targetInfo"]["type"] == "iframe" && claims(tab, target, method);
            if is_frame {
                page.add_session(text(&params["sessionId"]));
            }
            is_frame
        }
        ("Target", "detachedFromTarget") => page.remove_session(text(&params["sessionId"])),
        ("Page", "javascriptDialogOpening") => claims(tab, target, method),
        ("Target", _) | ("Page", "screencastFrame" | "screencastVisibilityChanged") => false,
        _ => true,
    };
    let has_moved = matches!(method, "Page.frameNavigated" | "Page.navigatedWithinDocument");
    if is_passed {
        relay.emit(Some(&page.session_of(target)), method, params);
    }
    if has_moved && target.is_none() {
        relay.announce_move(&page);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Extensions' worlds, ours and others', are kept from the script, with all that happens in them.
fn passes_runtime(page: &Page, target: &Target, name: &str, params: &Value) -> bool {
    let Some(mut interest) = page.interest(target) else { return false };
    let Some(contexts) = &mut interest.contexts else { return false };
    let context = &params["context"];
    match name {
        "executionContextCreated" => {
            let scheme = runtime::origin().split(':').next().unwrap_or_default().to_owned();
            let is_hidden =
                text(&context["origin"]).starts_with(&scheme) || context["name"] == MADE_WORLD;
            let id = context["id"].as_i64().filter(|_| !is_hidden);
            id.map(|id| contexts.insert(id, text(&context["uniqueId"]).to_owned())).is_some()
        }
        "executionContextsCleared" => {
            contexts.clear();
            true
        }
        "executionContextDestroyed" => {
            params["executionContextId"].as_i64().and_then(|id| contexts.remove(&id)).is_some()
        }
        _ => {
            let source = params.get("exceptionDetails").unwrap_or(params);
            source["executionContextId"].as_i64().is_none_or(|id| contexts.contains_key(&id))
        }
    }
}

fn passes_network(page: &Page, name: &str, params: &mut Value) -> bool {
    let id = text(&params["requestId"]).to_owned();
    let url = params.pointer("/request/url").or(params.get("url")).map(text);
    if let (Some(url), "requestWillBeSent" | "webSocketCreated") = (url, name) {
        let is_full = page.has_in_full(url);
        // Where another site sends the tab next can hold a sign-in's code.
        let leaves = params["type"] == "Document" && params["frameId"] == page.id.as_str();
        let is_seen = is_full || !leaves && grants::may_see_request(&page.frame(&page.id), url);
        page.announced.borrow_mut().set(&id, is_seen);
        page.requests.borrow_mut().set(&id, is_full);
    }
    if store::read(|grants| grants.managed) {
        return true;
    }
    // The extra information is the cookies, of whichever site. Libraries wait for it if promised.
    for promise in ["hasExtraInfo", "redirectHasExtraInfo"] {
        if let Some(promise) = params.get_mut(promise) {
            *promise = false.into();
        }
    }
    let is_outline = matches!(
        name,
        "requestWillBeSent"
            | "requestServedFromCache"
            | "responseReceived"
            | "loadingFinished"
            | "loadingFailed"
    );
    let is_allowed = is_outline || !name.ends_with("ExtraInfo") && page.requests.borrow().has(&id);
    is_allowed && page.announced.borrow().has(&id)
}

/// A request to a site that the script does not have in full goes on untouched.
fn passes_paused(page: &Page, target: &Target, name: &str, params: &Value) -> bool {
    let id = text(&params["requestId"]);
    let is_scripts = page.has_in_full(text(&params["request"]["url"]));
    page.requests.borrow_mut().set(id, is_scripts);
    if !is_scripts && name == "authRequired" {
        let answer = json!({ "requestId": id, "authChallengeResponse": { "response": "Default" } });
        page.tab.tell(target.clone(), "Fetch.continueWithAuth", &answer);
    } else if !is_scripts {
        page.tab.tell(target.clone(), "Fetch.continueRequest", &json!({ "requestId": id }));
    }
    is_scripts
}
