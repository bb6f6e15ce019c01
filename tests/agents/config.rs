//! `config`.

use std::fs;
use tabwire_harness::*;

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let t = rig!();
    t.ok("config set session stored");
    t.ok("config set timeout 300ms");
    assert_has!(t.ok("status"), "session: stored");
    assert_has!(t.call("status").env("TABWIRE_SESSION", "env").ok(), "session: env");
    assert_has!(
        t.call("status --session flag").env("TABWIRE_SESSION", "env").ok(),
        "session: flag"
    );
    t.ok(["open", &t.serve("/a", "<p>here"), "--timeout", "30s"]);
    t.fails("wait --text absent").says("waited 300ms");

    t.ok("config set browser elsewhere");
    t.fails("status --session new").exits(3).says("elsewhere");
    t.ok("config unset browser");
    t.ok("status --session new");

    t.ok("config set launch true");
    assert_has!(t.ok("get url --timeout 30s"), "/a");
}

#[test]
fn the_file_reads_the_same_however_it_was_saved_and_keeps_its_comments() {
    let t = rig!(no_browser());
    let path = t.state().join("config.toml");
    t.fails("config get timeout").exits(1);
    t.ok("config set launch TRUE");
    assert_eq!(fs::read_to_string(&path).unwrap(), "version = 1\nlaunch = true\n");

    let text = "\u{feff}# mine\r\n\r\nTimeout = 5000 # slow site\r\nlaunch = \"True\"";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let rows = "# mine;\nTimeout =\u{a0}5000;\n;\n\"launch = \"\"True\"\"\";\n";
    for bytes in [rows.as_bytes(), text.as_bytes(), &wide] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(t.ok("config list"), "launch = True\ntimeout = 5000");
    }
    t.ok("config set timeout 9s");
    assert_has!(fs::read_to_string(&path).unwrap(), "# mine\n\nTimeout = \"9s\" # slow site\n");
    assert_eq!(t.json("config list")["data"]["timeout"], "9s");
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let t = rig!(no_browser());
    let path = t.state().join("config.toml");
    t.fails("config set timeout soon").exits(2).says("duration");
    t.fails("config set grants full").exits(2).says("timeout");
    assert!(!path.exists());

    t.ok("config set timeout 1s");
    for (text, cause) in [
        ("\ntimeout: 5s", "line 2"),
        ("timout = 5", "timout is not a setting"),
        ("[grants]\n'bank.test' = 'full'", "grants is not a setting"),
        ("timeout = 1\nTIMEOUT = 2", "set twice"),
        ("version = 2", "Update tabwire"),
        ("timeout = 'soon'", "not a duration"),
    ] {
        fs::write(&path, text).unwrap();
        t.fails("status").exits(2).says("config.toml").says(cause);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    t.ok("config unset timeout");
    t.fails("status").exits(3);
}
