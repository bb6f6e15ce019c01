//! What came of each visit, and the rows.

use super::queue::url_at;
use super::{Entry, Store, Stored};
use crate::rows::{Rows, Value, sql::quoted};
use crate::tools::crawl::scope::{Cause, Scope, Skip};
use rusqlite::params_from_iter;
use serde::Serialize;
use std::collections::BTreeSet;
use tabwire_protocol::commands::crawling::Link;
use tabwire_protocol::{Result, text};
use url::Url;

/// A page that has been read.
pub struct ReadPage {
    /// Where the visit ended up.
    pub url: Url,
    pub status: u16,
    pub title: String,
    pub is_signed_in: bool,
    pub links: Vec<Link>,
    pub rows: Rows,
    /// Why it may be incomplete.
    pub remark: Option<String>,
}

/// The name of a column that the first table had not.
struct StrayColumn(String);

pub enum Outcome {
    Read(Box<ReadPage>),
    /// It redirects to a page that has to wait its own turn.
    Moved(Url),
    Skipped(Skip),
    Failed {
        status: Option<u16>,
        reason: String,
    },
}

impl Outcome {
    pub fn failed(reason: impl Into<String>) -> Self {
        Self::Failed { status: None, reason: reason.into() }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub done: u64,
    pub failed: u64,
    pub skipped: u64,
    pub redirected: u64,
    pub queued: u64,
}

const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%SZ')";

impl Store {
    /// Gives the page if its rows are new, and so now stored.
    pub fn record(
        &self,
        scope: &Scope,
        entry: &Entry,
        outcome: Outcome,
    ) -> Result<Option<Box<ReadPage>>> {
        self.atomically(|| {
            match outcome {
                Outcome::Read(page) => return self.keep(scope, entry, page),
                Outcome::Moved(to) => self.redirect(scope, entry, &to)?,
                Outcome::Skipped(skip) => self.place(entry.id, Some(&skip))?,
                Outcome::Failed { status, reason } => self.fail(entry, status, &reason)?,
            }
            Ok(None)
        })
    }

    fn fail(&self, entry: &Entry, status: Option<u16>, reason: &str) -> Result<()> {
        let update = format!(
            "UPDATE pages SET state = 'failed', status = ?, reason = ?, visited_at = {NOW}
             WHERE id = ? AND state = 'queued'"
        );
        self.run(&update, (status, reason, entry.id)).map(drop)
    }

    fn redirect(&self, scope: &Scope, entry: &Entry, to: &Url) -> Result<()> {
        let update = format!(
            "UPDATE pages SET state = 'redirected', cause = NULL, redirected_to = ?, visited_at = {NOW}
             WHERE id = ? AND state != 'done'"
        );
        self.run(&update, (to.as_str(), entry.id))?;
        self.meet(scope, to, entry.depth, Some(&entry.url), None)
    }

    fn keep(
        &self,
        scope: &Scope,
        entry: &Entry,
        mut page: Box<ReadPage>,
    ) -> Result<Option<Box<ReadPage>>> {
        if let Some(StrayColumn(stray)) = self.fit(&mut page.rows)? {
            let reason = format!(
                "its table has a column that the first had not: {}",
                text::inline(&stray, 60)
            );
            self.meet_links(scope, entry, &page)?;
            return self.fail(entry, Some(page.status), &reason).map(|()| None);
        }
        if page.url != entry.url {
            self.redirect(scope, entry, &page.url)?;
        }
        let update = format!(
            "UPDATE pages SET state = 'done', cause = NULL, redirected_to = NULL, reason = ?, status = ?,
             title = ?, signed_in = ?, visited_at = {NOW} WHERE url = ? AND state != 'done'"
        );
        // Several addresses can lead to one page.
        if self.run(
            &update,
            (&page.remark, page.status, &page.title, page.is_signed_in, page.url.as_str()),
        )? == 0
        {
            return Ok(None);
        }
        self.insert(&page.rows)?;
        self.meet_links(scope, entry, &page).map(|()| Some(page))
    }

    fn meet_links(&self, scope: &Scope, entry: &Entry, page: &ReadPage) -> Result<()> {
        page.links
            .iter()
            .try_for_each(|link| self.meet_link(scope, link, entry.depth + 1, &page.url))
    }

    pub fn columns(&self) -> Result<Option<Vec<String>>> {
        self.get("columns").map(Option::flatten)
    }

