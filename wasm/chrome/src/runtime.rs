//! `chrome.runtime`: the extension's own files, and its port to the host.

use crate::{Ignored, Payload, Pending, Result, call, to_js};
use js_sys::Promise;
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type RawPort;
    type Listeners;
    type Response;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = connectNative)]
    fn connect_native(name: &str) -> std::result::Result<RawPort, JsValue>;
    #[wasm_bindgen(method, catch, js_name = postMessage)]
    fn post_message(port: &RawPort, message: &JsValue) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn disconnect(port: &RawPort);
    #[wasm_bindgen(method, getter, js_name = onMessage)]
    fn on_message(port: &RawPort) -> Listeners;
    #[wasm_bindgen(method, getter, js_name = onDisconnect)]
    fn on_disconnect(port: &RawPort) -> Listeners;
    #[wasm_bindgen(method, js_name = addListener)]
    fn add_listener(listeners: &Listeners, listener: &JsValue);

    #[wasm_bindgen(js_namespace = ["chrome", "runtime"], js_name = getURL)]
    pub fn url_of(path: &str) -> String;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: String;
    #[wasm_bindgen(js_namespace = ["chrome", "runtime"])]
    pub fn reload();
    fn fetch(url: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn text(response: &Response) -> Promise;

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(message: &str);
}

/// The extension's origin, `chrome-extension://ID`.
pub fn origin() -> String {
    url_of("").trim_end_matches('/').to_owned()
}

pub fn user_agent() -> String {
    USER_AGENT.with(String::clone)
}

/// Reads one of the extension's own files.
pub async fn read_file(path: &str) -> Result<String> {
    let response: Response = JsFuture::from(fetch(&url_of(path))).await?.unchecked_into();
    Ok(JsFuture::from(response.text()).await?.as_string().unwrap_or_default())
}

/// Has Chrome start the worker every half minute, which is as often as it will.
pub fn wake_regularly() -> Pending<Ignored> {
    call("alarms.create", ("wake", json!({ "periodInMinutes": 0.5 })))
}

/// Chrome's reason for the callback that is running, if it is a failure.
fn last_error() -> Option<String> {
    let path = ["chrome", "runtime", "lastError", "message"];
    let found = path.iter().try_fold(JsValue::from(js_sys::global()), |owner, name| {
        js_sys::Reflect::get(&owner, &(*name).into())
    });
    found.ok()?.as_string()
}

/// A native messaging port. Chrome starts a host for it, and ends that host when it is dropped.
pub struct Port {
    raw: RawPort,
    _listeners: [Closure<dyn FnMut(JsValue)>; 2],
}

impl Port {
    pub fn connect(
        host: &str,
        mut on_message: impl FnMut(Payload) + 'static,
        mut on_disconnect: impl FnMut(Option<String>) + 'static,
    ) -> Result<Self> {
        let raw = connect_native(host)?;
        let message = Closure::new(move |message| on_message(Payload(message)));
        let disconnect = Closure::new(move |_port| on_disconnect(last_error()));
        raw.on_message().add_listener(message.as_ref());
        raw.on_disconnect().add_listener(disconnect.as_ref());
        Ok(Self { raw, _listeners: [message, disconnect] })
    }

    pub fn post(&self, message: &impl Serialize) -> Result<()> {
        Ok(self.raw.post_message(&to_js(message)?)?)
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.raw.disconnect();
    }
}
