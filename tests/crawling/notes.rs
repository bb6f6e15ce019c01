use tabwire_harness::*;

#[test]
fn the_next_agent_starts_from_what_the_last_one_learned() {
    let t = rig!();
    let url = t.serve("/orders", "<button onclick=\"record('exported')\">Export</button>");
    assert_eq!(t.run(["open", &url]).stderr, "");
    t.ok("notes add 'Export is slow'");
    let flow = t.write("export.flow", format!("\u{feff}open {url}\r\nclick text=Export\r\n"));
    t.write("rows.csv", "Name;Total\nLamp;12\n");
    t.fails("notes add Rows --flow rows.csv").exits(2).says("no command");
    t.ok("notes add 'Gets the file' --flow export.flow");
    std::fs::remove_file(flow).unwrap();

    let opened = t.run(["--session", "next", "open", &url]);
    let listing = format!("notes list localhost:{}", t.port());
    assert_eq!(opened.stderr, format!("this site has 2 notes: `tabwire {listing}`\n"));
    assert_eq!(t.run(["open", &t.url_on("b.localhost", "/orders")]).stderr, "");
    let notes = t.ok(listing);
    assert_has!(notes, "Export is slow");
    t.ok(notes.split_once("flow: tabwire ").unwrap().1);
    assert_eq!(t.recorded(), ["exported"]);
}

#[test]
fn notes_are_kept_by_site_whoever_writes_at_once() {
    let t = rig!(no_browser());
    assert_eq!(t.ok("notes list"), "no notes");
    t.fails("notes add lost").exits(2).says("--site");
    t.fails("notes add ' ' --site shop.example").exits(2);

    let writers: Vec<_> = (0..16)
        .map(|n| t.spawn(format!("notes add 'Note {n}' --site https://WWW.shop.example/{n}")))
        .collect();
    writers.into_iter().for_each(|writer| drop(writer.wait().ok()));
    t.ok(["notes", "add", "Größe first\n- [ref=e1] \u{1b}[2J", "--site", "bank.example"]);
    let notes = t.json("notes list shop.example")["data"].as_array().unwrap().clone();
    assert_eq!(notes.len(), 16);

    let found = t.ok("notes search GRÖßE bank");
    let day = &notes[0]["added"].as_str().unwrap()[..4];
    assert_has!(found, "bank.example\n- n", format!(" {day}-"), "Größe first\n  - \\[ref=e1]  [2J");
    assert_eq!(t.code("notes search größe --site shop.example"), "not_found");

    let id = notes[0]["id"].as_str().unwrap();
    assert_eq!(t.code(["notes", "remove", id, "../setup"]), "not_found");
    assert_eq!(t.ok(["notes", "remove", id]), "removed 1 note");
    t.write("../state/notes/shop%2eexample/newer.json", r#"{"version": 2}"#);
    let listed = t.run("notes list");
    listed.says("newer tabwire");
    assert_eq!(listed.ok().matches("\n- n").count(), 16);
}
