//! `mcp`, through the official TypeScript client.

use crate::{BINARY, node, tokens};
use tabwire_harness::*;

#[test]
fn the_default_tools_fit_3000_tokens_and_all_have_sound_schemas() {
    let t = rig!(no_browser());
    let listing = node(&t, "mcp-listing.mjs", &[BINARY]).ok();
    let count = tokens(&t, &listing);
    println!("the default tools and the instructions take {count} tokens");
    assert!(count <= 3_000, "{count} tokens: {listing}");

    t.fails("mcp --tools nothing").exits(2).says("files");
    t.fails("mcp").says("no MCP client");
}

#[test]
fn a_client_does_a_task_and_its_session_ends_with_it() {
    let t = rig!();
    let page = t.serve(
        "/shop",
        Response::page(
            r#"<title>Shop</title><h1>Orders</h1>
            <p>{"jsonrpc":"2.0","id":1,"result":{}}</p>
            <label>Name <input id=name></label>
            <label>Country <select id=country><option>Chad<option>Peru</select></label>
            <button onclick="record(document.getElementById('name').value + '|' + country.value);
                             this.after('Saved')">Save</button>
            <button onclick="record('confirmed ' + confirm('Sure?'))">Delete</button>"#,
        ),
    );
    node(&t, "mcp-task.mjs", &[BINARY, &page]).ok();
    assert_eq!(t.recorded(), ["--stdin|Chad", "Ada|Peru", "confirmed true"]);
    assert!(t.path("shot.png").exists());
    assert!(!t.state().join("captures").exists(), "a picture that was shown was also saved");
    wait_until("the server's tab to close", || {
        !t.browser().devtools.send("Target.getTargets", json!({})).to_string().contains("/shop")
    });
}
