//! `form`: many fields in one call.

use super::field::{Field, Kind};
use super::{Subject, entry, perform, select, toggle};
use crate::context::Context;
use crate::observe::Watch;
use tabwire_protocol::commands::fields::{Assignment, Form};
use tabwire_protocol::{Code, Error, Handler, Observation, Result, Target, Wording, text};

impl Handler<Form> for Context {
    async fn handle(&self, command: Form) -> Result<Observation> {
        perform(self, async |watch| {
            let (total, mut lines) = (command.fields.len(), Vec::new());
            for (done, assignment) in command.fields.iter().enumerate() {
                let doubts = lines.iter().filter(|line: &&String| line.contains("(unverified"));
                let doubts: String = doubts.map(|line| format!("; {line}")).collect();
                self.has_got_to(format!("set {done} of {}{doubts}", text::count(total, "field")));
                self.allow(self.patience());
                if let Some(earlier) = watch.settings.borrow_mut().last_mut() {
                    earlier.is_followed = true;
                }
                lines.push(self.keep_trying(async || set(self, watch, assignment).await).await?);
            }
            self.has_got_to(format!("set {}", text::count(total, "field")));
            Ok(lines.join("\n"))
        })
        .await
    }
}

/// The radio button that `Smoker=No` means, if a group has that name.
async fn radio_of(cx: &Context, Assignment { target, value }: &Assignment) -> Option<Subject> {
    let Target::Label(name) = target else { return None };
    let by_role = |role: &str, name| Box::new(Target::Role { role: role.into(), name: Some(name) });
    for group in ["radiogroup", "group"] {
        let (outer, inner) =
            (by_role(group, name.clone()), by_role("radio", Wording::new(value, false)));
        if let Ok(radio) = Subject::find(cx, &Target::Within { outer, inner }).await {
            return Some(Subject {
                name: format!("\"{}\" in {target}", text::inline(value, 80)),
                ..radio
            });
        }
    }
    None
}

async fn set(cx: &Context, watch: &Watch<'_>, assignment: &Assignment) -> Result<String> {
    let value = &assignment.value;
    let field = async { Field::of(&Subject::find(cx, &assignment.target).await?).await }.await;
    let is_no_field = match &field {
        Ok(field) => field.kind() == Kind::Other,
        Err(error) => error.code == Code::NotFound,
    };
    if is_no_field && let Some(radio) = Box::pin(radio_of(cx, assignment)).await {
        return toggle::set(cx, watch, &Field::of(&radio).await?, true).await;
    }
    let field = &field?;
    let kind = field.kind();
    if kind == Kind::Toggle {
        let on = Assignment::switch(value).ok_or_else(|| {
            let message = format!("{} takes true or false", field.subject.name);
            Error::new(Code::Rejected, message, "Write LABEL=true.")
        })?;
        toggle::set(cx, watch, field, on).await
    } else if matches!(kind, Kind::Select | Kind::List) || field.facts.role == "combobox" {
        select::choose(cx, watch, field, std::slice::from_ref(value), false).await
    } else {
        entry::fill(cx, watch, field, &value.clone().into()).await
    }
}
