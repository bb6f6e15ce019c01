//! Decides whether an element is ready for the pointer, and where the pointer must go.

use super::Subject;
use crate::context::Context;
use crate::frame::Element;
use serde::Deserialize;
use tabwire_protocol::{Code, Error, Point, Result, text};

/// A place where the pointer reaches an element.
pub struct Aim {
    /// In the tab's viewport.
    pub point: Point,
    /// The `<iframe>`s that the pointer passes into, innermost first.
    pub frames: Vec<Element>,
    /// Whether the pointer is now on another item of the element's list.
    pub leaves_item: bool,
}

#[derive(Deserialize)]
struct Facts {
    shown: bool,
    disabled: bool,
    scrolled: bool,
    #[serde(default)]
    moving: bool,
    #[serde(default, rename = "leavesItem")]
    leaves_item: bool,
    point: Option<Point>,
    cover: Option<Cover>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cover {
    tag: String,
    id: String,
    class_name: String,
    text: String,
}

pub enum NotReady {
    Hidden,
    Disabled,
    ReadOnly,
    Moving,
    OutOfReach,
    CoveredBy(Cover),
}

impl NotReady {
    pub fn error(self, subject: &Subject) -> Error {
        let look = "Run `tabwire snapshot` to see what the page wants first.";
        let (reason, hint) = match self {
            Self::Hidden => ("is not visible".into(), "Open or hover over what holds it."),
            Self::Disabled => ("is disabled".into(), look),
            Self::ReadOnly => ("is read-only".into(), "Click it, in case it opens a picker."),
            Self::Moving => ("keeps moving".into(), "Try again when the page has settled."),
            Self::OutOfReach => ("cannot be scrolled on screen".into(), look),
            Self::CoveredBy(cover) => {
                (format!("is covered by {}", cover.name()), "Close that first.")
            }
        };
        Error::new(Code::NotActionable, format!("{} {reason}", subject.name), hint)
    }
}

impl Cover {
    fn name(&self) -> String {
        let mark = match self.class_name.split_whitespace().next() {
            _ if !self.id.is_empty() => format!("#{}", self.id),
            Some(class) => format!(".{class}"),
            None => String::new(),
        };
        let name = text::inline(&format!("{}{mark}", self.tag), 60);
        match text::inline(&self.text, 80) {
            words if words.is_empty() => name,
            words => format!("{name} \"{words}\""),
        }
    }
}

impl Facts {
    fn into_point(self) -> Result<Point, NotReady> {
        match self {
            Self { shown: false, .. } => Err(NotReady::Hidden),
            Self { moving: true, .. } => Err(NotReady::Moving),
            Self { point: Some(point), .. } => Ok(point),
            Self { cover: Some(cover), .. } => Err(NotReady::CoveredBy(cover)),
            Self { .. } => Err(NotReady::OutOfReach),
        }
    }
}

/// Aims at an element that is about to be used, so it must be enabled too.
pub async fn at_enabled(cx: &Context, subject: &Subject) -> Result<Aim> {
    find(cx, subject, true).await
}

/// Aims at an element that is only pointed at.
pub async fn at(cx: &Context, subject: &Subject) -> Result<Aim> {
    find(cx, subject, false).await
}

pub(super) async fn find(cx: &Context, subject: &Subject, must_be_enabled: bool) -> Result<Aim> {
    let mut aim = once(cx, &subject.element, must_be_enabled, false).await?;
    // An element can be on screen in its frame while the frame is not on screen in the page.
    if matches!(aim, Err(NotReady::OutOfReach | NotReady::CoveredBy(_)))
        && subject.element.frame.parent().is_some()
    {
        aim = once(cx, &subject.element, must_be_enabled, true).await?;
    }
    aim.map_err(|reason| reason.error(subject))
}

async fn once(
    cx: &Context,
    element: &Element,
    must_be_enabled: bool,
    centre: bool,
) -> Result<Result<Aim, NotReady>> {
    let facts: Facts = element.probe("aim", [centre]).await?;
    if facts.shown && facts.disabled && must_be_enabled {
        return Ok(Err(NotReady::Disabled));
    }
    let tab = cx.chosen_tab()?;
    tab.update(|state| state.scrolled_to_act |= facts.scrolled && must_be_enabled);
    if facts.scrolled && tab.state().frames.targets().len() > 1 {
        // Chrome picks the process for a click by what was last drawn, and a scroll reaches other
        // processes' frames late.
        for _ in 0..2 {
            tab.main_frame().probe::<()>("drawn", ()).await?;
        }
    }
    let leaves_item = facts.leaves_item;
    let (mut point, mut frames) = (facts.into_point(), Vec::new());
    let mut frame = element.frame.clone();
    while let (Ok(inner), Some(owner)) = (&point, frame.owner().await?) {
        point = owner.probe::<Facts>("aimThrough", [inner]).await?.into_point();
        frame = owner.frame.clone();
        frames.push(owner);
    }
    Ok(point.map(|point| Aim { point, frames, leaves_item }))
}

/// Checks that a point which the agent gave is on screen. Chrome would drop the input silently.
pub async fn on_screen(cx: &Context, point: Point) -> Result<Point> {
    let size: Point = cx.tab().await?.main_frame().probe("viewportSize", ()).await?;
    if (0.0..size.x).contains(&point.x) && (0.0..size.y).contains(&point.y) {
        return Ok(point);
    }
    let message = format!("{point} is outside the viewport, which is {}x{}", size.x, size.y);
    Err(Error::new(Code::NotActionable, message, "Scroll first, or use a ref."))
}
