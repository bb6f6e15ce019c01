//! `open`, `back`, `forward` and `reload`.

use crate::clock::{self, Instant};
use crate::context::Context;
use crate::grants;
use crate::observe::Watch;
use crate::tab::{Health, Tab};
use crate::tab_commands;
use crate::world::as_page_changed;
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_protocol::commands::navigation::{Back, Forward, Open, Pushstate, Reload};
use tabwire_protocol::{Code, Error, Handler, Level, Millis, Observation, Result, address};
use url::Url;

impl Handler<Open> for Context {
    async fn handle(&self, command: Open) -> Result<Observation> {
        let url = address::parse(&command.url)?;
        grants::require_destination(self, &url).await?;
        let tab = match self.chosen_tab() {
            Ok(tab) if is_blank(&url) && tab.state().custody.outlives_session() => {
                return tab_commands::open_in_new(self, None, tab_commands::Place::Tab).await;
            }
            Ok(tab) if !is_blank(&url) && is_reusable(&tab).await => tab,
            Err(error) if self.options.tab.is_some() => return Err(error),
            stuck => {
                let tab = self.session.open_tab().await?;
                self.session.make_current(Some(tab.id));
                if let Ok(stuck) = stuck {
                    let why =
                        if is_blank(&url) { "cannot be made blank" } else { "could not be used" };
                    self.note(format!("{} {why}, so this is {}", stuck.id, tab.id));
                    stuck.close(false).await?;
                }
                tab
            }
        };
        go_to(self, &tab, &url).await
    }
}

/// A tab that the extension sent to `about:blank` would take on the extension's own origin, and a
/// script there could reach the options page. So a blank page is always a new tab, which has none.
fn is_blank(url: &Url) -> bool {
    url.scheme() == "about"
}

/// A crashed tab, or one on a page that Chrome keeps the debugger out of, cannot be steered.
async fn is_reusable(tab: &Rc<Tab>) -> bool {
    tab.attach().await.is_ok() && tab.state().health != Health::Crashed
}

/// Sends `tab` to a URL that the session may visit.
pub async fn go_to(cx: &Context, tab: &Rc<Tab>, url: &Url) -> Result<Observation> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Navigated {
        loader_id: Option<String>,
        error_text: Option<String>,
        #[serde(default)]
        is_download: bool,
    }
    cx.work_in(tab);
    if is_blank(url) {
        return Ok(Observation {
            view: format!("{} about:blank", tab.id),
            ..Observation::default()
        });
    }
    navigate(cx, async |watch| {
        let saved = tab.state().files.saved_pages;
        let navigated = tab.send::<Navigated>("Page.navigate", json!({ "url": url.as_str() }));
        // A download that is being read holds back the answer until its end.
        let saving = tab.until(|state| (state.files.saved_pages > saved).then_some(None));
        let navigated = clock::race(saving, async { navigated.await.map(Some) }).await?;
        let Some(navigated) = navigated.filter(|navigated| !navigated.is_download) else {
            return Ok(Some(format!("{url} is a download; the tab stayed")));
        };
        match navigated.error_text.as_deref() {
            // An error status with an empty body: the status is the news, and comes later.
            None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") => {
                if navigated.loader_id.is_some() {
                    has_moved(tab, watch).await?;
                }
                Ok(None)
            }
            Some(reason @ "net::ERR_ABORTED") => Err(Error::new(
                Code::NavigationFailed,
                format!("{url} gave no page, so the tab stayed: {reason}"),
                "The server may have answered 204. `tabwire network requests --tail 1` says.",
            )),
            Some(reason) => Err(Error::new(
                Code::NavigationFailed,
                format!("could not open {url}: {reason}"),
                "Check the address, and that the server is running.",
            )),
        }
    })
    .await
}

impl Handler<Back> for Context {
    async fn handle(&self, _: Back) -> Result<Observation> {
        step_through_history(self, -1, "earlier").await
    }
}

impl Handler<Forward> for Context {
    async fn handle(&self, _: Forward) -> Result<Observation> {
        step_through_history(self, 1, "later").await
    }
}

impl Handler<Reload> for Context {
    async fn handle(&self, _: Reload) -> Result<Observation> {
        let tab = self.tab().await?;
        grants::require(self, &tab.main_frame(), Level::Read).await?;
        // Chrome asks a person before it does that, and does not ask a debugger.
        if !self.options.accept_dialog && answers_a_form(&tab).await? {
            let message = "this page answers a form, which a reload would send again";
            let hint = "Add --accept-dialog to send it again, or use `tabwire open URL`.";
            return Err(Error::new(Code::Rejected, message, hint));
        }
        navigate(self, async |watch| {
            tab.send::<Ignored>("Page.reload", json!({})).await?;
            has_moved(&tab, watch).await.map(|()| None)
        })
        .await
    }
}

