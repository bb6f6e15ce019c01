use crate::{linking, select, tab_count};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tabwire_harness::*;

#[test]
fn nothing_that_acts_is_followed_and_no_file_is_saved() {
    let t = rig!();
    let (elsewhere, tabs) = (t.url_on("b.localhost", "/no/elsewhere"), tab_count(&t));
    t.serve("/robots.txt", Response::text("User-agent: *\nDisallow: /no/private\n"));
    t.serve(
        "/",
        format!(
            "<a href=/no/logout>Bye</a> <a href=/no/1>Unsubscribe</a> <a href=/no/2 data-method=delete>x</a>
             <a href=/no/3><i class='fa fa-trash'></i></a> <a href=/no/4 onclick='return confirm(1)'>Go</a>
             <a href=/no/5 download>Report</a> <a href=mailto:a@b.example>Mail</a> <a href=javascript:record(1)>Run</a>
             <a href=/how-to-delete-a-branch>How to delete a branch</a> <a href=/api/delete>DELETE</a>
             <form action=/no/form><button>Send</button></form> {}",
            linking(&format!("{elsewhere} /no/private /302-out /302-away /302-private /js-out /posts /zip /pdf /pushy"))
        ),
    );
    t.serve("/how-to-delete-a-branch", "<title>Branches</title>");
    t.serve("/api/delete", "<title>The DELETE method</title>");
    t.serve("/302-out", Response::redirect("/no/sign_out"));
    t.serve("/302-away", Response::redirect(&elsewhere));
    t.serve("/302-private", Response::redirect("/no/private"));
    t.serve("/js-out", "<script>location = '/no/account/delete'</script>");
    t.serve(
        "/posts",
        "<form method=post action=/no/post></form><script>document.forms[0].submit()</script>",
    );
    t.serve("/zip", Response::bytes("application/zip", "PK").never_ending());
    t.serve(
        "/pdf",
        Response::html("%PDF").header("Content-Disposition", "attachment; filename=a.pdf"),
    );
    t.serve(
        "/pushy",
        "<title>Pushy</title><iframe src=/pdf></iframe><a id=a download=a.txt></a><script>
         record(String(confirm('Sure?'))); a.href = URL.createObjectURL(new Blob(['a'])); a.click(); setTimeout(() => {})</script>",
    );

    let line = format!("crawl {} --delay 0 --parallel 3 --db a.db", t.url("/"));
    t.run(&line)
        .says("read 3 pages")
        .says("not followed")
        .says("/no/logout: its address looks like sign-out")
        .ok();
    assert_eq!(
        t.requests("/no/*").iter().map(|request| &request.path).collect::<Vec<_>>(),
        [""; 0]
    );
    assert_eq!(t.recorded(), ["false"]);
    let causes =
        "SELECT coalesce(cause, state), group_concat(url ORDER BY id) FROM pages GROUP BY 1";
    assert_eq!(
        select(&t, "a.db", causes).join("\n").replace('"', ""),
        format!(
            "button /no/2 /no/5\ndone / /how-to-delete-a-branch /pushy\nfailed /posts\nfile /zip /pdf\n\
             other-site {elsewhere}\nredirect /302-out /302-away /302-private /js-out\n\
             risky /no/logout /no/1 /no/3 /no/4 /api/delete\nrobots /no/private"
        )
    );
    assert_eq!(tab_count(&t), tabs);
    let downloads =
        || t.browser().worker().eval("chrome.downloads.search({}).then(all => all.length)");
    let files = || std::fs::read_dir(t.home().join("Downloads")).map_or(0, Iterator::count);
    wait_until("the page's own download to be undone", || downloads() == 0 && files() == 0);

    // What only looks like a hazard can be asked for by name.
    assert_has!(t.ok(format!("{line} {}", t.url("/api/delete"))), "Branches", "The DELETE method");
}

#[test]
fn a_crawl_keeps_its_pace_and_waits_when_told_to() {
    let t = rig!();
    let times = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&times);
    t.route("/p/*", move |request| {
        let mut seen = seen.lock().unwrap();
        let is_first = seen.iter().all(|(path, _)| *path != request.path);
        seen.push((request.path.clone(), Instant::now()));
        match request.path.as_str() {
            "/p/busy" if is_first => Response::text("").status(429).header("Retry-After", "2"),
            "/p/closed" => Response::text("").status(503).header("Retry-After", "3600"),
            "/p/4" => Response::redirect("/p/5"),
            _ => Response::page(&linking("1 2 3 4")),
        }
    });
    // A request can only be late, so each is measured from an answer that came before it was sent.
    let take_span = || {
        let times = std::mem::take(&mut *times.lock().unwrap());
        (times.len(), times[times.len() - 1].1 - times[0].1)
    };
    t.ok(format!("crawl {} --parallel 4", t.url("/p/")));
    let (requests, span) = take_span();
    assert!(requests == 6 && span >= Duration::from_millis(4 * 250), "{requests} in {span:?}");

    t.run(format!("crawl {} --delay 0 --depth 0", t.url("/p/busy"))).says("read 1 page").ok();
    let (requests, span) = take_span();
    assert!(requests == 2 && span >= Duration::from_secs(2), "{requests} in {span:?}");

    for _ in 0..2 {
        t.fails(format!("crawl {} --delay 0 --db a.db", t.url("/p/closed")))
            .says("asks to be left alone");
    }
    assert_eq!(take_span().0, 1);

    t.serve(
        "/robots.txt",
        Response::text("User-agent: *\nDisallow: /\n\nUser-agent: tabwire\nCrawl-delay: 0.6\n"),
    );
    t.ok(format!("crawl {} --delay 0 --max-pages 3", t.url("/p/")));
    let (requests, span) = take_span();
    assert!(requests == 3 && span >= Duration::from_millis(600), "{requests} in {span:?}");

    t.serve("/robots.txt", Response::text("").status(500));
    t.fails(format!("crawl {} --delay 0", t.url("/p/")))
        .says("robots.txt could not be read: HTTP 500");
    assert!(times.lock().unwrap().is_empty());
    t.ok(format!("crawl {} --depth 0 --ignore-robots", t.url("/p/")));
}
