//! The engine's own crashes. They are brought about from outside, by breaking the worker's clock.

use crate::*;

/// Has the clock run `body`, once, when the engine next works out a deadline.
fn break_the_clock(t: &Rig, body: &str) {
    t.browser().worker().eval(&format!(
        "(now => Date.now = () => {{
            if (!/Instant.*after/.test(new Error().stack)) return now();
            Date.now = now;
            {body}
        }})(Date.now)"
    ));
}

#[test]
fn a_crash_fails_pending_commands_at_once_and_the_engine_returns() {
    let t = rig!();
    let faults = [
        // The sum overflows, which is a panic in a development build.
        ("return Infinity", "panic at wasm/engine/src/"),
        ("const fall = () => fall() + 1; fall()", "Maximum call stack"),
    ];
    for (body, cause) in faults {
        let save = ref_of(&page_with_save(&t), r#"button "Save""#);
        let pending = t.spawn("eval --json --timeout 1h 'record(1); new Promise(() => {})'");
        wait_until("the script to run", || !t.take_recorded().is_empty());
        break_the_clock(&t, body);
        across_a_new_link(&t, || t.run("status --session other"));

        let error = &pending.wait().json()["error"];
        assert_eq!(error["code"], "outcome_unknown");
        assert_has!(error["message"], "engine crashed", cause);
        t.ok(["click", &save]);
        assert_eq!(t.take_recorded(), ["saved"]);
    }
}

#[test]
fn an_engine_that_fails_to_start_tries_again() {
    let t = rig!();
    let save = ref_of(&page_with_save(&t), r#"button "Save""#);
    t.browser().worker().eval(
        "(real => chrome.windows.getAll = () => {
            chrome.windows.getAll = real;
            globalThis.hasRefused = true;
            return Promise.reject(new Error('Not now'));
        })(chrome.windows.getAll)",
    );
    break_the_clock(&t, "return Infinity");
    across_a_new_link(&t, || t.run("status --session other"));
    assert_eq!(t.browser().worker().eval("hasRefused"), true);
    t.ok(["click", &save]);
    assert_eq!(t.recorded(), ["saved"]);
}
