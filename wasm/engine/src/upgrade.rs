//! Taking up the files that `setup` has just replaced.

use crate::{clock, context::Context};
use tabwire_chrome::{runtime, tabs};
use tabwire_protocol::{Handler, Millis, Result, commands::sessions::Restart};

/// A page that is stuck must not prevent an upgrade.
const CLOSING: Millis = Millis(8_000);

impl Handler<Restart> for Context {
    async fn handle(&self, _: Restart) -> Result<String> {
        // The reload closes the port, so the reply goes first.
        wasm_bindgen_futures::spawn_local(async {
            clock::sleep(Millis(50)).await;
            clock::within(CLOSING, close_own_pages()).await;
            runtime::reload();
        });
        Ok("the extension is reloading".to_owned())
    }
}

/// A reload closes them too, but does not wait. While one lingers its process does, and a new
/// worker that Chrome starts in that process has no working `chrome.*`.
async fn close_own_pages() -> tabwire_chrome::Result<()> {
    let pages = runtime::pages().await?;
    for window in tabs::windows().await? {
        let is_ours = |tab: &&tabs::Tab| pages.iter().any(|page| page.tab_id == tab.id);
        let ours: Vec<_> = window.tabs.iter().filter(is_ours).collect();
        // A window closes with its last tab, and the browser with its last window.
        if ours.len() == window.tabs.len() {
            tabs::create_in(window.id).await?;
        }
        ours.into_iter().for_each(|tab| drop(tabs::remove(tab.id)));
    }
    while !runtime::pages().await?.is_empty() {
        clock::sleep(Millis(20)).await;
    }
    // A page leaves that list before its process has let go of it. One that loads there comes after.
    _ = runtime::close_reviver().await;
    runtime::open_reviver().await.map(drop)
}
