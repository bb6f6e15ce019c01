//! Several agents and several profiles at once.

use crate::*;
use std::thread;

#[test]
fn sixteen_agents_click_fifty_times_each_beside_a_hung_tab() {
    let t = rig!();
    let hang = "<button onclick=\"record('hung'); for (;;) wait()\">Hang</button><script>
        function wait() { const x = new XMLHttpRequest(); x.open('GET', '/never', false); x.send() }</script>";
    t.serve("/never", Response::never());
    t.serve("/hang", hang);
    t.ok(["open", "--session", "hung", &t.url_on("hung.localhost", "/hang")]);
    let mut hung = t.spawn("click --session hung --timeout 1h button");
    t.wait_recorded("hung");
    t.take_recorded();

    t.route("/count*", |_| Response::page("<button onclick='record(location.search + ++window.n)'>Add</button><script>n = 0</script>"));
    let runners = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CURSOR_CONVERSATION_ID"];
    thread::scope(|scope| {
        for agent in 0..16 {
            let t = &t;
            scope.spawn(move || {
                // No agent names its session, and the ids differ only at their end.
                let id = format!("0199a000-0000-7000-8000-{agent:012x}");
                let run = |line: &[&str]| {
                    t.call(line).env(runners[agent % 3], &id).env("TABWIRE_TIMEOUT", "80s").ok()
                };
                run(&["open", &t.url(&format!("/count?{agent}:"))]);
                let add = ref_of(&run(&["snapshot"]), r#"button "Add""#);
                (0..50).for_each(|_| drop(run(&["click", &add])));
            });
        }
    });
    let mut recorded = t.recorded();
    let mut expected: Vec<_> =
        (0..16).flat_map(|a| (1..=50).map(move |n| format!("?{a}:{n}"))).collect();
    recorded.sort();
    expected.sort();
    assert_eq!(recorded, expected);
    assert!(hung.is_running());
    assert_has!(
        t.ok("session list"),
        "claude-00000000 ",
        "codex-00000001 ",
        "cursor-00000002 ",
        "1 tab, busy"
    );
    assert_eq!(group_titles(&t).as_array().unwrap().len(), 17);
}

#[test]
fn sessions_stay_in_their_own_profiles_and_are_listed_and_closed_across_them() {
    let t = rig!();
    let first = t.json("browsers")["data"][0]["name"].as_str().unwrap().to_owned();
    assert!(first.starts_with("chrom"), "{first}");
    t.ok("close");
    t.ok("browsers rename Work");
    let other = t.add_browser(Profile::default());
    wait_until("two browsers", || t.ok("browsers").lines().count() == 2);
    let listing = t.json("browsers");
    let mut names =
        listing["data"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    let second = names.find(|name| *name != "Work").unwrap();
    t.fails(["browsers", "rename", "work", "--browser", second]).says("already called");
    t.fails(["browsers", "rename", "a\nb", "--browser", second]).exits(2);
    t.ok(["browsers", "rename", "home", "--browser", second]);
    let hosts = || (t.browser().host_id(), other.host_id());
    let first_hosts = hosts();

    let url = t.serve("/who", "<p>Who?");
    assert_eq!(t.code(["open", &url]), "ambiguous_browser");
    for (session, browser) in [("a", "work"), ("b", "home")] {
        t.ok(["open", &url, "--session", session, "--browser", browser]);
        t.ok(["eval", &format!("document.cookie = 'in={browser}'"), "--session", session]);
    }
    assert_eq!(t.tab("/who").eval("document.cookie"), "in=work");
    assert_eq!(other.tab("/who").eval("document.cookie"), "in=home");
    assert_has!(t.ok("session list"), "a in Work: 1 tab", "b in home: 1 tab");
    assert_eq!(hosts(), first_hosts);

    t.ok("restart --session b");
    wait_until("its host to go", || other.host_id() != first_hosts.1);
    wait_until("its return", || t.ok("browsers").lines().count() == 2);
    assert_eq!(t.ok("eval document.cookie --session b"), "in=home");
    assert_has!(t.ok("browsers"), "home (id");

    assert_eq!(t.ok("session close a"), "closed session a (1 tab)");
    assert_has!(t.ok(["open", &url, "--session", "a", "--browser", "work"]), "t1 ");
    t.ok("tab keep --session b");
    assert_has!(t.ok("close --all"), "session a (1 tab)", "session b (0 tabs); left t1 open");
    assert_eq!(t.ok("session list"), "no sessions");
    wait_until("the tab to close", || !is_open(&t, "/who"));
    assert_eq!(other.devtools.tab_urls().len(), 2);
    assert_eq!(t.code("status --session b"), "ambiguous_browser");
}

#[test]
fn a_session_is_named_by_flag_then_variable_then_runner() {
    let t = rig!(no_browser());
    let claude =
        |line| t.call(line).env("CLAUDE_CODE_SESSION_ID", "5e0c1d7a-93b2-4c11-a0f4-7d214f9a01c2");
    assert_eq!(t.ok("session"), "default");
    assert_eq!(t.call("session").env("CODEX_THREAD_ID", "").ok(), "default");
    assert_eq!(claude("session").ok(), "claude-4f9a01c2");
    assert_eq!(claude("session").env("CODEX_THREAD_ID", "../7").ok(), "claude-4f9a01c2-codex-7");
    assert_eq!(claude("session").env("TABWIRE_SESSION", "mine").ok(), "mine");
    assert_eq!(claude("session --session own").env("TABWIRE_SESSION", "mine").ok(), "own");
}
