//! `flow record`, with the real pointer and keyboard, which xdotool works.

use crate::{commands, read};
use tabwire_harness::*;

const SIGN: &str = "document.querySelector('[data-tabwire=recording]')?.checkVisibility()";

/// The frame is another site's, and has a twin of the page's own button.
fn sign_in(t: &Rig, release: u32) -> String {
    let frame = t.url_on("127.0.0.1", "/frame");
    format!(
        r#"<form action=/orders method=post style="margin-top: 40px">
        <label>Email <input name=email id=e{release}></label>
        <label>Password <input name=pw type=password></label>
        <label>Country <select name=country><option>Chile<option>Peru</select></label>
        <label><input type=checkbox name=keep> <span>Remember me</span></label> <button>Sign in</button></form>
        <section><h2>Cookies</h2><button type=button onclick="record('cookies')">Accept</button></section>
        <iframe src="{frame}"></iframe>"#
    )
}

const FRAME: &str = r#"<button style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="record('terms')">Accept</button><h2>Terms</h2>"#;
const ORDERS: &str = r#"<ul style="margin-top: 40px">
    <li>Lamp <button onclick="record('lamp')">Remove</button>
    <li>Desk <button id=desk onpointerdown="parentNode.remove(); record('desk')">Remove</button></ul>
    <a href=/done>Finish</a>"#;

fn user_clicks(t: &Rig, page: &Inspector, selector: &str) {
    // Chrome drops input to a page that it has not drawn yet.
    page.wait_for("performance.getEntriesByName('first-contentful-paint').length");
    let element = format!("document.querySelector({})", json!(selector));
    let middle = |start: &str, size: &str| {
        format!(
            "(box => Math.round(box.{start} + box.{size} / 2))({element}.getBoundingClientRect())"
        )
    };
    let (x, y) = (middle("x", "width"), middle("y", "height"));
    // A new page learns late where its window is, and the browser where that page is.
    wait_until("the pointer to reach it", || {
        t.user_points(page, &x, &y);
        page.eval(&format!("document.elementFromPoint({x}, {y}).matches(':hover')")) == true
    });
    t.program("xdotool", "click 1").ok();
}

fn start(t: &Rig, line: &str) -> Running {
    let running = t.spawn(line);
    wait_until("the hand-over", || running.stderr().contains("handed t1"));
    running
}

#[test]
fn what_the_user_does_by_hand_replays() {
    let t = rig!();
    t.serve("/frame", FRAME);
    t.serve("/orders", ORDERS);
    t.serve("/done", "<h1>Done</h1>");
    let typed = t.serve("/typed", "<h1>Typed</h1>");
    let page = t.browser().user_opens(&t.serve("/sign-in", sign_in(&t, 1)));
    page.wait_for("document.readyState === 'complete' && frames.length");
    let popup = t.browser().extension_page("popup");
    popup.press("Share");
    t.ok("attach");
    t.browser().worker().eval(
        "globalThis.heard = ''; chrome.debugger.onEvent.addListener((_, name, event) => {
            if (name === 'Runtime.bindingCalled') heard += event.payload })",
    );

    let recording = start(&t, "flow record hand.flow");
    page.wait_for(SIGN);
    popup.wait_for_text("is being recorded");
    page.wait_until_still();
    let xdotool = |line: &str| t.program("xdotool", line).ok();
    user_clicks(&t, &page, "section button");
    t.wait_recorded("cookies");
    user_clicks(&t, &page, "iframe");
    t.wait_recorded("terms");
    user_clicks(&t, &page, "span");
    user_clicks(&t, &page, "[name=email]");
    page.wait_for("document.activeElement.name === 'email'");
    xdotool("key a d x BackSpace a Tab z q z q 7 Tab Down shift+Tab Return");
    let posted = t.wait_request("/orders").text();
    assert_eq!(posted, "email=ada&pw=zqzq7&country=Peru&keep=on");
    page.wait_for(&format!("location.pathname === '/orders' && {SIGN}"));
    user_clicks(&t, &page, "#desk");
    t.wait_recorded("desk");
    user_clicks(&t, &page, "a");
    page.wait_for("location.pathname === '/done' && document.readyState === 'complete'");
    xdotool("key ctrl+l");
    xdotool(&format!("type {typed}"));
    xdotool("key Return");
    page.wait_for(&format!("location.pathname === '/typed' && {SIGN}"));
    popup.press("Done");
    recording.wait().says("a run needs FLOW_PASSWORD").ok();
    page.wait_for(&format!("!{SIGN}"));

    let flow = read(&t, "hand.flow");
    assert_eq!(
        commands(&t, &flow),
        [
            "open SITE/sign-in",
            r#"click 'role=button[name="Accept"] >> near="Cookies"'"#,
            r#"click 'role=button[name="Accept"] >> near="Terms"'"#,
            r#"check 'label="Remember me"'"#,
            r#"fill 'label="Email"' ada"#,
            r#"fill 'label="Password"' ${FLOW_PASSWORD}"#,
            r#"select 'label="Country"' Peru"#,
            r#"focus 'label="Password"'"#,
            "press Enter",
            r#"click 'role=button[name="Remove"] >> near="Desk"'"#,
            r#"click 'role=link[name="Finish"]'"#,
            "open SITE/typed",
        ]
    );
    let heard = t.browser().worker().eval("heard");
    assert_has!(heard, "ada");
    assert_lacks!(heard, "zq");

    let by_hand = t.take_recorded();
    t.serve("/sign-in", sign_in(&t, 2));
    t.call("--session replay run hand.flow").env("FLOW_PASSWORD", "zqzq7").ok();
    assert_eq!((t.recorded(), t.requests("/orders")[1].text()), (by_hand, posted));
    assert_eq!((t.requests("/done").len(), t.requests("/typed").len()), (2, 2));
}

