use tabwire_harness::*;

#[test]
fn prints_bare_values() {
    let t = rig!();
    t.page(
        r#"<title>Orders &amp; more</title>
        <main><h1>Hello   <b>big</b> world</h1><p>One<br>two<span hidden> hidden</span>
          <span style="visibility:hidden">unseen</span></p>
          <table><tr><td>a <td><td> c<tr><td>d<td>e<td>f</table><pre>  x
 y</pre><details><summary>More</summary>folded<p>away</details></main>
        <a id=link href="/next?a=1" data-kind="plain" style="position:absolute;left:30px;top:400px;width:50px;height:20px;color:red">Next</a>
        <label for=name>Name</label><input id=name value=old><textarea id=note>first</textarea>
        <select id=size multiple><option selected value=s>S<option>M<option selected value=l>L</select>
        <form id=odd><input name=localName><input name=firstChild><input name=matches><input name=parentNode>
          <input name=getAttribute><b>In an odd form</b></form>
        <p id=lone></p><p id=gone hidden>Not shown</p>
        <script>
          document.getElementById("name").value = "Ada"; note.value = "two\nlines";
          link.order = { id: 7 }; lone.textContent = "a\uD800b"; history.pushState(0, "", "?tab=2#top");
        </script>"#,
    );
    assert_eq!(t.ok("get title"), "Orders & more");
    assert_eq!(t.ok("get url"), t.judge("location.href"));
    assert_eq!(
        t.ok("get text main"),
        "Hello big world\n\nOne\ntwo\n\na\t\tc\nd\te\tf\n  x\n y\nMore"
    );
    assert_eq!(t.ok("get text '#odd >> text=odd form'"), "In an odd form");
    assert_eq!(t.ok("get text #lone"), "a\u{fffd}b");
    t.run("get text #gone").exits(0).says("is hidden");
    assert_eq!(t.ok("get html h1"), "Hello   <b>big</b> world");
    assert_eq!(t.ok("get html 'h1 b' --outer"), "<b>big</b>");
    assert!(t.ok("get html").starts_with("<html><head>"));
    assert_eq!(t.ok("get value label"), "Ada");
    assert_eq!(t.ok("get text #note"), "two\nlines");
    assert_eq!(t.ok("get value #size"), "s\nl");
    assert_eq!(t.ok("get attr #link HREF"), "/next?a=1");
    assert_has!(t.ok("get attrs #link"), "data-kind: plain\nhref: /next?a=1\n");
    assert_eq!(t.ok("get prop #link href"), t.url("/next?a=1"));
    assert_eq!(t.ok("get prop #link order"), r#"{"id":7}"#);
    assert_eq!(t.ok("get prop #name validity.valid"), "true");
    assert_eq!(t.ok("get prop #link onclick"), "null");
    assert_eq!((t.ok("get count td"), t.ok("get count video")), ("6".into(), "0".into()));
    assert_eq!(t.ok("get box #link"), "x=30 y=400 width=50 height=20");
    assert_eq!(t.ok("get styles #link color"), "rgb(255, 0, 0)");
    assert_has!(t.ok("get styles #link"), "color: rgb(255, 0, 0)", "position: absolute");
    assert_eq!(t.json("get count td")["data"], json!({ "value": 6 }));

    for (line, code) in [
        ("get text #absent", "not_found"),
        ("get text td", "ambiguous"),
        ("get text a[", "invalid_selector"),
        ("get value h1", "wrong_kind"),
        ("get box #gone", "not_actionable"),
        ("get attr #link rel", "not_found"),
        ("get prop #link absent", "not_found"),
        ("get prop #link ownerDocument.cookie", "wrong_kind"),
        ("get styles #link colour", "usage"),
    ] {
        assert_eq!(t.code(line), code, "{line}");
    }
    t.page("<p>No title");
    assert_eq!(t.ok("get title"), "");
    t.ok("open about:blank");
    assert_eq!(t.ok("get html body"), "");
}

#[test]
fn is_answers_at_once_and_no_read_counts_as_a_look() {
    let t = rig!();
    let page = t.page(
        "<label><input type=checkbox id=on checked>On</label><div role=switch id=off aria-checked=false>Off</div>
        <fieldset disabled><button id=locked>Locked</button></fieldset><p hidden id=gone>Gone</p>
        <button id=count>Count 1</button><script>on.focus()</script>",
    );
    for (line, holds) in [
        ("visible #on", true),
        ("visible #gone", false),
        ("visible #absent", false),
        ("enabled #on", true),
        ("enabled #locked", false),
        ("checked #on", true),
        ("checked #off", false),
        ("focused #on", true),
        ("focused #count", false),
    ] {
        let answer = t.run(format!("is {line}"));
        assert_eq!(
            (answer.stdout.trim(), answer.status),
            (&*holds.to_string(), i32::from(!holds)),
            "{answer}"
        );
    }
    assert_eq!(t.code("is enabled #absent"), "not_found");

    // An action would refuse this ref; a read says what it holds now.
    let count = ref_of(&page, r#"button "Count 1""#);
    t.judge("count.textContent = 'Publish'");
    assert_eq!(t.ok(["get", "text", &count]), "Publish");
    for line in ["get text", "read", "get count role=button", "screenshot"] {
        t.ok(line);
    }
    assert_has!(t.ok("snapshot --diff"), "Publish");
}

#[test]
fn secrets_are_masked_every_way_that_they_can_be_read() {
    const SECRET: &str = "hunter<2>&Q9x";
    let t = rig!();
    let url = t.serve(
        "/login",
        r#"<form><input id=pw type=password value="hunter&lt;2&gt;&amp;Q9x"><input id=plain value=visible>
        <x-field value="hunter&lt;2&gt;&amp;Q9x"></x-field></form>
        <script>
          const host = document.querySelector("x-field");
          host.value = pw.value;
          host.attachShadow({ mode: "closed" }).append(pw.cloneNode());
        </script>"#,
    );
    t.ok(["open", &url]);
    let reads = [
        "get value 'form > #pw'",
        "get text 'form > #pw'",
        "get attr 'form > #pw' value",
        "get attrs 'form > #pw'",
        "get prop 'form > #pw' defaultValue",
        "get prop form outerHTML",
        "get html form",
        "get html",
        "get value x-field",
        "get attr x-field value",
        "get prop x-field value",
        "read --raw",
    ];
    for line in reads {
        let shown = t.ok(line);
        assert_has!(shown, "filled 13 chars");
        assert_lacks!(shown, "Q9x");
    }
    assert_has!(t.ok("get html form"), r#"value="visible""#);
    assert_lacks!(t.ok("get text") + &t.ok("read"), "Q9x");
    let refused = t.fails("get value x-field --reveal --timeout 1s");
    assert_lacks!(refused, "Q9x");
    assert_eq!(t.tab("/login").eval("pw.value"), SECRET);
}

#[test]
fn text_spans_shadow_roots_slots_and_frames() {
    let t = rig!();
    super::open_composed_app(&t);
    let text = t.ok("get text");
    assert_eq!(
        text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
        [
            "Open root",
            "Closed root: Slotted first",
            "Closed button",
            "Payment",
            "Deep in the third frame",
            "Deep button",
            "After deep",
            "In a srcdoc frame",
            "Slotted last Fallback"
        ]
    );
    assert_has!(t.ok("get text #pay"), "Payment", "Deep button");
    assert_has!(t.ok("get html x-app"), r#"<template shadowrootmode="closed">"#, "Closed button");
    assert_eq!(t.ok("get count button"), "2");

    let frames = t.ok("frames");
    assert_eq!(frames.lines().count(), 5, "{frames}");
    assert!(
        frames.lines().any(|line| line.starts_with("    - ") && line.ends_with("/deep")),
        "{frames}"
    );
    t.ok("frame #pay");
    assert_has!(t.ok("frames"), "/pay (current)");
    assert_eq!(t.ok("get text button"), "Deep button");
    assert_lacks!(t.ok("get text"), "Open root");
    t.fails("frame h2").says("is not a frame");
    t.ok("frame main");
    assert_eq!(t.ok("get count button"), "2");

    t.page(
        "<div id=top></div><script>
        let node = top.document.getElementById('top');
        for (let i = 0; i < 1000; i++) node = node.appendChild(document.createElement('span'));
        node.textContent = 'At the bottom';
    </script>",
    );
    assert_eq!(t.ok("get text"), "At the bottom");
    assert_eq!(t.ok("read"), "At the bottom");
}

#[test]
fn an_editor_that_was_given_a_secret_keeps_it_from_text_and_markup() {
    let t = rig!();
    t.page("<h1 title=Keys>Keys</h1><div id=key contenteditable></div>");
    t.call("fill #key --env KEY").env("KEY", "opensesame").ok();
    assert_eq!(t.judge("key.textContent"), "opensesame");
    for read in ["get text", "get text #key", "get html", "get html #key --outer", "read"] {
        assert_lacks!(t.ok(read), "opensesame");
    }
    assert_eq!(t.ok("get attr h1 title"), "Keys");
}
