//! Where elements are in the tab's viewport.

use crate::frame::{Element, Frame};
use serde::Deserialize;
use tabwire_protocol::commands::inspecting::Rect;
use tabwire_protocol::{Code, Error, Point, Result, Target};

/// `None` if the element is hidden.
pub async fn box_of(element: &Element) -> Result<Option<Rect>> {
    let Some(own) = element.probe("shownBox", ()).await? else { return Ok(None) };
    Ok(Some(Placement::of(&element.frame).await?.apply(own)))
}

/// The box of an element that must have one.
pub async fn shown_box(element: &Element, target: &Target) -> Result<Rect> {
    box_of(element).await?.ok_or_else(|| {
        let hint = "Run `tabwire snapshot` to see what is shown.";
        Error::new(Code::NotActionable, format!("{target} is hidden, so it has no box"), hint)
    })
}

/// What the panes and frames around an element leave of its box, `whole`.
pub async fn unclipped_part(element: &Element, whole: Rect) -> Result<Rect> {
    let (mut part, mut next) = (whole, Some(element.clone()));
    while let Some(element) = next {
        if let Some(own) = element.probe("unclippedBox", ()).await? {
            part = part.overlap(Placement::of(&element.frame).await?.apply(own)).unwrap_or(part);
        }
        next = element.frame.owner().await?;
    }
    Ok(part)
}

/// How a frame's pixels map to the tab's.
#[derive(Clone, Copy, Deserialize)]
pub struct Placement {
    x: f64,
    y: f64,
    across: f64,
    down: f64,
}

impl Placement {
    pub async fn of(frame: &Frame) -> Result<Self> {
        let mut whole = Self { x: 0.0, y: 0.0, across: 1.0, down: 1.0 };
        let mut next = frame.owner().await?;
        while let Some(owner) = next {
            let outer: Self = owner.probe("contentPlacement", ()).await?;
            let Rect { x, y, width: across, height: down } = outer.apply(Rect {
                x: whole.x,
                y: whole.y,
                width: whole.across,
                height: whole.down,
            });
            whole = Self { x, y, across, down };
            next = owner.frame.owner().await?;
        }
        Ok(whole)
    }

    /// Where a point of the tab is in the frame.
    pub fn undo(self, Point { x, y }: Point) -> Point {
        Point { x: (x - self.x) / self.across, y: (y - self.y) / self.down }
    }

    pub fn apply(self, Rect { x, y, width, height }: Rect) -> Rect {
        let (x, y) = (self.x + x * self.across, self.y + y * self.down);
        Rect { x, y, width: width * self.across, height: height * self.down }
    }
}
