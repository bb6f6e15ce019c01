//! What tabwire adds to a page load, by the page's own clock: in its own tab, and in the user's.

use std::path::Path;
use std::time::Duration;
use tabwire_bench::tools::median_by;
use tabwire_harness::{Inspector, Response, Rig, eventually, json, wait_until};

const SCRIPTS: usize = 50;
const PAGE: &str = "/loads/page";

pub fn markdown(rig: &Rig, binary: &Path, runs: u32) -> String {
    let bare = without_extension(binary);
    let rows = [0, 40].map(|latency| {
        let [ours, users, bare] = load_times([rig, &bare], runs, Duration::from_millis(latency));
        let [in_ours, in_users] = [ours, users].map(|time| time / bare);
        format!(
            "| {latency} | {bare:.1} | {users:.1} | {in_users:.2} | {ours:.1} | {in_ours:.2} |\n"
        )
    });
    format!(
        "\n### Loading a page of {SCRIPTS} scripts, each of which logs\n\n\
         | The server's delay, ms | Without the extension, ms | The user's tab, ms | Ratio \
         | tabwire's tab, ms | Ratio |\n|--:|--:|--:|--:|--:|--:|\n{}",
        rows.concat()
    )
}

fn without_extension(binary: &Path) -> Rig {
    let rig = Rig::start(binary);
    let browser = rig.browser();
    // The worker goes before it can answer.
    _ = browser.worker().try_eval("chrome.management.uninstallSelf()");
    wait_until("the extension to go", || {
        browser.devtools.targets().iter().all(|target| target["type"] != "service_worker")
    });
    rig
}

fn serve_page(rig: &Rig, latency: Duration) {
    rig.route("/loads/script*", move |_| {
        Response::script(
            "console.log('loaded', { from: document.currentScript.src });
            document.write('<p>A row with <a href=/>a link</a></p>'.repeat(40));",
        )
        .header("Cache-Control", "no-store")
        .after(latency)
    });
    let scripts: String =
        (0..SCRIPTS).map(|n| format!("<script src=/loads/script{n}></script>")).collect();
    let report = "record(performance.getEntriesByType('navigation')[0].loadEventStart)";
    rig.serve(PAGE, format!("<body onload=\"{report}\">{scripts}"));
}

/// A tab in which the page is loaded again and again. Its connection enables no domain.
struct Loader<'a> {
    rig: &'a Rig,
    tab: Inspector<'a>,
    url: String,
    times: Vec<f64>,
}

impl<'a> Loader<'a> {
    fn new(rig: &'a Rig, host: &str, open: impl FnOnce(&str) -> Inspector<'a>) -> Self {
        let url = rig.url_on(host, PAGE);
        let loader = Self { rig, tab: open(&url), url, times: Vec::new() };
        loader.load_time();
        loader
    }

    fn load_time(&self) -> f64 {
        eventually("a load", || self.rig.take_recorded().pop()?.parse().ok())
    }

    fn load(&mut self, turn: usize) {
        std::thread::sleep(crate::tools::PAUSE);
        self.tab.send("Page.navigate", json!({ "url": format!("{}?{turn}", self.url) }));
        self.times.push(self.load_time());
    }
}

/// The medians in tabwire's tab, in the user's beside it, and in the bare browser's.
fn load_times([rig, bare]: [&Rig; 2], runs: u32, latency: Duration) -> [f64; 3] {
    [rig, bare].into_iter().for_each(|rig| serve_page(rig, latency));
    let mut loaders = [
        Loader::new(rig, "a.localhost", |url| {
            rig.ok(["open", url]);
            rig.tab(url)
        }),
        Loader::new(rig, "b.localhost", |url| rig.browser().user_opens(url)),
        Loader::new(bare, "b.localhost", |url| bare.browser().user_opens(url)),
    ];
    for turn in 0..3 * runs as usize {
        // An idle session would detach.
        rig.ok("get title");
        (turn..turn + 3).for_each(|next| loaders[next % 3].load(turn));
    }
    let last_script = format!("script{}", SCRIPTS - 1);
    for log in ["console --tail 5", "network requests --tail 60"] {
        assert!(rig.ok(log).contains(&last_script), "`{log}` captured nothing");
    }
    loaders.map(|Loader { tab, times, .. }| {
        tab.close();
        median_by(times, f64::total_cmp)
    })
}
