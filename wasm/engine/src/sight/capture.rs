//! Reads frames into trees: one call to each frame, all at once.

use super::native;
use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::grants;
use futures_util::future::{join, join_all};
use serde::Serialize;
use tabwire_model::{DocumentId, Embedded, Tree, Unread};
use tabwire_protocol::{Code, Level, Result};

/// The facts that are reported only when asked for.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Wanted {
    pub urls: bool,
    /// Honoured only in frames that have a `full` grant.
    pub reveal: bool,
}

/// The tree of every frame in the session's scope. This is not a look, and gives no refs.
pub async fn capture(cx: &Context) -> Result<Tree> {
    capture_with(cx, Wanted::default()).await
}

pub(super) async fn capture_with(cx: &Context, wanted: Wanted) -> Result<Tree> {
    every_frame(cx, wanted, read).await
}

/// As [`capture_with`], from Chrome's own tree, in which `root` is to be found.
pub(super) async fn capture_native(
    cx: &Context,
    wanted: Wanted,
    root: Option<&Element>,
) -> Result<Tree> {
    let read =
        async |frame: &Frame, wanted| native::read(frame, &read(frame, wanted).await?, root).await;
    every_frame(cx, wanted, read).await
}

async fn every_frame(
    cx: &Context,
    wanted: Wanted,
    read: impl AsyncFn(&Frame, Wanted) -> Result<Tree>,
) -> Result<Tree> {
    let frames = cx.frames().await?;
    let (top, inner) = frames.split_first().expect("the scope is a frame");
    grants::require(cx, top, if wanted.reveal { Level::Full } else { Level::Read }).await?;
    let inner =
        inner.iter().filter(|frame| frame.parent().is_some_and(|parent| cx.may_read(&parent)));
    let (tree, inner) =
        join(read(top, wanted), join_all(inner.map(|frame| embed(cx, frame, wanted, &read)))).await;
    Ok(tree?.with_frames(inner.into_iter().flatten().collect()))
}

/// `None` for a frame whose place in its parent cannot be found.
async fn embed(
    cx: &Context,
    frame: &Frame,
    wanted: Wanted,
    read: &impl AsyncFn(&Frame, Wanted) -> Result<Tree>,
) -> Option<Embedded> {
    let content = async {
        if !cx.may_read(frame) {
            return Err(Unread::NotGranted);
        }
        let reveal = wanted.reveal && grants::allows(cx, frame, Level::Full);
        frame.unless_stuck(read(frame, Wanted { reveal, ..wanted })).await.map_err(|error| {
            if error.code == Code::Timeout { Unread::NotAnswering } else { Unread::Unavailable }
        })
    };
    let (owner, content) = join(frame.parent()?.unless_stuck(frame.owner()), content).await;
    Some(Embedded { owner: owner.ok()??.id, content })
}

/// The tree of one frame, without the frames inside it.
pub(super) async fn read(frame: &Frame, wanted: Wanted) -> Result<Tree> {
    let document = frame.document().await?;
    let report = frame.probe_text("pageFacts", [wanted]).await?;
    // The numbers in the report mean nothing in another document.
    if frame.document().await? != document {
        return Err(crate::failure::page_changed());
    }
    Ok(tree_of(frame, document, &report).await)
}

/// The tree of one element, without layout. It is empty if the element has left the page.
pub(super) async fn read_part(root: &Element) -> Result<Tree> {
    let report = root.frame.probe_text("partFacts", [root.id.number]).await?;
    Ok(tree_of(&root.frame, root.id.document, &report).await)
}

async fn tree_of(frame: &Frame, document: DocumentId, report: &str) -> Tree {
    let mut tree = Tree::from_facts(document, report);
    Box::pin(native::fill_in(frame, &mut tree)).await;
    tree
}
