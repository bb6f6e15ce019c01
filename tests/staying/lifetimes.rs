//! Sessions that go idle, and sessions that are abandoned.

use crate::*;

#[test]
fn an_idle_session_lets_go_and_picks_up_unnoticed() {
    let t = rig!();
    set_lifetimes(&t, 1_000, 3_600_000);
    let asking = t.serve("/asking", "<button onclick=\"record(confirm('Sure?'))\">Ask</button>");
    t.ok(["open", "--session", "asking", &asking]);
    t.ok("click --session asking button");
    let save = ref_of(&page_with_save(&t), r#"button "Save""#);

    wait_until("the session to let go", || !is_attached(&t, "/page/"));
    let clicked = t.run(["click", &save]);
    assert_eq!((clicked.status, &*clicked.stderr), (0, ""));
    assert_eq!(t.take_recorded(), ["saved"]);

    // That session has been idle for longer, but its dialog would have been lost.
    t.ok("dialog accept --session asking");
    t.wait_recorded("true");
    wait_until("it to let go too", || !is_attached(&t, "/asking"));
}

#[test]
fn abandoned_sessions_leave_only_what_the_user_would_miss() {
    let t = rig!();
    set_lifetimes(&t, 1_000, 3_600_000);
    let open = |name: &str| {
        let page =
            "<form onsubmit='return false'><textarea></textarea><button>Send</button></form>";
        t.ok(["open", "--session", name, &t.serve(&format!("/{name}"), page)])
    };
    let old = ref_of(&open("plain"), r#"button "Send""#);
    for number in 0..20 {
        t.ok(["tab", "new", "--session", &format!("blank-{number}")]);
    }
    for name in ["draft", "sent"] {
        open(name);
        t.ok(["fill", "--session", name, "textarea", "Dear Sam"]);
    }
    t.ok("click --session sent button");
    open("kept");
    t.ok("tab keep --session kept");
    open("seen");
    for front in ["/seen", "/__user"] {
        in_worker(&t, &format!("chrome.tabs.update({}, {{ active: true }})", tab_at(front)));
    }

    set_lifetimes(&t, 1_000, 2_000);
    wait_until("every session to end", || t.ok("session list") == "no sessions");
    wait_until("four tabs", || t.browser().devtools.tab_urls().len() == 4);
    for left in ["/draft", "/kept", "/seen", "/__user"] {
        assert!(is_open(&t, left) && !is_attached(&t, left), "{left}");
    }
    assert_eq!(t.tab("/draft").eval("document.querySelector('textarea').value"), "Dear Sam");
    assert_eq!(group_titles(&t), json!([]));

    set_lifetimes(&t, 60_000, 3_600_000);
    t.fails("snapshot --session draft").says("unused for 2s, so tabwire left t1 open");
    t.fails("snapshot --session plain").says("tab t1 is gone").says("closed t1");
    let again = open("plain");
    assert_has!(again, "t2 ");
    assert_ne!(ref_of(&again, r#"button "Send""#), old);
}
