//! `fill`: replacing what a field holds, in one step.

use super::Entry;
use crate::actions::field::{Field, Kind, Selection};
use crate::actions::undoing::{Setting, Value};
use crate::actions::{despite_its_effect, perform_on};
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use futures_util::future::try_join;
use tabwire_model::readback::{Verdict, judge};
use tabwire_protocol::commands::fields::Fill;
use tabwire_protocol::{Code, Error, Handler, Observation, Result, TextInput};

/// Chrome lays a textarea out again after each inserted line, which takes minutes for thousands.
const MOST_INSERTED_LINES: usize = 100;

/// Replaces what `field` holds.
pub async fn fill(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    input: &TextInput,
) -> Result<String> {
    let kind = field.kind();
    if !matches!(kind, Kind::Line | Kind::Area | Kind::Editor | Kind::Picker) {
        return Err(field.wrong_kind("a text field"));
    }
    let entry = Entry::begin_if_writable(cx, watch, field, input).await?;
    match kind {
        Kind::Picker => entry.fill_picker().await,
        Kind::Editor => entry.fill_editor().await,
        _ => entry.fill_plain().await,
    }
}

impl Entry<'_> {
    async fn fill_plain(&self) -> Result<String> {
        let before = self.field.prepare(Selection::All).await?;
        self.cx.commit();
        despite_its_effect(self.replace_selection().await)?;
        // Blur closes suggestions, and ends an edit that the page opened for this.
        let may_blur = !self.field.facts.suggests && !before.by_page;
        let commit = async |field: &Element| {
            if may_blur {
                field.probe_document("commitField", [field.id.number]).await
            } else {
                Ok(())
            }
        };
        let (held, _) = try_join(self.held(), self.ask(commit)).await?;
        let Some(held) = held else { return Ok(self.unread("filled")) };
        if self.keys.interruption().is_none() {
            despite_its_effect(self.keys.nudge().await)?;
        }
        if self.keys.interruption().is_some() {
            let verdict = judge(&self.text, &held.value, &before.value);
            return self.conclude("filled", verdict, &held.value);
        }
        // A mask may only have its say on blur, or on a key.
        let held = self.held().await?;
        let done = self.check("filled", held.as_ref(), &self.text, &before.value)?;
        // A field that offers suggestions drops its text when it is left.
        if let Some(held) = held.filter(|_| !self.field.facts.suggests) {
            self.has_set(before.value, held.value);
        }
        Ok(done)
    }

    fn has_set(&self, was: String, now: String) {
        self.watch.has_set(Setting::of(self.field, Value::Text { was, now }));
    }

    async fn replace_selection(&self) -> Result<()> {
        let is_split_code = self.field.facts.max_length == Some(1) && self.text.chars().count() > 1;
        if is_split_code {
            self.type_keys(&self.text).await
        } else if self.text.is_empty() {
            self.keys.tap("Delete").await
        } else if self.is_best_set_by_script() {
            // The last character is real input, which tells the page of it all.
            let (most, last) =
                self.text.split_at(self.text.floor_char_boundary(self.text.len() - 1));
            self.field.subject.element.probe::<()>("preload", [most]).await?;
            self.keys.insert(last).await
        } else {
            self.keys.insert(&self.text).await
        }
    }

    fn is_best_set_by_script(&self) -> bool {
        // A script's value is not held to `maxlength`.
        let fits = |most| self.text.encode_utf16().count() <= most;
        self.field.kind() == Kind::Area
            && self.text.lines().count() > MOST_INSERTED_LINES
            && self.field.facts.max_length.is_none_or(fits)
    }

    async fn fill_picker(&self) -> Result<String> {
        let (element, wanted) = (&self.field.subject.element, self.text.trim());
        let would_hold: String = element.probe("wouldHold", [wanted]).await?;
        let verdict = match judge(wanted, &would_hold, "") {
            _ if wanted.is_empty() => Verdict::Same,
            _ if wanted.replace(' ', "T").strip_suffix(":00") == Some(&would_hold) => {
                Verdict::Reformatted
            }
            verdict => verdict,
        };
        if !matches!(verdict, Verdict::Same | Verdict::Reformatted) {
            let example = match self.field.facts.input_type.as_str() {
                "date" => "2031-04-09",
                "time" => "14:30",
                "datetime-local" => "2031-04-09T14:30",
                "month" => "2031-04",
                "week" => "2031-W15",
                "color" => "#336699",
                _ => &would_hold,
            };
            let message =
                format!("{} does not take {}", self.field.subject.name, self.quote(wanted));
            let hint = format!("Give a value such as {example}.");
            return Err(Error::new(Code::Rejected, message, hint));
        }
        self.cx.commit();
        let was = despite_its_effect(element.probe::<String>("setValue", [wanted]).await)?;
        let Some(held) = self.held().await? else { return Ok(self.unread("filled")) };
        let verdict = if held.value == would_hold { verdict } else { Verdict::Rejected };
        self.has_set(was.unwrap_or_default(), held.value.clone());
        self.conclude("filled", verdict, &held.value)
    }
}

impl Handler<Fill> for Context {
    async fn handle(&self, command: Fill) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            fill(self, watch, &Field::of(subject).await?, &command.input).await
        })
        .await
    }
}
