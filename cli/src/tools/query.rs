//! `query`.

use super::{Run, crawl};
use crate::rows::{Format, sql};
use crate::{client::Client, print::Report};
use clap::Args;
use std::path::PathBuf;
use tabwire_protocol::Result;

/// Run one read-only SQL statement on a crawl's file, even while the crawl runs
///
/// The table `rows` has what the crawl printed. `pages` has every address that it met, with url,
/// depth, state (done, failed, skipped, redirected or queued), reason, status, title and found_on.
#[derive(Debug, Args)]
pub struct Query {
    /// The file of `crawl --db`
    db: PathBuf,
    /// In SQLite's dialect
    #[arg(allow_hyphen_values = true)]
    sql: String,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

impl Run for Query {
    const EXAMPLES: &[&str] = &[
        "tabwire query orders.db 'SELECT count(*), sum(total) FROM rows'",
        "tabwire query orders.db 'SELECT url, reason FROM pages WHERE reason NOTNULL' --format csv",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        sql::query(&mut crawl::open_to_read(&self.db)?, &self.sql, self.format, &client.globals)?
            .finish()
    }
}
