//! A log of requests, put together from the Network domain's events.

mod disclosure;

pub use disclosure::Disclosure;

use crate::ring::{self, Entry, Ring};
use crate::{cut, mask};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap, VecDeque};
use tabwire_protocol::commands::logs::{Excerpt, Listing};
use tabwire_protocol::commands::network::{RequestEntry, RequestKind};
use tabwire_protocol::text::matches_pattern;
use tabwire_protocol::{Header, Result};

const URL_BYTES: usize = 16 << 10;
/// How many sets of headers may wait for the request that they belong to.
const MOST_EARLY: usize = 500;

/// DevTools joins the values of a repeated header with line breaks.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Headers(BTreeMap<String, String>);

impl Headers {
    pub fn get(&self, name: &str) -> &str {
        let found = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map_or("", |(_, value)| value)
    }

    pub fn list(&self) -> Vec<Header> {
        let lines = self
            .0
            .iter()
            .flat_map(|(name, values)| values.split('\n').map(move |value| (name, value)));
        lines.map(|(name, value)| Header { name: name.clone(), value: value.to_owned() }).collect()
    }

    fn weight(&self) -> usize {
        self.0.iter().map(|(name, value)| 80 + name.len() + value.len()).sum()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Request {
    pub url: String,
    pub method: String,
    pub headers: Headers,
    pub post_data: Option<String>,
    pub has_post_data: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    pub mime_type: String,
    pub protocol: String,
    #[serde(rename = "remoteIPAddress")]
    pub remote_address: Option<String>,
    pub timing: Option<Timing>,
}

/// Milliseconds after `request_time`, which is in seconds; -1 for what did not happen.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Timing {
    pub request_time: f64,
    pub dns_start: f64,
    pub dns_end: f64,
    pub connect_start: f64,
    pub connect_end: f64,
    pub ssl_start: f64,
    pub ssl_end: f64,
    pub send_start: f64,
    pub send_end: f64,
    pub receive_headers_end: f64,
}

/// `Network.requestWillBeSent`, which also ends the hop before it in a redirect.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Sent {
    pub request_id: String,
    pub frame_id: String,
    loader_id: String,
    #[serde(rename = "documentURL")]
    pub document_url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub request: Request,
    timestamp: f64,
    wall_time: f64,
    redirect_response: Option<Response>,
    redirect_has_extra_info: bool,
    #[serde(skip)]
    pub target: Option<String>,
    /// A request that may not be shown is still followed, so that its headers go to no other.
    #[serde(skip)]
    pub is_hidden: bool,
}

impl Sent {
    /// The end of a worker's script is told only to the worker.
    pub fn is_for_worker(&self) -> bool {
        self.loader_id.is_empty() && self.kind == "Script"
    }
}

/// The fields of the events that follow it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    pub request_id: String,
    pub frame_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    timestamp: f64,
    pub response: Option<Response>,
    headers: Headers,
    pub data_length: f64,
    encoded_data_length: f64,
    pub error_text: String,
    pub canceled: bool,
    blocked_reason: Option<String>,
    cors_error_status: Option<CorsError>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CorsError {
    cors_error: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// The headers as they went over the wire, with cookies. These come in no fixed order.
    WireHeaders(Side),
    Response,
    Data,
    Finished,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Request,
    Response,
}

impl Step {
    pub fn of(method: &str) -> Option<Self> {
        Some(match method {
            "Network.requestWillBeSentExtraInfo" => Self::WireHeaders(Side::Request),
            "Network.responseReceivedExtraInfo" => Self::WireHeaders(Side::Response),
            "Network.responseReceived" => Self::Response,
            "Network.dataReceived" => Self::Data,
            "Network.loadingFinished" => Self::Finished,
            "Network.loadingFailed" => Self::Failed,
            _ => return None,
        })
    }
}

/// `Network.getResponseBody`'s answer.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Body {
    pub body: String,
    pub base64_encoded: bool,
}

/// One request and its response. Each hop of a redirect is one.
#[derive(Debug, Clone, Default)]
pub struct Exchange {
    pub id: u32,
    pub sent: Sent,
    pub response: Option<Response>,
    pub redirected_to: Option<String>,
    pub failure: Option<String>,
    pub bytes: usize,
    pub wire_bytes: Option<usize>,
    pub body: Option<Body>,
    pub(crate) ended: Option<f64>,
    previous: Option<u32>,
    /// For each side, whether its wire headers are still to come.
    awaits: [bool; 2],
    wire_response: Option<Headers>,
}

impl Exchange {
    fn headers(&self, side: Side) -> Option<&Headers> {
        let reported = self.response.as_ref().map(|response| &response.headers);
        match side {
            Side::Request => Some(&self.sent.request.headers),
            Side::Response => self.wire_response.as_ref().or(reported),
        }
    }

