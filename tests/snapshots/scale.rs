//! Deep pages, and many snapshots.

use tabwire_harness::*;

#[test]
fn two_thousand_levels_neither_crash_nor_hang() {
    let t = rig!();
    // The parser stops nesting at 512, so only a script can go this deep.
    t.page(
        "<script>
          let inner = document.documentElement.appendChild(document.createElement('body'));
          for (let level = 0; level < 2000; level++) {
            inner = inner.appendChild(document.createElement('div'));
            inner.style.display = 'contents';
            if (level % 2) Object.assign(inner, { role: 'group', ariaLabel: `Level ${level}` });
          }
          inner.innerHTML = `<button onclick=\"record('deep')\">Deepest</button>`;
        </script>",
    );
    let all = t.ok("snapshot --all");
    assert!(all.len() < 100_000, "indentation is bounded");
    assert_has!(t.json("snapshot --all").to_string(), "Deepest");
    t.ok(["click", &ref_of(&all, r#"button "Deepest""#)]);
    assert_eq!(t.recorded(), ["deep"]);
}

#[test]
fn snapshots_of_a_page_that_keeps_rebuilding_leave_memory_flat() {
    let t = rig!();
    t.page(
        "<ul id=list></ul><script>
          const rebuild = () => list.innerHTML = '<a href=#>Open</a> '.repeat(30);
        </script>",
    );
    let (page, worker) = (t.tab("/page/"), t.browser().worker());
    let held = |inspector: &Inspector| {
        inspector.send("HeapProfiler.collectGarbage", json!({}));
        let usage = inspector.send("Runtime.getHeapUsage", json!({}));
        // The engine's own memory is an array buffer's backing store.
        ["usedSize", "backingStorageSize"]
            .map(|size| usage[size].as_f64().expect("a size"))
            .iter()
            .sum::<f64>()
    };
    let take = |snapshots: usize| {
        for _ in 0..snapshots / 100 {
            t.call("batch").stdin("eval rebuild().length\nsnapshot\n".repeat(100)).ok();
            held(&page);
        }
        [held(&page), held(&worker)]
    };
    let (settled, later) = (take(300), take(700));
    for (what, settled, later) in [("page", settled[0], later[0]), ("worker", settled[1], later[1])]
    {
        assert!(later < settled + 1.5e6, "the {what} grew from {settled} to {later} bytes");
    }
}
