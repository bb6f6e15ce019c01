//! The options page's parts about the link, used as a person would.

use crate::*;

/// Types into a form's fields, submits it, and gives what the page says of that.
fn submit(page: &Inspector, form: &str, fields: &[(&str, &str)]) -> String {
    for (field, text) in fields {
        page.eval(&format!(
            "(field => (field.focus(), field.select()))(document.getElementById('{field}'))"
        ));
        page.send("Input.insertText", json!({ "text": text }));
    }
    let result = format!("document.getElementById('{form}-result').textContent");
    page.eval(&format!("{result} = ''"));
    page.click(&format!("#{form} button"));
    page.wait_for(&result);
    page.eval(&result).as_str().unwrap().to_owned()
}

#[test]
fn the_user_pairs_the_bridge_and_sets_how_long_sessions_last() {
    let t = rig!(bridge(false));
    let serving = t.start_serving();
    let page = t
        .browser()
        .user_opens(&format!("chrome-extension://{}/options.html", t.browser().extension_id));
    page.wait_for(
        "document.getElementById('abandoned-after').value === '2h' && !document.body.ariaBusy",
    );

    assert_has!(
        submit(&page, "pair", &[("pairing-code", &serving.code[..20])]),
        "not a pairing code"
    );
    assert_eq!(
        submit(&page, "pair", &[("pairing-code", &format!(" {} ", serving.code))]),
        "Saved."
    );
    wait_until("the bridge", || serving.process.stderr().contains("connected"));
    assert_has!(page.eval("document.body.innerText"), format!("on port {}", serving.port));
    page.click("#unpair");
    wait_until("the browser to leave", || serving.process.stderr().contains("left"));
    page.wait_for_text("Not paired.");

    assert_has!(submit(&page, "lifetimes", &[("abandoned-after", "30000")]), "its unit");
    assert_eq!(
        submit(&page, "lifetimes", &[("idle-after", "1s"), ("abandoned-after", "2 S")]),
        "Saved."
    );
    t.page(SAVE);
    wait_until("the tab to be closed", || !is_open(&t, "/page/"));
}
