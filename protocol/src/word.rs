//! The words of a flow: text with variables in it, and how a secret's name takes its place.

use crate::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Starts the name of each variable that stands for a secret in a saved flow.
pub const SAVED_SECRET: &str = "FLOW_";

/// A shorter secret is likely to be a part of other words by chance.
const TELLING_CHARS: usize = 4;
/// Messages cut long text short. This much of a secret's start still counts as the secret.
const TELLING_START: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Variable(String),
}

/// One argument. It is written with `${NAME}` for a variable, `${$}` for a dollar sign that would
/// pass for one, and `${U+000A}` for a character that a line cannot hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Word(Vec<Piece>);

impl Word {
    pub fn variable(name: &str) -> Self {
        Self(vec![Piece::Variable(name.to_owned())])
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// Its text, if it has no variable.
    pub fn as_text(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Variable(name) => Some(name.as_str()),
            Piece::Text(_) => None,
        })
    }

    /// Its text, with what `value` gives for each variable and the text that comes before it.
    pub fn filled(&self, mut value: impl FnMut(&str, &str) -> Result<String>) -> Result<String> {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled += text,
                Piece::Variable(name) => filled += &value(name, &filled)?,
            }
        }
        Ok(filled)
    }

    /// The same word, with a variable wherever its text holds one of `secrets`.
    pub fn without(&self, secrets: &[Secret]) -> Self {
        let pieces = self.0.iter().flat_map(|piece| match piece {
            Piece::Text(text) => pieces_around(text, secrets),
            variable => vec![variable.clone()],
        });
        pieces.collect()
    }
}

impl FromIterator<Piece> for Word {
    fn from_iter<T: IntoIterator<Item = Piece>>(given: T) -> Self {
        let mut pieces = Vec::new();
        for piece in given {
            match (pieces.last_mut(), piece) {
                (_, Piece::Text(text)) if text.is_empty() => {}
                (Some(Piece::Text(before)), Piece::Text(text)) => *before += &text,
                (_, piece) => pieces.push(piece),
            }
        }
        Self(pieces)
    }
}

/// Text that is to stay as it is.
impl From<&str> for Word {
    fn from(text: &str) -> Self {
        [Piece::Text(text.to_owned())].into_iter().collect()
    }
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Whether `word` is what a shell would take for a variable and nothing more, such as `$USER`.
fn is_shell_variable(word: &str) -> bool {
    word.strip_prefix('$').is_some_and(is_variable_name)
}

impl FromStr for Word {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let hint = "Write a variable as ${NAME}, and a dollar sign that is only text as ${$}.";
        if is_shell_variable(written) {
            return Err(Error::new(Code::Usage, "a variable needs braces after its $", hint));
        }
        let (mut pieces, mut rest) = (Vec::new(), written);
        while let Some((text, opened)) = rest.split_once("${") {
            let malformed = || Error::new(Code::Usage, "a ${ does not start a variable", hint);
            let (inside, after) = opened.split_once('}').ok_or_else(malformed)?;
            let character = || {
                let number = u32::from_str_radix(inside.strip_prefix("U+")?, 16).ok()?;
                Some(Piece::Text(char::from_u32(number)?.into()))
            };
            let piece = match inside {
                "$" => Piece::Text("$".to_owned()),
                name if is_variable_name(name) => Piece::Variable(name.to_owned()),
                _ => character().ok_or_else(malformed)?,
            };
            pieces.extend([Piece::Text(text.to_owned()), piece]);
            rest = after;
        }
        Ok(pieces.into_iter().chain([Piece::Text(rest.to_owned())]).collect())
    }
}

/// Writes what `from_str` reads.
impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_unwritable = |c: char| c.is_control() || c.is_whitespace() && c != ' ';
        for piece in &self.0 {
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Variable(name) => {
                    write!(f, "${{{name}}}")?;
                    continue;
                }
            };
            for (at, c) in text.char_indices() {
                let rest = &text[at..];
                if rest.starts_with("${") || at == 0 && is_shell_variable(rest) {
                    f.write_str("${$}")?;
                } else if is_unwritable(c) {
                    write!(f, "${{U+{:04X}}}", u32::from(c))?;
                } else {
                    write!(f, "{c}")?;
                }
            }
        }
        Ok(())
    }
}

impl From<Word> for String {
    fn from(word: Word) -> Self {
        word.to_string()
    }
}

impl TryFrom<String> for Word {
    type Error = Error;

    fn try_from(written: String) -> Result<Self> {
        written.parse()
    }
}

/// A variable whose value must not be printed or kept.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub name: String,
    pub value: String,
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// `text` with `${NAME}` in place of each secret, however a URL, JSON or a message spells it.
pub fn mask(text: &str, secrets: &[Secret]) -> String {
    let shown = pieces_around(text, secrets).into_iter().map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Variable(name) => format!("${{{name}}}"),
    });
    shown.collect()
}

fn pieces_around(text: &str, secrets: &[Secret]) -> Vec<Piece> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in text.char_indices().take_while(|_| !secrets.is_empty()) {
        if at < start {
            continue;
        }
        let found = secrets.iter().filter_map(|secret| Some((secret.length_at(text, at)?, secret)));
        if let Some((length, secret)) = found.max_by_key(|(length, _)| *length) {
            pieces.push(Piece::Text(text[start..at].to_owned()));
            pieces.push(Piece::Variable(secret.name.clone()));
            start = at + length;
        }
    }
    pieces.push(Piece::Text(text[start..].to_owned()));
    pieces
}

