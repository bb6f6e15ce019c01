//! What the probe tells the engine unasked: downloads, and prompts that open outside the page.

use super::{blobs, claims};
use crate::clock::Instant;
use crate::frame::Frame;
use crate::tab::{State, Tab};
use crate::world::MADE_WORLD;
use serde::Deserialize;
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_model::download;
use tabwire_protocol::Millis;

const PROMPTS: &str = include_str!("../../../../extension/page/prompts.js");
/// The function that DevTools puts in the probe's world.
const BINDING: &str = "tellEngine";
/// Chrome names an extension's world after the extension.
const INJECTED_WORLD: &str = "tabwire";
const MOST_LINKS: usize = 32;
/// How long a followed link is remembered while its server says nothing.
const LINK_LIFE: Millis = Millis(30_000);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    pub name: String,
    pub payload: String,
    execution_context_id: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
enum Notice {
    Link { url: String, name: String },
    Blob { number: u32, name: String },
    Print,
    PrintDialog,
    Picker,
    Geolocation,
}

/// What each of a tab's targets needs for files.
pub fn target_setup(state: &State) -> Vec<(&'static str, Value)> {
    let bind =
        |world| ("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": world }));
    vec![bind(INJECTED_WORLD), bind(MADE_WORLD), state.files.chooser_call()]
}

/// Has the document's `print` and the like pass by the probe. Only a document that the agent sends
/// input to is touched.
pub fn watch_prompts(frame: &Frame) {
    let Some(world) = frame.tab.state().frames.main_world(&frame.id).cloned() else { return };
    if frame.tab.state().files.watched_worlds.contains(&world.unique_id) {
        return;
    }
    frame.tab.update(|State { files, frames, .. }| {
        files.watched_worlds.retain(|id| frames.worlds.iter().any(|w| w.unique_id == *id));
        files.watched_worlds.push(world.unique_id.clone());
    });
    let script =
        json!({ "expression": PROMPTS, "uniqueContextId": world.unique_id, "silent": true });
    frame.tab.tell(world.target, "Runtime.evaluate", &script);
}

pub fn on_notice(tab: &Rc<Tab>, target: Option<String>, called: Called) {
    let frame = tab.state().frames.worlds.iter().find_map(|world| {
        let is_it = world.id == called.execution_context_id && world.target == target;
        is_it.then(|| Frame { tab: tab.clone(), id: world.frame.clone() })
    });
    let notice = serde_json::from_str(&called.payload).ok().filter(|_| called.name == BINDING);
    let frame = frame.filter(|frame| crate::grants::holds(frame, tabwire_protocol::Level::Read));
    let (Some(frame), Some(notice)) = (frame, notice) else { return };
    let line = match notice {
        Notice::Blob { number, name } => return blobs::take(frame, number, &name),
        _ if !tab.state().files.is_agents() => return,
        Notice::Link { url, name } => {
            let (name, expires) = (download::name("", &name, &url), Instant::after(LINK_LIFE));
            return tab.update(|State { files, .. }| {
                files.links.retain(|link| !link.expires.has_passed());
                files.links.truncate(MOST_LINKS - 1);
                files.links.push(claims::Link { url, name, expires });
            });
        }
        Notice::Print => {
            "the page asked to print; the dialog would have stopped it, and was skipped"
        }
        // To make a PDF tells the page that it is being printed, and opens no dialog.
        Notice::PrintDialog if Rc::strong_count(&tab.state().files.pdfs) > 1 => return,
        Notice::PrintDialog => {
            "the browser's print dialog stops the page until the user closes it; or `tabwire tab close`"
        }
        Notice::Picker => {
            "the page asked for the browser's own picker, which was skipped: `fill` or `select` the field"
        }
        Notice::Geolocation => {
            "the page asked for the location, and waits for the user to answer the browser's prompt"
        }
    };
    tab.announce(line);
}
