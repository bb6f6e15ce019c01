//! What `read` is made from.

use super::get::{DocumentFacts, secrets_in};
use crate::context::Context;
use crate::rendered::{self, Editing};
use serde::Deserialize;
use tabwire_protocol::commands::inspecting::{Document, Rendered, Source};
use tabwire_protocol::{Code, Error, Handler, Result};
use url::Url;

const MOST_SOURCE_BYTES: usize = 32 << 20;

impl Handler<Rendered> for Context {
    async fn handle(&self, _: Rendered) -> Result<Document> {
        let frame = self.tab().await?.scope();
        let DocumentFacts { mime, .. } = frame.probe("documentFacts", ()).await?;
        let text = match mime.as_str() {
            "text/html" | "application/xhtml+xml" => rendered::html(self, &frame).await?,
            "application/pdf" => {
                let hint = "Save it with `tabwire download`, or use `tabwire screenshot`.";
                return Err(Error::new(Code::WrongKind, "a PDF has no text to read here", hint));
            }
            _ if mime.starts_with("text/") || mime.ends_with("json") => {
                frame.probe("plainDocument", ()).await?
            }
            _ => rendered::text(self, None, Editing::Keep).await?,
        };
        Ok(Document { url: frame.url(), mime, text })
    }
}

impl Handler<Source> for Context {
    async fn handle(&self, command: Source) -> Result<Document> {
        #[derive(Deserialize)]
        struct Fetched {
            url: String,
            status: u16,
            mime: String,
            text: Option<String>,
        }
        let frame = self.tab().await?.scope();
        let page = Url::parse(&frame.url()).ok();
        let url = page.and_then(|page| {
            let url = page.join(command.url.as_deref().unwrap_or_default()).ok()?;
            (url.origin() == page.origin()).then_some(url)
        });
        let url = url.ok_or_else(|| {
            let hint = "Open an http or https page of that site first.";
            Error::new(Code::Denied, "only the page's own server can be asked", hint)
        })?;
        let accept = if command.markdown { "text/markdown, */*;q=0.5" } else { "text/html, */*" };
        let fetched: Option<Fetched> =
            frame.probe("fetchSource", (url.as_str(), accept, MOST_SOURCE_BYTES)).await?;
        let fail = |code, why: &str| {
            Error::new(
                code,
                format!("{url} {why}"),
                "Use `tabwire read` for the page as it is drawn.",
            )
        };
        let Fetched { url, status, mime, text } = fetched.ok_or_else(|| {
            fail(Code::NavigationFailed, "did not answer, or led to another site")
        })?;
        if status >= 400 {
            return Err(fail(Code::HttpStatus, &format!("answered HTTP {status}")));
        }
        let too_large = || fail(Code::TooLarge, &format!("is over {} MB", MOST_SOURCE_BYTES >> 20));
        let text = secrets_in(self, &frame).await?.mask_markup(&text.ok_or_else(too_large)?);
        let mime = mime.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        Ok(Document { url, mime, text })
    }
}
