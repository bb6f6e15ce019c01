//! `--auto`: finds a page's repeated records, and the selectors that get them.

mod fields;
mod tree;

use std::collections::BTreeMap;
use tabwire_protocol::commands::harvesting::Outlined;
use tree::Tree;

/// Only so many of the likeliest groups are looked into.
const MOST_GROUPS: usize = 150;
/// Past these, more text or more fields do not make a thing more of a record.
const TELLING_TEXT: f64 = 300.0;
const TELLING_FIELDS: usize = 4;

#[derive(Debug, PartialEq)]
pub enum Found {
    Table(String),
    /// The fields are written as `--field` takes them.
    Rows {
        rows: String,
        fields: Vec<String>,
    },
}

/// Elements that one selector names.
struct Group {
    /// The selector's last step, and those before it.
    own: String,
    above: String,
    /// The part of a table that they are rows of.
    table: Option<usize>,
    members: Vec<usize>,
    promise: f64,
}

pub fn records_in(elements: &[Outlined]) -> Option<Found> {
    let tree = Tree::new(elements);
    let judged = groups(&tree).into_iter().map(|group| {
        let fields = fields::shared_by(&tree, &group.members);
        let variety = fields.variety.min(TELLING_FIELDS) as f64;
        (group.promise * variety.powf(1.5) * fields.regularity.powi(2), group, fields.written)
    });
    // Of two as good the later wins, which is the one with a class.
    let (_, group, fields) =
        judged.filter(|found| found.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
    if let Some(table) = tree.table_of_row(group.members[0]) {
        return Some(Found::Table(tree.selector_of(table)));
    }
    let is_enough =
        tree.shown().filter(|at| tree.matches(*at, &group.own)).count() == group.members.len();
    let rows = match group.table {
        _ if is_enough => group.own,
        Some(part) => format!("{} > {}", tree.selector_of(part), group.own),
        None => group.above + &group.own,
    };
    Some(Found::Rows { rows, fields })
}

fn groups(tree: &Tree<'_>) -> Vec<Group> {
    let mut members: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for at in tree.shown().filter(|at| tree.text_size(*at) > 0 && tree.may_be_record(*at)) {
        let above = tree.steps_above(at);
        // Two tables' rows have the same tags whatever they hold.
        let table = tree.parent(at).filter(|_| tree.elements[at].tag == "tr");
        for own in tree.steps(at) {
            members.entry((above.clone(), own, table)).or_default().push(at);
        }
    }
    let group = |((above, own, table), members): (_, Vec<usize>)| {
        let weight = |at: &usize| {
            let worth = if tree.is_furniture(*at) { 0.1 } else { 1.0 };
            (tree.text_size(*at) as f64).min(TELLING_TEXT).sqrt() * worth
        };
        // One of a kind is no repetition, so the first counts for nothing.
        Group { promise: members.iter().skip(1).map(weight).sum(), own, above, table, members }
    };
    let mut groups: Vec<_> =
        members.into_iter().filter(|(_, all)| all.len() > 1).map(group).collect();
    groups.sort_by(|a, b| a.promise.total_cmp(&b.promise));
    groups.split_off(groups.len().saturating_sub(MOST_GROUPS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// One element to a line: `tag.class text`, indented by its depth.
    fn found(outline: &str) -> Option<Found> {
        let element = |line: &str| {
            let (step, text) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            let (tag, class) = step.split_once('.').unwrap_or((step, ""));
            Outlined {
                depth: line.len() - line.trim_start().len(),
                tag: tag.into(),
                class: class.replace('.', " "),
                text: text.into(),
                address: if tag == "a" { format!("/{text}") } else { String::new() },
                ..Outlined::default()
            }
        };
        records_in(&outline.lines().map(element).collect::<Vec<_>>())
    }

    fn times(count: usize, part: impl Fn(usize) -> String) -> String {
        (0..count).map(part).collect()
    }

    #[test]
    fn a_table_with_headers_is_read_as_one() {
        let rows = times(3, |n| format!("   tr\n    td City {n}\n    td {n}\n"));
        let page = format!("body\n table.sales\n  tbody\n   tr\n    th City\n    th Sum\n{rows}");
        assert_eq!(found(&page), Some(Found::Table("table.sales".into())));
        assert_eq!(found("body\n h1 Hello\n p One paragraph"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded() })]

        #[test]
        fn cards_beat_menus_prose_and_the_lines_that_they_are_set_in(
            lines in 1..5_usize, across in 3..5_usize, links in 0..40_usize, paragraphs in 0..5_usize,
        ) {
            let card = |n: usize| format!(
                "   div.card\n    h2\n     a Desk lamp {n}\n    span.price ${n}.50\n{}    button Buy\n",
                times(1 + n % 3, |tag| format!("    i.tag tag {n}{tag}\n")),
            );
            let page = format!(
                "body\n nav\n{} main\n{}{}",
                times(links, |n| format!("  a Section {n}\n")),
                times(paragraphs, |n| format!("  p {n} {}\n", "word ".repeat(30))),
                times(lines, |y| format!("  div.line\n{}", times(across, |x| card(y * across + x)))),
            );
            let fields = ["title=a", "url=a@href", "price=span.price", "tag:list=i.tag"];
            let expected = Found::Rows { rows: "div.card".into(), fields: fields.map(Into::into).to_vec() };
            prop_assert_eq!(found(&page), Some(expected));
        }

        #[test]
        fn only_plain_names_reach_a_selector(class in r#"[a1'"$;@=,\\ ()\[-]{1,6}"#) {
            let class = class.replace(' ', "");
            let page = times(3, |n| format!(" li.{class}\n  b.{class} Name {n}\n  i {n}\n"));
            let Some(Found::Rows { rows, fields }) = found(&format!("ul\n{page}")) else { panic!("{page}") };
            let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || " .>-_=".contains(c));
            prop_assert!(is_plain(&rows) && fields.iter().all(|field| is_plain(field)));
        }
    }
}
