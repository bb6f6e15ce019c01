//! Lays a table's cells out: spans are filled in, and header rows become the columns' names.

use super::distinct_names;
use super::look::{Look, Row};
use std::collections::HashMap;
use tabwire_protocol::commands::harvesting::{Cell, Part, Record, Sheet};
use tabwire_protocol::text::{collapse, count};
use tabwire_protocol::{Code, Error, Result};

const MOST_COLUMNS: usize = 1_000;
/// A span repeats its text, so a small page could otherwise fill all memory.
const MOST_BYTES: usize = 512 << 20;

/// For each column, the row and the index of the cell that covers it.
type Line = Vec<Option<(usize, usize)>>;

pub fn lay_out(Sheet { document, language, records, stated_rows, .. }: Sheet) -> Result<Look> {
    let records = joined(records);
    let lines = cover(&records)?;
    let cell_at = |&(row, index): &(usize, usize)| &records[row].cells[index];
    let text_at = |at: &(usize, usize)| cell_at(at).texts.first().map_or("", String::as_str);
    let is_header = |row: usize| {
        let own = || records[row].cells.iter();
        let is_blank = |cell: &Cell| cell.texts.iter().all(String::is_empty);
        // A blank cell is a header's only in the corner: a name beside blanks is a row of data.
        let is_all_headers = own().any(|cell| cell.header)
            && own().skip_while(|cell| is_blank(cell)).all(|cell| cell.header);
        records[row].part == Part::Head || is_all_headers
    };
    // A header that spans every column is a title, and names none of them.
    let is_title = |line: &Line| line.len() > 1 && line.iter().all(|at| *at == line[0]);
    let has_head = records.iter().any(|record| record.part == Part::Head);
    let mut headers = (0..records.len())
        .take_while(|row| if has_head { records[*row].part == Part::Head } else { is_header(*row) })
        .count();
    // Under a true header row, one that spans every column heads a part of the body.
    while !has_head && headers > 1 && is_title(&lines[headers - 1]) {
        headers -= 1;
    }
    let (head, body) = lines.split_at(headers);

    // A column in which no cell begins is only the reach of a span that is too wide.
    let width = lines.iter().map(Vec::len).max().unwrap_or(0);
    let begins = |line: &Line, column: usize| {
        let at = line.get(column).copied().flatten();
        at.is_some() && (column == 0 || line[column - 1] != at)
    };
    let used: Vec<_> = (0..width).filter(|c| lines.iter().any(|line| begins(line, *c))).collect();
    let name = |(number, column): (usize, &usize)| {
        let above = head.iter().filter(|line| used.len() == 1 || !is_title(line));
        let mut words: Vec<_> = above
            .flat_map(|line| line.get(*column)?.as_ref())
            .map(|at| collapse(text_at(at)))
            .collect();
        words.retain(|word| !word.is_empty());
        words.dedup();
        if words.is_empty() { format!("column{number}") } else { words.join(" ") }
    };
    let columns = distinct_names((1..).zip(&used).map(name));

    let texts = |line: &Line| line.iter().map(|at| at.as_ref().map(text_at)).collect::<Vec<_>>();
    let (mut rows, mut footers) = (Vec::new(), 0);
    for (row, line) in (headers..).zip(body) {
        let record = &records[row];
        let repeats_header = is_header(row) && head.iter().any(|above| texts(above) == texts(line));
        if record.cells.is_empty() || repeats_header {
            continue;
        }
        footers += usize::from(record.part == Part::Foot);
        let cell = |column: &usize| line.get(*column)?.as_ref().map(cell_at).cloned();
        rows.push(Row {
            id: (document, record.number),
            place: record.place,
            language: language.clone(),
            cells: used.iter().map(|column| cell(column).unwrap_or_default()).collect(),
        });
    }
    let footer = format!("the table's footer is the last {}", count(footers, "row"));
    let notes = Vec::from_iter((footers > 0).then_some(footer));
    let stated_rows = stated_rows.map(|stated| stated.saturating_sub(headers));
    Ok(Look { columns, rows, notes, stated_rows, ..Look::default() })
}

/// A grid draws its pinned columns as rows of their own, and reuses rows out of order.
fn joined(records: Vec<Record>) -> Vec<Record> {
    let is_numbered = |record: &Record| {
        record.index.is_some() && record.cells.iter().all(|cell| cell.column.is_some())
    };
    if !records.iter().all(is_numbered) {
        return records;
    }
    let mut by_index: HashMap<_, Record> = HashMap::new();
    for record in records {
        match by_index.get_mut(&record.index) {
            Some(first) => first.cells.extend(record.cells),
            None => drop(by_index.insert(record.index, Record { group: 0, ..record })),
        }
    }
    let mut records: Vec<_> = by_index.into_values().collect();
    records.sort_by_key(|record| record.index);
    records.iter_mut().for_each(|record| record.cells.sort_by_key(|cell| cell.column));
    records
}

