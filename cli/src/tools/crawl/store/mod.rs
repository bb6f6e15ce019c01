//! A crawl's queue and results. Whatever a page yields is written in one transaction with the mark
//! that it is done, and a page under way is simply still queued. So a kill loses and repeats nothing.

mod file;
mod queue;
mod results;
#[cfg(test)]
mod tests;

pub use file::open_to_read;
pub use queue::Entry;
pub use results::{Counts, Outcome, ReadPage};

use super::recipe::Recipe;
use file::CrawlFile;
use rusqlite::{Connection, OptionalExtension};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;
use tabwire_protocol::{Code, Error, Result};

pub struct Store(CrawlFile);

/// Turns SQLite's errors into ones that say what to do next.
trait Stored<T> {
    fn stored(self) -> Result<T>;
}

impl<T> Stored<T> for rusqlite::Result<T> {
    fn stored(self) -> Result<T> {
        self.map_err(|cause| {
            let hint =
                "Check the disk's free space, and that no other program is writing to the file.";
            Error::new(Code::Io, format!("the crawl's file could not be used: {cause}"), hint)
        })
    }
}

impl Store {
    pub fn open(path: Option<&Path>, recipe: &Recipe) -> Result<Self> {
        let store = Self(CrawlFile::open(path)?);
        store.atomically(|| store.adopt(recipe)).map(|()| store)
    }

    fn db(&self) -> &Connection {
        &self.0.db
    }

    fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.db().unchecked_transaction().stored()?;
        let outcome = work()?;
        transaction.commit().stored().map(|()| outcome)
    }

    fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
        self.db()
            .prepare_cached(sql)
            .and_then(|mut statement| statement.execute(parameters))
            .stored()
    }

    /// Until a page has been read, a mistaken field can still be put right.
    fn adopt(&self, recipe: &Recipe) -> Result<()> {
        if self.replace("recipe", recipe)? {
            if self.count("done")? > 0 {
                let columns = self.columns()?.unwrap_or_default().join(", ");
                let message = format!(
                    "this file holds a crawl with other fields or selectors (its columns: {})",
                    tabwire_protocol::text::inline(&columns, 200)
                );
                let hint =
                    "Give the same field options to resume it, or another --db for a new crawl.";
                return Err(Error::new(Code::Usage, message, hint));
            }
            self.reset_rows(recipe.columns().as_deref())?;
        }
        Ok(())
    }

    fn text_of(&self, key: &str) -> Result<Option<String>> {
        let mut lookup =
            self.db().prepare_cached("SELECT value FROM crawl WHERE key = ?").stored()?;
        lookup.query_row([key], |row| row.get(0)).optional().stored()
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let damaged =
            |_| Error::new(Code::Io, format!("the crawl's {key} is damaged"), "Use another --db.");
        self.text_of(key)?.map(|json| serde_json::from_str(&json).map_err(damaged)).transpose()
    }

    /// True if the value is new.
    fn replace(&self, key: &str, value: &impl Serialize) -> Result<bool> {
        let json = serde_json::to_string(value).map_err(Error::internal)?;
        let is_new = self.text_of(key)?.as_ref() != Some(&json);
        if is_new {
            self.run("INSERT OR REPLACE INTO crawl VALUES (?, ?)", (key, json))?;
        }
        Ok(is_new)
    }

    /// Until when a server has asked to be left alone, in milliseconds since 1970.
    pub fn not_before(&self) -> Result<i64> {
        self.get("not_before").map(Option::unwrap_or_default)
    }

    pub fn set_not_before(&self, millis: i64) -> Result<()> {
        self.replace("not_before", &millis.max(self.not_before()?)).map(drop)
    }
}