impl Secret {
    /// How many bytes of `text`, from `at`, spell this secret.
    fn length_at(&self, text: &str, at: usize) -> Option<usize> {
        let (value, here) = (self.value.trim(), &text[at..]);
        // Each way is tried alone, since a secret may hold what another takes for an escape.
        let ways = [None, Some(b'%'), Some(b'\\'), Some(b'&')].into_iter();
        let rests = ways.filter_map(|escape| after_respelled(here, value, escape));
        let rest = rests.min_by_key(|rest| rest.len())?;
        let is_in_a_word = || {
            text[..at].ends_with(char::is_alphanumeric) || rest.starts_with(char::is_alphanumeric)
        };
        let is_chance = value.chars().nth(TELLING_CHARS - 1).is_none() && is_in_a_word();
        (!value.is_empty() && !is_chance).then_some(here.len() - rest.len())
    }
}

/// What follows `value` at the start of `text`, where it may be escaped, respaced or cut short.
fn after_respelled<'t>(mut text: &'t str, value: &str, escape: Option<u8>) -> Option<&'t str> {
    let mut after_space = false;
    for (count, c) in value.chars().enumerate() {
        text = match after_character(text, c, escape) {
            Some(rest) => rest,
            None if c.is_whitespace() && after_space => text,
            None if count >= TELLING_START && text.starts_with('…') => return Some(text),
            None => return None,
        };
        after_space = c.is_whitespace();
    }
    Some(text)
}

fn after_character(text: &str, c: char, escape: Option<u8>) -> Option<&str> {
    let escaped = match text.as_bytes().first()? {
        b' ' if c.is_whitespace() => return Some(&text[1..]),
        b'+' if c == ' ' && escape == Some(b'%') => return Some(&text[1..]),
        first if Some(*first) != escape => Vec::new(),
        b'%' => vec![c.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect()],
        b'\\' => vec![script_escape(c), c.escape_default().to_string(), format!("\\{c}")],
        b'&' => [('&', "&amp;"), ('"', "&quot;"), ('<', "&lt;"), ('>', "&gt;")]
            .into_iter()
            .filter(|(plain, _)| *plain == c)
            .map(|(_, entity)| entity.to_owned())
            .collect(),
        _ => Vec::new(),
    };
    let after = |form: &String| {
        let (start, rest) = text.split_at_checked(form.len())?;
        start.eq_ignore_ascii_case(form).then_some(rest)
    };
    escaped.iter().find_map(after).or_else(|| text.strip_prefix(c))
}

/// The character as any string in JavaScript may hold it.
pub fn script_escape(c: char) -> String {
    c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::inline;
    use proptest::prelude::*;

    fn secret(value: &str) -> [Secret; 1] {
        [Secret { name: "PW".into(), value: value.into() }]
    }

    #[test]
    fn only_braces_make_a_variable() {
        let filled = |written: &str| {
            written.parse::<Word>().and_then(|word| word.filled(|name, _| Ok(format!("<{name}>"))))
        };
        for (written, meant) in [
            ("$12.00 for pa$$word", "$12.00 for pa$$word"),
            ("$${price}/${A_1}", "$<price>/<A_1>"),
            ("`${$}{x}`${U+A}", "`${x}`\n"),
        ] {
            assert_eq!(filled(written).unwrap(), meant);
        }
        for written in ["$USER", "${", "${}", "${a b}", "${U+D800}", "${1}"] {
            assert_eq!(filled(written).unwrap_err().code, Code::Usage, "{written}");
        }
    }

    #[test]
    fn a_short_secret_is_masked_only_where_it_stands_alone() {
        assert_eq!(mask("e123 is \"123\"", &secret("123")), "e123 is \"${PW}\"");
        assert_eq!(mask("a b", &secret(" ")), "a b");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_word_reads_back(parts in prop::collection::vec((r"(\$|\{|\}|\$\{|U\+A|[a \n\r\x00é\u{2028}]){0,5}", any::<bool>()), 0..4)) {
            let pieces = parts.into_iter().flat_map(|(text, then_variable)| {
                [Piece::Text(text)].into_iter().chain(then_variable.then(|| Piece::Variable("v".into())))
            });
            let word: Word = pieces.collect();
            prop_assert!(!word.to_string().contains(char::is_control));
            prop_assert_eq!(word.to_string().parse(), Ok(word));
        }

        #[test]
        fn no_spelling_of_a_secret_is_left(value in "Z[ &\"<>%+/=é😀\\\\\n25]{2,12}Z") {
            let in_url = url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>();
            let in_script = value.chars().map(script_escape).collect::<String>();
            let in_json = serde_json::to_string(&value).unwrap();
            for spelled in [value.clone(), in_url, in_script, in_json, inline(&value, 10)] {
                let masked = mask(&format!("it was {spelled}."), &secret(&value));
                prop_assert!(!masked.contains('Z') && masked.contains("${PW}"), "{}", masked);
            }
        }
    }
}
