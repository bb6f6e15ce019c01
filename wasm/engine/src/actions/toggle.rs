//! `check` and `uncheck`.

use super::click::{Stroke, click};
use super::field::{Checked, Field};
use super::undoing::{Setting, Value};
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
    let name = &field.subject.name;
    let (wanted, word) = if on { (Checked::Yes, "checked") } else { (Checked::No, "unchecked") };
    let Some(first) = field.facts.checked else {
        return Err(field.wrong_kind("a checkbox, radio button or switch"));
    };
    if first == wanted {
        return Ok(format!("{name} was already {word}"));
    }
    if !on && (field.facts.input_type == "radio" || field.facts.role == "radio") {
        let message = format!("{name} is a radio button, which cannot be unchecked");
        return Err(Error::new(Code::WrongKind, message, "Check another in its group."));
    }
    let mut state = click_and_read(cx, watch, field, first).await?;
    // From partly checked, one click may lead to the other state first.
    if let Some(other) =
        state.filter(|&now| first == Checked::Partly && now != first && now != wanted)
    {
        state = click_and_read(cx, watch, field, other).await?;
    }
    match state {
        None => Ok(format!("clicked {name} (unverified: its state could not be read back)")),
        Some(state) if state == wanted => {
            watch.has_set(Setting::of(field, Value::Toggle(state)));
            Ok(format!("{word} {name}"))
        }
        Some(_) => {
            let message = format!("{name} was clicked, but is not {word}");
            let hint = "Run `tabwire snapshot` to see why the page refused.";
            Err(Error::new(Code::Rejected, message, hint))
        }
    }
}

/// The state after a click, once it differs from `before` or has had its time. `None` if the
/// toggle has gone.
async fn click_and_read(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    before: Checked,
) -> Result<Option<Checked>> {
    let subject = &field.subject;
    click(cx, watch, subject, Stroke::PLAIN).await?;
    let give_up = Instant::after(TO_SHOW);
    loop {
        let now = despite_its_effect(watch.unless_leaving(Field::of(subject)).await)?;
        let state = now.and_then(|now| now.facts.checked);
        if state != Some(before) || give_up.has_passed() {
            return Ok(state);
        }
        let drawn = subject.element.probe_document::<()>("drawn", ());
        despite_its_effect(watch.unless_leaving(drawn).await)?;
    }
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
