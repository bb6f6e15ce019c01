//! The pseudo-classes that agents write and browsers lack: `:visible`, `:contains()` and `:expr()`.
//!
//! A selector that has one is cut into steps, each of which is plain CSS and a list of tests.

use crate::measures::Condition;
use crate::target::{Wording, quoted};
use serde::Serialize;

pub use crate::measures::EXPR_HINT;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    /// The combinator that leads here from the step before.
    pub after: char,
    pub css: String,
    pub tests: Vec<Test>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Test {
    /// The text to hold.
    pub contains: Option<String>,
    /// The size and place to have. With neither, the test is for being visible.
    pub measures: Option<Condition>,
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
    cut(list, |step| !step.tests.is_empty())
}

/// As [`steps`], from an element: a selector may start with a combinator or `:scope`, and one with
/// no steps is that element.
pub fn steps_from_element(list: &str) -> Vec<Vec<Step>> {
    if list.trim().is_empty() {
        return vec![Vec::new()];
    }
    let mut selectors = cut(list, |_| true);
    let is_relative = |step: &Step| step.after != ' ' || step.css == ":scope";
    if !selectors.iter().any(|steps| steps.first().is_some_and(is_relative)) {
        return steps(list);
    }
    for steps in &mut selectors {
        if steps.first().is_some_and(|step| step.css == ":scope" && step.tests.is_empty()) {
            steps.remove(0);
        }
    }
    selectors
}

fn cut(list: &str, needs_cutting: impl Fn(&Step) -> bool) -> Vec<Vec<Step>> {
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

    let is_cut = selectors.iter().flatten().any(needs_cutting);
    if is_cut { selectors } else { vec![vec![Step { css: list.to_owned(), ..step(' ') }]] }
}

/// The test that `text` starts with, and what follows it.
fn test_at(text: &str) -> Option<(Test, &str)> {
    let negated = text.strip_prefix(":not(");
    let text = negated.unwrap_or(text);
    let mut measures = None;
    let (contains, rest) = if let Some(rest) = text.strip_prefix(":visible") {
        (None, rest)
    } else if let Some(inside) = text.strip_prefix(":expr(") {
        let (condition, rest) = inside.split_once(')')?;
        measures = Some(Condition::parse(condition)?);
        (None, rest)
    } else {
        let inside = text.strip_prefix(":contains(").or(text.strip_prefix(":has-text("))?;
        let bare = || inside.find(')').map(|end| (inside[..end].to_owned(), &inside[end..]));
        let (words, rest) = quoted(inside.trim_start()).or_else(bare)?;
        (Some(Wording::new(&words, false).text), rest.trim_start().strip_prefix(')')?)
    };
    let rest = if negated.is_some() { rest.strip_prefix(')')? } else { rest };
    let has_ended = rest.is_empty() || rest.starts_with(['.', '#', '[']);
    has_ended.then_some((Test { contains, measures, wanted: negated.is_none() }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn written(selectors: &[Vec<Step>]) -> String {
        let test = |test: &Test| {
            let not = if test.wanted { "" } else { "not " };
            let kind = if test.measures.is_some() { "measures" } else { "visible" };
            format!("{{{not}{}}}", test.contains.as_deref().unwrap_or(kind))
        };
        let step = |s: &Step| {
            format!("({}){}{}", s.after, s.css, String::from_iter(s.tests.iter().map(test)))
        };
        selectors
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
            ("a:expr(width > 4) > b:not(:expr(top<1))", "( )a{measures}(>)b{not measures}"),
            ("img:expr(alert(1))", "( )img:expr(alert(1))"),
        ] {
            assert_eq!(written(&steps(list)), expected);
        }
    }

    #[test]
    fn a_selector_may_lead_on_from_an_element() {
        for (list, expected) in [
            (" ", ""),
            (":scope", ""),
            ("h2 > a", "( )h2 > a"),
            ("+ tr .score", "(+)tr( ).score"),
            (":scope > td, a", "(>)td,( )a"),
        ] {
            assert_eq!(written(&steps_from_element(list)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_breaks_the_parser(list in r#"(:visible|:contains\(|:expr\(|top>1|:not\(|[a"'\\()\[\],>é\u{a0} ]){0,12}"#) {
            prop_assert!(!steps(&list).is_empty());
        }
    }
}
