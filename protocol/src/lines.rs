//! Lines as people type and save them: in a batch, a flow or a list of settings.

use crate::{Code, Error, Result};
use std::borrow::Cow;

/// Splits a line as a shell would, but expands nothing, and takes `#save` for a selector.
pub fn split(line: &str) -> Result<Vec<String>> {
    // No argument or text file holds a NUL, so one can stand in for what would start a comment.
    let words = shell_words::split(&line.replace('#', "\0")).map_err(|cause| {
        Error::new(Code::Usage, cause.to_string(), "Quote words as you would in a shell.")
    })?;
    Ok(words.iter().map(|word| word.replace('\0', "#")).collect())
}

/// The lines that are neither blank nor comments, each with its number.
pub fn numbered<'a>(
    lines: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = (usize, &'a str)> {
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// A line's words, without the program's name if it was pasted in with them.
pub fn words_of(line: &str) -> Result<Vec<String>> {
    let mut words = split(line)?;
    if words.first().is_some_and(|first| first.eq_ignore_ascii_case("tabwire")) {
        words.remove(0);
    }
    // Spreadsheets and phones start a line with a capital.
    if let Some(verb) = words.first_mut().filter(|word| word.chars().all(char::is_alphabetic)) {
        verb.make_ascii_lowercase();
    }
    Ok(words)
}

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
        let inside = cell.strip_circumfix('"', '"');
        match inside.filter(|inside| !inside.replace("\"\"", "").contains('"')) {
            Some(inside) => inside.replace("\"\"", "\"").into(),
            None if cell.trim_matches([',', ';']).is_empty() => "".into(),
            None => cell.into(),
        }
    };
    rows().map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_hash_is_not_a_comment() {
        assert_eq!(split("click #save").unwrap(), ["click", "#save"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn quoted_words_split_back(words in prop::collection::vec(r#"[a #'"\\$é\n]{0,6}"#, 0..5)) {
            prop_assert_eq!(split(&shell_words::join(&words)).unwrap(), words);
        }
    }
}
