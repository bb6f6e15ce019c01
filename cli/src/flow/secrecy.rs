//! The secrets in a line that only its command gives away, such as a password written out.

use super::variables::holds_one_of;
use crate::arguments::Verb;
use tabwire_devtools::mask::{self, MASK};
use tabwire_protocol::commands::fields::{Fields, Fill, Type};
use tabwire_protocol::word::{Piece, Word};
use tabwire_protocol::{Command, Target};

/// The texts that the command puts into fields whose targets are named like secrets.
pub fn entered(verb: &Verb) -> Vec<String> {
    let Verb::Browser(Command::Fields(command)) = verb else { return Vec::new() };
    let entries: Vec<(&Target, &str)> = match command {
        Fields::Fill(Fill { target, input }) | Fields::Type(Type { target, input }) => {
            vec![(target, input.as_str())]
        }
        Fields::Form(form) => form.fields.iter().map(|it| (&it.target, &*it.value)).collect(),
        _ => Vec::new(),
    };
    let is_secret = |(target, text): &(&Target, &str)| {
        !text.is_empty() && mask::is_secret_name(&target.to_string())
    };
    entries.into_iter().filter(is_secret).map(|(_, text)| text.to_owned()).collect()
}

/// The word without the secrets that are written out in it.
pub fn masked(word: &Word, entered: &[String]) -> Word {
    if let Some(text) = word.as_text().filter(|text| holds_one_of(text, entered)) {
        let label =
            text.split_inclusive('=').next().filter(|_| !entered.iter().any(|it| it == text));
        return format!("{}{MASK}", label.unwrap_or_default()).as_str().into();
    }
    let masked = |piece: &Piece| match piece {
        Piece::Text(text) => Piece::Text(mask::text(text)),
        variable => variable.clone(),
    };
    word.pieces().iter().map(masked).collect()
}
