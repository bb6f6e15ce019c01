//! Facts in, text out.
//!
//! Each `.txt` file here is a list of cases: `=== title`, a page, `--- flags`, and the snapshot. A
//! case with two pages around `~~~` gives what changed, and around `>>>`, the reply on going from
//! one to the other. Run with `BLESS=1` to rewrite the results.

mod lasting;
mod markup;
mod properties;

use clap::Parser;
use std::rc::Rc;
use tabwire_model::{DocumentId, Look, REPLY_BYTES, Refs, Snapshotting, Tree, Viewer};
use tabwire_protocol::commands::reading::Snapshot;
use tabwire_protocol::{Page, TabId};

/// One agent, looking at one tab.
#[derive(Default)]
struct Agent {
    refs: Refs,
}

fn look(facts: &str) -> Look {
    look_at(DocumentId(1), facts)
}

fn look_at(document: DocumentId, facts: &str) -> Look {
    let page = Page { tab: TabId(1), url: "https://shop.example/".into(), title: String::new() };
    Look { tree: Rc::new(Tree::from_facts(document, facts)), page }
}

impl Agent {
    fn viewer(&mut self) -> Viewer<'_> {
        Viewer { refs: &mut self.refs, tab: TabId(1), meanings: None }
    }

    /// The snapshot, less its heading line.
    fn snapshot(&mut self, Look { tree, page }: &Look, flags: &str) -> String {
        #[derive(Parser)]
        struct Line {
            #[command(flatten)]
            asked: Snapshot,
        }
        let Line { asked } = Line::parse_from(format!("snapshot {flags}").split_whitespace());
        let snapshotting = Snapshotting { tree, root: None, page, asked: &asked, with_data: true };
        let text = snapshotting
            .view(&mut self.viewer())
            .map_or_else(|error| format!("\n{error}"), |view| view.text);
        text.split_once('\n').map_or(String::new(), |(_, rest)| rest.to_owned())
    }

    fn changes(&mut self, before: Option<&Look>, now: &Look) -> String {
        now.changes_since(before, REPLY_BYTES, &mut self.viewer()).text
    }
}

fn run_case(pages: &str, flags: &str) -> String {
    let mut agent = Agent::default();
    let on_same_page = pages.split_once("~~~\n").map(|pages| (pages, 1));
    let Some(((before, now), document)) =
        on_same_page.or(pages.split_once(">>>\n").map(|pages| (pages, 2)))
    else {
        return agent.snapshot(&look(&markup::facts(pages)), flags);
    };
    let before = look(&markup::facts(before));
    agent.snapshot(&before, flags);
    agent.changes(Some(&before), &look_at(DocumentId(document), &markup::facts(now)))
}

fn check(file: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pages").join(file);
    let mut results = String::new();
    let mut wrong = Vec::new();
    for case in std::fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (pages, rest) = rest.split_once("\n---").unwrap();
        let (flags, expected) = rest.split_once('\n').unwrap();
        let actual = run_case(pages, flags);
        results += &format!("=== {title}\n{pages}\n---{flags}\n{actual}\n\n");
        wrong.extend(
            (actual != expected.trim_end())
                .then(|| format!("{title}:\n{actual}\n\nand not:\n{expected}")),
        );
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, results.trim_end().to_owned() + "\n").unwrap();
    } else {
        assert!(wrong.is_empty() && !results.is_empty(), "{}", wrong.join("\n"));
    }
}

#[test]
fn lines() {
    check("lines.txt");
}

#[test]
fn changes() {
    check("changes.txt");
}

#[test]
fn arrivals() {
    check("arrivals.txt");
}
