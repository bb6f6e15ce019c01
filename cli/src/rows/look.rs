//! One look at a page: its rows as texts, not yet typed.

use super::plan::{Field, Kind, Plan, Subject, usage};
use super::{Rows, grid, typing};
use crate::client::Client;
use tabwire_protocol::commands::harvesting::{
    Cell, Conventions, Crop, Harvest, Harvested, Pane, Place, Record, Scrolling, Sheet, Source,
};
use tabwire_protocol::text::{collapse, count, inline};
use tabwire_protocol::{Code, Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The numbers of its document and of its element there.
    pub id: (u32, u32),
    pub place: Option<Place>,
    /// Of each cell that has none of its own.
    pub language: String,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn texts(&self) -> impl Iterator<Item = &[String]> {
        self.cells.iter().map(|cell| cell.texts.as_slice())
    }

    pub fn is_blank(&self) -> bool {
        self.texts().flatten().all(String::is_empty)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Look {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub languages: Vec<Conventions>,
    /// How many rows a table says that it has, drawn or not.
    pub stated_rows: Option<usize>,
    pub url: String,
    pub status: Option<u16>,
    pub moment: u64,
    pub is_loading: bool,
    pub pane: Option<Pane>,
}

impl Plan {
    /// The typed rows that the client's tab shows now.
    pub fn run(&self, client: &mut Client) -> Result<Rows> {
        Ok(self.typed(self.look(client, None, None)?))
    }

    pub fn typed(&self, look: Look) -> Rows {
        typing::typed(self, look)
    }

    /// Requests begun after the moment `since` count as loading.
    pub fn look(
        &self,
        client: &mut Client,
        scroll: Option<Scrolling>,
        since: Option<u64>,
    ) -> Result<Look> {
        self.look_at(client.call(Harvest { scroll, since, ..self.command() })?)
    }

    /// What to ask of a page, for [`Plan::rows_from`].
    pub fn command(&self) -> Harvest {
        let is_typed = |field: &Field| matches!(field.kind, Some(Kind::Number | Kind::Date));
        let conventions = self.finds_numbers || self.fields.iter().any(is_typed);
        let (hidden, language) = (self.hidden, self.language.clone());
        Harvest { crop: self.crop(), hidden, conventions, language, scroll: None, since: None }
    }

    pub fn rows_from(&self, harvested: Harvested) -> Result<Rows> {
        Ok(self.typed(self.look_at(harvested)?))
    }

    fn look_at(&self, harvested: Harvested) -> Result<Look> {
        let Harvested { url, status, moment, is_loading, sheets, languages, pane } = harvested;
        let conventions = self.command().conventions;
        if let Some(tag) = self.language.as_ref().filter(|_| conventions)
            && !languages.iter().any(|known| known.language == *tag)
        {
            let message = format!("the browser knows no language {tag:?}");
            return Err(usage(message, "Give --lang a tag such as de, en-GB or pt-BR."));
        }
        let look = match self.subject {
            Subject::Page => self.of_page(sheets),
            Subject::Rows(_) => self.of_rows(sheets),
            Subject::Table(_) => self.of_table(sheets)?,
        };
        Ok(Look { url, status, moment, is_loading, languages, pane, ..look })
    }

    fn crop(&self) -> Crop {
        let source = |field: &Field| Source {
            css: field.source.clone(),
            attribute: field.attribute.clone(),
            every: field.kind == Some(Kind::List),
            dated: field.kind == Some(Kind::Date),
        };
        let fields = self.fields.iter().map(source).collect();
        let links = self.fields.iter().any(|field| field.attribute.is_some());
        let dates = self.fields.iter().any(|field| field.kind == Some(Kind::Date));
        match self.subject.clone() {
            Subject::Page => Crop::Rows { target: None, fields },
            Subject::Rows(target) => Crop::Rows { target: Some(target), fields },
            Subject::Table(target) => Crop::Tables { target, links, dates },
        }
    }

    fn of_rows(&self, sheets: Vec<Sheet>) -> Look {
        let notes = hidden_rows(sheets.iter().map(|sheet| sheet.hidden_rows).sum());
        let rows = sheets.into_iter().flat_map(|Sheet { document, language, records, .. }| {
            records.into_iter().map(move |record| Row {
                id: (document, record.number),
                place: record.place,
                language: language.clone(),
                cells: record.cells,
            })
        });
        let columns = self.columns().unwrap_or_default();
        Look { columns, rows: rows.collect(), notes: Vec::from_iter(notes), ..Look::default() }
    }

    /// A field comes from the first frame that has it, and a list from them all.
    fn of_page(&self, sheets: Vec<Sheet>) -> Look {
        let mut look = self.of_rows(sheets);
        let mut frames = std::mem::take(&mut look.rows).into_iter();
        let empty = || Row { cells: vec![Cell::default(); self.fields.len()], ..Row::default() };
        let mut page = frames.next().unwrap_or_else(empty);
        for Row { language, cells, .. } in frames {
            for ((cell, inner), field) in page.cells.iter_mut().zip(cells).zip(&self.fields) {
                if field.kind == Some(Kind::List) {
                    cell.texts.extend(inner.texts);
                } else if cell.texts.is_empty() && !inner.texts.is_empty() {
                    *cell = Cell { language: inner.language.or(Some(language.clone())), ..inner };
                }
            }
        }
        Look { rows: vec![page], ..look }
    }

    fn of_table(&self, mut tables: Vec<Sheet>) -> Result<Look> {
        let size = |table: &Sheet| {
            let cells = || table.records.iter().flat_map(|record| &record.cells);
            let is_for_layout = table.is_nesting && !cells().any(|cell| cell.header);
            let filled = cells().filter(|cell| cell.texts.iter().any(|t| !t.is_empty())).count();
            // A box of links has no row of headers, and is seldom what is wanted.
            let names_columns =
                |row: &Record| row.cells.len() > 1 && row.cells.iter().all(|c| c.header);
            let worth = if table.records.iter().take(3).any(names_columns) { 5 } else { 1 };
            (filled > 0 && !is_for_layout, filled * worth)
        };
        tables.retain(|table| !table.records.is_empty());
        let others = tables.len().saturating_sub(1);
        // Of two as large, the first.
        let Some(table) = tables.into_iter().rev().max_by_key(size) else {
            return Ok(Look { columns: self.columns().unwrap_or_default(), ..Look::default() });
        };
        let hidden = hidden_rows(table.hidden_rows);
        let mut look = grid::lay_out(table)?;
        look.notes.extend(hidden);
        if others > 0 {
            look.notes.push(format!(
                "this is the main one of {} tables; --table 'table >> nth=N' takes another",
                others + 1
            ));
        }
        let Some(columns) = self.columns() else { return Ok(look) };
        if !look.rows.is_empty() {
            let chosen = self.fields.iter().map(|field| column_of(field, &look.columns));
            let chosen: Vec<_> = chosen.collect::<Result<_>>()?;
            for row in &mut look.rows {
                let cell = |(field, column): (&Field, &usize)| match &row.cells[*column] {
                    cell if field.attribute.is_some() => {
                        Cell { texts: Vec::from_iter(cell.link.clone()), ..Cell::default() }
                    }
                    Cell { datetime: Some(told), .. } if field.kind == Some(Kind::Date) => {
                        Cell { texts: vec![told.clone()], ..Cell::default() }
                    }
                    cell => cell.clone(),
                };
                row.cells = self.fields.iter().zip(&chosen).map(cell).collect();
            }
        }
        Ok(Look { columns, ..look })
    }
}

fn hidden_rows(rows: usize) -> Option<String> {
    (rows > 0).then(|| format!("left out {}; --hidden takes them", count(rows, "hidden row")))
}

fn column_of(field: &Field, columns: &[String]) -> Result<usize> {
    let wanted = collapse(&field.source).to_lowercase();
    let by_name = columns.iter().position(|name| name.to_lowercase() == wanted);
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|n| *n < columns.len());
    by_name.or_else(by_number).ok_or_else(|| {
        let hint = format!("Give its number, or one of: {}.", inline(&columns.join(", "), 600));
        Error::new(Code::NotFound, format!("the table has no column {:?}", field.source), hint)
    })
}
