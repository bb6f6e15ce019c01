//! One visit. Every request for the tab's document is paused before it leaves, and every response
//! before the browser acts on it, so nothing is asked for, shown or saved unless it was meant to be.

use super::{Crawl, holder, reading};
use crate::clock;
use crate::context::Context;
use crate::failure::OrRefused;
use crate::frame::Frame;
use crate::grants;
use crate::tab::{Paused, Tab};
use crate::user::{activity, halt};
use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::future::{FutureExt, LocalBoxFuture};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::json;
use std::mem::DropGuard;
use std::rc::Rc;
use tabwire_consent::Place;
use tabwire_model::download;
use tabwire_protocol::commands::crawling::{Arrival, News, Turn, Visit, Want};
use tabwire_protocol::{Code, Error, Result, address};
use url::Url;

const MOST_TURNS: u32 = 20;

/// Takes a paused document of a crawl's tab, and hands back anything else.
pub fn offer(tab: &Rc<Tab>, paused: Paused) -> Option<Paused> {
    if !tab.crawls() || paused.resource_type != "Document" {
        return Some(paused);
    }
    let is_page = [tab.main_frame().id, tab.scope().id].contains(&paused.frame_id);
    // A link's `download` has no name in the Network domain.
    let unwanted = if paused.network_id.is_none() || !is_page && is_saved(&paused) {
        paused
    } else if !is_page {
        return Some(paused);
    } else if let Some(visit) = &tab.state().visit {
        visit.unbounded_send(paused).err()?.into_inner()
    } else {
        paused
    };
    unwanted.abort(tab);
    None
}

fn media_type(response: &Paused) -> String {
    download::media_type(response.response_header("content-type"))
}

fn is_saved(response: &Paused) -> bool {
    download::is_saved(&media_type(response), response.response_header("content-disposition"))
}

fn is_page(response: &Paused) -> bool {
    media_type(response).contains("html") && !is_saved(response)
}

pub async fn run(crawl: &Crawl<'_>, cx: &Context, visit: &Visit) -> Result<Arrival> {
    let url = address::parse(&visit.url)?;
    halt::pass(cx).await?;
    let tab = clock::race(crawl.lanes.take(), cx.expires().map(Err)).await?;
    cx.work_in(&tab);
    let walk = Walk { crawl, cx, visit, tab: &tab };
    let arrival = clock::race(walk.to(url), cx.expires().map(Err)).await;
    match &arrival {
        Err(error) if !matches!(error.code, Code::NavigationFailed | Code::Denied) => {
            crawl.lanes.discard(tab)
        }
        _ => crawl.lanes.give_back(tab),
    }
    arrival
}

struct Walk<'a> {
    crawl: &'a Crawl<'a>,
    cx: &'a Context,
    visit: &'a Visit,
    tab: &'a Rc<Tab>,
}

enum Event {
    Paused(Box<Paused>),
    Ended(Result<Arrival>),
}

impl<'a> Walk<'a> {
    async fn to(&self, url: Url) -> Result<Arrival> {
        grants::require_destination(self.cx, &url).await?;
        activity::did(self.cx, "crawl", Place::of(url.as_str()).site());
        let _hold = self.tab.hold();
        let _fresh = self.visit.is_fresh.then(|| uncached(self.tab));
        let (sender, mut documents) = mpsc::unbounded();
        self.tab.update(|state| state.visit = Some(sender));

        let frame = match self.visit.is_framed {
            true => holder::frame_for(self.tab, &url, &mut documents).await?,
            false => self.tab.main_frame(),
        };

        // What will end the visit, unless another request comes first.
        let mut ending = self.navigate(&url).boxed_local();
        let (mut has_begun, mut turns) = (false, 0);
        loop {
            let paused = documents.select_next_some().map(|paused| Event::Paused(Box::new(paused)));
            let paused = match clock::race(paused, (&mut ending).map(Event::Ended)).await {
                Event::Paused(paused) => *paused,
                Event::Ended(arrival) => return arrival,
            };
            if paused.frame_id != frame.id {
                paused.abort(self.tab);
                // The page is breaking out of its frame.
                if has_begun && self.visit.is_framed {
                    return Ok(Arrival::NeedsTab);
                }
            } else if !has_begun {
                has_begun = !paused.is_response()
                    && is_same_but_for_scheme(&paused.request.url, url.as_str());
                if has_begun {
                    self.send(paused);
                    continue;
                }
                // The last page is still at work, and has cut in.
                paused.abort(self.tab);
                ending = self.navigate(&url).boxed_local();
            } else if paused.is_response() {
                match self.on_response(paused, &frame).await? {
                    Next::End(arrival) => return Ok(arrival),
                    Next::Read(page) => ending = page,
                    Next::Wait => {}
                }
                continue;
            } else {
                // A page that is being left is not the one to read.
                ending = self.fails().boxed_local();
                let may_follow = self.may_follow(&paused).await;
                if may_follow != Ok(true) {
                    paused.abort(self.tab);
                    return may_follow.map(|_| Arrival::Stayed);
                }
                // In a frame of another origin, it might not get its cookies.
                let origin = grants::origin_only;
                if self.visit.is_framed && origin(&paused.request.url) != origin(url.as_str()) {
                    paused.abort(self.tab);
                    return Ok(Arrival::NeedsTab);
                }
                self.send(paused);
            }
            turns += 1;
            if turns > MOST_TURNS {
                return Err(Error { code: Code::TooLarge, ..failed("too many redirects") });
            }
        }
    }

