use crate::{column_of, done, loaded, rows_of};
use tabwire_harness::*;

const SHOP: &str = r#"<html lang=en-US><title>Shop</title>
<nav><a href=/a>Home</a> <a href=/b>Lamps</a> <a href=/c>Desks</a> <a href=/d>Help</a> <a href=/e>About</a></nav>
<main>
<div class=card><h2><a href="lamp?x=1">Desk   lamp</a></h2><s hidden class=price>$9</s><b class=price>$1,204.50</b>
  <p class=when>02/01/2024</p><i>red</i> <i>tall</i></div>
<div class=card lang=de><h2><a href=/tisch>=1+1</a></h2><b class=price>1.204 €</b>
  <p class=when>3. März 2024, 14:30</p><i>eiche</i></div>
<div class=card><h2><a href=/rug>Rug</a></h2><p class=when><time datetime=2023-12-24>last winter</time></p></div>
<div class=card lang=""><h2><a href=/vase>Vase</a></h2><b class=price>1,204</b><p class=when>01/02/2024</p></div>
<div class=card hidden><h2>Template</h2></div>
</main>"#;

#[test]
fn fields_are_aligned_and_typed_as_the_page_writes_them() {
    let t = rig!();
    let url =
        t.serve("/shop/all", Response::html(format!("<!doctype html><meta charset=utf-8>{SHOP}")));
    t.ok(["open", &url]);
    let line = "extract --rows .card --field name=h2 --field price:number=.price \
                --field when:date=.when --field tags:list=i --field url=a@href --format json";
    let all = done(&t, line);
    let expected = json!([
        { "name": "Desk lamp", "price": 1204.5, "when": "2024-02-01", "tags": ["red", "tall"], "url": t.url("/shop/lamp?x=1") },
        { "name": "=1+1", "price": 1204, "when": "2024-03-03T14:30:00", "tags": ["eiche"], "url": t.url("/tisch") },
        { "name": "Rug", "price": null, "when": "2023-12-24", "tags": [], "url": t.url("/rug") },
        { "name": "Vase", "price": "1,204", "when": "01/02/2024", "tags": [], "url": t.url("/vase") },
    ]);
    assert_eq!(rows_of(&all), expected);
    assert_has!(all.stderr, "price: 1 value left as text: \"1,204\" is ambiguous", "1 hidden row");
    assert_eq!(rows_of(&done(&t, format!("{line} --lang en-GB")))[3]["when"], "2024-02-01");
    assert_eq!(t.json(line)["data"]["rows"], expected);

    let schema = "\u{feff}Name;Type;Selector;Rows\r\nname;;h2;.card\r\nprice;Number;.price;\r\n\
                  when;date;.when;\r\ntags;list;i;\r\nurl;;a@href;\r\n;;;\r\n";
    let schema = t.write("shop.csv", schema);
    let filed = done(&t, ["extract", "--format=json", "--schema", schema.to_str().unwrap()]);
    assert_eq!(rows_of(&filed), expected);

    let names = "extract --rows .card --field name=h2";
    assert_eq!(t.ok(format!("{names} --format csv")), "name\nDesk lamp\n'=1+1\nRug\nVase");
    assert_has!(t.ok(format!("{names} --hidden")), "Template");
    assert_eq!(column_of(done(&t, format!("{names} --limit 1")).says("--limit")), "Desk lamp");
    assert_eq!(
        t.ok("extract --field title=title --field first=h2"),
        "title | first\nShop | Desk lamp"
    );
    assert_eq!(
        t.ok("extract --rows 'role=heading[name=Rug]' --field 'next=+ p'"),
        "next\nlast winter"
    );
    let sum = "--field price=.price --sql 'select sum(price) as sum from rows where name < \"V\"'";
    t.fails(format!("{names} {sum}")).exits(2).says("name, price");
    let sum = "--field price=.price --sql 'select sum(price) as sum from rows where typeof(price) != typeof(name)'";
    assert_eq!(t.ok(format!("{names} {sum}")), "sum\n2408.5");

    let auto = done(&t, "extract --auto");
    let command = auto.stderr.lines().next().unwrap().strip_prefix("tabwire ").unwrap();
    assert_has!(auto.stdout, "Desk lamp", "$1,204.50", t.url("/vase"));
    assert_lacks!(auto.stdout, "Help");
    assert_eq!(done(&t, command).stdout, auto.stdout);

    for (line, code) in [
        ("extract", "usage"),
        ("extract --rows .absent", "not_found"),
        ("extract --rows .card --field a=b..c", "invalid_selector"),
        ("extract --rows .card --field a:number=b --lang nonsense", "usage"),
        ("extract --rows .card --next @e1", "usage"),
    ] {
        assert_eq!(t.code(line), code, "{line}");
    }

    // Nothing that `extract` reads counts as seen.
    t.tab(&url).wait_for("!!(document.querySelector('h2 a').textContent = 'Floor lamp')");
    assert_has!(t.ok(names), "Floor lamp");
    assert_has!(t.ok("snapshot --diff"), "Floor lamp");
}

