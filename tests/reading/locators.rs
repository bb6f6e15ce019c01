use tabwire_harness::*;

const SHOP: &str = r#"
    <h1 id=h>Your <em>orders</em></h1>
    <table>
      <tr id=oslo><td>Oslo<td><button id=b1>Remove</button>
      <tr id=lima><td>Lima<td><button id=b2>Remove</button>
      <tr hidden><td>Lagos<td><button id=b3>Remove</button>
    </table>
    <dl><dt>Total (net)<dd id=d1>12<dt>Tax<dd id=d2>3</dl>
    <button id=draft>Save draft</button><button id=save>Save</button><input id=go type=submit value="Go on">
    <label>Email address <input id=email placeholder="you@example.com"></label>
    <span id=caption>City</span><input id=city aria-labelledby=caption>
    <img id=logo alt="Shop logo" width=9 height=9><abbr id=vat title="Value added tax">VAT</abbr>
    <div id=cart data-testid=cart>Cart</div><div data-testid=cart-total>0</div>
    <iframe id=help srcdoc="<button id=framed>Remove</button>"></iframe>
    <script>addEventListener("click", (event) => record(event.target.id))</script>"#;

#[test]
fn each_locator_names_its_element() {
    let t = rig!();
    t.page(SHOP);
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    for (target, id) in [
        ("text=your orders", "h"),
        ("text=save", "save"),
        ("text=ave dr", "draft"),
        ("text=\"Go on\"", "go"),
        ("placeholder=example.com", "email"),
        ("alt=logo", "logo"),
        ("title=added", "vat"),
        ("testid=cart", "cart"),
        ("tr:contains(Lima) button", "b2"),
        ("tr:visible:not(:contains('Lima')) > td > button", "b1"),
        ("dt:contains('Total (net)') + dd", "d1"),
        ("dt:contains(Total) ~ dd:contains(3)", "d2"),
        ("#lima >> text=Remove", "b2"),
        ("#help >> text=Remove", "framed"),
        ("tr button:visible >> nth=-1", "b2"),
        ("text=Remove >> nth=0", "b1"),
        ("//tr[2]//button", "b2"),
        ("role=heading", "h"),
        ("role=button[name=save]", "save"),
        ("role=button[name=draft]", "draft"),
        ("button \"Go on\"", "go"),
        ("role=row[name=Lima] >> role=button", "b2"),
        ("#help >> button \"Remove\"", "framed"),
        ("label=email", "email"),
        ("label=City", "city"),
    ] {
        assert_eq!(t.ok(["get", "attr", target, "id"]), id, "{target}");
    }
    assert_eq!(t.ok("get count text=Remove"), "4");
    assert_eq!(t.ok("get count text=save"), "2");
    assert_eq!(t.ok(["get", "count", "text=\"save\""]), "0");
    assert_eq!(t.ok("get count 'tr >> nth=3'"), "0");
    t.fails("get text text=Remove").says("matches 3 elements");
    assert_eq!(t.code("get text 'td:visible >'"), "invalid_selector");
    assert_eq!(t.code("get text role=button[pressed]"), "usage");
    assert_eq!(t.ok("find nth 1 dd text"), "3");
    assert_eq!(t.code("get text role=buton"), "usage");

    t.ok("find role button click --name Save --exact");
    t.ok("find text 'save draft'");
    t.ok(["click", "tr:contains(Oslo) button"]);
    assert_eq!(t.take_recorded(), ["save", "draft", "b1"]);
    t.ok("find label Email fill -- --ada@example.com");
    assert_eq!(t.judge("email.value"), "--ada@example.com");
    t.take_recorded();
    t.fails("find role button --name Remove").says("matches 3 elements").says("[ref=");
    assert_eq!(t.recorded(), [""; 0]);

    t.page(
        "<button onclick=\"record('page')\">Save</button>
        <dialog><button onclick=\"record('dialog')\">Save</button></dialog>
        <script>document.querySelector('dialog').showModal()</script>",
    );
    t.ok(["click", "button \"Save\""]);
    assert_eq!(t.recorded(), ["dialog"]);
}

#[test]
fn describe_gives_a_selector_that_names_the_element_alone() {
    let t = rig!();
    t.page(format!("{SHOP}<input name=q id=':r1:'><button id=mui-17><b>Pay</b></button><ul id=list><li>a<li>a</ul>"));
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    let selector = |target: &str| t.json(["describe", target])["data"]["selector"].clone();
    for (target, expected) in [
        ("#cart", r#"testid="cart""#),
        ("text=Save draft", "#draft"),
        ("[name=q]", "input[name=q]"),
        ("#mui-17", r#"role=button[name="Pay"]"#),
        ("li >> nth=1", "#list > li:nth-of-type(2)"),
    ] {
        assert_eq!(selector(target), expected);
    }
    let middle_of = |target: &str| {
        let place = &t.json(["get", "box", target])["data"]["value"];
        let middle = |start: &str, size: &str| {
            place[start].as_f64().unwrap() + place[size].as_f64().unwrap() / 2.0
        };
        format!("{},{}", middle("x", "width"), middle("y", "height"))
    };
    let described = t.ok(["describe", &middle_of("#mui-17 b")]);
    assert_has!(described, r#"button "Pay" [ref="#, r#"tag: <button id="mui-17">"#, "box: x=");
    t.ok(["click", &ref_of(&described, "Pay")]);
    assert_eq!(t.recorded().len(), 1);
    assert_eq!(t.code("describe 9000,9000"), "not_found");

    super::open_composed_app(&t);
    for name in ["Deep button", "Closed button"] {
        let found = selector(&middle_of(&format!("text={name}")));
        assert_eq!(t.ok(["get", "text", found.as_str().unwrap()]), name);
    }
    let in_shadow = selector("text=In a srcdoc frame");
    assert_eq!(t.ok(["get", "text", in_shadow.as_str().unwrap()]), "In a srcdoc frame");
}
