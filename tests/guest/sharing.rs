//! `attach` and `detach`.

use crate::{debugged, denied, waiting};
use tabwire_harness::*;

const MAIL: &str =
    r#"<title>Inbox of Ada</title><button id=send onclick="record('sent')">Send</button>"#;
const LOOKS: &str = "[innerWidth, devicePixelRatio, matchMedia('(prefers-color-scheme: dark)').matches,
    document.documentElement.outerHTML, document.getAnimations().length, Object.keys(window).length]";

/// An expression for the worker: Chrome's record of the tab whose URL holds `part`.
fn tab_at(part: &str) -> String {
    format!("(await chrome.tabs.query({{}})).find(tab => tab.url.includes('{part}'))")
}

fn in_worker(t: &Rig, expression: &str) -> Value {
    t.browser().worker().eval(&format!("(async () => {expression})()"))
}

#[test]
fn a_shared_tab_is_lent_on_the_users_terms_and_comes_back_as_it_was() {
    let t = rig!(flag("--force-dark-mode"));
    t.serve("/mail", MAIL);
    let url = t.url_on("mail.test", "/mail");
    let mail = t.browser().user_opens(&url);
    let (looks, place) = (mail.eval(LOOKS), in_worker(&t, &format!("{}.index", tab_at("/mail"))));
    assert_eq!(looks[2], true);
    assert_has!(t.ok("attach --list"), "no tab");
    assert_has!(denied(&t, "attach --timeout 300"), "toolbar button");
    assert_eq!(debugged(&t), [""; 0]);

    let popup = t.browser().extension_page("popup");
    let attach = waiting(&t, "attach 'my mail'", "waiting for the user to share a tab");
    popup.wait_for_text("looking for “my mail”");
    popup.press("Share");
    assert_has!(attach.wait().ok(), "only to read", "Inbox of Ada");
    assert_eq!(debugged(&t), [url.as_str()]);
    assert_eq!(mail.eval(LOOKS), looks);
    for line in ["click #send", "reload", "eval 1", &format!("open {}", t.url("/mail"))] {
        assert_has!(denied(&t, line), "only to be read");
    }
    assert_has!(t.ok("--session other attach --list"), "no tab");
    popup.wait_for_text("with default · 10 minutes left");

    popup.choose("#share-level", "act");
    popup.press("Share");
    popup.wait_for_text("to act · with default");
    t.ok("click #send");
    assert_eq!(t.recorded(), ["sent"]);
    // The share is no key to other sites.
    denied(&t, &format!("open {} --timeout 300", t.url_on("bank.test", "/mail")));

    // Whatever the debugger has set ends with the loan.
    let narrow = "{ width: 390, height: 700, deviceScaleFactor: 0, mobile: false }";
    let tab = tab_at("/mail");
    in_worker(
        &t,
        &format!(
            "chrome.debugger.sendCommand({{ tabId: {tab}.id }}, 'Emulation.setDeviceMetricsOverride', {narrow})"
        ),
    );
    mail.wait_for("innerWidth === 390");
    assert_has!(t.ok("detach"), "gave t1 back");
    wait_until("the tab to look as it did", || mail.eval(LOOKS) == looks);
    let state =
        in_worker(&t, &format!("(tab => [tab.index, tab.groupId, tab.autoDiscardable])({tab})"));
    assert_eq!(state, json!([place, -1, true]));
    t.fails("get title");

    // No way of ending a loan closes the tab.
    let endings: [&dyn Fn(); 4] = [
        &|| assert_has!(t.ok("tab close"), "back to the user"),
        &|| drop(t.ok("close")),
        &|| popup.press("Take back"),
        &|| drop(in_worker(&t, "{ const now = Date.now; Date.now = () => now() + 601_000 }")),
    ];
    for end in endings {
        popup.wait_for("!document.querySelector('#shares li')");
        popup.press("Share");
        popup.wait_for_text("not yet taken");
        assert_has!(t.ok("attach"), "Inbox of Ada");
        end();
        wait_until("the debugger to leave", || debugged(&t).is_empty());
        t.fails("get title");
        assert_eq!(mail.eval("document.title"), "Inbox of Ada");
    }
}

#[test]
fn dragging_shares_a_tab_and_takes_it_back() {
    let t = rig!();
    t.serve("/mail", MAIL);
    t.page("<title>Own</title>");
    let url = t.url_on("mail.test", "/mail");
    t.browser().user_opens(&url);
    let (mail, own) = (tab_at("/mail"), tab_at("/page/"));
    assert_has!(t.fails("detach"), "own tab");

    // Chrome reports a drag and this call with the same event.
    let drag_in = format!("chrome.tabs.group({{ tabIds: [{mail}.id], groupId: {own}.groupId }})");
    in_worker(&t, &drag_in);
    wait_until("the offer", || t.ok("attach --list").contains("Inbox of Ada"));
    assert_has!(t.ok("--session other attach --list"), "no tab");
    t.ok("attach inbox");
    t.ok("click #send");
    assert_eq!(t.recorded(), ["sent"]);
    for (tab, id) in [(&mail, "t2"), (&own, "t1")] {
        in_worker(&t, &format!("chrome.tabs.ungroup({tab}.id)"));
        let mut said = String::new();
        wait_until("the news", || {
            said += &t.run("tab list").to_string();
            said.contains(&format!("{id} is the user's again: they dragged it out"))
        });
        wait_until("the tab to go", || !t.ok("tab list").contains(id));
        assert_eq!(t.code(["--tab", id, "get", "title"]), "tab_gone");
    }
    assert_eq!(debugged(&t), [""; 0]);

    // Sharing all tabs opens none of their sites.
    let options = t.browser().extension_page("options");
    options.eval("document.querySelector('#share-all').click()");
    let list = eventually("the list", || Some(t.ok("attach --list")).filter(|l| l.contains("Own")));
    assert_has!(list, "[not granted] · http://mail.test");
    assert_lacks!(list, "Ada", "options.html");
    assert_eq!(t.code("attach .test"), "ambiguous");
    denied(&t, "attach mail.test --timeout 300");
    options.press("Always allow");
    options.wait_for_text("this site alone");
    assert_has!(t.ok("attach"), "Inbox of Ada");
    options.eval("document.querySelector('#share-all').click()");
    wait_until("the debugger to leave", || debugged(&t).is_empty());
    t.ok("close");
    assert!(t.browser().devtools.tab_urls().contains(&url));
}
