//! Chrome's debugging bar, which slides in when the debugger attaches and again with each new page.
//!
//! In a tab that is in front, that resizes the page, and many menus close on a resize.

use super::Tab;
use crate::clock;
use crate::engine::engine;
use crate::grants::store;
use std::rc::Rc;
use tabwire_protocol::{Millis, Result};

/// The last resize comes some 150 ms after the page does.
const SLIDE: Millis = Millis(300);

impl Tab {
    pub(super) fn on_bar_sliding(&self) {
        self.update(|state| state.bar_rests_at = Some(clock::Instant::after(SLIDE)));
    }

    /// A managed browser has no bar.
    pub async fn until_bar_rests(self: &Rc<Self>) -> Result<()> {
        let left = self.state().bar_rests_at.filter(|at| !at.has_passed());
        let is_seen = || {
            engine().front.borrow().shows(self.chrome_id()) && !store::read(|grants| grants.managed)
        };
        let Some(until) = left.filter(|_| is_seen()) else { return Ok(()) };
        clock::sleep(until.remaining()).await;
        // A page hears of its new size with its next frame.
        self.main_frame().probe("drawn", ()).await
    }
}
