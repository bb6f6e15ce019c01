//! Writes rows as a table, JSON, JSON lines or CSV.

use super::Value;
use crate::print::{self, Report};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::value::RawValue;
use std::io::IsTerminal;
use tabwire_protocol::{Answer, Code, Error, Result, text};
use unicode_width::UnicodeWidthStr;

/// The most that is held back for a report.
const MOST_HELD_BYTES: usize = 512 << 20;
/// A wider cell pushes the rest of its own line along, and not every line.
const WIDEST_PADDING: usize = 48;
const BETWEEN_CELLS: &str = " | ";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Jsonl,
    Csv,
}

pub struct RowWriter {
    format: Format,
    columns: Vec<String>,
    /// Whether the rows are for the data of `--json`.
    is_data: bool,
    /// The lines so far, unless they are printed as they come.
    held: Option<String>,
    /// A JSON row waits to learn whether a comma follows it.
    waiting: Option<String>,
    has_begun: bool,
}

impl RowWriter {
    /// Prints each row as it comes, unless `json` wants them all in one object.
    pub fn streaming(format: Format, columns: Vec<String>, json: bool) -> Self {
        Self { held: json.then(String::new), ..Self::holding(format, columns, json) }
    }

    /// Prints nothing: the rows go in the report.
    pub fn holding(format: Format, columns: Vec<String>, json: bool) -> Self {
        let format = if json { Format::Json } else { format };
        let held = Some(String::new());
        Self { format, columns, is_data: json, held, waiting: None, has_begun: false }
    }

    pub fn write(&mut self, row: &[Value]) -> Result<()> {
        self.begin()?;
        let line = match self.format {
            Format::Table => table_line(row),
            Format::Csv => csv_line(row)?,
            Format::Jsonl => self.object(row)?,
            Format::Json => match self.waiting.replace(self.object(row)?) {
                Some(earlier) => earlier + ",",
                None => "[".to_owned(),
            },
        };
        self.put(&line)
    }

    pub fn finish(self) -> Result<Report> {
        self.finish_with(&serde_json::Map::new())
    }

    /// The fields of `more` join `columns` and `rows` in the data.
    pub fn finish_with(mut self, more: &impl Serialize) -> Result<Report> {
        #[derive(Serialize)]
        struct Data<'a, T> {
            #[serde(flatten)]
            more: T,
            columns: &'a [String],
            rows: Box<RawValue>,
        }
        self.begin()?;
        if self.format == Format::Json {
            let end = self.waiting.take().map_or("[]".to_owned(), |last| last + "\n]");
            self.put(&end)?;
        }
        let mut text = self.held.unwrap_or_default();
        text.pop();
        let answer = if self.is_data {
            let rows = RawValue::from_string(text.replace('\n', "")).map_err(Error::internal)?;
            let data =
                serde_json::value::to_raw_value(&Data { more, columns: &self.columns, rows });
            Answer { text: String::new(), data: Some(data.map_err(Error::internal)?), holds: true }
        } else if self.format == Format::Table && std::io::stdout().is_terminal() {
            Answer { text: aligned(&text), data: None, holds: true }
        } else {
            Answer { text, data: None, holds: true }
        };
        Ok(answer.into())
    }

    fn begin(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_begun, true) || self.columns.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = self.columns.iter().cloned().map(Value::Text).collect();
        match self.format {
            Format::Table | Format::Csv => self.write(&names),
            Format::Json | Format::Jsonl => Ok(()),
        }
    }

    fn put(&mut self, line: &str) -> Result<()> {
        let Some(held) = &mut self.held else { return print::line(line) };
        held.extend([line, "\n"]);
        if held.len() > MOST_HELD_BYTES {
            let message = format!("the rows come to more than {} MB", MOST_HELD_BYTES >> 20);
            return Err(Error::new(Code::TooLarge, message, "Ask for fewer rows or columns."));
        }
        Ok(())
    }

    fn object(&self, row: &[Value]) -> Result<String> {
        use serde::Serializer;
        let mut json = Vec::new();
        let pairs = self.columns.iter().zip(row);
        serde_json::Serializer::new(&mut json).collect_map(pairs).map_err(Error::internal)?;
        String::from_utf8(json).map_err(Error::internal)
    }
}

/// Unpadded, since padding costs tokens. No cell can pass for two, or for a second line.
fn table_line(row: &[Value]) -> String {
    let cell = |value: &Value| match value {
        Value::List(items) => text::inline(&items.join(", "), usize::MAX),
        Value::Text(words) => text::inline(words, usize::MAX),
        other => other.to_string(),
    };
    let cells: Vec<_> = row.iter().map(|value| cell(value).replace('|', "\\|")).collect();
    cells.join(BETWEEN_CELLS)
}

