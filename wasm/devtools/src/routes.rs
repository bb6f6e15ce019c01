//! Routes: which one a request meets, and what it answers.

use crate::traffic::{Request, url_matches};
use base64::prelude::*;
use serde_json::{Value, json};
use tabwire_protocol::commands::network::Route;
use tabwire_protocol::{Code, Error, Header, Result, address};
use url::Url;

const MOST_ROUTES: usize = 100;
const BODY_BYTES: usize = 1 << 20;

/// Adds a route, in place of any with the same pattern.
pub fn add(routes: &mut Vec<Route>, mut route: Route) -> Result<()> {
    let refuse = |code, message: &str, hint: &str| Err(Error::new(code, message, hint));
    if route.pattern.trim().is_empty() {
        return refuse(Code::Usage, "the pattern is empty", "For every request, use '**'.");
    }
    if route.headers.iter().any(|header| header.is("set-cookie") || header.is("clear-site-data")) {
        return refuse(Code::Usage, "a route cannot change cookies", "Use `tabwire cookies`.");
    }
    if let Some(typed) = route.allow_origin.as_mut().filter(|typed| *typed != "*") {
        *typed = address::parse(typed)?.origin().ascii_serialization();
    }
    routes.retain(|known| known.pattern != route.pattern);
    routes.push(route);
    let bytes: usize = routes.iter().flat_map(|route| &route.body).map(String::len).sum();
    if routes.len() > MOST_ROUTES || bytes > BODY_BYTES {
        let message = format!("a session holds {MOST_ROUTES} routes, with 1 MB of bodies");
        return refuse(Code::TooLarge, &message, "Remove some with `tabwire network unroute`.");
    }
    Ok(())
}

pub fn matching<'a>(routes: &'a [Route], url: &str) -> Option<&'a Route> {
    routes.iter().rfind(|route| url_matches(url, &route.pattern))
}

/// The site that a pattern spells out, if it does.
pub fn site_named(pattern: &str) -> Option<Url> {
    let (scheme, rest) = pattern.split_once("://")?;
    let host = rest.split('/').next().filter(|host| !host.contains('*'))?;
    Url::parse(&format!("{}://{host}/", if scheme == "http" { scheme } else { "https" })).ok()
}

/// The parameters of `Fetch.fulfillRequest`.
pub fn answer(route: &Route, request: &Request) -> Value {
    let asked_method = request.headers.get("access-control-request-method");
    let is_preflight =
        request.method == "OPTIONS" && !asked_method.is_empty() && route.allow_origin.is_some();
    let body = route.body.as_deref().filter(|_| !is_preflight).unwrap_or_default();
    let mut defaults =
        vec![("Content-Type", content_type(body, &request.url)), ("Cache-Control", "no-store")];
    if let Some(origin) = &route.allow_origin {
        defaults.extend([
            ("Access-Control-Allow-Origin", &**origin),
            ("Access-Control-Allow-Credentials", "true"),
        ]);
    }
    if is_preflight {
        defaults.extend([
            ("Access-Control-Allow-Methods", asked_method),
            ("Access-Control-Allow-Headers", request.headers.get("access-control-request-headers")),
            ("Access-Control-Max-Age", "0"),
        ]);
    }
    defaults.retain(|(name, _)| !route.headers.iter().any(|header| header.is(name)));
    let defaults = defaults.into_iter().filter_map(|(name, value)| Header::new(name, value).ok());
    json!({
        "responseCode": if is_preflight { 204 } else { route.status.unwrap_or(200) },
        // Chrome refuses a status that it has no phrase for.
        "responsePhrase": "Mocked",
        "responseHeaders": defaults.chain(route.headers.iter().cloned()).collect::<Vec<_>>(),
        "body": BASE64_STANDARD.encode(body),
    })
}

pub fn is_json(body: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok()
}

fn content_type(body: &str, url: &str) -> &'static str {
    match url.split('?').next().and_then(|path| path.rsplit('.').next()) {
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ if is_json(body) => "application/json",
        _ if body.trim_start().starts_with('<') => "text/html; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(pattern: &str) -> Route {
        crate::parsed(json!({ "pattern": pattern, "abort": true, "headers": [] }))
    }

    #[test]
    fn the_newest_route_that_matches_wins() {
        let mut routes = Vec::new();
        ["**/api/*", "**/api/user", "**/api/*"]
            .into_iter()
            .for_each(|it| add(&mut routes, route(it)).unwrap());
        assert_eq!(routes.len(), 2);
        assert_eq!(matching(&routes, "http://a/api/user?v=2").unwrap().pattern, "**/api/*");
        assert!(matching(&routes[..1], "http://a/api/user?v=2").is_some());
        assert!(matching(&routes[..1], "http://a/api/users").is_none());
    }

    #[test]
    fn only_a_whole_host_names_a_site() {
        assert_eq!(site_named("*://a.example/**").unwrap().as_str(), "https://a.example/");
        assert_eq!([site_named("https://*.example/"), site_named("**/api")], [None, None]);
    }
}
