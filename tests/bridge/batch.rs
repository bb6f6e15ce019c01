//! `batch`.

use tabwire_harness::*;

#[test]
fn a_batch_runs_in_order_and_stops_at_the_first_failure() {
    let t = rig!();
    let open = |path: &str| format!("open {}", t.serve(path, "<h1>A page</h1>"));
    let broken = format!("open {}", t.serve("/broken", Response::text("no").status(500)));

    let outcome = t.fails(["batch", &open("/one"), &broken, &open("/never")]);
    outcome.exits(1).says("stopped at command 2, with 1 of 3 done");
    assert_has!(outcome.stdout, "/one");

    let reply = t.json(["batch", "status", &broken, &open("/never")]);
    assert_eq!((&reply["ok"], &reply["error"]["code"]), (&json!(false), &json!("http_status")));
    assert_eq!((&reply["data"]["completed"], &reply["data"]["total"]), (&json!(1), &json!(3)));
    assert_eq!(reply["data"]["results"][0]["data"]["session"], "default");

    for wrong in ["opne x", "status --session other", "uninstall", "open 'x"] {
        t.fails(["batch", &open("/never"), wrong])
            .exits(2)
            .says("command 2")
            .says("nothing was run");
    }
    assert_eq!(t.requests("/never").len(), 0);

    let saved_on_windows = format!(
        "\u{feff}# steps\r\n\r\n  tabwire {}#part\r\nreload --timeout 20s\r\n",
        open("/two")
    );
    assert_has!(t.call("batch").stdin(saved_on_windows).ok(), "/two#part");
    assert_eq!(t.requests("/two").len(), 2);
    t.call("batch").stdin("\n").fails().exits(2);
}
