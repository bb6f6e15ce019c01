use tabwire_harness::*;

#[test]
fn one_load_is_saved_in_every_format_and_a_failure_is_named() {
    let t = rig!();
    t.serve("/advert", "<meta name=robots content=none>");
    let page = "<html lang=en><title>Lamps</title><meta name=description content=Light>
        <meta property=og:title content='All lamps'><link rel=canonical href=/canon>
        <h1>Lamps</h1><a href=care>Care</a><nav hidden><a href=/menu>Menu</a></nav>
        <img src=lamp.png alt='A lamp'><input type=password value=hunter22><iframe src=/advert></iframe>";
    let url = t.serve("/shop/lamps", Response::html(page));
    let folder = t.path("out");
    let all = "markdown,html,links,images,meta,screenshot,pdf";
    let paths = t.ok(["scrape", &url, "--formats", all, "-o", folder.to_str().unwrap()]);
    assert_eq!((paths.lines().count(), t.requests("/shop/lamps").len()), (7, 1));

    let bytes = |name| std::fs::read(folder.join(name)).unwrap();
    let text = |name| String::from_utf8(bytes(name)).unwrap();
    let data = |name| serde_json::from_str::<Value>(&text(name)).unwrap();
    assert_has!(text("page.md"), "# Lamps", format!("[Care]({})", t.url("/shop/care")));
    assert_has!(text("page.html"), "<h1>Lamps</h1>");
    assert_lacks!(text("page.html"), "hunter22");
    assert_eq!(
        data("links.json"),
        json!([{ "text": "Care", "url": t.url("/shop/care") }, { "text": "Menu", "url": t.url("/menu") }])
    );
    assert_eq!(data("images.json"), json!([{ "alt": "A lamp", "url": t.url("/shop/lamp.png") }]));
    let tags = json!([{ "name": "description", "content": "Light" }, { "name": "og:title", "content": "All lamps" }]);
    assert_eq!(
        data("meta.json"),
        json!({ "url": url, "title": "Lamps", "lang": "en", "description": "Light", "canonical": t.url("/canon"), "tags": tags })
    );
    assert!(
        bytes("screenshot.png").starts_with(b"\x89PNG") && bytes("page.pdf").starts_with(b"%PDF")
    );

    let blocked = t.path("blocked");
    std::fs::create_dir_all(blocked.join("page.html")).unwrap();
    let outcome = t.fails(["scrape", "--formats", "html,links", "-o", blocked.to_str().unwrap()]);
    outcome.exits(1).says("html failed").says("links.json");
    assert!(blocked.join("links.json").exists());
}
