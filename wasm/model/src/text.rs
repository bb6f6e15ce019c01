//! Makes a page's text safe to print.

/// What becomes of a character that is not plain text.
enum Odd {
    Space,
    Dropped,
}

fn oddness(c: char) -> Option<Odd> {
    match c {
        // Soft hyphens, zero-width marks, the controls of direction, and icon fonts' glyphs. The
        // joiners stay, as emoji and some scripts are spelled with them.
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => {
            Some(Odd::Dropped)
        }
        '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e000}'..='\u{f8ff}' => Some(Odd::Dropped),
        // Tags are unseen copies of ASCII, which can carry words to a model past its user.
        '\u{e0000}'..='\u{e007f}' => Some(Odd::Dropped),
        c if c.is_whitespace() => Some(Odd::Space),
        c if c.is_control() => Some(Odd::Dropped),
        _ => None,
    }
}

/// Whether the text surely needs no cleaning, judged by the first byte of each character.
fn is_plain(text: &str) -> bool {
    let is_odd =
        |byte: u8| byte < 0x20 || matches!(byte, 0x7f | 0xc2 | 0xe1..=0xe3 | 0xee | 0xef | 0xf3);
    let mut before = 0;
    text.bytes()
        .all(|byte| !is_odd(byte) && (std::mem::replace(&mut before, byte), byte) != (b' ', b' '))
}

/// Appends `text` on one line, with each run of white space as one space.
pub(crate) fn push_collapsed(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.push_str(text);
    }
    let mut after_space = false;
    for c in text.chars() {
        match oddness(c) {
            None => out.push(c),
            Some(Odd::Space) if !after_space => out.push(' '),
            Some(_) => continue,
        }
        after_space = out.ends_with(' ');
    }
}

/// Appends `text` with its lines, tabs and runs of spaces.
pub(crate) fn push_verbatim(out: &mut String, text: &str) {
    for c in text.chars() {
        match oddness(c) {
            Some(Odd::Dropped) => {}
            Some(Odd::Space) if c == '\r' => {}
            Some(Odd::Space) if !matches!(c, '\n' | '\t') => out.push(' '),
            _ => out.push(c),
        }
    }
}

/// The text on one line, with no space at its ends. Names are compared in this form.
pub fn tidy(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_collapsed(&mut out, text.trim());
    if out.starts_with(' ') || out.ends_with(' ') { out.trim().to_owned() } else { out }
}

pub(crate) fn verbatim(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_verbatim(&mut out, text);
    out
}

/// Appends text in which nothing can pass for a ref.
pub(crate) fn push_escaped(out: &mut String, text: &str) {
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        let forges = match byte {
            b'[' => text[at..].starts_with("[ref="),
            b']' => text[at..].starts_with("](@"),
            _ => false,
        };
        if forges {
            out.push_str(&text[written..at]);
            out.push('\\');
            written = at;
        }
    }
    out.push_str(&text[written..]);
}

/// Appends text with a backslash before each `special`.
pub(crate) fn push_guarding(out: &mut String, text: &str, special: char) {
    for (index, part) in text.split(special).enumerate() {
        if index > 0 {
            out.extend(['\\', special]);
        }
        out.push_str(part);
    }
}

pub(crate) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_guarding(out, text, '"');
    out.push('"');
}

/// A label as a snapshot prints it, back in the form that names have.
pub fn unescape(printed: &str) -> String {
    let escapes = [("\\[ref=", "[ref="), ("\\](@", "](@"), ("\\\"", "\""), ("\\|", "|")];
    tidy(&escapes.iter().fold(printed.to_owned(), |text, (from, to)| text.replace(from, to)))
}

pub(crate) fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}
