//! The user's hand, on the extension's own pages and on the real pointer.

use crate::{Browser, Inspector, Rig};
use serde_json::json;

impl Browser {
    /// Opens `popup` or `options` behind the user's tab, which stays the popup's "this tab".
    #[track_caller]
    pub fn extension_page(&self, name: &str) -> Inspector<'_> {
        let url = format!("chrome-extension://{}/{name}.html", self.extension_id);
        let page = json!({ "url": url, "background": true });
        let created = self.devtools.send("Target.createTarget", page);
        let page = self.devtools.attach_by_id(created["targetId"].as_str().expect("an id"));
        let page = page.expect("the new tab is there");
        // A page only keeps itself up to date while it takes itself to be showing.
        page.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        page.wait_for("document.querySelector('body:not([aria-busy]) main')");
        page
    }

    /// Sets the rule for a site and its subdomains to `none`, `read`, `act` or `full`.
    #[track_caller]
    pub fn grant(&self, site: &str, level: &str) {
        let options = self.extension_page("options");
        options.choose("#rule-site", site);
        options.choose("#rule-level", level);
        options.press("Add rule");
        let row = json!(format!("{site}and its subdomains{level}Remove"));
        options.wait_for(&format!(
            "[...document.querySelectorAll('#rules li')].some(row => row.textContent === {row})"
        ));
        options.close();
    }
}

impl Rig {
    /// Clicks with the real pointer, where [`Rig::user_points`] puts it.
    #[track_caller]
    pub fn user_clicks(&self, page: &Inspector, x: &str, y: impl std::fmt::Display) {
        self.user_points(page, x, y);
        self.program("xdotool", "click 1").ok();
    }

    /// Moves the real pointer. `x` and `y` are expressions in `page`, which is in front, and
    /// are measured from its corner.
    #[track_caller]
    pub fn user_points(&self, page: &Inspector, x: &str, y: impl std::fmt::Display) {
        let edge = "(outerWidth - innerWidth) / 2";
        let place = page.eval(&format!(
            "`${{screenX + {edge} + {x}}} ${{screenY + outerHeight - innerHeight - {edge} + {y}}}`"
        ));
        // A pointer that is already there would send no event.
        let moves = format!(
            "mousemove -- {0} mousemove_relative 1 0 mousemove -- {0}",
            place.as_str().unwrap()
        );
        self.program("xdotool", moves).ok();
    }

    /// See [`Browser::grant`].
    #[track_caller]
    pub fn grant(&self, site: &str, level: &str) {
        self.browser().grant(site, level);
    }
}

impl Inspector<'_> {
    /// Waits until Chrome's debugging bar has slid all the way in.
    #[track_caller]
    pub fn wait_until_still(&self) {
        self.wait_for("(height => new Promise(done => setTimeout(() => done(height === innerHeight), 400)))(innerHeight)");
    }

    /// Presses the first button that shows `label`, once there is one.
    #[track_caller]
    pub fn press(&self, label: &str) {
        self.wait_for(&format!(
            "(button => (button?.click(), button))([...document.querySelectorAll('button')]
                .find(button => button.textContent === {} && button.checkVisibility()))",
            json!(label)
        ));
    }

    /// Gives a field or a select a value.
    #[track_caller]
    pub fn choose(&self, selector: &str, value: &str) {
        self.eval(&format!("document.querySelector({}).value = {}", json!(selector), json!(value)));
    }

    /// Waits until the page shows `text`.
    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.wait_for(&format!("document.body.innerText.includes({})", json!(text)));
    }
}
