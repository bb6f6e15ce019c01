//! Which addresses belong to a crawl.

use super::hazards;
use crate::site::Site;
use clap::Args;
use serde::Serialize;
use std::collections::BTreeSet;
use tabwire_protocol::text::{inline, matches_pattern};
use url::{Position, Url};

/// Servers refuse longer ones, and a page that links to ever longer ones is a trap.
const LONGEST_URL: usize = 8_000;

#[derive(Debug, Default, Args, Serialize)]
pub struct ScopeOptions {
    /// Follow links at most this far from a seed
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Follow only links that match: a part of the URL, or the whole URL or path with * for anything
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Visit nothing that matches
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Also go to this site and its subdomains
    #[arg(long = "site", value_name = "NAME")]
    sites: Vec<Site>,
    /// Go to any site that the user grants
    #[arg(long, conflicts_with = "sites")]
    any_site: bool,
    /// Do not read robots.txt; for a site that is the user's own
    #[arg(long)]
    pub ignore_robots: bool,
}

#[derive(Debug, Serialize)]
pub struct Scope {
    pub options: ScopeOptions,
    seed_sites: BTreeSet<Site>,
}

/// Why an address was left out. Its name is stored, and is part of the file's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OtherSite,
    Excluded,
    TooDeep,
    Robots,
    /// It redirects to somewhere that is left out.
    Redirect,
    /// To get it might change something. No other link makes it safe.
    Risky,
    /// Its link is a script's button. A plain link to the same address is followed.
    Button,
    File,
    SignIn,
}

impl Cause {
    /// Whether a run with other options might judge otherwise.
    pub fn depends_on_options(self) -> bool {
        matches!(
            self,
            Self::OtherSite | Self::Excluded | Self::TooDeep | Self::Robots | Self::Redirect
        )
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skip {
    pub cause: Cause,
    pub reason: String,
}

impl Skip {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into() }
    }
}

/// The one spelling under which a page is stored. `None` for anything but the web.
pub fn canonical(mut url: Url) -> Option<Url> {
    matches!(url.scheme(), "http" | "https").then_some(())?;
    url.set_fragment(None);
    url.set_password(None).and(url.set_username("")).ok()?;
    Some(url)
}

pub fn parse(url: &str) -> Option<Url> {
    canonical(Url::parse(url).ok()?)
}

impl Scope {
    pub fn new<'a>(options: ScopeOptions, seeds: impl Iterator<Item = &'a Url>) -> Self {
        Self { options, seed_sites: seeds.filter_map(Site::of).collect() }
    }

    pub fn is_seeded(&self, site: &Site) -> bool {
        self.seed_sites.contains(site)
    }

    pub fn judge_site(&self, url: &Url) -> Option<Skip> {
        let ScopeOptions { sites, any_site, .. } = &self.options;
        let is_in = |site: Site| {
            *any_site || self.is_seeded(&site) || sites.iter().any(|named| named.covers(&site))
        };
        (!Site::of(url).is_some_and(is_in))
            .then(|| Skip::new(Cause::OtherSite, "it is on another site"))
    }

    fn judge_address(&self, url: &Url) -> Option<Skip> {
        self.judge_site(url).or_else(|| {
            let reason = match self.options.exclude.iter().find(|pattern| matches(url, pattern)) {
                Some(pattern) => format!("it matches --exclude {}", inline(pattern, 60)),
                None if url.as_str().len() > LONGEST_URL => {
                    format!("it is over {LONGEST_URL} bytes long")
                }
                None => return None,
            };
            Some(Skip::new(Cause::Excluded, reason))
        })
    }

    /// What the options say against a page at `depth`.
    pub fn judge(&self, url: &Url, depth: u32) -> Option<Skip> {
        let ScopeOptions { include, depth: deepest, .. } = &self.options;
        self.judge_address(url).or_else(|| {
            if depth > 0
                && !include.is_empty()
                && !include.iter().any(|pattern| matches(url, pattern))
            {
                return Some(Skip::new(Cause::Excluded, "it matches no --include"));
            }
            deepest
                .filter(|deepest| depth > *deepest)
                .map(|_| Skip::new(Cause::TooDeep, "it is beyond --depth"))
        })
    }

    /// A redirect leads to the page that was asked for, so --include and --depth have had their say.
    pub fn judge_redirect(&self, url: &Url) -> Option<Skip> {
        self.judge_address(url).or_else(|| hazards::of_url(url))
    }
}

fn matches(url: &Url, pattern: &str) -> bool {
    matches_pattern(url.as_str(), pattern) || matches_pattern(&url[Position::BeforePath..], pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_option_has_its_say() {
        let options = ScopeOptions {
            depth: Some(2),
            include: vec!["/docs/*".into(), "guide".into()],
            exclude: vec!["?print".into()],
            sites: vec!["b.example".parse().unwrap()],
            ..ScopeOptions::default()
        };
        let scope = Scope::new(options, parse("http://a.example/").iter());
        for (url, depth, cause) in [
            ("https://www.a.example/docs/1", 2, None),
            ("https://x.b.example/my-guide", 1, None),
            ("https://a.example/", 0, None),
            ("https://a.example/", 1, Some(Cause::Excluded)),
            ("https://a.example/docs/1?print=1", 0, Some(Cause::Excluded)),
            ("https://a.example/docs/1", 3, Some(Cause::TooDeep)),
            ("https://x.a.example/docs/1", 1, Some(Cause::OtherSite)),
            ("https://a.example:8443/docs/1", 1, Some(Cause::OtherSite)),
            ("https://a.example@c.example/docs/1", 1, Some(Cause::OtherSite)),
        ] {
            assert_eq!(
                scope.judge(&parse(url).unwrap(), depth).map(|skip| skip.cause),
                cause,
                "{url}"
            );
        }
    }

    #[test]
    fn a_page_has_one_spelling() {
        assert_eq!(
            parse("HTTP://me:pw@A.example:80/a/../b#c").unwrap().as_str(),
            "http://a.example/b"
        );
        assert_eq!(parse("mailto:a@a.example"), None);
    }
}
