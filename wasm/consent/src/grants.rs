//! The one decision: may this session do this, here?

use crate::{FORMAT, Place, Rule, Settings, Site};
use serde::{Deserialize, Serialize};
use tabwire_protocol::Level;

#[derive(Debug, Clone, Default)]
pub struct Grants {
    /// Whether tabwire launched this browser, which then holds none of the user's logins.
    pub managed: bool,
    pub settings: Settings,
    pub passes: Passes,
}

/// The grants that end with a session, a tab or the browser.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passes {
    pub version: u32,
    pub sites: Vec<Pass>,
    pub shares: Vec<Share>,
}

/// A site that the user has allowed for one session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    pub session: String,
    pub site: Site,
    pub level: Level,
}

/// One of the user's own tabs, on offer or on loan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// Chrome's number for the tab.
    pub tab: i32,
    /// The site that it showed when it was shared, which is all that the share grants. An agent
    /// could otherwise steer the tab to any other. `None` if it was taken under `share_all`.
    pub site: Option<Site>,
    pub level: Level,
    /// Milliseconds since 1970.
    pub until: Option<u64>,
    /// The session that has it, or the only one that may take it.
    pub session: Option<String>,
    pub taken: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self { version: FORMAT, sites: Vec::new(), shares: Vec::new() }
    }
}

impl Passes {
    pub fn share_of(&self, tab: i32) -> Option<&Share> {
        self.shares.iter().find(|share| share.tab == tab)
    }

    pub fn allow(&mut self, pass: Pass) {
        self.sites.retain(|old| (&old.session, &old.site) != (&pass.session, &pass.site));
        self.sites.push(pass);
    }
}

/// Who wants something, and in which tab.
#[derive(Debug, Clone, Copy)]
pub struct Visitor<'a> {
    pub session: &'a str,
    pub tab: Option<i32>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Allowed,
    /// The user has not said, about this site.
    Ask(Site),
    Refused(Bar),
}

/// Why there is no point in asking.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Bar {
    Rule(Rule),
    SharedToRead,
    /// A blank page has no site on which `full` could be granted.
    NoSite,
    NotTheWeb,
}

impl Grants {
    /// Judges a frame by its `lineage`: the page's place first, and the frame's own last.
    pub fn judge(&self, visitor: Visitor, lineage: &[Place], need: Level) -> Verdict {
        if need == Level::None {
            return Verdict::Allowed;
        }
        let share = visitor.tab.and_then(|tab| self.passes.share_of(tab));
        let share = share.filter(|share| share.session.as_deref() == Some(visitor.session));
        if share.is_some_and(|share| share.level == Level::Read && need > Level::Read) {
            return Verdict::Refused(Bar::SharedToRead);
        }
        let mut verdict = Verdict::Allowed;
        for (depth, place) in lineage.iter().enumerate() {
            let site = match (place, depth) {
                (Place::Browser, _) => return Verdict::Refused(Bar::NotTheWeb),
                _ if self.managed => continue,
                (Place::File, _) | (Place::Opaque, 0) => return Verdict::Refused(Bar::NotTheWeb),
                (Place::Blank, 0) if need == Level::Full => return Verdict::Refused(Bar::NoSite),
                (Place::Blank | Place::Opaque, _) => continue,
                (Place::Web(site), _) => site,
            };
            let standing = match self.settings.rule_for(site) {
                // `none` and `read` are limits that the user has set, and nothing passes them.
                Some(rule) if rule.level < need.min(Level::Act) => {
                    return Verdict::Refused(Bar::Rule(rule.clone()));
                }
                Some(rule) => rule.level,
                None if depth > 0 => continue,
                None if self.settings.allow_all || site.is_loopback() => Level::Act,
                None => Level::None,
            };
            let passes = self.passes.sites.iter();
            let passes =
                passes.filter(|pass| pass.session == visitor.session && pass.site == *site);
            let shared = share.filter(|share| share.site.as_ref() == Some(site));
            let mut levels = passes.map(|pass| pass.level).chain(shared.map(|share| share.level));
            if standing < need && !levels.any(|level| level >= need) && verdict == Verdict::Allowed
            {
                verdict = Verdict::Ask(site.clone());
            }
        }
        verdict
    }

