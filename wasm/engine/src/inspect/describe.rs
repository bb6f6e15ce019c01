//! `describe`.

use super::get::own_facts;
use super::places::{self, Placement};
use crate::context::Context;
use crate::frame::Element;
use crate::{grants, sight, targets};
use tabwire_model::selectors::{self, PathStep};
use tabwire_protocol::commands::inspecting::{Describe, Description};
use tabwire_protocol::{Code, Error, Handler, Level, Point, Result, Spot, Target};

impl Handler<Describe> for Context {
    async fn handle(&self, command: Describe) -> Result<Description> {
        let element = match command.target {
            Spot::Target(target) => targets::one(self, &target).await?,
            Spot::Point(point) => element_at(self, point).await?,
        };
        let facts = own_facts(self, &element).await?;
        let path: Vec<PathStep> = element.probe("pathFacts", ()).await?;
        let candidates = selectors::candidates(
            &facts.attributes,
            sight::locate::locator_of(&element).await?,
            &path,
        );
        Ok(Description {
            line: sight::line(self, &element).await?,
            selector: first_unique(self, &element, candidates).await?,
            tag: facts.tag,
            bounds: places::box_of(&element).await?,
            frame: element.frame.parent().map(|_| element.frame.url()),
            attributes: facts.attributes,
        })
    }
}

/// Tries each with the resolver that will later be given it. The last is numbered if it must be.
async fn first_unique(
    cx: &Context,
    element: &Element,
    candidates: Vec<Target>,
) -> Result<Option<String>> {
    let mut numbered = None;
    for target in candidates {
        let matches = targets::all(cx, &target).await?;
        match matches.iter().position(|found| found.element.id == element.id) {
            Some(_) if matches.len() == 1 => return Ok(Some(target.to_string())),
            Some(index) => numbered = Some(target.nth(index as i32).to_string()),
            None => {}
        }
    }
    Ok(numbered)
}

async fn element_at(cx: &Context, point: Point) -> Result<Element> {
    let mut frame = cx.tab().await?.main_frame();
    loop {
        let inside = Placement::of(&frame).await?.undo(point);
        let number = frame.probe::<Option<u32>>("numberAt", [inside]).await?.ok_or_else(|| {
            let hint = "Give a point in the viewport, as `tabwire screenshot` shows it.";
            Error::new(Code::NotFound, format!("there is no element at {point}"), hint)
        })?;
        let element = frame.element(number).await?;
        match element.content_frame().await? {
            Some(inner) => frame = inner,
            None => return Ok(element),
        }
        grants::require(cx, &frame, Level::Read).await?;
    }
}
