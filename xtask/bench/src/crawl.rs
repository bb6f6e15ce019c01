//! A crawl of a shop behind a login, killed midway and resumed, beside agent-browser's loop.

use crate::tools::Tool;
use std::path::Path;
use std::time::{Duration, Instant};
use tabwire_harness::{Memory, Rig, Running, Shop, Value, resident_kb, wait_until};

/// agent-browser's rate is steady long before this many.
const MOST_THEIRS: usize = 300;
/// SQLite's cache of the file fills up to 2 MB.
const CLI_SLACK_KB: u64 = 4_096;

const THEIR_SCRIPT: &str = "JSON.stringify({ name: document.querySelector('h1').textContent,
    price: document.querySelector('.price').textContent, links: [...document.links].map(a => a.href) })";

/// Panics on a wrong row, a stray tab or growing memory.
pub fn report(rig: &Rig, binary: &Path, pages: usize) {
    let shop = Shop::serve(rig, pages);
    shop.sign_in("localhost");
    let tabs = || rig.browser().devtools.tab_urls().len();
    let tabs_before = tabs();
    let start =
        || (Instant::now(), rig.call(shop.crawl()).patience(Duration::from_secs(3_600)).spawn());

    let (began, mut killed) = start();
    let cli_early = cli_kb_at(&mut killed, pages / 10);
    let cli_midway = cli_kb_at(&mut killed, pages / 2);
    drop(killed);
    let mut took = began.elapsed();
    wait_until("the killed crawl's tabs to close", || tabs() == tabs_before);
    let midway = Memory::of(rig);

    let (began, mut resumed) = start();
    let cli_late = cli_kb_at(&mut resumed, pages - pages / 5);
    let printed = resumed.wait().ok();
    took += began.elapsed();
    let end = Memory::of(rig);
    shop.check(&printed);
    assert_eq!(tabs(), tabs_before, "a tab was left open");
    let repeated = rig.requests("/shop/item/*").len() - pages;

    // Last, since agent-browser attaches to every tab.
    let [_, theirs] = Tool::pair(rig, binary);
    shop.sign_in("b.localhost");
    let their_pages = pages.min(MOST_THEIRS);
    let their_rate = their_pages as f64 / their_loop(&theirs, &shop, their_pages).as_secs_f64();
    let our_rate = pages as f64 / took.as_secs_f64();
    println!(
        "### Crawling {pages} pages behind a login\n\n\
         Killed at page {} and resumed, with `--parallel 4 --delay 0`: every row is right, and {repeated} \
         pages were loaded twice. {} ran `open` and `eval` on {their_pages} of them, on {} cores.\n\n\
         | tabwire, pages a second | agent-browser, pages a second | Ratio |\n|--:|--:|--:|\n\
         | {our_rate:.1} | {their_rate:.1} | {:.2} |\n\n\
         | Memory | |\n|---|---|\n\
         | The CLI at 10%, 50% and 80% | {cli_early} KB, {cli_midway} KB, {cli_late} KB |\n\
         | Midway | {midway} |\n| At the end | {end} |",
        pages / 2,
        theirs.version(),
        std::thread::available_parallelism().map_or(1, usize::from),
        our_rate / their_rate,
    );
    assert!(!end.has_outgrown(&midway), "the browser's side does not have flat memory");
    assert!(
        cli_midway.max(cli_late) <= cli_early + CLI_SLACK_KB,
        "the CLI does not have flat memory"
    );
}

/// Waits until the crawl has printed that many rows.
fn cli_kb_at(crawl: &mut Running, rows: usize) -> u64 {
    while crawl.stdout().lines().count() < rows {
        assert!(crawl.is_running(), "the crawl ended early: {}", crawl.stderr());
        std::thread::sleep(Duration::from_millis(50));
    }
    resident_kb(crawl.id()).expect("the crawl is still running")
}

/// Its tab is in front, it is told each address, and it stores nothing.
fn their_loop(tool: &Tool, shop: &Shop, pages: usize) -> Duration {
    tool.rig.tab(&tool.url("/start")).send("Page.bringToFront", tabwire_harness::json!({}));
    let visit = |item: usize| {
        let opened = tool.run(["open", &tool.url(&format!("/shop/item/{item}"))]);
        let read = tool.run(["eval", THEIR_SCRIPT]);
        let row: Value = shop.row(item);
        assert!(read.reply.contains(row["name"].as_str().expect("a name")), "{}", read.reply);
        opened.took + read.took
    };
    (0..pages).map(visit).sum()
}