    pub(super) fn reset_rows(&self, columns: Option<&[String]>) -> Result<()> {
        let names: Vec<_> = columns.into_iter().flatten().map(|name| quoted(name)).collect();
        let names = if names.is_empty() { "url".to_owned() } else { names.join(", ") };
        self.db()
            .execute_batch(&format!("DROP TABLE IF EXISTS rows; CREATE TABLE rows ({names});"))
            .stored()?;
        self.replace("columns", &columns).map(drop)
    }

    /// Puts a table's columns in the order of the first table's. Names one that has no place there.
    fn fit(&self, page: &mut Rows) -> Result<Option<StrayColumn>> {
        match self.columns()? {
            _ if page.rows.is_empty() => {}
            None => self.reset_rows(Some(&page.columns))?,
            Some(columns) if columns == page.columns => {}
            Some(columns) => {
                if let Some(stray) = page.columns.iter().find(|name| !columns.contains(name)) {
                    return Ok(Some(StrayColumn(stray.clone())));
                }
                let places: Vec<_> = columns
                    .iter()
                    .map(|name| page.columns.iter().position(|it| it == name))
                    .collect();
                for row in &mut page.rows {
                    *row = places
                        .iter()
                        .map(|place| place.map_or(Value::Null, |at| row[at].clone()))
                        .collect();
                }
                page.columns = columns;
            }
        }
        Ok(None)
    }

    fn insert(&self, page: &Rows) -> Result<()> {
        let insert =
            format!("INSERT INTO rows VALUES ({})", vec!["?"; page.columns.len()].join(", "));
        let mut lists = self.list_columns()?;
        for row in &page.rows {
            self.run(&insert, params_from_iter(row))?;
            lists.extend((0..row.len()).filter(|at| matches!(row[*at], Value::List(_))));
        }
        self.replace("lists", &lists).map(drop)
    }

    /// SQLite holds a list as JSON text, so these say which texts are lists.
    fn list_columns(&self) -> Result<BTreeSet<usize>> {
        self.get("lists").map(Option::unwrap_or_default)
    }

    /// Every stored row, in the order that they came.
    pub fn each_row(&self, mut with: impl FnMut(&[Value]) -> Result<()>) -> Result<()> {
        let lists = self.list_columns()?;
        let mut all = self.db().prepare("SELECT * FROM rows").stored()?;
        let (width, mut rows) = (all.column_count(), all.query(()).stored()?);
        while let Some(row) = rows.next().stored()? {
            let value = |at| match Value::from(row.get_ref_unwrap(at)) {
                Value::Text(json) if lists.contains(&at) => {
                    serde_json::from_str(&json).map_or(Value::Text(json), Value::List)
                }
                value => value,
            };
            with(&(0..width).map(value).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Each page that has been read, and whether it showed the login.
    pub fn each_done(&self, mut with: impl FnMut(Url, bool)) -> Result<()> {
        let mut done =
            self.db().prepare("SELECT url, signed_in FROM pages WHERE state = 'done'").stored()?;
        let pages = done.query_map((), |row| Ok((url_at(row, 0)?, row.get(1)?))).stored()?;
        pages
            .into_iter()
            .try_for_each(|page| page.map(|(url, was_signed_in)| with(url, was_signed_in)))
            .stored()
    }

    pub fn count(&self, state: &str) -> Result<u64> {
        let mut count =
            self.db().prepare_cached("SELECT count(*) FROM pages WHERE state = ?").stored()?;
        count.query_row([state], |row| row.get(0)).map(i64::unsigned_abs).stored()
    }

    pub fn counts(&self) -> Result<Counts> {
        let [done, failed, skipped, redirected, queued] =
            ["done", "failed", "skipped", "redirected", "queued"].map(|state| self.count(state));
        Ok(Counts {
            done: done?,
            failed: failed?,
            skipped: skipped?,
            redirected: redirected?,
            queued: queued?,
        })
    }

    pub fn skipped_by_cause(&self) -> Result<Vec<(Cause, i64)>> {
        self.pairs(
            "SELECT cause, count(*) FROM pages WHERE state = 'skipped' GROUP BY 1 ORDER BY 2 DESC",
            (),
        )
    }

    /// The first few pages in a state that the user would not expect, each with its reason.
    pub fn surprises(&self, state: &str, most: u32) -> Result<Vec<(String, String)>> {
        let first = "SELECT url, reason FROM pages WHERE state = ?1 AND reason IS NOT NULL
                     AND (cause IS NULL OR cause = ?2 OR depth = 0) ORDER BY depth, id LIMIT ?3";
        self.pairs(first, (state, Cause::Risky.to_string(), most))
    }

    fn pairs<T>(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
    {
        let mut statement = self.db().prepare(sql).stored()?;
        statement.query_map(parameters, |row| row.try_into()).and_then(Iterator::collect).stored()
    }
}