#[test]
fn a_recording_hears_only_while_it_runs_and_only_what_is_granted() {
    let t = rig!();
    t.fails("flow record").says("tabwire attach");
    let elsewhere = t.url_on("bank.test", "/bank");
    t.serve("/bank", "Amount <input aria-label=Amount>");
    t.page(format!(
        r#"<p style="margin-top: 40px"><input aria-label=Name> <x-note></x-note>
        <span role=switch aria-checked=false tabindex=0 onclick="ariaChecked = true; record('dark')">Dark</span>
        <script>document.querySelector('x-note').attachShadow({{ mode: 'closed' }}).innerHTML =
            '<div contenteditable role=textbox aria-label=Note style="display: inline-block; width: 90px"></div>'</script>
        <button onclick="record('asking'); record('sure ' + confirm('Sure?'))">Ask</button> <a href="{elsewhere}">Bank</a>"#
    ));
    let page = t.tab("/page/");
    page.send("Page.enable", json!({}));
    let popup = t.browser().extension_page("popup");
    let hears = "globalThis.heard = 0; chrome.debugger.onEvent.addListener((_, name, event) => {
        if (name === 'Runtime.bindingCalled' && event.payload.includes('\"act\"')) heard++ })";
    t.browser().worker().eval(hears);
    let types = |keys: &str, value: &str| {
        t.program("xdotool", format!("key {keys}")).ok();
        page.wait_for(&format!("document.querySelector('input').value === '{value}'"));
    };

    let declined = start(&t, "flow record declined.flow");
    page.wait_until_still();
    user_clicks(&t, &page, "input");
    page.wait_for("document.activeElement.localName === 'input'");
    types("a", "a");
    wait_until("the step", || read(&t, "declined.flow.partial").contains("fill"));
    popup.press("Decline");
    declined.wait().fails().says("declined");
    assert!(!t.path("declined.flow").exists() && !t.path("declined.flow.partial").exists());
    page.wait_for(&format!("!{SIGN}"));
    types("b", "ab");
    assert_eq!(t.browser().worker().eval("heard"), 1);

    let recording = start(&t, "flow record stopped.flow");
    types("c", "abc");
    t.program("xdotool", "key Tab h Return i").ok();
    user_clicks(&t, &page, "span");
    t.wait_recorded("dark");
    user_clicks(&t, &page, "button");
    t.wait_recorded("asking");
    // An Escape that came before the dialog, or after it, would be a step of its own.
    wait_until("the dialog", || {
        page.try_send("Page.handleJavaScriptDialog", json!({ "accept": false })).is_ok()
    });
    t.wait_recorded("sure false");
    user_clicks(&t, &page, "a");
    page.wait_for("location.pathname === '/bank' && document.readyState === 'complete'");
    user_clicks(&t, &page, "input");
    page.wait_for("document.activeElement.ariaLabel === 'Amount'");
    types("9", "9");
    assert_eq!(page.eval(&format!("Boolean({SIGN})")), false);
    t.program("kill", format!("-INT {}", recording.id())).ok();
    recording.wait().ok();
    assert_eq!(
        commands(&t, &read(&t, "stopped.flow"))[1..],
        [
            r#"fill 'label="Name"' abc"#,
            r#"fill 'label="Note"' h${U+000A}i"#,
            r#"check 'label="Dark"'"#,
            r#"click 'role=button[name="Ask"]'"#,
            "dialog dismiss",
            r#"click 'role=link[name="Bank"]'"#,
        ]
    );
}

#[test]
fn a_recording_of_real_widgets_brings_about_the_same_state() {
    let t = rig!();
    // Each click, and what the page shows once it has taken it.
    let radix = [
        ("[aria-label=Fruit]", "[role=option]"),
        ("[role=option]:last-child", "body:not(:has([role=option]), [style*=none])"),
        ("label[for=terms]", "#terms[aria-checked=true]"),
        ("#large", "#large[aria-checked=true]"),
    ];
    let react_select = [
        ("[id$='3-placeholder']", "[role=option]"),
        ("[role=option]:nth-child(2)", "[class*=multiValue]"),
    ];
    for (widget, clicks) in [("radix", &radix[..]), ("react-select", &react_select)] {
        t.widget(widget);
        let page = t.tab("/page/");
        let blank = page.eval("state()");
        let recording = start(&t, "flow record widget.flow");
        page.wait_until_still();
        for (clicked, shown) in clicks {
            user_clicks(&t, &page, clicked);
            page.wait_for(&format!("document.querySelector({})", json!(shown)));
        }
        let popup = t.browser().extension_page("popup");
        popup.press("Done");
        recording.wait().ok();
        popup.close();
        let by_hand = page.eval("state()");
        t.ok("run widget.flow");
        assert_ne!(by_hand, blank);
        assert_eq!(page.eval("state()"), by_hand, "{}", read(&t, "widget.flow"));
    }
}
