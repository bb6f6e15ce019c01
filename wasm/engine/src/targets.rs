//! The one resolver from a target to elements, through shadow roots and frames.

use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::{grants, sight};
use futures_util::future::join_all;
use serde::Deserialize;
use tabwire_protocol::{Code, Error, Result, Target};

/// How many candidates the error for an ambiguous target lists.
const LISTED: usize = 8;

pub struct Match {
    pub element: Element,
    /// Whether it takes up room on the page.
    pub shown: bool,
}

/// Everything that `target` names now.
pub async fn all(cx: &Context, target: &Target) -> Result<Vec<Match>> {
    if let Target::Ref(reference) = target {
        return Ok(vec![Match { element: sight::resolve_ref(cx, *reference).await?, shown: true }]);
    }
    let mut frames = cx.frames().await?;
    frames.retain(|frame| cx.may_read(frame));
    let searches = frames.iter().map(|frame| frame.unless_stuck(search(frame, target)));
    let mut searched = join_all(searches).await.into_iter();
    let mut matches = searched.next().transpose()?.unwrap_or_default();
    // An inner frame that cannot be read holds nothing that could be used.
    matches.extend(searched.flatten().flatten());
    Ok(matches)
}

/// The one element that `target` names now. Hidden twins do not make a target ambiguous.
pub async fn one(cx: &Context, target: &Target) -> Result<Element> {
    let mut matches = all(cx, target).await?;
    if matches.iter().any(|found| found.shown) {
        matches.retain(|found| found.shown);
    }
    let mut elements: Vec<_> = matches.into_iter().map(|found| found.element).collect();
    if elements.len() > 1 {
        return Err(ambiguous(cx, target, &elements).await?);
    }
    let element = elements.pop().ok_or_else(|| {
        let hint = "Run `tabwire snapshot -i` and use a ref from it.";
        Error::new(Code::NotFound, format!("nothing matches {target}"), hint)
    })?;
    grants::require(cx, &element.frame, cx.behaviour.needs).await?;
    Ok(element)
}

async fn search(frame: &Frame, target: &Target) -> Result<Vec<Match>> {
    #[derive(Deserialize)]
    struct Found {
        number: u32,
        shown: bool,
    }
    let base = frame.element(0).await?;
    let found: Option<Vec<Found>> = frame.probe("query", [target]).await?;
    let found = found.ok_or_else(|| {
        let hint = "Give a ref such as @e5, a CSS selector, or XPath that starts with //.";
        Error::new(Code::InvalidSelector, format!("{target} is not a valid selector"), hint)
    })?;
    let matched = |Found { number, shown }| Match { element: base.sibling(number), shown };
    Ok(found.into_iter().map(matched).collect())
}

async fn ambiguous(cx: &Context, target: &Target, elements: &[Element]) -> Result<Error> {
    let mut message = format!("{target} matches {} elements:", elements.len());
    for line in sight::lines(cx, &elements[..elements.len().min(LISTED)]).await? {
        message += &format!("\n- {line}");
    }
    if elements.len() > LISTED {
        message += &format!("\n… and {} more", elements.len() - LISTED);
    }
    Ok(Error::new(Code::Ambiguous, message, "Use one of these refs, or a narrower target."))
}
