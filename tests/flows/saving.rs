//! `flow save`.

use crate::{commands, read};
use tabwire_harness::*;

/// Each release has other ids and classes, and its rows and cards in another order.
fn shop(release: u32, orders: &[u32]) -> String {
    let (id, inbox) = (|name: &str| format!("{name}-r{release}"), release + 2);
    let row = |n: &u32| {
        format!(
            "<tr class={}><td>{n}<td>$12.00<td><button onclick=\"record('refund {n}')\">Refund</button>",
            id("row")
        )
    };
    let card = |n: &u32| {
        format!(
            "<div><div><h3>Plan {n}</h3></div><div><button onclick=\"record('choose {n}')\">Choose</button></div></div>"
        )
    };
    let (rows, cards): (String, String) =
        (orders.iter().map(row).collect(), orders.iter().map(card).collect());
    format!(
        r#"<a href=# onclick="record('inbox')">Inbox ({inbox})</a>
        <form onsubmit="event.preventDefault(); record([...new FormData(this).values()].join('|'))">
        <label>Email <input name=a id={}></label> <label>Password <input name=b type=password></label>
        <label>Note <textarea name=c></textarea></label> <label>Licence <input name=d></label>
        <label>Country <select name=e><option>Chile<option>Peru</select></label>
        <label><input type=checkbox name=f> Remember me</label> <button id={}>Sign in</button></form>
        <table>{rows}</table> {cards} <iframe srcdoc="<button onclick=&quot;parent.record('framed')&quot;>Pay</button>"></iframe>
        <a href=/help target=_blank>Help</a>"#,
        id("email"),
        id("go")
    )
}

#[test]
fn a_saved_flow_replays_after_ids_classes_and_order_change() {
    let t = rig!();
    t.serve("/help", "<button onclick=\"record('helped')\">Thanks</button>");
    let url = t.serve("/shop", shop(1, &[1041, 1042, 10420]));
    t.ok(["open", &format!("{url}?lang=en&access_token=tok-Zq1")]);
    let page = t.ok("snapshot -i");
    let the = |label: &str| ref_of(&page, label);
    t.ok(["click", &the("link \"Inbox")]);
    t.ok(["fill", &the("\"Password\""), "hunter-Zq2"]);
    t.ok(["fill", &the("\"Note\""), "--", "-it's ${x}\n\"two\""]);
    t.call(["fill", &the("\"Licence\""), "--env", "LICENCE"]).env("LICENCE", "key-Zq3").ok();
    t.ok([
        "form",
        "Email=ada@a.test",
        &(the("\"Country\"") + "=Peru"),
        &(the("\"Remember me\"") + "=yes"),
    ]);
    t.ok("click #go-r1");
    t.fails("click text=Nothing --timeout 50");
    t.ok(["click", &refs_of(&page, "\"Refund\"")[1]]);

    // The history outlives the worker, and so do the refs, though the last look does not.
    t.ok("flow save");
    t.browser().stop_worker();
    t.wait_until_connected();
    t.ok(["click", &refs_of(&page, "\"Choose\"")[0]]);
    t.ok(["click", &the("\"Pay\"")]);
    t.ok(["expect", "checked", &the("\"Remember me\"")]);
    t.ok("cookies set flavour Zq4");
    t.ok(["click", &the("\"Help\"")]);
    t.ok("tab t2");
    t.ok("click text=Thanks");
    let done = t.wait_recorded("helped");
    t.take_recorded();

    let saved = t.run("flow save flows/shop.flow");
    saved
        .says("a run needs FLOW_ACCESS_TOKEN, FLOW_PASSWORD, LICENCE")
        .says("left out: cookies")
        .ok();
    let flow = read(&t, "flows/shop.flow");
    assert_eq!(
        commands(&t, &flow),
        [
            "open 'SITE/shop?lang=en&access_token=${FLOW_ACCESS_TOKEN}'",
            "click 'role=link[name=Inbox]'",
            r#"fill 'label="Password"' ${FLOW_PASSWORD}"#,
            r#"fill -- 'label="Note"' '-it'\''s ${$}{x}${U+000A}"two"'"#,
            r#"fill 'label="Licence"' --env LICENCE"#,
            "form Email=ada@a.test",
            r#"select 'label="Country"' Peru"#,
            r#"check 'label="Remember me"'"#,
            r#"click 'role=button[name="Sign in"]'"#,
            r#"click 'role=button[name="Refund"] >> near="1042"'"#,
            r#"click 'role=button[name="Choose"] >> near="Plan 1041"'"#,
            r#"click 'role=button[name="Pay"]'"#,
            r#"expect checked 'label="Remember me"'"#,
            r#"click 'role=link[name="Help"]'"#,
            "tab t2",
            "click text=Thanks",
        ]
    );
    let kept = t.browser().worker().eval(
        "Promise.all([chrome.storage.session.get(), chrome.storage.local.get()]).then(JSON.stringify)",
    );
    assert_has!(kept, "FLOW_PASSWORD");
    assert_lacks!(format!("{flow}{kept}"), "Zq");

    // The session now has a t2, which the flow must not take for its own.
    t.serve("/shop", shop(2, &[10420, 7, 1042, 1041]));
    let replay = |flags: &str| {
        let secrets = "--var FLOW_ACCESS_TOKEN=a&b --var FLOW_PASSWORD=hunter-Zq2";
        t.call(format!("run flows/shop.flow {secrets} {flags}")).env("LICENCE", "key-Zq3").run()
    };
    replay("").ok();
    assert_eq!(t.wait_recorded("helped"), done);
    assert_has!(t.ok("tab list"), "* t3");

    // With its row gone, no other row's button will do.
    t.serve("/shop", shop(3, &[10420]));
    t.write(
        "refund.flow",
        format!("open {url}\n{}", commands(&t, &flow)[9].replace("click", "get text")),
    );
    t.fails("run refund.flow").says("line 2: nothing matches");
}

