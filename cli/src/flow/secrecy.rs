//! The secrets in a line that only its command gives away, such as a password written out.

use super::variables::holds_one_of;
use crate::{arguments::Verb, tools::Tool};
use tabwire_devtools::mask::{self, MASK};
use tabwire_protocol::commands::emulation::{Emulation, Set};
use tabwire_protocol::commands::fields::{Fields, Fill, Type};
use tabwire_protocol::word::{Piece, Word};
use tabwire_protocol::{Command, Target};

/// The texts that the command gives as a password, or puts into fields that are named like secrets.
pub fn entered(verb: &Verb) -> Vec<String> {
    match verb {
        Verb::Browser(command) => entered_by(command),
        Verb::Tool(Tool::Find(find)) => find.command().map_or_default(|it| entered_by(&it)),
        Verb::Tool(_) => Vec::new(),
    }
}

fn entered_by(command: &Command) -> Vec<String> {
    let is_secret = |target: &Target| mask::is_secret_name(&target.to_string());
    let texts = match command {
        Command::Fields(
            Fields::Fill(Fill { target, input }) | Fields::Type(Type { target, input }),
        ) if is_secret(target) => vec![input.as_str()],
        Command::Fields(Fields::Form(form)) => {
            form.fields.iter().filter(|it| is_secret(&it.target)).map(|it| &*it.value).collect()
        }
        Command::Emulation(Emulation::Set(Set::Credentials { password, .. })) => {
            vec![password.as_str()]
        }
        _ => Vec::new(),
    };
    texts.into_iter().filter(|text| !text.is_empty()).map(str::to_owned).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{Parsed, parse};

    #[test]
    fn a_password_is_known_however_the_line_gives_it() {
        for (line, secrets) in [
            ("fill label=Password Zq1", &["Zq1"][..]),
            ("form Name=Ada Password=Zq1", &["Zq1"]),
            ("find label Password fill Zq1", &["Zq1"]),
            ("set credentials admin Zq1", &["Zq1"]),
            ("set credentials admin --env PASSWORD", &[]),
            ("find label Name fill Ada", &[]),
        ] {
            let words: Vec<_> = line.split(' ').collect();
            let Ok(Parsed::Run(invocation)) = parse(&words) else { panic!("{line}") };
            assert_eq!(entered(&invocation.verb), secrets, "{line}");
        }
    }
}
