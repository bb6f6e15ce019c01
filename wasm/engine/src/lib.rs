//! The extension's worker: a typed command comes in, and a finished answer goes out.
//!
//! There is one thread, so state is `Rc` and `RefCell`. No borrow is held across an `await`.

mod actions;
mod bridge;
mod clock;
mod context;
mod crawler;
mod debugging;
mod dialog_commands;
mod engine;
mod eval;
mod expect;
mod failure;
mod files;
mod flows;
mod frame;
mod grants;
mod inspect;
mod link;
mod navigation;
mod observe;
mod popups;
mod profile;
mod relay;
mod rendered;
mod requests;
mod session;
mod session_commands;
mod sight;
mod states;
mod tab;
mod tab_commands;
mod targets;
mod upgrade;
mod user;
mod wait;
mod webmcp;
mod world;

use tabwire_chrome::{Event, Port, runtime};
use tabwire_protocol::link::HOST_NAME;
use wasm_bindgen::prelude::*;

/// Called by worker.js before any event, and again on a new instance after a `crash`.
#[wasm_bindgen]
pub async fn start(crash: Option<String>) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| {
        runtime::log_error(&panic.to_string());
        // The message could quote a page's secrets, so only the place goes to the agent.
        panic.location().inspect(|place| runtime::note_panic(&format!("panic at {place}")));
    }));
    crash.as_deref().inspect(|cause| link::report_crash(cause));
    let is_first_install = grants::store::load().await;
    engine::start().await?;
    debugging::resume().await;
    user::start(is_first_install).await;
    let native = async || Port::to_native_host(HOST_NAME).ok();
    wasm_bindgen_futures::spawn_local(link::stay_connected(native, None));
    wasm_bindgen_futures::spawn_local(bridge::follow_pairing());
    Ok(())
}

/// Called by worker.js for each of Chrome's events.
#[wasm_bindgen]
pub fn on_event(name: &str, arguments: &js_sys::Array) {
    let handled = Event::decode(name, arguments).and_then(|event| engine::engine().on_event(event));
    if let Err(error) = handled {
        runtime::log_error(&format!("{name}: {error}"));
    }
}