#[test]
fn the_history_is_bounded_and_keeps_out_what_may_be_a_secret() {
    let t = rig!();
    t.fails("flow save none.flow").says("no step to save");
    let page = t.page(
        r#"<label>Password <input type=password></label><label>API token <input></label>
        <div><button>Same</button><button>Same</button></div><textarea aria-label=Text></textarea>"#,
    );
    t.ok("fill label=Password old-Zq");
    t.ok("fill label=Password new-Zq");
    t.ok("form Password=old-Zq");
    t.ok("press Z q");
    t.ok("fill 'label=API token' Zq");
    t.ok(["eval", "localStorage.setItem('authToken', 'Zq')"]);
    t.ok(["click", &refs_of(&page, "\"Same\"")[1]]);
    t.ok("watch --every 50 --count 3 -- get count button");
    let flow = t.ok("flow save");
    assert_eq!(
        commands(&t, &flow)[1..5],
        [
            "fill label=Password ${FLOW_PASSWORD}",
            "fill label=Password ${FLOW_PASSWORD_2}",
            "form Password=${FLOW_PASSWORD}",
            "fill 'label=API token' ${FLOW_API_TOKEN}",
        ]
    );
    assert_has!(flow, "# left out: press", "# left out: eval", "# found by its position", "nth=1");
    assert_eq!(flow.matches("get count").count(), 1);
    assert_lacks!(flow, "Zq", "Z q");
    let opening = &commands(&t, &flow)[0];
    assert_eq!(commands(&t, &t.ok("flow save --last 1")), [opening, "get count button"]);

    let fills = (0..10).map(|n| format!("fill textarea {}\n", n.to_string().repeat(16_000)));
    t.call("batch --no-observe").stdin(fills.collect::<String>()).ok();
    let flow = t.ok("flow save");
    assert_has!(flow, "since the history is full", "\nopen http", "9999");
    assert!(flow.len() < 135_000 && !flow.contains("00000"));

    t.ok("close");
    t.page("<h1>Anew</h1>");
    assert_eq!(commands(&t, &t.ok("flow save")).len(), 1);
}
