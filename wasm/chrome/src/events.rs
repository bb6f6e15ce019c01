//! Chrome's events, as the worker's shim hands them over.

use crate::debugger::{Debuggee, DetachReason};
use crate::messages::PageCall;
use crate::tabs::{GroupId, Tab, TabId, WindowId};
use crate::{Result, from_js};
use js_sys::Array;
use serde::{Deserialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

/// A value that is only converted if someone wants it, and only as far as they want it.
#[derive(Debug, Clone)]
pub struct Payload(pub(crate) JsValue);

impl Payload {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        from_js(self.0.clone())
    }
}

#[derive(Debug)]
pub enum Event {
    DevTools {
        source: Debuggee,
        method: String,
        params: Payload,
    },
    Detached {
        tab: TabId,
        reason: DetachReason,
    },
    TabRemoved(TabId),
    /// Chrome gave a tab a new id, as it does when it discards one.
    TabReplaced {
        old: TabId,
        new: TabId,
    },
    TabActivated {
        tab: TabId,
        window: WindowId,
    },
    /// `None` when the focus has left the browser.
    WindowFocused(Option<WindowId>),
    /// A page opened a tab or a pop-up.
    TabOpened {
        tab: TabId,
        opener: TabId,
        url: String,
    },
    /// These keys of `storage.local` changed.
    Stored(Vec<String>),
    Alarm,
    /// A tab joined or left a group. This is the tab as it was just then.
    TabRegrouped(Tab),
    Called(PageCall),
    NotificationClicked,
    /// One that is only there to start the worker.
    Wake,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Activation {
    tab_id: TabId,
    window_id: WindowId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NavigationTarget {
    tab_id: TabId,
    source_tab_id: TabId,
    url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TabChange {
    group_id: Option<GroupId>,
}

impl Event {
    /// `name` is the event's path under `chrome`, as worker.js lists it.
    pub fn decode(name: &str, arguments: &Array) -> Result<Self> {
        let argument = |index| Payload(arguments.get(index));
        Ok(match name {
            "debugger.onEvent" => Self::DevTools {
                source: argument(0).parse()?,
                method: argument(1).parse()?,
                params: argument(2),
            },
            "debugger.onDetach" => Self::Detached {
                tab: argument(0).parse::<Debuggee>()?.tab_id,
                reason: argument(1).parse()?,
            },
            "tabs.onRemoved" => Self::TabRemoved(argument(0).parse()?),
            "tabs.onReplaced" => {
                Self::TabReplaced { new: argument(0).parse()?, old: argument(1).parse()? }
            }
            "tabs.onActivated" => {
                let Activation { tab_id, window_id } = argument(0).parse()?;
                Self::TabActivated { tab: tab_id, window: window_id }
            }
            "windows.onFocusChanged" => {
                Self::WindowFocused(Some(argument(0).parse()?).filter(|id: &WindowId| id.0 >= 0))
            }
            "webNavigation.onCreatedNavigationTarget" => {
                let NavigationTarget { tab_id, source_tab_id, url } = argument(0).parse()?;
                Self::TabOpened { tab: tab_id, opener: source_tab_id, url }
            }
            "storage.local.onChanged" => {
                let keys = js_sys::Object::keys(&arguments.get(0).into());
                Self::Stored(Payload(keys.into()).parse()?)
            }
            "alarms.onAlarm" => Self::Alarm,
            "tabs.onUpdated" if argument(1).parse::<TabChange>()?.group_id.is_some() => {
                Self::TabRegrouped(argument(2).parse()?)
            }
            "runtime.onMessage" => PageCall::decode(arguments)?.map_or(Self::Wake, Self::Called),
            "notifications.onClicked" => Self::NotificationClicked,
            _ => Self::Wake,
        })
    }
}
