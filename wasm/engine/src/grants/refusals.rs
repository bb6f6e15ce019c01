//! What an agent is told when it lacks a grant.

use tabwire_consent::{Bar, Site};
use tabwire_protocol::{Code, Error, Level};

fn how_to_grant(site: &Site, level: Level) -> String {
    format!("The user can grant `{level}` on {site} in tabwire's options in the browser.")
}

pub fn not_yet_asked(site: &Site, level: Level) -> Error {
    let message = format!(
        "this session has no `{level}` grant on {site}; `tabwire snapshot` will ask the user for it"
    );
    Error::new(Code::Denied, message, how_to_grant(site, level))
}

pub fn unanswered(site: &Site, level: Level) -> Error {
    let message = format!("this needs `{level}` on {site}, and the user has not answered");
    let hint = "Ask them to press tabwire's toolbar button and allow it, then run this again.";
    Error::new(Code::Denied, message, hint)
}

pub fn declined(site: &Site, level: Level) -> Error {
    let message = format!("this needs `{level}` on {site}, and the user declined");
    let hint = format!("Do not ask again unless they tell you to. {}", how_to_grant(site, level));
    Error::new(Code::Denied, message, hint)
}

pub fn barred(bar: &Bar, level: Level) -> Error {
    let (why, hint) = match bar {
        Bar::Rule(rule) => (
            format!("the user's rule for {} is `{}`", rule.site, rule.level),
            how_to_grant(&rule.site, level),
        ),
        Bar::SharedToRead => (
            "the user shared this tab only to be read".to_owned(),
            "They can share it again from tabwire's toolbar button, with `act`. To go elsewhere, \
             use `tabwire tab new URL`."
                .to_owned(),
        ),
        Bar::NoSite => (
            "a blank page has no site to grant it on".to_owned(),
            "Run `tabwire open URL` first.".to_owned(),
        ),
        Bar::NotTheWeb => {
            let message = "files and the browser's own pages are closed to agents";
            return Error::new(Code::Denied, message, ONLY_THE_WEB);
        }
    };
    Error::new(Code::Denied, format!("this needs `{level}`, and {why}"), hint)
}

pub fn scheme(scheme: &str) -> Error {
    Error::new(Code::Denied, format!("{scheme}: URLs are not opened in this browser"), ONLY_THE_WEB)
}

pub fn site_behind(bar: &Bar) -> Option<Site> {
    if let Bar::Rule(rule) = bar { Some(rule.site.clone()) } else { None }
}

const ONLY_THE_WEB: &str =
    "Open an http or https URL. A managed browser (--launch) also opens file: URLs.";
