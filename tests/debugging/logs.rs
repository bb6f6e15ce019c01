use crate::id_of;
use tabwire_harness::*;

#[test]
fn the_console_has_every_frames_messages_once_and_no_hidden_sites() {
    let t = rig!();
    t.grant("bank.test", "none");
    t.serve(
        "/inner",
        "<script>console.warn('from', location.hostname); record(location.hostname)</script>",
    );
    t.page(format!(
        "<script>console.log('first %d', 1, {{ user: {{ home: {{ city: 'Oslo' }} }}, token: 'hunter2' }});
        function pay() {{ throw new TypeError('no card') }}</script>
        <button onclick=pay()>Pay</button><iframe src={}></iframe><iframe src={}></iframe>",
        t.url_on("b.localhost", "/inner"),
        t.url_on("bank.test", "/inner"),
    ).as_str());
    t.wait_recorded("bank.test");
    let log = eventually("the frame's message", || {
        Some(t.ok("console")).filter(|log| log.contains("b.localhost"))
    });
    assert_has!(log, "[log] first 1 {user: {…}, token: ***}", "[warn] from b.localhost");
    assert_lacks!(log + &t.ok("network requests"), "bank.test", "hunter2");
    assert_has!(
        t.ok(["console", &id_of(&t.ok("console"), "first")]),
        r#"{user: {home: {city: "Oslo"}}, token: ***}"#
    );
    assert_lacks!(t.ok("console --level warn"), "first");

    t.ok("expect no-errors");
    t.ok("click button");
    assert_has!(t.ok("errors"), "Uncaught TypeError: no card\n    at pay (http");
    t.fails("expect no-errors").says("no card").exits(1);
    t.ok("errors --clear");

    // Chrome says every old message again to a new attachment.
    let worker = t.browser().worker();
    worker.eval(
        "chrome.tabs.query({}).then(tabs => Promise.allSettled(tabs.map(tab => chrome.debugger.detach({ tabId: tab.id }))))"
    );
    t.judge("console.info('later')");
    let log = eventually("the later message", || {
        t.run("eval 1");
        Some(t.ok("console")).filter(|log| log.contains("later"))
    });
    assert_eq!(log.matches("first").count(), 1, "{log}");
    t.ok("expect no-errors");
    assert_eq!(t.ok(["console", "--since", &id_of(&log, "later"), "--level", "error"]), "none");
}

#[test]
fn a_flood_leaves_the_logs_bounded_and_the_tab_usable() {
    let t = rig!();
    t.serve("/cached", Response::text("a").header("Cache-Control", "max-age=3600"));
    t.page("<title>Flood</title><script>console.error('early')</script>");

    t.judge(
        "(async () => {
            for (let round = 0; round < 100; round++) {
                for (let line = 0; line < 1000; line++) console.log('line', round, line);
                await Promise.allSettled(Array.from({ length: 100 }, (_, n) => fetch(`/cached`)));
                record(round);
            }
        })(), 0",
    );
    for round in 0..100 {
        t.wait_recorded(&round.to_string());
        assert_eq!(t.ok("get title"), "Flood");
    }
    let count = |line: &str| {
        let data = &t.json(line)["data"];
        ["earlier", "dropped"].map(|field| data[field].as_u64().unwrap())
    };
    let ([lines, lines_dropped], [requests, requests_dropped]) =
        (count("console --tail 0"), count("network requests --tail 0"));
    assert!(lines <= 1_001 && lines + lines_dropped > 100_000, "{lines} {lines_dropped}");
    assert!(
        requests <= 1_000 && requests + requests_dropped > 10_000,
        "{requests} {requests_dropped}"
    );
    assert_has!(t.ok("errors"), "early");
}
