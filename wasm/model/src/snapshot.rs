//! The `snapshot` command's view of a tree.

use crate::budget::Selection;
use crate::geometry::Place;
use crate::outline::{Kind, Line, Outline, Style};
use crate::print::{DEEPEST_INDENT, Viewer};
use crate::{Node, States, Tree};
use regex_lite::{Regex, RegexBuilder};
use std::fmt::Write;
use tabwire_protocol::commands::reading::{RefEntry, Snapshot, SnapshotNode, View};
use tabwire_protocol::text::count;
use tabwire_protocol::{Code, Error, Page, Result};

/// A snapshot that is about to be printed.
pub struct Snapshotting<'a> {
    pub tree: &'a Tree,
    /// The element that `-s` chose.
    pub root: Option<Node<'a>>,
    pub page: &'a Page,
    pub asked: &'a Snapshot,
    /// Whether to give the tree and the refs as data too.
    pub with_data: bool,
}

impl Snapshotting<'_> {
    pub fn view(&self, viewer: &mut Viewer) -> Result<View> {
        let asked = self.asked;
        let style =
            Style { controls_only: asked.interactive, compact: asked.compact, urls: asked.urls };
        let mut outline = Outline::of(self.tree, self.root, style);
        let mut remarks = String::new();
        if !asked.all {
            leave_out_veiled(&mut outline, &mut remarks);
        }
        let found = self.narrow(&mut outline, &mut remarks)?;
        if asked.interactive {
            remarks.push_str("… text left out: snapshot without -i\n");
        }
        let mut text = format!("{}\n", self.page);
        let budget = asked.budget().saturating_sub(text.len() + remarks.len());
        let selection = match asked.from.map(|from| from as usize - 1) {
            Some(first) if first >= outline.lines.len() => {
                return Err(past_the_end(first, &outline));
            }
            Some(first) => Selection::reading_on(&outline, viewer.refs, budget, first),
            None if asked.budget() == usize::MAX => Selection::all(&outline),
            None => Selection::whole(&outline, viewer.refs, budget)
                .unwrap_or_else(|| Selection::around_screen(&outline, viewer.refs, budget)),
        };
        selection.print(viewer, &self.read_on(), &mut text);
        if outline.lines.is_empty() {
            text.push_str(if found { "(nothing to show)\n" } else { "(no line matches)\n" });
        }
        text.push_str(&remarks);
        text.pop();
        let mut view = View { text, found, is_failed_search: !found, ..View::default() };
        if self.with_data {
            add_data(&mut view, &outline, &selection.picked, viewer);
        }
        Ok(view)
    }

    /// Applies `--viewport`, `--filter` and `-d`. Returns false if a filter matched nothing.
    fn narrow(&self, outline: &mut Outline, remarks: &mut String) -> Result<bool> {
        let asked = self.asked;
        if asked.viewport {
            let before = outline.lines.len();
            let shows = |line: &Line| {
                line.place == Place::OnScreen
                    && (line.kind != Kind::Container || line.value_at.is_some())
            };
            outline.retain_with_holders(outline.lines.iter().map(shows).collect());
            note_left_out(
                remarks,
                before - outline.lines.len(),
                "off screen: snapshot without --viewport",
            );
        }
        if let Some(pattern) = &asked.filter {
            let pattern = compile(pattern)?;
            outline.retain_with_holders(
                outline.lines.iter().map(|line| pattern.is_match(outline.text(line))).collect(),
            );
        }
        if let Some(deepest) = asked.depth {
            let kept: Vec<_> =
                outline.depths().into_iter().map(|depth| depth < deepest as usize).collect();
            note_left_out(
                remarks,
                kept.iter().filter(|&&kept| !kept).count(),
                "deeper: snapshot with a larger -d",
            );
            outline.retain(&kept);
        }
        Ok(asked.filter.is_none() || !outline.lines.is_empty())
    }

    /// Line numbers depend on the flags, so reading on must repeat them.
    fn read_on(&self) -> String {
        let Snapshot {
            interactive,
            compact,
            urls,
            native,
            all,
            viewport,
            selector,
            filter,
            depth,
            ..
        } = self.asked;
        if selector.is_some() || filter.is_some() || depth.is_some() || *viewport {
            return "this snapshot with".into();
        }
        let flags = [
            (interactive, " -i"),
            (compact, " -c"),
            (urls, " -u"),
            (native, " --native"),
            (all, " --all"),
        ];
        std::iter::once("snapshot")
            .chain(flags.into_iter().filter(|(given, _)| **given).map(|(_, flag)| flag))
            .collect()
    }
}

