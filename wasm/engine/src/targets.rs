//! The one resolver from a target to elements, through shadow roots and frames.

use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::sight::{self, locate};
use crate::{flows, grants};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use tabwire_protocol::{Code, Error, Result, Target, Wording, selector};

/// How many candidates the error for an ambiguous target lists.
const LISTED: usize = 8;

pub struct Match {
    pub element: Element,
    /// Whether it takes up room on the page.
    pub shown: bool,
    /// False if a locator's text is only part of the element's.
    pub whole: bool,
}

/// What the probe can look for by itself.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Search<'a> {
    Css(Vec<Vec<selector::Step>>),
    XPath(&'a str),
    Text(&'a Wording),
    Attribute(&'a str, &'a Wording),
}

/// Everything that `target` names now: in order within a frame, and parents before their frames.
pub async fn all(cx: &Context, target: &Target) -> Result<Vec<Match>> {
    let search = match target {
        Target::Ref(reference) => {
            let element = sight::resolve_ref(cx, *reference).await?;
            flows::found(cx, target, &element).await;
            return Ok(vec![Match { element, shown: true, whole: true }]);
        }
        Target::Nth { of, index } => {
            let mut matches = Box::pin(all(cx, of)).await?.into_iter();
            let found = match usize::try_from(*index) {
                Ok(index) => matches.nth(index),
                Err(_) => matches.nth_back(index.unsigned_abs() as usize - 1),
            };
            return Ok(found.into_iter().collect());
        }
        Target::Near { of, text } => return Box::pin(near(cx, of, text)).await,
        Target::Within { outer, inner } => return Box::pin(within(cx, outer, inner)).await,
        Target::Role { role, name } => {
            return Box::pin(locate::by_role(cx, role, name.as_ref())).await;
        }
        Target::Label(label) => return Box::pin(locate::by_label(cx, label)).await,
        Target::Css(css) => Search::Css(selector::steps(css)),
        Target::XPath(path) => Search::XPath(path),
        Target::Text(wording) => Search::Text(wording),
        Target::Attribute { name, value } => Search::Attribute(name, value),
    };
    let mut frames = cx.frames().await?;
    frames.retain(|frame| cx.may_read(frame));
    let searches = frames.iter().map(|frame| frame.unless_stuck(search.run(frame, target)));
    let mut searched = join_all(searches).await.into_iter();
    let mut matches = searched.next().transpose()?.unwrap_or_default();
    // An inner frame that cannot be read holds nothing that could be used.
    matches.extend(searched.flatten().flatten());
    Ok(matches)
}

async fn near(cx: &Context, of: &Target, text: &Wording) -> Result<Vec<Match>> {
    let mut matches = all(cx, of).await?;
    let tree = sight::capture(cx).await?;
    let landmark = tabwire_model::Landmark::new(&tree, text);
    matches.retain(|found| tree.find(found.element.id).is_some_and(|node| landmark.is_near(node)));
    Ok(matches)
}

/// The matches of `inner` that are inside a match of `outer`, in its document or a frame below.
async fn within(cx: &Context, outer: &Target, inner: &Target) -> Result<Vec<Match>> {
    let containers = all(cx, outer).await?;
    let numbers_beside = |matches: &[Match], element: &Element| -> Vec<u32> {
        let ids = matches.iter().map(|found| found.element.id);
        ids.filter(|id| id.document == element.id.document).map(|id| id.number).collect()
    };
    let inside = async |element: &Element, candidates: Vec<u32>, or_self: bool| {
        let arguments = (candidates, numbers_beside(&containers, element), or_self);
        element.frame.probe::<HashSet<u32>>("thoseInside", arguments).await
    };
    let frame_is_inside = async |frame: &Frame| -> Result<bool> {
        let mut next = frame.owner().await?;
        while let Some(owner) = next {
            if !inside(&owner, vec![owner.id.number], true).await?.is_empty() {
                return Ok(true);
            }
            next = owner.frame.owner().await?;
        }
        Ok(false)
    };
    let mut matches = all(cx, inner).await?;
    let one_of_each: HashMap<_, _> =
        matches.iter().map(|found| (found.element.id.document, found.element.clone())).collect();
    for (document, element) in one_of_each {
        if !frame_is_inside(&element.frame).await? {
            let kept = inside(&element, numbers_beside(&matches, &element), false).await?;
            matches.retain(|m| {
                m.element.id.document != document || kept.contains(&m.element.id.number)
            });
        }
    }
    Ok(matches)
}

/// The one element that `target` names now. Hidden twins do not make a target ambiguous, and nor
/// does "Save draft" beside "Save".
pub async fn one(cx: &Context, target: &Target) -> Result<Element> {
    let mut matches = all(cx, target).await?;
    let best = matches.iter().map(|found| (found.shown, found.whole)).max();
    matches.retain(|found| Some((found.shown, found.whole)) == best);
    let mut elements: Vec<_> = matches.into_iter().map(|found| found.element).collect();
    if elements.len() > 1 {
        return Err(ambiguous(cx, target, &elements).await?);
    }
    let element = elements.pop().ok_or_else(|| {
        let hint = match target {
            Target::Css(word) if tabwire_model::Role::named(word).is_some() => {
                format!("That was read as a tag. For the role, write role={word}.")
            }
            _ => "Run `tabwire snapshot -i` and use a ref from it.".to_owned(),
        };
        Error::new(Code::NotFound, format!("nothing matches {target}"), hint)
    })?;
    grants::require(cx, &element.frame, cx.behaviour.needs).await?;
    if let Target::Css(_) = target {
        flows::found(cx, target, &element).await;
    }
    Ok(element)
}

impl Search<'_> {
    async fn run(&self, frame: &Frame, target: &Target) -> Result<Vec<Match>> {
        #[derive(Deserialize)]
        struct Found {
            number: u32,
            shown: bool,
            whole: bool,
        }
        let base = frame.element(0).await?;
        let found: Option<Vec<Found>> = frame.probe("query", [self]).await?;
        let found = found.ok_or_else(|| {
            let hint = "Give a ref such as @e5, CSS, XPath that starts with //, or a locator such \
                        as text=Save.";
            invalid_selector(&target.to_string(), hint)
        })?;
        let matched =
            |Found { number, shown, whole }| Match { element: base.sibling(number), shown, whole };
        Ok(found.into_iter().map(matched).collect())
    }
}

pub fn invalid_selector(text: &str, hint: &str) -> Error {
    let hint = if text.contains(":expr(") { selector::EXPR_HINT } else { hint };
    Error::new(Code::InvalidSelector, format!("{text} is not a valid selector"), hint)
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
