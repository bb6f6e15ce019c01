//! Exit status, errors and output, whatever the command.

use std::{process::Stdio, time::Duration};
use tabwire_harness::*;

#[test]
fn with_no_browser_both_ways_forward_are_named() {
    let t = rig!(no_browser());
    t.fails("open example.com").exits(3).says("tabwire setup").says("--launch");
    assert_eq!(t.launched(), [0; 0]);
    let reply = t.json("status");
    assert_eq!((&reply["ok"], &reply["error"]["code"]), (&json!(false), &json!("no_browser")));
    assert!(!t.state().exists(), "a command that fails leaves nothing behind");
}

#[test]
fn usage_errors_exit_2_as_text_or_json() {
    let t = rig!(no_browser());
    let outcome = t.fails("opne x");
    assert_eq!(outcome.exits(2).says("'open'").stdout, "");
    assert_eq!(t.fails("open x --bogus --json").exits(2).json()["error"]["code"], "usage");
    t.fails("status --timeout soon").exits(2).says("not a duration");
    t.call("status").env("TABWIRE_TIMEOUT", "soon").fails().exits(2).says("TABWIRE_TIMEOUT");
    assert_lacks!(t.fails("\u{1b}]0;title\u{7}").stderr, "\u{1b}", "\u{7}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let t = rig!(no_browser());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        t.call("--help").into_command().stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn flags_are_never_typed_into_the_page() {
    let t = rig!();
    t.page("<input id=a value=before>");
    for line in ["fill #a hi --bogus", "type #a hi --bogus", "fill #a two words", "fill #a --x"] {
        t.fails(line).exits(2);
    }
    assert_eq!(t.judge("a.value"), "before");
    for text in ["--x", "--json", "--help"] {
        t.ok(["fill", "#a", "--", text]);
        assert_eq!(t.judge("a.value"), text);
    }
    t.ok("fill #a hi --no-observe");
    assert_eq!(t.judge("a.value"), "hi");
}

#[test]
fn large_text_crosses_both_ways_and_the_link_survives() {
    let t = rig!();
    t.page("<textarea id=a style='white-space:pre'></textarea>");
    let host = t.browser().host_id();
    let text = "0123456789 é\"\\".repeat(200_000);
    t.call("fill #a --stdin --timeout 50s --no-observe").stdin(text.clone()).ok();
    assert!(t.judge("a.value") == text);

    // Over Chrome's own limit of 64 MiB for one message to the host.
    let huge =
        t.call("eval --timeout 3m \"'x'.repeat(70e6)\"").patience(Duration::from_secs(240)).ok();
    assert_eq!(huge.len(), 70_000_000);
    assert_eq!(t.ok("eval 1+1"), "2");
    assert_eq!(t.browser().host_id(), host);
}
