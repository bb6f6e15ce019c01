//! A tab's requests, and the agent's own.

use super::logs::{Excerpt, Listing};
use crate::definition::command_group;
use crate::{Behaviour, Code, Definition, Error, File, Header, Level, Local, Output, text};
use clap::{ArgGroup, Args, Subcommand, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{fmt, path::PathBuf, str::FromStr};

command_group! { Networking, "Debug", [
    #[command(subcommand)]
    Network,
    Fetch,
    Cdp,
]}

/// List the tab's requests, mock or block them, or record them to a HAR file
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Network {
    /// List requests: id, method, status, type, URL, size and time
    Requests {
        /// A part of the URL, or a pattern with * for all of it
        #[arg(long, value_name = "PATTERN", conflicts_with = "clear")]
        filter: Option<String>,
        #[command(flatten)]
        only: RequestKind,
        #[command(flatten)]
        excerpt: Excerpt,
    },
    /// Show one request with its headers and bodies
    Request {
        id: u32,
        /// Show at most this much of each body
        #[arg(long, value_name = "BYTES", default_value_t = 8_000)]
        max_bytes: u32,
    },
    /// Answer or block the session's requests that match; the newest route wins
    Route(Route),
    /// Remove one route, or all
    Unroute { pattern: Option<String> },
    /// Record the session's requests to a HAR file
    #[command(subcommand)]
    Har(Har),
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
pub struct RequestKind {
    /// Only these types
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = [
        "document", "xhr", "fetch", "script", "stylesheet", "image", "font", "media",
        "eventsource", "preflight", "ping", "manifest", "other",
    ])]
    pub types: Vec<String>,
    /// Only this method
    #[arg(long)]
    pub method: Option<String>,
    /// Only this status: 200, 2xx or 400-499
    #[arg(long)]
    pub status: Option<Statuses>,
}

/// A range of HTTP statuses, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statuses(pub u16, pub u16);

impl FromStr for Statuses {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let (low, high) = typed.split_once('-').unwrap_or((typed, typed));
        let end = |text: &str, digit| {
            let status = text.trim().replace(['x', 'X'], digit).parse().ok();
            status.filter(|status| (100..1000).contains(status))
        };
        match (end(low, "0"), end(high, "9")) {
            (Some(low), Some(high)) if low <= high => Ok(Self(low, high)),
            _ => Err(Error::new(Code::Usage, "not a status", "Write 200, 2xx or 400-499.")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Args, Serialize, Deserialize)]
#[command(group = ArgGroup::new("answer").required(true).multiple(true))]
pub struct Route {
    /// A part of the URL, or a pattern with * for all of it, with or without its query
    pub pattern: String,
    /// Fail them
    #[arg(long, group = "answer", conflicts_with_all = ["body", "status", "headers", "allow_origin"])]
    pub abort: bool,
    /// Answer with this text
    #[arg(long, group = "answer", allow_negative_numbers = true)]
    pub body: Option<String>,
    /// Answer with this status instead of 200
    #[arg(long, group = "answer", value_parser = value_parser!(u16).range(200..600))]
    pub status: Option<u16>,
    /// Answer with this header
    #[arg(long = "header", value_name = "NAME: VALUE")]
    pub headers: Vec<Header>,
    /// Let a page on this other origin read the answer
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Option<String>,
}

#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Har {
    /// Begin recording
    Start {
        /// Which response bodies to keep
        #[arg(long, value_enum, default_value = "text")]
        content: Content,
    },
    /// End the recording, and save it where only you can read it
    Stop {
        /// Without one it goes in the state folder
        path: Option<PathBuf>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Text,
    All,
    None,
}

impl Definition for Network {
    type Output = NetworkReport;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire network requests --type xhr,fetch --status 400-599",
        "tabwire network request 12",
        r#"tabwire network route '**/api/user' --body '{"name":"Ada"}'"#,
        "tabwire network har stop checkout.har",
    ];

    fn behaviour(&self) -> Behaviour {
        match self {
            Self::Route(_) => Behaviour::ACT_SLOWLY,
            Self::Unroute { .. } | Self::Har(Har::Stop { .. }) => Behaviour::TIDY,
            Self::Har(_) => Behaviour { changes: true, ..Self::BEHAVIOUR },
            Self::Requests { .. } | Self::Request { .. } => Self::BEHAVIOUR,
        }
    }

