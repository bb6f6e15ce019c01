//! The text of a flow file.

use crate::lines::{self, first_column};
use crate::word::Word;
use crate::{Code, Error, Result};

const FORMAT: u32 = 1;
/// The comment that gives the version starts with this word.
const MARK: &str = "tabwire-flow";
const RELATIVE_TABS: &str = "relative-tabs";

const MOST_LINES: usize = 20_000;

#[derive(Debug, Default, PartialEq)]
pub struct Flow {
    pub lines: Vec<Line>,
    /// Whether t1 is the tab that the flow starts in, and t2 the first that opens after that.
    pub has_relative_tabs: bool,
}

#[derive(Debug, PartialEq)]
pub struct Line {
    pub number: usize,
    pub words: Vec<Word>,
}

impl Flow {
    /// An error comes with the number of its line.
    pub fn parse(text: &str) -> Result<Self, (usize, Error)> {
        let rows = first_column(text);
        let mut flow = Self::default();
        for (number, row) in (1..).zip(&rows) {
            flow.read_mark(row).map_err(|error| (number, error))?;
        }
        for (number, line) in lines::numbered(rows.iter().map(AsRef::as_ref)) {
            if flow.lines.len() == MOST_LINES {
                let message = format!("a flow has at most {MOST_LINES} commands");
                return Err((number, Error::new(Code::TooLarge, message, "Split it in two.")));
            }
            let words = lines::words_of(line)
                .and_then(|words| words.iter().map(|word| word.parse()).collect());
            flow.lines.push(Line { number, words: words.map_err(|error| (number, error))? });
        }
        Ok(flow)
    }

    fn read_mark(&mut self, row: &str) -> Result<()> {
        let comment = row.trim().strip_prefix('#').unwrap_or_default().to_ascii_lowercase();
        match comment.split_whitespace().collect::<Vec<_>>()[..] {
            [MARK, version] if version.parse() == Ok(FORMAT) => {}
            [MARK, version, RELATIVE_TABS] if version.parse() == Ok(FORMAT) => {
                self.has_relative_tabs = true;
            }
            [MARK, ..] => {
                let message = "this version of flow is not one that this tabwire reads";
                let hint = format!("Update tabwire. This one reads `# {MARK} {FORMAT}`.");
                return Err(Error::new(Code::Usage, message, hint));
            }
            _ => {}
        }
        Ok(())
    }
}

/// A flow's first line.
pub fn heading(has_relative_tabs: bool) -> String {
    let tabs = if has_relative_tabs { RELATIVE_TABS } else { "" };
    format!("# {MARK} {FORMAT} {tabs}").trim_end().to_owned()
}

/// The words as a line of a flow.
pub fn spelled(words: &[Word]) -> String {
    let quoted = |word: &Word| {
        let word = word.to_string();
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=@+%${}".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            word
        } else if word.contains('\'') && !word.contains(['"', '\\']) {
            format!("\"{word}\"")
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::word::Piece;
    use proptest::prelude::*;

    fn words(text: &str) -> Vec<Vec<Word>> {
        Flow::parse(text).unwrap().lines.into_iter().map(|line| line.words).collect()
    }

    #[test]
    fn a_flow_reads_the_same_from_a_spreadsheet() {
        let clean = words("# Sign in, then out\nclick #go\nfill 'a \"b\"' 1,\n");
        assert_eq!(clean[0], ["click".into(), "#go".into()]);
        for saved in [
            "\"# Sign in, then out\"\nClick #go\n\"fill 'a \"\"b\"\"' 1,\"\n",
            "\"# Sign in, then out\",,\n,,\nclick #go,,\n\"fill 'a \"\"b\"\"' 1,\",,\n",
            "# Sign in, then out;\nclick #go;\n\"fill 'a \"\"b\"\"' 1,\";\n",
            "\u{a0}click #go\t\t\n\t\t\ntabwire fill 'a \"b\"' 1,\t\t",
        ] {
            assert_eq!(words(saved), clean, "{saved}");
        }
    }

    #[test]
    fn another_version_is_refused() {
        assert_eq!(words("# Tabwire-Flow 1\nback"), words("back"));
        for mark in ["# tabwire-flow 2", "#tabwire-flow", "# tabwire-flow 1 more"] {
            let (line, error) = Flow::parse(&format!("\n{mark}\n'")).unwrap_err();
            assert_eq!((line, error.hint.contains("Update")), (2, true), "{mark}");
        }
    }

    fn any_word() -> impl Strategy<Value = Word> {
        let text = r#"(\$\{|[a #'"\\$`{},;é\n\r\t\x00\u{a0}\u{feff}-]){0,6}"#.prop_map(Piece::Text);
        let piece = prop_oneof![3 => text, 1 => "[A-Z]{1,3}".prop_map(Piece::Variable)];
        prop::collection::vec(piece, 0..3).prop_map(Word::from_iter)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_breaks_the_parser(text in r#"(tabwire-flow|U\+|\$\{|[a1 #'"\\${},;é\n\r\t\u{a0}]){0,30}"#) {
            let number = Flow::parse(&text).err().map_or(0, |(number, _)| number);
            prop_assert!(number <= text.lines().count());
        }

        #[test]
        fn what_is_written_reads_back(lines in prop::collection::vec(prop::collection::vec(any_word(), 0..4), 1..4)) {
            let lines: Vec<Vec<Word>> =
                lines.into_iter().map(|rest| [vec!["fill".into()], rest].concat()).collect();
            let text: String = lines.iter().map(|words| spelled(words) + "\n").collect();
            prop_assert_eq!(words(&text), lines);
        }
    }
}
