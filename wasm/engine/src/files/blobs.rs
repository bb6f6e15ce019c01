//! Downloads that a page makes itself, as `blob:` and `data:` URLs. They never reach the network,
//! so the probe keeps their bytes.

use super::ledger::{Ledger, Record};
use crate::frame::Frame;
use base64::prelude::*;
use tabwire_protocol::commands::files::DownloadState;
use tabwire_protocol::{Error, Result};

const CHUNK_BYTES: usize = 3 << 20;

/// Copies the blob that the probe keeps under `number`. False if there is no room for it.
pub async fn copy(frame: &Frame, number: u32, ledger: &Ledger, record: &Record) -> Result<bool> {
    let size = frame.probe::<u64>("keptSize", [number]).await?;
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    for start in (0..size).step_by(CHUNK_BYTES).take_while(|_| record.is_arriving()) {
        if size - start > ledger.room() {
            return Ok(false);
        }
        let chunk = frame.probe_text("keptPart", (number, start, start + CHUNK_BYTES)).await?;
        record.append(&BASE64_STANDARD.decode(chunk).map_err(Error::internal)?);
    }
    record.end(DownloadState::Ready);
    frame.probe::<()>("forgetKept", [number]).await.ok();
    Ok(true)
}

/// Takes a download that the probe has kept from the browser.
pub fn take(frame: Frame, number: u32, name: &str) {
    let Some(session) = frame.tab.session() else { return };
    let record = session.downloads.begin(tabwire_model::download::name("", name, ""), frame.url());
    frame.tab.update(|state| state.files.downloads += 1);
    wasm_bindgen_futures::spawn_local(async move {
        match copy(&frame, number, &session.downloads, &record).await {
            Ok(true) => {}
            Ok(false) => {
                // It comes round again, as a download of the browser's own.
                session.downloads.forget(&record);
                frame.probe::<()>("giveToBrowser", [number]).await.ok();
            }
            Err(_) => record.fail("the page withdrew it, or moved on before it could be read"),
        }
    });
}
