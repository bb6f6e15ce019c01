//! `drag`, for widgets that follow the pointer and for HTML5 drag and drop.

use super::aim::{self, NotReady};
use super::guards::{Gesture, Guards, Landing};
use super::mouse::Pointer;
use super::{Subject, despite_its_effect, perform};
use crate::context::Context;
use crate::inspect::places::box_of;
use crate::observe::Watch;
use crate::tab::Tab;
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_protocol::commands::inspecting::Rect;
use tabwire_protocol::commands::pointer::{Button, Drag};
use tabwire_protocol::keys::Modifiers;
use tabwire_protocol::{Code, Error, Handler, Observation, Point, Result, Spot};

/// Widgets ignore a single jump: they wait for a threshold, and then track each move.
const STEPS: u8 = 8;
/// A sortable list only makes room once the pointer is past an item's middle. In pixels.
const FOLLOW_THROUGH: f64 = 3.0;

/// One end of a drag.
struct End {
    subject: Option<Subject>,
    point: Point,
    name: String,
}

/// Where a drag lets go.
struct Release {
    point: Point,
    /// Why the pointer may not reach the far end there. It is no reason to stop, since a drag's
    /// own ghost or shield looks the same.
    obstacle: Option<Error>,
}

impl End {
    async fn find(cx: &Context, spot: &Spot) -> Result<Self> {
        match spot {
            Spot::Point(point) => {
                let point = aim::on_screen(cx, *point).await?;
                Ok(Self { subject: None, point, name: point.to_string() })
            }
            Spot::Target(target) => {
                let subject = Subject::find(cx, target).await?;
                let point = aim::at(cx, &subject).await?.point;
                Ok(Self { point, name: subject.name.clone(), subject: Some(subject) })
            }
        }
    }

    /// Where its element is now, if it has one that is still shown.
    async fn place(&self) -> Option<Rect> {
        box_of(&self.subject.as_ref()?.element).await.ok()?
    }

    /// Where to let go, coming from the other end. Aiming there may have scrolled this one
    /// away, and what is being dragged may well cover it.
    async fn release(&self, cx: &Context, from: &Self) -> Release {
        let as_first_aimed = Release { point: self.point, obstacle: None };
        let Some(subject) = &self.subject else { return as_first_aimed };
        let aim = aim::at(cx, subject).await;
        let Some(Rect { x, y, width, height }) = self.place().await else { return as_first_aimed };
        let middle = Point { x: x + width / 2.0, y: y + height / 2.0 };
        let hides_middle = from.place().await.is_some_and(|load| {
            (load.x..load.x + load.width).contains(&middle.x)
                && (load.y..load.y + load.height).contains(&middle.y)
        });
        let (at, obstacle) = match aim {
            _ if hides_middle => (middle, None),
            Ok(aim) => (aim.point, None),
            Err(obstacle) => (middle, Some(obstacle)),
        };
        let past = |start: f64, end: f64, size: f64| {
            let most = FOLLOW_THROUGH.min(size / 6.0);
            end + (end - start).clamp(-most, most)
        };
        let point =
            Point { x: past(from.point.x, at.x, width), y: past(from.point.y, at.y, height) };
        Release { point, obstacle }
    }
}

