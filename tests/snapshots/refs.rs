//! A ref names one element, and means what the agent saw.

use tabwire_harness::*;

/// A page on which every click on a button records its text and its row's.
fn open(t: &Rig, body: &str) -> String {
    let spy = "<script>onclick = e => record((e.target.closest('tr, li') ?? e.target).textContent)</script>";
    t.page(format!("{body}{spy}"));
    t.ok("snapshot")
}

#[test]
fn numbers_are_never_reused_and_do_not_outlive_their_page() {
    let t = rig!();
    t.serve("/similar", "<button onclick=record('wrong')>Two</button>".repeat(4));
    let page = open(&t, "<button>One</button><button>Two</button><button>Three</button>");
    let two = ref_of(&page, r#"button "Two""#);
    t.judge("document.body.insertAdjacentHTML('afterbegin', '<button>Zero</button>')");
    let again = t.ok("snapshot");
    assert_eq!(ref_of(&again, r#"button "Two""#), two);
    assert_eq!(ref_of(&again, r#"button "Zero""#), "@e4");
    t.ok(["click", &two]);
    assert_eq!(t.take_recorded(), ["Two"]);
    assert_eq!(t.code("click e999"), "unknown_ref");

    t.ok(["tab", "new", &t.url("/similar")]);
    t.ok("tab t2");
    t.fails(["click", &two]).says("is in tab t1");
    t.ok("tab close t2");
    t.ok("tab t1");

    t.judge("location = '/similar'");
    t.tab("/similar").wait_for("document.readyState === 'complete'");
    assert_eq!(t.code(["click", &two]), "stale_ref");
    assert_lacks!(t.ok("snapshot"), format!("={}]", &two[1..]));
    t.fails(["click", &two]).says("stale").exits(1);
    assert_eq!(t.recorded(), [""; 0]);
}

#[test]
fn a_ref_whose_meaning_changed_is_refused_every_time() {
    let t = rig!();
    let row = |n| {
        format!(
            "<tr><td id=o{n}>Order {n}<td id=s{n}>Pending<td id=p{n}>$12<td><button>Delete</button>"
        )
    };
    let page = open(
        &t,
        &format!(
            "<button id=save>Save draft</button><button id=inbox>Inbox (3)</button><table>{}{}</table>",
            row(1041),
            row(1042)
        ),
    );
    let save = ref_of(&page, r#"button "Save draft""#);
    t.judge("save.textContent = 'Publish'");
    assert_has!(t.ok(["get", "text", &save]), "Publish");
    let refused = t.fails(["click", &save]);
    refused.says(r#"it was button "Save draft", and is now button "Publish" [ref="#);
    let publish = ref_of(&refused.stderr, r#"button "Publish""#);
    assert_ne!(publish, save);
    assert_eq!(ref_of(&t.ok("snapshot"), r#"button "Publish""#), publish);
    assert_eq!(t.code(["click", &save]), "stale_ref");

    let [first, second] = &refs_of(&page, r#"button "Delete""#)[..] else { panic!("{page}") };
    t.judge("o1041.textContent = 'Order 1043'; p1042.textContent = '$120'");
    t.fails(["click", first]).says("Order 1041").says("Order 1043");
    t.fails(["click", second]).says("$120");
    assert_eq!(t.recorded(), [""; 0]);

    t.judge(
        "p1042.textContent = '$12'; s1042.textContent = 'Shipped'; inbox.textContent = 'Inbox (4)'",
    );
    for drifted in [second, &ref_of(&page, r#"button "Inbox (3)""#)] {
        let outcome = t.run(["click", drifted, "--no-observe"]);
        outcome.ok();
        outcome.says("has changed a little");
    }
    t.ok(["click", &publish]);
    assert_eq!(t.recorded(), ["Order 1042Shipped$12Delete", "Inbox (4)", "Publish"]);
}

#[test]
fn a_ref_follows_the_one_equal_that_replaced_its_element() {
    let t = rig!();
    let items = "<li>Lima <button>Remove</button><li>Oslo <button>Remove</button>";
    let page = open(
        &t,
        &format!("<ul id=list>{items}</ul><p id=same><button>Like</button><button>Like</button>"),
    );
    let [lima, oslo] = &refs_of(&page, r#"button "Remove""#)[..] else { panic!("{page}") };
    t.judge("list.innerHTML = list.innerHTML");
    let followed = t.run(["click", oslo]);
    assert_has!(followed.ok(), "no change");
    followed.says("replaced");
    assert_eq!(t.take_recorded(), ["Oslo Remove"]);

    t.judge("list.firstChild.remove()");
    t.fails(["click", lima]).says("removed or replaced").says("snapshot");

    // The same button in another question is not its equal.
    let ask = |order| {
        format!("list.innerHTML = '<div role=dialog>Delete {order}?<button>OK</button></div>'")
    };
    t.judge(&ask(1041));
    let yes = ref_of(&t.ok("snapshot"), r#"button "OK""#);
    t.judge(&ask(1042));
    assert_eq!(t.code(["click", &yes]), "stale_ref");

    // A twin that was there all along is no replacement, and two equals are not one.
    let likes = refs_of(&page, r#"button "Like""#);
    t.judge("same.firstChild.remove()");
    assert_eq!(t.code(["click", &likes[0]]), "stale_ref");
    t.judge("same.innerHTML = same.innerHTML.repeat(2)");
    assert_eq!(t.code(["click", &likes[1]]), "stale_ref");
    assert_eq!(t.recorded(), [""; 0]);
}
