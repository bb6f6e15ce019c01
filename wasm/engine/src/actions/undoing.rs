//! Catches a page that takes a value and then undoes it: after its server has said no, or because a
//! later field of the same `form` resets it. The reply's changes would not show that.

use super::entry::Held;
use super::field::{Checked, Field};
use super::{Subject, select};
use crate::context::Context;
use futures_util::future::join_all;
use tabwire_model::choice::Choice;
use tabwire_model::readback::{Verdict, became_tags, judge};
use tabwire_protocol::{Code, Error, Observation, Result};

/// What a field was read back as.
pub enum Value {
    Text {
        was: String,
        now: String,
    },
    Toggle(Checked),
    /// The chosen options of a native select.
    Options(Vec<Choice>),
}

pub struct Setting {
    subject: Subject,
    /// See [`Facts::around`](super::field::Facts::around).
    around: String,
    value: Value,
    /// Whether the command went on to another field.
    pub is_followed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    /// The page may have acted on the value first, as it does with a barcode or a menu of actions.
    /// To call that a failure would have it done twice.
    Doubtful,
    Undone,
}

impl Setting {
    pub fn of(field: &Field, value: Value) -> Self {
        let (subject, around) = (field.subject.clone(), field.facts.around.clone());
        Self { subject, around, value, is_followed: false }
    }

    /// The field as it is now, or the one that the page has drawn in its place.
    async fn field(&self, cx: &Context) -> Result<Field> {
        match (Field::of(&self.subject).await, &self.subject.target) {
            (Err(_), Some(target)) => Field::of(&Subject::find(cx, target).await?).await,
            (field, _) => field,
        }
    }

    async fn fate(&self, cx: &Context) -> Result<Fate> {
        let Field { subject: Subject { element, .. }, facts } = &self.field(cx).await?;
        let is_last = !self.is_followed;
        let has_its_words = || self.around.split(',').all(|words| facts.around.contains(words));
        let fate = match &self.value {
            Value::Text { was, now } => {
                let Held { value, appeared, .. } = Held::of(element).await?.unwrap_or_default();
                match judge(now, &value, "") {
                    Verdict::Same | Verdict::Reformatted => Fate::Kept,
                    _ if became_tags(now, &value, &appeared) => Fate::Kept,
                    _ if value.is_empty() && is_last => Fate::Doubtful,
                    _ if value.is_empty() || value == *was => Fate::Undone,
                    // The reply shows any other change.
                    _ => Fate::Kept,
                }
            }
            Value::Toggle(state) if facts.checked == Some(*state) => Fate::Kept,
            // A list may use the element again for its next row, or add a complaint to this one.
            Value::Toggle(_) if !has_its_words() => Fate::Kept,
            Value::Toggle(_) if facts.around != self.around => Fate::Doubtful,
            // "Select all" follows the boxes that are set after it.
            Value::Toggle(_) if !is_last => Fate::Doubtful,
            Value::Toggle(_) => Fate::Undone,
            Value::Options(chosen) => match &select::chosen_options(element).await?[..] {
                now if now.iter().map(|it| &it.value).eq(chosen.iter().map(|it| &it.value)) => {
                    Fate::Kept
                }
                now if now.iter().map(|it| it.number).eq(chosen.iter().map(|it| it.number)) => {
                    Fate::Kept
                }
                [only] if only.is_prompt() && is_last => Fate::Doubtful,
                _ => Fate::Undone,
            },
        };
        // A page that is done with a field may clear it as it puts it away.
        let matters = fate != Fate::Kept && element.probe("isUsablyShown", ()).await?;
        Ok(if matters { fate } else { Fate::Kept })
    }
}

/// Fails with all that `observation` says, if a setting has been undone. One whose field cannot be
/// read any more stands.
pub async fn check(
    cx: &Context,
    settings: &[Setting],
    mut observation: Observation,
) -> Result<Observation> {
    let fates = join_all(settings.iter().map(|setting| setting.fate(cx))).await;
    let names_of = |wanted: Fate| {
        let those =
            settings.iter().zip(&fates).filter(|(_, fate)| fate.as_ref().ok() == Some(&wanted));
        those.map(|(setting, _)| &*setting.subject.name).collect::<Vec<_>>().join(" and ")
    };
    let (undone, doubtful) = (names_of(Fate::Undone), names_of(Fate::Doubtful));
    if !undone.is_empty() {
        let rest = Observation { done: String::new(), ..observation };
        let message = format!("{undone} took its value, and then lost it\n{rest}");
        let hint = "The page may say why. If another field resets this one, set that one first.";
        return Err(Error::new(Code::Rejected, message.trim_end(), hint));
    }
    if !doubtful.is_empty() {
        observation.done += &format!(" (unverified: the page then reset {doubtful})");
    }
    Ok(observation)
}
