use crate::{id_of, node, private_json};
use tabwire_harness::*;

#[test]
fn requests_are_listed_recorded_and_masked() {
    let t = rig!();
    let answer = Response::json(&json!({ "name": "Ada", "accessToken": "hunter2" }));
    t.serve("/login", answer.status(201).header("Set-Cookie", "sid=hunter2; HttpOnly"));
    t.serve("/old", Response::redirect("/new"));
    t.serve("/new", Response::text("moved here"));
    t.serve(
        "/inner",
        "<script>fetch('/new?inner').then(r => r.text()).then(() => record('inner'))</script>",
    );
    t.serve("/bytes", Response::bytes("application/octet-stream", [0, 255]));
    t.ok("network har start");
    t.page(format!("<iframe src={}></iframe>", t.url_on("b.localhost", "/inner")).as_str());
    t.wait_recorded("inner");
    t.ok(["eval", "await fetch('/login?token=hunter2', { method: 'POST', body: 'user=ada&password=hunter2' }).then(r => r.text()); 0"]);
    assert_eq!(t.ok("fetch /old"), "moved here");
    assert_eq!(t.requests("/old")[0].header("cookie"), Some("sid=hunter2"));

    t.ok("expect request /login --method post --status 2xx");
    t.fails("expect request /login --status 500 --timeout 300").says("the nearest is");
    let listed = t.ok("network requests --type fetch");
    assert_has!(listed, "POST 201 fetch", "/login?token=***", "GET 302", "b.localhost");
    let id = id_of(&listed, "/login");
    let detail = eventually("its body", || {
        Some(t.ok(["network", "request", &id])).filter(|it| it.contains("Ada"))
    });
    assert_has!(detail, "user=ada&password=***", r#""accessToken":"***""#);
    assert_lacks!(detail + &listed, "hunter2");

    t.ok("network har stop all.har");
    assert_eq!(node(&t, "validate-har.mjs", &["all.har"]), "valid");
    let har = private_json(&t, "all.har").to_string();
    assert_has!(
        har,
        "moved here",
        "/new?inner",
        "sid=***",
        format!(r#""redirectURL":"{}""#, t.url("/new"))
    );
    assert_lacks!(har, "hunter2");

    t.ok(["fetch", "/login", "-X", "put", "-H", "X-A: 1", "-d", r#"{"a":1}"#]);
    let sent = t.requests("/login").pop().unwrap();
    assert_eq!(
        (&*sent.method, &*sent.text(), sent.header("content-type")),
        ("PUT", r#"{"a":1}"#, Some("application/json"))
    );
    t.ok("fetch /bytes -o got.bin");
    assert_eq!(std::fs::read(t.path("got.bin")).unwrap(), [0, 255]);
    t.fails("fetch /missing").says("HTTP 404").exits(1);
    t.fails(["fetch", "/new", "-H", "Cookie: a=1"]).says("not sent");

    t.grant("localhost", "full");
    assert_has!(t.ok(["network", "request", &id, "--reveal"]), "password=hunter2");
    assert_has!(t.ok(["cdp", "Runtime.evaluate", r#"{"expression":"6*7"}"#]), r#""value":42"#);
    assert_eq!(t.code("cdp Network.clearBrowserCookies"), "denied");
    assert_eq!(t.code("cdp Page.noSuchThing"), "rejected");
}

#[test]
fn routes_and_emulation_reach_new_tabs_outlive_the_worker_and_end() {
    let t = rig!();
    t.serve("/api/user", Response::text("real"));
    t.serve("/away", Response::redirect(&t.url_on("b.localhost", "/there")));
    t.ok(["network", "route", "**/api/user", "--body", r#"{"name":"Ada"}"#]);
    t.ok("network route /ads --abort");
    let url = t.serve("/app", "<meta name=viewport content='width=device-width'>");
    t.ok(["open", &url]);
    for setting in [
        "viewport 500 400",
        "media dark",
        "timezone Asia/Tokyo",
        "locale de-DE",
        "geo 59.9 -10.7",
        "credentials ada pw",
    ] {
        t.ok(format!("set {setting}").as_str());
    }
    t.ok(["set", "headers", r#"{"X-Preview":"1"}"#]);
    t.fails("set timezone Mars/Olympus");
    let facts = "[innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, new Date(0).getHours(), (1.5).toLocaleString()].join(' ')";
    let position = "new Promise(done => navigator.geolocation.getCurrentPosition(at => done(at.coords.longitude)))";
    let check = || {
        assert_eq!(t.ok(["eval", facts]), "500 true 9 1,5");
        assert_eq!(t.ok(["eval", position]), "-10.7");
        assert_eq!(t.ok("fetch /api/user"), r#"{"name":"Ada"}"#);
        t.fails("fetch /ads");
    };
    check();
    t.browser().stop_worker();
    t.wait_until_connected();
    t.ok("reload");
    check();
    t.ok(["tab", "new", &url]);
    check();
    assert!(t.requests("/api/user").is_empty() && t.requests("/ads").is_empty());

    t.ok(["eval", "await fetch('/away', { mode: 'no-cors' }); 0"]);
    let added = |path| {
        ["x-preview", "authorization"]
            .map(|name| t.requests(path)[0].header(name).map(str::to_owned))
    };
    assert_eq!(added("/away"), [Some("1".to_owned()), Some("Basic YWRhOnB3".to_owned())]);
    assert_eq!(added("/there"), [None, None]);
    t.ok("set offline");
    t.fails("fetch /away");
    assert_eq!(t.requests("/away").len(), 1);
    t.ok(["set", "device", "iPhone 15"]);
    assert_eq!(
        t.ok(["eval", "screen.width + ' ' + /iPhone/.test(navigator.userAgent)"]),
        "393 true"
    );

    t.ok("set reset");
    t.ok("network unroute **/api/user");
    assert_eq!(t.ok("fetch /api/user"), "real");
    assert_eq!(added("/api/user"), [None, None]);
    assert_lacks!(t.ok(["eval", facts]), "500", "true", "1,5");
    assert_eq!(t.ok(["eval", "Object.hasOwn(navigator.geolocation, 'watchPosition')"]), "false");
    t.ok("close");
    t.ok(["open", &url]);
    t.run("fetch /ads");
    assert_eq!(t.requests("/ads").len(), 1);
}
