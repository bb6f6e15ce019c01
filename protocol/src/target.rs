//! How an agent names an element or a tab.

use crate::{Code, Error};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Declares a number that is written after a letter, on the command line and in JSON alike.
macro_rules! lettered_number {
    ($(#[$doc:meta])* $name:ident, $letter:literal, $what:literal, $lister:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $name(pub u32);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let digits = text.strip_prefix('@').unwrap_or(text).strip_prefix($letter);
                let digits = digits.filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()));
                digits.and_then(|digits| digits.parse().ok()).map(Self).ok_or_else(|| {
                    Error::new(
                        Code::Usage,
                        format!(concat!("{:?} is not a ", $what, " such as ", $letter, "5"), text),
                        concat!("Run `tabwire ", $lister, "` to see them."),
                    )
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($letter, "{}"), self.0)
            }
        }

        impl From<$name> for String {
            fn from(number: $name) -> Self {
                number.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                text.parse()
            }
        }
    };
}

lettered_number!(
    /// One element, for the life of its document. A session never reuses a number.
    Ref, "e", "ref", "snapshot"
);
lettered_number!(
    /// One of a session's tabs. A session never reuses a number.
    TabId, "t", "tab", "tab list"
);

/// Names elements: `@e5`, `e5`, CSS or XPath.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Ref(Ref),
    Css(String),
    #[serde(rename = "xpath")]
    XPath(String),
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        // A ref is also accepted just as a snapshot prints it.
        let printed = text.strip_prefix("[ref=").and_then(|rest| rest.strip_suffix(']'));
        if let Ok(reference) = printed.or(text.strip_prefix("ref=")).unwrap_or(text).parse() {
            Ok(Self::Ref(reference))
        } else if text.is_empty() || text.starts_with('@') {
            text.parse().map(Self::Ref)
        } else if let Some(path) = text.strip_prefix("xpath=") {
            Ok(Self::XPath(path.to_owned()))
        } else if text.trim_start_matches('(').starts_with('/') {
            Ok(Self::XPath(text.to_owned()))
        } else {
            Ok(Self::Css(text.strip_prefix("css=").unwrap_or(text).to_owned()))
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => write!(f, "@{reference}"),
            Self::Css(selector) => f.write_str(selector),
            Self::XPath(path) => write!(f, "xpath={path}"),
        }
    }
}
