use tabwire_harness::*;

#[test]
fn wait_returns_when_the_page_gets_there_and_not_before() {
    let t = rig!();
    assert_eq!(t.ok("wait 10"), "waited 10ms");
    t.page("<p id=spinner>Working</p><div contenteditable>Order placed</div><button disabled>Next</button>");
    t.ok("wait --load");
    t.ok("wait --load networkidle");
    t.fails("wait #none --timeout 900").says("it is absent").says("900ms");
    t.fails("wait --text 'Order placed' --timeout 900").says("has not appeared");
    t.fails("wait --fn 'a +'").says("SyntaxError");

    let waits = [
        "wait #spinner --state hidden",
        "wait button --state enabled",
        "wait --text 'order placed' --in #result",
        "wait --text Working --gone",
        "wait --url '*/done'",
        "wait --fn 'window.app.ready'",
    ];
    for line in waits {
        t.fails(format!("{line} --timeout 100")).exits(1);
    }
    let mut waiting = t.spawn(waits[0]);
    t.ok("status");
    assert!(waiting.is_running());
    t.judge(
        "spinner.hidden = true; document.querySelector('button').disabled = false; app = {ready: 1};
         document.body.insertAdjacentHTML('beforeend', '<p id=result>Order <b>placed</b>');
         history.pushState(0, '', '/page/done')",
    );
    waiting.wait().ok();
    for line in waits {
        t.ok(line);
    }
}

#[test]
fn text_is_there_only_where_it_is_drawn() {
    let t = rig!();
    t.page(
        "<p hidden>Paid</p><div hidden><p style=display:contents>Paid</p></div>
        <p style=visibility:hidden>Paid</p><details><summary>More</summary><p>Paid</p></details>
        <textarea>Paid</textarea><select size=2><option>Paid</select>
        <div contenteditable><p contenteditable=false>Paid</p></div><script>'Paid'</script><p id=host>",
    );
    t.ok("wait --text Paid --gone");
    t.judge("host.attachShadow({mode: 'closed'}).textContent = 'Paid'");
    t.ok("wait --text Paid");
}

#[test]
fn expect_says_what_it_found_instead() {
    let t = rig!();
    t.page(
        "<title>Cart</title><p id=total lang=en>Total:  $12.00</p><li>a<li>b
         <input id=gift type=checkbox checked><input id=qty value=2 disabled>",
    );
    for holds in [
        "text #total '$12.00'",
        "text #total 'Total: $12.00' --exact",
        "value #qty 2",
        "attr #total lang en",
        "count li 2",
        "checked #gift",
        "disabled #qty",
        "hidden #none",
        "url /page/",
        "title 'C*t'",
    ] {
        t.ok(format!("expect {holds}"));
    }
    for (fails, says) in [
        ("text #total '$13'", r#"expected "$13", actual "Total: $12.00""#),
        ("value #qty 3", r#"actual "2""#),
        ("count li 3", r#"actual "2""#),
        ("unchecked #gift", "it is checked"),
        ("focused #gift", "not focused"),
        ("url '*/cart'", "/page/"),
    ] {
        t.fails(format!("expect {fails} --timeout 900")).says(says).exits(1);
    }
    assert_eq!(t.ok("is checked #gift"), "true");
    t.fails("is enabled #qty").says("false").exits(1);
    t.judge("setTimeout(() => qty.value = 3, 200)");
    t.ok("expect value #qty 3");
}
