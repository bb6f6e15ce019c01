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
