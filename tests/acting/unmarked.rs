//! Controls that only a style sheet or a habit gives away can be worked by their refs.

use tabwire_harness::*;

#[test]
fn each_thing_that_invites_a_click_has_a_ref_of_its_own() {
    let t = rig!();
    let page = t.page(
        "<style>i, b { display: inline-block; width: 14px; height: 14px }
           .tools span:hover, .tools ul:hover { cursor: pointer } .like:hover { cursor: pointer }
           .mail, .mail .star, .bar, #tree li, .phone { cursor: pointer }
           .bar span { display: inline-block; margin: 0 30px }</style>
         <body onclick=\"record(event.target.closest('[id]').id)\">
         <a id=back title=Prev>Prev</a> <a id=call class=phone>555 0100</a> <a name=top>Anchor</a>
         <p>A post <i id=liked class=like></i></p>
         <div class=mail><div>Ana</div><div>Lunch</div><b class=unread></b><i id=starred class=star></i></div>
         <div class=bar><span id=reply><b></b>Reply</span><span id=forward><b></b>Forward</span></div>
         <div class=tools><span><span class=more>…</span><ul><li id=mute>Mute<li>Block</ul></span></div>
         <ul id=tree><li id=folder>Letters<ul><li id=first>One<li id=second>Two<li>Three</ul></ul>",
    );
    assert_lacks!(page, "\"Anchor\"", "unread", "\"Reply Forward\"");
    let icon = |word| {
        let line = page.lines().find(|line| line.contains(&format!("({word}")));
        ref_of(line.unwrap_or_else(|| panic!("no {word} in {page}")), "clickable")
    };
    for name in ["Prev", "555 0100", "Forward", "Mute", "Letters", "Two"] {
        t.ok(["click", &ref_of(&page, &format!("clickable \"{name}\""))]);
    }
    for word in ["like", "star"] {
        t.ok(["click", &icon(word)]);
    }
    assert_eq!(
        t.recorded(),
        ["back", "call", "forward", "mute", "folder", "second", "liked", "starred"]
    );
}

#[test]
fn a_list_that_sorts_past_the_middle_is_dragged_by_refs() {
    let t = rig!();
    let page = t.page(
        "<style>.handle { touch-action: none; height: 40px; user-select: none }</style>
         <div id=list><div class=handle>Red</div><div class=handle>Green</div><div class=handle>Blue</div></div>
         <p style='cursor: grab'>Stuck</p><ol class=ui-sortable><li>Late</ol><script>
         let held;
         list.onmousedown = e => held = e.target;
         onmouseup = e => {
           const box = e.target.getBoundingClientRect();
           if (held && e.clientY > box.top + box.height / 2) e.target.after(held);
           held = null;
         };
         </script>",
    );
    let [red, blue, stuck] =
        ["Red", "Blue", "Stuck"].map(|name| ref_of(&page, &format!("\"{name}\"")));
    assert_eq!(page.matches("[draggable]").count(), 5, "{page}");
    let reply = t.ok(["drag", &red, &blue]);
    assert_eq!(t.judge("list.textContent"), "GreenBlueRed");
    assert_has!(reply, "moved: clickable \"Red\"", "now after clickable \"Blue\"");
    assert_lacks!(reply, "unverified");
    assert_has!(t.ok(["drag", &stuck, &blue]), "unverified: it is where it was");
}
