//! What the fixture site answers with.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// Defines `record(x)`. The request is synchronous, so entries arrive in order and before the
/// handler that made them returns. Chrome forbids that while a page unloads; a beacon does then.
pub(crate) const RECORDER: &str = include_str!("record.js");

type Stream = dyn Fn(&mut dyn Write) -> io::Result<()> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Body {
    Whole(Vec<u8>),
    Stream(std::sync::Arc<Stream>),
    /// These bytes, and then nothing until the server stops.
    Endless(Vec<u8>),
}

#[derive(Clone)]
#[must_use]
pub struct Response {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Body,
    pub(crate) delay: Duration,
}

impl Response {
    pub fn bytes(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let headers = vec![("Content-Type".to_owned(), content_type.to_owned())];
        Self { status: 200, headers, body: Body::Whole(body.into()), delay: Duration::ZERO }
    }

    /// HTML in standards mode, with `record()` defined and no trace of that left in the document.
    pub fn page(html: &str) -> Self {
        let script = format!("<script>{RECORDER}document.currentScript.remove()</script>");
        Self::html(format!("<!doctype html>{script}{html}"))
    }

    /// Exactly this HTML. Under a CSP, `<script src="/__record.js">` defines `record()`.
    pub fn html(html: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/html; charset=utf-8", html)
    }

    pub fn text(text: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/plain; charset=utf-8", text)
    }

    pub fn script(source: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/javascript; charset=utf-8", source)
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::bytes("application/json", value.to_string())
    }

    pub fn redirect(to: &str) -> Self {
        Self::text("").status(302).header("Location", to)
    }

    pub fn not_found() -> Self {
        Self::text("Not found").status(404)
    }

    /// A file, typed by its extension. HTML is served as [`Response::page`].
    pub fn file(path: &Path) -> Self {
        let Ok(bytes) = std::fs::read(path) else { return Self::not_found() };
        match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
            "html" => Self::page(&String::from_utf8_lossy(&bytes)),
            "js" | "mjs" => Self::script(bytes),
            "css" => Self::bytes("text/css", bytes),
            "json" => Self::bytes("application/json", bytes),
            "svg" => Self::bytes("image/svg+xml", bytes),
            "png" => Self::bytes("image/png", bytes),
            "txt" | "md" => Self::text(bytes),
            _ => Self::bytes("application/octet-stream", bytes),
        }
    }

    /// A body that `write` sends piece by piece; each write reaches the browser at once.
    pub fn stream(
        content_type: &str,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { body: Body::Stream(std::sync::Arc::new(write)), ..Self::bytes(content_type, "") }
    }

    /// Sends nothing at all, not even a status line.
    pub fn never() -> Self {
        Self::text("").after(Duration::MAX)
    }

    /// Sends the body, and never ends it.
    pub fn never_ending(mut self) -> Self {
        if let Body::Whole(start) = self.body {
            self.body = Body::Endless(start);
        }
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }
}

/// A string is a [`Response::page`].
impl From<&str> for Response {
    fn from(html: &str) -> Self {
        Self::page(html)
    }
}

impl From<String> for Response {
    fn from(html: String) -> Self {
        Self::page(&html)
    }
}

impl From<&String> for Response {
    fn from(html: &String) -> Self {
        Self::page(html)
    }
}
