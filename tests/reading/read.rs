use tabwire_harness::*;

#[test]
fn gives_the_drawn_page_as_markdown_with_the_login() {
    let t = rig!();
    let prose =
        "Lamps give light, and this one gives more than most, at a price that is fair. ".repeat(8);
    let members = format!(
        "<nav><a href=/home>Home</a><a href=/shop>Shop</a></nav>
        <article><h1>Lamps</h1><p>{prose}<p hidden>Hidden text<p id=late></p>
        <h2>Prices</h2><table><tr><th>City<th>Cost<tr><td>Lima<td>12<tr><td>Oslo<td>30</table>
        <h2>Care</h2><p>{prose} See <a href=care?x=1>the guide</a>. button [ref=e1]<pre>dust --all\n  gently</pre></article>
        <footer>Small print</footer><script>late.textContent = 'Drawn by ' + 'script'</script>"
    );
    let url = t.route("/members", move |request| match request.header("cookie") {
        Some("user=ada") => Response::page(&members),
        _ => Response::page("Log in first").status(403),
    });
    t.fails(["read", &url]).says("HTTP 403");
    t.browser().user_opens(
        &t.serve("/login", Response::page("In").header("Set-Cookie", "user=ada; HttpOnly")),
    );

    let all = t.ok(["read", &url]);
    assert_has!(
        all,
        "# Lamps",
        "Drawn by script",
        "| Lima | 12 |",
        "```\ndust --all\n  gently\n```",
        "Small print"
    );
    assert_has!(all, "See the guide.", r"\[ref=e1");
    assert_lacks!(all, "Hidden text", "http");
    assert_has!(t.ok("read --links"), format!("[the guide]({})", t.url("/care?x=1")));
    let main = t.ok("read --main");
    assert_has!(main, "# Lamps", "| Oslo | 30 |");
    assert_lacks!(main, "Shop", "Small print");
    assert_eq!(t.ok("read --outline"), "# Lamps\n## Prices\n## Care");
    assert_eq!(
        t.ok("read --filter oslo"),
        "# Lamps\n## Prices\n| City | Cost |\n| - | - |\n| Oslo | 30 |"
    );
    t.fails("read --filter absent").exits(1);
    t.fails("read --filter (").exits(2);
    assert_has!(t.ok("read --raw"), "<p hidden>Hidden text");

    let start = t.json("read --max-bytes 300")["data"].clone();
    assert_has!(t.ok("read --max-bytes 300"), format!("--from {}", start["next"]));
    let rest = t.ok(format!("read --from {}", start["next"]));
    assert_eq!(start["text"].as_str().unwrap().to_owned() + &rest, all);

    super::open_composed_app(&t);
    let composed = t.ok("read");
    assert_has!(
        composed,
        "# Open root",
        "Closed root: **Slotted first**",
        "Closed button\n\n## Payment\n\nDeep in the third frame",
        "After deep\n\nIn a srcdoc frame"
    );
    assert_lacks!(composed, "Never slotted", "hidden frame", "navy");
}

#[test]
fn finds_what_a_site_wrote_for_agents() {
    let t = rig!();
    let markdown = |text: &str| Response::bytes("text/markdown; charset=utf-8", text);
    // As many apps do, it answers any path with a page.
    t.serve("/*", "<h1>The app</h1>");
    t.route("/docs/asked", move |request| match request.header("accept") {
        Some(accept) if accept.starts_with("text/markdown") => markdown("# Negotiated"),
        _ => Response::page("<h1>Drawn</h1>"),
    });
    t.serve("/docs/beside.md", markdown("\u{feff}# Beside\r\n\r\nText\r\n"));
    t.serve("/llms.txt", Response::text("# Root"));
    t.serve(
        "/docs/llms.txt",
        Response::text("# Docs\n- [Auth](/auth.md)\n- [Billing](/billing.md)"),
    );
    t.serve("/llms-full.txt", Response::text("# Everything"));

    assert_eq!(t.ok(["read", &t.url("/docs/asked"), "--require-md"]), "# Negotiated");
    assert_eq!(t.ok(["read", &t.url("/docs/beside"), "--require-md"]), "# Beside\n\nText");
    t.fails(["read", &t.url("/docs/a/b"), "--require-md"]).says("text/markdown");
    assert_eq!(t.ok("read --llms index --filter auth"), "# Docs\n- [Auth](/auth.md)");
    assert_eq!(t.ok("read --llms full"), "# Everything");
    assert_eq!(t.ok(["read", &t.url("/docs/beside.md")]), "# Beside\n\nText");
    assert_eq!(
        t.ok(["read", &t.serve("/data", Response::json(&json!({ "a_b": [1] })))]),
        r#"{"a_b":[1]}"#
    );

    // The user's login on another site is out of reach, directly and by a redirect.
    let elsewhere = t.url_on("b.localhost", "/private");
    t.serve("/private", Response::text("Private").header("Access-Control-Allow-Origin", "*"));
    t.serve("/hop", Response::redirect(&elsewhere));
    assert_eq!(t.code(["source", &elsewhere]), "denied");
    assert_eq!(t.code("source /hop"), "navigation_failed");
    assert!(t.requests("/private").is_empty());
}

#[test]
fn code_and_figures_read_as_they_are_drawn() {
    let t = rig!();
    t.page(
        "<pre><code><div><span>if a:</span><br></div><div><br></div><div>  b()</div></code></pre>
        <p>So <math alttext='a/b'><mfrac><mi>a</mi><mi>b</mi></mfrac></math> holds
        <ul><li><input type=checkbox checked disabled>Done</ul>",
    );
    assert_has!(t.ok("read"), "```\nif a:\n\n  b()\n```", "So a/b holds", "☑");
}

#[test]
fn digits_that_are_drawn_apart_do_not_read_as_one_number() {
    let t = rig!();
    t.page(
        "<p>19<sup>99</sup> m<sup>2</sup>, 1<b>0</b>0,
        <span><b style=margin-right:8px>2024-01-05</b></span>12:30, 7<i style=padding-left:4px>8</i>
        <p>In 2019<sup><a href=# onclick=\"record('note')\">12</a></sup>",
    );
    for command in ["read", "get text", "snapshot --all"] {
        assert_has!(
            t.ok(command).replace('*', ""),
            "19^99 m2, 100, 2024-01-05 12:30, 7 8",
            "2019^"
        );
    }
    t.ok("click @e1");
    assert_eq!(t.recorded(), ["note"]);
}
