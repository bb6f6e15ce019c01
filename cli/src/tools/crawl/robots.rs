//! What each origin's robots.txt allows.

use super::scope::{Cause, Skip};
use robotxt::Robots;
use std::collections::HashMap;
use std::time::Duration;
use tabwire_protocol::commands::crawling::{Arrival, Want};
use tabwire_protocol::{Code, Error, Result};
use url::{Origin, Url};

/// The `User-agent` that a site can address.
const AGENT: &str = "tabwire";

/// One byte past the limit shows the parser whether the last line was cut.
pub const WANT: Want = Want::Source { most_bytes: robotxt::BYTE_LIMIT + 1 };

pub struct RobotFiles {
    are_ignored: bool,
    /// `None` while it is being fetched.
    known: HashMap<Origin, Option<Result<Robots>>>,
}

pub enum Verdict {
    Allowed,
    Forbidden(Skip),
    /// Until a server says what it allows, nothing is.
    Unreachable(Error),
    Fetching,
    Unknown,
}

impl RobotFiles {
    pub fn new(are_ignored: bool) -> Self {
        Self { are_ignored, known: HashMap::new() }
    }

    pub fn judge(&self, url: &Url) -> Verdict {
        match self.known.get(&url.origin()) {
            _ if self.are_ignored => Verdict::Allowed,
            Some(Some(Ok(robots))) if robots.is_url_allowed(url) => Verdict::Allowed,
            Some(Some(Ok(_))) => {
                Verdict::Forbidden(Skip::new(Cause::Robots, "robots.txt forbids it"))
            }
            Some(Some(Err(error))) => Verdict::Unreachable(error.clone()),
            Some(None) => Verdict::Fetching,
            None => Verdict::Unknown,
        }
    }

    pub fn crawl_delay(&self, url: &Url) -> Duration {
        let robots = self.known.get(&url.origin()).and_then(|known| known.as_ref()?.as_ref().ok());
        robots.and_then(Robots::crawl_delay).unwrap_or_default()
    }

    /// The address of the file that governs `url`.
    pub fn begin_fetching(&mut self, url: &Url) -> Result<Url> {
        self.known.insert(url.origin(), None);
        url.join("/robots.txt").map_err(Error::internal)
    }

    pub fn learn(&mut self, file: &Url, arrival: Result<Arrival>) {
        let unread = |why: &str| format!("its robots.txt could not be read: {why}");
        let robots = match arrival {
            Ok(Arrival::Source(text)) => Ok(Robots::parse(text.as_bytes(), AGENT)),
            Ok(Arrival::Other { status: status @ (429 | 500..), .. }) => {
                let hint = "Try again later. For the user's own site there is --ignore-robots.";
                Err(Error::new(Code::HttpStatus, unread(&format!("HTTP {status}")), hint))
            }
            Ok(_) | Err(Error { code: Code::TooLarge, .. }) => Ok(Robots::allow_all()),
            Err(error) if error.code == Code::Denied => Err(error),
            Err(error) => Err(Error { message: unread(&error.message), ..error }),
        };
        self.known.insert(file.origin(), Some(robots));
    }
}
