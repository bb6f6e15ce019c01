//! `type` and `keyboard`: adding text key by key.

use super::Entry;
use crate::actions::field::{Field, Kind, Selection};
use crate::actions::{Subject, despite_its_effect, keyboard, perform, perform_on};
use crate::context::Context;
use crate::failure::page_changed;
use crate::sight;
use tabwire_protocol::commands::fields::{Keyboard, Type};
use tabwire_protocol::{Code, Error, Handler, Observation, Result, TextInput, text};

/// Each key is a round trip, so longer text is for `fill`.
const MOST_TYPED: usize = 20_000;

fn check_length(input: &TextInput) -> Result<()> {
    if input.as_str().chars().count() <= MOST_TYPED {
        return Ok(());
    }
    let message = format!("at most {MOST_TYPED} characters can be typed");
    Err(Error::new(Code::TooLarge, message, "Use `tabwire fill`."))
}

impl Entry<'_> {
    /// Stops if a key sends the page away, since the rest would be the next page's shortcuts.
    pub(super) async fn type_keys(&self, text: &str) -> Result<()> {
        let (element, total) = (&self.field.subject.element, text.chars().count());
        for (typed, character) in text.chars().enumerate() {
            if let Some(cause) = self.keys.interruption() {
                let total = text::count(total, "character");
                return Err(keyboard::stopped(&format!("typed {typed} of {total}"), &cause));
            }
            despite_its_effect(self.keys.type_character(character).await)?;
            self.cx.allow(self.cx.patience());
            // The page may take a frame to move on to a code's next box, or to act on Enter.
            let is_turn = self.field.facts.max_length == Some(1)
                || character == '\n' && self.field.kind() != Kind::Area;
            if is_turn && typed + 1 < total {
                let drawn = element.probe_document::<()>("drawn", ());
                despite_its_effect(self.watch.unless_leaving(drawn).await)?;
            }
        }
        Ok(())
    }

    async fn type_at_end(&self) -> Result<String> {
        let kind = self.field.kind();
        let mut before = self.field.prepare(Selection::End).await?.value;
        self.cx.commit();
        if kind == Kind::Editor {
            before = self.whole_text().await?.unwrap_or(before).trim_end_matches('\n').to_owned();
        }
        // In a mask that shows its blanks, "(555) ___-____", typing goes on at the first of them.
        if let Some(blank) = before.find("__").filter(|_| !before.contains(char::is_alphabetic)) {
            before.truncate(blank);
            let element = &self.field.subject.element;
            element.probe::<()>("placeCaret", [before.encode_utf16().count()]).await?;
        }
        // In one line, Enter ends the entry, so the value is read before it.
        let text = if kind == Kind::Line { self.text.trim_end_matches('\n') } else { &self.text };
        self.type_keys(text).await?;
        let wanted = format!("{before}{text}");
        let done = if kind != Kind::Editor {
            self.check("typed into", self.held().await?.as_ref(), &wanted, &before)?
        } else if let Some((verdict, held)) = despite_its_effect(self.read_editor(&wanted).await)? {
            self.conclude("typed into", verdict, &held)?
        } else {
            self.unread("typed into")
        };
        let enters = &self.text[text.len()..];
        match self.keys.interruption() {
            Some(cause) if !enters.is_empty() => {
                Err(keyboard::stopped(&format!("{done}, but for the last Enter"), &cause))
            }
            _ => self.type_keys(enters).await.map(|()| done),
        }
    }
}

impl Handler<Type> for Context {
    async fn handle(&self, command: Type) -> Result<Observation> {
        check_length(&command.input)?;
        perform_on(self, &command.target, async |watch, subject| {
            let field = Field::of(subject).await?;
            if !matches!(field.kind(), Kind::Line | Kind::Area | Kind::Editor) {
                return Err(field.wrong_kind("a field that takes typing"));
            }
            Entry::begin_if_writable(self, watch, &field, &command.input).await?.type_at_end().await
        })
        .await
    }
}

impl Handler<Keyboard> for Context {
    async fn handle(&self, command: Keyboard) -> Result<Observation> {
        let (Keyboard::Type(input) | Keyboard::Inserttext(input)) = &command;
        let is_by_key = matches!(command, Keyboard::Type(_));
        if is_by_key {
            check_length(input)?;
        }
        perform(self, async |watch| {
            let element = keyboard::focused(self).await?.ok_or_else(page_changed)?;
            let focused = Subject::called("", element.clone());
            let field = Field::of(&focused).await?;
            let entry = Entry::begin(self, watch, &field, input).await?;
            let is_field = field.subject.element.id == element.id && field.kind() != Kind::Other;
            let name =
                if is_field { sight::line(self, &element).await? } else { "the page".to_owned() };
            let before = entry.held().await?.ok_or_else(page_changed)?.value;
            self.commit();
            if is_by_key {
                entry.type_keys(&entry.text).await?;
            } else {
                despite_its_effect(entry.keys.insert(&entry.text).await)?;
            }
            let is_unchanged = entry.held().await?.is_some_and(|after| after.value == before);
            let caveat =
                if is_field && !is_unchanged { "" } else { " (unverified: no field changed)" };
            let sent = text::count(entry.text.chars().count(), "character");
            Ok(format!("sent {sent} to {name}{caveat}"))
        })
        .await
    }
}
