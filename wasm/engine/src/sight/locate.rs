//! Elements that are named by what the page model knows of them.

use super::capture::{Wanted, read};
use super::{capture, with_viewer};
use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::inspect::places;
use crate::targets::Match;
use futures_util::future::join_all;
use std::collections::hash_map::{Entry, HashMap};
use tabwire_model::{Bounds, Located, Place, Role, States};
use tabwire_protocol::commands::inspecting::Rect;
use tabwire_protocol::{Code, Error, Ref, Result, Target, Wording};

pub async fn by_role(cx: &Context, role: &str, name: Option<&Wording>) -> Result<Vec<Match>> {
    let role = Role::named(role).filter(|role| *role != Role::Text).ok_or_else(|| {
        let hint = "Use a role as `tabwire snapshot` prints it, such as button, link or textbox.";
        Error::new(Code::Usage, format!("{role:?} is not an element's role"), hint)
    })?;
    matches(cx, capture(cx).await?.by_role(role, name)).await
}

pub async fn by_label(cx: &Context, label: &Wording) -> Result<Vec<Match>> {
    matches(cx, capture(cx).await?.by_label(label)).await
}

async fn matches(cx: &Context, located: Vec<Located<'_>>) -> Result<Vec<Match>> {
    let tab = cx.chosen_tab()?;
    let (mut matches, mut frames) = (Vec::new(), HashMap::new());
    for (node, whole) in located {
        let Some(id) = node.element() else { continue };
        let frame = match frames.entry(id.document) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Frame::showing(&tab, id.document).await.ok_or_else(page_changed)?)
            }
        };
        // A dialog's Save button beats the one behind it.
        let shown = !node.is(States::VEILED);
        matches.push(Match { element: Element { frame: frame.clone(), id }, shown, whole });
    }
    Ok(matches)
}

/// The element's role and name as a locator, if it has a short name.
pub async fn locator_of(element: &Element) -> Result<Option<Target>> {
    let tree = read(&element.frame, Wanted::default()).await?;
    let node = tree.find(element.id).filter(|node| (1..=80).contains(&node.name().len()));
    Ok(node.map(|node| Target::Role {
        role: node.role().to_string(),
        name: Some(Wording::new(node.name(), true)),
    }))
}

/// A control that can be seen in the viewport.
pub struct Seen {
    pub reference: Ref,
    pub line: String,
    pub place: Rect,
}

/// Gives refs to the first `most` controls that are on screen and in `area`.
pub async fn on_screen(cx: &Context, area: Rect, most: usize) -> Result<Vec<Seen>> {
    let (tree, tab) = (capture(cx).await?, cx.chosen_tab()?);
    let main = tab.main_frame().document().await?;
    let usable = tree.nodes().filter(|node| {
        node.is_control() && node.place() == Place::OnScreen && !node.is(States::VEILED)
    });
    let placed = usable.map(async |node| {
        let (id, Bounds { x, y, width, height }) = (node.element()?, node.bounds()?);
        let place = if id.document == main {
            Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
        } else {
            // The tree's boxes leave out a frame's border, padding and scale.
            let element = Element { frame: Frame::showing(&tab, id.document).await?, id };
            places::box_of(&element).await.ok()??
        };
        place.overlap(area).map(|_| (node, place))
    });
    let placed = join_all(placed).await.into_iter().flatten().take(most);
    Ok(with_viewer(cx, &tab, |viewer| {
        let seen =
            |(node, place)| Seen { line: viewer.line(node), reference: viewer.show(node), place };
        placed.map(seen).collect()
    }))
}
