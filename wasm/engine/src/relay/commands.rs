//! A script's commands to a page: which are passed on, which are played, and which are refused.

use super::page::{Page, Target, describe};
use super::{Relay, from_chrome, refused};
use crate::context::Context;
use crate::grants::{self, store};
use crate::tab::WorldKind;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::rc::Rc;
use tabwire_devtools::raw;
use tabwire_protocol::{Level, Result, address};

const READS_A_REQUEST: [&str; 2] = ["Network.getResponseBody", "Network.getRequestPostData"];
const OTHER_SITE: &str = "it reaches a site that the session does not have in full";

impl Relay {
    pub(super) async fn run_in_page(
        &self,
        cx: &Context,
        page: &Rc<Page>,
        target: Target,
        method: &str,
        mut params: Value,
    ) -> Result<Value> {
        let is_managed = store::read(|grants| grants.managed);
        let text = |name: &str| params[name].as_str().unwrap_or_default().to_owned();
        match method {
            "Target.setAutoAttach" => {
                self.attach_frames(page, &target, params["autoAttach"] == true);
                return Ok(Value::Null);
            }
            "Target.getTargetInfo" => return Ok(json!({ "targetInfo": page.info() })),
            // The engine needs these as they are, and to leave them on costs the script nothing.
            "Page.disable"
            | "Runtime.disable"
            | "Network.disable"
            | "Log.disable"
            | "Emulation.setFocusEmulationEnabled"
            | "Target.detachFromTarget" => {
                return Ok(Value::Null);
            }
            "Page.startScreencast" | "Page.stopScreencast" => {
                return Err(refused(method, "tabwire uses the tab's one screencast"));
            }
            "Page.navigate" => {
                let url = address::parse(&text("url"))?;
                if url.scheme() == "about" {
                    return Err(refused(method, "only a new page can be blank"));
                }
                grants::require_site(cx, &url, Level::Full).await?;
                grants::require_destination(cx, &url).await?;
                params["url"] = url.as_str().into();
            }
            "Page.createIsolatedWorld" => params["grantUniveralAccess"] = false.into(),
            "Page.handleJavaScriptDialog" => page.tab.state().dialogs.check_not_the_users()?,
            // Libraries make their own world with a script that has no code.
            "Page.addScriptToEvaluateOnNewDocument" if is_inert(&text("source")) => {}
            "Fetch.enable" | "Fetch.disable" => {
                if let Some(mut interest) = page.interest(&target) {
                    interest.intercepts = method == "Fetch.enable";
                }
            }
            _ if method.starts_with("Fetch.") || READS_A_REQUEST.contains(&method) => {
                let leads_away = params["url"].is_string() && !page.has_in_full(&text("url"));
                if leads_away || !page.requests.borrow().has(&text("requestId")) {
                    return Err(refused(method, OTHER_SITE));
                }
            }
            // If one of these leads to another site, the script loses the page.
            "Page.getNavigationHistory" | "Page.navigateToHistoryEntry" => {}
            "Runtime.addBinding" if !text("name").starts_with("tabwire") => {}
            "Network.setExtraHTTPHeaders" => {}
            _ => {
                // The script has worlds of its own, so its contexts are checked one by one below.
                let mut rest = params.clone();
                if let Some(fields) = rest.as_object_mut() {
                    fields.retain(|name, _| !CONTEXT_FIELDS.contains(&name.as_str()));
                }
                if let Some(reason) = raw::refusal(method, &rest, is_managed) {
                    return Err(refused(method, reason));
                }
            }
        }
        pin_context(page, &target, method, &mut params)?;

        let closed = || from_chrome("Target closed");
        self.keeps(page).ok_or_else(closed)?;
        let answer = page.tab.send_raw::<Value>(target.clone(), method, &params).await;
        self.keeps(page).ok_or_else(closed)?;
        let mut result = answer.map_err(|error| from_chrome(error.to_string()))?;
        match method {
            "Runtime.enable" => self.replay_contexts(page, &target),
            "Page.getNavigationHistory" => veil_history(page, &mut result),
            _ => {}
        }
        Ok(result)
    }

