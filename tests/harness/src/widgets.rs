//! Pages that use real widget libraries, from `tests/widgets`.

use crate::{Response, Rig};
use std::path::Path;

impl Rig {
    /// Opens `tests/widgets/NAME.js` or `.jsx`, waits until it has drawn, and returns the reply to
    /// `open`. `t.judge("state()")` then gives the library's own state.
    #[track_caller]
    pub fn widget(&self, name: &str) -> String {
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../widgets/dist");
        assert!(
            built.join(name).with_extension("js").exists(),
            "the widget {name:?} is not built; run `cargo xtask widgets`"
        );
        let has_styles = built.join(name).with_extension("css").exists();
        let styles = has_styles.then(|| format!("<link rel=stylesheet href=/widgets/{name}.css>"));
        self.serve_folder("/widgets/", built);
        let reply = self.page(Response::page(&format!(
            "<html lang=en><title>{name}</title>{}<main></main>
             <script type=module src=/widgets/{name}.js></script>",
            styles.unwrap_or_default()
        )));
        self.tab(&self.url("/page/")).wait_for("window.state");
        reply
    }
}
