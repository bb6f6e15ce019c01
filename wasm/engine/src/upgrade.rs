//! Taking up the files that `setup` has just replaced.

use crate::{clock, context::Context};
use tabwire_protocol::{Handler, Millis, Result, commands::sessions::Restart};

impl Handler<Restart> for Context {
    async fn handle(&self, _: Restart) -> Result<String> {
        // The reload closes the port, so the reply goes first.
        wasm_bindgen_futures::spawn_local(async {
            clock::sleep(Millis(50)).await;
            tabwire_chrome::runtime::reload();
        });
        Ok("the extension is reloading".to_owned())
    }
}
