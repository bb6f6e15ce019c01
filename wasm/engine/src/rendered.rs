//! The page as it is drawn, with each frame's content in its place.

use crate::context::Context;
use crate::frame::{Element, Frame};
use futures_util::future::join_all;
use serde::Deserialize;
use std::collections::HashMap;
use tabwire_protocol::{Code, Result, Wording, text::inline};

/// Whether text that is being edited counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editing {
    Keep,
    Skip,
}

#[derive(Clone, Copy)]
enum Form {
    Text(Editing),
    Html,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Piece {
    Written(String),
    /// The number of an `<iframe>`.
    Frame(u32),
}

/// The text shown in `root`, or else in the whole scope, through frames and shadow roots.
pub async fn text(cx: &Context, root: Option<&Element>, editing: Editing) -> Result<String> {
    let frame = match root {
        Some(root) => root.frame.clone(),
        None => cx.tab().await?.scope(),
    };
    gather(cx, &frame, root, Form::Text(editing)).await
}

/// The parts of the scope's text in which `words` are likeliest to be. They are quick to find on a
/// page of any size, but the words may be elsewhere.
pub async fn around(cx: &Context, words: &str) -> Result<Vec<String>> {
    cx.tab().await?.scope().probe("textAround", [Wording::new(words, false)]).await
}

/// What `frame` shows, as HTML with no scripts, styles, fields or shadow roots.
pub async fn html(cx: &Context, frame: &Frame) -> Result<String> {
    gather(cx, frame, None, Form::Html).await
}

async fn gather(cx: &Context, frame: &Frame, root: Option<&Element>, form: Form) -> Result<String> {
    let pieces: Vec<Piece> = match (form, root) {
        (Form::Html, _) => frame.probe("renderedHtml", ()).await?,
        (Form::Text(editing), Some(root)) => {
            root.probe("renderedText", [editing == Editing::Skip]).await?
        }
        (Form::Text(editing), None) => {
            frame.probe("documentText", [editing == Editing::Skip]).await?
        }
    };
    let is_wanted = |owner: u32| pieces.iter().any(|p| matches!(p, Piece::Frame(n) if *n == owner));
    let inner = frame.children().into_iter().filter(|_| pieces.len() > 1).map(async |child| {
        let owner = child.owner().await.ok().flatten()?.id.number;
        is_wanted(owner).then_some(())?;
        Some((owner, inner_frame(cx, &child, Box::pin(gather(cx, &child, None, form))).await?))
    });
    let mut inner: HashMap<_, _> = join_all(inner).await.into_iter().flatten().collect();
    let parts = pieces.into_iter().filter_map(|piece| match piece {
        Piece::Written(text) => Some(text).filter(|text| !text.is_empty()),
        Piece::Frame(owner) => inner.remove(&owner).filter(|text| !text.is_empty()),
    });
    Ok(parts.collect::<Vec<_>>().join("\n"))
}

/// One frame that cannot be read must not fail the page, or pass for an empty one.
pub async fn inner_frame<T>(
    cx: &Context,
    frame: &Frame,
    read: impl Future<Output = Result<T>>,
) -> Option<T> {
    if !cx.may_read(frame) {
        cx.note("a frame that this session may not read was left out");
        return None;
    }
    let read = frame.unless_stuck(read).await;
    read.inspect_err(|error| {
        let why = if error.code == Code::PageChanged { "it is loading" } else { &error.message };
        cx.note(format!("the frame at {} was left out: {why}", inline(&frame.url(), 120)));
    })
    .ok()
}
