//! A site, as notes and crawls tell them apart.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use tabwire_consent::Place;
use tabwire_protocol::{Code, Error, Result, address, text};
use url::Url;

/// The site of a grant, and the port if the URL names one: on one machine, each port is another app.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site {
    host: tabwire_consent::Site,
    port: Option<u16>,
}

impl Site {
    /// `None` for anything but the web.
    pub fn of(url: &Url) -> Option<Self> {
        let host =
            Place::of(url.as_str()).site().filter(|_| matches!(url.scheme(), "http" | "https"))?;
        Some(Self { host, port: url.port() })
    }

    /// Whether `other` is this site or one of its subdomains.
    pub fn covers(&self, other: &Self) -> bool {
        (other.host == self.host || other.host.is_below(&self.host))
            && self.port.is_none_or(|port| other.port == Some(port))
    }
}

/// A name, or a whole address.
impl FromStr for Site {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let is_name = typed.parse::<tabwire_consent::Site>().is_ok();
        let url = address::parse(&typed.replacen("*.", "", 1)).ok().filter(|_| is_name);
        url.as_ref().and_then(Self::of).ok_or_else(|| {
            let message = format!("\"{}\" is not a site", text::inline(typed, 80));
            Error::new(Code::Usage, message, "Give a name such as example.com, or an address.")
        })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.host)?;
        self.port.iter().try_for_each(|port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_has_one_spelling() {
        let site = |typed: &str| typed.parse::<Site>().unwrap();
        assert_eq!(site("http://WWW.Shop.example/a?b").to_string(), "shop.example");
        assert_eq!(site("localhost:3000/a").to_string(), "localhost:3000");
        assert!(site("shop.example").covers(&site("help.shop.example:81")));
        assert!(!site("shop.example").covers(&site("myshop.example")));
        assert!(!site("localhost:1").covers(&site("localhost:2")));
        assert!(
            ["", "two words", "file:///etc", "..", "a,b"]
                .iter()
                .all(|typed| typed.parse::<Site>().is_err())
        );
    }
}
