//! What a session keeps when something under it dies, and what it is told.

use crate::*;

fn save_ref(reply: &str) -> String {
    ref_of(reply, r#"button "Save""#)
}

fn number(reference: &str) -> u32 {
    reference[2..].parse().unwrap()
}

#[track_caller]
fn saves(t: &Rig, reference: &str) -> Outcome {
    let outcome = t.run(["click", reference]);
    outcome.ok();
    assert_eq!(t.take_recorded(), ["saved"]);
    outcome
}

#[test]
fn a_killed_host_or_a_stopped_worker_costs_neither_the_tab_nor_its_refs() {
    let t = rig!();
    t.ok(["open", &t.serve("/decoy", r#"<button onclick="record('decoy')">Save</button>"#)]);
    t.ok("tab new");
    let save = save_ref(&page_with_save(&t));

    across_a_new_link(&t, || t.kill_host());
    saves(&t, &save);
    stop_worker(&t);
    assert_eq!(saves(&t, &save).stderr, "");

    // The new worker could not answer a dialog that only the old one saw.
    t.run("eval \"setTimeout(() => record('answer ' + confirm('Sure?')))\"");
    wait_until("the dialog", || t.ok("dialog status").contains("Sure?"));
    stop_worker(&t);
    t.wait_recorded("answer false");
    t.take_recorded();
    assert_has!(saves(&t, &save), "t2's dialog was dismissed");

    // With the saved refs lost, the old ones are refused, and their numbers are not given again.
    in_worker(&t, "chrome.storage.session.remove('refs:default')");
    stop_worker(&t);
    t.fails(["click", &save]).says("stale").says("with their refs lost: t1, t2");
    assert!(number(&save_ref(&t.ok("snapshot"))) > number(&save));
    assert_has!(t.ok("tab new"), "t3");
    assert_eq!(group_titles(&t), json!(["tabwire: default"]));
    assert!(t.recorded().is_empty());
}

#[test]
fn a_reload_keeps_the_tabs_and_a_restart_never_takes_up_a_strangers() {
    let mut t = rig!(flag("--restore-last-session"));
    let url = t.serve("/work", format!("{SAVE}<input id=note>"));
    let first = save_ref(&t.ok(["open", &url]));
    t.ok("fill #note draft");
    t.ok("tab new");
    t.ok("tab t1");

    across_a_new_link(&t, || t.ok("restart"));
    let refused = t.fails(["click", &first]);
    refused.says("the extension was reloaded; still open, with their refs lost: t1, t2");
    assert_eq!(t.ok("get value #note"), "draft");
    let second = save_ref(&t.ok("snapshot"));
    assert!(number(&second) > number(&first));
    saves(&t, &second);

    // The browser brings the same page back, and it is no longer the session's.
    t.restart_browser();
    wait_until("the tab to be restored", || is_open(&t, "/work"));
    t.fails("click button")
        .says("tab t1 is gone")
        .says(&format!("restarted; gone: t1 ({url}), t2"));
    let reopened = t.ok(["open", &url]);
    assert_has!(reopened, "t3 ");
    assert!(number(&save_ref(&reopened)) > number(&second));
    t.fails(["click", &first]);
    assert!(t.recorded().is_empty());

    // Chrome's next alarm is brought forward, to end the restored group.
    in_worker(&t, "chrome.alarms.create('wake', { when: Date.now() })");
    wait_until("one group", || group_titles(&t) == json!(["tabwire: default"]));
    t.ok("close");
    assert!(is_open(&t, "/work"));
    assert_eq!(group_titles(&t), json!([]));
}

#[test]
fn a_discarded_crashed_or_frozen_tab_comes_back_and_says_what_it_lost() {
    let t = rig!();
    set_lifetimes(&t, 1_000, 3_600_000);
    t.page(format!("{SAVE}<input>"));
    let go_idle = || wait_until("the session to let go", || !is_attached(&t, "/page/"));
    let discard = || in_worker(&t, &format!("chrome.tabs.discard({})", tab_at("/page/")));
    let crash = || t.tab("/page/").crash();

    t.ok("fill input kept");
    go_idle();
    t.tab("/page/").send("Page.setWebLifecycleState", json!({ "state": "frozen" }));
    saves(&t, "button");
    assert_eq!(t.ok("get value input"), "kept");

    for is_idle in [false, true] {
        is_idle.then(go_idle);
        discard();
        assert_has!(t.ok("tab list"), "t1");
        let read = t.run("snapshot");
        read.says("t1 had been discarded").says("loaded again");
        saves(&t, &save_ref(&read.ok()));

        is_idle.then(go_idle);
        crash();
        // An action was meant for the page as it was.
        t.fails("click button").says("t1 had crashed").says("Nothing was done");
        saves(&t, "button");
    }
    assert_eq!(t.ok("tab list").lines().count(), 1);
}

#[test]
fn a_frame_or_a_redirect_that_shakes_the_debugger_does_not_lose_the_tab() {
    let t = rig!();
    let save = save_ref(&page_with_save(&t));
    t.judge("void document.body.append(Object.assign(document.createElement('iframe'), { src: 'madeup://x' }))");
    t.run("snapshot");
    t.judge("document.querySelector('iframe').remove()");
    saves(&t, &save);

    t.serve("/end", SAVE);
    t.serve("/hop", Response::redirect(&t.url_on("c.localhost", "/end")));
    t.serve("/start", Response::redirect(&t.url_on("b.localhost", "/hop")));
    assert_has!(t.ok(["open", &t.url("/start")]), "t1 ", "c.localhost");
    saves(&t, "button");

    t.tab("/end").close();
    wait_until("the tab to close", || t.ok("tab list") == "no tabs");
    t.browser().user_opens(&t.url("/end"));
    assert_eq!(t.code("click button"), "tab_gone");
    assert!(t.recorded().is_empty());
}

#[test]
fn a_click_whose_tab_dies_under_it_is_not_called_done() {
    let t = rig!();
    t.serve("/never", Response::never());
    let stall = "record('pressed'); const x = new XMLHttpRequest(); x.open('GET', '/never', false); x.send()";
    for crashes in [false, true] {
        t.page(format!(
            r#"<button onmousedown="{stall}" onclick="record('clicked')">Pay</button>"#
        ));
        let tab = t.tab("/page/");
        let click = t.spawn("click button --json --timeout 1h");
        t.wait_recorded("pressed");
        if crashes {
            tab.crash()
        } else {
            tab.close()
        }
        let outcome = click.wait();
        assert_eq!(outcome.json()["error"]["code"], "outcome_unknown", "{outcome}");
        assert_eq!(t.take_recorded(), ["pressed"]);
    }
}

#[test]
fn a_reload_does_not_send_a_form_that_only_the_last_worker_saw() {
    let t = rig!();
    t.serve("/order", "<h1>Ordered</h1>");
    t.page("<form method=post action=/order><button>Buy</button></form>");
    t.ok("click button");
    stop_worker(&t);
    t.fails("reload").says("would send again");
    assert_eq!(t.requests("/order").len(), 1);
}
