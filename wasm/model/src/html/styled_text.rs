//! Text as style sheets make it: generated, or in another case.

use crate::facts::{Display, Facts, Kind};
use std::borrow::Cow;

pub(super) fn shown<'a>(facts: &Facts<'a>, node: usize) -> Cow<'a, str> {
    let fact = &facts.nodes[node];
    if fact.kind == Kind::Generated {
        return generated(fact.word, fact.display).into();
    }
    match facts.parent(node).and_then(|parent| facts.attribute(parent, "text-transform")) {
        Some("uppercase") => fact.word.to_uppercase().into(),
        Some("lowercase") => fact.word.to_lowercase().into(),
        Some("capitalize") => fact.word.split_inclusive([' ', '-']).map(capitalised).collect(),
        _ => fact.word.into(),
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Joins the strings of a `content` value. Those after a slash are the alternative text, which wins.
fn generated(content: &str, display: Display) -> String {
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
