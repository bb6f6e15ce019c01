//! A snapshot is small, says what it left out, and can be narrowed.

use crate::lines_with;
use tabwire_harness::*;

fn orders(rows: usize) -> String {
    let rows = (1..=rows).map(|n| format!("<tr id=r{n}><td><a href=/orders/{n}>Order {n}</a><td>${n}.00<td><button>Refund</button>"));
    format!(
        r#"<title>Orders</title><main><h1>Orders</h1><input type=search aria-label=Filter>
        <table><tr><th>Order<th>Total<th>Action{}</table>
        <nav aria-label=Pagination><a href=?2>Next</a></nav>
        <button onclick="this.after('Exported')">Export</button></main>"#,
        rows.collect::<String>()
    )
}

#[test]
fn a_long_table_is_shortened_before_its_controls_are_dropped() {
    let t = rig!();
    assert!(t.page(orders(5000)).len() < 4_200);
    let page = t.ok("snapshot");
    assert!((12_000..=16_100).contains(&page.len()), "{} bytes", page.len());
    assert_has!(
        page,
        r#"searchbox "Filter""#,
        "[Order 1]",
        r#"link "Next""#,
        r#"button "Export""#,
        " more rows: snapshot --from "
    );

    // Reading on loses nothing and repeats nothing.
    let shown = lines_with(&page, "[Order ").len();
    let from = lines_with(&page, "--from")[0].rsplit(' ').next().unwrap();
    assert_has!(
        lines_with(&t.ok(["snapshot", "--from", from]), "[Order ")[0],
        format!("[Order {}]", shown + 1)
    );

    // An action's reply is the change alone.
    t.judge("scrollTo(0, 1e6)");
    assert_has!(t.ok("snapshot"), "[Order 5000]", r#"searchbox "Filter""#);
    let reply = t.ok(["click", &ref_of(&page, r#"button "Export""#)]);
    assert_eq!(reply.lines().skip(1).collect::<Vec<_>>(), ["+ Exported"]);

    t.judge("r2500.scrollIntoView()");
    assert_has!(t.ok("snapshot"), "[Order 2501]", "[Order 1]");
    let screen = t.ok("snapshot --viewport");
    assert_has!(screen, "[Order 2501]", "off screen");
    assert_lacks!(screen, "[Order 1]", "Export", "[Order 2600]");
    assert_eq!(lines_with(&t.ok("snapshot --all"), "[Order ").len(), 5000);
    assert!(t.ok("snapshot --max-bytes 1000").len() <= 1_050);
}

#[test]
fn flags_narrow_a_snapshot_and_keep_its_refs() {
    let t = rig!();
    t.page(orders(900));
    let export = ref_of(&t.ok("snapshot"), r#"button "Export""#);

    let found = t.ok(["snapshot", "--filter", r"order 8\d7\b"]);
    assert_has!(found, "- main\n  - table\n    - [Order 807]");
    assert_eq!(lines_with(&found, "[Order ").len(), 10);
    t.fails("snapshot --filter Zanzibar").exits(1);
    t.fails("snapshot --filter (").says("not a regular expression").exits(2);
    t.fails("snapshot --from 99999").says("there is no line 99999");
    t.fails("snapshot -s title").says("not shown");

    let row = t.ok("snapshot -s '#r7' -i -u");
    assert_has!(
        row,
        r#"- link "Order 7" [ref="#,
        format!("[url={}]", t.url("/orders/7")),
        "(Order 7 $7.00)"
    );
    assert_lacks!(row, "Order 8");
    assert_has!(t.ok("snapshot -d 2"), "- table\n", "deeper");
    assert_lacks!(t.ok("snapshot -d 2"), "Order 1");
    assert_lacks!(t.ok("snapshot -c"), "- main", "- table");
    assert_has!(t.ok("snapshot -i"), "snapshot -i --from ", "text left out");

    let data = &t.json("snapshot")["data"];
    assert_eq!(data["refs"][&export[1..]], json!({ "role": "button", "name": "Export" }));
    assert_eq!(
        data["tree"][0]["children"][0],
        json!({ "role": "heading", "name": "Orders", "level": 1 })
    );
    assert_has!(t.ok(["click", &export]), "Exported");
}
