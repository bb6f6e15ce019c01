use crate::{linking, select};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tabwire_harness::*;

#[test]
fn a_crawl_stops_when_it_is_logged_out_and_stores_no_login_page() {
    let t = rig!();
    let shop = Shop::serve(&t, 16);
    assert_eq!(t.code(shop.crawl().replace("--format jsonl", "")), "logged_out");

    shop.sign_in("localhost");
    t.run(shop.crawl() + " --max-pages 6").says("read 6 pages").says("10 still queued").ok();
    shop.expire();
    t.fails(shop.crawl()).exits(1).says("logged out").says("now asks to sign in").says("handoff");
    let states = "SELECT state, count(*) FROM pages WHERE state != 'skipped' GROUP BY 1";
    assert_eq!(select(&t, "shop.db", states), ["done 6", "queued 10"]);
    shop.sign_in("localhost");
    shop.check(&t.ok(shop.crawl()));

    // Sites show it in many ways, and none of them may be taken for content or for one bad page.
    let form = "<title>Acme</title><input type=password>";
    let sso = t.url_on("id.test", "/oauth/authorize?client=1");
    let ways = [
        Response::page(form),
        Response::text("").status(401).header("WWW-Authenticate", "Basic realm=a"),
        Response::text("No").status(403),
        Response::redirect(&sso),
        Response::page("<script>location.replace('/shop/login')</script>"),
        Response::page("<title>Acme</title><a href=/shop/login>Log in</a> What anyone may see"),
    ];
    for (way, logged_out) in ways.into_iter().enumerate() {
        let has_expired = Arc::new(AtomicBool::new(false));
        let url = t.route(&format!("/{way}/*"), move |request| {
            match has_expired.fetch_or(request.path.ends_with('b'), Ordering::SeqCst)
                || request.path.ends_with('b')
            {
                true => logged_out.clone(),
                false => Response::page(&(linking("/logout a b c") + "<title>Mine</title>"))
                    .header("Cache-Control", "max-age=600"),
            }
        });
        let db = format!("{way}.db");
        t.fails(format!("crawl {url} --delay 0 --parallel 1 --db {db}")).says("logged out");
        let states = "SELECT state, count(*) FROM pages WHERE state != 'skipped' GROUP BY 1";
        assert_eq!(select(&t, &db, states), ["done 2", "queued 2"], "way {way}");
    }
    assert!(t.requests("/oauth/*").is_empty() && t.requests("/logout").is_empty());
}

#[test]
fn one_closed_page_does_not_stop_a_crawl() {
    let t = rig!();
    t.serve("/", linking("/admin /secret /login /password /forum"));
    t.serve("/admin", Response::redirect("/login?next=admin"));
    t.serve("/secret", Response::text("No").status(403));
    t.serve("/login", "<title>Sign in</title><input type=password>");
    t.serve("/password", "<title>Password</title><input type=password autocomplete=new-password>");
    t.serve("/forum", "<title>Forum</title><header><input type=password></header>Hello");
    t.ok(format!("crawl {} --delay 0 --db a.db", t.url("/")));
    assert_eq!(
        select(&t, "a.db", "SELECT url, state, reason FROM pages"),
        [
            "/ done",
            "/admin failed it asks to sign in",
            "/secret failed HTTP 403",
            "/login skipped it is a page for signing in",
            "/password done",
            "/forum done",
        ]
    );

    // A public front page proves nothing of those behind it.
    t.serve("/public", linking("/admin?1 /admin?2"));
    t.fails(format!("crawl {} --delay 0", t.url("/public"))).says("most pages ask to sign in");
}

#[test]
fn grants_hold_for_seeds_links_and_redirects() {
    let t = rig!();
    t.grant("shop.test", "read");
    t.grant("bank.test", "none");
    let [shop, bank, other] =
        ["shop.test", "bank.test", "other.test"].map(|host| t.url_on(host, ""));
    t.serve("/", linking(&format!("{bank}/statement /to-bank /to-other")));
    t.serve("/to-bank", Response::redirect(&format!("{bank}/statement?token=s3cret")));
    t.serve("/to-other", Response::redirect(&format!("{other}/news")));
    t.serve("/news", "<title>News</title>");
    assert_eq!(t.code(format!("crawl {bank}/statement")), "denied");

    let crawl = t.spawn(format!("crawl {shop} --any-site --delay 0 --db a.db"));
    wait_until("the user to be asked", || crawl.stderr().contains("`read` on other.test"));
    assert!(t.requests("/news").is_empty());
    t.grant("other.test", "read");
    assert_has!(crawl.wait().ok(), "News");
    let reasons = t.ok("query a.db 'SELECT * FROM pages' --format csv");
    assert_has!(reasons, "the user's rule for bank.test is `none`");
    assert_lacks!(reasons, "s3cret");
    let is_to_bank =
        |request: &Request| request.header("host").is_some_and(|host| host.starts_with("bank"));
    assert!(!t.requests("/*").iter().any(is_to_bank));
}
