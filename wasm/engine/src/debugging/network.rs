//! The log of requests, and HAR recordings.

use super::{file, overrides, requester, routes, tab_or_blank};
use crate::context::Context;
use crate::session::Session;
use crate::states::unmet;
use crate::tab::{FrameId, Tab};
use crate::{clock, grants};
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use tabwire_devtools::har;
use tabwire_devtools::traffic::{Body, Disclosure, Exchange, Progress, Sent, Side, Step, Traffic};
use tabwire_protocol::commands::logs::Listing;
use tabwire_protocol::commands::network::{
    Content, Har, HttpMessage, Network, NetworkReport, RequestDetail, RequestKind,
};
use tabwire_protocol::{Code, Error, Handler, Level, Millis, Result, text};

const HAR_ENTRIES: usize = 20_000;
const HAR_BYTES: usize = 64 << 20;
const HAR_BODY_BYTES: usize = 5 << 20;

pub struct Recording {
    /// Shared with each body that is on its way.
    traffic: Rc<RefCell<Traffic>>,
    content: Content,
}

fn recording(tab: &Tab) -> Option<(Rc<RefCell<Traffic>>, Content)> {
    let session = tab.session()?;
    let har = session.debugging.har.borrow();
    har.as_ref().map(|har| (har.traffic.clone(), har.content))
}

pub fn on_sent(tab: &Rc<Tab>, target: &Option<String>, mut sent: Sent) {
    let url = &sent.request.url;
    if !url.starts_with("http") || tab.debugging.borrow().is_stand_in {
        return;
    }
    let frame = requester(tab, FrameId(sent.frame_id.clone()));
    // A new page answers to its own site's grant, whatever the last one had.
    let is_page = sent.kind == "Document" && frame.parent().is_none();
    let may_see = if is_page {
        grants::shown_url(tab, url.clone()) == *url
    } else {
        grants::may_see_request(&frame, url)
    };
    (sent.is_hidden, sent.target) = (!may_see, target.clone());
    if let Some((traffic, _)) = recording(tab) {
        traffic.borrow_mut().on_sent(sent.clone());
    }
    tab.debugging.borrow_mut().traffic.on_sent(sent);
}

pub fn on_progress(tab: &Rc<Tab>, step: Step, event: Progress) {
    if let Some((traffic, content)) = recording(tab) {
        let id = traffic.borrow_mut().on_progress(step, event.clone());
        if let (Some(id), Step::Finished) = (id, step) {
            keep_body(tab, traffic, id, content);
        }
    }
    tab.debugging.borrow_mut().traffic.on_progress(step, event);
}

/// Chrome lets a body go at the next navigation, so a recording asks for it at once.
fn keep_body(tab: &Rc<Tab>, traffic: Rc<RefCell<Traffic>>, id: u32, content: Content) {
    let is_wanted = |exchange: &&Exchange| {
        let is_text = !matches!(&*exchange.sent.kind, "Image" | "Media" | "Font");
        let is_asked_for = content == Content::All || content == Content::Text && is_text;
        is_asked_for && !exchange.sent.is_hidden && exchange.bytes <= HAR_BODY_BYTES
    };
    let asked = traffic.borrow().get(id).filter(is_wanted).map(|it| response_body(tab, it));
    let Some(asked) = asked else { return };
    wasm_bindgen_futures::spawn_local(async move {
        let body = asked.await.ok().filter(|body| content == Content::All || !body.base64_encoded);
        traffic.borrow_mut().change(id, |exchange| exchange.body = body);
    });
}

fn response_body(tab: &Tab, Exchange { sent, .. }: &Exchange) -> tabwire_chrome::Pending<Body> {
    // A frame's document is asked for by its parent's target, and kept by its own.
    let holder = tab.state().frames.target_of(&FrameId(sent.frame_id.clone()));
    let target = if sent.kind == "Document" { holder } else { sent.target.clone() };
    tab.send_raw(target, "Network.getResponseBody", &json!({ "requestId": sent.request_id }))
}

