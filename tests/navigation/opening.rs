use std::time::Duration;
use tabwire_harness::*;

#[test]
fn moves_through_history_in_a_background_tab() {
    let t = rig!();
    let front = t.browser().front_url();
    t.fails("back").says("no tab yet");
    let first = t.serve("/first", "<title>First</title><script>record('first')</script>");
    let second = t.serve("/second", "<title>Second</title><iframe srcdoc='<p>inner'></iframe>");

    assert_has!(t.ok(["open", first.trim_start_matches("http://")]), "t1 First");
    t.fails("back").says("no earlier page");
    assert_has!(t.ok(["goto", &second]), "t1 Second");
    assert_has!(t.ok("back"), "t1 First");
    assert_has!(t.ok("forward"), "t1 Second");
    assert_eq!(t.ok("eval --frame iframe document.body.innerText"), "inner");
    t.fails("forward").says("no later page");
    assert_has!(t.ok("reload"), "t1 Second");
    assert_eq!(t.requests("/second").len(), 2);
    assert_eq!(t.browser().front_url(), front);

    assert_has!(t.ok("close"), "1 tab");
    assert!(!t.browser().devtools.tab_urls().contains(&second));
}

#[test]
fn a_change_of_fragment_or_state_needs_no_load() {
    let t = rig!();
    let url = t.serve("/app", "<script>onpopstate = () => record(location.pathname)</script>");
    t.ok(["open", &format!("{url}#a")]);
    assert_has!(t.ok(["open", &format!("{url}#b")]), "#b");
    assert_has!(t.ok("back"), "#a");
    assert_eq!(t.requests("/app").len(), 1);
    t.take_recorded();
    t.ok("pushstate /orders/7");
    assert_eq!(t.recorded(), ["/orders/7"]);
    t.fails("pushstate http://other.localhost/").exits(2);
}

#[test]
fn returns_while_resources_never_finish() {
    let t = rig!();
    t.route("/never*", |_| Response::never());
    t.route("/events", |_| Response::bytes("text/event-stream", "data: 1\n\n").never_ending());
    t.page(
        "<img src=/never.png><script>new EventSource('/events')</script>
         <button onclick=\"record('clicked')\">Go</button>",
    );
    t.ok("click button");
    assert_eq!(t.take_recorded(), ["clicked"]);

    let reply =
        t.page("<button onclick=\"record('early')\">Go</button><script src=/never.js></script>");
    assert_has!(reply, "still loading");
    t.ok("click button");
    assert_eq!(t.recorded(), ["early"]);
}

#[test]
fn a_skeleton_is_replaced_or_called_unfinished() {
    let t = rig!();
    let skeleton = |path: &str| {
        format!(
            "<p id=p>Skeleton<script>fetch('{path}').then(r => r.text()).then(x => p.innerText = x)</script>"
        )
    };
    t.route("/quick", |_| Response::text("Real content").after(Duration::from_millis(150)));
    t.route("/slow", |_| Response::never());
    t.page(skeleton("/quick"));
    assert_eq!(t.judge("p.innerText"), "Real content");
    assert_has!(t.page(skeleton("/slow")), "still loading", "/slow");
}

#[test]
fn says_why_a_page_did_not_open() {
    let t = rig!();
    let missing = t.serve("/missing", Response::page("<h1>No such order</h1>").status(404));
    t.fails(["open", &missing]).says("HTTP 404").exits(1);
    let empty = t.serve("/empty", Response::text("").status(500));
    assert_eq!(t.code(["open", &empty]), "http_status");
    t.grant("no-such-host.invalid", "read");
    t.fails("open http://no-such-host.invalid/").says("ERR_NAME_NOT_RESOLVED");
    t.fails("open 'two words'").says("not a URL").exits(2);
    for refused in ["file:///etc/hostname", "chrome://settings", "javascript:alert(1)"] {
        assert_eq!(t.code(["open", refused]), "denied");
    }
    t.route("/hangs", |_| Response::never());
    t.fails(["open", &t.url("/hangs"), "--timeout", "500"]).says("still waiting for");

    let target = t.serve("/target", "<title>Arrived</title>");
    let hop = t.serve("/hop", format!("<script>location = '{target}'</script>"));
    assert_has!(t.ok(["open", &t.serve("/start", Response::redirect(&hop))]), "t1 Arrived");
}

#[test]
fn history_steps_through_what_a_frame_did() {
    let t = rig!();
    t.serve("/first", "<h1>First</h1><a href=/second>On</a>");
    t.serve("/second", "<h1>Second</h1>");
    for frame in [t.url("/first"), t.url_on("b.localhost", "/first")] {
        t.page(format!("<iframe src={frame}></iframe>"));
        t.ok("click text=On");
        t.ok("wait --text Second");
        assert_has!(t.ok("back"), r#"heading "First""#);
        assert_has!(t.ok("forward"), r#"heading "Second""#);
    }
}

#[test]
fn a_reload_sends_a_form_again_only_when_told_to() {
    let t = rig!();
    t.serve("/order", "<h1>Ordered</h1>");
    t.page("<form method=post action=/order><button>Buy</button></form>");
    t.ok("reload");
    t.ok("click button");
    t.fails("reload").says("would send again");
    assert_eq!(t.requests("/order").len(), 1);
    t.ok("reload --accept-dialog");
    assert_eq!(t.requests("/order").len(), 2);
    t.ok("back");
    t.ok("reload");
}

#[test]
fn a_chosen_frame_that_goes_gives_way_to_the_page() {
    let t = rig!();
    t.page(r#"<button onclick="record('page')">Pay</button><iframe srcdoc="<button>Pay</button>"></iframe>"#);
    t.ok("frame iframe");
    t.judge("document.querySelector('iframe').remove()");
    t.fails("click button --if-present").says("the chosen frame has gone");
    assert!(t.recorded().is_empty());
    assert_has!(t.ok("snapshot"), r#"button "Pay""#);
}
