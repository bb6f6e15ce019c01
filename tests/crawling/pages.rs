use crate::{linking, select};
use std::time::Duration;
use tabwire_harness::*;

#[test]
fn a_failed_page_is_recorded_and_the_rest_go_on() {
    let t = rig!();
    t.page("<title>The agent's own</title>");
    t.serve(
        "/",
        linking("/missing /broken /loop /old /new#a /new#b /refresh /cookie /framed /throws"),
    );
    t.serve("/broken", Response::page("<title>Oops</title>").status(500));
    t.serve("/loop", Response::redirect("/loop"));
    t.serve("/old", Response::redirect("/new"));
    t.serve("/new", "<title>New</title>");
    t.serve("/refresh", "<script>location.replace('/new')</script>");
    t.route("/cookie", |request| match request.header("cookie") {
        Some(_) => "<title>Cookie</title>".into(),
        None => Response::redirect("/set"),
    });
    t.serve("/set", Response::redirect("/cookie").header("Set-Cookie", "a=1"));
    t.serve(
        "/framed",
        "<title>Framed</title><iframe src=/menu></iframe><p id=host></p><script>
        host.attachShadow({ mode: 'closed' }).innerHTML = '<a href=/shadowed>more</a>'</script>",
    );
    t.serve("/menu", linking("/inner"));
    t.serve("/inner", "<title>Inner</title>");
    t.serve("/shadowed", "<title>Shadowed</title>");
    t.serve("/throws", "<title>=1+1</title><script>throw Error('noise')</script>");

    let line = format!("crawl {} --delay 0 --db a.db --format csv", t.url("/"));
    let crawl = t.run(&line);
    crawl.says("3 failed").says("/missing: HTTP 404");
    assert_lacks!(crawl.ok(), ",=1+1");
    assert_eq!(
        select(
            &t,
            "a.db",
            "SELECT url, depth, state, status, redirected_to FROM pages WHERE state != 'done'"
        ),
        [
            "/missing 1 failed 404",
            "/broken 1 failed 500",
            "/loop 1 failed",
            "/old 1 redirected  /new",
            "/refresh 1 redirected  /new"
        ]
    );
    let titles = "SELECT title FROM rows WHERE title GLOB '[A-Z]*' ORDER BY 1";
    assert_eq!(select(&t, "a.db", titles), ["Cookie", "Framed", "Inner", "New", "Shadowed"]);
    let own = t.run("get title");
    assert_eq!((own.ok().as_str(), own.stderr.as_str()), ("The agent's own", ""));

    t.serve("/broken", "<title>Mended</title>");
    assert_has!(t.ok(&line), "Mended", "Cookie");

    // A page that never answers, or never lets go, costs its own time and no other page's.
    t.serve("/silent", Response::never());
    t.serve("/spins", "<script>for (;;);</script>");
    let [silent, spins] = ["/silent", "/spins"].map(|path| t.url_on("c.localhost", path));
    let stuck = format!("crawl {silent} {spins} --delay 0 --db b.db --ignore-robots");
    t.fails(format!("{stuck} --timeout 2s")).says("2 failed").says("waited 2s");
    assert_has!(t.ok(format!("crawl {}", t.url_on("c.localhost", "/new"))), "New");
    t.fails("crawl nowhere.invalid.localhost:1 --ignore-robots").says("net::ERR_");
}

#[test]
fn options_choose_the_pages_and_their_rows() {
    let t = rig!();
    let card = |name: &str| {
        format!("<div class=card><h2>{name}</h2><a href=/x/{name}>a</a><i>p</i><i>q</i></div>")
    };
    t.serve(
        "/",
        linking("/a /b /b?print")
            + "<nav>Menu</nav><main><h1>Front</h1><p>Some <b>words</b></main>",
    );
    t.serve("/a", linking("/deep") + &card("one") + &card("two"));
    t.serve("/data", Response::text(card("fetched")).after(Duration::from_millis(1_200)));
    t.serve(
        "/b",
        "<body>Loading…<script>fetch('/data').then(r => r.text()).then(html =>
        requestAnimationFrame(() => document.body.innerHTML = html))</script>",
    );
    t.serve(
        "/deep",
        format!(
            "<body>Loading…<script>setTimeout(() => document.body.innerHTML = '{}', 300)</script>",
            card("timed")
        ),
    );

    let line = format!(
        "crawl {} --delay 0 --db a.db --exclude print --exclude '/x/*' --rows .card",
        t.url("/")
    );
    t.fails(format!("{line} --field name=h2[")).says("h2[");
    let line = line + " --field name=h2 --field url=a@href --field tags:list=i";
    let names = |data: &Value| {
        let rows = data["rows"].as_array().unwrap().iter();
        let mut names: Vec<_> = rows.map(|row| row["name"].as_str().unwrap().to_owned()).collect();
        names.sort();
        names
    };
    let near = &t.json(format!("{line} --depth 1"))["data"];
    assert_eq!(names(near), ["fetched", "one", "two"]);
    assert!(t.requests("/deep").is_empty());
    let all = &t.json(format!("{line} --depth 2"))["data"];
    assert_eq!(names(all), ["fetched", "one", "timed", "two"]);
    let one = json!({ "page_url": t.url("/a"), "name": "one", "url": t.url("/x/one"), "tags": ["p", "q"] });
    assert!(
        [near, all].iter().all(|data| data["rows"].as_array().unwrap().contains(&one)),
        "{all}"
    );
    assert_eq!((&all["pages"]["done"], t.requests("/a").len()), (&json!(4), 1));

    // As a spreadsheet on Windows saves it.
    let seeds = format!(
        "\u{feff}Name\tURL\r\nFront\t\"{}\"\r\n\r\nOut\t{}\r\n",
        t.url("/#top"),
        t.url("/logout")
    );
    t.write("seeds.txt", seeds.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let page = t.run("crawl --seed-file seeds.txt --include /nothing --markdown --main").json();
    assert_eq!(
        page,
        json!({ "url": t.url("/"), "title": "", "markdown": "# Front\n\nSome **words**" })
    );
    assert!(t.requests("/logout").is_empty());

    t.serve("/t/", linking("1"));
    t.serve("/t/1", linking("2") + "<table><tr><th>a<th>b<tr><td>x<td>y</table>");
    t.serve("/t/2", "<table><tr><th>b<th>a<tr><td>v<td>u</table>");
    let table = t.ok(format!("crawl {} --table --delay 0 --format csv", t.url("/t/")));
    assert_eq!(
        table.replace(&t.url(""), "").lines().collect::<Vec<_>>(),
        ["url,a,b", "/t/1,x,y", "/t/2,u,v"]
    );
}
