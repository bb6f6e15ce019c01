//! Replies leave out what an agent did not ask for, and hold what it would have to ask for next.

use tabwire_harness::*;

#[test]
fn scrolling_that_an_action_needed_is_not_news() {
    let t = rig!();
    let filler = "<p>Some words that take up room on the page.".repeat(120);
    let options: String = (1..=30).map(|n| format!("<option>Colour {n}")).collect();
    t.page(format!(
        "<select multiple size=0 aria-label=Colours>{options}</select>{filler}<button>Far</button>"
    ));
    let reply = t.ok(["select", r#"listbox "Colours""#, "Colour 28"]);
    assert_has!(reply, "Colour 28", "[selected]");
    assert_lacks!(reply, "scrollable");
    assert_lacks!(t.ok("click button"), "Some words");
    assert_has!(t.ok("scroll top"), "now on screen");

    let screenful = "<p style='margin: 0'>Words.".repeat(30);
    let long = format!("{screenful}<div style='height: 2000px'></div><button>Last</button>");
    let menu = format!("<nav style='position: absolute; top: 3000px'>{filler}</nav>");
    assert_has!(t.page(menu + &long), r#"button "Last""#);
}

#[test]
fn an_app_that_starts_blank_is_waited_for_and_its_menus_and_lists_get_refs() {
    let t = rig!();
    t.serve("/data", Response::text("ok"));
    let reply = t.page(
        "<template><div role=main><ul role=menu><li tabindex=0 role=menuitem>Open
           <li tabindex=0 role=presentation style='height: 4px'><li tabindex=0 aria-haspopup=true>Open with</ul>
         <ul><li><span tabindex=0 role=button>a.csv</span> now<li><span tabindex=-1>b.csv</span> now</ul></div></template>
         <script>(async () => {
           for (const end = Date.now() + 2000; Date.now() < end; ) await (await fetch('/data')).text();
           document.body.append(document.querySelector('template').content);
         })()</script>",
    );
    assert_has!(reply, r#"- clickable "Open with" [ref="#, r#"clickable "b.csv" [ref="#);
    assert_lacks!(reply, "clickable [ref=");
    t.fails("snapshot -s main").says("role=main");
}
