//! Writes the probe's report for a page in a small dialect of HTML.
//!
//! Every tag is closed, as `</>` or `<tag/>`. In a tag, `name=value` or `name="a value"` is an
//! attribute, and a word that starts with one of `#:&$*@^` is a record as it stands, with commas
//! for spaces. `{30}` before a tag repeats its line that many times, counting in place of `%`.

use regex_lite::Regex;

const INLINE: [&str; 7] = ["a", "b", "i", "span", "label", "img", "br"];
const INLINE_BLOCK: [&str; 4] = ["button", "input", "select", "textarea"];

pub fn facts(markup: &str) -> String {
    let tokens = Regex::new(r"<[^>]*>|[^<]+").unwrap();
    let words = Regex::new(r#"[^\s"]+("[^"]*")?"#).unwrap();
    let mut records = vec!["V1000 800".to_owned(), "<bbody".to_owned()];
    let mut is_preformatted = false;
    for token in tokens.find_iter(&unfold(markup)).map(|token| token.as_str()) {
        let Some(tag) = token.strip_circumfix('<', '>') else {
            records.push(format!(
                "{}{}",
                if is_preformatted { '~' } else { '\'' },
                token.replace("\\n", "\n")
            ));
            continue;
        };
        let mut words = words.find_iter(tag.trim_end_matches('/')).map(|word| word.as_str());
        if let Some(name) = words.next() {
            let display = if INLINE.contains(&name) {
                'i'
            } else if INLINE_BLOCK.contains(&name) {
                'k'
            } else {
                'b'
            };
            is_preformatted = name == "pre";
            records.push(format!("<{display}{name}"));
        }
        records.extend(words.map(
            |word| match word.starts_with(['#', ':', '&', '$', '*', '@', '^']) {
                true => word.replace(',', " ").replace("\\n", "\n"),
                false => format!("={}", word.replacen('=', " ", 1).replace('"', "")),
            },
        ));
        if tag.ends_with('/') {
            is_preformatted = false;
            records.push(">".to_owned());
        }
    }
    records.join("\x7f")
}

fn unfold(markup: &str) -> String {
    let unfold_line =
        |line: &str| match line.trim().strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((times, line)) => (1..=times.parse().unwrap())
                .map(|n: u32| line.replace('%', &n.to_string()))
                .collect(),
            None => line.trim().to_owned(),
        };
    markup.lines().map(unfold_line).collect()
}