pub(crate) fn leave_out_veiled(outline: &mut Outline, remarks: &mut String) {
    let veiled = |state| {
        outline
            .lines
            .iter()
            .filter(|line| line.kind != Kind::Container && line.states.veil() == Some(state))
            .count()
    };
    note_left_out(remarks, veiled("covered"), "covered by something on top: snapshot --all");
    note_left_out(remarks, veiled("invisible"), "invisible: snapshot --all");
    outline.leave_out(States::VEILED);
}

fn note_left_out(remarks: &mut String, lines: usize, why: &str) {
    if lines > 0 {
        _ = writeln!(remarks, "… {} {why}", count(lines, "line"));
    }
}

/// Case matters only in a pattern that has a capital letter.
fn compile(pattern: &str) -> Result<Regex> {
    let has_capital = pattern
        .split('\\')
        .enumerate()
        .any(|(at, part)| part.chars().skip(at.min(1)).any(char::is_uppercase));
    RegexBuilder::new(pattern).case_insensitive(!has_capital).build().map_err(|error| {
        let hint = "Put a backslash before any of ( ) [ ] { } . * + ? ^ $ | that is meant as text.";
        Error::new(Code::Usage, format!("--filter is not a regular expression: {error}"), hint)
    })
}

fn past_the_end(first: usize, outline: &Outline) -> Error {
    let message = format!(
        "there is no line {}: the snapshot has {}",
        first + 1,
        count(outline.lines.len(), "line")
    );
    Error::new(Code::Usage, message, "The page may have changed. Run `tabwire snapshot` again.")
}

fn add_data(view: &mut View, outline: &Outline, picked: &[bool], viewer: &mut Viewer) {
    let depths = outline.depths();
    for (at, line) in outline.lines.iter().enumerate().filter(|(at, _)| picked[*at]) {
        for target in outline.targets(line) {
            view.refs.insert(viewer.show(target), entry(target, outline.style));
        }
        let node = outline.node(line);
        let mut data = SnapshotNode::default();
        let is_own = matches!(line.kind, Kind::Thing | Kind::Container) && node.element().is_some();
        let text_from = if is_own {
            line.value_at.filter(|_| node.value().is_none())
        } else {
            Some(line.text.start)
        };
        if is_own {
            (data.entry, data.level) = (entry(node, outline.style), node.level());
            data.reference = node.takes_ref().then(|| viewer.show(node));
        } else {
            data.entry.role = if line.kind == Kind::Row { "row" } else { "text" }.into();
        }
        if let Some(from) = text_from {
            outline.print_part(line, from..line.text.end, viewer, &mut data.text);
        }
        let mut siblings = &mut view.tree;
        for _ in 0..depths[at].min(DEEPEST_INDENT) {
            siblings =
                &mut siblings.last_mut().expect("a picked line's holders are picked").children;
        }
        siblings.push(data);
    }
}

fn entry(node: Node, style: Style) -> RefEntry {
    RefEntry {
        role: node.role().to_string(),
        name: node.accessible_name().into_owned(),
        value: node.value().map(ToString::to_string),
        states: node.states().words().chain(node.states().veil()).map(str::to_owned).collect(),
        caption: node.caption().to_owned(),
        url: node.url().filter(|_| style.urls).map(str::to_owned),
    }
}
