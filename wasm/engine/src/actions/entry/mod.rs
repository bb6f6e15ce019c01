//! Entering text in a field, and reading it back.

mod editor;
mod fill;
mod typing;

pub use fill::fill;

use super::despite_its_effect;
use super::field::{Field, Kind};
use super::keyboard::Keys;
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use futures_util::future::try_join;
use serde::Deserialize;
use tabwire_model::readback::{Verdict, became_tags, judge};
use tabwire_protocol::{Code, Error, Result, TextInput, text};

#[derive(Default, Deserialize)]
pub(super) struct Held {
    /// With the values of the other fields that the keys ran on into.
    pub value: String,
    /// Whether the field is still in the page.
    present: bool,
    /// The text of each element that has come on screen since, such as a suggestion or a tag.
    pub appeared: Vec<String>,
}

impl Held {
    pub async fn of(field: &Element) -> Result<Option<Self>> {
        field.probe_document("readField", [field.id.number]).await
    }
}

/// Text on its way into one field.
struct Entry<'a> {
    cx: &'a Context,
    watch: &'a Watch<'a>,
    field: &'a Field,
    keys: Keys,
    text: String,
    secret: bool,
}

impl<'a> Entry<'a> {
    async fn begin(
        cx: &'a Context,
        watch: &'a Watch<'a>,
        field: &'a Field,
        input: &TextInput,
    ) -> Result<Self> {
        let element = &field.subject.element;
        let secret = input.is_secret() || (field.facts.secret && !cx.options.reveal);
        crate::flows::entering(cx, element, input, field.facts.secret);
        let mut text = input.as_str().replace("\r\n", "\n");
        // `echo` and editors end their last line, and a one-line field would make that a space.
        if field.kind() != Kind::Editor && field.kind() != Kind::Area && input.is_from_stream() {
            text.truncate(text.trim_end_matches('\n').len());
        }
        let marked = async { if secret { element.probe("markSecret", ()).await } else { Ok(()) } };
        try_join(marked, watch.look_at(&element.frame, Some(element))).await?;
        watch.expect_a_late_answer();
        Ok(Self { cx, watch, field, keys: Keys::of(&element.frame.tab), text, secret })
    }

    /// As [`Entry::begin`], in the round trip that checks that a person could write in the field.
    async fn begin_if_writable(
        cx: &'a Context,
        watch: &'a Watch<'a>,
        field: &'a Field,
        input: &TextInput,
    ) -> Result<Self> {
        let begun = try_join(field.check_writable(cx), Self::begin(cx, watch, field, input));
        Ok(begun.await?.1)
    }

    /// Makes a call that is safe to repeat, even if a password manager's menu cuts in. `None` if
    /// the text has sent the page away or raised a dialog, as a code's last digit may.
    async fn ask<T>(&self, call: impl AsyncFn(&Element) -> Result<T>) -> Result<Option<T>> {
        let element = &self.field.subject.element;
        for _ in 0..2 {
            match self.watch.unless_leaving(call(element)).await {
                Err(Error { code: Code::Detached | Code::PageChanged, .. })
                    if self.keys.interruption().is_none() =>
                {
                    element.frame.tab.attach().await?;
                }
                outcome => return despite_its_effect(outcome),
            }
        }
        despite_its_effect(self.watch.unless_leaving(call(element)).await)
    }

    async fn held(&self) -> Result<Option<Held>> {
        Ok(self.ask(Held::of).await?.flatten())
    }

    fn quote(&self, value: &str) -> String {
        match value.chars().count() {
            0 => "nothing".to_owned(),
            count if self.secret => format!("<{}>", text::count(count, "char")),
            _ => format!("\"{}\"", text::inline(value, 120)),
        }
    }

    fn unread(&self, verb: &str) -> String {
        let name = &self.field.subject.name;
        format!("{verb} {name} (unverified: the page moved on before it could be read back)")
    }

    /// Concludes on what a plain field was read back as. `before` is what it held at first.
    fn check(&self, verb: &str, held: Option<&Held>, wanted: &str, before: &str) -> Result<String> {
        let Some(Held { value, present, appeared }) = held else { return Ok(self.unread(verb)) };
        let verdict = judge(wanted, value, before);
        if verdict == Verdict::Rejected && became_tags(wanted, value, appeared) {
            return Ok(format!("{verb} {}; the page took it out as tags", self.field.subject.name));
        }
        let caveat = if *present { "" } else { " (unverified: the page then removed the field)" };
        let lost = if value.is_empty() { before } else { "" };
        self.conclude(verb, verdict, value).map(|done| done + caveat).map_err(|error| match lost {
            "" => error,
            _ => Error { message: format!("{error}, and had held {}", self.quote(lost)), ..error },
        })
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
}
