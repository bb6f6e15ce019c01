//! `select`, for native selects and for lists that a page draws itself.

use super::click::{Stroke, click};
use super::field::{Field, Kind, Selection};
use super::keyboard::Keys;
use super::undoing::{Setting, Value};
use super::{Subject, aim, despite_its_effect, perform_on};
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use futures_util::future::try_join3;
use serde::Deserialize;
use tabwire_model::choice::{self, Choice, fold, pick};
use tabwire_protocol::commands::fields::Select;
use tabwire_protocol::{Code, Error, Handler, Millis, Observation, Result};

/// How long options are waited for. They may come from the server.
const TO_OPEN: Millis = Millis(2_000);
/// How long a list is given to show the choice, or to show more options.
const TO_SHOW: Millis = Millis(600);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    options: Vec<Choice>,
    multiple: bool,
    expanded: bool,
    /// Whether they are in the list that the combobox names.
    owned: bool,
}

pub async fn choose(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    values: &[String],
    add: bool,
) -> Result<String> {
    match field.kind() {
        Kind::Select => choose_native(cx, watch, field, values, add).await,
        Kind::List | Kind::Line | Kind::Other => choose_drawn(cx, watch, field, values, add).await,
        _ => Err(field.wrong_kind("a select, listbox or combobox")),
    }
}

async fn choose_native(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    values: &[String],
    add: bool,
) -> Result<String> {
    let Subject { element, name, .. } = &field.subject;
    let (_, Options { options, multiple, .. }, ()) = try_join3(
        aim::at_enabled(cx, &field.subject),
        element.probe("nativeOptions", ()),
        watch.look_at(&element.frame, Some(element)),
    )
    .await?;
    if !multiple && (values.len() > 1 || add) {
        return Err(Error::new(
            Code::WrongKind,
            format!("{name} takes one option"),
            "Give just one.",
        ));
    }
    let mut chosen =
        values.iter().map(|value| pick(&options, value)).collect::<Result<Vec<_>>>()?;
    chosen.extend(options.iter().filter(|option| add && option.selected));
    let numbers: Vec<_> = chosen.iter().map(|option| option.number).collect();
    let wanted: Vec<_> = options.iter().filter(|option| numbers.contains(&option.number)).collect();
    cx.commit();
    let done = format!("selected {} in {name}", choice::list(wanted.iter().copied()));
    let read_back = async {
        element.probe::<()>("chooseOptions", [&numbers]).await?;
        watch.unless_leaving(chosen_options(element)).await
    };
    let Some(held) = despite_its_effect(read_back.await)? else { return Ok(done) };
    if held.iter().map(|option| &option.label).eq(wanted.iter().map(|option| &option.label)) {
        watch.has_set(Setting::of(field, Value::Options(held)));
        return Ok(done);
    }
    // A menu of actions goes back to its prompt once it has acted.
    if matches!(&held[..], [only] if only.is_prompt()) {
        return Ok(format!("{done} (unverified: the page then reset it)"));
    }
    let message = format!("the page changed the choice: {name} holds {}", choice::list(&held));
    Err(Error::new(Code::Rejected, message, "Run `tabwire snapshot` to see what it did instead."))
}

/// Of a native select.
pub(super) async fn chosen_options(select: &Element) -> Result<Vec<Choice>> {
    let Options { options, .. } = select.probe("nativeOptions", ()).await?;
    Ok(options.into_iter().filter(|option| option.selected).collect())
}

async fn choose_drawn(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    values: &[String],
    add: bool,
) -> Result<String> {
    let list = Drawn { cx, watch, field };
    let (mut chosen, mut is_verified) = (Vec::new(), true);
    for value in values {
        let (option, shown) = list.find(value).await?;
        // In a list of several, a click would turn a chosen option off.
        if !(shown.multiple && option.selected) {
            list.click(&option).await?;
            is_verified &= list.shows(&option).await?;
        }
        chosen.push(option);
    }
    let left = despite_its_effect(list.options().await)?.filter(|left| left.owned);
    if let Some(left) = left {
        let is_stale =
            |option: &&Choice| option.selected && chosen.iter().all(|c| c.label != option.label);
        for option in left.options.iter().filter(is_stale).filter(|_| left.multiple && !add) {
            list.click(option).await?;
        }
        if left.expanded && left.multiple {
            list.close().await?;
        }
    }
    let caveat = if is_verified { "" } else { " (unverified: it does not show the choice)" };
    Ok(format!("selected {} in {}{caveat}", choice::list(&chosen), field.subject.name))
}

/// A listbox or combobox that is worked as a person would work it.
struct Drawn<'a> {
    cx: &'a Context,
    watch: &'a Watch<'a>,
    field: &'a Field,
}

