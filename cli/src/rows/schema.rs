//! Schema files: the field options as JSON, or as a sheet with one field to a line.

use super::plan::{Field, FieldOptions, usage};
use crate::{files, print};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::{fmt, path::Path};
use tabwire_protocol::{Error, Result};

const VERSION: u32 = 1;
const HINT: &str = r#"A schema is JSON, {"rows": ".card", "fields": {"price:number": ".price"}}, or CSV with the columns name, selector, type, attribute and rows."#;
const HEADINGS: [&str; 7] = ["name", "selector", "type", "attribute", "rows", "lang", "version"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Schema {
    version: Option<u32>,
    rows: Option<String>,
    table: Option<Table>,
    lang: Option<String>,
    hidden: bool,
    fields: Entries,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`table` is true or a target")]
enum Table {
    Largest(bool),
    At(String),
}

/// In the file's order, which a map would lose. A list's entries have no key.
#[derive(Default)]
struct Entries(Vec<(Option<String>, Entry)>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a field is text, or has only name, selector, type and attribute")]
enum Entry {
    Short(String),
    Long(Parts),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Parts {
    name: String,
    selector: String,
    #[serde(rename = "type")]
    kind: String,
    attribute: String,
}

pub fn read(path: &Path) -> Result<FieldOptions> {
    parse(&files::read_text(Some(path))?)
        .map_err(|error| Error { message: format!("{}: {error}", path.display()), ..error })
}

fn parse(text: &str) -> Result<FieldOptions> {
    let schema: Schema = match text.trim_start().chars().next() {
        Some('{') => serde_json::from_str(text).map_err(|cause| usage(cause.to_string(), HINT))?,
        Some('[') => return Err(usage("it is not an object", HINT)),
        _ => from_sheet(text)?,
    };
    if let Some(version) = schema.version.filter(|version| *version != VERSION) {
        let message = format!("it has version {version}, and this tabwire reads {VERSION}");
        return Err(usage(message, "Upgrade tabwire."));
    }
    let table = match schema.table {
        None | Some(Table::Largest(false)) => None,
        Some(Table::Largest(true)) => Some(None),
        Some(Table::At(target)) => Some(Some(target.parse()?)),
    };
    let rows = schema.rows.map(|rows| rows.parse()).transpose()?;
    let fields: Vec<_> = schema.fields.0.into_iter().map(field).collect::<Result<_>>()?;
    match (&rows, &table) {
        (Some(_), Some(_)) => Err(usage("it has both `rows` and `table`", "Keep one of them.")),
        (None, None) if fields.is_empty() => Err(usage("it has no fields", HINT)),
        _ => {
            let Schema { lang, hidden, .. } = schema;
            Ok(FieldOptions { rows, fields, schema: None, table, lang, hidden })
        }
    }
}

fn field((key, entry): (Option<String>, Entry)) -> Result<Field> {
    match (key, entry) {
        (None, Entry::Short(whole)) => whole.parse(),
        (Some(label), Entry::Short(place)) => Field::new(&label, &place),
        (key, Entry::Long(Parts { name, selector, kind, attribute })) => {
            let joined = |first: String, mark, second: String| match second.trim() {
                "" => first,
                second => format!("{first}{mark}{second}"),
            };
            Field::new(&joined(key.unwrap_or(name), ':', kind), &joined(selector, '@', attribute))
        }
    }
}

/// The header is the first line that names both `name` and `selector`, under any usual separator.
fn from_sheet(text: &str) -> Result<Schema> {
    let is_header = |line: &csv::StringRecord| {
        HEADINGS[..2].iter().all(|wanted| line.iter().any(|cell| cell.eq_ignore_ascii_case(wanted)))
    };
    let sheet = b",;\t|".iter().find_map(|separator| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(*separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let lines = reader.from_reader(text.as_bytes()).into_records().map_while(|line| line.ok());
        let mut lines = lines.skip_while(move |line| !is_header(line));
        Some((lines.next()?, lines))
    });
    let (header, lines) =
        sheet.ok_or_else(|| usage("no line has the headings name and selector", HINT))?;
    let headings: Vec<_> = header.iter().map(str::to_lowercase).collect();
    for (index, heading) in headings.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if !HEADINGS.contains(&heading.as_str()) {
            print::note(&format!("the schema's column {heading:?} is not used"));
        } else if headings[..index].contains(heading) {
            return Err(usage(format!("the column {heading:?} is repeated"), HINT));
        }
    }

    let (mut schema, mut version) = (Schema::default(), None);
    for line in lines.filter(|line| line.iter().any(|cell| !cell.is_empty()) && *line != header) {
        let number = line.position().map_or(0, csv::Position::line);
        let fault = |why: &str, hint| usage(format!("line {number} {why}"), hint);
        let has_heading = |index: usize| headings.get(index).is_some_and(|name| !name.is_empty());
        if line.iter().enumerate().any(|(index, cell)| !cell.is_empty() && !has_heading(index)) {
            let hint = "Put a selector that holds a comma in double quotes.";
            return Err(fault("has a cell under no heading", hint));
        }
        let [name, selector, kind, attribute, rows, lang, own_version] = HEADINGS.map(|heading| {
            let index = headings.iter().position(|name| name == heading);
            index.and_then(|index| line.get(index)).unwrap_or_default().to_owned()
        });
        let settings =
            [(&mut schema.rows, rows), (&mut schema.lang, lang), (&mut version, own_version)];
        for (setting, stated) in settings.into_iter().filter(|(_, stated)| !stated.is_empty()) {
            if *setting.get_or_insert_with(|| stated.clone()) != stated {
                return Err(fault("contradicts an earlier one", "State rows and lang only once."));
            }
        }
        let parts = Parts { name, selector, kind, attribute };
        // If a blank selector were the row itself, a stray remark would pass for a field.
        if parts.selector.is_empty() && parts.attribute.is_empty() {
            return Err(fault("has no selector", "Write :scope for the row itself."));
        }
        schema.fields.0.push((None, Entry::Long(parts)));
    }
    let not_a_number = |_| usage("the version is not a whole number", HINT);
    schema.version = version.map(|version| version.parse().map_err(not_a_number)).transpose()?;
    Ok(schema)
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list of fields")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, entry)) = map.next_entry()? {
            self.0.push((Some(key), entry));
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element()? {
            self.0.push((None, entry));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::Plan;

    fn plan(bytes: &[u8]) -> Result<Option<Plan>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        FieldOptions { schema: Some(file.path().into()), ..FieldOptions::default() }.plan()
    }

    #[test]
    fn every_way_to_save_a_schema_gives_the_same_plan() {
        let expected = Plan::of(".card", &["z=h2, h3", "é:number=.price", "a=a@href"]).unwrap();
        for text in [
            r#"{"rows": ".card", "fields": {"z": "h2, h3", "é:number": ".price", "a": "a@href"}}"#,
            r#"{"version": 1, "rows": ".card", "fields": ["z=h2, h3",
                {"name": "é", "selector": ".price", "type": "number"},
                {"name": "a", "selector": "a", "attribute": "href"}]}"#,
            "name,selector,type,rows\nz,\"h2, h3\",,.card\né,.price,number\na,a@href\n",
            "sep=;\nMy shop;;\n\nRows;Type; Name ;SELECTOR;Remarks;\n.card;;z;h2, h3;either\n;;;\n.card;Number;é;.price;\n;;a;a@href",
            "name\tselector\ttype\tattribute\trows\nz\th2, h3\t\t\t.card\né\t.price\tnumber\na\ta\t\thref",
        ] {
            let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
            let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), windows.as_bytes(), &wide] {
                assert_eq!(plan(bytes).unwrap().as_ref(), Some(&expected), "{text}");
            }
        }
    }

    #[test]
    fn what_is_unclear_is_named() {
        for (text, cause) in [
            ("", "no line has the headings"),
            ("name,selector\na,h2, h3", "line 2 has a cell under no heading"),
            ("name,selector\na,h2\nMade on Monday,", "line 3 has no selector"),
            ("name,selector,Name\na,b,c", "\"name\" is repeated"),
            ("name,selector,rows\na,b,li\nc,d,tr", "line 3 contradicts"),
            (r#"{"row": "li"}"#, "unknown field `row`"),
            (r#"{"version": 2, "rows": "li"}"#, "version 2"),
            (r#"{"fields": {"a": "b", "a": "c"}}"#, "two fields are named a"),
            (r#"{"fields": {"a": {"css": "b"}}}"#, "has only name, selector"),
        ] {
            let message = plan(text.as_bytes()).unwrap_err().message;
            assert!(message.contains(cause), "{message}");
        }
    }
}
