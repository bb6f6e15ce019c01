//! `storage`, and reaching the storage of an origin that no tab shows.

use super::{overrides, site_or_page, tab_or_blank};
use crate::context::Context;
use crate::frame::Frame;
use crate::grants;
use crate::tab::Tab;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_devtools::mask;
use tabwire_protocol::commands::storage::{Operation, SiteReport, Storage, StorageArea};
use tabwire_protocol::{Code, Error, Handler, Level, Result, text};
use url::Url;

pub type Items = BTreeMap<String, String>;
/// A key and its new value; no value removes it, and no key all of them.
pub type Edit<'a> = (Option<&'a str>, Option<&'a str>);

/// Makes the edits, and gives what the storage then holds.
pub async fn edit(frame: &Frame, area: StorageArea, edits: &[Edit<'_>]) -> Result<Items> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    enum Outcome {
        Items(Vec<(String, String)>),
        Refused(String),
    }
    match frame.probe("editStorage", (area, edits)).await? {
        Outcome::Items(items) => Ok(items.into_iter().collect()),
        Outcome::Refused(cause) => Err(Error::new(
            Code::Rejected,
            text::inline(&cause, 300),
            "The storage may be full, or closed to this page.",
        )),
    }
}

/// A frame on some origin. If a tab was opened for it, that closes with this.
pub struct Visit {
    pub frame: Frame,
    is_stand_in: bool,
}

impl Visit {
    /// Uses `tab` if it is on the origin, and otherwise an empty page that never left the browser.
    pub async fn of(cx: &Context, tab: &Rc<Tab>, site: &Url) -> Result<Self> {
        let origin = site.origin().ascii_serialization();
        if grants::origin_only(&tab.main_frame().url()) == origin {
            return Ok(Self { frame: tab.main_frame(), is_stand_in: false });
        }
        let tab = cx.session.open_tab().await?;
        let mut visit = Self { frame: tab.main_frame(), is_stand_in: true };
        tab.debugging.borrow_mut().is_stand_in = true;
        overrides::intercept_patterns(&tab, vec!["*".to_owned()]);
        tab.attach().await?;
        tab.send::<Ignored>("Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
        let mark = tab.state().loading.mark();
        tab.send::<Ignored>("Page.navigate", json!({ "url": origin })).await?;
        tab.until(|state| state.loading.has_new_document_since(mark).then_some(())).await?;
        visit.frame = tab.main_frame();
        if grants::origin_only(&visit.frame.url()) != origin {
            let message = format!("the browser would not stay on {origin}");
            return Err(Error::new(Code::NavigationFailed, message, "Check its scheme and port."));
        }
        Ok(visit)
    }

    /// Closes any tab now, so that the next command does not find it.
    pub async fn end(mut self) {
        if std::mem::take(&mut self.is_stand_in) {
            _ = Box::pin(self.frame.tab.close(true)).await;
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        if self.is_stand_in {
            let tab = self.frame.tab.clone();
            wasm_bindgen_futures::spawn_local(async move { _ = tab.close(true).await });
        }
    }
}

impl Handler<Storage> for Context {
    async fn handle(&self, command: Storage) -> Result<SiteReport> {
        let (operation, words) = command.operation();
        let change: Option<Edit> = match (operation, words) {
            (Operation::Get, [] | [_]) => None,
            (Operation::Set, [key, value]) => Some((Some(key), Some(value))),
            (Operation::Delete, [key]) => Some((Some(key), None)),
            (Operation::Clear, []) => Some((None, None)),
            _ => {
                let hint = "Write `get [KEY]`, `set KEY VALUE`, `delete KEY` or `clear`.";
                return Err(Error::new(
                    Code::Usage,
                    "those arguments do not go with that operation",
                    hint,
                ));
            }
        };
        let level = if change.is_some() { Level::Act } else { Level::Read };
        let tab = tab_or_blank(self).await?;
        let site = site_or_page(&tab, command.origin.as_deref(), "--origin")?;
        let visit = match (&command.origin, command.area) {
            (None, _) => Visit { frame: tab.scope(), is_stand_in: false },
            (Some(_), StorageArea::Local) => {
                grants::require_site(self, &site, level).await?;
                Visit::of(self, &tab, &site).await?
            }
            (Some(_), StorageArea::Session) => {
                return Err(Error::new(
                    Code::Usage,
                    "sessionStorage belongs to a tab",
                    "Open the site, and leave out --origin.",
                ));
            }
        };
        grants::require(self, &visit.frame, level).await?;
        if change.is_some() {
            visit.frame.document().await?;
            self.commit();
        }
        let items = edit(&visit.frame, command.area, change.as_slice()).await?;
        visit.end().await;
        let show = |key: &str, value: &str| {
            if self.options.reveal { value.to_owned() } else { mask::named(key, value) }
        };
        match (change, words.first()) {
            (Some(_), _) => {
                Ok(SiteReport::Done(format!("it now holds {}", text::count(items.len(), "item"))))
            }
            (None, None) => Ok(SiteReport::Items(
                items.iter().map(|(key, value)| (key.clone(), show(key, value))).collect(),
            )),
            (None, Some(key)) => {
                items.get(key).map(|value| SiteReport::Value(show(key, value))).ok_or_else(|| {
                    let message = format!("no item has the key {}", text::inline(key, 80));
                    Error::new(Code::NotFound, message, "Leave out the key to see them all.")
                })
            }
        }
    }
}
