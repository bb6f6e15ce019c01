//! The addresses that a crawl begins with: typed, or in a list or a spreadsheet's export.

use super::scope;
use crate::files;
use std::path::Path;
use tabwire_protocol::{Code, Error, Result, address, text::inline};
use url::{Host, Url};

const HEADINGS: &[&str] =
    &["url", "urls", "link", "links", "address", "href", "loc", "page", "seed", "website"];

/// No text has it, so each line is one cell.
const NO_SEPARATOR: u8 = 0;

pub fn typed(text: &str) -> Result<Url> {
    scope::canonical(address::parse(text)?).ok_or_else(|| {
        let message = format!("{} is not an http or https address", inline(text, 120));
        Error::new(Code::Usage, message, "A crawl only visits the web.")
    })
}

pub fn read(path: &Path) -> Result<Vec<Url>> {
    let text = files::read_text(Some(path).filter(|path| path.as_os_str() != "-"))?;
    parse(&text).map_err(|error| Error { message: format!("{}: {error}", path.display()), ..error })
}

/// In a file, a bare word is a heading or a note, and not a host.
fn url_in(cell: &str) -> Option<Url> {
    let url = typed(cell).ok().filter(|_| !cell.contains(char::is_whitespace))?;
    let is_host = match url.host()? {
        Host::Domain(name) if address::is_loopback(&url) => !name.is_empty(),
        Host::Domain(name) => {
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
            is_plain && name.rsplit_once('.').is_some_and(|(_, last)| last.len() > 1)
        }
        // A plain number would pass for one.
        Host::Ipv4(ip) => cell.starts_with(&ip.to_string()),
        Host::Ipv6(_) => true,
    };
    (has_scheme(cell) || is_host && !cell.split('/').next()?.contains('@')).then_some(url)
}

fn has_scheme(cell: &str) -> bool {
    cell.split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()))
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

/// The file under one separator.
struct Sheet {
    /// The last row above the first that has an address.
    header: Option<Row>,
    rows: Vec<Row>,
}

impl Sheet {
    fn of(text: &str, separator: u8) -> Self {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let mut sheet = Self { header: None, rows: Vec::new() };
        // The reader counts blank lines into the record that follows them.
        let line_of = |at: &csv::Position| {
            let blank =
                text.as_bytes()[at.byte() as usize..].iter().take_while(|byte| **byte == b'\n');
            at.line() + blank.count() as u64
        };
        for record in reader.from_reader(text.as_bytes()).into_records().flatten() {
            let cells: Vec<_> =
                record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
            let is_blank = |cell: &String| cell.chars().all(|c| ",;\t ".contains(c));
            let has_url = || cells.iter().any(|cell| url_in(cell).is_some());
            let line = record.position().map_or(0, line_of);
            if cells.iter().all(is_blank)
                || cells[0].starts_with("# ")
                || cells[0].starts_with('#') && cells.len() == 1
            {
                continue;
            } else if sheet.rows.is_empty() && !has_url() {
                sheet.header = Some(Row { line, cells });
            } else {
                sheet.rows.push(Row { line, cells });
            }
        }
        sheet
    }

    /// Whether the separator parts columns, and is not just a character in an address.
    fn has_columns(&self, text: &str, separator: u8) -> bool {
        let Some(Row { cells, line }) = self.rows.first().filter(|row| row.cells.len() > 1) else {
            return false;
        };
        let raw = text.lines().nth(*line as usize - 1).unwrap_or_default().trim();
        let is_headed = self.header.as_ref().is_some_and(|header| header.cells.len() > 1);
        let could_be_one =
            url_in(raw).is_some() && url_in(&cells[0]).is_some() && !raw.contains('"');
        let is_padded = self
            .rows
            .iter()
            .all(|row| row.cells.len() > 1 && row.cells.last().is_some_and(String::is_empty));
        let is_bare_list = !is_headed
            && raw.starts_with('"')
            && !raw.contains(&format!("\"{}", char::from(separator)));
        !is_bare_list && (separator == b'\t' || is_headed || is_padded || !could_be_one)
    }

    fn column(&self) -> Result<usize> {
        let first = self.rows.first().ok_or_else(|| {
            Error::new(
                Code::Usage,
                "it has no address",
                "Put one on each line, as in https://example.com/a.",
            )
        })?;
        let mut columns: Vec<_> =
            (0..first.cells.len()).filter(|at| url_in(&first.cells[*at]).is_some()).collect();
        let heading = |at: usize| Some(self.header.as_ref()?.cells.get(at)?.to_lowercase());
        let signs: [&dyn Fn(usize) -> bool; 3] = [
            &|at| heading(at).is_some_and(|heading| heading == "url"),
            &|at| heading(at).is_some_and(|heading| HEADINGS.contains(&heading.as_str())),
            &|at| has_scheme(&first.cells[at]),
        ];
        for sign in signs {
            if columns.iter().any(|at| sign(*at)) {
                columns.retain(|at| sign(*at));
            }
        }
        let [column] = columns[..] else {
            let message = format!("line {} has {} addresses", first.line, columns.len());
            return Err(Error::new(Code::Usage, message, "Head the column that is meant `url`."));
        };
        Ok(column)
    }
}

