//! File choosers. One that the agent opens is never shown: its input is kept for `upload`.

use crate::frame::{Element, Frame};
use crate::tab::{FrameId, Tab};
use serde::Deserialize;
use std::rc::Rc;
use tabwire_model::ElementId;
use tabwire_protocol::{Code, Error, Result};

#[derive(Default)]
pub struct Chooser {
    /// How many the page has opened.
    pub opened: u32,
    /// The last one's input, once it is known.
    pub input: Option<Result<(FrameId, ElementId)>>,
    /// `upload` is about to answer the next one, so it is no news.
    pub is_awaited: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    frame_id: FrameId,
    mode: String,
    backend_node_id: Option<i32>,
}

pub fn on_chooser_opened(tab: &Rc<Tab>, opened: Opened) {
    let (number, is_awaited) = tab.update(|state| {
        let chooser = &mut state.files.chooser;
        (chooser.opened, chooser.input) = (chooser.opened + 1, None);
        (chooser.opened, chooser.is_awaited)
    });
    let no_input = || {
        let message = "the page asked for a file system picker, which only the user can answer";
        Error::new(Code::WrongKind, message, "Look for a drop zone, or ask the user to pick it.")
    };
    match opened.backend_node_id {
        _ if is_awaited => {}
        Some(_) => tab.announce(format!(
            "a file chooser opened: answer it with `tabwire upload chooser PATH{}`",
            if opened.mode == "selectMultiple" { "..." } else { "" }
        )),
        None => tab.announce(no_input()),
    }
    let frame = Frame { tab: tab.clone(), id: opened.frame_id };
    wasm_bindgen_futures::spawn_local(async move {
        let kept = async {
            let input = frame.element_of_node(opened.backend_node_id.ok_or_else(no_input)?).await?;
            // An input that was never put in the document may have nothing else to keep it alive.
            input.probe_document::<()>("keepInput", [input.id.number]).await?;
            Ok(input)
        };
        let input = kept.await.map(|input: Element| (input.frame.id, input.id));
        // Another may have opened meanwhile, and its files must not go to this input.
        if frame.tab.state().files.chooser.opened == number {
            frame.tab.update(|state| state.files.chooser.input = Some(input));
        }
    });
}

fn none_open() -> Error {
    let hint = "Give the input, the button or the drop zone as the target.";
    Error::new(Code::WrongKind, "no file chooser is open", hint)
}

/// A chooser is answered once.
pub fn close(tab: &Tab) {
    tab.update(|state| state.files.chooser.input = Some(Err(none_open())));
}

/// The input of the chooser that the page opened last.
pub async fn last_input(tab: &Rc<Tab>) -> Result<Element> {
    if tab.state().files.chooser.opened == 0 {
        return Err(none_open());
    }
    let (frame, id) = tab.until(|state| state.files.chooser.input.clone()).await??;
    let frame = Frame { tab: tab.clone(), id: frame };
    let is_there = tab.state().frames.get(&frame.id).is_some();
    if is_there && frame.document().await? == id.document {
        Ok(Element { frame, id })
    } else {
        Err(none_open())
    }
}
