//! What `crawl` and the engine say to each other. The CLI decides where to go; the engine goes.

use super::harvesting::{Harvest, Harvested};
use super::inspecting::Document;
use crate::{Behaviour, Definition, Millis, Result};
use clap::Args;
use serde::{Deserialize, Serialize};

/// Visit pages in tabs that last as long as this command; `crawl` sends this
///
/// It streams: each input is an `Order`, and each output is `News`.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Crawler {}

impl Definition for Crawler {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::MANAGE;
    const EXAMPLES: &[&str] = &["tabwire crawler"];
}

/// Chosen by the CLI, and unique among the visits under way.
pub type VisitId = u64;

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    Visit(Box<Visit>),
    /// The answer to [`News::Turning`].
    Turn {
        id: VisitId,
        follow: bool,
    },
    /// Close the tabs, and reply.
    End,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pub id: VisitId,
    pub url: String,
    pub want: Want,
    /// Whether to say [`News::Sent`].
    pub is_paced: bool,
    /// Whether to ask the server even if the browser has the page in its cache.
    pub is_fresh: bool,
    /// Whether to load it in a frame, and not as the tab's own page.
    pub is_framed: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Want {
    /// The server's answer as text, up to this many bytes. The tab does not show it.
    Source {
        most_bytes: usize,
    },
    Page(Reading),
}

/// What to take from a page, beside its links.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    pub rows: Option<Harvest>,
    pub document: bool,
    /// How long the page must have stayed the same. Without it, its scripts decide.
    pub settle: Option<Millis>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    /// A request has left for the server.
    Sent(VisitId),
    /// A redirect waits for [`Order::Turn`].
    Turning(VisitId, Turn),
    Ended(VisitId, Result<Arrival>),
}

/// Where the server, or the page's own script, sends a visit next.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    pub url: String,
    /// The session may not read that site yet, so `url` is only its origin. To follow is to ask
    /// the user, and the turn then comes again.
    pub is_withheld: bool,
    pub is_sign_in: bool,
    /// The page is sending a form, which is never followed.
    pub is_form: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Arrival {
    Page(Box<Seen>),
    Source(String),
    /// An answer that is no page: an error status, or a file. Only its head was read.
    Other {
        status: u16,
        media_type: String,
        retry_after: String,
    },
    /// A turn that was not followed.
    Stayed,
    /// It cannot be read in a frame.
    NeedsTab,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Seen {
    /// Where the tab ended up.
    pub url: String,
    pub status: u16,
    pub overview: Overview,
    pub rows: Option<Harvested>,
    pub document: Option<Document>,
    /// Why it may be incomplete.
    pub notes: Vec<String>,
}

/// What a crawl needs to know of any page.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub title: String,
    pub heading: String,
    /// Only measured where the page has such a field, or was waited for.
    pub text_length: Option<usize>,
    /// The fields that it shows outside its header, menus and side bars.
    pub asks_for_password: bool,
    pub asks_for_name: bool,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Link {
    pub url: String,
    /// Its text, and the names that it has for those who cannot see it.
    pub labels: Vec<String>,
    /// Each attribute that makes it more than a link, such as `data-method=delete`.
    pub markers: Vec<String>,
}
