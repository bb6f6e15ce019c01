//! The text of a `::before` or an `::after`, from its computed `content`.

use crate::facts::Display;

/// Joins the strings of the value. Those after a slash are the alternative text, which wins.
pub(super) fn text(content: &str, display: Display) -> String {
    let mut out = String::new();
    let mut chars = content.chars().peekable();
    let (mut quoted, mut brackets) = (false, 0);
    while let Some(c) = chars.next() {
        let literal = match c {
            '"' => {
                quoted = !quoted;
                None
            }
            '\\' if chars.next_if(char::is_ascii_hexdigit).is_some() => {
                // Only control characters are written in hexadecimal, and a space ends the number.
                chars.find(|c| !c.is_ascii_hexdigit());
                Some(' ')
            }
            '\\' => chars.next(),
            _ if quoted => Some(c),
            _ => {
                brackets += i32::from(c == '(') - i32::from(c == ')');
                if c == '/' && brackets == 0 {
                    out.clear();
                }
                None
            }
        };
        // A string in brackets is an address or a counter's separator.
        out.extend(literal.filter(|_| brackets == 0));
    }
    if display == Display::Inline { out } else { format!(" {out} ") }
}
