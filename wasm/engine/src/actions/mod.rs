//! Input to the page. Every action waits in one loop for its target, sends trusted input, reads
//! the result back, and replies with what changed.

mod aim;
mod click;
mod drag;
mod entry;
mod field;
mod form;
mod guards;
mod keyboard;
mod mouse;
mod scroll;
mod select;
mod toggle;
mod undoing;

pub use aim::NotReady;
pub use click::{Stroke, click};
pub use field::Checked;
pub use mouse::Devices;
pub use undoing::Setting;

use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use crate::{clock, sight, targets};
use tabwire_protocol::{Code, Error, Millis, Observation, Result, Target, text};

/// How long a busy page is given to say whether it has kept what was set.
const RECHECK: Millis = Millis(1_000);

/// An element, and what replies call it.
#[derive(Clone)]
pub struct Subject {
    pub element: Element,
    pub name: String,
    /// What led to it, if anything did.
    pub target: Option<Target>,
}

impl Subject {
    pub fn called(name: impl Into<String>, element: Element) -> Self {
        Self { element, name: name.into(), target: None }
    }

    /// The element that `target` names now.
    pub async fn find(cx: &Context, target: &Target) -> Result<Self> {
        cx.tab().await?.until_bar_rests().await?;
        let element = targets::one(cx, target).await?;
        let name = match target {
            Target::Ref(_) => sight::line(cx, &element).await?,
            other => text::inline(&other.to_string(), 100),
        };
        Ok(Self { element, name, target: Some(target.clone()) })
    }
}

/// Does `action` under a watch, and replies with the line that it gives and all that it set off.
pub async fn perform(
    cx: &Context,
    action: impl AsyncFnOnce(&Watch) -> Result<String>,
) -> Result<Observation> {
    let tab = cx.tab().await?;
    tab.until_bar_rests().await?;
    cx.session.downloads.until_burst_ends().await;
    let watch = Watch::begin(cx, &tab);
    let done = action(&watch).await?;
    let (settings, mark) = (watch.settings.take(), watch.mark());
    let observation = watch.finish(done).await;
    tab.check_it_lived().await?;
    // With no wait, only another field can have undone one.
    let may_be_undone = settings.iter().any(|it| it.is_followed || !cx.options.no_observe);
    // The next page may have a field just like it.
    let has_left = || {
        let loading = &tab.state().loading;
        loading.is_leaving_since(mark) || loading.has_new_url_since(mark)
    };
    if !may_be_undone || has_left() {
        return Ok(observation);
    }
    let checked =
        clock::within(RECHECK, Box::pin(undoing::check(cx, &settings, observation.clone())));
    checked.await.unwrap_or(Ok(observation))
}

/// As [`perform`], for an action on one target, tried until the target is ready for it.
pub async fn perform_on(
    cx: &Context,
    target: &Target,
    action: impl AsyncFn(&Watch, &Subject) -> Result<String>,
) -> Result<Observation> {
    if cx.options.if_present && is_absent(cx, target).await? {
        return Ok(Observation {
            done: format!("{target} is absent; nothing done"),
            ..Default::default()
        });
    }
    perform(cx, async |watch| {
        let act = async || action(watch, &Subject::find(cx, target).await?).await;
        let attempt = async || match act().await {
            // A password manager's menu shut the debugger out. The next attempt attaches again.
            Err(error) if error.code == Code::Detached && !cx.has_committed() => {
                Err(Error { code: Code::PageChanged, ..error })
            }
            outcome => outcome,
        };
        cx.keep_trying(attempt).await
    })
    .await
}

async fn is_absent(cx: &Context, target: &Target) -> Result<bool> {
    // A chosen frame that has gone is not an absent target.
    cx.tab().await?;
    match targets::all(cx, target).await {
        Ok(matches) => Ok(!matches.iter().any(|found| found.shown)),
        Err(error) if error.code == Code::StaleRef => Ok(true),
        Err(error) => Err(error),
    }
}

/// Input that opens a dialog or closes its tab is never acknowledged, yet it has had its effect.
pub fn despite_its_effect<T>(sent: Result<T>) -> Result<Option<T>> {
    match sent {
        Ok(answer) => Ok(Some(answer)),
        Err(error)
            if matches!(error.code, Code::DialogOpen | Code::TabGone | Code::PageChanged) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
