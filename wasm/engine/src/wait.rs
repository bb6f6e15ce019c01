//! `wait`.

use crate::clock::{self, Instant};
use crate::context::Context;
use crate::eval::Script;
use crate::frame::Element;
use crate::observe::Watch;
use crate::rendered::{self, Editing};
use crate::states::{self, unmet};
use crate::tab::Stage;
use crate::{expect, sight, targets};
use tabwire_protocol::commands::waiting::{Awaited, Load, State, Wait};
use tabwire_protocol::text::{collapse, inline};
use tabwire_protocol::{Code, Error, Handler, Millis, Observation, Result, Target};

/// How long the network must be quiet to count as idle.
const IDLE: Millis = Millis(500);
/// How long a change that comes in pieces must pause to count as settled.
const PAUSE: Millis = Millis(200);
/// How long a change that never pauses is followed.
const SETTLING: Millis = Millis(2_000);

impl Handler<Wait> for Context {
    async fn handle(&self, command: Wait) -> Result<Observation> {
        if let Some(path) = &command.download {
            let done = crate::files::wait_for_download(self, !path.is_empty()).await?;
            return Ok(Observation { done, ..Observation::default() });
        }
        if let Some(Awaited::Time(span)) = command.subject {
            self.allow(Millis(span.0.saturating_add(self.patience().0)));
            clock::sleep(span).await;
            let done = format!("waited {span}");
            return Ok(match self.tab().await {
                Ok(tab) => Watch::begin(self, &tab).finish(done).await,
                Err(_) => Observation { done, ..Observation::default() },
            });
        }
        let watch = Watch::begin(self, &self.tab().await?);
        let done = self.keep_trying(async || check(self, &command).await).await?;
        Ok(watch.finish(done).await)
    }
}

async fn check(cx: &Context, command: &Wait) -> Result<String> {
    let gone = command.gone;
    match command {
        Wait { subject: Some(Awaited::Target(target)), state, .. } => {
            let state = state.unwrap_or(if gone { State::Hidden } else { State::Visible });
            states::require(cx, target, state).await
        }
        Wait { text: Some(text), within, .. } => shows(cx, text, within.as_ref(), gone).await,
        Wait { url: Some(pattern), .. } => expect::url_matches(cx, pattern).await,
        Wait { load: Some(load), .. } => has_loaded(cx, *load).await,
        Wait { function: Some(source), .. } => {
            let script = Script::in_frame(cx, cx.tab().await?.scope()).await?;
            match script.is_truthy(source).await {
                Ok(true) => Ok("the script is true".to_owned()),
                Ok(false) => Err(unmet("the script is still false".to_owned())),
                // What it reaches for may not be there yet.
                Err(error)
                    if error.code == Code::ScriptError
                        && script.compiles_as_statements(source).await? =>
                {
                    Err(unmet(error.message))
                }
                Err(error) => Err(error),
            }
        }
        Wait { change: Some(within), .. } => {
            let root = match within.first() {
                Some(target) => Some(targets::one(cx, target).await?),
                None => None,
            };
            if !sight::has_changed(cx, root.as_ref()).await? {
                return Err(unmet("nothing has changed".to_owned()));
            }
            let has_settled = settles(cx, root.as_ref()).await?;
            Ok(if has_settled { "" } else { "it is still changing" }.to_owned())
        }
        _ => Err(Error::new(Code::Usage, "nothing to wait for", "See `tabwire wait --help`.")),
    }
}

/// Waits until the page, or `root`, stops changing, and says whether it did.
async fn settles(cx: &Context, root: Option<&Element>) -> Result<bool> {
    let (frame, give_up) = (cx.tab().await?.scope(), Instant::after(SETTLING));
    cx.allow(Millis(2 * SETTLING.0));
    while !give_up.has_passed() {
        let is_still = match root {
            Some(root) => root.probe("staysStill", [PAUSE]).await,
            None => frame.probe("staysStill", ((), PAUSE)).await,
        };
        // An element or a page that has gone will change no more.
        if is_still.unwrap_or(true) {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn shows(cx: &Context, text: &str, within: Option<&Target>, gone: bool) -> Result<String> {
    // Styles change letter case, so the agent may have seen either.
    let wanted = collapse(text).to_lowercase();
    let has_it = |shown: &String| collapse(shown).to_lowercase().contains(&wanted);
    let is_there = match within {
        None => {
            rendered::around(cx, text).await?.iter().any(has_it)
                || has_it(&rendered::text(cx, None, Editing::Skip).await?)
        }
        Some(target) => match targets::one(cx, target).await {
            Err(error) if gone && matches!(error.code, Code::NotFound | Code::StaleRef) => false,
            root => has_it(&rendered::text(cx, Some(&root?), Editing::Skip).await?),
        },
    };
    let text = inline(text, 100);
    match (is_there, gone) {
        (true, false) => Ok(format!("\"{text}\" is there")),
        (false, true) => Ok(format!("\"{text}\" is gone")),
        (true, true) => Err(unmet(format!("\"{text}\" is still there"))),
        (false, false) => Err(unmet(format!("\"{text}\" has not appeared"))),
    }
}

async fn has_loaded(cx: &Context, load: Load) -> Result<String> {
    let tab = cx.tab().await?;
    let stage = if load == Load::Domcontentloaded { Stage::Parsed } else { Stage::Loaded };
    if tab.state().loading.destination().is_some() || tab.state().loading.stage < stage {
        return Err(unmet("the page is still loading".to_owned()));
    }
    if load == Load::Networkidle {
        let quiet_since = tab.state().loading.mark();
        if let Some(url) = tab.state().loading.unfinished_since(Default::default()).next() {
            return Err(unmet(format!("the network is not idle: {url} is unfinished")));
        }
        let requested =
            tab.until(|state| state.loading.has_requested_since(quiet_since).then_some(()));
        if clock::within(IDLE, requested).await.transpose()?.is_some() {
            return Err(unmet("the page keeps making requests".to_owned()));
        }
    }
    Ok("the page has loaded".to_owned())
}
