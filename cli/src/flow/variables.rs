//! Where a flow's variables get their values, and which of them are secrets.

use std::collections::BTreeMap;
use std::{env, fmt};
use tabwire_devtools::mask;
use tabwire_protocol::word::{Piece, SAVED_SECRET, Secret, Word, is_variable_name};
use tabwire_protocol::{Code, Error, Result};

/// The text after `--var`. It is taken apart later, since clap would quote it in an error.
#[derive(Clone)]
pub struct Assignment(String);

impl From<String> for Assignment {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NAME=VALUE")
    }
}

#[derive(Default)]
pub struct Variables {
    values: BTreeMap<String, String>,
    secrets: Vec<Secret>,
}

impl Variables {
    pub fn new(given: &[Assignment]) -> Result<Self> {
        let mut variables = Self::default();
        // The last value of a name is the one that counts.
        for Assignment(text) in given.iter().rev() {
            let parts = text.split_once('=').filter(|(name, _)| is_variable_name(name));
            let (name, value) = parts.ok_or_else(|| {
                let hint = "A name is letters, digits, _ and -, as in --var order=1041.";
                Error::new(Code::Usage, "--var takes NAME=VALUE", hint)
            })?;
            let is_secret = name.starts_with(SAVED_SECRET)
                || name.split(['_', '-']).any(|word| word.eq_ignore_ascii_case("pw"))
                || mask::text(text) != *text;
            variables.set(name, value, is_secret);
        }
        Ok(variables)
    }

    fn set(&mut self, name: &str, value: &str, is_secret: bool) {
        if !self.values.contains_key(name) {
            self.values.insert(name.to_owned(), value.to_owned());
            self.secrets
                .extend(is_secret.then(|| Secret { name: name.into(), value: value.into() }));
        }
    }

    /// Finds a value for `name`, in the environment if `--var` gave none.
    pub fn require(&mut self, name: &str) -> Result<&str> {
        if let Ok(value) = env::var(name) {
            self.set(name, &value, true);
        }
        self.get(name)
    }

    /// As [`Variables::require`], for a name that `--env` says is a secret's.
    pub fn require_secret(&mut self, name: &str) -> Result<String> {
        let value = self.require(name)?.to_owned();
        if self.secret(name).is_none() {
            self.secrets.push(Secret { name: name.to_owned(), value: value.clone() });
        }
        Ok(value)
    }

    /// Makes a secret of each variable that `word` uses as one: as a token in a URL, or as all or a
    /// part of the text that goes into a field for secrets.
    pub fn learn_secrets(&mut self, word: &Word, entered: &[String]) -> Result<()> {
        if word.as_text().is_some() {
            return Ok(());
        }
        let filled = word.filled(|name, _| self.get(name).map(str::to_owned))?;
        let (masked, is_entered) = (mask::text(&filled), holds_one_of(&filled, entered));
        for name in word.variables() {
            if is_entered || !masked.contains(self.get(name)?) {
                self.require_secret(name)?;
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Result<&str> {
        self.values.get(name).map(String::as_str).ok_or_else(|| unset(&[name]))
    }

    /// Finds a value for each variable in `words`.
    pub fn require_all<'w>(&mut self, words: impl Iterator<Item = &'w Word>) -> Result<()> {
        let mut missing: Vec<_> = words.flat_map(Word::variables).collect();
        missing.sort_unstable();
        missing.dedup();
        missing.retain(|name| self.require(name).is_err());
        if missing.is_empty() { Ok(()) } else { Err(unset(&missing)) }
    }

    /// Refuses `$name` for a variable that has a value, which would be typed as it stands.
    pub fn check_braces(&self, word: &Word) -> Result<()> {
        let texts = word.pieces().iter().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text),
            Piece::Variable(_) => None,
        });
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let mut names = texts
            .flat_map(|text| text.split('$').skip(1))
            .filter_map(|rest| rest.split(ends_name).next());
        names.find(|name| self.values.contains_key(*name)).map_or(Ok(()), |name| {
            let hint = format!("Write ${{{name}}}.");
            Err(Error::new(Code::Usage, format!("${name} needs braces to be a variable"), hint))
        })
    }

    pub fn secret(&self, name: &str) -> Option<&Secret> {
        self.secrets.iter().find(|secret| secret.name == name)
    }

    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    /// The word with each value that may be shown.
    pub fn shown(&self, word: &Word) -> Word {
        let shown = |piece: &Piece| match piece {
            Piece::Variable(name) if self.secret(name).is_none() => {
                self.get(name).map_or_else(|_| piece.clone(), |value| Piece::Text(value.into()))
            }
            _ => piece.clone(),
        };
        word.pieces().iter().map(shown).collect()
    }
}

/// Whether `word` is one of the texts, or is `LABEL=` and one of them.
pub fn holds_one_of(word: &str, texts: &[String]) -> bool {
    let value = word.split_once('=').map(|(_, value)| value);
    texts.iter().any(|text| word == text || value == Some(text))
}

fn unset(names: &[&str]) -> Error {
    let message = match names {
        [name] => format!("the variable {name} is not set"),
        _ => format!("the variables {} are not set", names.join(", ")),
    };
    let hint = format!("Add --var {}=VALUE, or for a secret, export it.", names[0]);
    Error::new(Code::Usage, message, hint)
}
