//! An HTTP header, as people type it and as DevTools and HAR files hold it.

use crate::{Code, Error, Result, text};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

impl Header {
    /// Refuses what could end the header and begin another.
    pub fn new(name: &str, value: &str) -> Result<Self> {
        let (name, value) = (name.trim(), value.trim());
        let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
        let fault = if name.is_empty() || !name.chars().all(is_token) {
            format!("{:?} is not a header's name", text::shorten(name, 60))
        } else if value.contains(|c: char| c.is_control() && c != '\t') {
            format!("the value of {name} holds a line break or a control character")
        } else {
            return Ok(Self { name: name.to_owned(), value: value.to_owned() });
        };
        Err(Error::new(Code::Usage, fault, "Write a header as 'Name: value'."))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl FromStr for Header {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let missing =
            || Error::new(Code::Usage, "a header needs a colon", "Write it as 'Name: value'.");
        let (name, value) = line.split_once(':').ok_or_else(missing)?;
        Self::new(name, value)
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", text::inline(&self.name, 100), text::inline(&self.value, 1000))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_is_one_header() {
        assert_eq!(" X-At :12:30 ".parse(), Header::new("X-At", "12:30"));
        for line in ["X-At", ": 1", "A B: 1", "A: 1\r\nB: 2"] {
            assert_eq!(line.parse::<Header>().unwrap_err().code, Code::Usage, "{line}");
        }
    }
}
