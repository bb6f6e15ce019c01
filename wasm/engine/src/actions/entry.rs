//! `fill`, `type` and `keyboard`: entering text, and reading it back.

use super::field::{Field, Kind};
use super::keyboard::{self, Keys};
use super::{Subject, despite_its_effect, perform, perform_on};
use crate::context::Context;
use crate::observe::Watch;
use crate::sight;
use serde::Deserialize;
use tabwire_model::readback::{Verdict, judge, judge_editor};
use tabwire_protocol::commands::fields::{Fill, Keyboard, Type};
use tabwire_protocol::{Code, Error, Handler, Observation, Result, TextInput, text};

/// Each key is a round trip, so longer text is for `fill`.
const MOST_TYPED: usize = 20_000;
/// Chrome lays a textarea out again after each inserted line, which takes minutes for thousands.
const MOST_INSERTED_LINES: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Held {
    value: String,
    /// Whether the field is still in the page.
    present: bool,
    /// The values of the other fields that the keys ran on into.
    overflow: Vec<String>,
    /// Whether something new has come on screen, such as suggestions.
    grew: bool,
}

/// Text on its way into one field.
struct Entry<'a> {
    cx: &'a Context,
    field: &'a Field,
    keys: Keys,
    text: String,
    secret: bool,
}

impl<'a> Entry<'a> {
    fn new(cx: &'a Context, field: &'a Field, input: &TextInput) -> Self {
        let keys = Keys(field.subject.element.frame.tab.clone());
        let secret = input.is_secret() || (field.facts.secret && !cx.options.reveal);
        let mut text = input.as_str().replace("\r\n", "\n");
        // `echo` and editors end their last line, and a one-line field would make that a space.
        if field.kind() != Kind::Editor && field.kind() != Kind::Area && input.is_from_stream() {
            text.truncate(text.trim_end_matches('\n').len());
        }
        Self { cx, field, keys, text, secret }
    }

    async fn begin(&self, watch: &Watch<'_>) -> Result<()> {
        let element = &self.field.subject.element;
        if self.secret {
            element.probe::<()>("markSecret", ()).await?;
        }
        watch.look_at(&element.frame, Some(element)).await
    }

    async fn held(&self) -> Result<Held> {
        let element = &self.field.subject.element;
        let held: Option<Held> = element.probe_document("readField", [element.id.number]).await?;
        held.ok_or_else(crate::failure::page_changed)
    }

    fn quote(&self, value: &str) -> String {
        match value.chars().count() {
            0 => "nothing".to_owned(),
            count if self.secret => format!("<{}>", text::count(count, "char")),
            _ => format!("\"{}\"", text::inline(value, 120)),
        }
    }

    /// The line for the reply, or the error.
    fn conclude(&self, verb: &str, verdict: Verdict, held: &str) -> Result<String> {
        let (name, held) = (&self.field.subject.name, self.quote(held));
        let (what, hint) = match verdict {
            Verdict::Same => return Ok(format!("{verb} {name}")),
            Verdict::Reformatted => return Ok(format!("{verb} {name}; it holds {held}")),
            Verdict::Cut => ("cut the text short", "Enter less, or look for the next field."),
            Verdict::Reindented => {
                ("changed the indentation", "Use `tabwire fill`, which keeps it.")
            }
            Verdict::Rejected => {
                ("did not take the text", "Check the format that the field wants.")
            }
        };
        Err(Error::new(Code::Rejected, format!("{name} {what}: it holds {held}"), hint))
    }

    fn is_best_set_by_script(&self) -> bool {
        // A script's value is not held to `maxlength`.
        let fits = |most| self.text.encode_utf16().count() <= most as usize;
        self.field.kind() == Kind::Area
            && self.text.lines().count() > MOST_INSERTED_LINES
            && self.field.facts.max_length.is_none_or(fits)
    }

