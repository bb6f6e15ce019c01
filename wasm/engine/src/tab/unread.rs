//! Answers that the page does not read, as in `fetch(url).then(answer => answer.ok)`.
//!
//! Chrome drains the body of most of them. Of one that is `no-store` it does not, and then it never
//! says that the request has ended.

use super::Tab;
use crate::clock;
use std::rc::Rc;
use tabwire_devtools::traffic::Headers;
use tabwire_protocol::Millis;

/// How long a body is quiet before it counts as ended: one that has all come or is not being taken,
/// and one of which there may be more.
const IF_DONE: Millis = Millis(60);
const IF_UNSURE: Millis = Millis(2_000);

impl Tab {
    pub(super) fn on_fetch_answered(self: &Rc<Self>, request_id: &str, headers: &Headers) {
        let header = |name| headers.get(name).to_ascii_lowercase();
        if !header("cache-control").contains("no-store") {
            return;
        }
        let (tab, length) = (self.clone(), header("content-length").parse::<u64>().ok());
        let request_id = request_id.to_owned();
        wasm_bindgen_futures::spawn_local(async move {
            let received = || tab.state().loading.received(&request_id);
            while let Some(before) = received() {
                let is_done = length.is_some_and(|length| before == 0 || before >= length);
                clock::sleep(if is_done { IF_DONE } else { IF_UNSURE }).await;
                if received() == Some(before) {
                    tab.update(|state| state.loading.on_request_ended(&request_id));
                }
            }
        });
    }
}
