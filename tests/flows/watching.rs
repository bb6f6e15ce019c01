//! `watch`.

use std::sync::atomic::{AtomicUsize, Ordering};
use tabwire_harness::*;

#[test]
fn a_watch_prints_only_what_changes() {
    let t = rig!();
    let loads = AtomicUsize::new(0);
    t.route("/order", move |_| {
        let states = ["Paid", "Paid", "", "Packed", "Packed", "Shipped"];
        let state = states[loads.fetch_add(1, Ordering::Relaxed) % states.len()];
        let tag = if state.is_empty() { "i" } else { "h2" };
        Response::page(&format!("<h1>Order</h1><button>Help</button><{tag}>{state}</{tag}>"))
    });
    t.ok(["open", &t.url("/order")]);

    let watched = t.run("watch --every 50 --reload --until Ship -- get text h2");
    let printed = watched.ok();
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines, ["Paid", "error: nothing matches h2", "Packed", "Shipped"]);
    assert_eq!((watched.stderr.matches("changed").count(), t.requests("/order").len()), (3, 6));

    // A reload gives every control a new ref, which is no change.
    let printed = t.ok("watch --every 50 --reload --count 3 snapshot");
    let changes: Vec<_> = printed.lines().skip(4).collect();
    assert_eq!(changes, [r#"- - heading "Shipped" [level=2]"#, r#"+ - heading "Paid" [level=2]"#]);

    t.fails("watch --every 50 --count 2 --until-change -- get text h2").exits(1).says("in 2 runs");
    t.write("health.flow", "is visible text=Paid\nget text h1");
    let watch = t.spawn("watch --every 50 --until-change --json -- run health.flow");
    wait_until("the first run", || watch.stdout().contains("Order"));
    t.tab("/order").eval("document.querySelector('h2').textContent = 'Lost'");
    let printed = watch.wait().ok();
    let objects: Vec<Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        (&objects[0]["output"], &objects[2]["data"]["changes"]),
        (&json!("true\nOrder"), &json!(1))
    );
    assert_has!(objects[1]["error"]["message"], "health.flow, line 1");

    t.fails("watch --every 50 --count 4 -- run health.flow").says("screenshot-3.png");
    let saved = std::fs::read_dir(t.state().join("captures")).unwrap().flatten();
    assert_eq!(saved.filter(|file| file.path().extension().is_some()).count(), 3);

    for wrong in
        ["-- gett title", "-- batch", "-- uninstall", "--every 1 -- get title", "-- get text ::"]
    {
        assert_eq!(t.fails(format!("watch {wrong}")).stdout, "");
    }
}
