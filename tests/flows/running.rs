//! `run`.

use crate::read;
use tabwire_harness::*;

const SEARCH: &str = r#"<form action=/results><label>Find <input name=q></label>
    <label>Key <input name=k></label><button>Search</button></form>
    <button onclick="record('a')">a</button><button onclick="record(textContent)">a >> "b"</button>"#;
const SECRET: &str = "s3cr&t \"Zq\"/é";

#[test]
fn a_flow_is_checked_whole_and_its_values_stay_text() {
    let t = rig!();
    let site = format!("--var=site={}", t.url(""));
    t.serve("/search", SEARCH);
    t.serve("/results", "<h1>Results</h1>");

    for (wrong, reason) in [
        ("fill #q ${b} ${a}", "the variables a, b are not set"),
        ("fill #q --env NOT_EXPORTED", "the variable NOT_EXPORTED is not set"),
        ("open $site/search", "$site needs braces"),
        ("click #go # a remark", "unexpected argument"),
        ("clik #go", "unrecognized subcommand"),
        ("fill #q 'open", "missing closing quote"),
        ("run other.flow", "cannot be run by another"),
        ("# tabwire-flow 2", "version"),
    ] {
        t.write("good.flow", "open ${site}/search");
        t.write("bad.flow", format!("back\n\n{wrong}\n"));
        let outcome = t.fails(["run", "good.flow", "bad.flow", &site]);
        outcome.exits(2).says("bad.flow, line 3").says(reason).says("nothing was run");
    }
    t.write(
        "search.flow",
        "\u{feff}# Saved on Windows\r\n\r\nopen ${site}/search?from=${q}\r\nclick text=${button}\r\n\
         fill label=Find ${q}\r\npress Enter\r\nexpect text h1 Results\r\nget text h1\r\n",
    );
    let q = "--json 'x\" & ${site} #1;";
    let line =
        ["run", "search.flow", &site, "--var", &format!("q={q}"), r#"--var=button=a >> "b""#];
    assert_has!(t.ok([&line[..], &["--dry-run"]].concat()), "/search?from=--json", "press Enter");
    assert_eq!(t.requests("/search").len(), 0);

    let outcome = t.run(line);
    assert_eq!(outcome.says("6 lines passed").ok().trim(), "Results");
    assert_eq!(t.recorded(), [r#"a >> "b""#]);
    assert_eq!(t.tab("/results").eval("new URLSearchParams(location.search).get('q')"), q);
    assert_eq!(
        t.tab("/results").eval("[...new URL(document.referrer).searchParams]"),
        json!([["from", q]])
    );
    assert_eq!(t.call("run -").stdin("get text h1").ok().trim(), "Results");
}

#[test]
fn a_failure_gives_its_line_and_a_screenshot_and_no_secret() {
    let t = rig!();
    let url = t.serve("/search", SEARCH);
    t.serve("/results", "<h1></h1><script>document.querySelector('h1').textContent = new URLSearchParams(location.search).get('k')</script>");
    let flow = "fill label=Key ${KEY}\nsnapshot\npress Enter\nget text h1\nget url\n\
                eval 'throw Error(`<other> & ${KEY}`)'\nis visible h2\neval record(1)\n";
    t.write("check.flow", format!("open {url}\n{flow}"));
    t.write("later.flow", "eval record(2)");
    let run =
        |flags: &str| t.call(format!("run check.flow later.flow {flags}")).env("KEY", SECRET).run();

    let stopped = run("--verbose --junit out/report.xml");
    stopped
        .exits(1)
        .says("check.flow, line 7: ")
        .says("command: eval 'throw Error(`<other> & ${KEY}`)'")
        .says("6 passed, 1 failed, 3 not run");
    assert_eq!(t.tab("/results").eval("document.querySelector('h1').textContent"), SECRET);
    assert_has!(stopped.stdout, "\n${KEY}\n", "&k=${KEY}\n", "<filled 13 chars>");
    assert!(t.recorded().is_empty());
    let picture =
        stopped.stderr.lines().find_map(|line| line.strip_prefix("screenshot: ")).unwrap();
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));

    // The browser's own parser judges the XML.
    let junit = read(&t, "out/report.xml");
    let cases = t.tab("/results").eval(&format!(
        "[...new DOMParser().parseFromString({}, 'text/xml').querySelectorAll('parsererror, testcase')]
            .map(it => it.firstElementChild?.getAttribute('message') ?? it.firstElementChild?.localName ?? '')",
        json!(junit)
    ));
    assert_has!(cases[6], "<other> & ${KEY}");
    assert_eq!((&cases[5], &cases[9], &cases[10]), (&json!(""), &json!("skipped"), &Value::Null));
    assert_has!(junit, r#"tests="10" failures="1" errors="0" skipped="3""#, picture);

    let kept_going = run("--keep-going --json");
    let data = &kept_going.exits(1).json()["data"];
    assert_eq!((&data["passed"], &data["failed"]), (&json!(8), &json!(2)));
    assert_eq!(data["flows"][0]["steps"][4]["data"]["value"], "${KEY}");
    t.wait_recorded("2");

    t.write("wrong.flow", "click a --count ${password}");
    let refused = t.fails(["run", "wrong.flow", "--var", &format!("password={SECRET}")]);
    let unnamed =
        "open a.test/?token=${a}&sig=Zq1\nfill #password ${b}\ntype #pin Zq2\nform 'PIN=a Zq3'";
    t.write("unnamed.flow", unnamed);
    let dry = t.ok("run unnamed.flow --dry-run --var a=Zq4 --var b=Zq5");
    assert_has!(dry, "token=${a}&sig=***", "'#password' ${b}", "'#pin' '***'", "'PIN=***'");
    let printed = [stopped, kept_going, run("--dry-run"), run("--dry-run --json"), refused];
    let all: String = printed.iter().map(|it| format!("{}{}", it.stdout, it.stderr)).collect();
    assert_lacks!(all + &junit + &t.ok("flow save"), "Zq", "s3cr");
}

#[test]
fn relative_tabs_count_from_the_tab_that_the_run_is_given() {
    let t = rig!();
    let page = |name: &str| t.serve(&format!("/{name}"), format!("<h1>{name}</h1>"));
    t.ok(["open", &page("first")]);
    t.ok(["tab", "new", &page("given")]);
    t.ok("tab t1");
    let lines = format!("tab new {}\nget text h1 --tab t1\nget text h1 --tab t2", page("new"));
    t.write("tabs.flow", format!("# tabwire-flow 1 relative-tabs\n{lines}"));
    assert_eq!(t.ok("run tabs.flow --tab t2").trim(), "given\nnew");
}
