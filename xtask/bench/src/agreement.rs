//! How much of Chrome's own accessibility tree a snapshot has.

use std::fmt::Write;
use tabwire_harness::{Agreement, Rig, Tally};

/// How many of a page's differences are printed, as a start for looking into them.
const LISTED: usize = 8;

pub fn measure(rig: &Rig, name: &str, path: &str) -> Agreement {
    let path = format!("{path}?compared");
    rig.ok(["open", &rig.url(&path)]);
    let agreement = rig.compare_with_chrome(&rig.tab(&path));
    for misses in [&agreement.controls.misses, &agreement.text.misses] {
        misses.iter().take(LISTED).for_each(|miss| eprintln!("{name}: differs: {miss:.200}"));
    }
    agreement
}

pub fn markdown(pages: &[(&str, Agreement)]) -> String {
    if pages.is_empty() {
        return String::new();
    }
    let mut table = "\n### Agreement with Chrome's accessibility tree\n\n\
        | Page | Controls | Same role and name | Letters of text | Present |\n|---|--:|--:|--:|--:|\n"
        .to_owned();
    let mut row = |name: &str, controls: &Tally, text: &Tally| {
        let (same, present) = (controls.percent(), text.percent());
        _ = writeln!(
            table,
            "| {name} | {} | {same:.2}% | {} | {present:.2}% |",
            controls.total, text.total
        );
    };
    let mut all = [Tally::default(), Tally::default()];
    for (name, Agreement { controls, text, .. }) in pages {
        row(name, controls, text);
        for (sum, tally) in all.iter_mut().zip([controls, text]) {
            sum.total += tally.total;
            sum.agreed += tally.agreed;
        }
    }
    row("All", &all[0], &all[1]);
    table
}
