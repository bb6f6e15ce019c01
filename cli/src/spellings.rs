//! Other tools' spellings of commands that mean the same. They are only tried on words that did
//! not parse, so they cost an ordinary command nothing and can never change what one means.

use clap::Command;
use std::ffi::OsString;

const SPELLINGS: &[(&str, &str)] = &[
    ("refresh", "reload"),
    ("double-click", "dblclick"),
    ("scroll-into-view", "scrollintoview"),
    ("select-option", "select"),
    ("press-key", "press"),
    ("mousemove", "mouse move"),
    ("mousedown", "mouse down"),
    ("mouseup", "mouse up"),
    ("evaluate", "eval"),
    ("title", "get title"),
    ("url", "get url"),
    ("tab-select", "tab"),
    ("tab select", "tab"),
    ("tab switch", "tab"),
    ("wait url", "wait --url"),
    ("wait text", "wait --text"),
    ("wait load", "wait --load"),
    ("wait fn", "wait --fn"),
    ("wait function", "wait --fn"),
    ("wait selector", "wait"),
    ("wait element", "wait"),
    ("wait time", "wait"),
];

/// The words in tabwire's own spelling, if they are in another's.
pub fn respell(grammar: &Command, words: &[OsString]) -> Option<Vec<OsString>> {
    let (flags, line) = words.split_at_checked(verb_position(grammar, words)?)?;
    let listed = SPELLINGS.iter().find_map(|(theirs, ours)| {
        let (start, rest) = line.split_at_checked(theirs.split(' ').count())?;
        start.iter().eq(theirs.split(' ')).then(|| ((*ours).to_owned(), rest))
    });
    let (ours, rest) =
        listed.or_else(|| Some((unhyphenated(grammar, line.first()?)?, &line[1..])))?;
    let ours: Vec<_> = ours.split(' ').map(OsString::from).collect();
    Some([flags, &ours, rest].concat())
}

/// `tab-list` for `tab list`, and so for every command that has subcommands.
fn unhyphenated(grammar: &Command, verb: &OsString) -> Option<String> {
    let (verb, action) = verb.to_str()?.split_once('-')?;
    let mut command = grammar.find_subcommand(verb)?.clone();
    command.build();
    command.find_subcommand(action).map(|_| format!("{verb} {action}"))
}

fn verb_position(grammar: &Command, words: &[OsString]) -> Option<usize> {
    let mut position = 0;
    while let Some(long) = words.get(position)?.to_str()?.strip_prefix("--") {
        let flag = grammar.get_arguments().find(|flag| flag.get_long() == Some(long));
        position += 1 + usize::from(flag.is_some_and(|flag| flag.get_action().takes_values()));
    }
    Some(position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::parse;
    use tabwire_protocol::lines::split;

    fn meaning(line: &str) -> String {
        format!("{:?}", parse(&split(line).unwrap()))
    }

    #[test]
    fn other_spellings_mean_the_same() {
        for (theirs, ours) in [
            ("go-back", "back"),
            ("--session url --json tab-list", "--session url --json tab list"),
            ("--timeout=5s dialog-accept yes", "--timeout 5s dialog accept yes"),
            ("tab-select t2", "tab t2"),
            ("wait url '*/done'", "wait --url '*/done'"),
            ("wait load networkidle", "wait --load networkidle"),
            ("mousemove 1 2", "mouse move 1 2"),
        ] {
            assert!(meaning(ours).starts_with("Ok"), "{ours}");
            assert_eq!(meaning(theirs), meaning(ours));
        }
        for (theirs, ours) in SPELLINGS {
            let verb = ours.split(' ').next().unwrap();
            assert!(meaning(&format!("{verb} --help")).starts_with("Ok"), "{theirs}");
        }
    }

    #[test]
    fn a_tab_is_never_named_by_its_position() {
        assert!(meaning("tab-close 1").contains("such as t5"));
    }
}
