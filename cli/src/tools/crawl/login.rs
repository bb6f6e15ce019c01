//! Tells a crawl that has been logged out from one that has met a page which is closed to it.
//!
//! No one page can say which it is. So a page that raises a doubt is held back, and a *witness*, a
//! page of that site which was read before, is loaded again.

use super::hazards;
use crate::site::Site;
use std::collections::BTreeMap;
use tabwire_protocol::commands::crawling::{Link, Overview};
use tabwire_protocol::text::{find_term, inline, words};
use tabwire_protocol::{Code, Error, address};
use url::Url;

/// A page for signing in has little else to say.
const MOST_TEXT: usize = 800;

/// The witness may be a public page, so this many walls in a row are proof enough.
const MOST_WALLS_IN_A_ROW: u32 = 10;

fn says_sign_in(text: &str) -> bool {
    const TERMS: &[&str] = &[
        "login",
        "logon",
        "signin",
        "anmelden",
        "anmeldung",
        "connexion",
        "iniciarsesión",
        "войти",
        "登录",
        "ログイン",
    ];
    find_term(&words(text), TERMS).is_some()
}

/// What a page shows of the login.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It has a link to sign out.
    SignedIn,
    /// It has only one to sign in.
    Anonymous,
    /// It is a page for signing in, and no content.
    Wall,
    Unknown,
}

impl Standing {
    /// Of the page at `url`, to which a visit to `asked` led.
    pub fn of(page: &Overview, asked: &Url, url: &Url) -> Self {
        let is_signed_in = page.links.iter().any(hazards::is_sign_out);
        let was_sent = address::is_sign_in(url) && !address::is_sign_in(asked);
        let is_named = says_sign_in(&page.title) || says_sign_in(&page.heading);
        let is_short = page.text_length.is_some_and(|length| length < MOST_TEXT);
        let has_form = page.asks_for_password || page.asks_for_name;
        let is_wall = if is_signed_in {
            was_sent && page.asks_for_password
        } else {
            was_sent && (has_form || is_named)
                || page.asks_for_password && (is_named || is_short || address::is_sign_in(url))
                || page.asks_for_name && is_named && is_short
        };
        let is_sign_in =
            |link: &Link| link.labels.iter().any(|label| label.len() < 30 && says_sign_in(label));
        match () {
            _ if is_wall => Self::Wall,
            _ if is_signed_in => Self::SignedIn,
            _ if page.links.iter().any(is_sign_in) => Self::Anonymous,
            _ => Self::Unknown,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Witness {
    pub url: Url,
    pub was_signed_in: bool,
}

#[derive(Default)]
pub struct Witnesses {
    by_site: BTreeMap<Site, Witness>,
    walls_in_a_row: u32,
}

impl Witnesses {
    /// The latest page is the most like those to come, but one that shows the login says more.
    pub fn on_read(&mut self, url: Url, was_signed_in: bool) {
        self.walls_in_a_row = 0;
        if let Some(site) = Site::of(&url)
            && (was_signed_in || !self.was_signed_in(&url))
        {
            self.by_site.insert(site, Witness { url, was_signed_in });
        }
    }

    pub fn of(&self, url: &Url) -> Option<&Witness> {
        self.by_site.get(&Site::of(url)?)
    }

    pub fn was_signed_in(&self, url: &Url) -> bool {
        self.of(url).is_some_and(|witness| witness.was_signed_in)
    }

    pub fn forget(&mut self, url: &Url) {
        Site::of(url).and_then(|site| self.by_site.remove(&site));
    }

    /// Counts a wall whose witness may be public. True if there are too many to believe that.
    pub fn is_one_wall_too_many(&mut self) -> bool {
        self.walls_in_a_row += 1;
        self.walls_in_a_row >= MOST_WALLS_IN_A_ROW
    }
}

pub const WALL: &str = "it asks to sign in";

pub fn logged_out(url: &str, evidence: &str) -> Error {
    let message = format!("the crawl is logged out at {}: {evidence}", inline(url, 200));
    let hint = "Open that page and have the user sign in, with `tabwire handoff`. \
                If only such pages need a login, --exclude them.";
    Error::new(Code::LoggedOut, message, hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_field_alone_makes_no_wall() {
        let standing = |path: &str, title: &str, length, asks_for_password, link: &str| {
            let asked = Url::parse("https://a.example/orders").unwrap();
            let links = vec![Link { labels: vec![link.into()], ..Link::default() }];
            let page = Overview {
                title: title.into(),
                text_length: Some(length),
                asks_for_password,
                links,
                ..Overview::default()
            };
            Standing::of(&page, &asked, &asked.join(path).unwrap())
        };
        assert_eq!(standing("/login", "Welcome", 5_000, true, ""), Standing::Wall);
        assert_eq!(standing("/sso", "Sign in with your employer", 100, false, ""), Standing::Wall);
        assert_eq!(standing("/orders", "Shop", 100, true, ""), Standing::Wall);
        assert_eq!(standing("/orders", "Log in", 5_000, true, ""), Standing::Wall);
        assert_eq!(
            standing("/orders", "Change your password", 100, true, "Sign out"),
            Standing::SignedIn
        );
        assert_eq!(
            standing("/orders", "Password fields in HTML", 5_000, true, ""),
            Standing::Unknown
        );
        assert_eq!(
            standing("/orders", "How to sign in", 100, false, "Log in"),
            Standing::Anonymous
        );
    }
}
