//! What tabwire's presence in a tab adds to a page load, by the page's own clock.

use std::time::Duration;
use tabwire_harness::{Response, Rig, eventually, json};

const SCRIPTS: usize = 50;

pub fn markdown(rig: &Rig, runs: u32) -> String {
    let rows = [0, 40].map(|latency| {
        let [ours, plain] = load_times(rig, runs, Duration::from_millis(latency));
        format!("| {latency} | {ours:.1} | {plain:.1} | {:.3} |\n", ours / plain)
    });
    format!(
        "\n### Loading a page of {SCRIPTS} scripts, each of which logs\n\n\
         | The server's delay, ms | tabwire's tab, ms | A plain tab, ms | Ratio |\n|--:|--:|--:|--:|\n{}",
        rows.concat()
    )
}

/// The medians in tabwire's tab and in a plain one.
fn load_times(rig: &Rig, runs: u32, latency: Duration) -> [f64; 2] {
    rig.route("/capture/script*", move |_| {
        Response::script(
            "console.log('loaded', { from: document.currentScript.src });
            document.write('<p>A row with <a href=/>a link</a></p>'.repeat(40));",
        )
        .header("Cache-Control", "no-store")
        .after(latency)
    });
    let scripts: String =
        (0..SCRIPTS).map(|n| format!("<script src=/capture/script{n}></script>")).collect();
    let report = "record(performance.getEntriesByType('navigation')[0].loadEventStart)";
    rig.serve("/capture/page", format!("<body onload=\"{report}\">{scripts}"));
    let urls = ["a.localhost", "b.localhost"].map(|host| rig.url_on(host, "/capture/page"));
    let load_time = || eventually("a load", || rig.take_recorded().pop()?.parse::<f64>().ok());
    rig.ok(["open", &urls[0]]);
    load_time();
    // These connections enable no domain, so they only navigate.
    let tabs = [rig.tab(&urls[0]), rig.browser().user_opens(&urls[1])];
    load_time();
    let mut times = [Vec::new(), Vec::new()];
    for turn in 0..3 * runs {
        // An idle session would detach.
        rig.ok("get title");
        for side in if turn % 2 == 0 { [0, 1] } else { [1, 0] } {
            std::thread::sleep(crate::tools::PAUSE);
            tabs[side].send("Page.navigate", json!({ "url": format!("{}?{turn}", urls[side]) }));
            times[side].push(load_time());
        }
    }
    let last_script = format!("script{}", SCRIPTS - 1);
    for log in ["console --tail 5", "network requests --tail 60"] {
        assert!(rig.ok(log).contains(&last_script), "`{log}` captured nothing");
    }
    let [_, plain_tab] = tabs;
    plain_tab.close();
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}
