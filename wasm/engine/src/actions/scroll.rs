//! `scroll` and `scrollintoview`.

use super::aim::NotReady;
use super::{perform, perform_on};
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use crate::sight;
use serde::Deserialize;
use tabwire_protocol::commands::pointer::{Direction, Scroll, Scrollintoview};
use tabwire_protocol::{Handler, Observation, Result};

/// Further than any page goes.
const ALL_THE_WAY: f64 = 1e9;
/// A little of the last screen stays, so that nothing falls between two.
const MOST_OF_A_SCREEN: f64 = 0.85;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Scrolled {
    is_page: bool,
    moved: i64,
    at: i64,
    end: i64,
}

impl Handler<Scroll> for Context {
    async fn handle(&self, command: Scroll) -> Result<Observation> {
        let sideways = [is_sideways(command.direction)];
        let Some(target) = &command.selector else {
            return perform(self, async |watch| {
                let frame = self.tab().await?.scope();
                let pane = frame.element(frame.probe("mainPane", sideways).await?).await?;
                scroll(self, watch, &pane, &command).await
            })
            .await;
        };
        perform_on(self, target, async |watch, subject| {
            let pane = match subject.element.content_frame().await? {
                Some(frame) => frame.element(frame.probe("mainPane", sideways).await?).await?,
                None => subject.element.sibling(subject.element.probe("paneOf", sideways).await?),
            };
            scroll(self, watch, &pane, &command).await
        })
        .await
    }
}

fn is_sideways(direction: Direction) -> bool {
    matches!(direction, Direction::Left | Direction::Right)
}

async fn scroll(
    cx: &Context,
    watch: &Watch<'_>,
    pane: &Element,
    command: &Scroll,
) -> Result<String> {
    use Direction::*;
    let direction = command.direction;
    let (sign, way, edge) = match direction {
        Up | Top => (-1.0, "up", "top"),
        Down | Bottom => (1.0, "down", "bottom"),
        Left => (-1.0, "left", "left edge"),
        Right => (1.0, "right", "right edge"),
    };
    let (pixels, screens) = match (direction, command.pixels) {
        (Top | Bottom, _) => (ALL_THE_WAY, 0.0),
        (_, Some(pixels)) => (f64::from(pixels), 0.0),
        (_, None) => (0.0, MOST_OF_A_SCREEN),
    };
    watch.look_at(&pane.frame, None).await?;
    cx.commit();
    let how = (is_sideways(direction), sign * pixels, sign * screens);
    let Scrolled { is_page, moved, at, end } = pane.probe("scrollPane", how).await?;
    let what = if is_page { "the page".to_owned() } else { sight::line(cx, pane).await? };
    let left = if sign > 0.0 { end - at } else { at };
    Ok(match (moved.abs(), left) {
        (0, _) => format!("{what} did not move: it is at the {edge}"),
        (moved, ..=1) => format!("scrolled {what} {way} {moved}px, to the {edge}"),
        (moved, left) => format!("scrolled {what} {way} {moved}px, {left}px from the {edge}"),
    })
}

impl Handler<Scrollintoview> for Context {
    async fn handle(&self, command: Scrollintoview) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            watch.look_at(&subject.element.frame, None).await?;
            if !subject.element.probe("bringOnScreen", ()).await? {
                return Err(NotReady::Hidden.error(subject));
            }
            Ok(format!("scrolled to {}", subject.name))
        })
        .await
    }
}
