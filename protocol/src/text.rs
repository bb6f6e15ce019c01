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
    without_refs(&shorten(&line, most))
}

/// A page's text as a block of a message: it keeps its lines, and each is indented.
pub fn indented(text: &str) -> String {
    let line =
        |line: &str| format!("  {}", line.replace(|c: char| c.is_control() && c != '\t', " "));
    without_refs(&text.lines().map(line).collect::<Vec<_>>().join("\n"))
}

fn without_refs(text: &str) -> String {
    text.replace("[ref=", "\\[ref=").replace("](@", "\\](@")
}

/// "1 tab", "2 tabs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text with each run of white space as one space, and none at the ends.
pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of a label or of a name in code, in lower case: `doSignOut.php` has four.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars() {
        if letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Where one of `terms` is among `words`. A term has no spaces, and may be written as two words.
pub fn find_term(words: &[String], terms: &[&str]) -> Option<usize> {
    (0..words.len()).find(|&at| {
        let next = words.get(at + 1).map_or("", String::as_str);
        let mut rests = terms.iter().filter_map(|term| term.strip_prefix(words[at].as_str()));
        rests.any(|rest| rest.is_empty() || rest == next)
    })
}

/// Whether `text` holds `pattern`, or, if that has a `*`, matches it whole with `*` for anything.
pub fn matches_pattern(text: &str, pattern: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return text.contains(pattern) };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_circumfix(first, last);
    let after = |text: &'_ str, part: &str| Some(text.find(part)? + part.len());
    between.is_some_and(|text| {
        middle.split('*').try_fold(0, |at, part| Some(at + after(&text[at..], part)?)).is_some()
    })
}

/// "12 bytes", "3.4 KB", "100.0 MB".
pub fn size(bytes: usize) -> String {
    match bytes {
        ..1024 => count(bytes, "byte"),
        1024..0x10_0000 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MB", bytes as f64 / 1024.0 / 1024.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Millis, address, keys::Chord};
    use proptest::prelude::*;

    #[test]
    fn a_pattern_with_a_star_must_match_the_whole() {
        let url = "https://shop.example/orders/7";
        for (pattern, matches) in [
            ("orders", true),
            ("**/orders/*", true),
            ("*/orders", false),
            ("h*s*7", true),
            ("*7*7", false),
        ] {
            assert_eq!(matches_pattern(url, pattern), matches, "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn inline_text_cannot_pass_for_ours(text in r"(\[ref=|\]\(@|[a \n\x1b\u{9b}é]){0,12}", most in 0..40usize) {
            let line = inline(&text, most);
            prop_assert!(!line.contains(char::is_control));
            let unescaped = line.replace("\\[ref=", "").replace("\\](@", "");
            prop_assert!(!unescaped.contains("[ref=") && !unescaped.contains("](@"));
        }

        #[test]
        fn what_people_type_is_parsed_or_refused(text in r"[a-cé+:/.0-9 @\[\]-]{0,12}") {
            if let Ok(span) = text.parse::<Millis>() {
                prop_assert_eq!(span.to_string().parse(), Ok(span));
            }
            if let Ok(chord) = text.parse::<Chord>() {
                prop_assert_eq!(chord.to_string().parse(), Ok(chord));
            }
            if let Ok(url) = address::parse(&text) {
                prop_assert!(!url.scheme().is_empty());
            }
        }
    }
}
