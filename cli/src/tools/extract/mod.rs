//! `extract`: rows of typed values from a page, or from a list that goes on.

mod auto;
mod book;
mod paging;
mod scrolling;
mod stitching;
mod waiting;

use crate::client::Client;
use crate::print::Report;
use crate::rows::{FieldOptions, Format, Look, Plan, RowWriter, Rows, sql};
use clap::{Args, value_parser};
use serde::Serialize;
use tabwire_protocol::commands::harvesting::{MOST_ROWS, Survey};
use tabwire_protocol::text::count;
use tabwire_protocol::{Code, Error, Result, Target};

/// Print rows of typed values from the page: a list, a table, or fields of the page itself
///
/// A field that a row lacks is null, and links are absolute. Numbers and dates are read as the
/// page's language writes them; one that is ambiguous stays text, with a note. If it stops before
/// the end of a list it says so, and exits 1 unless that was at your own limit or the pages' end.
#[derive(Debug, Args)]
pub struct Extract {
    #[command(flatten)]
    what: FieldOptions,
    /// Find the repeated records, and say which options would get them
    #[arg(long, conflicts_with_all = ["rows", "fields", "schema", "table"])]
    auto: bool,
    /// Click this for the next page, until it is gone or disabled
    #[arg(long, value_name = "TARGET")]
    next: Option<Target>,
    /// With --next, stop after this many pages [default: 100]
    #[arg(long, value_name = "N", requires = "next", value_parser = value_parser!(u32).range(1..))]
    max_pages: Option<u32>,
    /// Scroll from the top to the end of an infinite or virtual list, for 2 minutes or --timeout
    #[arg(long)]
    scroll: bool,
    /// Stop after this many rows
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_ROWS as i64))]
    limit: Option<u32>,
    /// How to write the rows
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Print what this SQLite query makes of the table `rows`
    #[arg(long, value_name = "QUERY")]
    sql: Option<String>,
}

/// Why the rows may not be all of them.
#[derive(Debug)]
struct Stop {
    why: String,
    /// False at a limit that was asked for, and where the pages seem to have run out.
    is_failure: bool,
}

impl Stop {
    fn expected(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_failure: false }
    }

    fn failure(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_failure: true }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::failure(format!("{error}. {}", error.hint))
    }
}

/// How one page's rows are got.
struct Reader<'a> {
    plan: &'a Plan,
    scrolls: bool,
    limit: Option<usize>,
}

#[derive(Serialize)]
struct Account {
    complete: bool,
    stopped: Option<String>,
    pages: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl super::Run for Extract {
    const EXAMPLES: &[&str] = &[
        "tabwire extract --auto",
        "tabwire extract --rows .card --field name=h2 --field price:number=.price --field url=a@href",
        "tabwire extract --table '#orders' --next text=Next --format csv",
        "tabwire extract --table --sql 'select City, sum(Total) from rows group by 1'",
    ];

    fn run(mut self, client: &mut Client) -> Result<Report> {
        let command = self.auto.then(|| self.find_records(client)).transpose()?;
        let plan = self.plan()?;
        let limit = self.limit.map(|limit| limit as usize);
        let reader = Reader { plan: &plan, scrolls: self.scroll, limit };
        let first = waiting::until_loaded(client, &plan)?;
        if first.rows.is_empty() {
            let hint = "If it is still to come, `tabwire wait TARGET` first; or try --auto.";
            let absent = Error::new(Code::NotFound, plan.absence(), hint);
            return Ok(Report { notes: first.notes, ..absent.into() });
        }
        if let Some(query) = self.sql.as_ref().filter(|_| self.scroll || self.next.is_some()) {
            // A mistake in it is better found before the pages are turned than after.
            let empty = Rows { columns: first.columns.clone(), ..Rows::default() };
            sql::query(&mut sql::load(&empty)?, query, self.format, &client.globals)?;
        }
        let (mut look, pages, mut stop) = match &self.next {
            Some(next) => paging::follow(client, &reader, first, next, self.max_pages)?,
            None => reader.whole(client, first).map(|(look, stop)| (look, 1, stop))?,
        };
        if let Some(at_limit) = reader.stop_at(look.rows.len()) {
            look.rows.truncate(reader.most_rows());
            stop = stop.filter(|stop| stop.is_failure).or(Some(at_limit));
        }
        let stop = stop.or_else(|| undrawn_rows(&look));
        self.report(client, plan.typed(look), pages, stop, command)
    }
}

impl Extract {
    /// Fills in the options that get the page's records, and gives them as a command line.
    fn find_records(&mut self, client: &mut Client) -> Result<String> {
        let found = auto::records_in(&client.call(Survey {})?.elements).ok_or_else(|| {
            let hint = "Name them with --rows, or use `tabwire read` for prose.";
            Error::new(Code::NotFound, "the page shows no repeated records", hint)
        })?;
        let mut words = vec!["tabwire", "extract"];
        match &found {
            auto::Found::Table(table) => {
                self.what.table = Some(Some(Target::Css(table.clone())));
                words.extend(["--table", table]);
            }
            auto::Found::Rows { rows, fields } => {
                self.what.rows = Some(Target::Css(rows.clone()));
                self.what.fields = fields.iter().map(|f| f.parse()).collect::<Result<_>>()?;
                words.extend(["--rows", rows]);
                words.extend(fields.iter().flat_map(|field| ["--field", field]));
            }
        }
        Ok(shell_words::join(words))
    }

