use crate::{linking, select};
use tabwire_harness::*;

const PAGES: usize = 20;

/// A front page that links to many like it, and last to those of `odd`.
fn serve_site(t: &Rig, root: &str, script: &str, odd: &str) -> String {
    let plain: String = (0..PAGES).map(|page| format!("{page} ")).collect();
    let page = format!("<title>Plain</title><script>{script}</script>");
    t.serve(&format!("{root}*"), &page);
    let front = t.serve(root, page + &linking(&(plain + odd)));
    format!("crawl {front} --delay 0 --db a.db --depth 2")
}

fn framed(t: &Rig, path: &str) -> usize {
    t.requests(path)
        .iter()
        .filter(|request| request.header("sec-fetch-dest") == Some("iframe"))
        .count()
}

#[test]
fn frames_are_used_where_they_give_what_a_tab_would() {
    let t = rig!();
    let line = serve_site(&t, "/", "", "deny none busts shy fetches moved out zip shadow");
    t.serve("/deny", Response::page("<title>Deny</title>").header("X-Frame-Options", "DENY"));
    let policy = "frame-ancestors 'none'";
    t.serve(
        "/none",
        Response::page("<title>None</title>").header("Content-Security-Policy", policy),
    );
    t.serve(
        "/busts",
        "<script>if (self != top) top.location = location; else document.title = 'Busts'</script>",
    );
    t.route("/shy", |request| match request.header("sec-fetch-dest") {
        Some("iframe") => Response::text("No").status(403),
        _ => "<title>Shy</title>".into(),
    });
    t.serve("/title", Response::text("Fetches").after(std::time::Duration::from_millis(300)));
    t.serve(
        "/fetches",
        "<script>fetch('/title').then(r => r.text()).then(text => document.title = text)</script>",
    );
    t.serve("/moved", Response::redirect("/new"));
    t.serve(
        "/new",
        Response::html("<title>New</title>")
            .header("Content-Security-Policy", "default-src 'none'"),
    );
    t.serve("/out", "<script>location = '/logout'</script>");
    t.serve("/zip", Response::bytes("application/zip", "PK"));
    t.serve(
        "/shadow",
        "<title>Shadow</title><p id=host></p><script>
        host.attachShadow({ mode: 'closed' }).innerHTML = '<a href=/inner>more</a>'</script>",
    );
    t.serve("/inner", "<title>Inner</title>");

    // With one tab, the trial comes before every other page.
    t.run(format!("{line} --parallel 1")).says("1 file").says("1 redirect").ok();
    let titles = select(&t, "a.db", "SELECT title, count(*) FROM rows GROUP BY 1").join("; ");
    assert_eq!(
        titles,
        "Busts 1; Deny 1; Fetches 1; Inner 1; New 1; None 1; Plain 21; Shadow 1; Shy 1"
    );
    assert_eq!(
        ["/", "/0", "/19", "/new", "/shadow", "/fetches"].map(|path| framed(&t, path)),
        [1; 6]
    );
    assert!(t.requests("/logout").is_empty() && t.requests("/.*").is_empty());
    assert_eq!(["/new", "/shadow", "/fetches"].map(|path| t.requests(path).len()), [1; 3]);

    // This site shows something else in a frame, so only the trial is in one.
    let line = serve_site(&t, "/wary/", "if (self != top) document.title = 'Embedded'", "");
    assert_lacks!(t.ok(line.replace("a.db", "b.db") + " --max-pages 21"), "Embedded");
    assert_eq!(framed(&t, "/wary/*"), 1);
}
