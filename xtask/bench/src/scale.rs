//! How a snapshot's time grows with the page.

use crate::pages;
use std::time::Instant;
use tabwire_bench::tools::median_by;
use tabwire_harness::Rig;

/// Eight elements to a row.
const ROWS: [usize; 2] = [5_000, 50_000];

pub fn markdown(rig: &Rig, runs: u32) -> String {
    let [small, large] = ROWS.map(|rows| {
        eprintln!("table-{rows}: `snapshot --all` alone");
        let url = rig.serve(&format!("/scale/{rows}"), pages::table(rows).response());
        rig.ok(["open", &url, "--no-observe", "--timeout", "120s"]);
        rig.tab(&url).wait_for("document.readyState === 'complete'");
        let time = |_| {
            let start = Instant::now();
            let lines = rig.ok("snapshot --all --timeout 120s").lines().count();
            assert!(lines > rows, "the snapshot has only {lines} lines");
            start.elapsed()
        };
        median_by((0..=runs).map(time).skip(1).collect(), Ord::cmp).as_secs_f64() * 1e3
    });
    format!(
        "\n### Growth of `snapshot --all`\n\n| 40,000 elements, ms | 400,000 elements, ms | Ratio |\n\
         |--:|--:|--:|\n| {small:.0} | {large:.0} | {:.1} |\n",
        large / small
    )
}
