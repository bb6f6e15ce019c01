//! Which site a document belongs to.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use tabwire_protocol::address;
use url::{Origin, Url};

/// A host in its one spelling: lower case, punycode, with no `www.` and no trailing dot. Scheme
/// and port are no part of it, since cookies, and so logins, ignore them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site(String);

impl Site {
    fn of_host(host: &str) -> Self {
        let mut host = host.trim_end_matches('.');
        while let Some(rest) = host.strip_prefix("www.").filter(|rest| rest.contains('.')) {
            host = rest;
        }
        Self(host.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_below(&self, parent: &Self) -> bool {
        self.0.strip_suffix(&parent.0).is_some_and(|labels| labels.ends_with('.'))
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&format!("http://{self}")).is_ok_and(|url| address::is_loopback(&url))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("That is not a site. Give a name such as example.com, or paste an address.")]
pub struct NotASite;

/// A site as people type it: a name, perhaps after `*.`, or a whole address.
impl FromStr for Site {
    type Err = NotASite;

    fn from_str(typed: &str) -> Result<Self, NotASite> {
        let url = address::parse(&typed.replacen("*.", "", 1)).map_err(|_| NotASite)?;
        let is_name = |site: &Site| {
            let is_label = |label: &str| !label.is_empty() && !label.contains(['*', ',', ';']);
            site.0.len() <= 253 && site.0.split('.').all(is_label)
        };
        Place::of(url.as_str()).site().filter(is_name).ok_or(NotASite)
    }
}

/// Where a document is, as far as grants care.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    Web(Site),
    /// An empty document, or one that its parent wrote.
    Blank,
    /// Content with no site of its own: `data:`, or a sandbox's `blob:`.
    Opaque,
    File,
    /// The browser's and extensions' own pages, and every other scheme.
    Browser,
}

impl Place {
    /// The place of a committed URL.
    pub fn of(url: &str) -> Self {
        // DevTools gives one of these two for a frame that has loaded nothing yet.
        if matches!(url, "" | ":") {
            return Self::Blank;
        }
        // One of these can be megabytes long.
        if url.starts_with("data:") {
            return Self::Opaque;
        }
        let Ok(url) = Url::parse(url) else { return Self::Browser };
        match (url.scheme(), url.origin()) {
            (_, Origin::Tuple(scheme, host, _)) if scheme != "ftp" => {
                Self::Web(Site::of_host(&host.to_string()))
            }
            ("about", _) if matches!(url.path(), "blank" | "srcdoc") => Self::Blank,
            ("blob", _) if url.path().starts_with("null/") => Self::Opaque,
            ("file", _) => Self::File,
            _ => Self::Browser,
        }
    }

    /// As [`Place::of`], but a blank document belongs to the origin that it has inherited.
    pub fn with_origin(url: &str, origin: &str) -> Self {
        match Self::of(url) {
            // DevTools writes an opaque origin as "://".
            Self::Blank if Url::parse(origin).is_ok() => Self::of(origin),
            place => place,
        }
    }

    pub fn site(self) -> Option<Site> {
        if let Self::Web(site) = self { Some(site) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn web(site: &str) -> Place {
        Place::Web(Site(site.into()))
    }

    #[test]
    fn finds_the_place_that_the_browser_would() {
        for (url, place) in [
            ("https://localhost@bank.example/", web("bank.example")),
            ("https://localhost:80@bank.example/", web("bank.example")),
            ("https://bank.example\\@localhost/", web("bank.example")),
            ("https://bank.example/#@localhost", web("bank.example")),
            ("https://WWW.Bank.example.:8443/", web("bank.example")),
            ("https://b\u{430}nk.example/", web("xn--bnk-6cd.example")),
            ("http://0x7f.1/", web("127.0.0.1")),
            ("blob:https://bank.example/1234", web("bank.example")),
            ("wss://bank.example/feed", web("bank.example")),
            ("blob:null/1234", Place::Opaque),
            ("data:text/html,hello", Place::Opaque),
            ("about:blank#top", Place::Blank),
            ("about:srcdoc", Place::Blank),
            ("file:///etc/hosts", Place::File),
            ("about:settings", Place::Browser),
            ("blob:chrome-extension://abc/1234", Place::Browser),
            ("chrome-extension://abc/options.html", Place::Browser),
            ("javascript:alert(1)", Place::Browser),
            ("view-source:https://bank.example/", Place::Browser),
        ] {
            assert_eq!(Place::of(url), place, "{url}");
        }
        assert_eq!(Place::with_origin("about:blank", "https://bank.example"), web("bank.example"));
        assert_eq!(Place::with_origin("about:blank", "chrome-extension://abc"), Place::Browser);
        assert_eq!(Place::with_origin("about:blank", "://"), Place::Blank);
    }

    #[test]
    fn takes_a_site_as_people_type_it() {
        for typed in [" Bank.Example ", "*.bank.example", "https://www.bank.example:1/a?b#c"] {
            assert_eq!(typed.parse(), Ok(Site("bank.example".into())), "{typed}");
        }
        for typed in ["", "*", ".", "a b", "a.example,b.example", "a..example", "file:///x"] {
            assert_eq!(typed.parse::<Site>(), Err(NotASite), "{typed}");
        }
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |typed: &str| typed.parse::<Site>().unwrap().is_loopback();
        assert!(["localhost", "a.localhost.", "127.0.0.2", "[::1]"].into_iter().all(is_loopback));
        let lookalikes = ["localhost.example", "notlocalhost", "127.0.0.1.example", "10.0.0.1"];
        assert!(!lookalikes.into_iter().any(is_loopback));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_around_the_host_changes_the_site(
            host in "[a-v]{1,6}\\.[a-z]{2,4}",
            before in "https?://([a-z.]{1,9}(:[a-z0-9]{1,4})?@)?(www\\.)?",
            after in "\\.?(:[1-9][0-9]{0,3})?([/?#][ -~]{0,12})?",
        ) {
            let url = format!("{before}{}{after}", host.to_uppercase());
            prop_assert_eq!(Place::of(&url), web(&host));
            prop_assert_eq!(Place::of(&format!("blob:{before}{host}/id")), web(&host));
        }

        #[test]
        fn a_site_reads_back_as_itself(typed in "[ -~é]{0,16}") {
            if let Ok(site) = typed.parse::<Site>() {
                prop_assert_eq!(format!("http://{site}").parse(), Ok(site));
            }
        }
    }
}
