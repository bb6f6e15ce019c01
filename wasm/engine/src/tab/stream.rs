//! What Chrome hands over piece by piece: a PDF, a trace, or the body of a paused response.

use super::{Paused, Tab};
use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;
use tabwire_chrome::{Error, Result};

const CHUNK_BYTES: usize = 2 << 20;

pub struct Stream<'a> {
    tab: &'a Tab,
    target: Option<String>,
    stream: String,
    has_ended: bool,
}

impl Tab {
    pub fn stream(&self, stream: String) -> Stream<'_> {
        Stream { tab: self, target: None, stream, has_ended: false }
    }
}

impl Paused {
    /// After this the request can only be aborted.
    pub async fn take_body<'a>(&self, tab: &'a Tab) -> Result<Stream<'a>> {
        #[derive(Deserialize)]
        struct Taken {
            stream: String,
        }
        let Taken { stream } = self.send(tab, "Fetch.takeResponseBodyAsStream", json!({})).await?;
        Ok(Stream { tab, target: self.target.clone(), stream, has_ended: false })
    }
}

impl Stream<'_> {
    pub async fn next_chunk(&mut self) -> Result<Option<Vec<u8>>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Chunk {
            data: String,
            #[serde(default)]
            base64_encoded: bool,
            eof: bool,
        }
        if self.has_ended {
            return Ok(None);
        }
        let next = json!({ "handle": self.stream, "size": CHUNK_BYTES });
        let chunk: Chunk = self.tab.send_raw(self.target.clone(), "IO.read", &next).await?;
        self.has_ended = chunk.eof;
        if !chunk.base64_encoded {
            return Ok(Some(chunk.data.into_bytes()));
        }
        let bytes = BASE64_STANDARD.decode(chunk.data);
        bytes.map(Some).map_err(|cause| Error::Refused(cause.to_string()))
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        self.tab.tell(self.target.take(), "IO.close", &json!({ "handle": self.stream }));
    }
}
