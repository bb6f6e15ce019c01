//! The rows that a page yields.

use crate::rows::{Plan, Rows, Value};
use crate::tools::read::markdown;
use serde::Serialize;
use tabwire_protocol::commands::crawling::{Reading, Seen};
use tabwire_protocol::{Error, Millis, Result};
use url::Url;

/// It is stored, since rows of two recipes must not share a file.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Recipe {
    Titles,
    Markdown { main: bool },
    Fields(Plan),
}

impl Recipe {
    pub fn reading(&self, settle: Option<Millis>) -> Reading {
        let rows = if let Self::Fields(plan) = self { Some(plan.command()) } else { None };
        Reading { rows, document: matches!(self, Self::Markdown { .. }), settle }
    }

    /// `None` for a table, until a page has shown one.
    pub fn columns(&self) -> Option<Vec<String>> {
        Some(after_url(match self {
            Self::Titles => vec!["title".to_owned()],
            Self::Markdown { .. } => vec!["title".to_owned(), "markdown".to_owned()],
            Self::Fields(plan) => plan.columns()?,
        }))
    }

    /// Each row begins with its page's address.
    pub fn rows(&self, url: &Url, seen: &mut Seen) -> Result<Rows> {
        let missing = || Error::internal("a visit did not bring what was asked for");
        let own = |row| Rows {
            columns: self.columns().unwrap_or_default(),
            rows: vec![row],
            notes: Vec::new(),
        };
        let title = Value::from(seen.overview.title.clone());
        let mut rows = match self {
            Self::Titles => own(vec![title]),
            Self::Markdown { main } => {
                let html = seen.document.take().ok_or_else(missing)?.text;
                let html = main.then(|| markdown::main_content(&html)).flatten().unwrap_or(html);
                own(vec![title, markdown::harmless(&markdown::from_html(&html, false)?).into()])
            }
            Self::Fields(plan) => {
                let rows = plan.rows_from(seen.rows.take().ok_or_else(missing)?)?;
                Rows { columns: after_url(rows.columns), ..rows }
            }
        };
        rows.rows.iter_mut().for_each(|row| row.insert(0, url.to_string().into()));
        Ok(rows)
    }
}

/// The page's column is `url`, or `page_url` if a field has that name.
fn after_url(mut columns: Vec<String>) -> Vec<String> {
    let mut name = "url".to_owned();
    while columns.iter().any(|column| column.eq_ignore_ascii_case(&name)) {
        name.insert_str(0, "page_");
    }
    columns.insert(0, name);
    columns
}
