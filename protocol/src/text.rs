//! Small text rules that every layer shares.

use std::borrow::Cow;

/// Cuts `text` to at most `most` characters, marking the cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// A page's text as part of a one-line message: short, on one line, free of control characters,
/// and unable to pass for a ref.
pub fn inline(text: &str, most: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).take(most).collect::<Vec<_>>().join(" ");
    shorten(&line, most).replace("[ref=", "\\[ref=").replace("](@", "\\](@")
}

/// "1 tab", "2 tabs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text with each run of white space as one space, and none at the ends.
pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` holds `pattern`, or, if that has a `*`, matches it whole with `*` for anything.
pub fn matches_pattern(text: &str, pattern: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return text.contains(pattern) };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    let after = |text: &'_ str, part: &str| Some(text.find(part)? + part.len());
    between.is_some_and(|text| {
        middle.split('*').try_fold(0, |at, part| Some(at + after(&text[at..], part)?)).is_some()
    })
}
