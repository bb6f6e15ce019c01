//! Writes a log of requests as HAR 1.2.

use crate::date;
use crate::traffic::{Disclosure, Exchange, Side, Timing, Traffic};
use serde_json::{Value, json};
use tabwire_protocol::{Header, VERSION};
use url::Url;

/// The file, and how many entries it has.
pub fn write(traffic: &Traffic, disclosure: Disclosure) -> (String, usize) {
    let shown = traffic.iter().filter(|exchange| disclosure.shows(exchange));
    let entries: Vec<_> = shown.map(|exchange| entry(exchange, disclosure).to_string()).collect();
    let creator = json!({ "name": "tabwire", "version": VERSION });
    let comment = match traffic.dropped() {
        0 => String::new(),
        dropped => format!(r#""comment":"The first {dropped} requests were dropped.","#),
    };
    let list = entries.join(",\n");
    let file =
        format!(r#"{{"log":{{"version":"1.2","creator":{creator},{comment}"entries":[{list}]}}}}"#);
    (file, entries.len())
}

fn entry(exchange: &Exchange, disclosure: Disclosure) -> Value {
    let timings = Phases::of(exchange);
    let response = exchange.response.clone().unwrap_or_default();
    let version = match &*response.protocol {
        "h2" => "HTTP/2".to_owned(),
        "h3" => "HTTP/3".to_owned(),
        other => other.to_ascii_uppercase(),
    };
    let headers = disclosure.headers(exchange, Side::Response);
    let redirect = exchange.redirected_to.as_ref().map(|url| disclosure.url(exchange, url));
    let mut entry = json!({
        "startedDateTime": date(exchange.began().1),
        "time": timings.total(),
        "request": request(exchange, disclosure, &version),
        "response": {
            "status": response.status,
            "statusText": response.status_text,
            "httpVersion": version,
            "cookies": cookies(&headers, "set-cookie", 1),
            "headers": headers,
            "content": content(exchange, disclosure),
            "redirectURL": redirect.unwrap_or_default(),
            "headersSize": -1,
            "bodySize": -1,
            "_transferSize": exchange.wire_bytes.unwrap_or_default(),
        },
        "cache": {},
        "timings": timings,
        "_resourceType": exchange.sent.kind.to_ascii_lowercase(),
    });
    if let Some(address) = response.remote_address.filter(|address| !address.is_empty()) {
        entry["serverIPAddress"] = address.trim_matches(['[', ']']).into();
    }
    let unfinished = (!exchange.has_ended()).then_some("unfinished when the recording ended");
    if let Some(failure) = exchange.failure.as_deref().or(unfinished) {
        entry["response"]["_error"] = failure.into();
    }
    entry
}

fn request(exchange: &Exchange, disclosure: Disclosure, version: &str) -> Value {
    let sent = &exchange.sent.request;
    let (url, headers) =
        (disclosure.url(exchange, &sent.url), disclosure.headers(exchange, Side::Request));
    let pairs = |url: Url| {
        url.query_pairs().map(|(name, value)| json!({ "name": name, "value": value })).collect()
    };
    let query: Vec<_> = Url::parse(&url).map_or_default(pairs);
    let unknown = if sent.has_post_data { -1 } else { 0 };
    let mut request = json!({
        "method": sent.method,
        "url": url,
        "httpVersion": version,
        "cookies": cookies(&headers, "cookie", usize::MAX),
        "headers": headers,
        "queryString": query,
        "headersSize": -1,
        "bodySize": sent.post_data.as_ref().map_or(unknown, |body| body.len() as i64),
    });
    let mime = exchange.content_type(Side::Request);
    if let Some(body) = &sent.post_data {
        request["postData"] =
            json!({ "mimeType": mime, "text": disclosure.body(exchange, Side::Request, body) });
    } else if sent.has_post_data {
        request["postData"] =
            json!({ "mimeType": mime, "text": "", "comment": "The body was not kept." });
    }
    request
}

/// The first `most` pairs of each such header.
fn cookies(headers: &[Header], name: &str, most: usize) -> Vec<Value> {
    let named = headers.iter().filter(|header| header.is(name));
    let pairs = named.flat_map(|header| header.value.split(';').take(most));
    let pairs = pairs.map(|pair| pair.trim().split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

fn content(exchange: &Exchange, disclosure: Disclosure) -> Value {
    let mut content =
        json!({ "size": exchange.bytes, "mimeType": exchange.content_type(Side::Response) });
    match &exchange.body {
        Some(body) if body.base64_encoded => {
            (content["text"], content["encoding"]) = (body.body.as_str().into(), "base64".into());
        }
        Some(body) => {
            content["text"] = disclosure.body(exchange, Side::Response, &body.body).into()
        }
        None if exchange.bytes > 0 => content["comment"] = "The body was not kept.".into(),
        None => {}
    }
    content
}

/// Milliseconds, or -1 for a phase that did not happen. `ssl` is a part of `connect`.
#[derive(serde::Serialize)]
struct Phases {
    blocked: f64,
    dns: f64,
    connect: f64,
    ssl: f64,
    send: f64,
    wait: f64,
    receive: f64,
}

impl Phases {
    fn of(exchange: &Exchange) -> Self {
        let began = exchange.began().0;
        let took = exchange.ended.map_or(0.0, |ended| (ended - began) * 1e3);
        let timing = exchange.response.as_ref().and_then(|response| response.timing);
        // An answer from the cache brings the timing of the request that filled it.
        let timing = timing.filter(|timing| timing.request_time >= began - 1.0);
        let round = |millis: f64| (millis.max(0.0) * 1e3).round() / 1e3;
        let Some(timing) = timing else {
            let wait = round(took);
            return Self {
                blocked: -1.0,
                dns: -1.0,
                connect: -1.0,
                ssl: -1.0,
                send: 0.0,
                wait,
                receive: 0.0,
            };
        };
        let span = |start: f64, end: f64| if start < 0.0 { -1.0 } else { round(end - start) };
        let Timing { dns_start, dns_end, connect_start, connect_end, send_start, send_end, .. } =
            timing;
        let queued = (timing.request_time - began) * 1e3;
        let first = [dns_start, connect_start, send_start].into_iter().find(|start| *start >= 0.0);
        Self {
            blocked: round(queued + first.unwrap_or_default()),
            dns: span(dns_start, dns_end),
            connect: span(connect_start, connect_end),
            ssl: span(timing.ssl_start, timing.ssl_end),
            send: span(send_start, send_end).max(0.0),
            wait: round(timing.receive_headers_end - send_end.max(0.0)),
            receive: round(took - queued - timing.receive_headers_end),
        }
    }

    fn total(&self) -> f64 {
        let Self { blocked, dns, connect, send, wait, receive, .. } = self;
        [blocked, dns, connect, send, wait, receive].map(|phase| phase.max(0.0)).iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parsed;
    use crate::traffic::Step;

    #[test]
    fn phases_add_up_and_a_hidden_site_is_not_named() {
        let mut traffic = Traffic::default();
        let request =
            json!({ "url": "https://a.example/?token=t0", "headers": { "Cookie": "sid=t0" } });
        traffic.on_sent(parsed(
            json!({ "requestId": "r", "request": request, "timestamp": 10, "wallTime": 86_400.5 }),
        ));
        let timing = json!({
            "requestTime": 10.001, "dnsStart": -1, "connectStart": 1, "connectEnd": 4, "sslStart": -1,
            "sendStart": 4, "sendEnd": 5, "receiveHeadersEnd": 15,
        });
        let redirect = json!({ "status": 302, "timing": timing, "headers": { "Location": "https://bank.example/" } });
        let request = json!({ "url": "https://bank.example/" });
        traffic.on_sent(parsed(json!({ "requestId": "r", "request": request, "timestamp": 10.02, "redirectResponse": redirect })));
        traffic.on_progress(Step::Finished, parsed(json!({ "requestId": "r", "timestamp": 11 })));

        let disclosure =
            Disclosure { may_show: &|url| !url.contains("bank"), may_reveal: &|_| false };
        let (file, count) = write(&traffic, disclosure);
        assert!(count == 1 && !file.contains("bank") && !file.contains("t0"), "{file}");
        let entry = &serde_json::from_str::<Value>(&file).unwrap()["log"]["entries"][0];
        assert_eq!(entry["startedDateTime"], "1970-01-02T00:00:00.500Z");
        assert_eq!(
            [&entry["time"], &entry["timings"]["wait"], &entry["timings"]["dns"]],
            [20.0, 10.0, -1.0]
        );
    }
}
