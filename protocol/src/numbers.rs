//! The numbers by which an agent knows an element or a tab.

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
                let digits = text.trim_prefix('@').strip_prefix($letter);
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
    Ref,
    "e",
    "ref",
    "snapshot"
);
lettered_number!(
    /// One of a session's tabs. A session never reuses a number.
    TabId,
    "t",
    "tab",
    "tab list"
);