    /// The most that is allowed without asking.
    pub fn level(&self, visitor: Visitor, lineage: &[Place]) -> Level {
        let is_allowed = |need: &Level| self.judge(visitor, lineage, *need) == Verdict::Allowed;
        [Level::Full, Level::Act, Level::Read].into_iter().find(is_allowed).unwrap_or(Level::None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    const ME: Visitor = Visitor { session: "me", tab: Some(1) };
    const LEVELS: &[Level] = &[Level::None, Level::Read, Level::Act, Level::Full];
    const SITES: &[&str] = &["a.example", "x.a.example", "b.example", "localhost"];

    fn site(name: &str) -> Site {
        name.parse().unwrap()
    }

    fn level(grants: &Grants, urls: &[&str]) -> Level {
        grants.level(ME, &urls.iter().map(|url| Place::of(url)).collect::<Vec<_>>())
    }

    fn share(site: Site, level: Level, session: &str) -> Share {
        let session = Some(session.to_owned());
        Share { tab: 1, site: Some(site), level, until: None, session, taken: true }
    }

    #[test]
    fn a_new_profile_allows_only_this_machine() {
        let mut grants = Grants::default();
        assert_eq!(level(&grants, &["https://a.example"]), Level::None);
        assert_eq!(level(&grants, &["http://app.localhost:3000"]), Level::Act);
        assert_eq!(level(&grants, &["http://localhost", "https://a.example"]), Level::Act);
        assert_eq!(level(&grants, &["about:blank"]), Level::Act);
        grants.settings.allow_all = true;
        assert_eq!(level(&grants, &["https://a.example"]), Level::Act);
        for url in ["file:///etc/hosts", "data:text/html,x", "chrome://settings"] {
            assert_eq!(level(&grants, &[url]), Level::None, "{url}");
        }
        grants.managed = true;
        assert_eq!(level(&grants, &["file:///etc/hosts"]), Level::Full);
        assert_eq!(level(&grants, &["chrome-extension://abc/options.html"]), Level::None);
    }

    #[test]
    fn a_share_grants_its_own_site_and_limits_the_whole_tab() {
        let mut grants = Grants::default();
        grants.passes.shares = vec![share(site("a.example"), Level::Act, "me")];
        assert_eq!(level(&grants, &["https://a.example"]), Level::Act);
        assert_eq!(level(&grants, &["https://b.example"]), Level::None);
        grants.passes.shares[0].level = Level::Read;
        assert_eq!(level(&grants, &["http://localhost"]), Level::Read);
    }

    fn any_site() -> impl Strategy<Value = Site> {
        select(SITES).prop_map(site)
    }

    fn any_place() -> impl Strategy<Value = Place> {
        let others = vec![Place::Blank, Place::Opaque, Place::File, Place::Browser];
        prop_oneof![4 => any_site().prop_map(Place::Web), 1 => select(others)]
    }

    prop_compose! {
        fn any_grants()(
            allow_all: bool,
            rules in vec((any_site(), any::<bool>(), select(LEVELS)), 0..4),
            passes in vec((any_site(), select(LEVELS), select(&["me", "other"][..])), 0..4),
            shares in vec((any_site(), select(&LEVELS[1..3]), select(&["me", "other"][..])), 0..2),
        ) -> Grants {
            let mut grants = Grants::default();
            grants.settings.allow_all = allow_all;
            for (site, subdomains, level) in rules {
                grants.settings.set_rule(Rule { site, subdomains, level });
            }
            for (site, level, session) in passes {
                grants.passes.allow(Pass { session: session.into(), site, level });
            }
            grants.passes.shares = shares.into_iter().map(|(s, l, who)| share(s, l, who)).collect();
            grants
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, ..crate::seeded() })]

        #[test]
        fn each_level_includes_those_below(grants in any_grants(), lineage in vec(any_place(), 1..4)) {
            let level = grants.level(ME, &lineage);
            for &need in LEVELS {
                prop_assert_eq!(grants.judge(ME, &lineage, need) == Verdict::Allowed, need <= level);
            }
        }

        #[test]
        fn a_frame_has_its_parents_level_unless_a_rule_lowers_it(
            grants in any_grants(), parents in vec(any_place(), 1..3), site in any_site(),
        ) {
            let lineage = [parents.clone(), vec![Place::Web(site.clone())]].concat();
            let (outer, inner) = (grants.level(ME, &parents), grants.level(ME, &lineage));
            match grants.settings.rule_for(&site) {
                None => prop_assert_eq!(inner, outer),
                Some(rule) if rule.level < Level::Act => prop_assert_eq!(inner, outer.min(rule.level)),
                Some(_) => prop_assert!(inner <= outer),
            }
        }

        #[test]
        fn nothing_passes_a_limit(mut grants in any_grants(), site in any_site(), level in select(&LEVELS[..2])) {
            grants.settings.set_rule(Rule { site: site.clone(), subdomains: true, level });
            prop_assert_eq!(grants.level(ME, &[Place::Web(site)]), level);
        }

        #[test]
        fn another_sessions_grants_count_for_nothing(grants in any_grants(), lineage in vec(any_place(), 1..4)) {
            let mut alone = grants.clone();
            alone.passes.sites.retain(|pass| pass.session == "me");
            alone.passes.shares.retain(|share| share.session.as_deref() == Some("me"));
            prop_assert_eq!(grants.level(ME, &lineage), alone.level(ME, &lineage));
        }

        #[test]
        fn granting_what_is_asked_ends_the_asking(
            mut grants in any_grants(), lineage in vec(any_place(), 1..4), level in select(LEVELS),
        ) {
            let mut asked = Vec::new();
            while let Verdict::Ask(site) = grants.judge(ME, &lineage, level) {
                prop_assert!(!asked.contains(&site));
                asked.push(site.clone());
                grants.passes.allow(Pass { session: "me".into(), site, level });
            }
            prop_assert!(asked.is_empty() || grants.level(ME, &lineage) >= level);
        }
    }
}
