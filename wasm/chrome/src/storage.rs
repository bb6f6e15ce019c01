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

    pub fn set(self, key: &str, value: &impl Serialize) -> Pending<Ignored> {
        call(&self.path("set"), [HashMap::from([(key, value)])])
    }
}
