//! Mouse events, and the `mouse` and `highlight` commands that send them bare.

use super::{aim, despite_its_effect, perform, perform_on};
use crate::context::Context;
use crate::profile;
use crate::tab::Tab;
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_protocol::commands::pointer::{Button, Highlight, Mouse};
use tabwire_protocol::keys::Modifiers;
use tabwire_protocol::{Handler, Observation, Point, Result};

/// Where a tab's pointer is, and what is held down.
#[derive(Debug, Clone, Copy, Default)]
pub struct Devices {
    pub pointer: Point,
    pub button: Option<Button>,
    pub modifiers: Modifiers,
}

/// Each method sends its event at once, so several can travel together.
pub struct Pointer {
    tab: Rc<Tab>,
    modifiers: Modifiers,
}

impl Pointer {
    /// A pointer whose events carry `modifiers`, besides those that are held.
    pub fn new(tab: &Rc<Tab>, modifiers: Modifiers) -> Self {
        let modifiers = modifiers.on_system(profile::is_mac()).with(tab.state().devices.modifiers);
        Self { tab: tab.clone(), modifiers }
    }

    pub fn move_to(&self, point: Point) -> impl Future<Output = Result<Ignored>> + use<> {
        self.place(point);
        // A drag only follows moves that carry the button.
        let held = self.tab.state().devices.button;
        self.send(
            json!({ "type": "mouseMoved", "button": held.map_or(json!("none"), |b| json!(b)) }),
        )
    }

    /// Has the next event happen at `point`, with no move before it.
    pub fn place(&self, point: Point) {
        self.tab.update(|state| state.devices.pointer = point);
    }

    pub fn press(
        &self,
        button: Button,
        count: u8,
    ) -> impl Future<Output = Result<Ignored>> + use<> {
        self.tab.update(|state| state.devices.button = Some(button));
        self.send(json!({ "type": "mousePressed", "button": button, "clickCount": count }))
    }

    pub fn release(
        &self,
        button: Button,
        count: u8,
    ) -> impl Future<Output = Result<Ignored>> + use<> {
        self.tab.update(|state| state.devices.button = None);
        self.send(json!({ "type": "mouseReleased", "button": button, "clickCount": count }))
    }

    fn send(&self, mut event: Value) -> impl Future<Output = Result<Ignored>> + use<> {
        let Devices { pointer, button, .. } = self.tab.state().devices;
        (event["x"], event["y"]) = (pointer.x.into(), pointer.y.into());
        event["modifiers"] = self.modifiers.0.into();
        event["buttons"] = match button {
            None => 0,
            Some(Button::Left) => 1,
            Some(Button::Right) => 2,
            Some(Button::Middle) => 4,
        }
        .into();
        self.tab.send_input("Input.dispatchMouseEvent", event)
    }
}

impl Handler<Mouse> for Context {
    async fn handle(&self, command: Mouse) -> Result<Observation> {
        perform(self, async |watch| {
            let tab = self.tab().await?;
            let pointer = Pointer::new(&tab, Modifiers::NONE);
            if let Mouse::Move { x, y } = command {
                pointer.place(aim::on_screen(self, Point { x, y }).await?);
            }
            watch.look_at(&tab.main_frame(), None).await?;
            self.commit();
            let at = tab.state().devices.pointer;
            let (sent, done) = match command {
                Mouse::Move { .. } => (pointer.move_to(at).await, "moved the pointer to"),
                Mouse::Down { button } => (pointer.press(button, 1).await, "pressed at"),
                Mouse::Up { button } => (pointer.release(button, 1).await, "released at"),
                Mouse::Wheel { dx, dy } => {
                    let wheel = json!({ "type": "mouseWheel", "deltaX": dx, "deltaY": dy });
                    (pointer.send(wheel).await, "turned the wheel at")
                }
            };
            despite_its_effect(sent)?;
            Ok(format!("{done} {at}"))
        })
        .await
    }
}

impl Handler<Highlight> for Context {
    async fn handle(&self, command: Highlight) -> Result<Observation> {
        perform_on(self, &command.target, async |_, subject| {
            aim::at(self, subject).await?;
            subject.element.probe::<()>("outline", ()).await?;
            Ok(format!("highlighted {}", subject.name))
        })
        .await
    }
}
