//! Every command that the skill, the README and the docs show must parse.

use crate::arguments::parse;
use std::fs;
use std::path::{Path, PathBuf};
use tabwire_protocol::lines::split;

/// The commands in a page that do not parse, each with its line number.
fn faults(page: &str) -> Vec<String> {
    let (mut faults, mut fence, mut code) = (Vec::new(), None, String::new());
    for (number, line) in (1..).zip(page.lines()) {
        let mut report = |code: &str, is_whole| {
            let found = commands(code).into_iter().filter_map(|words| fault(words, is_whole));
            faults.extend(found.map(|fault| format!("{number}: {fault}")));
        };
        match (line.trim().strip_prefix("```"), fence) {
            (Some(language), None) => fence = Some(language),
            (Some(_), Some(_)) => fence = None,
            (None, Some("sh" | "bash" | "shell" | "console" | "")) => {
                code += line.trim_end_matches('\\');
                if !line.ends_with('\\') {
                    report(&std::mem::take(&mut code), true);
                }
            }
            (None, Some(_)) => {}
            (None, None) => line.split('`').skip(1).step_by(2).for_each(|span| report(span, false)),
        }
    }
    faults
}

/// The words after each `tabwire` that starts a command in a line of shell.
fn commands(line: &str) -> Vec<Vec<String>> {
    let line = line.split(" # ").next().unwrap_or_default();
    let words = split(line).unwrap_or_else(|_| line.split(' ').map(str::to_owned).collect());
    let ends_command = |word: &String| {
        ["$", "|", "<", ">", ">>", "&", "&&", "||", "2>&1"].contains(&word.as_str())
            || word.starts_with("<<")
    };
    let ours = |words: &[String]| {
        let start = words.iter().position(|word| !word.contains('='))?;
        let (program, rest) = words[start..].split_first()?;
        (program == "tabwire").then(|| rest.to_vec())
    };
    words.split(ends_command).filter_map(ours).collect()
}

/// In running text a command may stop short, or have placeholders such as URL.
fn fault(mut words: Vec<String>, is_whole: bool) -> Option<String> {
    let shown = words.join(" ");
    if !is_whole {
        let is_placeholder = |word: &String| {
            word.contains(['…', '|', '['])
                || word.len() > 1
                    && word.starts_with(char::is_uppercase)
                    && *word == word.to_uppercase()
        };
        if let Some(first) = words.iter().position(is_placeholder) {
            words.truncate(first);
            words.pop_if(|flag| flag.starts_with('-'));
        }
        words.push("--help".to_owned());
    }
    if let Err(error) = parse(&words) {
        return Some(format!("tabwire {shown}: {error}"));
    }
    let steps = words.strip_prefix(&["batch".to_owned()]).unwrap_or_default();
    let steps = steps.iter().filter(|step| step.contains(' '));
    steps.filter_map(|step| split(step).ok()).find_map(|step| fault(step, true))
}

#[test]
fn a_wrong_command_is_found_with_its_line() {
    let page = "`tabwire open URL`, `tabwire tab`\n`tabwire opne URL`\n```sh\nA=1 tabwire open \\\n  \
                a # b\necho | tabwire click\ntabwire batch 'open a b'\n```\n";
    let lines: Vec<_> = faults(page).iter().map(|fault| fault[..1].to_owned()).collect();
    assert_eq!(lines, ["2", "6", "7"], "{:?}", faults(page));
}

#[test]
fn every_documented_command_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["", "docs", "skills/tabwire"].map(|name| fs::read_dir(root.join(name)).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        files.filter(|path| path.extension() == Some("md".as_ref())).collect();
    assert!(pages.len() > 3);
    let mut all = String::new();
    for path in pages {
        for fault in faults(&fs::read_to_string(&path).unwrap()) {
            all += &format!("{}:{fault}\n", path.strip_prefix(root).unwrap().display());
        }
    }
    assert!(all.is_empty(), "these do not parse:\n{all}");
}
