//! Paints over the frames that a session may not see, while a picture is taken.

use super::{check, frames_below, site_of};
use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::tab::Tab;
use std::rc::Rc;
use tabwire_protocol::{Code, Error, Level, Result};

/// Lifts the veils when it is dropped, so that a cancelled command leaves none.
struct Veils(Vec<Element>);

impl Drop for Veils {
    fn drop(&mut self) {
        for owner in self.0.drain(..) {
            wasm_bindgen_futures::spawn_local(async move {
                _ = owner.probe::<()>("unveil", ()).await;
            });
        }
    }
}

/// Runs `capture` with every hidden frame painted grey. The page does the painting, so it follows
/// any transform, and any new layout that the capture brings about.
pub async fn veiled<T>(
    cx: &Context,
    tab: &Rc<Tab>,
    capture: impl AsyncFnOnce() -> Result<T>,
) -> Result<T> {
    // The browser's own frames, such as its PDF viewer, are part of the page that holds them.
    let hidden = || {
        let mut frames = frames_below(tab, Level::Read);
        frames.retain(|frame| site_of(frame).is_some());
        frames
    };
    check(&tab.main_frame(), Level::Read)?;
    let (before, mut veils) = (hidden(), Veils(Vec::new()));
    for frame in &before {
        let owner = frame.owner().await?.ok_or_else(page_changed)?;
        veils.0.push(owner.clone());
        if !owner.probe("veil", ()).await? {
            let message =
                "the page's styles keep a frame that the user has hidden from being covered";
            return Err(Error::new(Code::Denied, message, "Use `tabwire snapshot`."));
        }
        cx.note("a frame that this session may not read was painted over");
    }
    let captured = capture().await?;
    check(&tab.main_frame(), Level::Read)?;
    let was_veiled = |frame: &Frame| before.iter().any(|veiled| veiled.id == frame.id);
    if hidden().iter().all(was_veiled) { Ok(captured) } else { Err(page_changed()) }
}
