use crate::{node, private_json};
use tabwire_harness::*;

#[test]
fn one_sites_data_is_read_changed_and_carried_to_another_browser() {
    let t = rig!();
    t.route("/me", |request| Response::page(request.header("cookie").unwrap_or("nobody")));
    let (me, other) = (t.url("/me"), t.url_on("shop.test", "/me"));
    t.grant("shop.test", "act");
    let cookies_sent = |url: &str| {
        t.ok(["open", url]);
        t.requests("/me").pop().unwrap().header("cookie").unwrap_or_default().to_owned()
    };
    t.ok(["cookies", "set", "theirs", "1", "--url", &other]);
    t.ok(["open", &me]);
    t.ok("cookies set sid hunter2 --http-only");
    assert_eq!(t.ok("cookies"), "sid=***; Domain=localhost; Path=/; HttpOnly");
    t.fails("cookies set bad a;b");
    t.ok("storage local set theme dark");
    t.ok("storage local set authToken hunter2");
    assert_eq!(t.ok("storage local"), "authToken: ***\ntheme: dark");
    assert_eq!(t.tab("/me").eval("localStorage.authToken"), "hunter2");
    t.ok(["storage", "local", "set", "far", "away", "--origin", &other]);
    assert!(t.requests("/").is_empty());

    t.grant("localhost", "full");
    t.write("state.json", "readable by all");
    t.ok("state save state.json");
    let state = private_json(&t, "state.json");
    assert_lacks!(state, "theirs");
    t.ok("cookies clear");
    t.ok("storage local clear");
    assert_eq!([cookies_sent(&me), cookies_sent(&other)], ["", "theirs=1"]);
    assert_eq!(t.ok("storage local far"), "away");

    t.write("saved.json", format!("\u{feff}{state:#}\n\n").replace('\n', "\r\n"));
    t.ok("--launch --session ci state load saved.json");
    t.ok(["--session", "ci", "open", &me]);
    assert_eq!(
        t.ok(["--session", "ci", "eval", "document.body.innerText + ' ' + localStorage.theme"]),
        "sid=hunter2 dark"
    );
    assert_eq!(
        t.code(["--session", "ci", "cdp", "Page.navigate", r#"{"url":"about:blank"}"#]),
        "denied"
    );
    t.ok("--session ci close");
    t.ok("close");
    let port = t.browser().port.to_string();
    assert_eq!(node(&t, "visit-with-state.mjs", &[&port, "state.json", &me]), "sid=hunter2 dark");
}
