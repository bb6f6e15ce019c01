//! Ways to read a page other than a snapshot: `get`, `is`, `describe`, locators, `read` and
//! `screenshot`.

mod get;
mod locators;
mod read;
mod screenshots;

use tabwire_harness::Rig;

/// Opens a page whose whole app is in nested open and closed shadow roots, with frames in it.
fn open_composed_app(t: &Rig) {
    t.serve("/deep", "<p>Deep in the third frame</p><button>Deep button</button>");
    t.serve(
        "/pay",
        format!("<h2>Payment</h2><iframe id=deep src={}></iframe><p>After deep", t.url("/deep")),
    );
    t.page(include_str!("composed.html").replace("PAY_URL", &t.url_on("b.localhost", "/pay")));
    t.tab("/page/").wait_for("document.readyState === 'complete'");
}
