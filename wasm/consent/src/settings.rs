//! The user's lasting choices.

use crate::{FORMAT, Site};
use serde::{Deserialize, Serialize};
use tabwire_protocol::Level;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub version: u32,
    /// Every site that no rule names has `act`, without asking.
    pub allow_all: bool,
    /// `attach` may take any tab. Its site still needs a grant.
    pub share_all: bool,
    pub halt: Option<Halt>,
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Halt {
    /// Commands wait.
    Paused,
    /// Commands fail, and the debugger is out of every tab.
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rule {
    pub site: Site,
    pub subdomains: bool,
    pub level: Level,
}

impl Default for Settings {
    fn default() -> Self {
        Self { version: FORMAT, allow_all: false, share_all: false, halt: None, rules: Vec::new() }
    }
}

impl Settings {
    /// What stands in for settings that cannot be read. They may have held a `none` rule, so
    /// nothing runs until the user has looked.
    pub fn unreadable() -> Self {
        Self { halt: Some(Halt::Stopped), ..Self::default() }
    }

    /// The narrowest rule that names `site`.
    pub fn rule_for(&self, site: &Site) -> Option<&Rule> {
        let names =
            |rule: &&Rule| rule.site == *site || rule.subdomains && site.is_below(&rule.site);
        let narrowness = |rule: &&Rule| (rule.site.as_str().len(), !rule.subdomains);
        self.rules.iter().filter(names).max_by_key(narrowness)
    }

    /// Adds a rule, in place of those for the same site that reach no further than it does.
    pub fn set_rule(&mut self, rule: Rule) {
        self.rules.retain(|old| old.site != rule.site || old.subdomains && !rule.subdomains);
        self.rules.push(rule);
        self.rules.sort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_stays_readable() {
        let stored = r#"{"version":1,"allow_all":true,"share_all":false,"halt":"paused","rules":[{"site":"bank.example","subdomains":true,"level":"none"}]}"#;
        let settings: Settings = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&settings).unwrap(), stored);
    }

    #[test]
    fn the_narrowest_rule_holds() {
        let mut settings = Settings::default();
        for (site, subdomains, level) in [
            ("a.example", false, Level::Full),
            ("a.example", true, Level::None),
            ("docs.a.example", true, Level::Read),
            ("docs.a.example", false, Level::Act),
        ] {
            settings.set_rule(Rule { site: site.parse().unwrap(), subdomains, level });
        }
        let level = |site: &str| settings.rule_for(&site.parse().unwrap()).map(|rule| rule.level);
        assert_eq!(level("a.example"), Some(Level::None));
        assert_eq!(level("mail.a.example"), Some(Level::None));
        assert_eq!(level("docs.a.example"), Some(Level::Act));
        assert_eq!(level("old.docs.a.example"), Some(Level::Read));
        assert_eq!(level("nota.example"), None);
    }
}
