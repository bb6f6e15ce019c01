//! Reads frames into trees: one call to each frame that is shown.

use super::native;
use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::grants;
use futures_util::future::join_all;
use serde::Serialize;
use tabwire_model::{DocumentId, ElementId, Embedded, Tree, Unread};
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

/// Goes down one level of frames at a time, since many frames are hidden and only a parent's tree
/// can say which. The frames of a level are read at once.
async fn every_frame(
    cx: &Context,
    wanted: Wanted,
    read: impl AsyncFn(&Frame, Wanted) -> Result<Tree>,
) -> Result<Tree> {
    let top = cx.tab().await?.scope();
    grants::require(cx, &top, if wanted.reveal { Level::Full } else { Level::Read }).await?;
    let tree = read(&top, wanted).await?;
    let mut level = shown_frames(&top, &tree).await;
    let mut embedded = Vec::new();
    while !level.is_empty() {
        let reads = level.iter().map(async |(frame, owner)| {
            let content = read_inner(cx, frame, wanted, &read).await;
            let below = match &content {
                Ok(tree) => shown_frames(frame, tree).await,
                Err(_) => Vec::new(),
            };
            (Embedded { owner: *owner, content }, below)
        });
        let (found, below): (Vec<_>, Vec<_>) = join_all(reads).await.into_iter().unzip();
        embedded.extend(found);
        level = below.concat();
    }
    Ok(tree.with_frames(embedded))
}

/// The frames that `tree` shows, each with its element there.
async fn shown_frames(parent: &Frame, tree: &Tree) -> Vec<(Frame, ElementId)> {
    let shown = async |frame: Frame| {
        let owner = parent.unless_stuck(frame.owner()).await.ok()??.id;
        tree.find(owner)?.may_hold_frame().then_some((frame, owner))
    };
    join_all(parent.children().into_iter().map(shown)).await.into_iter().flatten().collect()
}

async fn read_inner(
    cx: &Context,
    frame: &Frame,
    wanted: Wanted,
    read: &impl AsyncFn(&Frame, Wanted) -> Result<Tree>,
) -> Result<Tree, Unread> {
    if frame
        .tab
        .state()
        .frames
        .get(&frame.id)
        .is_some_and(|record| record.unreachable_url.is_some())
    {
        return Err(Unread::Unavailable);
    }
    if !cx.may_read(frame) {
        return Err(Unread::NotGranted);
    }
    let reveal = wanted.reveal && grants::allows(cx, frame, Level::Full);
    frame.unless_stuck(read(frame, Wanted { reveal, ..wanted })).await.map_err(|error| {
        if error.code == Code::Timeout { Unread::NotAnswering } else { Unread::Unavailable }
    })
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