    async fn fill_plain(&self) -> Result<String> {
        let before = self.field.prepare("all").await?;
        self.cx.commit();
        let is_split_code = self.field.facts.max_length == Some(1) && self.text.chars().count() > 1;
        if is_split_code {
            self.type_keys(&self.text).await?;
        } else if self.text.is_empty() {
            self.keys.tap("Delete").await?;
        } else if self.is_best_set_by_script() {
            // The last character is real input, which tells the page of it all.
            let (most, last) =
                self.text.split_at(self.text.floor_char_boundary(self.text.len() - 1));
            self.field.subject.element.probe::<()>("preload", [most]).await?;
            self.keys.insert(last).await?;
        } else {
            self.keys.insert(&self.text).await?;
        }
        let mut held = self.held().await?;
        // Blur closes suggestions, and ends an edit that the page opened for this.
        let may_blur = !self.field.facts.suggests && !before.by_page && !held.grew;
        if may_blur && held.present {
            let element = &self.field.subject.element;
            if despite_its_effect(element.probe::<()>("commitField", ()).await)?.is_some() {
                held = despite_its_effect(self.held().await)?.unwrap_or(held);
            }
        }
        despite_its_effect(self.keys.nudge().await)?;
        let value = held.value + &held.overflow.concat();
        self.conclude("filled", judge(&self.text, &value, &before.value), &value)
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
            return Err(Error::new(
                Code::Rejected,
                message,
                format!("Give a value such as {example}."),
            ));
        }
        self.cx.commit();
        element.probe::<()>("setValue", [wanted]).await?;
        let held = self.held().await?.value;
        self.conclude("filled", if held == would_hold { verdict } else { Verdict::Rejected }, &held)
    }

    async fn fill_editor(&self) -> Result<String> {
        self.field.prepare("all").await?;
        self.cx.commit();
        self.clear_editor().await?;
        let element = &self.field.subject.element;
        // A code editor indents and closes brackets in what is typed, but not in what is pasted.
        let is_code = self.text.contains("\n ") || self.text.contains("\n\t");
        let paste = async || element.probe::<bool>("pasteInto", [&self.text]).await;
        let was_pasted = is_code && paste().await?;
        if !was_pasted && !self.text.is_empty() {
            self.keys.insert(&self.text).await?;
        }
        let (mut verdict, mut held) = self.read_editor(&self.text).await?;
        if !matches!(verdict, Verdict::Same | Verdict::Reformatted) && !self.text.is_empty() {
            self.clear_editor().await?;
            if was_pasted || !paste().await? {
                self.keys.insert(&self.text).await?;
            }
            (verdict, held) = self.read_editor(&self.text).await?;
        }
        despite_its_effect(self.keys.nudge().await)?;
        self.conclude("filled", verdict, &held)
    }

    /// An editor only knows the selection that its own keys made.
    async fn clear_editor(&self) -> Result<()> {
        self.keys.tap("ControlOrMeta+a").await?;
        self.keys.tap("Backspace").await
    }

    async fn read_editor(&self, wanted: &str) -> Result<(Verdict, String)> {
        self.field.subject.element.probe_document::<()>("drawn", ()).await?;
        let drawn = self.held().await?.value;
        let held = match judge_editor(wanted, &drawn) {
            Verdict::Same => drawn,
            _ => self.whole_text().await?.unwrap_or(drawn),
        };
        Ok((judge_editor(wanted, &held), held))
    }

    /// All of an editor's text, even the lines that it has not drawn. Leaves the caret at the end.
    async fn whole_text(&self) -> Result<Option<String>> {
        let element = &self.field.subject.element;
        self.keys.tap("ControlOrMeta+a").await?;
        element.probe::<()>("drawn", ()).await?;
        let copied = element.probe("copyFrom", ()).await?;
        self.keys.tap("ArrowRight").await?;
        Ok(copied)
    }

    async fn type_keys(&self, text: &str) -> Result<()> {
        let element = &self.field.subject.element;
        for character in text.chars() {
            self.keys.type_character(character).await?;
            self.cx.allow(self.cx.patience());
            if self.field.facts.max_length == Some(1) {
                // The page may take a frame to move on to the code's next box.
                despite_its_effect(element.probe_document::<()>("drawn", ()).await)?;
            }
        }
        Ok(())
    }

    async fn type_at_end(&self, watch: &Watch<'_>) -> Result<String> {
        if self.text.chars().count() > MOST_TYPED {
            let message = format!("`type` takes at most {MOST_TYPED} characters");
            return Err(Error::new(Code::TooLarge, message, "Use `tabwire fill`."));
        }
        let is_editor = self.field.kind() == Kind::Editor;
        let mut before = self.field.prepare("end").await?.value;
        self.cx.commit();
        if is_editor {
            before = self.whole_text().await?.unwrap_or(before).trim_end_matches('\n').to_owned();
        }
        // In a mask that shows its blanks, "(555) ___-____", typing goes on at the first of them.
        if let Some(blank) = before.find("__").filter(|_| !before.contains(char::is_alphabetic)) {
            before.truncate(blank);
            self.field
                .subject
                .element
                .probe::<()>("placeCaret", [before.encode_utf16().count()])
                .await?;
        }
        watch.expect_a_late_answer();
        // In one line, Enter ends the entry, so the value is read before it.
        let text = if self.field.kind() == Kind::Line {
            self.text.trim_end_matches('\n')
        } else {
            &self.text
        };
        self.type_keys(text).await?;
        let wanted = format!("{before}{text}");
        let (verdict, held) = if is_editor {
            self.read_editor(&wanted).await?
        } else {
            let Held { value, overflow, grew, .. } = self.held().await?;
            let held = value + &overflow.concat();
            match judge(&wanted, &held, &before) {
                // A tag box turns what was typed into tags, and empties itself.
                Verdict::Rejected if grew && text.ends_with(&held) => (Verdict::Reformatted, held),
                verdict => (verdict, held),
            }
        };
        let done = self.conclude("typed into", verdict, &held)?;
        despite_its_effect(self.type_keys(&self.text[text.len()..]).await)?;
        Ok(done)
    }
}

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
    field.check_writable(cx).await?;
    let entry = Entry::new(cx, field, input);
    entry.begin(watch).await?;
    match kind {
        Kind::Picker => entry.fill_picker().await,
        Kind::Editor => entry.fill_editor().await,
        _ => entry.fill_plain().await,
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

impl Handler<Type> for Context {
    async fn handle(&self, command: Type) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            let field = Field::of(subject).await?;
            if !matches!(field.kind(), Kind::Line | Kind::Area | Kind::Editor) {
                return Err(field.wrong_kind("a field that takes typing"));
            }
            field.check_writable(self).await?;
            let entry = Entry::new(self, &field, &command.input);
            entry.begin(watch).await?;
            entry.type_at_end(watch).await
        })
        .await
    }
}