#[test]
fn reads_through_shadow_roots_and_frames_under_grants_and_masking() {
    let t = rig!();
    t.serve("/inner", "<li><b>Framed</b></li>");
    t.page(format!(
        r#"<li><x-name></x-name><input type=password value=hunter22 data-value=hunter22></li>
        <li><b>Plain</b><p><input value=old></p></li><div id=list></div>
        <iframe src={}></iframe><a href=/inner>Next</a>
        <table><tr><th>Code<tr><td><input autocomplete=one-time-code value=246810></table>
        <script>
        document.querySelector('x-name').attachShadow({{ mode: 'closed' }}).innerHTML = '<b>Closed</b>';
        list.attachShadow({{ mode: 'open' }}).innerHTML = '<li><b>Shadowed</b></li>';
        document.querySelector('p input').value = 'typed';
        </script>"#,
        t.url_on("b.localhost", "/inner")
    ));
    loaded(&t);
    t.grant("localhost", "read");
    let line = "extract --rows li --field name=b --field text=input --field value=input@value \
                --field copy=input@data-value --field n:number=input";
    let mask = "<filled 8 chars>";
    let masked = t.ok(line);
    assert_has!(masked, format!("Closed | {mask} | {mask} | {mask} | {mask}"));
    assert_has!(masked, "\nPlain | typed | typed |", "\nShadowed |", "\nFramed |");
    assert_eq!(t.ok("extract --table"), "Code\n<filled 6 chars>");
    assert_eq!(t.ok("extract --field all:list=b"), "all\nClosed, Plain, Shadowed, Framed");
    assert_lacks!(
        t.ok("extract --rows li --field all= --field v:list=*@value --hidden"),
        "hunter22"
    );
    assert_eq!(t.code(format!("{line} --reveal --timeout 300")), "denied");

    let unturned = t.fails("extract --rows li --field name=b --next text=Next --timeout 2s");
    assert_has!(unturned.stdout, "Plain");
    assert_has!(unturned.stderr, "stopped with 4 rows from 1 page");
    assert_eq!(t.requests("/inner").len(), 1);

    t.grant("b.localhost", "none");
    let partial = done(&t, "extract --rows li --field name=b");
    assert_eq!(column_of(partial.says("may not read")), "Closed Plain Shadowed");
}

#[test]
fn selectors_filter_by_size_and_place_in_every_command() {
    let t = rig!();
    t.page(
        r#"<style>button { display: block; height: 50px }</style>
        <p><button style="width: 100px" onclick="record('small')">Small</button></p>
        <p><button style="width: 500px" onclick="record('wide')">Wide</button><button style="display: none">Gone</button></p>
        <p style="margin-top: 3000px"><button style="width: 40px" onclick="record('low')">Low</button></p>"#,
    );
    t.ok("click 'button:expr(width > 400)'");
    t.ok("click 'p > :expr(top >= 3000 and height > width)'");
    assert_eq!(t.wait_recorded("low"), ["wide", "low"]);
    // The page has scrolled, and its places have not moved.
    assert_eq!(t.ok("get count 'button:expr(top < 1000)'"), "2");
    let narrow = done(&t, "extract --rows p --field 'b=button:not(:expr(area>=25000))'");
    assert_eq!(narrow.stdout.trim_end(), "b\nSmall\n\nLow");
    t.fails("get count 'button:expr(record(1) > 0)'").says("compares width");
    assert_eq!(t.recorded(), ["wide", "low"]);
}
