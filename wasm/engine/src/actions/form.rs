//! `form`: many fields in one call.

use super::field::{Field, Kind};
use super::{Subject, entry, perform, select, toggle};
use crate::context::Context;
use crate::observe::Watch;
use tabwire_protocol::commands::fields::{Assignment, Form};
use tabwire_protocol::{Code, Error, Handler, Observation, Result, text};

impl Handler<Form> for Context {
    async fn handle(&self, command: Form) -> Result<Observation> {
        perform(self, async |watch| {
            let (total, mut lines) = (command.fields.len(), Vec::new());
            for (done, assignment) in command.fields.iter().enumerate() {
                self.has_got_to(format!("set {done} of {}", text::count(total, "field")));
                self.allow(self.patience());
                let set_one = async || {
                    let field = Field::of(&Subject::find(self, &assignment.target).await?).await?;
                    set(self, watch, &field, assignment).await
                };
                lines.push(self.keep_trying(set_one).await?);
            }
            Ok(lines.join("\n"))
        })
        .await
    }
}

async fn set(
    cx: &Context,
    watch: &Watch<'_>,
    field: &Field,
    assignment: &Assignment,
) -> Result<String> {
    let value = &assignment.value;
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