    pub fn content_type(&self, side: Side) -> &str {
        match side {
            Side::Request => self.sent.request.headers.get("content-type"),
            Side::Response => self.response.as_ref().map_or("", |response| &response.mime_type),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// When it began, by the monotonic clock and by the wall's.
    pub(crate) fn began(&self) -> (f64, f64) {
        (self.sent.timestamp, self.sent.wall_time)
    }

    pub fn matches(&self, pattern: Option<&str>, only: &RequestKind) -> bool {
        let Sent { request, kind, .. } = &self.sent;
        let status = self.response.as_ref().map(|response| response.status);
        // What is masked cannot be guessed letter by letter through a filter.
        pattern.is_none_or(|pattern| url_matches(&mask::text(&request.url), pattern))
            && (only.types.is_empty() || only.types.iter().any(|it| it.eq_ignore_ascii_case(kind)))
            && only.method.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&request.method))
            && only
                .status
                .is_none_or(|range| status.is_some_and(|it| (range.0..=range.1).contains(&it)))
    }

    fn take_wire_headers(&mut self, side: Side, headers: Headers) {
        self.awaits[side as usize] = false;
        match side {
            Side::Request => self.sent.request.headers = headers,
            Side::Response => self.wire_response = Some(headers),
        }
    }
}

/// Whether `url` matches `pattern`, with or without its query.
pub fn url_matches(url: &str, pattern: &str) -> bool {
    matches_pattern(url, pattern)
        || url.split_once('?').is_some_and(|(path, _)| matches_pattern(path, pattern))
}

impl Entry for Exchange {
    fn id(&self) -> u32 {
        self.id
    }

    fn weight(&self) -> usize {
        let Sent { request, document_url, .. } = &self.sent;
        let reported = self.response.as_ref().map(|response| &response.headers);
        let headers = [Some(&request.headers), reported, self.wire_response.as_ref()];
        let texts = [Some(&request.url), Some(document_url), request.post_data.as_ref()];
        let texts = texts.into_iter().chain([self.body.as_ref().map(|body| &body.body)]);
        800 + headers.into_iter().flatten().map(Headers::weight).sum::<usize>()
            + texts.flatten().map(String::len).sum::<usize>()
    }
}

pub struct Traffic {
    exchanges: Ring<Exchange>,
    /// The latest hop of each request, by DevTools' name for it.
    latest: HashMap<String, u32>,
    early: VecDeque<(String, Side, Headers)>,
    last_id: u32,
}

/// A tab's own log.
impl Default for Traffic {
    fn default() -> Self {
        Self::new(1_000, 6 << 20)
    }
}

impl Traffic {
    pub fn new(most: usize, most_bytes: usize) -> Self {
        let (latest, early, last_id) = Default::default();
        Self { exchanges: Ring::new(most, most_bytes), latest, early, last_id }
    }

    pub fn on_sent(&mut self, mut sent: Sent) {
        cut(&mut sent.request.url, URL_BYTES);
        cut(&mut sent.document_url, 500);
        let previous = self.latest.get(&sent.request_id).copied();
        if let (Some(previous), Some(response)) = (previous, sent.redirect_response.take()) {
            self.exchanges.change(previous, |hop| {
                (hop.response, hop.ended) = (Some(response), Some(sent.timestamp));
                hop.redirected_to = Some(sent.request.url.clone());
                // A redirect from the cache never touched the wire.
                hop.awaits = hop.awaits.map(|awaits| awaits && sent.redirect_has_extra_info);
            });
        }
        self.last_id += 1;
        self.latest.insert(sent.request_id.clone(), self.last_id);
        let mut exchange =
            Exchange { id: self.last_id, sent, previous, awaits: [true; 2], ..Exchange::default() };
        for side in [Side::Request, Side::Response] {
            let is_its =
                |early: &(String, Side, _)| early.1 == side && early.0 == exchange.sent.request_id;
            let found = self.early.iter().position(is_its).and_then(|at| self.early.remove(at));
            found.into_iter().for_each(|(.., headers)| exchange.take_wire_headers(side, headers));
        }
        self.exchanges.push(exchange);
        if self.latest.len() > 2 * self.exchanges.iter().len() + 100 {
            self.latest.retain(|_, id| self.exchanges.get(*id).is_some());
        }
    }

    /// Gives the id of the exchange that the event was about, if that is in the log.
    pub fn on_progress(&mut self, step: Step, event: Progress) -> Option<u32> {
        let latest = self.latest.get(&event.request_id).copied();
        if let Step::WireHeaders(side) = step {
            self.on_wire_headers(latest, side, event);
            return None;
        }
        self.exchanges.change(latest?, |exchange| match step {
            Step::Response => exchange.response = event.response,
            Step::Data => {
                exchange.bytes = exchange.bytes.saturating_add(event.data_length as usize)
            }
            Step::Failed => {
                let cause =
                    event.cors_error_status.map(|cors| format!("CORS: {}", cors.cors_error));
                let cause = cause.or(event.blocked_reason.filter(|_| event.error_text.is_empty()));
                exchange.failure = Some(cause.unwrap_or(event.error_text));
                exchange.ended = Some(event.timestamp);
            }
            _ => {
                (exchange.ended, exchange.failure) = (Some(event.timestamp), None);
                exchange.wire_bytes = Some(event.encoded_data_length as usize);
            }
        });
        latest
    }

