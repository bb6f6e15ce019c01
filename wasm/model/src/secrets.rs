//! Keeps what secret fields hold out of markup, attributes and properties.

use regex_lite::{Captures, Regex};
use serde::Deserialize;

/// A shorter secret, such as one digit of a code, is masked only in its own field: elsewhere the
/// same text is likelier to be chance.
const TELLING_LENGTH: usize = 4;

/// What stands for a secret, so that an agent still knows that the field is filled.
pub fn mask(secret: &str) -> String {
    mask_of_length(secret.chars().count())
}

pub(crate) fn mask_of_length(length: usize) -> String {
    match length {
        0 => String::new(),
        length => format!("<filled {length} chars>"),
    }
}

/// Whether an attribute or a property of this name may hold what a field does. `type="password"`
/// must not give away that the password is "password".
pub fn may_copy(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["value", "model", "text", "html"].iter().any(|part| name.contains(part))
}

#[derive(Debug, Deserialize)]
pub struct SecretField {
    /// Its outer HTML.
    markup: String,
    /// What it holds now, and what its markup says.
    values: Vec<String>,
}

/// The secret fields of one document.
#[derive(Debug, Default, Deserialize)]
pub struct Secrets(Vec<SecretField>);

impl Secrets {
    fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|field| &field.values).map(String::as_str)
    }

    /// Masks the value of an attribute or a property. Frameworks copy a field's value to both, on
    /// the field and on what wraps it.
    pub fn mask_named(&self, name: &str, value: &str, on_secret_field: bool) -> String {
        let name = name.to_ascii_lowercase();
        if name.ends_with("html") {
            return self.mask_markup(value);
        }
        let is_telling = on_secret_field || value.chars().count() >= TELLING_LENGTH;
        let is_secret =
            may_copy(&name) && is_telling && self.values().any(|secret| secret == value);
        if is_secret { mask(value) } else { value.to_owned() }
    }

    pub fn mask_markup(&self, markup: &str) -> String {
        let mut markup = markup.to_owned();
        for field in self.0.iter().filter(|field| field.values.iter().any(|v| !v.is_empty())) {
            let mut masked = self.mask_attributes(&field.markup, true);
            // A text area's or an editor's content is its value.
            if let (Some(opened), Some(closing)) = (masked.find('>'), masked.rfind("</"))
                && opened < closing
            {
                masked.replace_range(opened + 1..closing, &escape(&mask(&field.values[1])));
            }
            markup = markup.replace(&field.markup, &masked);
        }
        if self.0.is_empty() { markup } else { self.mask_attributes(&markup, false) }
    }

    fn mask_attributes(&self, markup: &str, on_secret_field: bool) -> String {
        let attribute = Regex::new(r#" ([\w:-]+)="([^"]*)""#).expect("a valid pattern");
        let masked = attribute.replace_all(markup, |found: &Captures| {
            let secret = self.values().find(|secret| escape(secret) == found[2]);
            let shown = secret.map(|secret| self.mask_named(&found[1], secret, on_secret_field));
            shown.map_or(found[0].to_owned(), |shown| {
                format!(" {}=\"{}\"", &found[1], escape(&shown))
            })
        });
        masked.into_owned()
    }
}

/// As a browser writes an attribute's value.
fn escape(text: &str) -> String {
    let marks =
        [('&', "&amp;"), ('"', "&quot;"), ('<', "&lt;"), ('>', "&gt;"), ('\u{a0}', "&nbsp;")];
    marks.iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(*mark, entity))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn field(secret: &str) -> Secrets {
        let markup = format!(r#"<input type="password" value="{}">"#, escape(secret));
        Secrets(vec![SecretField { markup, values: vec![secret.to_owned(); 2] }])
    }

    #[test]
    fn a_common_secret_is_masked_only_where_it_is_the_secret() {
        for secret in ["1", "password"] {
            let secrets = field(secret);
            let masked = secrets.mask_markup(&format!(r#"<li value="1">{}"#, secrets.0[0].markup));
            let mask = escape(&mask(secret));
            assert_eq!(masked, format!(r#"<li value="1"><input type="password" value="{mask}">"#));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_copy_of_a_secret_is_left(secret in "Z[&\"<> $é\u{a0}1]{2,8}Z") {
            let secrets = field(&secret);
            let page = format!(r#"<x-field data-value="{}">{}"#, escape(&secret), secrets.0[0].markup);
            prop_assert!(!secrets.mask_markup(&page).contains('Z'));
        }
    }
}
