//! The frontier: every address that was met, and whether it is to be visited.

use super::{Store, Stored};
use crate::tools::crawl::hazards;
use crate::tools::crawl::scope::{self, Cause, Scope, Skip};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Row};
use serde::Deserialize;
use serde::de::{IntoDeserializer, value};
use tabwire_protocol::Result;
use tabwire_protocol::commands::crawling::Link;
use url::Url;

#[derive(Debug, Clone)]
pub struct Entry {
    pub id: i64,
    pub url: Url,
    pub depth: u32,
}

pub(super) fn url_at(row: &Row, column: usize) -> rusqlite::Result<Url> {
    let url = Url::parse(row.get_ref(column)?.as_str()?);
    url.map_err(|cause| FromSqlError::Other(cause.into()).into())
}

impl Entry {
    fn of(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { id: row.get(0)?, url: url_at(row, 1)?, depth: row.get(2)? })
    }
}

impl FromSql for Cause {
    fn column_result(stored: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::deserialize(stored.as_str()?.into_deserializer())
            .map_err(|cause: value::Error| FromSqlError::Other(cause.into()))
    }
}

impl Store {
    /// Queues the seeds, and whatever an earlier run could not or would not visit and this one may.
    /// What the user has typed is not taken for a hazard, which is the way to a page that only
    /// looks like one.
    pub fn begin_run(&self, scope: &Scope, typed: &[Url], listed: &[Url]) -> Result<()> {
        self.atomically(|| {
            self.run(
                "UPDATE pages SET state = 'queued', reason = NULL WHERE state = 'failed'",
                (),
            )?;
            if self.replace("scope", scope)? {
                self.judge_again(scope)?;
            }
            for url in typed {
                self.run(
                    "DELETE FROM pages WHERE url = ? AND cause = ?",
                    (url.as_str(), Cause::Risky.to_string()),
                )?;
                self.meet(scope, url, 0, None, None)?;
            }
            listed.iter().try_for_each(|url| self.meet(scope, url, 0, None, hazards::of_url(url)))
        })
    }

    fn judge_again(&self, scope: &Scope) -> Result<()> {
        // In the table's own order, which the updates leave as it is.
        let open = "SELECT id, url, depth, cause FROM pages NOT INDEXED WHERE state IN ('queued', 'skipped')";
        let mut open = self.db().prepare(open).stored()?;
        for page in open
            .query_map((), |row| Ok((Entry::of(row)?, row.get::<_, Option<Cause>>(3)?)))
            .stored()?
        {
            let (entry, cause) = page.stored()?;
            if cause.is_none_or(Cause::depends_on_options) {
                self.place(entry.id, scope.judge(&entry.url, entry.depth).as_ref())?;
            }
        }
        Ok(())
    }

    /// Queues a page, or leaves it out.
    pub(super) fn place(&self, id: i64, skip: Option<&Skip>) -> Result<()> {
        let update =
            "UPDATE pages SET state = iif(?2 IS NULL, 'queued', 'skipped'), cause = ?2, reason = ?3
                      WHERE id = ?1 AND state != 'done'";
        self.run(
            update,
            (id, skip.map(|skip| skip.cause.to_string()), skip.map(|skip| &skip.reason)),
        )
        .map(drop)
    }

    pub(super) fn meet_link(&self, scope: &Scope, link: &Link, depth: u32, on: &Url) -> Result<()> {
        let Some(url) = scope::parse(&link.url) else { return Ok(()) };
        let hazard = hazards::of_url(&url).or_else(|| hazards::of_link(link));
        self.meet(scope, &url, depth, Some(on), hazard)
    }

    pub(super) fn meet(
        &self,
        scope: &Scope,
        url: &Url,
        depth: u32,
        on: Option<&Url>,
        hazard: Option<Skip>,
    ) -> Result<()> {
        let mut lookup = self
            .db()
            .prepare_cached("SELECT id, depth, state, cause FROM pages WHERE url = ?")
            .stored()?;
        let known = lookup.query_row([url.as_str()], |row| row.try_into()).optional().stored()?;
        let Some::<(i64, u32, String, Option<Cause>)>((id, known_depth, state, cause)) = known
        else {
            let insert =
                "INSERT INTO pages (url, depth, state, found_on) VALUES (?, ?, 'queued', ?)";
            self.run(insert, (url.as_str(), depth, on.map(Url::as_str)))?;
            let skip = hazard.or_else(|| scope.judge(url, depth));
            return skip
                .map_or(Ok(()), |skip| self.place(self.db().last_insert_rowid(), Some(&skip)));
        };
        let is_nearer = depth < known_depth;
        if is_nearer {
            self.run("UPDATE pages SET depth = ? WHERE id = ?", (depth, id))?;
        }
        let is_open = matches!(state.as_str(), "queued" | "skipped" | "failed")
            && cause != Some(Cause::Risky);
        let may_be_in_now = cause == Some(Cause::Button)
            || is_nearer && cause.is_some_and(Cause::depends_on_options);
        match hazard {
            Some(skip) if skip.cause == Cause::Risky && is_open && known_depth > 0 => {
                self.place(id, Some(&skip))
            }
            None if may_be_in_now => {
                self.place(id, scope.judge(url, depth.min(known_depth)).as_ref())
            }
            _ => Ok(()),
        }
    }

    /// The nearest and then the oldest in the queue, other than those that are `taken`.
    pub fn next(&self, is_taken: impl Fn(i64) -> bool) -> Result<Option<Entry>> {
        let queued = "SELECT id, url, depth FROM pages WHERE state = 'queued' ORDER BY depth, id";
        let mut queued = self.db().prepare_cached(queued).stored()?;
        let mut entries = queued.query_map((), Entry::of).stored()?;
        entries
            .find(|entry| !entry.as_ref().is_ok_and(|entry| is_taken(entry.id)))
            .transpose()
            .stored()
    }
}