impl Drawn<'_> {
    async fn options(&self) -> Result<Options> {
        self.watch.unless_leaving(self.field.subject.element.probe("popupOptions", ())).await
    }

    /// The options once `enough` holds of them, or as they are when `span` is up.
    async fn options_when(
        &self,
        span: Millis,
        enough: impl Fn(&Options) -> bool,
    ) -> Result<Options> {
        let give_up = Instant::after(span);
        self.cx.allow(Millis(span.0 + 1_000));
        loop {
            let shown = self.options().await?;
            if enough(&shown) || give_up.has_passed() {
                return Ok(shown);
            }
            clock::sleep(Millis(20)).await;
        }
    }

    /// Opens the list, and types into it if the option is not among those that it shows.
    async fn find(&self, value: &str) -> Result<(Choice, Options)> {
        let (subject, takes_text) = (&self.field.subject, self.field.kind() == Kind::Line);
        let mut shown = self.options().await?;
        let elsewhere: Vec<_> = shown.options.iter().map(|option| option.number).collect();
        let is_open = shown.owned || shown.expanded;
        let is_ours = |shown: &Options, option: &Choice| {
            is_open || shown.owned || !elsewhere.contains(&option.number)
        };
        let ours = |shown: &Options| {
            shown.options.iter().filter(|o| is_ours(shown, o)).cloned().collect::<Vec<_>>()
        };
        if !is_open {
            click(self.cx, self.watch, subject, Stroke::PLAIN).await?;
            let span = if takes_text { TO_SHOW } else { TO_OPEN };
            shown = self.options_when(span, |shown| !ours(shown).is_empty()).await?;
        }
        let mut found = pick(&ours(&shown), value).cloned();
        let is_whole = |option: &Choice| {
            fold(&option.label) == fold(value) || option.value.as_deref() == Some(value)
        };
        let types = takes_text && !found.as_ref().is_ok_and(is_whole);
        if types {
            self.field.prepare(Selection::All).await?;
            self.cx.commit();
            self.keys().insert(value).await?;
            self.keys().nudge().await?;
            subject.element.probe::<()>("drawn", ()).await?;
            let had_options = !ours(&shown).is_empty();
            shown = self.options_when(TO_OPEN, |shown| pick(&ours(shown), value).is_ok()).await?;
            if !ours(&shown).is_empty() || !had_options {
                found = pick(&ours(&shown), value).cloned();
            }
        }
        match found {
            Ok(option) => Ok((option, shown)),
            Err(error) => {
                if !is_open {
                    self.close().await?;
                }
                // The agent must know what has been done to the page for nothing.
                let message = match (types, is_open) {
                    (true, _) => format!("typed into {}, but {}", subject.name, error.message),
                    (false, false) => format!("clicked {}, but {}", subject.name, error.message),
                    (false, true) => error.message,
                };
                Err(Error::new(Code::Rejected, message, error.hint))
            }
        }
    }

    fn keys(&self) -> Keys {
        Keys::of(&self.field.subject.element.frame.tab)
    }

    async fn close(&self) -> Result<()> {
        // With no list open, Escape would close the dialog that the field is in.
        if self.options().await?.expanded { self.keys().tap("Escape").await } else { Ok(()) }
    }

    async fn click(&self, option: &Choice) -> Result<()> {
        let element = self.field.subject.element.sibling(option.number);
        let subject = Subject::called(format!("option {}", option.quoted()), element);
        let attempt = async || click(self.cx, self.watch, &subject, Stroke::PLAIN).await.map(drop);
        self.cx.keep_trying(attempt).await
    }

    async fn shows(&self, option: &Choice) -> Result<bool> {
        let (element, label) = (&self.field.subject.element, fold(&option.label));
        let give_up = Instant::after(TO_SHOW);
        while !give_up.has_passed() {
            let read = self.watch.unless_leaving(element.probe::<Vec<String>>("shownChoice", ()));
            let Some(texts) = despite_its_effect(read.await)? else { break };
            let Some(shown) = despite_its_effect(self.options().await)? else { break };
            let is_marked =
                shown.options.iter().any(|now| now.number == option.number && now.selected);
            let is_closed = !shown.options.iter().any(|now| now.number == option.number);
            if is_marked || (is_closed && texts.iter().any(|text| fold(text).contains(&label))) {
                return Ok(true);
            }
            clock::sleep(Millis(20)).await;
        }
        Ok(false)
    }
}

impl Handler<Select> for Context {
    async fn handle(&self, command: Select) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            choose(self, watch, &Field::of(subject).await?, &command.values, command.add).await
        })
        .await
    }
}
