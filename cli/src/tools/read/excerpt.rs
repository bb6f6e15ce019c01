//! Parts of a Markdown text: its outline, what matches, and what fits.

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::fmt;
use tabwire_protocol::{Code, Error, Output, Result};

/// A line, or a whole fenced block of code.
struct Block<'a> {
    text: &'a str,
    /// A heading's level.
    level: Option<usize>,
}

fn blocks(markdown: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut start, mut end, mut fence) = (Vec::new(), 0, 0, None);
    for line in markdown.split_inclusive('\n') {
        end += line.len();
        let bare = line.trim();
        let marks = &bare[..bare.len() - bare.trim_start_matches(['`', '~']).len()];
        fence = match fence {
            Some(opening) => (marks != bare || !marks.starts_with(opening)).then_some(opening),
            None => (marks.len() >= 3 && !bare[marks.len()..].contains('`')).then_some(marks),
        };
        if fence.is_none() || end == markdown.len() {
            let text = &markdown[std::mem::replace(&mut start, end)..end];
            let hashes = text.len() - text.trim_start_matches('#').len();
            let is_heading = (1..=6).contains(&hashes) && text[hashes..].starts_with(' ');
            blocks.push(Block { text, level: is_heading.then_some(hashes) });
        }
    }
    blocks
}

/// Spacers and empty wrappers leave runs of blank lines, which cost tokens. Code keeps its own.
pub fn without_blank_runs(markdown: &str) -> String {
    let mut lines: Vec<_> = blocks(markdown).iter().map(|block| block.text).collect();
    lines.iter_mut().filter(|line| line.trim().is_empty()).for_each(|line| *line = "\n");
    lines.dedup_by(|line, before| *line == "\n" && *before == "\n");
    lines.concat().trim_start_matches('\n').to_owned()
}

pub fn outline(markdown: &str) -> String {
    let headings = blocks(markdown).into_iter().filter(|block| block.level.is_some());
    headings.map(|heading| heading.text).collect()
}

/// Each matching line under its headings and its table's header, and the whole section of a
/// matching heading.
pub fn matching(markdown: &str, pattern: &Regex) -> Option<String> {
    let blocks = blocks(markdown);
    let mut kept = vec![false; blocks.len()];
    let mut headings: Vec<(usize, usize, bool)> = Vec::new();
    let mut table = None;
    for (index, block) in blocks.iter().enumerate() {
        let is_match = pattern.is_match(block.text) || pattern.is_match(&block.text.to_lowercase());
        if let Some(level) = block.level {
            headings.retain(|&(_, above, _)| above < level);
            headings.push((index, level, is_match));
        }
        table = block.text.starts_with('|').then(|| table.unwrap_or(index));
        if is_match || headings.iter().any(|&(.., is_match)| is_match) {
            let has_header =
                |first: &usize| *first < index && blocks[first + 1].text.starts_with("| -");
            let header = table.filter(has_header).into_iter().flat_map(|first| [first, first + 1]);
            for wanted in headings.iter().map(|heading| heading.0).chain(header).chain([index]) {
                kept[wanted] = true;
            }
        }
    }
    let kept = blocks.iter().zip(kept).filter(|(_, kept)| *kept);
    Some(kept.map(|(block, _)| block.text).collect::<String>()).filter(|text| !text.is_empty())
}

/// As much of a text as the budget allows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Excerpt {
    url: String,
    text: String,
    /// The `--from` that reads on.
    next: Option<usize>,
    total_bytes: usize,
}

impl Excerpt {
    pub fn new(url: String, whole: &str, from: usize, budget: usize) -> Result<Self> {
        let whole = whole.trim_end();
        if from > 0 && from >= whole.len() {
            let message = format!("--from {from} is past the end, at {}", whole.len());
            return Err(Error::new(Code::Usage, message, "Read from the start again."));
        }
        let start = whole.floor_char_boundary(from);
        let mut text = &whole[start..whole.floor_char_boundary(start.saturating_add(budget))];
        let is_cut = start + text.len() < whole.len();
        let last_break = |mark| text.rfind(mark).filter(|at| is_cut && *at > text.len() / 2);
        if let Some(at) = last_break('\n').or_else(|| last_break(' ')) {
            text = &text[..=at];
        }
        let next = is_cut.then_some(start + text.len());
        Ok(Self { url, text: text.to_owned(), next, total_bytes: whole.len() })
    }
}

impl Output for Excerpt {}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())?;
        let Some(next) = self.next else { return Ok(()) };
        let left = (self.total_bytes - next).div_ceil(1000);
        write!(f, "\n… {left} KB more: repeat with --from {next}, or use --filter or --all")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const GUIDE: &str = "# Guide\nIntro\n## Auth\nUse a key.\n```sh\n# no heading\nlogin\n```\n### Keys\nRotate.\n\
                         ## Prices\n| City | Cost |\n| - | - |\n| Lima | 1 |\n| Évora | 2 |\n";

    #[test]
    fn an_outline_ignores_comments_in_code() {
        assert_eq!(outline(GUIDE), "# Guide\n## Auth\n### Keys\n## Prices\n");
    }

    #[test]
    fn a_match_comes_with_what_explains_it() {
        let found = |text| matching(GUIDE, &super::super::pattern(text).unwrap());
        assert_eq!(
            found("ÉVORA").unwrap(),
            "# Guide\n## Prices\n| City | Cost |\n| - | - |\n| Évora | 2 |\n"
        );
        assert_eq!(found("login").unwrap(), "# Guide\n## Auth\n```sh\n# no heading\nlogin\n```\n");
        assert!(found("auth").unwrap().ends_with("### Keys\nRotate.\n"));
        assert_eq!(found("absent"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn reading_on_loses_and_repeats_nothing(whole in "[aé😀 \n]{0,200}z", budget in 4_usize..40) {
            let (mut read, mut next) = (String::new(), Some(0));
            while let Some(from) = next {
                let excerpt = Excerpt::new(String::new(), &whole, from, budget).unwrap();
                prop_assert!(excerpt.text.len() <= budget);
                read += &excerpt.text;
                next = excerpt.next;
            }
            prop_assert_eq!(read, whole);
        }

        #[test]
        fn blocks_cover_the_text(markdown in "(```|~~~|# |[a`\n ]){0,30}") {
            prop_assert_eq!(blocks(&markdown).iter().map(|block| block.text).collect::<String>(), markdown);
        }
    }
}
