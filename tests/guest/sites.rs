//! Levels by site.

use crate::{badge, denied, waiting};
use tabwire_harness::*;

const SHOP: &str = r#"<title>Basket of Ada</title><button id=buy onclick="record('bought')">Buy</button>
    <input id=note><input id=pw type=password value=hunter2-Q9x><div style="height:4000px"></div>
    <script>for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'scroll', 'focusin'])
        addEventListener(type, () => window.touched = type, true)</script>"#;

#[test]
fn a_new_site_waits_for_the_users_answer() {
    let t = rig!();
    t.serve("/shop", SHOP);
    let shop = t.url_on("shop.test", "/shop");
    let front = t.browser().front_url();

    assert_has!(denied(&t, &format!("open {shop} --timeout 300")), "shop.test", "not answered");
    let tricky = shop.replace("//", "//localhost@");
    assert_has!(denied(&t, &format!("open {tricky} --timeout 300")), "`read` on shop.test");
    assert_eq!(badge(&t), "1");
    let notices = t.browser().worker().eval("chrome.notifications.getAll()");
    assert_eq!(notices.as_object().unwrap().len(), 1);

    let popup = t.browser().extension_page("popup");
    let open = waiting(&t, ["open", &shop], "waiting for the user to grant `read` on shop.test");
    popup.press("Decline");
    open.wait().fails().says("the user declined");
    assert!(t.requests("/shop").is_empty());
    assert_eq!(badge(&t), "");

    // Reading first, and then acting, takes a second answer.
    let open = waiting(&t, ["open", &shop], "waiting for the user");
    popup.wait_for_text("asks to use shop.test");
    popup.wait_for(
        "chrome.runtime.sendMessage({ with_log: false }).then(view =>
        document.querySelector('.request button').dataset.order.includes(view.requests[0].id))",
    );
    popup.press("Read only");
    assert_has!(open.wait().ok(), "Basket of Ada");
    let click = waiting(&t, "click #buy", "grant `act` on shop.test");
    assert!(t.recorded().is_empty());
    popup.wait_for_text("asks to act on shop.test");
    popup.press("Allow for this session");
    click.wait().ok();
    assert_eq!(t.recorded(), ["bought"]);

    // That was for one session, and for as long as it lasts.
    denied(&t, &format!("--session other open {shop} --timeout 300"));
    t.ok("--session other close");
    t.ok("close");
    popup.wait_for("!document.querySelector('.request')");
    let open = waiting(&t, ["open", &shop], "waiting for the user");
    popup.press("Always allow");
    open.wait().ok();
    t.ok(["--session", "other", "open", &shop]);
    denied(&t, &format!("open {} --timeout 300", t.url_on("mail.shop.test", "/shop")));

    // A redirect is judged by where it ends.
    t.serve("/out", Response::redirect(&t.url_on("bank.test", "/shop?account=77")));
    let refused = denied(&t, &format!("open {} --timeout 3s", t.url("/out")));
    assert_has!(refused, "bank.test");
    assert_lacks!(refused + &t.ok("tab list") + &t.ok("status"), "Ada", "account");
    assert_eq!(t.browser().front_url(), front);

    let options = t.browser().extension_page("options");
    let read = waiting(&t, "get title", "waiting for the user");
    options.eval("document.querySelector('#allow-all').click()");
    assert_eq!(read.wait().ok(), "Basket of Ada");
    options.wait_for("!document.querySelector('.request')");
    let own_page = format!("chrome-extension://{}/options.html", t.browser().extension_id);
    for url in ["file:///etc/hostname", "chrome://settings", "data:text/html,x", &own_page] {
        denied(&t, &format!("open {url}"));
    }
}

