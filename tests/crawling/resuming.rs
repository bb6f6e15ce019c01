use crate::{linking, select, tab_count};
use tabwire_harness::*;

#[test]
fn a_killed_crawl_resumes_to_exactly_the_right_rows() {
    let t = rig!();
    let shop = Shop::serve(&t, 100);
    shop.sign_in("localhost");
    let (front, tabs) = (t.browser().front_url(), tab_count(&t));
    // However fast the rest goes, the first run cannot end.
    t.serve("/shop/item/70", Response::never());

    let killed = t.call(shop.crawl() + " --timeout 5m").spawn();
    for rows in [20, 40, 50] {
        wait_until("more rows", || killed.stdout().lines().count() >= rows);
    }
    t.fails(shop.crawl()).says("another crawl is writing to");
    assert_eq!(select(&t, "shop.db", "SELECT count(*) >= 50 FROM rows"), ["1"]);
    assert_eq!(t.browser().front_url(), front);
    drop(killed);
    wait_until("its tabs to close", || tab_count(&t) == tabs);
    let stored = select(&t, "shop.db", "SELECT url FROM rows");
    let loads = || stored.iter().map(|path| t.requests(path).len()).sum::<usize>();
    let loads_before = loads();
    // One was loaded twice, to try out frames.
    assert_eq!(loads_before, stored.len() + 1);

    t.fails(shop.crawl() + " --field more=p")
        .exits(2)
        .says("other fields")
        .says("url, name, price");
    let shop = Shop::serve(&t, 100);
    shop.sign_in("localhost");
    let resumed = t.run(shop.crawl());
    shop.check(&resumed.ok());
    resumed.says(&format!("read 100 pages ({} in earlier runs), 100 rows", stored.len()));
    assert_eq!(loads(), loads_before, "a stored page was loaded again");
    assert_eq!((t.browser().front_url(), tab_count(&t)), (front, tabs));
    assert_eq!(std::fs::read_dir(t.path("")).unwrap().count(), 1, "a crawl is one file");

    let requests = t.requests("/*").len();
    shop.check(&t.ok(shop.crawl()));
    assert_eq!(t.requests("/*").len(), requests);

    let attach = "ATTACH 'other.db' AS other";
    for writing in [
        "DELETE FROM rows",
        "DROP TABLE pages",
        attach,
        "VACUUM INTO 'copy.db'",
        "SELECT 1; DELETE FROM rows",
    ] {
        t.fails(["query", "shop.db", writing]);
    }
    t.fails("query missing.db 'SELECT 1'").says("missing.db");
    assert_eq!(select(&t, "shop.db", "SELECT count(*) FROM rows"), ["100"]);
    assert_eq!(std::fs::read_dir(t.path("")).unwrap().count(), 1);
}

#[test]
fn a_crawl_outlasts_its_tab_and_takes_its_tabs_when_the_engine_goes() {
    let t = rig!();
    let tabs = tab_count(&t);
    t.serve("/", linking("/slow"));
    t.serve("/slow", Response::never());
    let line = format!("crawl {} --delay 0 --parallel 1 --db a.db --timeout 5m", t.url("/"));

    let crawl = t.spawn(&line);
    t.wait_request("/slow");
    let crawls_tab = "chrome.tabs.query({ active: false }).then(tabs => chrome.tabs.remove(tabs.map(tab => tab.id)))";
    t.browser().worker().eval(crawls_tab);
    wait_until("another try", || t.requests("/slow").len() == 2);
    t.browser().stop_worker();
    crawl.wait().fails().says("the link to the browser broke").says("resumes the crawl");
    wait_until("its tabs to close", || tab_count(&t) == tabs);

    t.wait_until_connected();
    t.serve("/slow", "<title>At last</title>");
    assert_has!(t.ok(&line), "At last");
}
