//! What the user lets an agent do, and where.

use crate::context::Context;
use crate::frame::Frame;
use crate::profile;
use tabwire_protocol::{Code, Error, Level, Result};
use url::Url;

/// Whether the session already has `level` in `frame`.
pub fn allows(_cx: &Context, frame: &Frame, _level: Level) -> bool {
    !frame.url().starts_with("chrome-extension:")
}

/// Fails unless the session has `level` in `frame`.
pub async fn require(cx: &Context, _frame: &Frame, level: Level) -> Result<()> {
    if (cx.options.reveal || level == Level::Full) && !profile::is_managed().await {
        let hint = "Use a managed browser (--launch), which has it.";
        return Err(Error::new(Code::Denied, "this needs a `full` grant", hint));
    }
    Ok(())
}

/// Fails unless the session may send a tab to `url`.
pub async fn require_destination(_cx: &Context, url: &Url) -> Result<()> {
    match url.scheme() {
        "http" | "https" => Ok(()),
        "about" if url.path() == "blank" => Ok(()),
        "file" if profile::is_managed().await => Ok(()),
        scheme => Err(Error::new(
            Code::Denied,
            format!("{scheme}: URLs are not opened in this browser"),
            "Open an http or https URL. A managed browser (--launch) also opens file: URLs.",
        )),
    }
}
