//! `click`, `dblclick` and `hover`.

use super::aim::{self, NotReady};
use super::guards::{Gesture, Guards, Landing, Report};
use super::mouse::Pointer;
use super::{Subject, despite_its_effect, perform, perform_on};
use crate::context::Context;
use crate::observe::Watch;
use crate::tab::Health;
use crate::tab_commands;
use futures_util::future::{try_join, try_join_all};
use tabwire_protocol::commands::pointer::{Button, Click, Dblclick, Hover};
use tabwire_protocol::keys::Modifiers;
use tabwire_protocol::{Code, Error, Handler, Observation, Point, Result, Spot, Target};

/// How a click is made.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Stroke {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE };

    fn verb(self) -> &'static str {
        match (self.button, self.count) {
            (Button::Right, _) => "right-clicked",
            (Button::Middle, _) => "middle-clicked",
            (Button::Left, 2) => "double-clicked",
            (Button::Left, _) => "clicked",
        }
    }
}

/// Clicks an element, or fails having changed nothing. Gives a caveat for the reply, or "".
pub async fn click(
    cx: &Context,
    watch: &Watch<'_>,
    subject: &Subject,
    stroke: Stroke,
) -> Result<&'static str> {
    let Subject { element, .. } = subject;
    let (aim, guards) = Guards::aim(cx, watch, subject, Gesture::Press).await?;
    let pointer = Pointer::new(&element.frame.tab, stroke.modifiers);
    let commitment = cx.commit();

    if aim.leaves_item {
        // A list that opens under a resting pointer takes its first move, wherever that leads, as
        // choosing the item that it rested on.
        let resting = element.frame.tab.state().devices.pointer;
        pointer.move_to(resting).await?;
    }
    // Alone, a move waits for the next frame; a press that follows it takes it along at once.
    let (_moved, pressed) = (pointer.move_to(aim.point), pointer.press(stroke.button, 1));
    let mut report = match despite_its_effect(pressed.await)? {
        Some(_) => despite_its_effect(guards.after_press().await)?,
        None => None,
    };
    if let Some(Report { moved, .. }) = &report {
        // A press takes the focus from a field, whose message may then push the button away.
        pointer.place(Point { x: aim.point.x + moved.x, y: aim.point.y + moved.y });
    }
    let mut released = pointer.release(stroke.button, 1);
    for count in 2..=stroke.count {
        drop(pointer.press(stroke.button, count));
        released = pointer.release(stroke.button, count);
    }
    if despite_its_effect(released.await)?.is_some() {
        report = despite_its_effect(watch.unless_leaving(guards.disarm()).await)?.or(report);
    }
    match report {
        Some(Report { landing: Landing::Missed, .. }) => {
            cx.take_back(commitment);
            Err(NotReady::Moving.error(subject))
        }
        Some(Report { landing: Landing::Unseen, .. }) => Ok(UNSEEN),
        // A pop-up may have closed on the press, or been closed before it.
        None if element.frame.tab.state().health == Health::Closed => Ok(UNSEEN),
        Some(Report { landing: Landing::Slipped, .. }) if stroke.count == 1 => {
            Ok(" (unverified: it moved from under the pointer before the release)")
        }
        Some(Report { new_tab: Some(url), .. }) => {
            crate::popups::open_link(cx, &element.frame, &url).await?;
            Ok("")
        }
        _ => Ok(""),
    }
}

pub const UNSEEN: &str = " (unverified: the page was not seen to receive it)";

impl Handler<Click> for Context {
    async fn handle(&self, command: Click) -> Result<Observation> {
        let Click { button, count, modifiers, .. } = command;
        let stroke = Stroke { button, count, modifiers: modifiers.unwrap_or_default() };
        match &command.target {
            Spot::Target(target) if command.new_tab => follow_in_new_tab(self, target).await,
            Spot::Target(target) => {
                perform_on(self, target, async |watch, subject| {
                    let caveat = click(self, watch, subject, stroke).await?;
                    Ok(format!("{} {}{caveat}", stroke.verb(), subject.name))
                })
                .await
            }
            Spot::Point(_) if command.new_tab => {
                Err(Error::new(Code::Usage, "--new-tab needs a link", "Give the link's ref."))
            }
            Spot::Point(point) => at_point(self, *point, Some(stroke)).await,
        }
    }
}

impl Handler<Dblclick> for Context {
    async fn handle(&self, command: Dblclick) -> Result<Observation> {
        self.handle(Click { count: 2, ..command.target.into() }).await
    }
}

impl Handler<Hover> for Context {
    async fn handle(&self, command: Hover) -> Result<Observation> {
        let target = match &command.target {
            Spot::Target(target) => target,
            Spot::Point(point) => return at_point(self, *point, None).await,
        };
        perform_on(self, target, async |watch, subject| {
            let element = &subject.element;
            let (aim, guards) = Guards::aim(self, watch, subject, Gesture::Hover).await?;
            watch.expect_a_late_answer();
            despite_its_effect(
                Pointer::new(&element.frame.tab, Modifiers::NONE).move_to(aim.point).await,
            )?;
            match despite_its_effect(guards.disarm().await)?.map(|report| report.landing) {
                Some(Landing::Missed) => Err(NotReady::Moving.error(subject)),
                Some(Landing::Unseen) => Ok(format!("hovered over {}{UNSEEN}", subject.name)),
                _ => Ok(format!("hovered over {}", subject.name)),
            }
        })
        .await
    }
}

/// Moves to a point, and clicks there if there is a stroke.
async fn at_point(cx: &Context, point: Point, stroke: Option<Stroke>) -> Result<Observation> {
    perform(cx, async |watch| {
        let (tab, point) = (cx.tab().await?, aim::on_screen(cx, point).await?);
        watch.look_at(&tab.main_frame(), None).await?;
        let pointer = Pointer::new(&tab, stroke.unwrap_or(Stroke::PLAIN).modifiers);
        cx.commit();
        let moved = pointer.move_to(point);
        let Some(stroke) = stroke else {
            return despite_its_effect(moved.await).map(|_| format!("hovered at {point}"));
        };
        let clicks = (1..=stroke.count).map(|count| {
            try_join(pointer.press(stroke.button, count), pointer.release(stroke.button, count))
        });
        despite_its_effect(try_join_all(clicks).await)?;
        Ok(format!("{} at {point}", stroke.verb()))
    })
    .await
}

async fn follow_in_new_tab(cx: &Context, target: &Target) -> Result<Observation> {
    let subject = cx.keep_trying(async || Subject::find(cx, target).await).await?;
    let url: Option<String> = subject.element.probe("linkOf", ()).await?;
    let url = url.ok_or_else(|| {
        let message = format!("{} is not a link", subject.name);
        Error::new(Code::WrongKind, message, "Click it without --new-tab.")
    })?;
    tab_commands::open_in_new(cx, Some(&url), tab_commands::Place::Tab).await
}
