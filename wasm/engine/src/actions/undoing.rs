//! Catches a page that takes a value and then undoes it: after its server has said no, or because a
//! later field of the same `form` resets it. The reply's changes would not show that.

use super::Subject;
use super::entry::Held;
use super::field::{Checked, Field};
use super::select;
use futures_util::future::join_all;
use tabwire_model::readback::became_tags;
use tabwire_protocol::{Code, Error, Observation, Result};

/// What a field was read back as.
pub enum Value {
    Text {
        was: String,
        now: String,
    },
    Toggle(Checked),
    /// The labels of a native select's chosen options.
    Options(Vec<String>),
}

pub struct Setting(pub Subject, pub Value);

impl Setting {
    async fn is_undone(&self) -> Result<bool> {
        let Self(subject @ Subject { element, .. }, value) = self;
        let differs = match value {
            // Any other change is a new format, and the reply shows it.
            Value::Text { was, now } => {
                let Held { value, appeared, .. } = Held::of(element).await?.unwrap_or_default();
                value != *now
                    && (value.is_empty() || value == *was)
                    && !became_tags(now, &value, &appeared)
            }
            Value::Toggle(state) => Field::of(subject).await?.facts.checked != Some(*state),
            Value::Options(labels) => select::chosen_labels(element).await? != *labels,
        };
        // A page that is done with a field may clear it as it puts it away.
        Ok(differs && element.probe("isUsablyShown", ()).await?)
    }
}

/// Fails with all that `observation` says, if a setting has been undone. One whose field cannot be
/// read any more stands.
pub async fn check(settings: &[Setting], observation: Observation) -> Result<Observation> {
    let verdicts = join_all(settings.iter().map(Setting::is_undone)).await;
    let undone = settings.iter().zip(verdicts).filter(|(_, verdict)| matches!(verdict, Ok(true)));
    let names: Vec<_> = undone.map(|(Setting(subject, _), _)| &*subject.name).collect();
    if names.is_empty() {
        return Ok(observation);
    }
    let rest = Observation { done: String::new(), ..observation };
    let message = format!("{} took its value, and then lost it\n{rest}", names.join(" and "));
    let hint = "The page may say why. If another field resets this one, set that one first.";
    Err(Error::new(Code::Rejected, message.trim_end(), hint))
}