    /// They belong to the first hop that lacks them, which may not have been announced yet.
    fn on_wire_headers(&mut self, latest: Option<u32>, side: Side, event: Progress) {
        let hop = |id: Option<u32>| self.exchanges.get(id?);
        let hops = std::iter::successors(hop(latest), |later| hop(later.previous));
        if let Some(id) = hops.filter(|hop| hop.awaits[side as usize]).last().map(|hop| hop.id) {
            return self.exchanges.change(id, |hop| hop.take_wire_headers(side, event.headers));
        }
        if self.early.len() == MOST_EARLY {
            self.early.pop_front();
        }
        self.early.push_back((event.request_id, side, event.headers));
    }

    /// Nothing more will be heard of what is under way, unless the document `except` began it.
    pub fn abandon(&mut self, why: &str, except: Option<&str>) {
        let is_lost = |it: &&Exchange| {
            !it.has_ended()
                && it.failure.is_none()
                && !it.sent.is_for_worker()
                && except != Some(&it.sent.loader_id)
        };
        for id in Vec::from_iter(self.iter().filter(is_lost).map(|it| it.id)) {
            self.exchanges.change(id, |exchange| exchange.failure = Some(why.to_owned()));
        }
    }

    pub fn change(&mut self, id: u32, change: impl FnOnce(&mut Exchange)) {
        self.exchanges.change(id, change);
    }

    pub fn get(&self, id: u32) -> Option<&Exchange> {
        self.exchanges.get(id)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Exchange> {
        self.exchanges.iter()
    }

    pub fn dropped(&self) -> usize {
        self.exchanges.dropped_after(0)
    }

    pub fn clear(&mut self) -> usize {
        let shown = self.iter().filter(|exchange| !exchange.sent.is_hidden).count();
        self.exchanges.clear();
        shown
    }

    pub fn list(
        &self,
        is_wanted: impl Fn(&Exchange) -> bool,
        excerpt: &Excerpt,
        disclosure: Disclosure,
    ) -> Result<Listing<RequestEntry>> {
        let since = ring::since(excerpt.since, self.last_id)?;
        let matching =
            self.iter().filter(|it| it.id > since && is_wanted(it) && disclosure.shows(it));
        let (exchanges, earlier) = ring::tail(matching.collect(), excerpt);
        let entries = exchanges.into_iter().map(|exchange| disclosure.entry(exchange)).collect();
        Ok(Listing {
            entries,
            earlier,
            dropped: self.exchanges.dropped_after(since),
            cleared: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parsed;
    use proptest::prelude::*;
    use serde_json::json;

    fn hop(number: usize) -> Sent {
        let redirect = (number > 0).then(|| json!({ "status": 302 }));
        let request = json!({ "url": format!("http://a.example/{number}") });
        parsed(
            json!({ "requestId": "r", "request": request, "redirectResponse": redirect, "redirectHasExtraInfo": true }),
        )
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_hop_gets_its_own_wire_headers_in_any_order(order in Just(vec![0, 0, 0, 1, 1, 1]).prop_shuffle()) {
            let (mut traffic, mut counts) = (Traffic::default(), [0; 2]);
            for stream in order {
                let number = counts[stream];
                counts[stream] += 1;
                if stream == 0 {
                    traffic.on_sent(hop(number));
                } else {
                    let event = json!({ "requestId": "r", "headers": { "Hop": number.to_string() } });
                    traffic.on_progress(Step::WireHeaders(Side::Request), parsed(event));
                }
            }
            let hops: Vec<_> = traffic.iter().map(|it| it.sent.request.headers.get("hop")).collect();
            prop_assert_eq!(hops, ["0", "1", "2"]);
        }
    }

    #[test]
    fn requests_that_never_end_do_not_pile_up() {
        let mut traffic = Traffic::new(10, 1 << 20);
        for number in 0..2_000 {
            traffic.on_sent(Sent { request_id: number.to_string(), ..hop(0) });
            let stray = json!({ "requestId": format!("stray {number}") });
            traffic.on_progress(Step::WireHeaders(Side::Response), parsed(stray));
        }
        assert_eq!((traffic.iter().count(), traffic.dropped()), (10, 1_990));
        assert!(traffic.latest.len() <= 121 && traffic.early.len() == MOST_EARLY);
    }
}
