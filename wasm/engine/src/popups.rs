//! Tabs that a session's pages open: they join the session, and the user's view is put back.

use crate::clock;
use crate::context::Context;
use crate::engine::engine;
use crate::files;
use crate::frame::Frame;
use crate::tab::Tab;
use serde_json::json;
use std::collections::HashMap;
use std::rc::Rc;
use tabwire_chrome::tabs::{self, TabId, Window, WindowId};
use tabwire_protocol::{Millis, Result, address};

/// What the user is looking at, and was just before.
#[derive(Default)]
pub struct Front {
    tabs: HashMap<WindowId, [Option<TabId>; 2]>,
    windows: [Option<WindowId>; 2],
}

impl Front {
    pub fn of(windows: &[Window]) -> Self {
        let mut front = Self::default();
        for window in windows {
            window
                .tabs
                .iter()
                .filter(|tab| tab.active)
                .for_each(|tab| front.on_activated(window.id, tab.id));
        }
        front.on_focused(windows.iter().find(|window| window.focused).map(|window| window.id));
        front
    }

    pub fn on_activated(&mut self, window: WindowId, tab: TabId) {
        remember(self.tabs.entry(window).or_default(), tab);
    }

    pub fn on_focused(&mut self, window: Option<WindowId>) {
        window.inspect(|window| remember(&mut self.windows, *window));
    }

    /// Whether `tab` is the one in front in its window.
    pub fn shows(&self, tab: TabId) -> bool {
        self.tabs.values().any(|[now, _]| *now == Some(tab))
    }

    /// The window that last had the focus.
    pub fn window(&self) -> Option<WindowId> {
        self.windows[0].or_else(|| self.tabs.keys().copied().next())
    }

    /// The tab and the window that were in front before `new` came.
    fn before(&self, new: &tabs::Tab) -> (Option<TabId>, Option<WindowId>) {
        let tabs = self.tabs.get(&new.window_id).into_iter().flatten().flatten();
        let windows = self.windows.iter().flatten();
        (tabs.copied().find(|tab| *tab != new.id), windows.copied().find(|id| *id != new.window_id))
    }
}

fn remember<T: Copy + PartialEq>(last_two: &mut [Option<T>; 2], now: T) {
    if last_two[0] != Some(now) {
        *last_two = [Some(now), last_two[0]];
    }
}

pub fn on_opened(opener: &Rc<Tab>, id: TabId, url: String) {
    let (Some(session), opener) = (opener.session(), opener.clone()) else { return };
    let tab = session.adopt(id);
    tab.update(|state| (state.opener, state.only_listens) = (Some(opener.id), true));
    wasm_bindgen_futures::spawn_local(async move {
        if let (Ok(opened), Ok(from)) = (tabs::get(id).await, tabs::get(opener.chrome_id()).await) {
            let (front_tab, front_window) = engine().front.borrow().before(&opened);
            if opened.window_id != from.window_id {
                front_window.filter(|_| !from.active).map(tabs::focus_window);
            } else {
                // A user who was looking at the opener may have opened this, and wants to see it.
                front_tab.filter(|front| opened.active && *front != from.id).map(tabs::activate);
                session.add_to_group(&opened).await;
            }
        }
        introduce(&tab, url).await;
        opener.update(|state| state.windows_expected = state.windows_expected.saturating_sub(1));
    });
}

/// Opens a link that the probe kept from opening in front of the user.
pub async fn open_link(cx: &Context, from: &Frame, url: &str) -> Result<()> {
    crate::grants::require_destination(cx, &address::parse(url)?).await?;
    let tab = cx.session.open_tab().await?;
    tab.update(|state| state.opener = Some(from.tab.id));
    files::claim(&tab);
    tab.attach().await?;
    let link = json!({ "url": url, "referrer": from.url(), "referrerPolicy": "strictOrigin" });
    tab.tell(None, "Page.navigate", &link);
    introduce(&tab, url.to_owned()).await;
    Ok(())
}

/// Names a new tab in the next reply, with its address if that comes soon.
async fn introduce(tab: &Rc<Tab>, url: String) {
    let mut is_download = Box::pin(files::becomes_download(tab.clone(), url.clone()));
    match clock::within(Millis(700), &mut is_download).await {
        Some(true) => return,
        Some(false) => {}
        None => wasm_bindgen_futures::spawn_local(async { _ = is_download.await }),
    }
    let (Some(session), id) = (tab.session(), tab.id) else { return };
    session.announce(match tab.page().await {
        // The browser takes a page's commit in a moment after the debugger has told of it.
        Ok(page) if !page.url.contains("//") && url.contains("//") => {
            let url = crate::grants::shown_url(tab, url);
            format!("new tab: {id}, still loading {url} (switch with `tabwire tab {id}`)")
        }
        Ok(page) => format!("new tab: {page} (switch with `tabwire tab {id}`)"),
        Err(_) => format!("a new tab, {id}, opened and closed"),
    });
}
