//! A session's name, and the browser that the session stays with.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use tabwire_protocol::{Code, Error};

const NAME_BYTES: usize = 64;

/// The variables in which agents' runners name the conversation that a command is run for.
const RUNNERS: [(&str, &str); 3] = [
    ("claude", "CLAUDE_CODE_SESSION_ID"),
    ("codex", "CODEX_THREAD_ID"),
    ("cursor", "CURSOR_CONVERSATION_ID"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionName(String);

impl SessionName {
    /// Such as `claude-4f9a01c2`, so that agents which pass no name still keep apart. A runner that
    /// another started has both their variables, and nothing says which is nearer, so all count.
    pub fn of_runner() -> Option<Self> {
        let part = |(runner, variable): &(&str, &str)| {
            let mut id = std::env::var(variable).ok()?;
            id.retain(|c| c.is_ascii_alphanumeric());
            // Some ids start with the time, so it is the end that differs.
            (!id.is_empty()).then(|| format!("{runner}-{}", &id[id.len().saturating_sub(8)..]))
        };
        RUNNERS.iter().filter_map(part).collect::<Vec<_>>().join("-").parse().ok()
    }

    pub fn file_name(&self) -> String {
        crate::home::file_name_for(&self.0)
    }
}

impl Default for SessionName {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl FromStr for SessionName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if (1..=NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control) {
            return Ok(Self(name.to_owned()));
        }
        let message = format!("a session's name is one line of 1 to {NAME_BYTES} bytes");
        Err(Error::new(Code::Usage, message, "Choose a short name, such as `--session orders`."))
    }
}

impl fmt::Display for SessionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where a session's commands go until it is closed. Its refs mean nothing anywhere else.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "browser", rename_all = "snake_case")]
pub enum Pin {
    Profile { id: String, name: String },
    Managed,
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::path::{Component, Path};

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_name_has_a_file_of_its_own(a in r"[aA./\\%2e é]{1,6}", b in r"[aA./\\%2e é]{1,6}") {
            let file = |name: &str| name.parse::<SessionName>().unwrap().file_name();
            let name = file(&a);
            let parts: Vec<_> = Path::new(&name).components().collect();
            prop_assert!(matches!(parts[..], [Component::Normal(_)]));
            prop_assert_eq!(name.eq_ignore_ascii_case(&file(&b)), a == b);
        }
    }
}
