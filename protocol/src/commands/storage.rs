//! What sites keep in the browser.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Level, Local, Output, TextInput, text};
use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, path::PathBuf};

command_group! { SiteData, "State and emulation", [
    Cookies,
    Storage,
    #[command(subcommand)]
    State,
]}

/// The grant that matters is that of the site named, which need not be the tab's.
const ON_A_SITE: Behaviour = Behaviour { needs: Level::None, ..Behaviour::READ };

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Get,
    Set,
    #[value(alias = "remove")]
    Delete,
    Clear,
}

/// Show or change the cookies of the tab's site, or of a named one
///
/// `get [NAME]`, `set NAME VALUE`, `delete NAME` or `clear`. Values are masked unless --reveal is
/// given. `clear` removes one site's cookies, never the whole profile's.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Cookies {
    /// What to do
    #[arg(value_enum, default_value = "get", value_name = "get|set|delete|clear")]
    pub operation: Operation,
    pub name: Option<String>,
    #[arg(allow_negative_numbers = true)]
    pub value: Option<String>,
    /// The site, by an address on it
    #[arg(long)]
    pub url: Option<String>,
    /// The site, by its host; a leading dot makes `set` cover its subdomains
    #[arg(long)]
    pub domain: Option<String>,
    /// Only cookies with this path; for `set`, / unless given
    #[arg(long)]
    pub path: Option<String>,
    /// For `set`: keep it from scripts
    #[arg(long, alias = "httpOnly")]
    pub http_only: bool,
    /// For `set`: send it over HTTPS only
    #[arg(long)]
    pub secure: bool,
    /// For `set`
    #[arg(long, alias = "sameSite", value_enum, ignore_case = true)]
    pub same_site: Option<SameSite>,
    /// For `set`: when it expires, in seconds since 1970
    #[arg(long, value_name = "SECONDS")]
    pub expires: Option<f64>,
}

impl Definition for Cookies {
    type Output = SiteReport;
    const BEHAVIOUR: Behaviour = ON_A_SITE;
    const EXAMPLES: &[&str] = &[
        "tabwire cookies",
        "tabwire cookies set consent yes --same-site Strict",
        "tabwire cookies clear --domain staging.example.com",
    ];

    fn behaviour(&self) -> Behaviour {
        Behaviour { changes: self.operation != Operation::Get, ..Self::BEHAVIOUR }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum SameSite {
    #[serde(alias = "strict")]
    Strict,
    #[serde(alias = "lax")]
    Lax,
    #[serde(alias = "none")]
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CookieEntry {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// In RFC 3339; `None` if it ends with the browser.
    pub expires: Option<String>,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: Option<SameSite>,
}

impl fmt::Display for CookieEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, domain, path, expires, http_only, secure, same_site } = self;
        let parts = [
            Some(format!("{name}={value}; Domain={domain}; Path={path}")),
            expires.as_ref().map(|date| format!("Expires={date}")),
            http_only.then(|| "HttpOnly".to_owned()),
            secure.then(|| "Secure".to_owned()),
            same_site.map(|policy| format!("SameSite={policy:?}")),
        ];
        let line = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        f.write_str(&text::inline(&line, usize::MAX))
    }
}

/// Show or change localStorage or sessionStorage
///
/// `get [KEY]`, `set KEY VALUE`, `delete KEY` or `clear`; a key alone is `get KEY`. Values that look
/// like secrets are masked unless --reveal is given.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Storage {
    /// Which storage
    #[arg(value_enum, value_name = "local|session")]
    pub area: StorageArea,
    /// What to do, and its key and value
    #[arg(allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// Another origin's localStorage; nothing is requested from it
    #[arg(long, alias = "domain", alias = "url")]
    pub origin: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageArea {
    Local,
    Session,
}

impl Storage {
    /// The operation, and the words that follow it.
    pub fn operation(&self) -> (Operation, &[String]) {
        let named = self.words.first().and_then(|word| Operation::from_str(word, false).ok());
        named.map_or((Operation::Get, &self.words), |operation| (operation, &self.words[1..]))
    }
}

impl Definition for Storage {
    type Output = SiteReport;
    const BEHAVIOUR: Behaviour = ON_A_SITE;
    const EXAMPLES: &[&str] = &[
        "tabwire storage local",
        "tabwire storage local set theme dark",
        "tabwire storage session get cart",
    ];

    fn behaviour(&self) -> Behaviour {
        Behaviour { changes: self.operation().0 != Operation::Get, ..Self::BEHAVIOUR }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteReport {
    Cookies(Vec<CookieEntry>),
    Items(BTreeMap<String, String>),
    Value(String),
    Done(String),
}

impl Output for SiteReport {}

impl fmt::Display for SiteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |(key, value): (&String, &String)| {
            format!("{}: {}", text::inline(key, 200), text::inline(value, 200))
        };
        let lines: Vec<_> = match self {
            Self::Cookies(cookies) => cookies.iter().map(CookieEntry::to_string).collect(),
            Self::Items(items) => items.iter().map(item).collect(),
            Self::Value(text) | Self::Done(text) => return f.write_str(text),
        };
        f.write_str(&if lines.is_empty() { "none".to_owned() } else { lines.join("\n") })
    }
}

/// Save logins to a file in Playwright's storage-state format, or load them; needs a full grant
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Save cookies and localStorage where only you can read them
    Save {
        path: PathBuf,
        /// These sites, instead of the tab's (in a managed browser, instead of all)
        #[arg(long = "site", value_name = "ORIGIN", value_delimiter = ',')]
        sites: Vec<String>,
    },
    /// Add a file's cookies and localStorage to the browser's
    Load {
        path: PathBuf,
        #[arg(skip)]
        contents: TextInput,
    },
}

impl Definition for State {
    type Output = String;
    const BEHAVIOUR: Behaviour = ON_A_SITE;
    const EXAMPLES: &[&str] = &[
        "tabwire state save login.json --site app.example.com",
        "tabwire --launch --session ci state load login.json",
    ];

    fn behaviour(&self) -> Behaviour {
        Behaviour { changes: matches!(self, Self::Load { .. }), ..Self::BEHAVIOUR }
    }

    fn local(&mut self) -> Local<'_> {
        match self {
            Self::Save { path, .. } => Local::SavePrivately(Some(path)),
            Self::Load { path, contents } => Local::ReadText(contents.of_file(path)),
        }
    }
}
