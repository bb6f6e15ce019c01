//! The user's own mouse and keyboard, which xdotool works, and the ways to halt an agent.

use crate::{badge, debugged, waiting};
use tabwire_harness::*;

const FORM: &str = r#"<style>body>*{position:absolute;left:0;width:300px;height:100px}</style>
    <input id=code style=top:0 onkeydown="if (event.key == 'Enter') location.hash = 'in-' + value">
    <button id=ask style=top:100px onclick="record('asking'); record('answered ' + confirm('Sure?'))">Ask</button>
    <a id=out style=top:200px href=/elsewhere target=_blank>Out</a>
    <button id=go style=top:300px onclick="record('agent')">Go</button>"#;

#[test]
fn the_agent_gives_way_to_the_user_in_its_own_tab() {
    let t = rig!();
    t.serve("/elsewhere", "<title>Elsewhere</title>");
    t.page(FORM);
    let page = t.tab("/page/");

    let handoff =
        waiting(&t, "handoff 'Enter <b>the code</b>' --until-url '#in-'", "handed t1 to the user");
    assert_has!(t.browser().front_url(), "/page/");
    let popup = t.browser().extension_page("popup");
    popup.wait_for_text("It says: “Enter <b>the code</b>”");
    page.wait_until_still();
    t.user_clicks(&page, "50", 50);
    page.wait_for("document.activeElement.id === 'code'");
    t.program("xdotool", "key 4 2 Return").ok();
    assert_has!(handoff.wait().ok(), "#in-42");
    assert_eq!(badge(&t), "");

    for (button, says) in [("Done", "pressed Done"), ("Decline", "declined")] {
        popup.wait_for("!document.querySelector('.request')");
        let handoff = waiting(&t, "handoff 'Look at this'", "handed t1");
        popup.press(button);
        handoff.wait().says(says).exits(i32::from(button == "Decline"));
    }
    assert_has!(t.ok("handoff 'Wait' --until-text out"), "shows the text");
    assert_eq!(t.code("handoff Wait --until-text never --timeout 300"), "timeout");

    // The agent's own input, in the tab that is showing, is not taken for the user's.
    for line in ["click #go", "type #code abc", "press Shift+A", "dblclick #code", "click #go"] {
        assert_lacks!(t.run(line).exits(0).stderr, "the user");
    }
    assert_eq!(t.take_recorded(), ["agent", "agent"]);

    // Their dialog is theirs, and the agent waits for as long as it is open.
    t.user_clicks(&page, "50", 150);
    t.wait_recorded("asking");
    let mut said = String::new();
    wait_until("the dialog", || {
        said += &t.run("dialog status").to_string();
        said.contains("the user's to answer")
    });
    assert_eq!(t.code("dialog accept"), "dialog_open");
    t.fails("click #go --timeout 300")
        .says("the user is still working in t1")
        .says("typed or clicked");
    let click = waiting(&t, "click #go", "the user is working in t1");
    assert_eq!(t.take_recorded(), ["asking"]);
    wait_until("the user to dismiss it", || {
        t.program("xdotool", "key Escape").ok();
        !t.recorded().is_empty()
    });
    click.wait().ok();
    assert_eq!(t.take_recorded(), ["answered false", "agent"]);

    // So is a tab that they open, and one that they have worked in outlives the session.
    t.user_clicks(&page, "20", 210);
    t.tab("/elsewhere").wait_for("document.title");
    assert_lacks!(t.ok("tab list") + &t.ok("attach --list"), "Elsewhere");
    t.ok("close");
    assert_eq!(page.eval("location.hash"), "#in-42");
}

#[test]
fn pause_stop_and_cancel_hold_until_the_user_resumes() {
    let mut t = rig!();
    t.page(FORM);
    t.ok(["--session", "other", "open", &t.serve("/other", FORM)]);
    assert!(debugged(&t).iter().all(|url| !url.contains("__user")));
    let popup = t.browser().extension_page("popup");
    popup.wait_for_text("idle on");

    popup.press("Pause");
    popup.wait_for_text("Paused");
    assert_eq!(t.code("get title --timeout 200"), "paused");
    let click = waiting(&t, "click #go", "the user has paused all agents");
    assert!(t.recorded().is_empty());
    popup.press("Resume");
    click.wait().ok();
    assert_eq!(t.take_recorded(), ["agent"]);

    let wait = t.spawn("wait --text never");
    popup.wait_for_text("running wait");
    popup.press("Stop");
    wait.wait().fails().says("the user has stopped all agents");
    wait_until("the debugger to leave", || debugged(&t).is_empty());
    popup.press("Resume");
    popup.wait_for_text("Idle");
    t.ok("click #go");
    t.ok("--session other click #go");
    popup.close();

    // The bar's close button cancels as Cancel does, and is always in the same place.
    let own = t.browser().user_tab();
    own.wait_until_still();
    // Chrome ignores clicks on a bar that has only just appeared.
    wait_until("the user to close the bar", || {
        t.user_clicks(&own, "innerWidth - 30", -28);
        own.wait_until_still();
        badge(&t) == "off"
    });
    drop(own);
    t.take_recorded();
    let is_stopped = |t: &Rig| {
        for line in
            ["click #go", "--session other click #go", "--session new open localhost", "close"]
        {
            assert_eq!(t.code(line), "paused", "{line}");
        }
        t.run("status").says("the user has stopped").exits(0);
        assert_eq!((debugged(t), t.recorded()), (vec![], vec![]));
    };
    is_stopped(&t);

    // A client can have the extension reloaded, and that must not be a way out.
    let host = t.browser().host_id();
    t.ok("restart");
    wait_until("a new host", || t.browser().host_id().is_some_and(|new| Some(new) != host));
    t.wait_until_connected();
    is_stopped(&t);
    let popup = t.browser().extension_page("popup");
    popup.press("Resume");
    popup.wait_for_text("Idle");
    popup.close();
    t.page(FORM);

    // Quitting takes the bar away too, and is no Cancel.
    t.restart_browser();
    t.page(FORM);
    assert!(!t.browser().devtools.tab_urls().iter().any(|url| url.contains("welcome")));
}

#[test]
fn no_command_takes_the_front_tab_or_the_focus() {
    let t = rig!();
    let worker = t.browser().worker();
    worker.eval(
        "globalThis.moves = [];
        chrome.tabs.onActivated.addListener(move => moves.push(move));
        chrome.windows.onFocusChanged.addListener(move => moves.push(move))",
    );
    t.serve("/elsewhere", "<title>Elsewhere</title>");
    t.page(FORM);
    let lines = "snapshot; screenshot s.png; screenshot --full s.png; fill #code 1; press Enter; \
        hover #go; click #ask; dialog dismiss; click #out; tab t2; reload; tab new; tab t1; back; \
        tab close t2; attach --list; close";
    lines.split("; ").for_each(|line| drop(t.ok(line)));
    assert_eq!(worker.eval("moves"), json!([]));
    assert_has!(t.browser().front_url(), "/__user");
    assert_eq!(debugged(&t), [""; 0]);
}
