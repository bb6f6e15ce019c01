//! `cdp-url`, with Playwright and Puppeteer themselves.

use crate::node;
use std::net::TcpStream;
use tabwire_harness::*;

/// A shop on a site that the session has in full, and the address for scripts.
fn shop(t: &Rig) -> (Running, String) {
    t.grant("shop.test", "full");
    t.serve(
        "/inner",
        Response::page("<button onclick=\"record('inner ' + event.isTrusted)\">In</button>"),
    );
    t.serve("/api", Response::json(&json!({ "total": 12 })));
    let page = format!(
        r#"<title>Shop</title><input id=name>
        <button id=save onclick="record('saved ' + document.getElementById('name').value); fetch('/api')">Save</button>
        <button id=ask onclick="record('asked ' + confirm('Sure?'))">Ask</button>
        <a id=away href="{}">Away</a><iframe src="{}"></iframe>"#,
        t.url_on("b.localhost", "/secret"),
        t.url_on("frame.test", "/inner"),
    );
    t.serve("/shop", Response::page(&page));
    t.serve("/secret", Response::page("<title>Secret</title>"));
    let server = t.spawn("cdp-url");
    let url = eventually("the address", || Some(server.stdout().strip_suffix('\n')?.to_owned()));
    (server, url)
}

#[test]
fn playwright_works_in_the_sessions_tabs_and_no_further() {
    let t = rig!();
    let (server, url) = shop(&t);
    // One tab that the script may have, and one that it may not.
    t.ok(["open", &t.url_on("shop.test", "/shop?before")]);
    t.ok(["tab", "new", &t.url_on("b.localhost", "/secret")]);
    t.grant("blocked.test", "read");

    node(&t, "playwright.mjs", &[&url, &t.url_on("shop.test", "/shop")]).ok();
    assert_eq!(t.recorded(), ["inner true", "saved Ada", "inner true", "asked true", "saved Ada"]);
    assert_has!(server.stderr(), "the script has lost t");
    assert_has!(t.browser().front_url(), "user.test");
    // What the script set up has gone, and the tab is the agent's again.
    assert_has!(t.ok("snapshot --tab t1"), "button \"Save\"", "button \"In\"");

    let address = url.trim_start_matches("ws://").split('/').next().unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    drop(server);
    assert!(TcpStream::connect(address).is_err());
}

#[test]
fn puppeteer_works_and_cannot_close_the_browser() {
    let t = rig!();
    let (_server, url) = shop(&t);
    node(&t, "puppeteer.mjs", &[&url, &t.url_on("shop.test", "/shop")]).ok();
    assert_eq!(t.recorded(), ["saved Ada", "inner true"]);
    assert_has!(t.browser().front_url(), "user.test");
    assert_has!(t.ok("tab list"), "Shop");
}
