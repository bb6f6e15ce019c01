//! Keeps a tab's state in step with DevTools' events.

use super::frame_tree::FrameRecord;
use super::{FrameId, Health, Stage, State, Tab, World, WorldKind};
use crate::grants;
use crate::user::presence;
use crate::world::MADE_WORLD;
use crate::{files, flows};
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::{Payload, Result, runtime};
use tabwire_devtools::console::Thrown;
use tabwire_devtools::traffic::Step;
use tabwire_protocol::text;
use wasm_bindgen_futures::spawn_local;

/// The fields that the Page domain's frame events share.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct FrameEvent {
    frame_id: FrameId,
    parent_frame_id: FrameId,
    frame: FrameRecord,
    url: String,
    name: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    loader_id: String,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct WorldCreated {
    context: WorldDescription,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WorldDescription {
    id: i32,
    unique_id: String,
    origin: String,
    name: String,
    #[serde(default)]
    aux_data: WorldPlace,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct WorldPlace {
    frame_id: FrameId,
    is_default: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WorldDestroyed {
    execution_context_unique_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetEvent {
    session_id: String,
    target_info: Option<TargetInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: FrameId,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct Dragged {
    data: serde_json::Value,
}

impl Tab {
    pub fn on_devtools(
        self: &Rc<Self>,
        target: Option<String>,
        method: &str,
        params: &Payload,
    ) -> Result<()> {
        // An event that the logs cannot read must still reach the tab's own state.
        let logged = match self.crawls() {
            true => Ok(()),
            false => crate::debugging::on_event(self, &target, method, params),
        };
        flows::on_event(self, method, params);
        match method {
            "Page.javascriptDialogOpening" => self.on_dialog(params.parse()?),
            "Page.javascriptDialogClosed" => self.update(|state| state.dialogs.on_closed()),
            "Page.frameAttached"
            | "Page.frameDetached"
            | "Page.frameRequestedNavigation"
            | "Page.frameStartedNavigating"
            | "Page.frameStoppedLoading"
            | "Page.navigatedWithinDocument"
            | "Page.lifecycleEvent" => {
                let mut event: FrameEvent = params.parse()?;
                if matches!(method, "Page.frameRequestedNavigation" | "Page.frameStartedNavigating")
                {
                    event.url = grants::shown_url(self, event.url);
                }
                self.update(|state| on_frame_event(state, method, event));
            }
            "Page.windowOpen" => self.update(|state| state.windows_expected += 1),
            "Page.downloadWillBegin" => files::on_download_begun(self, params.parse()?),
            "Page.fileChooserOpened" => files::on_chooser_opened(self, params.parse()?),
            "Runtime.bindingCalled" => match params.parse::<files::Called>()? {
                // A press is an array, and what the user does during a recording is an object.
                called if called.name == presence::BINDING && called.payload.starts_with('{') => {
                    flows::on_report(self, &called.payload);
                }
                called if called.name == presence::BINDING => self.on_pressed(&called.payload),
                called => files::on_notice(self, target, called),
            },
            "Fetch.requestPaused" => self.on_paused(target, params.parse()?),
            "WebMCP.toolsAdded" | "WebMCP.toolResponded" => {
                crate::webmcp::on_event(self, method, params)?
            }
            "Input.dragIntercepted" => {
                let dragged = params.parse::<Dragged>()?.data;
                self.update(|state| state.dragged = Some(dragged));
            }
            "Page.frameNavigated" => self.on_navigated(target, params.parse()?),
            "Network.requestWillBeSent" => self.on_request_sent(&target, params.parse()?),
            "Runtime.executionContextCreated" => self.on_world(target, params.parse()?),
            "Runtime.executionContextDestroyed" => {
                let gone = params.parse::<WorldDestroyed>()?.execution_context_unique_id;
                self.update(|state| state.frames.worlds.retain(|world| world.unique_id != gone));
            }
            "Runtime.executionContextsCleared" => {
                self.update(|state| state.frames.on_worlds_cleared(&target));
            }
            // Attaching replays the page's old errors, which are no news.
            "Runtime.exceptionThrown" if self.state().health == Health::Attached => {
                let error = params.parse::<Thrown>()?.message();
                if grants::may_see_script(self, &target, error.world) {
                    self.announce(format!("page error: {}", text::inline(&error.headline(), 160)));
                }
            }
            "Target.attachedToTarget" => self.on_target(target, params.parse()?),
            "Target.detachedFromTarget" => {
                let gone = params.parse::<TargetEvent>()?.session_id;
                self.update(|state| state.frames.on_target_detached(&gone));
            }
            "Inspector.targetCrashed" if target.is_none() => {
                self.update(|state| state.health = Health::Crashed);
            }
            "Inspector.targetReloadedAfterCrash" if target.is_none() => self.on_detached(),
            _ => {
                if let Some(step) = Step::of(method) {
                    self.on_request_step(step, params.parse()?);
                }
            }
        }
        logged
    }

    fn on_navigated(self: &Rc<Self>, target: Option<String>, event: FrameEvent) {
        let is_main = event.frame.parent_id.is_none() && target.is_none();
        let restored = event.kind == "BackForwardCacheRestore";
        self.update(|state| {
            state.loading.on_frame_gone(&event.frame.id);
            state.frames.on_navigated(event.frame);
            if is_main {
                state.loading.on_committed(if restored { Stage::Loaded } else { Stage::Committed });
                state.scope = None;
            } else {
                state.loading.on_frame_moved();
            }
        });
        if is_main {
            self.on_bar_sliding();
            let frame = self.main_frame();
            spawn_local(async move {
                if restored {
                    // A page from the back-forward cache brings its frames back unannounced.
                    _ = frame.tab.set_up(None).await;
                }
                // The probe will be wanted, and can go in while the page loads.
                _ = frame.document().await;
            });
        }
    }

    fn on_world(self: &Rc<Self>, target: Option<String>, WorldCreated { context }: WorldCreated) {
        let kind = match &context {
            world if world.aux_data.is_default => WorldKind::Main,
            // By name first: an about:blank that we navigate to has the extension's origin.
            world if world.name == MADE_WORLD => WorldKind::Made,
            world if world.origin == runtime::origin() => WorldKind::Injected,
            _ => return,
        };
        let WorldDescription {
            id, unique_id, origin, aux_data: WorldPlace { frame_id, .. }, ..
        } = context;
        if kind == WorldKind::Main
            && self.update(|state| state.frames.forget_if_outdated(&frame_id))
        {
            let learning = self.learn_frames(target.clone());
            spawn_local(async { _ = learning.await });
        }
        let world = World {
            frame: frame_id,
            kind,
            origin,
            target,
            id,
            unique_id,
            was_sent_probe: false,
            document: None,
        };
        self.update(|state| state.frames.worlds.push(world));
    }

    fn on_target(self: &Rc<Self>, parent: Option<String>, event: TargetEvent) {
        let target = Some(event.session_id.clone());
        let resume = || self.tell(target.clone(), "Runtime.runIfWaitingForDebugger", &json!({}));
        if let Some(info) = event.target_info.filter(|info| info.kind == "iframe") {
            self.update(|state| state.frames.on_target_attached(info.target_id, event.session_id));
            let set_up = self.set_up(target.clone());
            if !crate::relay::claims(self, &parent, "Target.attachedToTarget") {
                resume();
            }
            self.update(|state| state.frames_starting += 1);
            let tab = self.clone();
            spawn_local(async move {
                _ = set_up.await;
                tab.update(|state| state.frames_starting -= 1);
            });
        } else {
            // Workers wait for us too, and nothing here needs them.
            resume();
            self.tell(parent, "Target.detachFromTarget", &json!({ "sessionId": event.session_id }));
        }
    }
}

fn on_frame_event(state: &mut State, method: &str, event: FrameEvent) {
    let State { frames, loading, .. } = state;
    let is_main = event.frame_id == frames.main;
    if let ("DOMContentLoaded", Some(frame)) = (&*event.name, frames.loaded_by(&event.loader_id)) {
        frame.is_parsed = true;
    }
    match method {
        "Page.frameAttached" => frames.on_attached(event.frame_id, event.parent_frame_id),
        // "swap" only means that the frame has moved to another process.
        "Page.frameDetached" if event.reason == "remove" => {
            loading.on_frame_gone(&event.frame_id);
            frames.remove(&event.frame_id);
        }
        "Page.navigatedWithinDocument" => {
            frames.on_url_changed(&event.frame_id, event.url);
            if is_main {
                loading.on_url_changed();
                if event.navigation_type == "historyApi" {
                    loading.was_posted = Some(false);
                }
            } else {
                loading.on_frame_moved();
            }
        }
        _ if !is_main => {}
        // A link to another program, such as mailto:, begins and never ends.
        "Page.frameRequestedNavigation"
            if event.disposition == "currentTab" && event.url.starts_with("http") =>
        {
            loading.on_leaving(event.url);
        }
        "Page.frameStartedNavigating" if !event.navigation_type.ends_with("ameDocument") => {
            loading.on_leaving(event.url);
        }
        "Page.frameStoppedLoading" => {
            loading.on_stayed();
            loading.stage = Stage::Loaded;
        }
        "Page.lifecycleEvent"
            if frames.get(&frames.main).is_some_and(|f| f.loader_id == event.loader_id) =>
        {
            match event.name.as_str() {
                "DOMContentLoaded" => loading.stage = loading.stage.max(Stage::Parsed),
                "load" => loading.stage = Stage::Loaded,
                _ => {}
            }
        }
        _ => {}
    }
}
