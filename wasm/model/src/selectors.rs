//! Targets that should still name an element after its page is loaded again.

use serde::Deserialize;
use std::collections::BTreeMap;
use tabwire_protocol::{Target, Wording};

/// An element, or one that it is inside.
#[derive(Debug, Deserialize)]
pub struct PathStep {
    tag: String,
    id: String,
    /// Its place among its siblings of the same tag, from 1, if it has any.
    position: Option<u32>,
}

/// The targets to try, the most lasting first. `path` goes from the element outwards.
pub fn candidates(
    attributes: &BTreeMap<String, String>,
    by_role: Option<Target>,
    path: &[PathStep],
) -> Vec<Target> {
    let attribute = |name| attributes.get(name).filter(|value| !value.trim().is_empty());
    let test_id =
        attribute("data-testid").and_then(|id| Target::by("testid", Wording::new(id, true)));
    let id = attribute("id").filter(|id| is_chosen(id)).map(|id| format!("#{id}"));
    let name = attribute("name").filter(|name| is_chosen(name)).zip(path.first());
    let name = name.map(|(name, own)| format!("{}[name={name}]", own.tag));
    let own = test_id.into_iter().chain(id.into_iter().chain(name).map(Target::Css));
    own.chain(by_role).chain([Target::Css(css_path(path))]).collect()
}

/// Whether a person seems to have chosen it. Frameworks number theirs, or hash them.
fn is_chosen(name: &str) -> bool {
    let stem = name.trim_suffix(|last: char| last.is_ascii_digit());
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_plain = stem.chars().all(|c| is_letter(c) || "-_".contains(c));
    is_plain && stem.starts_with(is_letter) && stem.ends_with(is_letter)
}

/// From the nearest element with a lasting id.
fn css_path(path: &[PathStep]) -> String {
    let mut steps = Vec::new();
    for (depth, PathStep { tag, id, position }) in path.iter().enumerate() {
        if depth > 0 && is_chosen(id) {
            steps.push(format!("#{id}"));
            break;
        }
        steps.push(
            position.map_or(tag.clone(), |position| format!("{tag}:nth-of-type({position})")),
        );
        if tag == "body" {
            break;
        }
    }
    steps.reverse();
    steps.join(" > ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_chosen_names_from_generated_ones() {
        assert!(["q", "save-draft", "address2", "user_email"].into_iter().all(is_chosen));
        assert!(
            !["", ":r1:", "ember123", "mui-5", "_r_a_", "a8f3c", "x y", "a]b"]
                .into_iter()
                .any(is_chosen)
        );
    }
}
