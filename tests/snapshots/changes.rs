//! Replies, and `snapshot --diff`, show what changed since the last look.

use crate::lines_with;
use tabwire_harness::*;

#[test]
fn messages_reach_the_reply_and_the_interactive_view() {
    let t = rig!();
    t.page(
        r#"<style>.toast { position: fixed; bottom: 0; animation: in 2s } @keyframes in { from, 50% { opacity: 0 } }</style>
        <p>Some prose
        <div><label>Email <input id=email></label><span id=wrong style="color:red"></span></div>
        <div><label>Age <input id=age aria-describedby=why></label></div>
        <button id=send>Send</button><div role=status id=state></div><p id=why>Use digits
        <script>
          send.onclick = () => {
            wrong.textContent = 'That address is taken';
            email.ariaInvalid = age.ariaInvalid = true;
            state.textContent = '2 problems';
            document.body.insertAdjacentHTML('beforeend', '<div class=toast>Could not save</div>');
          };
        </script>"#,
    );
    assert_has!(
        t.ok("click #send"),
        "+ That address is taken",
        "+ Could not save",
        "[invalid]",
        "+ status: 2 problems"
    );
    let controls = t.ok("snapshot -i");
    assert_has!(controls, "That address is taken", "Use digits", "2 problems", "text left out");
    assert_lacks!(controls, "Some prose");
}

#[test]
fn a_diff_sees_changes_that_touch_no_node() {
    let t = rig!();
    let url = t.serve(
        "/page/diff",
        r#"<style>#menu ul { display: none } #menu:hover ul { display: block }</style>
        <input aria-label=City id=city><input type=checkbox aria-label=Gift id=gift>
        <div id=menu>Menu<ul><li><a href=#>Hidden link</a></ul></div>"#,
    );
    t.ok(["open", &url, "--no-observe"]);
    assert_has!(t.ok("snapshot --diff"), "no earlier look", r#"textbox "City""#);
    assert_eq!(t.ok("snapshot --diff").trim(), "no change");
    t.judge("city.value = 'Lima'; gift.checked = true");
    t.ok("hover #menu --no-observe");
    assert_has!(t.ok("get value #city"), "Lima");
    assert_has!(
        t.ok("snapshot --diff"),
        ": (empty) → Lima",
        "[checked]",
        r#"+ link "Hidden link""#
    );
    assert_eq!(t.ok("snapshot --diff").trim(), "no change");
}

#[test]
fn a_reply_is_not_flooded() {
    let t = rig!();
    t.page(
        r#"<button id=more>More</button><button id=less>Less</button><div role=listbox aria-label=Cities id=cities></div>
        <div id=ticker></div>
        <script>
          more.onclick = () => cities.innerHTML = Array.from({ length: 500 }, (_, n) => `<div role=option>City ${n}</div>`).join('');
          less.onclick = () => cities.innerHTML = '';
          ticker.innerHTML = Array.from({ length: 200 }, (_, n) => `<p>Stock ${n}: <b></b></p>`).join('');
          (function tick(time = 0) {
            ticker.querySelectorAll('b').forEach(price => price.textContent = Math.round(time));
            requestAnimationFrame(tick);
          })();
        </script>"#,
    );
    let opened = t.ok("click #more");
    assert!(opened.len() < 4_200, "{opened}");
    assert_has!(
        opened,
        r#"in listbox "Cities""#,
        r#"  + option "City 0""#,
        "more changes: snapshot --from"
    );
    let closed = t.ok("click #less");
    assert_has!(closed, "500 options gone", "only numbers changed");
    assert!(closed.len() < 1_000, "{closed}");
}

#[test]
fn the_screen_is_shown_once_when_a_wall_goes_and_not_when_a_corner_does() {
    let t = rig!();
    let page = |cover: &str| {
        format!(
            "<p><button>First</button><p><button>Second</button><p><button>Third</button><p id=news>
             <div style='background: white; {cover}'><button onclick=\"
               parentNode.remove(); news.textContent = 'Welcome back'\">Agree</button></div>"
        )
    };
    assert_lacks!(t.page(page("position: fixed; inset: 0")), "First");
    let reply = t.ok("click text=Agree");
    assert_has!(reply, "now on screen", r#"button "First" [ref="#);
    assert_eq!(lines_with(&reply, "Welcome back").len(), 1, "{reply}");

    let corner = "position: absolute; top: 0; left: 0; width: 200px; height: 40px";
    assert_lacks!(t.page(page(corner)), "First");
    let reply = t.ok("click text=Agree");
    assert_has!(reply, "+ Welcome back", r#"~ in sight: button "First" [ref="#);
    assert_lacks!(reply, "Third");
}

#[test]
fn the_row_that_a_filter_leaves_is_in_the_reply() {
    let t = rig!();
    let rows: String =
        (1..=300).map(|n| format!("<tr><td><a href=/o>Order {n}</a><td>Paid")).collect();
    let first_sight = t.page(format!(
        "<input aria-label=Find oninput=\"[...orders.rows].forEach(row => row.innerText.includes(value) || row.remove());
           found.textContent = 'Found one'\"><p id=found></p><table id=orders>{rows}</table>"
    ));
    assert_lacks!(first_sight, "Order 250");
    assert_has!(t.ok("fill input 250"), "rows gone", "~ in sight: [Order 250](@e");
}

#[test]
fn a_new_page_leads_with_its_messages_and_folds_its_menus() {
    let t = rig!();
    let links: String = (1..=30).map(|n| format!("<li><a href=/s{n}>Section {n}</a>")).collect();
    let page = |main: &str| {
        format!(
            "<title>Shop</title><nav aria-label=Site><ul style='columns:6'>{links}</ul></nav><main>{main}</main>"
        )
    };
    let filler: String = (1..=400).map(|n| format!("<p>Paragraph {n} of the long page")).collect();
    t.serve("/next", page(&format!("<h1>Next page</h1>{filler}<p role=alert>Payment failed")));
    assert_has!(t.page(page("<a href=/next>Go on</a>")), "Section 30");

    let reply = t.ok("click 'text=Go on'");
    let lines: Vec<_> = reply.lines().skip(1).collect();
    assert_has!(lines[0], "t1 Shop · ");
    assert_eq!(lines[1], "- alert: Payment failed");
    assert_has!(
        reply,
        "(30 lines as before",
        r#"heading "Next page""#,
        "Paragraph 1 ",
        "below: snapshot --from"
    );
    assert_lacks!(reply, "Section 30", "Paragraph 300");
    let menu = lines_with(&reply, "as before")[0].rsplit(' ').next().unwrap().trim_end_matches(')');
    assert_has!(t.ok(["snapshot", "-s", menu]), "Section 30");

    assert_has!(t.ok("scroll bottom"), "now on screen", "Paragraph 400");

    t.serve("/last", page("<h1>Last page</h1>").replace("Section 7<", "Basket (1)<"));
    let reply = t.ok(["open", &t.url("/last")]);
    assert_has!(reply, "(29 lines as before", r#"  - link "Basket (1)" [ref="#);
    assert_lacks!(reply, "Section 30");
}