    fn plan(&self) -> Result<Plan> {
        let usage = |message, hint| Err(Error::new(Code::Usage, message, hint));
        let Some(plan) = self.what.plan()? else {
            return usage(
                "nothing says what to extract",
                "Give --auto, --table, --rows or --field.",
            );
        };
        if self.scroll && plan.is_of_page() {
            return usage("--scroll needs a list to collect", "Add --rows, --table or --auto.");
        }
        if self.next.as_ref().is_some_and(paging::has_ref) {
            let hint = "Use CSS or a locator, such as text=Next; `tabwire describe` gives one.";
            return usage("a ref would not last to the next page", hint);
        }
        Ok(if self.sql.is_some() { plan.for_sql() } else { plan })
    }

    fn report(
        &self,
        client: &Client,
        rows: Rows,
        pages: usize,
        stop: Option<Stop>,
        command: Option<String>,
    ) -> Result<Report> {
        let writer = match &self.sql {
            Some(query) => sql::query(&mut sql::load(&rows)?, query, self.format, &client.globals)?,
            None => {
                let mut writer =
                    RowWriter::holding(self.format, rows.columns.clone(), client.globals.json);
                rows.rows.iter().try_for_each(|row| writer.write(row))?;
                writer
            }
        };
        let mut notes: Vec<_> = command.iter().cloned().chain(rows.notes).collect();
        let mut amount = count(rows.rows.len(), "row");
        if self.next.is_some() {
            amount += &format!(" from {}", count(pages, "page"));
        }
        match &stop {
            Some(stop) => notes.push(format!("stopped with {amount}: {}", stop.why)),
            None if self.next.is_some() || self.scroll => notes.push(format!("all {amount}")),
            None => {}
        }
        let is_failure = stop.as_ref().is_some_and(|stop| stop.is_failure);
        let stopped = stop.map(|stop| stop.why);
        let account = Account { complete: stopped.is_none(), stopped, pages, command };
        let mut report = Report { notes, ..writer.finish_with(&account)? };
        report.outcome.iter_mut().for_each(|answer| answer.holds = !is_failure);
        Ok(report)
    }
}

impl Reader<'_> {
    /// All the rows of the page of which `first` is a look.
    fn whole(&self, client: &mut Client, first: Look) -> Result<(Look, Option<Stop>)> {
        if self.scrolls {
            return scrolling::collect(client, self);
        }
        let stop = first.is_loading.then(|| Stop::failure("the page has not all arrived"));
        Ok((first, stop))
    }

    fn most_rows(&self) -> usize {
        self.limit.unwrap_or(MOST_ROWS)
    }

    fn stop_at(&self, rows: usize) -> Option<Stop> {
        (rows > self.most_rows()).then(|| self.at_limit())
    }

    fn at_limit(&self) -> Stop {
        match self.limit {
            Some(_) => Stop::expected("that is the --limit, and there are more"),
            None => Stop::failure("that is the most that one command takes, and there are more"),
        }
    }
}

fn undrawn_rows(look: &Look) -> Option<Stop> {
    let stated = look.stated_rows.filter(|stated| *stated > look.rows.len())?;
    Some(Stop::failure(format!("the table says that it has {stated}; try --scroll or --next")))
}
