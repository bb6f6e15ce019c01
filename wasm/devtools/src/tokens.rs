//! Puts variables in place of the secrets in a URL.

use crate::mask;
use percent_encoding::percent_decode_str;
use tabwire_protocol::word::{Piece, Word};

/// A long part of a path that comes after one of these is a key to something.
const BEFORE_A_KEY: [&str; 9] =
    ["token", "reset", "verif", "confirm", "invit", "magic", "activat", "unsubscribe", "secret"];
const SHORTEST_KEY: usize = 16;

/// `variable` is given what a secret is called and what it is, and names its variable.
pub fn without_tokens(url: &str, mut variable: impl FnMut(&str, &str) -> String) -> Word {
    let mut pieces = Vec::new();
    let mut keep = |part: &str, secret: Option<(&str, std::ops::Range<usize>)>| {
        let Some((called, at)) = secret else { return pieces.push(Piece::Text(part.to_owned())) };
        let name = variable(called, &percent_decode_str(&part[at.clone()]).decode_utf8_lossy());
        let [before, after] = [&part[..at.start], &part[at.end..]].map(str::to_owned);
        pieces.extend([Piece::Text(before), Piece::Variable(name), Piece::Text(after)]);
    };
    let (path, query) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let mut follows_a_sign = false;
    for (index, part) in path.split_inclusive('/').enumerate() {
        let bare = part.trim_end_matches('/');
        // A login is in the first part, or in the one after `scheme://`.
        let password = bare
            .rfind('@')
            .filter(|_| index <= 2)
            .and_then(|at| Some(("password", bare[..at].find(':')? + 1..at)));
        let is_key = follows_a_sign && is_opaque(bare) || mask::text(bare) != bare;
        keep(part, password.or(is_key.then_some(("token", 0..bare.len()))));
        follows_a_sign |= BEFORE_A_KEY.iter().any(|sign| bare.to_ascii_lowercase().contains(sign));
    }
    for part in query.split_inclusive(['?', '&', '#']) {
        let bare = part.trim_end_matches(['?', '&', '#']);
        let is_clean = |text: &str| mask::text(text) == text;
        let secret = match bare.split_once('=').filter(|(name, _)| is_clean(name)) {
            Some((name, _)) => (name, name.len() + 1..bare.len()),
            None => ("token", 0..bare.len()),
        };
        keep(part, (!is_clean(bare)).then_some(secret));
    }
    pieces.into_iter().collect()
}

/// Words with hyphens between them are a page's name.
fn is_opaque(part: &str) -> bool {
    let is_mixed = |run: &str| {
        run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    part.len() >= SHORTEST_KEY
        && part.split(['-', '_', '.']).any(|run| run.len() > 5 && is_mixed(run))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn written(url: &str) -> String {
        without_tokens(url, |called, _| called.to_uppercase()).to_string()
    }

    #[test]
    fn each_token_becomes_a_variable() {
        for (url, expected) in [
            (
                "https://a.test/x?q=lamp&api_key=k1#page=2",
                "https://a.test/x?q=lamp&api_key=${API_KEY}#page=2",
            ),
            (
                "https://ada:pw@a.test:8/#access_token=t",
                "https://ada:${PASSWORD}@a.test:8/#access_token=${ACCESS_TOKEN}",
            ),
            ("a.test/reset/9f8a7b6c5d4e3f2a1b/", "a.test/reset/${TOKEN}/"),
            ("a.test/?next=%2Fin%3Ftoken%3Dt", "a.test/?next=${NEXT}"),
            ("a.test/in/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "a.test/in/${TOKEN}"),
        ] {
            assert_eq!(written(url), expected);
        }
        for harmless in ["a.test/d/9f8a7b6c5d4e3f2a1b?token=", "a.test/reset/how-to-reset-a-router"]
        {
            assert_eq!(written(harmless), harmless);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_values_put_back_give_the_url(url in "(://|token=|reset/|[aé1:@/?&#=]){0,16}") {
            let mut values = Vec::new();
            let word = without_tokens(&url, |_, value| {
                values.push(value.to_owned());
                "V".to_owned()
            });
            let mut values = values.into_iter();
            prop_assert_eq!(word.filled(|_, _| Ok(values.next().unwrap())).unwrap(), url);
        }
    }
}
