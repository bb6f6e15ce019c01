//! Names the variables that stand for secrets.

use std::hash::{DefaultHasher, Hash, Hasher};
use tabwire_devtools::tokens::without_tokens;
use tabwire_protocol::word::{SAVED_SECRET, Secret, Word};

const LONGEST: usize = 32;
const MOST: usize = 1_000;

/// The names given so far, each with 16 bits of its secret's hash: enough to tell two secrets
/// apart, and too few to find one by. Those stay in memory.
#[derive(Default)]
pub struct Names(Vec<(String, Option<u16>)>);

impl Names {
    /// Keeps these names from being given to other secrets.
    pub fn taken<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(|name| (name.to_owned(), None)).collect())
    }

    /// A page chooses what its field is `called`. The prefix keeps it from choosing the name of
    /// some other secret in the environment, which a replay would then type into it.
    pub fn of(&mut self, called: &str, secret: impl Hash) -> String {
        let mut hasher = DefaultHasher::new();
        secret.hash(&mut hasher);
        let print = Some(hasher.finish() as u16);
        let words = called.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_uppercase();
        stem.truncate(LONGEST);
        let stem = format!("{SAVED_SECRET}{}", if stem.is_empty() { "SECRET" } else { &stem });
        let mut name = stem.clone();
        for number in 2.. {
            match self.0.iter().find(|(taken, _)| *taken == name) {
                Some((_, known)) if *known == print => return name,
                Some(_) => name = format!("{stem}_{number}"),
                None => break,
            }
        }
        if self.0.len() >= MOST {
            self.0.remove(0);
        }
        self.0.push((name.clone(), print));
        name
    }

    /// The address with a variable for each token. A running flow has named its own `secrets`.
    pub fn address(&mut self, url: &str, secrets: &[Secret]) -> Word {
        without_tokens(url, |called, value| self.unless_named(called, value, secrets))
    }

    pub fn unless_named(&mut self, called: &str, value: &str, secrets: &[Secret]) -> String {
        let named = secrets.iter().find(|secret| secret.value == value);
        named.map_or_else(|| self.of(called, value), |secret| secret.name.clone())
    }
}
