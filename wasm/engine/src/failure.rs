//! Chrome's refusals, as errors that an agent can act on.

use tabwire_protocol::{Code, Error, Result};

pub trait OrRefused<T> {
    /// `doing` completes "Chrome refused to …".
    fn or_refused(self, doing: &str) -> Result<T>;
}

impl<T> OrRefused<T> for tabwire_chrome::Result<T> {
    fn or_refused(self, doing: &str) -> Result<T> {
        self.map_err(|error| match error {
            tabwire_chrome::Error::Shape(_) => Error::internal(format!("{doing}: {error}")),
            _ => Error::new(
                Code::Browser,
                format!("Chrome refused to {doing}: {error}"),
                "Run `tabwire snapshot` to see where things stand.",
            ),
        })
    }
}

/// The document or element went away under a command. Until the command has changed something,
/// it is simply run again.
pub fn page_changed() -> Error {
    let hint = "Run `tabwire snapshot` to see the page as it is now.";
    Error::new(Code::PageChanged, "the page changed while the command ran", hint)
}
