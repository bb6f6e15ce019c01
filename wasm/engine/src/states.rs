//! The state that a target is in, for `is`, `expect` and `wait`.

use crate::actions::Checked;
use crate::context::Context;
use crate::targets;
use serde::Deserialize;
use tabwire_protocol::commands::inspecting::{Is, Question, Verdict};
use tabwire_protocol::commands::waiting::State;
use tabwire_protocol::{Code, Error, Handler, Result, Target};

#[derive(Deserialize)]
struct Facts {
    disabled: bool,
    focused: bool,
    checked: Option<Checked>,
}

/// `None` if `target` is in `state`, and otherwise what it is instead.
pub async fn differs(cx: &Context, target: &Target, state: State) -> Result<Option<&'static str>> {
    let unless = |holds: bool, instead| (!holds).then_some(instead);
    if matches!(state, State::Visible | State::Hidden | State::Attached | State::Detached) {
        let matches = match targets::all(cx, target).await {
            Err(error) if error.code == Code::StaleRef => Vec::new(),
            matches => matches?,
        };
        let is_shown = match (target, matches.first()) {
            (Target::Ref(_), Some(found)) => found.element.probe("isUsablyShown", ()).await?,
            _ => matches.iter().any(|found| found.shown),
        };
        return Ok(match state {
            State::Visible => {
                unless(is_shown, if matches.is_empty() { "absent" } else { "hidden" })
            }
            State::Hidden => unless(!is_shown, "visible"),
            State::Attached => unless(!matches.is_empty(), "absent"),
            _ => unless(matches.is_empty(), "present"),
        });
    }
    let facts: Facts = targets::one(cx, target).await?.probe("controlState", ()).await?;
    let checked = match facts.checked {
        Some(Checked::Yes) => "checked",
        Some(Checked::Partly) => "partly checked",
        None if matches!(state, State::Checked | State::Unchecked) => {
            let message = format!("{target} is not something that can be checked");
            return Err(Error::new(Code::WrongKind, message, "Name the checkbox itself."));
        }
        _ => "unchecked",
    };
    Ok(match state {
        State::Enabled => unless(!facts.disabled, "disabled"),
        State::Disabled => unless(facts.disabled, "enabled"),
        State::Focused => unless(facts.focused, "not focused"),
        _ => unless(checked == state.to_string(), checked),
    })
}

/// Fails, in a way that is worth trying again, unless `target` is in `state`.
pub async fn require(cx: &Context, target: &Target, state: State) -> Result<String> {
    match differs(cx, target, state).await? {
        None => Ok(format!("{target} is {state}")),
        Some(instead) => {
            Err(unmet(format!("expected {target} to be {state}, but it is {instead}")))
        }
    }
}

pub fn unmet(message: String) -> Error {
    let hint = "Run `tabwire snapshot` to see the page, or wait longer with --timeout.";
    Error::new(Code::ExpectationFailed, message, hint)
}

impl Handler<Is> for Context {
    async fn handle(&self, command: Is) -> Result<Verdict> {
        let state = match command.state {
            Question::Visible => State::Visible,
            Question::Enabled => State::Enabled,
            Question::Checked => State::Checked,
            Question::Focused => State::Focused,
        };
        Ok(Verdict { value: differs(self, &command.target, state).await?.is_none() })
    }
}
