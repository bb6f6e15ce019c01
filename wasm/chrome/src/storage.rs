//! `chrome.storage`.

use crate::{Ignored, Pending, Result, call};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    /// On disk, until the extension is removed.
    Local,
    /// In memory: it outlives the worker, but not a reload of the extension or the browser.
    Session,
}

impl Area {
    fn path(self, method: &str) -> String {
        let area = if self == Self::Local { "local" } else { "session" };
        format!("storage.{area}.{method}")
    }

    pub async fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>> {
        Ok(call::<HashMap<String, T>>(&self.path("get"), [key]).await?.remove(key))
    }

    /// The values whose keys start with `prefix`, by the rest of the key. Any of another shape is
    /// left out.
    pub async fn with_prefix<T: DeserializeOwned>(self, prefix: &str) -> Result<Vec<(String, T)>> {
        #[derive(serde::Deserialize)]
        struct Unread(#[serde(with = "serde_wasm_bindgen::preserve")] wasm_bindgen::JsValue);
        let all = call::<HashMap<String, Unread>>(&self.path("get"), [()]).await?;
        let read = |(key, Unread(value)): (String, _)| {
            Some((key.strip_prefix(prefix)?.to_owned(), crate::from_js(value).ok()?))
        };
        Ok(all.into_iter().filter_map(read).collect())
    }

    pub fn remove(self, key: &str) -> Pending<Ignored> {
        call(&self.path("remove"), [key])
    }

    /// Closes the area to the extension's scripts in web pages.
    pub fn keep_from_web_pages(self) -> Pending<Ignored> {
        call(&self.path("setAccessLevel"), [HashMap::from([("accessLevel", "TRUSTED_CONTEXTS")])])
    }

    pub fn set(self, key: &str, value: &impl Serialize) -> Pending<Ignored> {
        call(&self.path("set"), [HashMap::from([(key, value)])])
    }
}