impl Handler<Drag> for Context {
    async fn handle(&self, command: Drag) -> Result<Observation> {
        perform(self, async |watch| {
            let tab = self.tab().await?;
            let pointer = Pointer::new(&tab, Modifiers::NONE);
            let picked_up = self.keep_trying(async || {
                // The far end first, so that a drag with nowhere to go never begins.
                let to = End::find(self, &command.to).await?;
                let from = End::find(self, &command.from).await?;
                let origin = from.place().await;
                pick_up(self, watch, &pointer, &from).await?;
                Ok((from, to, origin))
            });
            let (from, to, origin) = picked_up.await?;
            // Left to itself, Chrome would hand an HTML5 drag to the desktop.
            let intercept =
                |enabled| tab.tell(None, "Input.setInterceptDrags", &json!({ "enabled": enabled }));
            intercept(true);
            let carried = carry(self, &tab, &pointer, &from, &to).await;
            intercept(false);
            let released = pointer.release(Button::Left, 1).await;
            let was_dropped = tab.update(|state| state.dragged.take()).is_some();
            let answer = despite_its_effect(carried.and_then(|end| released.map(|_| end)))?;
            let mut caveat = String::new();
            if let Some(Release { obstacle, .. }) = answer
                && !was_dropped
                && origin.is_some()
            {
                let place = async {
                    tab.main_frame().probe::<()>("drawn", ()).await?;
                    Ok(from.place().await)
                };
                if watch.unless_leaving(place).await.is_ok_and(|now| now == origin) {
                    let why = obstacle.map_or_default(|it| format!(", and by then {}", it.message));
                    caveat = format!(" (unverified: it is where it was{why})");
                }
            }
            Ok(format!("dragged {} to {}{caveat}", from.name, to.name))
        })
        .await
    }
}

async fn pick_up(cx: &Context, watch: &Watch<'_>, pointer: &Pointer, from: &End) -> Result<()> {
    let Some(subject) = &from.subject else {
        watch.look_at(&cx.chosen_tab()?.main_frame(), None).await?;
        cx.commit();
        drop(pointer.move_to(from.point));
        return pointer.press(Button::Left, 1).await.map(drop);
    };
    let (aim, guards) = Guards::aim(cx, watch, subject, Gesture::Press).await?;
    // What a drag does to its element is a result, as a pressed look is not.
    watch.look_at(&subject.element.frame, None).await?;
    let commitment = cx.commit();
    drop(pointer.move_to(aim.point));
    pointer.press(Button::Left, 1).await?;
    if guards.landing().await? == Landing::Missed {
        pointer.release(Button::Left, 1).await?;
        guards.disarm().await?;
        cx.take_back(commitment);
        return Err(NotReady::Moving.error(subject));
    }
    guards.disarm().await.map(drop)
}

async fn carry(
    cx: &Context,
    tab: &Rc<Tab>,
    pointer: &Pointer,
    from: &End,
    to: &End,
) -> Result<Release> {
    let start = from.point;
    let go = async |point: Point| {
        let dragged = tab.state().dragged.clone();
        match dragged {
            None => pointer.move_to(point).await.map(drop),
            Some(data) => {
                pointer.place(point);
                send_drag(tab, "dragOver", point, &data).await?;
                tab.main_frame().probe("drawn", ()).await
            }
        }
    };
    let away = 6.0_f64.copysign(to.point.y - start.y);
    for nudge in [away / 2.0, away] {
        go(Point { x: start.x + nudge.abs(), y: start.y + nudge }).await?;
    }
    let release = to.release(cx, from).await;
    let end = release.point;
    let mut has_entered = false;
    for step in 1..=STEPS + 1 {
        let share = f64::from(step.min(STEPS)) / f64::from(STEPS);
        let point = Point {
            x: start.x + (end.x - start.x) * share,
            y: start.y + (end.y - start.y) * share,
        };
        let dragged = tab.state().dragged.clone();
        if let (Some(data), false) = (dragged, has_entered) {
            send_drag(tab, "dragEnter", point, &data).await?;
            has_entered = true;
        }
        go(point).await?;
    }
    let Some(data) = tab.state().dragged.clone() else { return Ok(release) };
    let frame = to.subject.as_ref().map_or_else(|| tab.main_frame(), |to| to.element.frame.clone());
    frame.probe::<()>("awaitDrop", ()).await?;
    send_drag(tab, "drop", end, &data).await?;
    if frame.probe("wasDropped", ()).await? {
        return Ok(release);
    }
    let message = format!("{} did not accept the drop", to.name);
    Err(Error::new(Code::Rejected, message, "Drag it to a place that takes it."))
}

/// `data` is Chrome's own description of what is dragged, passed back unread.
async fn send_drag(tab: &Rc<Tab>, kind: &str, at: Point, data: &Value) -> Result<Ignored> {
    let event = json!({ "type": kind, "x": at.x, "y": at.y, "data": data });
    tab.send_input("Input.dispatchDragEvent", event).await
}
