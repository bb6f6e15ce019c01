//! The pseudo-classes that agents write and browsers lack: `:visible` and `:contains()`.
//!
//! A selector that has one is cut into steps, each of which is plain CSS and a list of tests.

use crate::target::{Wording, quoted};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The combinator that leads here from the step before.
    pub after: char,
    pub css: String,
    pub tests: Vec<Test>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Test {
    /// The text to hold, or else the test is for being visible.
    pub contains: Option<String>,
    /// False inside `:not()`.
    pub wanted: bool,
}

/// The characters, with their offsets, that are not escaped, quoted or inside brackets.
pub(crate) fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut resume) = (0_usize, 0);
    text.char_indices().filter(move |&(at, character)| {
        match character {
            _ if at < resume => {}
            '\\' => resume = at + 2,
            // An apostrophe within a word opens nothing.
            '"' | '\'' if !text[..at].ends_with(char::is_alphanumeric) => {
                resume = text.len() - quoted(&text[at..]).map_or(0, |(_, rest)| rest.len());
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// The steps of each selector in a list. Plain CSS stays whole, as one step.
pub fn steps(list: &str) -> Vec<Vec<Step>> {
    let step = |after| Step { after, css: String::new(), tests: Vec::new() };
    let is_mark = |c: char| c.is_whitespace() || ":,>+~".contains(c);
    let mut cuts: Vec<_> =
        outside_brackets(list).filter(|(_, c)| is_mark(*c)).map(|c| c.0).collect();
    cuts.insert(0, 0);
    cuts.push(list.len());

    let mut selectors = Vec::new();
    let (mut selector, mut current) = (Vec::new(), step(' '));
    for mut piece in cuts.windows(2).map(|cut| &list[cut[0]..cut[1]]) {
        if let Some(mark) = piece.chars().next().filter(|c| is_mark(*c) && *c != ':') {
            piece = &piece[mark.len_utf8()..];
            if !current.css.is_empty() {
                selector.push(std::mem::replace(&mut current, step(' ')));
            }
            match mark {
                ',' => selectors.push(std::mem::take(&mut selector)),
                '>' | '+' | '~' => current.after = mark,
                _ => {}
            }
        }
        if let Some((test, rest)) = test_at(piece) {
            current.tests.push(test);
            current.css += if current.css.is_empty() { "*" } else { "" };
            piece = rest;
        }
        current.css += piece;
    }
    // A combinator that leads nowhere leaves an empty step, for the browser to refuse.
    selector.extend((!current.css.is_empty() || current.after != ' ').then_some(current));
    selectors.push(selector);

    let has_tests = selectors.iter().flatten().any(|step| !step.tests.is_empty());
    if has_tests { selectors } else { vec![vec![Step { css: list.to_owned(), ..step(' ') }]] }
}

/// The test that `text` starts with, and what follows it.
fn test_at(text: &str) -> Option<(Test, &str)> {
    let negated = text.strip_prefix(":not(");
    let text = negated.unwrap_or(text);
    let (contains, rest) = if let Some(rest) = text.strip_prefix(":visible") {
        (None, rest)
    } else {
        let inside = text.strip_prefix(":contains(").or(text.strip_prefix(":has-text("))?;
        let bare = || inside.find(')').map(|end| (inside[..end].to_owned(), &inside[end..]));
        let (words, rest) = quoted(inside.trim_start()).or_else(bare)?;
        (Some(Wording::new(&words, false).text), rest.trim_start().strip_prefix(')')?)
    };
    let rest = if negated.is_some() { rest.strip_prefix(')')? } else { rest };
    let has_ended = rest.is_empty() || rest.starts_with(['.', '#', '[']);
    has_ended.then_some((Test { contains, wanted: negated.is_none() }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn written(list: &str) -> String {
        let test = |test: &Test| {
            let not = if test.wanted { "" } else { "not " };
            format!("{{{not}{}}}", test.contains.as_deref().unwrap_or("visible"))
        };
        let step = |s: &Step| {
            format!("({}){}{}", s.after, s.css, String::from_iter(s.tests.iter().map(test)))
        };
        steps(list)
            .iter()
            .map(|steps| String::from_iter(steps.iter().map(step)))
            .collect::<Vec<_>>()
            .join(",")
    }

    #[test]
    fn cuts_only_a_selector_that_needs_it() {
        for (list, expected) in [
            (
                "a > b, [title=':visible'] c:focus-visible",
                "( )a > b, [title=':visible'] c:focus-visible",
            ),
            (
                "tr:contains(Lima) > td  button:visible.edit",
                "( )tr{Lima}(>)td( )button.edit{visible}",
            ),
            ("dt:contains('a, (b)')+dd, :visible", "( )dt{a, (b)}(+)dd,( )*{visible}"),
            ("li:not(:contains(Don't)):nth-child(2n + 1)", "( )li:nth-child(2n + 1){not Don't}"),
            (r"#a\:b:not(:visible) >", r"( )#a\:b{not visible}(>)"),
        ] {
            assert_eq!(written(list), expected);
        }
    }

    proptest! {
        #[test]
        fn no_text_breaks_the_parser(list in r#"(:visible|:contains\(|:not\(|[a"'\\()\[\],>é\u{a0} ]){0,12}"#) {
            prop_assert!(!steps(&list).is_empty());
        }
    }
}
