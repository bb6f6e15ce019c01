//! A request as it is shown: masked, and silent about hidden sites.

use super::{Exchange, Headers, Side};
use crate::mask;
use tabwire_protocol::Header;
use tabwire_protocol::commands::network::RequestEntry;

/// How much of a request the reader may see.
#[derive(Clone, Copy)]
pub struct Disclosure<'a> {
    pub may_show: &'a dyn Fn(&str) -> bool,
    pub may_reveal: &'a dyn Fn(&str) -> bool,
}

impl Disclosure<'_> {
    pub fn shows(&self, Exchange { sent, .. }: &Exchange) -> bool {
        let document = Some(&sent.document_url).filter(|url| url.starts_with("http"));
        !sent.is_hidden
            && (self.may_show)(&sent.request.url)
            && document.is_none_or(|url| (self.may_show)(url))
    }

    /// Some text of `exchange`: its URL, or another that it names.
    pub fn url(&self, exchange: &Exchange, url: &str) -> String {
        let is_absolute = url.starts_with("http") || url.starts_with("//");
        let absolute = if url.starts_with("//") { format!("https:{url}") } else { url.to_owned() };
        if is_absolute && !(self.may_show)(&absolute) {
            return "about:withheld".to_owned();
        }
        if self.reveals(exchange) { url.to_owned() } else { mask::text(url) }
    }

    pub fn headers(&self, exchange: &Exchange, side: Side) -> Vec<Header> {
        let reveals = self.reveals(exchange);
        let show = |header: Header| {
            if ["location", "referer", "origin"].iter().any(|name| header.is(name)) {
                Header { value: self.url(exchange, &header.value), ..header }
            } else if reveals {
                header
            } else {
                mask::header(&header)
            }
        };
        exchange
            .headers(side)
            .map(Headers::list)
            .unwrap_or_default()
            .into_iter()
            .map(show)
            .collect()
    }

    pub fn body(&self, exchange: &Exchange, side: Side, body: &str) -> String {
        if self.reveals(exchange) {
            body.to_owned()
        } else {
            mask::body(exchange.content_type(side), body)
        }
    }

    fn reveals(&self, exchange: &Exchange) -> bool {
        (self.may_reveal)(&exchange.sent.request.url)
    }

    pub fn entry(&self, exchange: &Exchange) -> RequestEntry {
        let Exchange { id, sent, response, failure, bytes, .. } = exchange;
        RequestEntry {
            id: *id,
            method: sent.request.method.clone(),
            url: self.url(exchange, &sent.request.url),
            kind: sent.kind.to_ascii_lowercase(),
            status: response.as_ref().map(|response| response.status),
            failure: failure.clone(),
            bytes: *bytes,
            for_worker: sent.is_for_worker(),
            millis: exchange.ended.map(|ended| ((ended - sent.timestamp) * 1e3).round() as u32),
        }
    }
}