impl Handler<Pushstate> for Context {
    async fn handle(&self, command: Pushstate) -> Result<Observation> {
        crate::actions::perform(self, async |watch| {
            let frame = self.tab().await?.main_frame();
            let here = address::parse(&frame.url())?;
            let url = here.join(&command.url).ok().filter(|url| url.origin() == here.origin());
            let url = url.ok_or_else(|| {
                let message = format!("{} is not on this page's origin", command.url);
                Error::new(Code::Usage, message, "Give a path, or use `tabwire open URL`.")
            })?;
            watch.look_at(&frame, None).await?;
            self.commit();
            frame.probe::<()>("pushState", [url.as_str()]).await?;
            Ok(format!("moved to {url}"))
        })
        .await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    id: i32,
    url: String,
    transition_type: String,
}

impl History {
    async fn of(tab: &Rc<Tab>) -> Result<Self> {
        tab.send("Page.getNavigationHistory", json!({})).await.map_err(as_page_changed)
    }

    fn current(&self) -> Option<&Entry> {
        self.entries.get(self.current_index)
    }
}

/// Of a page that came while we were not attached, Chrome tells only that some form led to it.
async fn answers_a_form(tab: &Rc<Tab>) -> Result<bool> {
    if let Some(was_posted) = tab.state().loading.was_posted {
        return Ok(was_posted);
    }
    Ok(History::of(tab).await?.current().is_some_and(|now| now.transition_type == "form_submit"))
}

async fn step_through_history(cx: &Context, step: isize, which: &str) -> Result<Observation> {
    let tab = cx.tab().await?;
    let history = History::of(&tab).await?;
    let index = history.current_index.checked_add_signed(step);
    let entry = index.and_then(|index| history.entries.get(index));
    // Every tab of ours begins blank, and that is not a page that the agent visited.
    let Some(entry) = entry.filter(|entry| index != Some(0) || entry.url != "about:blank") else {
        let message = format!("there is no {which} page in this tab's history");
        return Err(Error::new(Code::NavigationFailed, message, "Use `tabwire open URL`."));
    };
    grants::require_destination(cx, &address::parse(&entry.url)?).await?;
    let keeps_address = history.current().is_some_and(|now| now.url == entry.url);
    navigate(cx, async |watch| {
        tab.send::<Ignored>("Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).await?;
        // A step that keeps the address may be one that a frame took.
        let by_frame = tab.until(|state| {
            let (loading, mark) = (&state.loading, watch.mark());
            let is_by_frame =
                loading.has_moved_a_frame_since(mark) && !loading.is_leaving_since(mark);
            (keeps_address && is_by_frame).then_some(())
        });
        clock::race(has_moved(&tab, watch), by_frame).await.map(|()| None)
    })
    .await
}

async fn has_moved(tab: &Tab, watch: &Watch<'_>) -> Result<()> {
    tab.until(|state| state.loading.has_new_url_since(watch.mark()).then_some(())).await
}

/// Runs `start`, which may have a remark to make, and waits for a usable page.
async fn navigate(
    cx: &Context,
    start: impl AsyncFnOnce(&Watch) -> Result<Option<String>>,
) -> Result<Observation> {
    let tab = cx.tab().await?;
    // To leave a page changes it, which matters when the tab is the user's.
    if tab.state().custody.borrowed {
        grants::require(cx, &tab.main_frame(), Level::Act).await?;
    }
    let watch = Watch::begin(cx, &tab);
    cx.commit();
    let remark = start(&watch).await?;
    // A redirect may have led to another site.
    if tab.state().loading.has_new_url_since(watch.mark()) {
        grants::require(cx, &tab.main_frame(), Level::Read).await?;
    }
    if cx.options.no_observe {
        let give_up = Instant::after(cx.remaining());
        cx.allow(Millis(cx.remaining().0 + 1_000));
        watch.arrive(give_up).await?.inspect(|waiting| cx.note(waiting));
    }
    let trouble = watch.page_trouble();
    let code = if tab.state().loading.status.is_some() {
        Code::HttpStatus
    } else {
        Code::NavigationFailed
    };
    let mut observation = watch.finish(remark.unwrap_or_default()).await;
    if observation.view.is_empty() {
        observation.view = tab.page().await?.to_string();
    }
    let Some(trouble) = trouble else { return Ok(observation) };
    observation.events.retain(|event| *event != trouble);
    let hint = match tab.state().loading.failure.as_deref() {
        Some("net::ERR_CACHE_MISS") => {
            "That page answered a form, and was not kept. Use `tabwire open URL`."
        }
        _ => "The tab shows that answer. Check the address, or whether the site needs a login.",
    };
    Err(Error::new(code, format!("{trouble}\n{observation}"), hint))
}
