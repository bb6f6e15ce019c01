//! Files that are a list of lines, which people also keep in a spreadsheet's first column.

use std::borrow::Cow;

/// A spreadsheet saves each line as a row: in quotes if it has any, and with a separator after it
/// for each column that is empty. No command or setting is one quoted string, and it is no accident
/// when every line ends with a separator.
pub fn first_column(text: &str) -> Vec<Cow<'_, str>> {
    let rows = || text.lines().map(str::trim);
    let pads_all = |separator: &char| {
        let mut filled = rows().filter(|row| !row.is_empty());
        filled.clone().count() > 1 && filled.all(|row| row.ends_with(*separator))
    };
    let padding = [',', ';'].into_iter().find(pads_all);
    let columns = |separator| {
        let trailing = |row: &str| row.len() - row.trim_end_matches(separator).len();
        rows().filter(|row| !row.is_empty()).map(trailing).min()
    };
    let padding = padding.and_then(columns).unwrap_or(0);
    let cell = |row| {
        let row: &str = row;
        let cell = &row[..row.len().saturating_sub(padding)];
        let inside = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        match inside.filter(|inside| !inside.replace("\"\"", "").contains('"')) {
            Some(inside) => inside.replace("\"\"", "\"").into(),
            None if cell.trim_matches([',', ';']).is_empty() => "".into(),
            None => cell.into(),
        }
    };
    rows().map(cell).collect()
}