/// For a person at a terminal.
fn aligned(table: &str) -> String {
    let mut widths = Vec::new();
    for (column, cell) in table.lines().flat_map(|line| line.split(BETWEEN_CELLS).enumerate()) {
        widths.resize(widths.len().max(column + 1), 0);
        widths[column] = cell.width().min(WIDEST_PADDING).max(widths[column]);
    }
    let padded = |(cell, width): (&str, &usize)| {
        format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
    };
    let line = |line: &str| {
        let cells: Vec<_> = line.split(BETWEEN_CELLS).zip(&widths).map(padded).collect();
        cells.join(BETWEEN_CELLS).trim_end().to_owned()
    };
    table.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn csv_line(row: &[Value]) -> Result<String> {
    let cell = |value: &Value| match value {
        Value::Integer(_) | Value::Real(_) => value.to_string(),
        _ => inert(&value.to_string()),
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(row.iter().map(cell)).map_err(Error::internal)?;
    let mut line = writer.into_inner().map_err(Error::internal)?;
    line.pop();
    String::from_utf8(line).map_err(Error::internal)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. One that is set up for
/// semicolons or tabs also begins a cell after each of those, and after a line break.
fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for part in text.split_inclusive([';', '\t', '\n', '\r']) {
        let is_lead = |c: char| c.is_whitespace() || c.is_control() || c == '"';
        let start = part.trim_start_matches(is_lead);
        let is_number = start.trim_end().parse::<f64>().is_ok_and(f64::is_finite) && part == text;
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
            && !(is_number && start.starts_with('-'))
        {
            safe.push('\'');
        }
        safe.push_str(part);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn written(format: Format, json: bool, rows: &[Vec<Value>]) -> String {
        let mut writer = RowWriter::holding(format, vec!["z".into(), "=a".into()], json);
        rows.iter().for_each(|row| writer.write(row).unwrap());
        let answer = writer.finish().unwrap().outcome.unwrap();
        answer.data.map_or(answer.text, |data| data.get().to_owned())
    }

    #[test]
    fn each_format_keeps_the_order_of_the_columns() {
        let list = Value::List(vec!["p".into(), "q".into()]);
        let rows = [vec![Value::Real(-1.5), list], vec![Value::Null, "a|\nb".to_owned().into()]];
        let objects = [r#"{"z":-1.5,"=a":["p","q"]}"#, r#"{"z":null,"=a":"a|\nb"}"#];
        assert_eq!(written(Format::Table, false, &rows), "z | =a\n-1.5 | p, q\n | a\\| b");
        let csv = "z,'=a\n-1.5,\"[\"\"p\"\",\"\"q\"\"]\"\n,\"a|\nb\"";
        assert_eq!(written(Format::Csv, false, &rows), csv);
        assert_eq!(written(Format::Jsonl, false, &rows), objects.join("\n"));
        assert_eq!(written(Format::Json, false, &rows), format!("[\n{}\n]", objects.join(",\n")));
        assert_eq!(written(Format::Json, false, &[]), "[]");
        let data = format!(r#"{{"columns":["z","=a"],"rows":[{}]}}"#, objects.join(","));
        assert_eq!(written(Format::Csv, true, &rows), data);
        assert_eq!(aligned("名前 | b\nx | c"), "名前 | b\nx    | c");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_stays_text(texts in prop::array::uniform2(r#"[=+@a;,"| \t\n\r\x1b-]{0,6}"#)) {
            let row = [texts.clone().map(Value::Text).to_vec()];
            let table = written(Format::Table, false, &row);
            let line = table.split_once('\n').unwrap().1;
            prop_assert!(!line.contains(char::is_control));
            prop_assert_eq!(line.replace("\\|", "").matches('|').count(), 1);

            let csv = written(Format::Csv, false, &row);
            let cells = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
            prop_assert_eq!(Vec::from_iter(cells.iter().map(|cell| cell.replace('\'', ""))), texts);
            for separator in *b",;\t" {
                let mut reader = csv::ReaderBuilder::new();
                reader.delimiter(separator).flexible(true).has_headers(false);
                for line in reader.from_reader(csv.as_bytes()).records() {
                    let is_formula = |cell: &str| cell.trim().starts_with(['=', '+', '-', '@']);
                    prop_assert!(!line.unwrap().iter().any(is_formula), "{csv:?}");
                }
            }
        }
    }
}
