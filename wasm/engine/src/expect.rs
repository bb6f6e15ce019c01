//! `expect`: asks what `get` and `is` ask, until the answer is the one wanted.

use crate::context::Context;
use crate::debugging;
use crate::states::{self, unmet};
use tabwire_protocol::commands::inspecting::{Get, Gettable};
use tabwire_protocol::commands::waiting::{Expect, State};
use tabwire_protocol::text::{collapse, inline, matches_pattern};
use tabwire_protocol::{Handler, Result};

impl Handler<Expect> for Context {
    async fn handle(&self, command: Expect) -> Result<String> {
        // An error does not go away with waiting.
        if matches!(command, Expect::NoErrors) {
            return check(self, command).await;
        }
        self.keep_trying(async || check(self, command.clone()).await).await
    }
}

async fn check(cx: &Context, expectation: Expect) -> Result<String> {
    let (target, state) = match expectation {
        Expect::Visible { target } => (target, State::Visible),
        Expect::Hidden { target } => (target, State::Hidden),
        Expect::Enabled { target } => (target, State::Enabled),
        Expect::Disabled { target } => (target, State::Disabled),
        Expect::Checked { target } => (target, State::Checked),
        Expect::Unchecked { target } => (target, State::Unchecked),
        Expect::Focused { target } => (target, State::Focused),
        Expect::Text { target, text, exact } => {
            let (subject, text) = (format!("the text of {target}"), collapse(&text));
            let holds = |shown: &str| {
                if exact { collapse(shown) == text } else { collapse(shown).contains(&text) }
            };
            return compare(cx, Gettable::Text { target: Some(target) }, &subject, &text, holds)
                .await;
        }
        Expect::Value { target, value } => {
            let subject = format!("the value of {target}");
            return compare(cx, Gettable::Value { target }, &subject, &value, |held| held == value)
                .await;
        }
        Expect::Attr { target, name, value } => {
            let subject = format!("{name} of {target}");
            let holds = |held: &str| value.as_deref().is_none_or(|value| value == held);
            let wanted = value.as_deref().unwrap_or_default();
            return compare(cx, Gettable::Attr { target, name }, &subject, wanted, holds).await;
        }
        Expect::Count { target, count } => {
            let (subject, count) = (format!("the count of {target}"), count.to_string());
            return compare(cx, Gettable::Count { target }, &subject, &count, |found| {
                found == count
            })
            .await;
        }
        Expect::NoErrors => return debugging::expect_no_errors(cx).await,
        Expect::Request { pattern, only, since } => {
            return debugging::expect_request(cx, &pattern, &only, since.unwrap_or(0)).await;
        }
        Expect::Url { pattern } => return url_matches(cx, &pattern).await,
        Expect::Title { pattern } => {
            let holds = |title: &str| matches_pattern(title, &pattern);
            return compare(cx, Gettable::Title, "the title", &pattern, holds).await;
        }
    };
    states::require(cx, &target, state).await
}

pub async fn url_matches(cx: &Context, pattern: &str) -> Result<String> {
    compare(cx, Gettable::Url, "the URL", pattern, |url| matches_pattern(url, pattern)).await
}

async fn compare(
    cx: &Context,
    what: Gettable,
    subject: &str,
    wanted: &str,
    holds: impl Fn(&str) -> bool,
) -> Result<String> {
    let found = cx.handle(Get { what }).await?.to_string();
    let (wanted, actual) = (inline(wanted, 200), inline(&found, 200));
    if holds(&found) {
        Ok(format!("{subject} is \"{actual}\""))
    } else {
        Err(unmet(format!("{subject}: expected \"{wanted}\", actual \"{actual}\"")))
    }
}
