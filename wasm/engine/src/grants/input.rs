//! Keeps input out of frames where the session may not act. Chrome routes input by position and
//! focus, so a grant on the page alone would let it into any frame.

use super::{check, frames_below};
use crate::failure::page_changed;
use crate::frame::Frame;
use crate::tab::Tab;
use futures_util::future::{FutureExt, LocalBoxFuture, Shared, try_join_all};
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_protocol::{Code, Level, Point, Result};

/// An event that is being checked or sent, which later ones must not overtake.
pub type Sending = Shared<LocalBoxFuture<'static, Result<()>>>;

impl Tab {
    /// Sends an input event, whether or not the answer is awaited: at once if the session may act
    /// in every frame, and otherwise after a look at where it would land.
    pub fn send_input(
        self: &Rc<Self>,
        method: &'static str,
        event: Value,
    ) -> LocalBoxFuture<'static, Result<Ignored>> {
        let earlier = self.state().sending.clone().filter(|earlier| earlier.peek().is_none());
        if earlier.is_none() && frames_below(self, Level::Act).is_empty() {
            return self.deliver_input(method, event).boxed_local();
        }
        let tab = self.clone();
        let in_turn = async move {
            if let Some(earlier) = earlier {
                _ = earlier.await;
            }
            send_checked(&tab, method, event).await
        };
        let sending = in_turn.boxed_local().shared();
        self.update(|state| state.sending = Some(sending.clone()));
        wasm_bindgen_futures::spawn_local(sending.clone().map(drop));
        sending.map(|sent| sent.map(|()| Ignored)).boxed_local()
    }
}

async fn send_checked(tab: &Rc<Tab>, method: &'static str, mut event: Value) -> Result<()> {
    tab.attach().await?;
    let position = event.get("touchPoints").map_or(&event, |points| &points[0]);
    let point = position["x"].as_f64().zip(position["y"].as_f64()).map(|(x, y)| Point { x, y });
    let Err(refusal) = check_landing(tab.main_frame(), point).await else {
        return tab.deliver_input(method, event).await.map(drop);
    };
    match event["type"].as_str() {
        // The key was Tab or Enter, and has moved the focus.
        Some("keyUp") if refusal.code == Code::Denied => return Ok(()),
        // The page must not be left with a button held.
        Some("mouseReleased") => {
            (event["x"], event["y"]) = ((-1).into(), (-1).into());
            _ = tab.deliver_input(method, event).await;
        }
        _ => {}
    }
    Err(refusal)
}

/// Follows `point`, or else the focus, down through the frames.
async fn check_landing(mut frame: Frame, mut point: Option<Point>) -> Result<()> {
    loop {
        check(&frame, Level::Act)?;
        let is_closed = |inner: &Frame| check(inner, Level::Act).is_err();
        let mut risky = frame.children();
        risky.retain(|child| child.with_descendants().iter().any(is_closed));
        if risky.is_empty() {
            return Ok(());
        }
        let (receiver, inner) = receiver_in(&frame, point).await?;
        let mut entered = None;
        for child in risky {
            if Some(child.owner().await?.ok_or_else(page_changed)?.id.number) == receiver {
                entered = Some(child);
            }
        }
        let Some(child) = entered else { return Ok(()) };
        (frame, point) = (child, inner);
    }
}

/// The element that the input would go to, and where `point` lies inside it.
async fn receiver_in(frame: &Frame, point: Option<Point>) -> Result<(Option<u32>, Option<Point>)> {
    let targets = frame.tab.state().frames.targets();
    let mut found = frame.probe("receiverOf", [point]).await?;
    // The focus may be on its way through several processes. Once one has answered, it has dealt with
    // all that the browser had sent it.
    for _ in 1..targets.len() {
        if point.is_some() || matches!(found, (Some(_), _)) {
            break;
        }
        let answers = targets.iter().map(|target| {
            frame.tab.send_to::<Ignored>(target.clone(), "Runtime.getIsolateId", json!({}))
        });
        try_join_all(answers).await?;
        found = frame.probe("receiverOf", [point]).await?;
    }
    Ok(found)
}
