//! Flows through real widget libraries, judged by each library's own state.

use tabwire_harness::*;

#[test]
fn react_select() {
    let t = rig!();
    t.widget("react-select");
    t.ok("fill 'label input' Plain");
    let said =
        ["select #flavour Vanilla", "select #toppings Nuts Sprinkles", "select #city Lisbon"];
    assert_lacks!(said.map(|line| t.ok(line)).concat(), "unverified");
    t.fails("select #flavour Mint").says("\"Chocolate\"");
    let state = json!({ "name": "Plain", "flavour": "vanilla", "toppings": ["nuts", "sprinkles"], "city": "lisbon" });
    assert_eq!(t.judge("state()"), state);
}

#[test]
fn radix() {
    let t = rig!();
    t.widget("radix");
    for line in [
        "select [aria-label=Fruit] Mango",
        "click text=Actions",
        "click text=Archive",
        "check #terms",
        "check #alerts",
        "check #large",
        "focus [role=slider]",
        "press ArrowRight ArrowRight",
        "click text=Billing",
        "click 'text=Edit profile'",
        "fill '[role=dialog] input' Shown",
        "click text=Save",
    ] {
        assert_lacks!(t.ok(line), "unverified");
    }
    let state = json!({ "fruit": "mango", "action": "Archive", "terms": true, "alerts": true,
                        "size": "large", "volume": 22, "tab": "billing", "saved": "Shown" });
    assert_eq!(t.judge("state()"), state);
}

#[test]
fn quill() {
    let t = rig!();
    t.widget("quill");
    t.ok(["fill", ".ql-editor", "Dear all,\nsecond line"]);
    t.ok("type .ql-editor ' and more'");
    assert_eq!(t.judge("state().text"), "Dear all,\nsecond line and more\n");
    t.ok("fill .ql-editor ''");
    assert_eq!(t.judge("state().text"), "\n");
}

#[test]
fn code_editors_keep_three_hundred_lines_as_given() {
    let t = rig!();
    let code: String =
        (0..100).map(|n| format!("if (a[{n}]) {{\n    call('{n}');\n}}\n")).collect();
    for (widget, target) in [("codemirror", ".cm-content"), ("monaco", "[aria-label=Code]")] {
        t.widget(widget);
        t.call(["fill", target, "--stdin"]).stdin(code.clone()).ok();
        assert_eq!(t.judge("state().text"), code, "{widget}");
        t.ok(["fill", target, "f(1)"]);
        t.ok(["type", target, " + 2"]);
        assert_eq!(t.judge("state().text"), "f(1) + 2", "{widget}");
        t.ok(["fill", target, "if (a) {"]);
        t.fails(["type", target, "\n  b"]).says("changed the indentation");
    }
}

#[test]
fn imask() {
    let t = rig!();
    t.widget("imask");
    assert_has!(t.ok("fill #phone 5551234567"), "holds \"(555) 123-4567\"");
    t.fails("fill #phone 555123456789").says("cut the text short");
    t.ok("type #date 09042031");
    assert_has!(t.ok("fill #amount 1234.5"), "1,234.5");
    let state = t.judge("state()");
    assert_eq!(
        [&state["phone"]["bare"], &state["date"]["shown"], &state["amount"]["bare"]],
        ["5551234567", "09.04.2031", "1234.5"]
    );
}

#[test]
fn sortable() {
    let t = rig!();
    t.widget("sortable");
    t.ok("drag text=Apple text=Plum");
    t.ok("drag text=Oslo text=Lagos");
    let order =
        json!({ "html5": ["Mango", "Plum", "Apple"], "pointer": ["Oslo", "Lagos", "Lima"] });
    assert_eq!(t.judge("state()"), order);
}