/// Which cell covers each place, as a browser would draw them.
fn cover(records: &[Record]) -> Result<Vec<Line>> {
    let too_large = |what: String| {
        let hint = "Take the part that you need, with --rows and --field.";
        Error::new(Code::TooLarge, format!("with its spans, the table has more than {what}"), hint)
    };
    let mut lines: Vec<Line> = Vec::new();
    let (mut bytes, mut width) = (0_usize, 0);
    let reaches = |(from, index): (usize, usize), row: usize| {
        let rows = records[from].cells[index].rowspan.unwrap_or(1) as usize;
        records[from].group == records[row].group && (rows == 0 || row - from < rows)
    };
    for (row, record) in records.iter().enumerate() {
        let above = lines.last().into_iter().flatten();
        let mut line: Line = above.map(|at| at.filter(|at| reaches(*at, row))).collect();
        let mut column = 0;
        for (index, cell) in record.cells.iter().enumerate() {
            column = cell.column.map_or(column, |n| column.max(n.saturating_sub(1) as usize));
            while line.get(column).is_some_and(Option::is_some) {
                column += 1;
            }
            if column >= MOST_COLUMNS {
                return Err(too_large(count(MOST_COLUMNS, "column")));
            }
            let end = MOST_COLUMNS.min(column + cell.colspan.unwrap_or(1).max(1) as usize);
            line.resize(line.len().max(end), None);
            line[column..end].iter_mut().for_each(|at| *at = at.or(Some((row, index))));
            column = end;
            width = width.max(cell.column.unwrap_or(0) as usize).max(index + 1);
        }
        line.truncate(line.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        let texts = line.iter().flatten().flat_map(|(row, at)| &records[*row].cells[*at].texts);
        bytes += texts.map(String::len).sum::<usize>() + size_of_val(&*line);
        lines.push(line);
        if bytes + lines.len() * width * size_of::<Cell>() > MOST_BYTES {
            return Err(too_large(format!("{} MB", MOST_BYTES >> 20)));
        }
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Cells are `text`, with `#` before a header, `>N` after for columns and `^N` for rows.
    fn laid_out(rows: &[&str]) -> Vec<String> {
        let cell = |word: &str| {
            let span =
                |mark| word.split_once(mark).map(|(_, n): (_, &str)| n[..1].parse().unwrap());
            let text = word.trim_start_matches('#').split(['>', '^']).next().unwrap();
            let (header, colspan, rowspan) = (word.starts_with('#'), span('>'), span('^'));
            Cell { texts: vec![text.to_owned()], header, colspan, rowspan, ..Cell::default() }
        };
        let record =
            |row: &&str| Record { cells: row.split(',').map(cell).collect(), ..Record::default() };
        let records = rows.iter().map(record).collect();
        let look = lay_out(Sheet { records, ..Sheet::default() }).unwrap();
        let line = |row: &Row| row.texts().map(|t| t.concat()).collect::<Vec<_>>().join(",");
        [look.columns.join(",")].into_iter().chain(look.rows.iter().map(line)).collect()
    }

    #[test]
    fn header_rows_name_the_columns_under_them() {
        let table = ["#Sales>3", "#City^2,#2024>2", "#Q1,#Q2", "#North>3", "#Lima^2,1,2", "3>2"];
        let expected = ["City,2024 Q1,2024 Q2", "North,North,North", "Lima,1,2", "Lima,3,3"];
        assert_eq!(laid_out(&table), expected);
        assert_eq!(
            laid_out(&[",#a,#A", "1,2", ",#a,#A", "1,2"]),
            ["column1,a,A 2", "1,2,", "1,2,"]
        );
        assert_eq!(laid_out(&["#Name,", "#Age,7"]), ["column1,column2", "Name,", "Age,7"]);
        assert_eq!(
            laid_out(&["a^0,b", "c", "none>9"]),
            ["column1,column2", "a,b", "a,c", "a,none"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// Tiles a rectangle with cells of any span, and expects each place to read its own tile.
        #[test]
        fn each_place_reads_the_cell_that_covers_it(
            width in 1..6_usize,
            height in 1..6_usize,
            spans in prop::collection::vec((1..4_usize, 1..4_usize), 36),
        ) {
            // A last column of plain cells keeps each row, and a first row each column, in being.
            let mut tiles = vec![vec![String::new(); width]; height];
            let mut rows = vec![vec!["#h"; width + 1].join(",")];
            for y in 0..height {
                let mut cells = Vec::new();
                for x in 0..width {
                    let room = tiles[y][x..].iter().take_while(|tile| tile.is_empty()).count();
                    let (across, down) = spans[y * 6 + x];
                    let across = across.min(room);
                    for line in tiles[y..].iter_mut().take(down) {
                        line[x..x + across].fill(format!("{x}-{y}"));
                    }
                    cells.extend((across > 0).then(|| format!("{x}-{y}>{across}^{down}")));
                }
                cells.push("end".to_owned());
                rows.push(cells.join(","));
            }
            let expected: Vec<_> = tiles.iter().map(|line| line.join(",") + ",end").collect();
            prop_assert_eq!(&laid_out(&Vec::from_iter(rows.iter().map(String::as_str)))[1..], expected);
        }
    }
}