    fn local(&mut self) -> Local<'_> {
        match self {
            Self::Har(Har::Stop { path }) => Local::SavePrivately(path.as_deref()),
            _ => Local::Nothing,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NetworkReport {
    Requests(Listing<RequestEntry>),
    Request(Box<RequestDetail>),
    Done(String),
}

impl Output for NetworkReport {}

impl fmt::Display for NetworkReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Requests(listing) => listing.fmt(f),
            Self::Request(detail) => detail.fmt(f),
            Self::Done(text) => text.fmt(f),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RequestEntry {
    pub id: u32,
    pub method: String,
    pub url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub status: Option<u16>,
    pub failure: Option<String>,
    /// The size of the body, uncompressed.
    pub bytes: usize,
    /// `None` until it has ended.
    pub millis: Option<u32>,
    /// Whether it is for a worker's script, whose answer only the worker hears.
    pub for_worker: bool,
}

impl fmt::Display for RequestEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, method, url, kind, status, failure, bytes, millis, for_worker } = self;
        let status = status.map_or("-".to_owned(), |status| status.to_string());
        write!(f, "{id} {} {status} {kind} {} ", text::inline(method, 20), text::inline(url, 200))?;
        match (failure, millis) {
            (Some(failure), _) => write!(f, "(failed: {})", text::inline(failure, 120)),
            (None, Some(millis)) => write!(f, "({}, {millis} ms)", text::size(*bytes)),
            (None, None) if *for_worker => f.write_str("(a worker's, so not followed)"),
            (None, None) => f.write_str("(pending)"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RequestDetail {
    #[serde(flatten)]
    pub entry: RequestEntry,
    pub request: HttpMessage,
    pub response: Option<HttpMessage>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct HttpMessage {
    pub headers: Vec<Header>,
    pub body: Option<String>,
    /// Why the body is missing or cut short.
    pub remark: Option<String>,
}

impl fmt::Display for RequestDetail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.fmt(f)?;
        if self.entry.url.len() > 200 {
            write!(f, "\nurl: {}", text::inline(&self.entry.url, usize::MAX))?;
        }
        for (name, message) in
            [("request", Some(&self.request)), ("response", self.response.as_ref())]
        {
            let Some(HttpMessage { headers, body, remark }) = message else { continue };
            write!(f, "\n{name} headers:")?;
            headers.iter().try_for_each(|header| write!(f, "\n  {header}"))?;
            if body.is_some() || remark.is_some() {
                write!(f, "\n{name} body:")?;
            }
            remark.iter().try_for_each(|remark| write!(f, " ({remark})"))?;
            body.iter().try_for_each(|body| write!(f, "\n{}", text::indented(body)))?;
        }
        Ok(())
    }
}

/// Make a request from the tab's own origin, with its login, and print the body
///
/// The body is printed as it is, unmasked; one that is not text is saved, and its path printed. The
/// exit status is 1 for an HTTP status of 400 or more.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Fetch {
    /// A URL, or one relative to the page
    pub url: String,
    /// GET, or POST if there is data
    #[arg(short = 'X', long = "request", alias = "method", value_name = "METHOD")]
    pub method: Option<String>,
    /// Send this header
    #[arg(short = 'H', long = "header", value_name = "NAME: VALUE")]
    pub headers: Vec<Header>,
    /// Send this text, typed as JSON if it is and otherwise as a form
    #[arg(short, long, allow_negative_numbers = true)]
    pub data: Option<String>,
    /// Send this file's bytes
    #[arg(long, value_name = "PATH", conflicts_with = "data")]
    #[serde(skip)]
    pub data_file: Option<PathBuf>,
    #[arg(skip)]
    pub files: Vec<File>,
    /// Save the body to this file or folder; up to 50 MB
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

impl Definition for Fetch {
    type Output = Fetched;
    const BEHAVIOUR: Behaviour = Behaviour::ACT_SLOWLY;
    const EXAMPLES: &[&str] = &[
        "tabwire fetch /api/orders",
        r#"tabwire fetch /api/orders/7 -X PATCH -d '{"paid":true}'"#,
        "tabwire fetch /invoices/7.pdf -o invoice.pdf",
    ];

    fn local(&mut self) -> Local<'_> {
        if self.data_file.is_some() && self.files.is_empty() {
            return Local::ReadFiles { paths: self.data_file.as_slice(), into: &mut self.files };
        }
        self.output.as_deref().map_or(Local::Nothing, |path| Local::Save(Some(path)))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fetched {
    pub status: u16,
    /// After any redirects.
    pub url: String,
    pub headers: Vec<Header>,
    /// `None` if it was saved.
    pub body: Option<String>,
}

impl Output for Fetched {
    fn holds(&self) -> bool {
        self.status < 400
    }
}

impl fmt::Display for Fetched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = self.body.as_deref().unwrap_or_default();
        // The CLI ends the last line.
        f.write_str(body.trim_suffix('\n'))
    }
}

/// Send one DevTools command to the tab, and print its result; needs a full grant
///
/// In a personal profile, whatever would reach beyond the tab's page is refused.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Cdp {
    /// Such as Page.getLayoutMetrics
    pub method: String,
    /// Its parameters, as a JSON object
    #[arg(value_name = "JSON")]
    pub params: Option<String>,
}

impl Definition for Cdp {
    type Output = CdpResult;
    const BEHAVIOUR: Behaviour = Behaviour { needs: Level::Full, ..Behaviour::ACT_SLOWLY };
    const EXAMPLES: &[&str] = &[
        "tabwire cdp Page.getLayoutMetrics",
        r#"tabwire cdp Emulation.setCPUThrottlingRate '{"rate":4}'"#,
    ];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CdpResult(pub Box<RawValue>);

impl Output for CdpResult {}

impl fmt::Display for CdpResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.get())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statuses_are_one_a_class_or_a_range() {
        let parsed: [Statuses; 4] =
            ["200", "2XX", "400-499", "4xx-5xx"].map(|typed| typed.parse().unwrap());
        assert_eq!(
            parsed,
            [(200, 200), (200, 299), (400, 499), (400, 599)].map(|(a, b)| Statuses(a, b))
        );
        assert!(["", "ok", "20", "500-400"].iter().all(|typed| typed.parse::<Statuses>().is_err()));
    }
}
