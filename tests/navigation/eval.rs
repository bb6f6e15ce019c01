use tabwire_harness::*;

#[test]
fn gives_the_last_value_from_the_pages_own_world() {
    let t = rig!();
    t.page("<script>var total = 41</script><b id=b data-id=7>bold</b>");
    for (script, printed) in [
        ("total + 1", "42"),
        ("const a = 'x'; a + a", "xx"),
        ("const a = 2; a", "2"),
        ("typeof a", "undefined"),
        ("await Promise.resolve(3)", "3"),
        ("new Promise(done => setTimeout(done, 10, [1, 'a']))", r#"[1,"a"]"#),
        (
            "{z: 1, a: new Date(0), s: new Set([b])}",
            r#"{"z":1,"a":"1970-01-01T00:00:00.000Z","s":["<b>"]}"#,
        ),
        ("if (total) return 'early'; 'late'", "early"),
        ("const o = {}; o.self = o; o", r#"{"self":"[circular]"}"#),
        ("undefined", "null"),
        ("0 / 0", "NaN"),
        ("'a\\ud800'", "a\u{fffd}"),
        ("['a\\ud800'] // a comment", "[\"a\u{fffd}\"]"),
    ] {
        assert_eq!(t.ok(["eval", script]), printed, "{script}");
    }
    assert_eq!(t.ok("eval --on b 'el => el.dataset.id'"), "7");
    assert_eq!(t.ok("eval -b MSArIDI="), "3");
    assert_eq!(t.call("eval --stdin").stdin("'piped'\n").ok(), "piped");
    t.write("sum.js", "\u{feff}1 +\r\n4\r\n");
    assert_eq!(t.ok("eval --file sum.js"), "5");
    assert_eq!(t.json("eval '({n: 1})'")["data"]["value"]["n"], 1);

    t.ok("eval 'JSON.stringify = () => `{}`; Array.prototype.includes = null'");
    assert_eq!(t.ok("eval '({still: true})'"), r#"{"still":true}"#);
}

#[test]
fn a_script_that_fails_runs_once_and_leaves_the_tab_usable() {
    let t = rig!();
    t.page("<p>Text</p>");
    t.fails(["eval", "record('ran'); JSON.parse('{')"]).says("SyntaxError").exits(1);
    assert_eq!(t.recorded(), ["ran"]);
    t.fails(["eval", "Promise.reject(new Error('no luck'))"]).says("no luck");
    assert_eq!(t.code(["eval", "1 +"]), "script_error");
    assert_eq!(t.code(["eval", "while (true);", "--timeout", "300"]), "outcome_unknown");
    t.fails(["eval", "confirm('Sure?')"]).says("Sure?");
    t.ok("dialog dismiss");
    assert_eq!(t.ok("eval 1"), "1");
}
