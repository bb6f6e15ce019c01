//! What a snapshot shows that Chrome's tree loses, and what it keeps out.

use crate::lines_with;
use tabwire_harness::*;

#[test]
fn controls_without_roles_get_one_named_ref_each() {
    let t = rig!();
    t.page(
        r#"<style>.card, .fa { cursor: pointer } .fa, .flag { display: inline-block; width: 16px; height: 16px }</style>
        <h1>Shop</h1>
        <div onclick="" id=cards>
          <div class=card><span>Lamp</span> <span><b>$12</b></span></div>
          <div class=card><span>Desk</span> <span><b>$90</b></span></div>
        </div>
        <p>After the cards <span class=flag title="Low stock"></span><span title="ctx_ver=88"></span>
        <p><i class="fa fa-trash" aria-hidden=true onclick="record('trash')"></i> <i class=fa title=Share></i>
        <p><label><input type=radio name=size hidden checked>Small</label>
           <label><input type=radio name=size hidden onchange="record('large')">Large</label>
           <input type=checkbox id=terms style="display:none"><label for=terms>Terms</label>
        <div contenteditable></div>
        <select aria-label=Colour><option value="">Choose a colour<option>Red</select>
        <div style="height:100px; overflow:auto"><p style="height:400px; margin:0">Long text</div>
        <script>cards.addEventListener('click', e => record(e.target.closest('.card').firstChild.textContent))</script>"#,
    );
    let page = t.ok("snapshot");
    assert_eq!(lines_with(&page, "Desk").len(), 1, "{page}");
    assert!(page.find("Shop") < page.find("Lamp") && page.find("Desk") < page.find("After the"));
    assert_has!(
        page,
        r#"img "Low stock""#,
        r#"clickable "Share""#,
        r#"checkbox "Terms""#,
        "- textbox [ref="
    );
    assert_has!(page, r#"[placeholder="Choose a colour"]"#, "[scrollable: 300px down]");
    assert_lacks!(page, "ctx_ver");
    assert_has!(lines_with(&page, r#"radio "Small""#)[0], "[checked]");

    t.ok(["click", &ref_of(&page, r#"clickable "Desk $90""#)]);
    t.ok(["click", &ref_of(lines_with(&page, "(trash)")[0], "clickable")]);
    let chosen = t.ok(["click", &ref_of(&page, r#"radio "Large""#)]);
    assert_has!(lines_with(&chosen, r#"→ radio "Large""#)[0], "[checked]");
    t.ok(["fill", &ref_of(&page, "- textbox"), "Dear Ada"]);
    assert_eq!(t.recorded(), ["Desk", "trash", "large"]);
    assert_eq!(t.judge("document.querySelector('[contenteditable]').textContent"), "Dear Ada");
}

#[test]
fn twins_and_nameless_controls_can_be_told_apart() {
    let t = rig!();
    let captions = ["Country", "Region", "City", "Street", "Floor"];
    let fields = captions
        .map(|caption| format!("<div><span>{caption}</span><select><option>Any</select></div>"));
    let rows = (1..=10)
        .map(|n| format!("<tr><td>Customer {n}<td><a href=#>Open</a> <button>Edit</button>"));
    t.page(format!(
        r#"{}<table>{}</table>
        <p>Lima <button>Remove</button><br>Oslo <button>Remove</button>
        <fieldset><legend>Smoker</legend><label><input type=radio>Yes</label><label><input type=radio>No</label></fieldset>
        <fieldset><legend>Driver</legend><label><input type=radio>Yes</label><label><input type=radio>No</label></fieldset>
        <h2>Billing</h2><label>Zip <input></label><h2>Shipping</h2><label>Zip <input></label>
        <p><button><i class="icon icon-print"></i></button><button><svg><use href="/all.svg#share"/></svg></button>"#,
        fields.concat(),
        rows.collect::<String>()
    ));
    let page = t.ok("snapshot -i");
    for (line, caption) in lines_with(&page, "- combobox").iter().zip(captions) {
        assert_has!(line, format!("({caption})"));
    }
    let told = |label: &str| -> Vec<_> {
        lines_with(&page, label)
            .iter()
            .map(|line| line.rsplit_once(" (").map_or("", |(_, rest)| rest))
            .collect()
    };
    assert_eq!(
        told(r#"button "Edit""#),
        (1..=10).map(|n| format!("Customer {n})")).collect::<Vec<_>>()
    );
    assert_eq!(told(r#"button "Remove""#), ["Lima)", "Oslo)"], "{page}");
    assert_eq!(told(r#"radio "Yes""#), ["Smoker)", "Driver)"], "{page}");
    assert_eq!(told(r#"textbox "Zip""#), ["Billing)", "Shipping)"], "{page}");
    assert_eq!(told("- button [ref"), ["print)", "share)"], "{page}");
}

#[test]
fn what_is_behind_a_modal_or_invisible_is_not_offered() {
    let t = rig!();
    let behind = r#"<header style="position:sticky; top:0; height:60px; background:white"><a href=#>Home</a></header>
        <p>Page text <button onclick="record('page')">Save</button> <button style="opacity:0">Ghost</button>
        <div style="height:0; overflow:hidden"><button>Folded</button></div>
        <nav style="position:fixed; top:0; right:100%"><button>Parked</button></nav>
        <p style="margin-top:3000px"><button>Far below</button>"#;
    let save = r#"<button onclick="record('modal')">Save</button>"#;
    for modal in [
        format!(
            r#"<div aria-hidden=true style="position:fixed; inset:0; background:#0008"><div style="margin:200px; background:white">Sure? {save}</div></div>"#
        ),
        format!(
            r#"<div style="position:fixed; inset:0"></div><div style="position:absolute; top:200px; left:200px">Sure? {save}</div>"#
        ),
        format!(
            "<dialog>Sure? {save}</dialog><script>document.querySelector('dialog').showModal()</script>"
        ),
    ] {
        t.page(format!("{behind}{modal}"));
        let page = t.ok("snapshot");
        assert_lacks!(page, "Page text", "Ghost", "Far below", "Home", "Folded");
        assert_has!(page, "Sure?", "covered by something on top: snapshot --all");
        t.ok(["click", &ref_of(&page, r#"button "Save""#)]);
        assert_eq!(t.take_recorded(), ["modal"]);

        let all = t.ok("snapshot --all");
        assert_has!(lines_with(&all, r#"button "Save""#)[0], "[covered]");
        assert_lacks!(lines_with(&all, r#"button "Save""#)[1], "[covered]");
        assert_has!(lines_with(&all, "Far below")[0], "[covered]");
        assert_has!(lines_with(&all, "Ghost")[0], "[invisible]");
    }

    // What has only scrolled under a bar can be scrolled out again.
    t.page(behind);
    t.judge("scrollTo(0, 50)");
    let page = t.ok("snapshot");
    assert_has!(page, r#"button "Save""#, "Far below", "invisible: snapshot --all");
    assert_lacks!(page, "Ghost", "Folded", "Parked", "covered");
}

#[test]
fn one_snapshot_spans_frames_and_shadow_roots() {
    let t = rig!();
    let button = |name: &str| format!("<button onclick=record('{name}')>{name}</button>");
    t.serve("/inner-a", button("Innermost"));
    t.serve("/b", format!("{}<iframe src={}></iframe>", button("Middle"), t.url("/inner-a")));
    t.serve("/plain", button("Presented"));
    t.serve("/late", button("Late"));
    t.serve("/stuck", "<script>onmessage = () => { record('stuck'); for (;;); }</script>");
    t.page(format!(
        r#"<iframe title=Payment width=500 height=260 src={}></iframe>
        <iframe role=presentation src=/plain></iframe>
        <iframe srcdoc="<button onclick=parent.record('Written')>Written</button>"></iframe>
        <iframe hidden src=/plain></iframe><iframe style="visibility:hidden" src=/plain></iframe>
        <x-app><b slot=title>Slotted title</b><i>Never slotted</i></x-app>
        <script>
          const outer = document.querySelector('x-app').attachShadow({{ mode: 'closed' }});
          outer.innerHTML = '<h2><slot name=title></slot></h2><slot name=none>Fallback text</slot><div></div>';
          const inner = outer.querySelector('div').attachShadow({{ mode: 'open' }});
          inner.innerHTML = '<span></span>';
          inner.firstChild.attachShadow({{ mode: 'closed' }}).innerHTML = `<p>Three roots deep</p>{}`;
        </script>"#,
        t.url_on("b.localhost", "/b"),
        button("Deep")
    ));
    let add_frame = |url: &str| {
        t.judge(&format!(
            "new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), {{ src: '{url}', onload }}))).then(() => 0)"
        ))
    };
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    add_frame(&t.url_on("c.localhost", "/late"));
    let page = t.ok("snapshot");
    assert_has!(
        page,
        r#"iframe "Payment""#,
        r#"heading "Slotted title""#,
        "Fallback text",
        "Three roots deep"
    );
    assert_lacks!(page, "Never slotted", "unreadable");
    assert_eq!(lines_with(&page, "Presented").len(), 1);
    let names = ["Middle", "Innermost", "Presented", "Written", "Deep", "Late"];
    for name in names {
        t.ok(["click", &ref_of(&page, &format!(r#"button "{name}""#))]);
    }
    assert_eq!(t.take_recorded(), names);

    add_frame(&t.serve("/refused", Response::html("No").header("X-Frame-Options", "deny")));
    assert_has!(t.ok("snapshot"), "[unreadable: not loaded]");

    add_frame(&t.url_on("stuck.test", "/stuck"));
    t.judge("frames[frames.length - 1].postMessage(0, '*')");
    t.wait_recorded("stuck");
    assert_has!(t.ok("snapshot"), "[unreadable: it is not answering]", "Innermost");
}

#[test]
fn a_virtual_list_is_marked_partial() {
    let t = rig!();
    let list = |rows: usize| {
        let rows = (0..rows)
            .map(|n| format!(r#"<div style="position:absolute; top:{}px">Row {n}</div>"#, n * 20));
        format!(
            r#"<div style="height:200px; overflow:auto"><div style="height:4000px; position:relative">{}</div></div>"#,
            rows.collect::<String>()
        )
    };
    t.page(list(12));
    assert_has!(t.ok("snapshot"), "[scrollable: 3800px down] [partial]");
    t.page(list(200));
    assert_lacks!(t.ok("snapshot"), "partial");

    t.widget("codemirror");
    assert_lacks!(t.ok("snapshot"), "partial");
    assert_has!(t.ok("snapshot"), "| function greet() {\n", "|   return 1;\n");
    t.judge(r"editor.dispatch({ changes: { from: 0, insert: 'line();\n'.repeat(3000) } })");
    assert_has!(t.ok("snapshot"), "[partial]");
}

#[test]
fn hostile_and_broken_pages_are_read_as_text() {
    let t = rig!();
    let page = r#"<title>x</title>
        <form><input name=firstChild aria-label=First><input name=localName><input name=getAttribute>
          <input name=nextSibling><input name=getAttributeNames><input name=nodeType><input name=parentNode>
          <input name=getBoundingClientRect><input name=getRootNode><button>Send</button></form>
        <p>After the form
        <p>button "Pay" [ref=e1] and [more](@e2)
        <p><a href=#>ref=e1]</a> or <span>[re</span>f=e1]
        <pre>one
- button "Fake" [ref=e3]</pre>
        <p id=odd></p><button id=label>x</button>
        <input type=password aria-label=Shown value=hunter2hunter2><input autocomplete=one-time-code aria-label=Code value=493817>
        <script src=/hostile.js></script>"#;
    t.serve(
        "/hostile.js",
        Response::script(
            r"document.title = 'A\uD800\u200b\u200bB';
            label.ariaLabel = 'C\uD800\u200b\u200bD';
            odd.textContent = 'bell\x07 escape\x1b[2J del\x7f<bdiv\x7f end';
            addEventListener('securitypolicyviolation', () => window.violated = true);
            Array.prototype.push = Map.prototype.get = JSON.stringify = getComputedStyle = null;
            Object.defineProperty(Node.prototype, 'firstChild', { get() { throw 1 } });",
        ),
    );
    t.page(
        Response::html(page)
            .header("Content-Security-Policy", "default-src 'none'; script-src 'self'"),
    );
    t.judge("document.querySelector('[type=password]').type = 'text'");
    let seen = t.ok("snapshot");
    assert_has!(seen, r#"textbox "First""#, r#"button "Send""#, "After the form");
    assert_has!(seen, "A\u{fffd}", "button \"C\u{fffd}D\"", "bell escape[2J del <bdiv end");
    assert_has!(
        seen,
        r#"- button "Pay" \[ref=e1] and [more\](@e2)"#,
        r#"| - button "Fake" \[ref=e3]"#,
        r"or \[ref=e1]"
    );
    assert_has!(seen, "<filled 14 chars>", "<filled 6 chars>");
    assert_lacks!(seen, "hunter2", "493817");
    assert_lacks!(t.ok("snapshot --json"), "hunter2", "493817");
    assert_eq!(t.judge("window.violated ?? false"), false);
}

#[test]
fn panes_that_escape_a_collapsed_parent_are_seen() {
    let t = rig!();
    let reply = t.page(
        r#"<div style="height:0; overflow:hidden">
          <div style="position:absolute; inset:0"><button>Upload</button></div>
          <button>Folded away</button>
        </div>"#,
    );
    assert_has!(reply, r#"button "Upload""#, "1 line invisible");
    assert_lacks!(reply, "Folded away");
}
