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
}
