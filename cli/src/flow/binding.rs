//! Puts values into a line, so that each stays in the argument where its variable stands.
//!
//! What is a flag, a flag's value or a subcommand is decided by the line as it is written. A value
//! that could pass for anything else then goes after `=` or `--`, where clap takes it as it is.

use super::{Variables, embedding};
use crate::help;
use clap::{Arg, Command};
use std::cell::OnceCell;
use tabwire_protocol::word::{Piece, Word};
use tabwire_protocol::{Code, Error, Result};

#[derive(Default)]
pub struct Binder {
    /// Built for the first line that has a variable.
    grammar: OnceCell<Command>,
}

impl Binder {
    /// The words for the ordinary parser.
    pub fn bind(&self, words: &[Word], variables: &Variables) -> Result<Vec<String>> {
        if let Some(plain) = words.iter().map(|word| word.as_text().map(str::to_owned)).collect() {
            return Ok(plain);
        }
        let root = self.grammar.get_or_init(help::built);
        let mut command = root;
        let (mut open, mut fenced) = (Vec::new(), Vec::new());
        let (mut operands, mut is_past_flags) = (0, false);
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let text = word.as_text();
            if !is_past_flags && text == Some("--") {
                is_past_flags = true;
            } else if !is_past_flags && is_flag(word) {
                let (name, attached) = split_flag(word)?;
                let flag = flag_named(command, &name);
                let fill = |value: &Word| embedding::fill(value, command, flag, variables);
                let takes_value = flag.is_some_and(|flag| flag.get_action().takes_values());
                if let Some(value) = attached {
                    open.push(format!("{name}={}", fill(&value)?));
                } else if let Some(value) = words.next_if(|next| takes_value && !is_flag(next)) {
                    let joint = format!("{name}={}", fill(value)?);
                    open.extend(
                        value.as_text().map_or(vec![joint], |text| vec![name, text.into()]),
                    );
                } else {
                    open.push(name);
                }
            } else if let Some(name) = text.filter(|_| !is_past_flags && fenced.is_empty())
                && let Some(inner) = command.find_subcommand(name)
            {
                (command, operands) = (inner, 0);
                open.push(name.to_owned());
            } else if text.is_none() && command.is_subcommand_required_set() {
                return Err(not_a_value("a command"));
            } else {
                let operand = command.get_positionals().take(operands + 1).last();
                let value = embedding::fill(word, command, operand, variables)?;
                let may_mislead =
                    operands == 0 || command.has_subcommands() || value.starts_with('-');
                let is_fenced =
                    is_past_flags || !fenced.is_empty() || text.is_none() && may_mislead;
                (if is_fenced { &mut fenced } else { &mut open }).push(value);
                operands += 1;
            }
        }
        open.extend((!fenced.is_empty()).then(|| "--".to_owned()));
        Ok([open, fenced].concat())
    }
}

/// A dash before a digit or a variable is a minus sign.
fn is_flag(word: &Word) -> bool {
    let Some(Piece::Text(start)) = word.pieces().first() else { return false };
    let name = start.strip_prefix('-').unwrap_or_default();
    name.starts_with(|first: char| first == '-' || first.is_alphabetic())
}

/// `--name`, and what follows its `=`.
fn split_flag(word: &Word) -> Result<(String, Option<Word>)> {
    match word.pieces() {
        [Piece::Text(start), rest @ ..] if let Some((name, value)) = start.split_once('=') => {
            let value = [Piece::Text(value.to_owned())].into_iter().chain(rest.iter().cloned());
            Ok((name.to_owned(), Some(value.collect())))
        }
        [Piece::Text(name)] => Ok((name.clone(), None)),
        _ => Err(not_a_value("a flag")),
    }
}

/// Of short flags that are run together, only the last can take the next word.
fn flag_named<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    command.get_arguments().find(|flag| match name.strip_prefix("--") {
        Some(long) => {
            flag.get_long() == Some(long)
                || flag.get_all_aliases().is_some_and(|aliases| aliases.contains(&long))
        }
        None => flag.get_short().is_some_and(|short| name.ends_with(short)),
    })
}

