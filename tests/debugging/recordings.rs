use crate::private_json;
use tabwire_harness::*;

#[test]
fn a_page_is_printed_compared_profiled_and_filmed() {
    let t = rig!();
    t.page(
        "<h1>Shop</h1><div id=box style='width:20px;height:10px'></div><script>
        function spin() { for (const end = Date.now() + 200; Date.now() < end; ); }</script>",
    );
    assert_lacks!(t.run("pdf page.pdf").exits(0).stderr, "dialog");
    assert!(std::fs::read(t.path("page.pdf")).unwrap().starts_with(b"%PDF"));

    t.write("before.txt", t.ok("snapshot --all"));
    t.ok("screenshot before.png");
    assert_eq!(t.ok("diff snapshot -b before.txt"), "no difference");
    assert_eq!(t.ok("diff screenshot -b before.png"), "no difference");
    t.judge("box.style.background = 'blue'");
    t.fails("diff screenshot -b before.png -o red.png")
        .says("200 pixels")
        .says("within 20x10")
        .exits(1);
    assert!(std::fs::read(t.path("red.png")).unwrap().starts_with(b"\x89PNG"));
    t.judge("document.querySelector('h1').textContent = 'Sale'");
    t.fails("diff snapshot -b before.txt")
        .says("gone: heading \"Shop\"")
        .says("+ heading \"Sale\"");
    t.fails("diff screenshot -b before.txt").says("not a PNG");

    for (verb, proof) in [("trace", "EvaluateScript"), ("profiler", r#""functionName":"churn""#)] {
        t.ok([verb, "start"]);
        // Work rather than time, so that a loaded machine takes as many samples.
        t.ok(["eval", "function churn() { let a = 0; for (let i = 0; i < 1e8; i++) a = (a + i) % 7; return a } churn()"]);
        t.ok([verb, "stop", "trace.json"]);
        assert!(
            private_json(&t, "trace.json")["traceEvents"].to_string().contains(proof),
            "{verb}"
        );
    }

    t.call("record start film.webm").env("PATH", "").fails().says("ffmpeg");
    t.ok("record start film.webm --fps 5");
    t.ok("eval spin()");
    t.ok("record stop");
    let probed = t
        .program("ffprobe", "-v error -show_entries stream=codec_name,width -of csv=p=0 film.webm")
        .ok();
    assert!(
        probed.strip_prefix("vp8,").is_some_and(|width| width.parse::<u32>().unwrap() > 500),
        "{probed}"
    );
}

/// It gets its libraries from the registry that npm is set up to use here.
#[test]
fn audits_run_across_frames_under_a_strict_policy() {
    let t = rig!();
    let strict = |html: &str| {
        Response::html(html).header("Content-Security-Policy", "default-src 'none'; frame-src *")
    };
    t.serve("/inner", strict("<!doctype html><html lang=en><title>Inner</title><input>"));
    let frame = format!("<iframe title=Form src={}></iframe>", t.url_on("b.localhost", "/inner"));
    t.page(strict(&format!("<!doctype html><html lang=en><title>Shop</title><main><h1>Shop</h1><button></button>{frame}</main>")));
    t.ok("wait input");
    t.call("a11y").env("PATH", "").fails().says("cannot get axe-core");
    let with_npm = |line| t.call(line).with_npm();
    let report = with_npm("a11y --tags wcag2a").fails().stdout;
    assert_has!(report, "2 rules broken", "- button-name (critical)", "- label (critical)");
    t.ok(["fill", &ref_of(&report, "textbox"), "found"]);
    assert_eq!(t.ok("get value input"), "found");
    assert_eq!(t.ok(["eval", "typeof axe"]), "undefined");
    t.fails("a11y --tags wcag9").exits(2);
    eventually("the page's vitals", || {
        let vitals = with_npm("vitals").ok();
        ["LCP", "FCP", "TTFB"]
            .iter()
            .all(|name| !vitals.contains(&format!("{name} not")))
            .then_some(())
    });
}
