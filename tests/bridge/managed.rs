//! `--launch`.

use crate::stand_in::{StandIn, hello, install};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use tabwire_harness::*;

#[test]
fn ten_launches_give_one_browser_that_is_the_sessions_alone() {
    let t = rig!(no_browser(), state_name("state with spaces"));
    let launches: Vec<_> = (0..10).map(|_| t.spawn("--launch status")).collect();
    for launch in launches {
        assert_has!(launch.wait().ok(), "(managed)");
    }
    let browser = t.launched();
    assert_eq!(browser.len(), 1);

    // It outlives the command, is found without the flag, and no other session lands in it.
    t.page(
        Response::page("<h1>Hello</h1>").header("Set-Cookie", "login=kept; Max-Age=3600; Path=/"),
    );
    t.fails("status --session other").exits(3);
    assert_has!(t.ok("browsers"), "managed browser of session default");
    t.fails("--launch --headed status").exits(2).says("without a window");

    // A reloaded extension forgets that it is managed, and is told again.
    let restarted = t.run("restart");
    restarted.ok();
    let mut said = restarted.stderr;
    wait_until("the reloaded extension to be managed", || {
        let status = t.run("status");
        said += &status.stderr;
        said.contains("the extension was reloaded") && status.stdout.contains("(managed)")
    });
    assert_eq!(t.launched(), browser);

    t.ok("close");
    assert_eq!(t.launched(), [0; 0]);
    t.fails("status").exits(3).says("no browser is connected");
    t.ok("--launch close");
    assert_eq!(t.launched(), [0; 0]);

    // The profile is the session's, and keeps its logins.
    t.ok(["--launch", "--headed", "open", &t.serve("/again", "<h1>Again</h1>")]);
    assert_eq!(t.wait_request("/again").header("cookie"), Some("login=kept"));
    assert_lacks!(t.wait_request("/again").header("user-agent").unwrap(), "Headless");
    t.ok("uninstall --purge");
    assert_eq!(t.launched(), [0; 0]);
    assert!(!t.state().join("managed").exists());
}

#[test]
fn an_idle_browser_ends_and_its_session_does_not_stray_into_the_users() {
    let t = rig!(no_browser());
    install(&t);
    let mut personal = StandIn::start(&t, hello("a1", "personal"));
    // A command that takes longer than that is not idleness.
    let slow = t.serve("/slow", Response::page("<h1>Slow</h1>").after(Duration::from_secs(4)));
    t.call(["--launch", "open", &slow]).env("TABWIRE_IDLE", "3s").ok();
    wait_until("the idle browser to end", || t.launched().is_empty());

    t.fails("status").exits(3).says("has ended").says("--launch");
    t.ok("close");
    personal.serves(t.call("status"));
}

#[test]
fn a_browser_that_cannot_start_says_why() {
    let t = rig!(no_browser());
    let launch = |program| t.call("--launch status").env("TABWIRE_CHROME", program).fails();
    launch(t.path("absent")).exits(3).says("TABWIRE_CHROME names");

    let broken = t.write("broken", "#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 1\n");
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    launch(broken).exits(3).says("did not start").says("libnss3.so is missing");
}

#[test]
fn a_crashed_browser_is_reported_and_can_be_launched_again() {
    let t = rig!(no_browser());
    t.ok("--launch status --session 'Team/A'");
    t.program("sh", ["-c", "kill -9 $0", &t.launched()[0].to_string()]).ok();
    wait_until("the crash to be noticed", || {
        t.run("status --session 'Team/A'").stderr.contains("has ended")
    });
    assert_has!(t.ok("--launch status --session 'Team/A'"), "(managed)", "Team/A");
    assert_eq!(t.launched().len(), 1);
}

#[test]
fn the_demo_logs_in_by_refs_and_leaves_nothing() {
    let t = rig!(no_browser());
    let shown = t.ok("demo");
    assert_has!(
        shown,
        "$ tabwire fill @e",
        "$ tabwire click @e",
        "Order 1041 was refunded.",
        "received the refund"
    );
    assert_eq!(shown.matches("lamplight").count(), 1, "no reply shows the password:\n{shown}");
    assert_eq!(t.launched(), [0; 0]);
    assert!(!t.state().exists());
}
