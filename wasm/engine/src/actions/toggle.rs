//! `check` and `uncheck`.

use super::click::{Stroke, click};
use super::field::{Field, Kind};
use super::{despite_its_effect, perform_on};
use crate::clock::Instant;
use crate::context::Context;
use crate::observe::Watch;
use tabwire_protocol::commands::pointer::{Check, Uncheck};
use tabwire_protocol::{Code, Error, Handler, Millis, Observation, Result};

/// A page may ask its server before it shows the new state.
const TO_SHOW: Millis = Millis(1_000);

/// Clicks a toggle if it is not as wanted, and reads its state back.
pub async fn set(cx: &Context, watch: &Watch<'_>, field: &Field, on: bool) -> Result<String> {
    let (subject, name) = (&field.subject, &field.subject.name);
    let (wanted, word) = (on.to_string(), if on { "checked" } else { "unchecked" });
    if field.kind() != Kind::Toggle {
        return Err(field.wrong_kind("a checkbox, radio button or switch"));
    }
    if field.facts.checked == wanted {
        return Ok(format!("{name} was already {word}"));
    }
    if !on && (field.facts.input_type == "radio" || field.facts.role == "radio") {
        let message = format!("{name} is a radio button, which cannot be unchecked");
        return Err(Error::new(Code::WrongKind, message, "Check another in its group."));
    }
    let mut state = field.facts.checked.clone();
    // From "mixed", one click may lead to the other state first.
    for _ in 0..1 + u8::from(state == "mixed") {
        click(cx, watch, subject, Stroke::PLAIN).await?;
        let (before, give_up) = (state.clone(), Instant::after(TO_SHOW));
        while state == before && !give_up.has_passed() {
            let read = watch.unless_leaving(Field::of(subject)).await;
            let Some(now) = despite_its_effect(read)? else {
                return Ok(format!(
                    "clicked {name} (unverified: its state could not be read back)"
                ));
            };
            state = now.facts.checked;
            if state == wanted {
                return Ok(format!("{word} {name}"));
            }
            despite_its_effect(subject.element.probe_document::<()>("drawn", ()).await)?;
        }
    }
    let message = format!("{name} was clicked, but is not {word}");
    Err(Error::new(Code::Rejected, message, "Run `tabwire snapshot` to see why the page refused."))
}

impl Handler<Check> for Context {
    async fn handle(&self, command: Check) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            set(self, watch, &Field::of(subject).await?, true).await
        })
        .await
    }
}

impl Handler<Uncheck> for Context {
    async fn handle(&self, command: Uncheck) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            set(self, watch, &Field::of(subject).await?, false).await
        })
        .await
    }
}
