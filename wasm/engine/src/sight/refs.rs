//! From a ref to its element, and from an element to its line.

use super::capture::{Wanted, read, read_part};
use super::with_viewer;
use crate::clock::Instant;
use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::grants;
use std::collections::hash_map::{Entry, HashMap};
use tabwire_model::{ElementId, Known, Likeness, Meaning, NoSuchRef, Tree};
use tabwire_protocol::{Code, Error, Level, Millis, Ref, Result};

/// How long after its check an element's line is taken on trust.
const FRESH: Millis = Millis(100);
const LOOK_AGAIN: &str = "Run `tabwire snapshot` and use a ref from it.";

/// The line of an element that was found to mean what its ref says.
pub(super) struct Checked {
    element: ElementId,
    line: String,
    until: Instant,
}

/// The element that `reference` names. For a command that changes something, it must also still
/// mean what it did when the agent saw it.
pub async fn resolve_ref(cx: &Context, reference: Ref) -> Result<Element> {
    let known = cx.session.sight.borrow().refs.get(reference).cloned();
    let known = known.map_err(|why| match why {
        NoSuchRef::NeverGiven => {
            Error::new(Code::UnknownRef, format!("unknown ref {reference}"), LOOK_AGAIN)
        }
        NoSuchRef::Forgotten => left_behind(reference),
    })?;
    let element = locate(cx, reference, &known).await?;
    let Some(meaning) = &known.meaning else {
        return if is_attached(&element).await? {
            Ok(element)
        } else {
            Err(removed(reference, "its element"))
        };
    };
    if cx.behaviour.changes {
        if let Some((likeness, now)) = check_nearby(&element, meaning).await? {
            accept(cx, reference, &element, meaning, (likeness, &now));
            return Ok(element);
        }
    } else if is_attached(&element).await? {
        return Ok(element);
    }
    Box::pin(check_in_page(cx, reference, element, meaning)).await
}

async fn locate(cx: &Context, reference: Ref, known: &Known) -> Result<Element> {
    let tab = cx.tab().await?;
    if known.tab != tab.id {
        let message =
            format!("ref {reference} is in tab {}, and this command is for {}", known.tab, tab.id);
        return Err(Error::new(
            Code::StaleRef,
            message,
            format!("Add `--tab {0}`, or run `tabwire tab {0}`.", known.tab),
        ));
    }
    let frame =
        Frame::showing(&tab, known.element.document).await.ok_or_else(|| left_behind(reference))?;
    grants::require(cx, &frame, Level::Read).await?;
    Ok(Element { frame, id: known.element })
}

fn left_behind(reference: Ref) -> Error {
    let message =
        format!("ref {reference} is stale: the page has navigated or changed since it was given");
    Error::new(Code::StaleRef, message, LOOK_AGAIN)
}

fn removed(reference: Ref, what: impl std::fmt::Display) -> Error {
    let message = format!(
        "ref {reference} is stale: {what} was removed or replaced, and no one element is its equal"
    );
    Error::new(Code::StaleRef, message, LOOK_AGAIN)
}

async fn is_attached(element: &Element) -> Result<bool> {
    element.probe_document("isAttached", [element.id.number]).await
}

/// Reads only the element and the text that goes with it, so that this takes no longer on a large
/// page than on a small one. `None` if that is not enough to say that it means the same.
async fn check_nearby(element: &Element, meaning: &Meaning) -> Result<Option<(Likeness, Meaning)>> {
    let part = read_part(&element.sibling(meaning.scope(element.id).number)).await?;
    let judged =
        part.find(element.id).map(|node| (meaning.likeness(node), meaning.refreshed(node)));
    Ok(judged.filter(|(likeness, _)| *likeness != Likeness::Different))
}

fn accept(
    cx: &Context,
    reference: Ref,
    element: &Element,
    was: &Meaning,
    (likeness, now): (Likeness, &Meaning),
) {
    if likeness == Likeness::Drifted {
        cx.note(format!("{reference} has changed a little: it was {was}, and is now {now}"));
    }
    let checked =
        Checked { element: element.id, line: now.line(reference), until: Instant::after(FRESH) };
    cx.session.sight.borrow_mut().just_checked = Some(checked);
}

async fn check_in_page(
    cx: &Context,
    reference: Ref,
    element: Element,
    meaning: &Meaning,
) -> Result<Element> {
    let tree = read(&element.frame, Wanted::default()).await?;
    if let Some(node) = tree.find(element.id) {
        let likeness = meaning.likeness(node);
        if likeness == Likeness::Different && cx.behaviour.changes {
            let now = with_viewer(cx, &element.frame.tab, |viewer| {
                viewer.line_instead_of(reference, node)
            });
            let message = format!(
                "ref {reference} now means something else: it was {meaning}, and is now {now}"
            );
            return Err(Error::new(
                Code::StaleRef,
                message,
                "Nothing was done. If that is what you want, use its new ref.",
            ));
        }
        accept(cx, reference, &element, meaning, (likeness, &meaning.refreshed(node)));
        return Ok(element);
    }
    if is_attached(&element).await? {
        // It is hidden. An action waits for it to show, and it is checked then.
        accept(cx, reference, &element, meaning, (Likeness::Same, meaning));
        return Ok(element);
    }
    let equal = meaning.only_match(&tree, element.id).ok_or_else(|| removed(reference, meaning))?;
    let element = element.sibling(equal.element().map_or(0, |id| id.number));
    cx.session.sight.borrow_mut().refs.follow(reference, equal);
    cx.note(format!(
        "the page replaced {reference} with an equal element, which the ref now follows"
    ));
    accept(cx, reference, &element, meaning, (meaning.likeness(equal), &Meaning::of(equal)));
    Ok(element)
}

/// The element in one line with its ref, and with no value or state: `button "Save" [ref=e4]`.
pub async fn line(cx: &Context, element: &Element) -> Result<String> {
    let checked = cx.session.sight.borrow_mut().just_checked.take();
    if let Some(checked) =
        checked.filter(|checked| checked.element == element.id && !checked.until.has_passed())
    {
        return Ok(checked.line);
    }
    let known = with_viewer(cx, &element.frame.tab, |viewer| {
        let reference = viewer.refs.of(element.id)?;
        Some((reference, viewer.refs.get(reference).ok()?.meaning.clone()?))
    });
    if let Some((reference, meaning)) = known
        && let Some((_, now)) = check_nearby(element, &meaning).await?
    {
        return Ok(now.line(reference));
    }
    Ok(Box::pin(lines(cx, std::slice::from_ref(element))).await?.concat())
}

/// As [`line`] for each. Their frames are read whole, so that twins can be told apart.
pub async fn lines(cx: &Context, elements: &[Element]) -> Result<Vec<String>> {
    let mut trees: HashMap<_, Tree> = HashMap::new();
    let mut lines = Vec::new();
    for element in elements {
        let tree = match trees.entry(element.id.document) {
            Entry::Occupied(read) => read.into_mut(),
            Entry::Vacant(unread) => unread.insert(read(&element.frame, Wanted::default()).await?),
        };
        lines.push(with_viewer(cx, &element.frame.tab, |viewer| viewer.line_of(tree, element.id)));
    }
    Ok(lines)
}
