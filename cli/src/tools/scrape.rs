//! `scrape`: one load of a page, saved in several forms.

use crate::arguments::{self, Parsed};
use crate::client::Client;
use crate::files;
use crate::print::{self, Report};
use crate::rows::{Format, Plan, Row, RowWriter};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{ffi::OsStr, fmt};
use tabwire_protocol::commands::inspecting::{Get, Gettable};
use tabwire_protocol::commands::navigation::Open;
use tabwire_protocol::{Code, Error, Output, Result};

/// Save a page in several forms from one load, and print each file's path
///
/// If a format fails it is named, the others are still saved, and the exit status is 1.
#[derive(Debug, Args)]
pub struct Scrape {
    /// Open this in the session's tab first
    url: Option<String>,
    /// What to save, with commas between
    #[arg(long, value_delimiter = ',', default_value = "markdown", ignore_case = true)]
    formats: Vec<Form>,
    /// The folder to save in; files of the same names there are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Markdown,
    Html,
    Links,
    Images,
    Meta,
    Screenshot,
    Pdf,
}

#[derive(Serialize, Deserialize)]
struct Scraped {
    url: String,
    saved: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: Form,
    path: String,
}

impl super::Run for Scrape {
    const EXAMPLES: &[&str] = &[
        "tabwire scrape example.com --formats markdown,links,screenshot -o example",
        "tabwire scrape --formats html,meta,pdf -o invoice",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        let mut client = client.clone();
        client.globals.json = false;
        if let Some(url) = self.url {
            client.call(Open { url })?.events.iter().for_each(|event| print::note(event));
        }
        let mut scraped = Scraped { url: get(&mut client, Gettable::Url)?, saved: Vec::new() };
        let mut failures = Vec::new();
        for format in Form::value_variants().iter().filter(|form| self.formats.contains(form)) {
            match format.save(&mut client, &self.output.join(format.file_name())) {
                Ok(path) => scraped.saved.push(Saved { format: *format, path }),
                Err(error) => failures.push((format, error)),
            }
        }
        if get(&mut client, Gettable::Url).is_ok_and(|now| now != scraped.url) {
            print::note("the page's address changed meanwhile, so the files may not agree");
        }
        let report = Report::of(&scraped)?;
        let Some((_, first)) = failures.first() else { return Ok(report) };
        let named = |(format, error): &(&Form, Error)| format!("{format} failed: {error}");
        let message = failures.iter().map(named).collect::<Vec<_>>().join("\n");
        let notes = scraped.saved.iter().map(|saved| format!("saved {}", saved.path)).collect();
        let error = Error { message, ..first.clone() };
        Ok(Report { notes, partial: report.outcome?.data, ..error.into() })
    }
}

impl Form {
    fn file_name(self) -> &'static str {
        match self {
            Self::Markdown => "page.md",
            Self::Html => "page.html",
            Self::Links => "links.json",
            Self::Images => "images.json",
            Self::Meta => "meta.json",
            Self::Screenshot => "screenshot.png",
            Self::Pdf => "page.pdf",
        }
    }

    fn save(self, client: &mut Client, path: &Path) -> Result<String> {
        let path = std::path::absolute(path).map_err(Error::internal)?;
        let text = match self {
            Self::Markdown => Some(command(client, "read --all --links", None)?),
            Self::Html => Some(command(client, "get html", None)?),
            Self::Links => Some(listed(client, "a[href], area[href]", &["text=", "url=@href"])?),
            Self::Images => Some(listed(client, "img[src]", &["alt=@alt", "url=@src"])?),
            Self::Meta => Some(meta(client)?),
            Self::Screenshot => {
                command(client, "screenshot --full --max-side 16000", Some(&path)).and(Ok(None))?
            }
            Self::Pdf => command(client, "pdf", Some(&path)).and(Ok(None))?,
        };
        text.map(|text| files::save_as(&path, (text + "\n").as_bytes())).transpose()?;
        Ok(path.display().to_string())
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Runs an ordinary command, and gives what it would print.
fn command(client: &mut Client, line: &str, path: Option<&Path>) -> Result<String> {
    let words: Vec<_> = line.split(' ').map(OsStr::new).chain(path.map(Path::as_os_str)).collect();
    let Parsed::Run(invocation) = arguments::parse(&words)? else {
        return Err(Error::internal(format!("`{line}` is no command")));
    };
    let report = invocation.verb.run(client)?;
    report.notes.iter().for_each(|note| print::note(note));
    Ok(report.outcome?.text)
}

fn get(client: &mut Client, what: Gettable) -> Result<String> {
    Ok(client.call(Get { what })?.to_string())
}

/// Folded menus hold links too, so what is hidden counts.
fn listed(client: &mut Client, rows: &str, fields: &[&str]) -> Result<String> {
    let found = Plan::of(rows, fields)?.with_hidden().run(client)?;
    let mut writer = RowWriter::holding(Format::Json, found.columns, false);
    found.rows.iter().try_for_each(|row| writer.write(row))?;
    Ok(writer.finish()?.outcome?.text)
}

fn meta(client: &mut Client) -> Result<String> {
    #[derive(Default, Serialize)]
    struct Meta {
        url: String,
        title: String,
        lang: Option<String>,
        description: Option<String>,
        canonical: Option<String>,
        tags: Vec<Tag>,
    }
    #[derive(Serialize)]
    struct Tag {
        name: String,
        content: String,
    }
    let fields =
        ["lang=@lang", "href=@href", "name=@name", "property=@property", "content=@content"];
    let plan = Plan::of(":root, link[rel=canonical], meta[content]", &fields)?.with_hidden();
    let look = plan.look(client, None, None)?;
    let cell = |row: &Row, index: usize| row.cells[index].texts.first().cloned();
    let no_document = || Error::new(Code::NotFound, "the tab has no document", "Open a page.");
    let root = look.rows.first().ok_or_else(no_document)?;
    let mut meta =
        Meta { title: get(client, Gettable::Title)?, lang: cell(root, 0), ..Meta::default() };
    // A frame's tags describe the frame.
    for row in look.rows.iter().filter(|row| row.id.0 == root.id.0) {
        meta.canonical = meta.canonical.or(cell(row, 1));
        let tag = cell(row, 2).or(cell(row, 3)).zip(cell(row, 4));
        meta.tags.extend(tag.map(|(name, content)| Tag { name, content }));
    }
    let description = meta.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case("description"));
    meta.description = description.map(|tag| tag.content.clone());
    serde_json::to_string_pretty(&Meta { url: look.url, ..meta }).map_err(Error::internal)
}

impl Output for Scraped {}

impl fmt::Display for Scraped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.saved.iter().map(|saved| &*saved.path).collect::<Vec<_>>().join("\n"))
    }
}