#[derive(Deserialize)]
pub struct Navigated {
    frame: Committed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Committed {
    parent_id: Option<String>,
    loader_id: String,
}

pub fn on_navigated(tab: &Tab, Navigated { frame }: Navigated) {
    if frame.parent_id.is_none() {
        tab.debugging.borrow_mut().traffic.abandon("the page moved on", Some(&frame.loader_id));
    }
}

/// Grants are asked again, since the user may have hidden a site since its request.
fn disclosing<T>(cx: &Context, show: impl FnOnce(Disclosure) -> T) -> T {
    let may_show = |url: &str| !grants::is_hidden_site(url);
    let may_reveal =
        |url: &str| cx.options.reveal && grants::level_of(&cx.session, url) == Level::Full;
    show(Disclosure { may_show: &may_show, may_reveal: &may_reveal })
}

impl Handler<Network> for Context {
    async fn handle(&self, command: Network) -> Result<NetworkReport> {
        Ok(match command {
            Network::Requests { filter, only, excerpt } => {
                let tab = self.tab().await?;
                let debugging = &mut *tab.debugging.borrow_mut();
                if excerpt.clear {
                    debugging.has_gap = false;
                    return Ok(NetworkReport::Requests(Listing::cleared(
                        debugging.traffic.clear(),
                    )));
                }
                if debugging.has_gap {
                    self.note(
                        "tabwire was detached for a while, and missed any requests made then",
                    );
                }
                let is_wanted = |exchange: &Exchange| exchange.matches(filter.as_deref(), &only);
                NetworkReport::Requests(disclosing(self, |it| {
                    debugging.traffic.list(is_wanted, &excerpt, it)
                })?)
            }
            Network::Request { id, max_bytes } => {
                NetworkReport::Request(detail(self, id, max_bytes as usize).await?.into())
            }
            Network::Route(route) => NetworkReport::Done(routes::add(self, route).await?),
            Network::Unroute { pattern } => {
                NetworkReport::Done(routes::remove(self, pattern).await?)
            }
            Network::Har(Har::Start { content }) => {
                NetworkReport::Done(start_har(self, content).await?)
            }
            Network::Har(Har::Stop { .. }) => NetworkReport::Done(stop_har(self).await?),
        })
    }
}

async fn detail(cx: &Context, id: u32, most: usize) -> Result<RequestDetail> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Posted {
        post_data: String,
    }
    let tab = cx.tab().await?;
    let exchange = tab.debugging.borrow().traffic.get(id).cloned();
    let exchange = exchange
        .filter(|it| disclosing(cx, |disclosure| disclosure.shows(it)))
        .ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("the log has no request {id}"),
                "Run `tabwire network requests`.",
            )
        })?;
    let Sent { request, request_id, target, .. } = &exchange.sent;
    const GONE: &str = "Chrome no longer has it; a HAR recording keeps bodies";
    let mut sent = request.post_data.clone().map(Ok);
    if sent.is_none() && request.has_post_data {
        let posted = tab.send_to::<Posted>(
            target.clone(),
            "Network.getRequestPostData",
            json!({ "requestId": request_id }),
        );
        sent = Some(posted.await.map(|posted| posted.post_data).map_err(|_| GONE));
    }
    let received = match &exchange {
        Exchange { redirected_to: Some(_), .. } | Exchange { failure: Some(_), .. } => None,
        pending if !pending.has_ended() => Some(Err("still arriving")),
        _ => Some(match response_body(&tab, &exchange).await {
            Ok(body) if body.base64_encoded && !body.body.is_empty() => {
                Err("not text; `fetch -o` saves it")
            }
            Ok(body) => Ok(body.body),
            Err(_) => Err(GONE),
        }),
    };
    Ok(disclosing(cx, |disclosure| {
        let message = |side, body: Option<Result<String, &str>>| {
            let (body, remark) = match body {
                Some(Ok(body)) => {
                    let shown =
                        disclosure.body(&exchange, side, &body[..body.floor_char_boundary(most)]);
                    let cut = format!("the start of {}: raise --max-bytes", text::size(body.len()));
                    (Some(shown), (body.len() > most).then_some(cut))
                }
                missing => (None, missing.and_then(Result::err).map(str::to_owned)),
            };
            HttpMessage { headers: disclosure.headers(&exchange, side), body, remark }
        };
        RequestDetail {
            entry: disclosure.entry(&exchange),
            request: message(Side::Request, sent),
            response: exchange.response.is_some().then(|| message(Side::Response, received)),
        }
    }))
}

async fn start_har(cx: &Context, content: Content) -> Result<String> {
    tab_or_blank(cx).await?;
    if is_recording(&cx.session) {
        let hint = "End it with `tabwire network har stop`.";
        return Err(Error::new(Code::Usage, "a HAR recording is already running", hint));
    }
    let traffic = Rc::new(Traffic::new(HAR_ENTRIES, HAR_BYTES).into());
    cx.session.debugging.har.replace(Some(Recording { traffic, content }));
    cx.session.tabs().iter().for_each(overrides::update_hold);
    Ok("recording requests".to_owned())
}

pub fn is_recording(session: &Session) -> bool {
    session.debugging.har.borrow().is_some()
}

async fn stop_har(cx: &Context) -> Result<String> {
    let Recording { traffic, .. } = cx.session.debugging.har.take().ok_or_else(|| {
        let hint =
            "Begin one with `tabwire network har start`. A restart of the extension ends it.";
        Error::new(Code::NotFound, "no HAR recording is running", hint)
    })?;
    cx.session.tabs().iter().for_each(overrides::update_hold);
    let bodies = async {
        while Rc::strong_count(&traffic) > 1 {
            clock::sleep(Millis(10)).await;
        }
    };
    clock::within(Millis(cx.remaining().0 / 4), bodies).await;
    let traffic = traffic.borrow();
    let (json, count) = disclosing(cx, |disclosure| har::write(&traffic, disclosure));
    cx.attach_file(file("requests.har", "application/json", json));
    let count = text::count(count, "request");
    Ok(match traffic.dropped() {
        0 => count,
        dropped => format!("{count}; the first {dropped} were dropped, as the recording was full"),
    })
}

pub async fn expect_request(
    cx: &Context,
    pattern: &str,
    only: &RequestKind,
    since: u32,
) -> Result<String> {
    let tab = cx.tab().await?;
    let traffic = &tab.debugging.borrow().traffic;
    disclosing(cx, |disclosure| {
        let last = |only: &RequestKind, needs_answer: bool| {
            let is_it = |it: &&Exchange| {
                it.id > since
                    && (it.response.is_some() || !needs_answer)
                    && it.matches(Some(pattern), only)
                    && disclosure.shows(it)
            };
            traffic.iter().rfind(is_it).map(|exchange| disclosure.entry(exchange).to_string())
        };
        last(only, true).ok_or_else(|| {
            unmet(match last(&RequestKind::default(), false) {
                Some(nearest) => format!("no such request was answered; the nearest is {nearest}"),
                None => format!("no request matches {}", text::inline(pattern, 200)),
            })
        })
    })
}