    /// Runtime was already enabled, so Chrome does not announce the page's contexts again.
    fn replay_contexts(&self, page: &Page, target: &Target) {
        let Some(mut interest) = page.interest(target).filter(|known| known.contexts.is_none())
        else {
            return;
        };
        let contexts = interest.contexts.insert(HashMap::new());
        let state = page.tab.state();
        let worlds = state.frames.worlds.iter();
        for world in worlds.filter(|world| world.kind == WorldKind::Main && world.target == *target)
        {
            contexts.insert(world.id.into(), world.unique_id.clone());
            let place = json!({ "isDefault": true, "type": "default", "frameId": world.frame });
            let context = json!({
                "id": world.id, "uniqueId": world.unique_id, "origin": world.origin,
                "name": "", "auxData": place,
            });
            let event = json!({ "context": context });
            self.emit(Some(&page.session_of(target)), "Runtime.executionContextCreated", event);
        }
    }

    /// The engine is already attached to the out-of-process frames below `parent`.
    fn attach_frames(&self, page: &Page, parent: &Target, attaches: bool) {
        if let Some(mut interest) = page.interest(parent) {
            interest.attaches = attaches;
        }
        for frame in page.tab.main_frame().with_descendants().iter().filter(|_| attaches) {
            let frames = &page.tab.state().frames;
            let holder = frames.get(&frame.id).and_then(|record| record.parent_id.as_ref());
            let (Some(holder), Some(session)) = (holder, frames.target_of(&frame.id)) else {
                continue;
            };
            if frames.target_of(holder) == *parent && !page.has_session(&session) {
                page.add_session(&session);
                let mut info = describe(&frame.id.0, "iframe", &frame.url());
                info["parentFrameId"] = holder.0.as_str().into();
                self.emit_attached(Some(&page.session_of(parent)), &session, info);
            }
        }
    }
}

const CONTEXT_FIELDS: [&str; 3] = ["contextId", "executionContextId", "uniqueContextId"];

/// Keeps a command to the contexts that the script was told of, which the extension's is not. A
/// script is tied to one by its unique id: Chrome holds a command while a navigation is pending,
/// and would then run it in the next site's document.
fn pin_context(page: &Page, target: &Target, method: &str, params: &mut Value) -> Result<()> {
    let not_found = || from_chrome("Cannot find context with specified id");
    let interest = page.interest(target).ok_or_else(not_found)?;
    let contexts = || interest.contexts.iter().flatten();
    let mut unique_id = None;
    for named in CONTEXT_FIELDS.iter().filter_map(|field| params.get(field)) {
        let known = contexts().find(|(id, unique)| *named == **id || *named == unique.as_str());
        unique_id = Some(known.ok_or_else(not_found)?.1.clone());
    }
    let state = page.tab.state();
    let is_known = |context: &str| {
        let mut worlds = state.frames.worlds.iter().filter(|world| world.target == *target);
        contexts().any(|(id, _)| id.to_string() == context)
            || worlds.any(|world| world.kind == WorldKind::Main && world.id.to_string() == context)
    };
    if !contexts_of_objects(params).into_iter().all(is_known) {
        return Err(not_found());
    }
    let runs_script = method == "Runtime.evaluate"
        || method == "Runtime.callFunctionOn" && params["objectId"].is_null();
    if let (true, Some(fields)) = (runs_script, params.as_object_mut()) {
        let frames = page.tab.main_frame().with_descendants();
        let root = frames.iter().find(|frame| state.frames.target_of(&frame.id) == *target);
        let main = root.and_then(|frame| state.frames.main_world(&frame.id));
        let unique_id = unique_id.or(main.map(|world| world.unique_id.clone()));
        fields.retain(|name, _| !CONTEXT_FIELDS.contains(&name.as_str()));
        fields.insert("uniqueContextId".into(), unique_id.ok_or_else(not_found)?.into());
    }
    Ok(())
}

/// An object's id is its isolate's, its context's and its own, joined by dots.
fn contexts_of_objects(params: &Value) -> Vec<&str> {
    let arguments = params["arguments"].as_array().into_iter().flatten();
    let fields = [params].into_iter().chain(arguments).filter_map(Value::as_object).flatten();
    let ids =
        fields.filter(|(name, _)| name.ends_with("bjectId")).filter_map(|(_, id)| id.as_str());
    ids.map(|id| id.split('.').nth(1).unwrap_or_default()).collect()
}

/// Whether a script is empty, or one comment.
fn is_inert(source: &str) -> bool {
    source.is_empty()
        || source.starts_with("//") && source.bytes().all(|byte| (32..127).contains(&byte))
}

fn veil_history(page: &Page, history: &mut Value) {
    for entry in history["entries"].as_array_mut().into_iter().flatten() {
        let url = entry["url"].as_str().unwrap_or_default();
        if !page.has_in_full(url) {
            let origin = grants::origin_only(url);
            *entry = json!({ "id": entry["id"], "url": origin, "title": grants::WITHHELD });
        }
    }
}
