use tabwire_harness::*;

#[test]
fn a_dialog_is_reported_at_once_and_never_accepted_unasked() {
    let t = rig!();
    let opened = t.page(
        "<script>alert('Welcome')</script>
         <button id=erase onclick=\"record(confirm('Erase it?'))\">Erase</button>
         <button id=name onclick=\"setTimeout(() => record(prompt('Name?', 'draft')), 50)\">Name</button>",
    );
    assert_has!(opened, "closed alert \"Welcome\"");

    assert_has!(t.ok("click #erase"), "confirm \"Erase it?\"", "dialog accept");
    assert_eq!(t.code("click #name"), "dialog_open");
    assert_has!(t.ok("dialog status"), "Erase it?");
    t.ok("dialog dismiss");
    t.fails("dialog dismiss").says("no dialog is open");
    assert_has!(t.ok("click #erase --accept-dialog"), "accepted confirm");

    t.ok("click #name");
    wait_until("the prompt", || t.ok("dialog status").contains("Name?"));
    t.ok("dialog accept final");
    assert_eq!(t.recorded(), ["false", "true", "final"]);
}

#[test]
fn leaving_an_edited_page_is_the_agents_choice() {
    let t = rig!();
    let next = t.serve("/next", "<title>Next</title>");
    let edit = || {
        t.page("<input><a href=/next>Away</a><script>onbeforeunload = e => e.preventDefault()</script>");
        t.ok("click input");
    };
    edit();
    t.fails(["open", &next]).says("Leave site?");
    t.ok("dialog dismiss");
    assert_has!(t.ok("click a"), "Leave site?");
    assert!(t.requests("/next").is_empty());
    assert_has!(t.ok("dialog accept"), "t1 Next");

    edit();
    t.fails("close").says("Leave site?");
    t.ok("dialog dismiss");
    t.ok("close --accept-dialog");
    assert!(!t.browser().devtools.tab_urls().iter().any(|url| url.contains("/page/")));
}
