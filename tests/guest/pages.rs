//! The welcome, popup and options pages.

use crate::denied;
use std::os::unix::fs::PermissionsExt;
use tabwire_harness::*;

fn presses(page: &Inspector, key: &str, code: u32, text: &str) {
    for kind in ["keyDown", "keyUp"] {
        let event =
            json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
        page.send("Input.dispatchKeyEvent", event);
    }
}

#[test]
fn the_pages_greet_the_user_and_keep_a_record_without_secrets() {
    let t = rig!(keep_welcome());
    assert_has!(t.browser().front_url(), "/__user");
    let welcome = t.tab("/welcome.html");
    welcome.wait_for("document.querySelector('#ask-first')?.checked");
    t.serve("/login", "<title><img src=x> Q9x</title><input id=name><input id=pw type=password>");
    let login = t.url_on("shop.test", "/login?token=Q9x");
    denied(&t, &format!("open {login} --timeout 200"));
    welcome.eval("document.querySelector('#allow-all').click()");
    t.ok(["open", &login]);
    t.ok("fill #name Q9x");
    assert_lacks!(t.ok("fill #pw Q9x-secret"), "secret");
    t.ok("eval 'document.title + \"Q9x\"'");
    t.ok("screenshot shot.png");

    let options = t.browser().extension_page("options");
    let log = options.eval("document.querySelector('#log').innerText");
    assert_has!(log, "fill ×2", "shop.test", "screenshot.png", "refused", "allow every site");
    let stored = "chrome.storage.local.get('activity').then(JSON.stringify)";
    let stored = eventually("the log to be saved", || {
        Some(options.eval(stored).to_string()).filter(|log| log.contains("screenshot"))
    });
    assert_lacks!(stored, "Q9x", "/login");

    // By keyboard alone: a bad site, a good one, and its removal.
    options.eval("document.querySelector('#rule-site').focus()");
    options.send("Input.insertText", json!({ "text": "not a site" }));
    presses(&options, "Enter", 13, "\r");
    options.wait_for_text("That is not a site");
    options.choose("#rule-site", "https://WWW.Shop.test/basket");
    presses(&options, "Enter", 13, "\r");
    options.wait_for("document.querySelector('#rules strong')?.textContent === 'shop.test'");
    denied(&t, "get title");
    options.eval("document.querySelector('#allow-all').focus()");
    presses(&options, "Tab", 9, "");
    presses(&options, "Enter", 13, "\r");
    options.wait_for("!document.querySelector('#rules li')");

    // A page's title is only ever text.
    t.ok("tab show");
    let popup = t.browser().extension_page("popup");
    popup.wait_for_text("<img src=x> Q9x");
    popup.wait_for_text("an agent's own tab");

    // The probe's world lives in a web page's process, and can neither give orders nor write rules.
    let from_probe = t.browser().worker().eval(
        "chrome.tabs.query({ url: '*://shop.test/*' }).then(([tab]) => chrome.scripting.executeScript({
            target: { tabId: tab.id },
            func: async () => [
                await chrome.runtime.sendMessage({ order: { ShareAll: true }, with_log: true }),
                await (async () => chrome.storage.local.set({ settings: 1 }))().then(() => 'written', () => 'refused'),
            ],
        })).then(([{ result }]) => result)",
    );
    assert_eq!(from_probe, json!([null, "refused"]));
    assert_has!(t.ok("attach --list"), "no tab");

    // A blank page must not be a way into the extension's origin, however it comes to have it.
    for line in ["open about:blank", "tab new about:blank", "open about:blank#x"] {
        t.ok(line);
        assert_eq!(t.ok("eval origin"), "null");
    }
    t.page("<title>Soon blank</title>");
    t.browser().worker().eval(
        "chrome.tabs.query({ title: 'Soon blank' }).then(([tab]) => chrome.tabs.update(tab.id, { url: 'about:blank' }))",
    );
    wait_until("the blank page", || !t.ok("status").contains("/page/"));
    denied(&t, "eval origin");
}

#[test]
fn a_managed_browser_asks_nothing_and_greets_nobody() {
    let t = rig!(no_browser());
    t.serve("/login", "<input id=pw type=password value=hunter2>");
    // The rig's browser, with a port through which to count its tabs.
    let script =
        format!("#!/bin/sh\nexec {:?} --remote-debugging-port=0 \"$@\"", t.path("../chrome"));
    let chrome = t.write("chrome", script);
    std::fs::set_permissions(&chrome, PermissionsExt::from_mode(0o755)).unwrap();
    t.call(["--launch", "open", &t.url_on("shop.test", "/login")])
        .env("TABWIRE_CHROME", &chrome)
        .ok();
    let state = t.state().to_string_lossy();
    let port =
        t.program("find", [&state, "-name", "DevToolsActivePort", "-exec", "cat", "{}", ";"]).ok();
    let (port, path) = port.split_once('\n').unwrap();
    let mut tabs = DevTools::connect(port.parse().unwrap(), path).tab_urls();
    tabs.retain(|url| !url.starts_with("data:"));
    assert_eq!(tabs, [t.url_on("shop.test", "/login")]);

    assert_eq!(t.ok("--launch get value #pw --reveal"), "hunter2");
    let file = t.write("page.html", "<title>On disk</title>");
    assert_has!(t.ok(["--launch", "open", &format!("file://{}", file.display())]), "On disk");
}