impl Handler<Keyboard> for Context {
    async fn handle(&self, command: Keyboard) -> Result<Observation> {
        let (Keyboard::Type(input) | Keyboard::Inserttext(input)) = &command;
        perform(self, async |watch| {
            let element =
                keyboard::focused(self).await?.ok_or_else(crate::failure::page_changed)?;
            let field =
                Field::of(&Subject { element: element.clone(), name: String::new() }).await?;
            let entry = Entry::new(self, &field, input);
            entry.begin(watch).await?;
            let is_field = field.subject.element.id == element.id && field.kind() != Kind::Other;
            let name =
                if is_field { sight::line(self, &element).await? } else { "the page".to_owned() };
            let before = entry.held().await?.value;
            self.commit();
            if matches!(command, Keyboard::Type(_)) {
                watch.expect_a_late_answer();
                entry.type_keys(&entry.text).await?;
            } else {
                entry.keys.insert(&entry.text).await?;
            }
            let after = despite_its_effect(entry.held().await)?;
            let is_unchanged = after.is_some_and(|after| after.value == before);
            let caveat =
                if is_field && !is_unchanged { "" } else { " (unverified: no field changed)" };
            Ok(format!(
                "sent {} to {name}{caveat}",
                text::count(entry.text.chars().count(), "character")
            ))
        })
        .await
    }
}
