//! `crawl`.

mod browser;
mod framing;
mod hazards;
mod login;
mod output;
mod pace;
mod progress;
mod recipe;
mod robots;
mod scope;
mod seeds;
mod store;
mod verdicts;
mod walk;

pub use store::open_to_read;

use super::Run;
use crate::rows::{FieldOptions, Format};
use crate::{client::Client, print::Report};
use clap::{Args, value_parser};
use output::Output;
use recipe::Recipe;
use scope::{Scope, ScopeOptions};
use std::path::PathBuf;
use store::Store;
use tabwire_protocol::{Millis, Result};
use walk::{Rules, Walk};

/// Follow a site's links in background tabs, and print each page's rows
///
/// Without --rows a page is one row. It stays on the site, obeys robots.txt and Retry-After, skips
/// links that look like sign-out, delete or unsubscribe, and stops if it finds itself logged out.
/// A failed page is recorded, and the rest go on. --timeout is for each page.
#[derive(Debug, Args)]
pub struct Crawl {
    /// Where to begin; these are at depth 0
    #[arg(value_name = "URL", required_unless_present = "seed_file")]
    urls: Vec<String>,
    /// More of them: one on each line, or a column of a CSV file; - is standard input
    #[arg(long, value_name = "FILE")]
    seed_file: Option<PathBuf>,
    /// Keep the queue and the rows in this SQLite file; the same command then resumes
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    #[command(flatten)]
    scope: ScopeOptions,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    fields: FieldOptions,
    /// In place of fields, each page as Markdown
    #[arg(long, conflicts_with_all = ["rows", "fields", "schema", "table"])]
    markdown: bool,
    /// With --markdown, only the article or the main content
    #[arg(long, requires = "markdown")]
    main: bool,
    /// How to print the rows [default: table, or jsonl with --markdown]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Debug, Args)]
struct Limits {
    /// Stop when this many pages have been read, in earlier runs too
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..))]
    max_pages: u32,
    /// How many tabs to use
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=16))]
    parallel: u8,
    /// The least time between two requests for pages, across all tabs
    #[arg(long, value_name = "TIME", default_value_t = Millis(250))]
    delay: Millis,
    /// Read a page only once it has stayed the same for this long
    #[arg(long, value_name = "TIME")]
    settle: Option<Millis>,
    /// Load every page as a tab's own, even where a frame would be faster
    #[arg(long)]
    no_frames: bool,
}

impl Run for Crawl {
    const EXAMPLES: &[&str] = &[
        "tabwire crawl docs.example.com --markdown --main --depth 2",
        "tabwire crawl shop.example/orders --include /orders --field id=h1 --field total:number=.total --db orders.db",
        "tabwire crawl --seed-file urls.csv --depth 0 --rows .card --field name=h2 --format csv",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        let typed: Vec<_> = self.urls.iter().map(|url| seeds::typed(url)).collect::<Result<_>>()?;
        let listed = self.seed_file.as_deref().map(seeds::read).transpose()?.unwrap_or_default();
        let recipe = match self.fields.plan()? {
            _ if self.markdown => Recipe::Markdown { main: self.main },
            Some(plan) => Recipe::Fields(plan),
            None => Recipe::Titles,
        };
        let scope = Scope::new(self.scope, typed.iter().chain(&listed));
        let store = Store::open(self.db.as_deref(), &recipe)?;
        store.begin_run(&scope, &typed, &listed)?;
        drop(listed);

        let format =
            self.format.unwrap_or(if self.markdown { Format::Jsonl } else { Format::Table });
        let mut output = Output::begin(&store, format, client.globals.json)?;
        let rules = Rules { scope: &scope, recipe: &recipe, limits: &self.limits };
        let ending = Walk::new(&store, rules, &mut output).and_then(|walk| walk.run(client));
        output.finish(&store, self.db.as_deref(), ending)
    }
}
