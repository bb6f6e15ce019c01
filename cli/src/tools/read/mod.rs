//! `read`: a page as Markdown.

mod excerpt;
pub mod markdown;
mod tables;

use crate::client::Client;
use crate::print::{self, Report};
use clap::{Args, ValueEnum};
use excerpt::Excerpt;
use regex_lite::{Regex, RegexBuilder};
use tabwire_protocol::commands::inspecting::{Document, Get, Gettable, Rendered, Source};
use tabwire_protocol::commands::navigation::Open;
use tabwire_protocol::{Code, Error, Result};
use url::Url;

/// Print the page as Markdown, as it is drawn and with the user's login
///
/// It covers frames and shadow roots, and leaves out what is hidden and what fields hold.
#[derive(Debug, Args)]
pub struct Read {
    /// Open this in the session's tab first
    url: Option<String>,
    /// Only the article or the main content
    #[arg(long, conflicts_with_all = ["raw", "require_md", "llms"])]
    main: bool,
    /// Only the headings
    #[arg(long, conflicts_with = "raw")]
    outline: bool,
    /// Only what matches, in any case, under its headings; exits 1 on none
    #[arg(long, value_name = "REGEX", value_parser = pattern)]
    filter: Option<Regex>,
    /// Keep the address of each link and image
    #[arg(long)]
    links: bool,
    /// The server's answer, unconverted
    #[arg(long, group = "source")]
    raw: bool,
    /// The site's own Markdown for this page; fail if it has none
    #[arg(long, group = "source")]
    require_md: bool,
    /// The nearest llms.txt or llms-full.txt
    #[arg(long, group = "source")]
    llms: Option<Llms>,
    /// Start at this byte, as the end of the last reply says
    #[arg(long, value_name = "BYTE", default_value_t = 0)]
    from: usize,
    /// Print at most about this much
    #[arg(long, value_name = "BYTES", default_value_t = 16_000, value_parser = clap::value_parser!(u32).range(100..))]
    max_bytes: u32,
    /// Print it all
    #[arg(long, conflicts_with = "max_bytes")]
    all: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Llms {
    Index,
    Full,
}

fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    // regex-lite folds only ASCII, so the text is searched in lower case as well as it is.
    let lower = |c: char| if c.is_ascii() { c.to_string() } else { c.to_lowercase().to_string() };
    RegexBuilder::new(&text.chars().map(lower).collect::<String>()).case_insensitive(true).build()
}

impl super::Run for Read {
    const EXAMPLES: &[&str] = &[
        "tabwire read --main",
        "tabwire read docs.example.com/guide --filter 'auth|token'",
        "tabwire read --llms index",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        if let Some(url) = self.url.clone() {
            client.call(Open { url })?.events.iter().for_each(|event| print::note(event));
        }
        let Document { url, mime, mut text } = self.document(client)?;
        if !self.raw {
            if mime.contains("html") {
                text = self.converted(&text)?;
            }
            text = markdown::harmless(&text);
        }
        if self.outline {
            text = excerpt::outline(&text);
        }
        if let Some(filter) = &self.filter {
            text = excerpt::matching(&text, filter).ok_or_else(|| {
                let hint = "Try a shorter pattern, or `tabwire read --outline`.";
                Error::new(Code::NotFound, format!("nothing on the page matches {filter}"), hint)
            })?;
        }
        if text.is_empty() {
            print::note(if self.outline {
                "the page has no headings"
            } else {
                "the page shows no text"
            });
        }
        let budget = if self.all { usize::MAX } else { self.max_bytes as usize };
        Report::of(&Excerpt::new(url, &text, self.from, budget)?)
    }
}

impl Read {
    fn document(&self, client: &mut Client) -> Result<Document> {
        match self.llms {
            Some(Llms::Index) => nearest(client, "llms.txt"),
            Some(Llms::Full) => nearest(client, "llms-full.txt"),
            None if self.raw => client.call(Source { url: None, markdown: false }),
            None if self.require_md => own_markdown(client),
            None => client.call(Rendered {}),
        }
    }

    fn converted(&self, html: &str) -> Result<String> {
        let main = self.main.then(|| markdown::main_content(html));
        if main == Some(None) {
            print::note("the page has no main content to pick out, so this is all of it");
        }
        markdown::from_html(main.flatten().as_deref().unwrap_or(html), self.links)
    }
}

/// `None` if the server has nothing there.
fn ask(client: &mut Client, url: &Url) -> Result<Option<Document>> {
    match client.call(Source { url: Some(url.to_string()), markdown: true }) {
        Err(error) if matches!(error.code, Code::HttpStatus | Code::NavigationFailed) => Ok(None),
        answer => answer.map(Some),
    }
}

fn page_url(client: &mut Client) -> Result<Url> {
    Url::parse(&client.call(Get { what: Gettable::Url })?.to_string()).map_err(Error::internal)
}

/// Sites offer Markdown by negotiation, or beside the page with `.md` added.
fn own_markdown(client: &mut Client) -> Result<Document> {
    let page = page_url(client)?;
    let mut beside = page.clone();
    let path = page.path().trim_end_matches('/');
    beside.set_path(&format!("{}.md", if path.is_empty() { "/index" } else { path }));
    for url in [&page, &beside] {
        if let Some(document) = ask(client, url)?.filter(|d| d.mime.ends_with("markdown")) {
            return Ok(document);
        }
    }
    let message = format!("neither {page} nor {beside} is served as text/markdown");
    Err(Error::new(Code::NotFound, message, "Leave out --require-md to convert the page."))
}

/// The file of this name in the page's own folder, or the closest one above.
fn nearest(client: &mut Client, name: &str) -> Result<Document> {
    let page = page_url(client)?;
    let path = format!("{}/", page.path().trim_end_matches('/'));
    for (end, _) in path.rmatch_indices('/') {
        let mut url = page.clone();
        url.set_path(&format!("{}/{name}", &path[..end]));
        url.set_query(None);
        // Many apps answer every path with their own page.
        if let Some(document) = ask(client, &url)?.filter(|d| !d.mime.contains("html")) {
            return Ok(document);
        }
    }
    let message = format!("there is no {name} at or above {page}");
    Err(Error::new(Code::NotFound, message, "Leave out --llms to read the page itself."))
}