fn parse(text: &str) -> Result<Vec<Url>> {
    let mut doubtful = None;
    for separator in b"\t;,|".iter().copied().filter(|byte| text.as_bytes().contains(byte)) {
        let sheet = Sheet::of(text, separator);
        if sheet.has_columns(text, separator) {
            return urls_of(&sheet);
        }
        let is_everywhere = sheet.rows.iter().all(|row| row.cells.len() > 1);
        let first = sheet.rows.first().filter(|_| is_everywhere && sheet.header.is_none());
        doubtful = doubtful.or(first.map(|row| (row.line, char::from(separator))));
    }
    if let Some((line, separator)) = doubtful {
        let message = format!(
            "the \"{separator}\" on line {line} may be part of the address, or begin another column"
        );
        return Err(Error::new(
            Code::Usage,
            message,
            format!("Add a header row: `url`, or `url{separator}note`."),
        ));
    }
    urls_of(&Sheet::of(text, NO_SEPARATOR))
}

fn urls_of(sheet: &Sheet) -> Result<Vec<Url>> {
    let column = sheet.column()?;
    let url = |Row { line, cells }: &Row| {
        let cell = cells.get(column).unwrap_or(&cells[0]);
        let is_comment = cells[0].starts_with('#') && (column == 0 || cells.len() == 1);
        (!cell.is_empty() && !is_comment).then(|| {
            url_in(cell).ok_or_else(|| {
                let message =
                    format!("line {line}: \"{}\" is not a web address", inline(cell, 120));
                Error::new(
                    Code::Usage,
                    message,
                    "Write it as https://example.com/a, with %20 for a space.",
                )
            })
        })
    };
    sheet.rows.iter().filter_map(url).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn urls(text: &str) -> Vec<String> {
        parse(text)
            .unwrap_or_else(|error| panic!("{text}: {error}"))
            .into_iter()
            .map(String::from)
            .collect()
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "https://a.example/1\nhttps://a.example/2,3;4",
            "\n# mine, all\n  a.example/1#top \n\n#https://a.example/no\nHTTPS://a.example/2,3;4\n,\n",
            "URL\n\"https://a.example/1\"\n\"https://a.example/2,3;4\"\n",
            "Pages to read\n\nName;Link;Owner\nOne, first;https://a.example/1;a@b.example\n;;\nNone;;\nTwo;\"https://a.example/2,3;4\";\n",
            "sep=,\n#,url,logo\n1,https://a.example/1,https://c.example/1\n2,\"https://a.example/2,3;4\",\n",
            "12.50\thttps://a.example/1\n3\thttps://a.example/2,3;4\n",
            "https://a.example/1,The first\n\"https://a.example/2,3;4\",Second\n",
            "https://a.example/1,\n\"https://a.example/2,3;4\",\n",
        ] {
            assert_eq!(urls(text), ["https://a.example/1", "https://a.example/2,3;4"], "{text}");
        }
        assert_eq!(urls("url\nlocalhost:3000/@1,2\n"), ["http://localhost:3000/@1,2"]);
    }

    #[test]
    fn what_is_unclear_is_named() {
        for (text, part) in [
            ("", "no address"),
            ("url\n", "no address"),
            ("https://a.example/1\n\n/two\n", "line 3: \"/two\""),
            ("https://a.example/1\nmailto:a@a.example\n", "line 2"),
            ("https://a.example/1,x\nhttps://a.example/2,y\n", "the \",\" on line 1"),
            ("from,to\nhttps://a.example/1,https://a.example/2\n", "line 2 has 2 addresses"),
        ] {
            assert!(
                parse(text).is_err_and(|error| error.message.contains(part)),
                "{text}: {:?}",
                parse(text)
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_headed_sheet_gives_its_column(
            rows in prop::collection::vec(("[a-z ,;\"]{0,6}", "[a-z0-9,;=]{0,6}"), 1..5),
            separator in prop::sample::select(b",;\t".to_vec()),
        ) {
            let mut sheet = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            sheet.write_record(["Name", "URL"]).unwrap();
            let expected: Vec<_> = rows.iter().map(|(_, path)| format!("https://a.example/{path}")).collect();
            rows.iter().zip(&expected).for_each(|((name, _), url)| sheet.write_record([name, url]).unwrap());
            prop_assert_eq!(urls(&String::from_utf8(sheet.into_inner().unwrap()).unwrap()), expected);
        }

        #[test]
        fn any_text_is_read_or_refused(text in "(https://a.example/|[a#é,;\"\t\n ]){0,20}") {
            let _ = parse(&text);
        }
    }
}