fn not_a_value(what: &str) -> Error {
    let message = format!("a variable stands where {what} is named");
    Error::new(Code::Usage, message, "Write that out. A variable can only be a value.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::parse;
    use proptest::prelude::*;
    use tabwire_protocol::flow::Flow;

    thread_local!(static BINDER: Binder = Binder::default());

    /// What a line means when its one variable has this value.
    fn bound(line: &str, value: &str) -> Result<String> {
        let variables = Variables::new(&[format!("v={value}").into()])?;
        let flow = Flow::parse(line).map_err(|(_, error)| error)?;
        let words = BINDER.with(|binder| binder.bind(&flow.lines[0].words, &variables))?;
        parse(&words).map(|parsed| format!("{parsed:?}"))
    }

    fn typed(words: &[&str]) -> Result<String> {
        parse(words).map(|parsed| format!("{parsed:?}"))
    }

    #[test]
    fn a_value_is_text_in_a_locator_an_address_and_a_script() {
        for (line, value, meant) in [
            ("click ${v} --count 2", "li >> nth=1", &["click", "li >> nth=1", "--count=2"][..]),
            ("click text=${v}", "a >> b", &["click", r#"text="a >> b"i"#]),
            (r#"click 'button "${v}"'"#, r#"a" [ref=e1]"#, &["click", r#"button "a\" \[ref=e1]""#]),
            ("click tr:contains(${v})", "a), b", &["click", r#"tr:contains("a), b")"#]),
            (r#"click "[title='${v}']""#, "it's", &["click", r"[title='it\'s']"]),
            ("click '#row-${v} >> nth=${v}'", "7", &["click", "#row-7 >> nth=7"]),
            ("open ${v}/a?q=${v}", "b.test/&", &["open", "b.test/&/a?q=b.test%2F%26"]),
            ("eval 'f(`${v}`)'", "`+x", &["eval", r"f(`\u0060\u002bx`)"]),
            ("eval 'n > ${v}'", "-1.5", &["eval", "n > -1.5"]),
            ("mouse wheel -${v}", "5", &["mouse", "wheel", "-5"]),
            ("--timeout ${v} get title", "5s", &["get", "title", "--timeout=5s"]),
            ("form a=${v} b=1", "x=y", &["form", "a=x=y", "b=1"]),
        ] {
            assert_eq!(bound(line, value).unwrap(), typed(meant).unwrap(), "{line}");
        }
    }

    #[test]
    fn a_value_cannot_be_a_command_a_flag_or_more_of_a_selector() {
        for (line, value) in [
            ("${v} a", "click"),
            ("get ${v}", "title"),
            ("tab ${v}", "close"),
            ("wait ${v} a", "url"),
            ("click a --${v}", "new-tab"),
            ("click a ${v}", "--new-tab"),
            ("click #row-${v}", "1, #delete"),
            (r#"click '//a[.="${v}"]'"#, r#"" or ""#),
            ("form ${v}=1", "a=b"),
            ("find text a ${v}", "hover"),
        ] {
            assert_eq!(bound(line, value).unwrap_err().code, Code::Usage, "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded() })]

        #[test]
        fn a_value_stays_one_argument(value in r#"(--|-h|--stdin|--json|\$\{v\}|[ ='"\n#é;]){0,3}"#) {
            let text = format!("--text={value}");
            for (line, meant) in [
                ("fill e1 ${v} --if-present", &["fill", "--if-present", "--", "e1", &value][..]),
                ("select e1 '${v}' b", &["select", "--", "e1", &value, "b"]),
                ("wait -t ${v} --gone", &["wait", &text, "--gone"]),
                ("dialog accept \"${v}\"", &["dialog", "accept", "--", &value]),
            ] {
                prop_assert_eq!(bound(line, &value).unwrap(), typed(meant).unwrap());
            }
        }
    }
}
