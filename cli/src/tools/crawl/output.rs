//! What a crawl prints: its rows as they come, and at the end what became of the other pages.

use super::progress::Progress;
use super::store::{Counts, Store};
use crate::print::{self, Report};
use crate::rows::{Format, RowWriter, Rows};
use serde::Serialize;
use std::path::Path;
use std::time::{Duration, Instant};
use tabwire_protocol::text::{count, inline};
use tabwire_protocol::{Code, Error, Result};

/// Of each kind. The file has the rest.
const MOST_REMARKS: usize = 5;

pub struct Output {
    format: Format,
    json: bool,
    /// Made once the columns are known.
    writer: Option<RowWriter>,
    rows: usize,
    read_earlier: u64,
    remarks: Vec<String>,
    progress: Progress,
    count_again_at: Instant,
}

#[derive(Serialize)]
struct Summary {
    pages: Counts,
}

impl Output {
    /// Prints the rows of earlier runs, so that the last run's output is the whole.
    pub fn begin(store: &Store, format: Format, json: bool) -> Result<Self> {
        let mut writer =
            store.columns()?.map(|columns| RowWriter::streaming(format, columns, json));
        let mut rows = 0;
        if let Some(writer) = &mut writer {
            store.each_row(|row| writer.write(row).map(|()| rows += 1))?;
        }
        let (read_earlier, remarks, progress) = (store.count("done")?, Vec::new(), Progress::new());
        Ok(Self {
            format,
            json,
            writer,
            rows,
            read_earlier,
            remarks,
            progress,
            count_again_at: Instant::now(),
        })
    }

    pub fn write(&mut self, page: &Rows) -> Result<()> {
        for note in &page.notes {
            if self.remarks.len() < MOST_REMARKS && !self.remarks.contains(note) {
                self.remarks.push(note.clone());
            }
        }
        if page.rows.is_empty() {
            return Ok(());
        }
        self.rows += page.rows.len();
        let writer = self.writer.get_or_insert_with(|| {
            RowWriter::streaming(self.format, page.columns.clone(), self.json)
        });
        self.progress.around(|| page.rows.iter().try_for_each(|row| writer.write(row)))
    }

    pub fn say(&self, text: &str) {
        self.progress.around(|| print::progress(text));
    }

    pub fn show_progress(&mut self, store: &Store, read: u64, most: u32) -> Result<()> {
        if Instant::now() >= self.count_again_at {
            let began = Instant::now();
            self.progress.show(
                read,
                (read + store.count("queued")?).min(most.into()),
                store.count("failed")?,
            );
            // However long the queue, counting it takes a fiftieth of the time at most.
            self.count_again_at = began + (began.elapsed() * 50).max(Duration::from_millis(100));
        }
        Ok(())
    }

    pub fn finish(self, store: &Store, db: Option<&Path>, ending: Result<()>) -> Result<Report> {
        let pages = store.counts()?;
        let notes = self.account(store, &pages, db, ending.is_ok())?;
        drop(self.progress);
        let writer = self
            .writer
            .unwrap_or_else(|| RowWriter::streaming(self.format, vec!["url".into()], self.json));
        let mut report = writer.finish_with(&Summary { pages })?;
        // The account comes after the last of the rows.
        if !self.json {
            report.print_all_but_error()?;
            report = Report::text(String::new());
        }
        let Err(error) = ending else { return Ok(Report { notes, ..report }) };
        let next = match db {
            _ if error.code == Code::InvalidSelector => "",
            Some(_) => " The same command then resumes the crawl.",
            None => " With --db FILE, a crawl can be resumed.",
        };
        let error = Error { hint: format!("{}{next}", error.hint), ..error };
        Ok(Report { notes, partial: report.outcome?.data, ..error.into() })
    }

    fn account(
        &self,
        store: &Store,
        pages: &Counts,
        db: Option<&Path>,
        has_ended: bool,
    ) -> Result<Vec<String>> {
        let mut lines = self.remarks.clone();
        for (state, label) in
            [("done", "may be incomplete"), ("failed", "failed"), ("skipped", "not followed")]
        {
            let surprises = store.surprises(state, MOST_REMARKS as u32)?.into_iter();
            lines.extend(surprises.map(|(url, why)| {
                format!("{label}: {}: {}", inline(&url, 200), inline(&why, 300))
            }));
        }
        let mut total = format!("read {}", count(pages.done as usize, "page"));
        if self.read_earlier > 0 {
            total += &format!(" ({} in earlier runs)", self.read_earlier);
        }
        total += &format!(", {}", count(self.rows, "row"));
        if pages.failed > 0 {
            total += &format!("; {} failed", pages.failed);
        }
        if pages.skipped > 0 {
            let causes: Vec<_> =
                store.skipped_by_cause()?.iter().map(|(cause, n)| format!("{n} {cause}")).collect();
            total += &format!("; skipped {}", causes.join(", "));
        }
        if pages.queued > 0 {
            let why =
                if has_ended && !print::reader_has_left() { ", past --max-pages" } else { "" };
            total += &format!("; {} still queued{why}", pages.queued);
        }
        lines.push(total);
        if let Some(db) = db.filter(|_| pages.failed + pages.skipped > 0) {
            let db = shell_words::quote(&db.to_string_lossy()).into_owned();
            lines.push(format!("all reasons: tabwire query {db} 'SELECT url, state, reason FROM pages WHERE reason NOTNULL'"));
        }
        Ok(lines)
    }
}
