//! The fast path, held to Chrome's own accessibility tree.

use tabwire_harness::*;

#[track_caller]
fn assert_agrees(t: &Rig, fewest_controls: usize) {
    let Agreement { controls, states, text } = t.compare_with_chrome(&t.tab(&t.url("/page/")));
    let misses = [&controls.misses[..], &states.misses, &text.misses].concat();
    assert!(misses.is_empty(), "{misses:#?}\n{}", t.ok("snapshot --all"));
    assert!(controls.total >= fewest_controls && text.total > 0, "{controls:?}");
}

#[test]
fn roles_names_and_states_are_chromes() {
    let t = rig!();
    t.page(Response::html(include_str!("controls.html")));
    assert_agrees(&t, 60);
    let lines: Vec<_> = t.ok("snapshot").lines().skip(1).map(str::to_owned).collect();
    assert_eq!(lines.join("\n"), include_str!("controls.txt").trim_end());
}

#[test]
fn real_widgets_agree_closed_and_open() {
    let t = rig!();
    for (widget, fewest_controls, opener) in [
        ("shoelace", 12, Some("#fruit")),
        ("radix", 10, Some("text=Actions")),
        ("react-select", 4, Some("#flavour")),
        ("quill", 8, Some(".ql-picker-label")),
        ("codemirror", 1, None),
        ("ag-grid", 10, None),
    ] {
        t.widget(widget);
        assert_agrees(&t, fewest_controls);
        if let Some(opener) = opener {
            t.ok(["click", opener]);
            let tab = t.tab(&t.url("/page/"));
            tab.wait_for("document.getAnimations().length === 0");
            assert_agrees(&t, 2);
        }
    }
    assert_has!(t.ok("snapshot"), "[partial: ", " of 1001]");
}

#[test]
fn native_refs_work_and_secrets_stay_masked() {
    let t = rig!();
    t.serve("/inner", r#"<button onclick="record('inner')">Inner</button>"#);
    t.page(format!(
        r#"<h1>Account</h1><button onclick="record('outer')">Outer</button>
        <label><input type=checkbox> Keep <input autocomplete=cc-number aria-label=Card value=4242424242424242></label>
        <iframe title=Pay src={}></iframe>"#,
        t.url_on("b.localhost", "/inner")
    ));
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    let native = t.ok("snapshot --native");
    assert_has!(native, r#"heading "Account" [level=1]"#, "<filled 16 chars>");
    assert_lacks!(native, "4242");
    t.ok(["click", &ref_of(&native, r#"button "Outer""#)]);
    t.ok(["click", &ref_of(&native, r#"button "Inner""#)]);
    assert_eq!(t.recorded(), ["outer", "inner"]);
    assert_lacks!(t.ok("snapshot --native -s iframe"), "Outer");
}

#[test]
fn chrome_fills_in_what_custom_elements_tell_only_it() {
    let t = rig!();
    t.page(
        r#"<label for=gift>Gift wrap</label> <x-toggle id=gift tabindex=0>◻</x-toggle>
        <script>
          customElements.define('x-toggle', class extends HTMLElement {
            static formAssociated = true;
            #inside = Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'false' });
            connectedCallback() { this.onclick = () => { this.#inside.ariaChecked = 'true'; record('on') } }
          });
        </script>"#,
    );
    let toggle = ref_of(&t.ok("snapshot"), r#"switch "Gift wrap""#);
    assert_has!(t.ok(["click", &toggle]), "[checked]");
    assert_eq!(t.recorded(), ["on"]);
}