    /// Ends only if the navigation fails before it has a response.
    fn navigate(&self, url: &Url) -> impl Future<Output = Result<Arrival>> + use<'_, 'a> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Navigated {
            error_text: Option<String>,
        }
        let url = url.to_string();
        async move {
            let error = if self.visit.is_framed {
                self.tab.main_frame().probe::<()>("loadInFrame", [url]).await.map(|()| None)?
            } else {
                self.tab.send::<Navigated>("Page.navigate", json!({ "url": url })).await?.error_text
            };
            match error {
                Some(reason) if reason != "net::ERR_ABORTED" => Err(failed(&reason)),
                _ => self.tab.until(|_| None).await,
            }
        }
    }

    /// The same, for a navigation that is under way.
    async fn fails(&self) -> Result<Arrival> {
        Err(failed(&self.tab.until(|state| state.loading.failure.clone()).await?))
    }

    fn send(&self, request: Paused) {
        self.tab.let_through(request);
        if self.visit.is_paced {
            self.crawl.tell(&News::Sent(self.visit.id));
        }
    }

    async fn may_follow(&self, request: &Paused) -> Result<bool> {
        let url = address::parse(&request.request.url)?;
        loop {
            let shown = grants::shown_url(self.tab, url.to_string());
            let is_withheld = shown != url.as_str();
            let is_form = request.request.method != "GET";
            let turn =
                Turn { url: shown, is_withheld, is_sign_in: address::is_sign_in(&url), is_form };
            if !self.crawl.may_follow(self.cx, self.visit.id, turn).await || is_form {
                return Ok(false);
            }
            grants::require_destination(self.cx, &url).await?;
            if !is_withheld {
                return Ok(true);
            }
        }
    }

    async fn on_response(&self, response: Paused, frame: &Frame) -> Result<Next<'_>> {
        let is_shown =
            matches!(response.response_status_code, Some(200..=203)) && is_page(&response);
        let is_unfit = response.response_error_reason.is_some()
            || is_shown && holder::is_refused_by(&response);
        if self.visit.is_framed && is_unfit {
            response.abort(self.tab);
            return Ok(Next::End(Arrival::NeedsTab));
        }
        let status = response.response_status_code;
        let is_redirect = matches!(status, Some(301..=303 | 307 | 308))
            && !response.response_header("location").is_empty();
        // Chrome may yet try again over http; otherwise it will say what went wrong.
        let Some(status) = status.filter(|_| !is_redirect) else {
            self.tab.let_through(response);
            return Ok(Next::Wait);
        };

        let arrival = match &self.visit.want {
            Want::Page(wanted) if is_shown => {
                // A document's request and its loader have one name.
                let loader = response.network_id.clone().unwrap_or_default();
                self.tab.let_through(response);
                let page =
                    reading::read(self.crawl, self.cx, frame.clone(), loader, wanted, status);
                return Ok(Next::Read(page.map(|seen| seen.map(Arrival::Page)).boxed_local()));
            }
            Want::Source { most_bytes } if matches!(status, 200..=203) => {
                self.source(&response, *most_bytes).await.or_refused("read the answer")
            }
            _ => {
                let retry_after = response.response_header("retry-after").to_owned();
                Ok(Arrival::Other { status, media_type: media_type(&response), retry_after })
            }
        };
        response.abort(self.tab);
        arrival.map(Next::End)
    }

    async fn source(
        &self,
        response: &Paused,
        most_bytes: usize,
    ) -> tabwire_chrome::Result<Arrival> {
        let (mut body, mut bytes) = (response.take_body(self.tab).await?, Vec::new());
        while bytes.len() < most_bytes
            && let Some(chunk) = body.next_chunk().await?
        {
            bytes.extend(chunk);
        }
        bytes.truncate(most_bytes);
        Ok(Arrival::Source(String::from_utf8_lossy_owned(bytes)))
    }
}

enum Next<'a> {
    End(Arrival),
    Read(LocalBoxFuture<'a, Result<Arrival>>),
    /// For the next request.
    Wait,
}

/// While the result lives, the tab does without the browser's cache.
fn uncached(tab: &Tab) -> impl Sized {
    let disable = |on| tab.tell(None, "Network.setCacheDisabled", &json!({ "cacheDisabled": on }));
    disable(true);
    DropGuard::new(false, disable)
}

/// Chrome tries https first, and escapes a few characters in its own way.
fn is_same_but_for_scheme(one: &str, other: &str) -> bool {
    let rest = |url| percent_decode_str(str::split_once(url, ':').map_or(url, |(_, rest)| rest));
    rest(one).eq(rest(other))
}

pub fn failed(reason: &str) -> Error {
    Error::new(Code::NavigationFailed, reason, "Check the address, and that the server is running.")
}
