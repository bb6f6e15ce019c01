//! `chrome.downloads`: the files that the browser saves itself.

use crate::{Ignored, Pending, apply, call, from_js};
use js_sys::Array;
use serde::Deserialize;
use serde_json::json;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    InProgress,
    Interrupted,
    Complete,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: i32,
    /// Before any redirect, and after the last.
    pub url: String,
    pub final_url: String,
    /// The whole path. Empty while the browser asks the user where to save it.
    pub filename: String,
    pub mime: String,
    pub state: State,
    pub bytes_received: f64,
    pub error: Option<String>,
}

/// Every download of the profile that began after `millis` since 1970, oldest first.
pub fn started_after(millis: u64) -> Pending<Vec<Item>> {
    let time = String::from(js_sys::Date::new(&(millis as f64).into()).to_iso_string());
    call("downloads.search", [json!({ "startedAfter": time, "orderBy": ["startTime"] })])
}

/// Empty once the user has taken it off the browser's list.
pub fn get(id: i32) -> Pending<Vec<Item>> {
    call("downloads.search", [json!({ "id": id })])
}

/// Cancels a download, and takes it off the browser's list.
pub async fn discard(id: i32) {
    call::<Ignored>("downloads.cancel", [id]).await.ok();
    call::<Ignored>("downloads.erase", [json!({ "id": id })]).await.ok();
}

/// As [`discard`], and deletes the file if it has been written.
pub async fn undo(id: i32) {
    call::<Ignored>("downloads.cancel", [id]).await.ok();
    call::<Ignored>("downloads.removeFile", [id]).await.ok();
    discard(id).await;
}

/// While this lives, a download of one URL that got no response is stopped just before the browser
/// would ask where to save it. Chrome asks that even of a download that has failed.
pub struct Trap {
    listener: Closure<dyn Fn(JsValue) -> bool>,
    caught: Rc<Cell<Option<i32>>>,
}

impl Trap {
    pub fn set(url: String) -> Self {
        Self::catching(move |item| item.final_url == url && item.mime.is_empty())
    }

    /// For a download that did get its response, too.
    pub fn for_any_answer(url: String) -> Self {
        Self::catching(move |item| item.final_url == url)
    }

    fn catching(is_it: impl Fn(&Item) -> bool + 'static) -> Self {
        let caught = Rc::new(Cell::new(None));
        let catcher = caught.clone();
        // True promises Chrome a name, which it then waits for.
        let listener = Closure::<dyn Fn(JsValue) -> bool>::new(move |item| {
            let item =
                from_js::<Item>(item).ok().filter(&is_it).filter(|_| catcher.get().is_none());
            item.inspect(|item| catcher.set(Some(item.id))).is_some()
        });
        apply("downloads.onDeterminingFilename.addListener", &Array::of1(listener.as_ref())).ok();
        Self { listener, caught }
    }

    pub fn caught(&self) -> Option<i32> {
        self.caught.get()
    }
}

impl Drop for Trap {
    fn drop(&mut self) {
        let listener = Array::of1(self.listener.as_ref());
        apply("downloads.onDeterminingFilename.removeListener", &listener).ok();
    }
}