#[test]
fn under_read_nothing_changes_the_page() {
    let t = rig!();
    t.grant("localhost", "read");
    t.ok(["open", &t.serve("/shop", SHOP).replace("127.0.0.1", "localhost")]);
    let buy = ref_of(&t.ok("snapshot"), r#"button "Buy""#);
    t.ok("screenshot #buy buy.png");
    let changes = "click #buy; click 20,20; dblclick #buy; hover #buy; hover 20,20; focus #note; \
        fill #note x; type #note x; press Tab; keydown a; mouse move 20 20; mouse down; \
        mouse wheel 500; scroll down; scrollintoview #pw; drag 20,20 90,90; eval 1; pushstate /x";
    for line in changes.split("; ").chain([&*format!("click {buy}")]) {
        assert_has!(denied(&t, line), "is `read`", "can grant `act` on localhost");
    }
    let page = t.tab("/shop");
    assert_eq!(
        page.eval("[window.touched, scrollY, location.pathname]"),
        json!([null, 0, "/shop"])
    );

    page.eval("setTimeout(() => record('answered ' + confirm('Pay?')))");
    wait_until("the dialog", || t.ok("dialog status").contains("Pay?"));
    denied(&t, "dialog accept");
    denied(&t, "dialog dismiss");
    assert!(t.recorded().is_empty());
    t.grant("localhost", "act");
    t.ok("dialog dismiss");
    t.wait_recorded("answered false");

    // A password shows as filled, and in the clear only under `full`.
    assert_has!(t.ok("snapshot"), "filled 11 chars");
    for line in ["get value #pw", "snapshot", "get html", "get attrs #pw"] {
        assert_lacks!(t.ok(line), "Q9x");
        let refused = denied(&t, &format!("{line} --reveal --timeout 200"));
        assert_has!(refused, "`full` on localhost");
        assert_lacks!(refused, "Q9x");
    }
    t.grant("localhost", "full");
    assert_eq!(t.ok("get value #pw --reveal"), "hunter2-Q9x");
}

#[test]
fn a_blocked_page_shows_nothing_however_the_tab_got_there() {
    let t = rig!();
    t.grant("bank.test", "none");
    t.serve(
        "/bank",
        r#"<title>Balance Q9x</title><p>Q9x</p><script>
        alert('Q9x'); fetch('/slow/Q9x'); throw new Error('Q9x')</script>"#,
    );
    t.serve("/slow/Q9x", Response::never());
    let bank = t.url_on("online.bank.test", "/bank?Q9x");
    assert_has!(denied(&t, &format!("open {bank}")), "rule for bank.test is `none`");
    denied(&t, &format!("open {}", bank.replace(".test", ".TEST.")));
    assert!(t.requests("/bank").is_empty());

    t.serve("/away", Response::redirect(&bank));
    t.page(
        r#"<a id=go href="/away">Go</a><button id=pop onclick="window.open('/away')">Pop</button>"#,
    );
    let mut said = t.run("click #pop").to_string();
    t.wait_request("/slow/Q9x");
    said += &t.run("click #go").to_string();
    assert_has!(said, "rule for bank.test");
    for tab in ["t1", "t2"] {
        for line in [
            "snapshot",
            "get title",
            "get url",
            "get text",
            "read",
            "screenshot s.png",
            "eval 1",
            "reload",
        ] {
            said += &denied(&t, &format!("--tab {tab} {line}"));
        }
        said += &t.run(["tab", tab]).to_string();
    }

    // A blank page belongs to the site that wrote it.
    t.tab("/bank").send(
        "Runtime.evaluate",
        json!({ "expression": "void open().document.write('<title>Q9x</title>Q9x')", "userGesture": true }),
    );
    wait_until("the blank pop-up", || t.ok("tab list").contains("t3"));
    said += &t.run("--tab t3 tab t3").to_string();
    said += &denied(&t, "--tab t3 get text");
    for line in ["tab list", "--json tab list", "status", "--json status", "session list"] {
        said += &t.run(line).to_string();
    }
    assert_has!(said, "[not granted]");
    assert_lacks!(said, "Q9x");
    assert!(!t.path("s.png").exists());
    assert_has!(t.ok("--tab t1 back"), "Pop");
}
