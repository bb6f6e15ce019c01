//! `chrome.runtime`: the extension's own files, and the worker's life.

use crate::tabs::TabId;
use crate::{Ignored, Pending, Result, call, from_js};
use js_sys::Promise;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type Response;

    #[wasm_bindgen(js_namespace = ["chrome", "runtime"], js_name = getURL)]
    pub fn url_of(path: &str) -> String;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: String;
    #[wasm_bindgen(js_namespace = ["chrome", "runtime"])]
    pub fn reload();
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
    fn fetch(url: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn text(response: &Response) -> Promise;

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(message: &str);
    /// Tells worker.js the cause of the trap that is coming.
    #[wasm_bindgen(js_name = notePanic)]
    pub fn note_panic(place: &str);
}

/// The extension's origin, `chrome-extension://ID`.
pub fn origin() -> String {
    url_of("").trim_end_matches('/').to_owned()
}

pub fn user_agent() -> String {
    USER_AGENT.with(String::clone)
}

/// Fit for secrets.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill_randomly(&mut bytes);
    bytes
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

/// Opens the hidden page that starts the worker again if Chrome stops it. Fails if it is open.
pub fn open_reviver() -> Pending<Ignored> {
    let justification = "Restarts the worker, so that an agent's next command is answered";
    let page =
        json!({ "url": "reviver.html", "reasons": ["WORKERS"], "justification": justification });
    call("offscreen.createDocument", [page])
}

pub fn close_reviver() -> Pending<Ignored> {
    call("offscreen.closeDocument", [(); 0])
}

/// One of the extension's own pages, open in a tab.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub tab_id: TabId,
}

pub fn pages() -> Pending<Vec<Page>> {
    call("runtime.getContexts", [json!({ "contextTypes": ["TAB"] })])
}

/// Chrome logs a callback's failure unless its reason is read.
pub(crate) fn acknowledge_last_error() {
    global(&["chrome", "runtime", "lastError"]);
}

/// The names that the browser goes by, such as "Chromium" and "Microsoft Edge".
pub fn brands() -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Brand {
        brand: String,
    }
    let brands = global(&["navigator", "userAgentData", "brands"]).map(from_js::<Vec<Brand>>);
    brands.into_iter().flatten().flatten().map(|known| known.brand).collect()
}

fn global(path: &[&str]) -> Option<JsValue> {
    let member = |owner, name: &&str| js_sys::Reflect::get(&owner, &(*name).into()).ok();
    path.iter().try_fold(js_sys::global().into(), member)
}
