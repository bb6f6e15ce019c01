//! Puts pages of rows together, and tells a loop from pages that happen to be alike.

use crate::rows::{Look, Row};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use tabwire_protocol::commands::harvesting::Cell;

/// More pages than this in a row with nothing new are a loop, whatever their addresses.
const MOST_REPEATS: usize = 3;

#[derive(Default)]
pub struct Book {
    whole: Look,
    pub pages: usize,
    /// Where the last page's rows begin.
    last_page: usize,
    /// The addresses at which each set of rows has been seen.
    seen: HashMap<u64, Vec<String>>,
    /// How many pages in a row have repeated earlier ones, and where the first of them begins.
    repeats: (usize, usize),
}

/// The pages have come round. Those that only repeated others are left out.
#[derive(Debug, PartialEq)]
pub struct Loop;

impl Book {
    pub fn rows(&self) -> usize {
        self.whole.rows.len()
    }

    pub fn add(&mut self, mut page: Look) -> Result<(), Loop> {
        let url = page.url.trim_end_matches('#').to_owned();
        let has_moved = std::mem::replace(&mut self.whole.url, url.clone()) != url;
        adopt(&mut self.whole, &mut page);
        let addresses = self.seen.entry(fingerprint(&page.rows)).or_default();
        let (repeats, first_repeat) = self.repeats;
        if (has_moved && addresses.contains(&url))
            || (!addresses.is_empty() && repeats == MOST_REPEATS)
        {
            if repeats > 0 {
                self.whole.rows.truncate(first_repeat);
                self.pages -= repeats;
            }
            return Err(Loop);
        }
        let start = self.whole.rows.len();
        self.repeats = match (addresses.is_empty(), repeats) {
            (true, _) => (0, 0),
            (false, 0) => (1, start),
            (false, _) => (repeats + 1, first_repeat),
        };
        addresses.push(url);
        if continues(&self.whole.rows[self.last_page..], &page.rows) {
            self.whole.rows.truncate(self.last_page);
        }
        self.last_page = self.whole.rows.len();
        self.whole.rows.append(&mut page.rows);
        self.pages += 1;
        Ok(())
    }

    pub fn into_look(mut self) -> Look {
        if self.repeats.0 > 0 && self.whole.rows.len() > self.repeats.1 {
            self.whole.notes.push("the last page has the same rows as an earlier one".to_owned());
        }
        self.whole
    }
}

/// Takes in all of `part` but its rows, and puts their cells under the whole's columns.
pub fn adopt(whole: &mut Look, part: &mut Look) {
    for note in part.notes.drain(..) {
        // Counts differ from page to page, and one note of a kind is enough.
        let kind = |note: &str| note.replace(|c: char| c.is_ascii_digit() || c == 's', "");
        if !whole.notes.iter().any(|known| kind(known) == kind(&note)) {
            whole.notes.push(note);
        }
    }
    let is_new = |tag: &str| !whole.languages.iter().any(|known| known.language == tag);
    part.languages.retain(|conventions| is_new(&conventions.language));
    whole.languages.append(&mut part.languages);
    whole.stated_rows = part.stated_rows.or(whole.stated_rows);
    if part.rows.is_empty() || whole.columns == part.columns {
        return;
    }
    let place = |name: &String| {
        let known = whole.columns.iter().position(|c| c.to_lowercase() == name.to_lowercase());
        known.unwrap_or_else(|| {
            whole.columns.push(name.clone());
            whole.columns.len() - 1
        })
    };
    let places: Vec<_> = part.columns.iter().map(place).collect();
    for row in &mut part.rows {
        let cells = std::mem::replace(&mut row.cells, vec![Cell::default(); whole.columns.len()]);
        places.iter().zip(cells).for_each(|(place, cell)| row.cells[*place] = cell);
    }
}

pub fn fingerprint(rows: &[Row]) -> u64 {
    let mut hasher = DefaultHasher::new();
    rows.iter().flat_map(Row::texts).for_each(|texts| texts.hash(&mut hasher));
    hasher.finish()
}

/// Whether `now` is `before` with more rows, as after "Load more". A few may have been updated.
fn continues(before: &[Row], now: &[Row]) -> bool {
    let pairs = || before.iter().zip(now);
    let is_alike = |(old, new): &(&Row, &Row)| old.texts().eq(new.texts());
    now.len() > before.len()
        && pairs().all(|pair| pair.0.id == pair.1.id || is_alike(&pair))
        && pairs().all(|(old, new)| old.id.0 == new.id.0)
        && pairs().filter(is_alike).count() * 2 > before.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Each page is `URL:ROWS`, with a letter for each row. `!` marks a loop.
    fn read(pages: &str) -> String {
        let mut book = Book::default();
        let ended = pages.split(' ').try_for_each(|page| {
            let (url, letters) = page.split_once(':').unwrap();
            let row = |(number, letter): (u32, char)| Row {
                id: (0, number),
                cells: vec![Cell { texts: vec![letter.into()], ..Cell::default() }],
                ..Row::default()
            };
            let rows = (0..).zip(letters.chars()).map(row).collect();
            book.add(Look { url: url.into(), columns: vec!["c".into()], rows, ..Look::default() })
        });
        let rows = book.into_look().rows;
        let letters: String = rows.iter().flat_map(Row::texts).flatten().cloned().collect();
        letters + if ended.is_err() { "!" } else { "" }
    }

    #[test]
    fn a_loop_is_cut_and_pages_that_are_alike_are_kept() {
        for (pages, expected) in [
            ("1:ab 2:ac 3:a", "abaca"),
            ("1:aa 2:aa 3:b", "aaaab"),
            ("x:ab x:abcd x:abcde", "abcde"),
            ("x:ab x:cde", "abcde"),
            ("1:ab 2:cd 1:ab", "abcd!"),
            ("0:ab 2:cd 1:ab 2:cd", "abcd!"),
            ("1:ab 2:c 3:c 4:c 5:c 6:c", "abc!"),
            ("x:ab x:cd x:ab x:cd x:ab x:cd", "abcd!"),
        ] {
            assert_eq!(read(pages), expected, "{pages}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn pages_that_end_lose_no_row(pages in prop::collection::vec("[ab]{2}", 1..=4)) {
            let numbered: Vec<_> = pages.iter().enumerate().map(|(n, rows)| format!("{n}:{rows}")).collect();
            prop_assert_eq!(read(&numbered.join(" ")), pages.concat());
        }
    }
}
