//! URLs as people type them.

use crate::{Code, Error, Result};
use url::{Host, Url};

/// The first tab of a managed browser.
pub const MANAGED_START: &str = "data:,tabwire";

/// Parses a URL, adding a missing scheme: http for this machine and for IP addresses, which
/// rarely have certificates, and https for everything else.
pub fn parse(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let invalid = |reason: &dyn std::fmt::Display| {
        let message = format!("{:?} is not a URL: {reason}", crate::text::shorten(typed, 200));
        Error::new(Code::Usage, message, "Give an address such as example.com/page.")
    };
    if has_scheme(typed) {
        return Url::parse(typed).map_err(|reason| invalid(&reason));
    }
    if typed.starts_with(['/', '.', '\\']) && !typed.starts_with("//") {
        return Err(invalid(&"it names no host"));
    }
    let with = |scheme| Url::parse(&format!("{scheme}://{typed}")).map_err(|e| invalid(&e));
    let plain = with("http")?;
    let is_named = matches!(plain.host(), Some(Host::Domain(_)));
    if is_named && !is_loopback(&plain) { with("https") } else { Ok(plain) }
}

/// In `localhost:3000`, what follows the colon is a port, so what precedes it is no scheme.
fn has_scheme(typed: &str) -> bool {
    let Some((before, after)) = typed.split_once(':') else { return false };
    let port = after.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let is_word = before.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
    is_word && !is_port
}

/// Whether the URL's host is this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Whether the URL looks like a place to sign in.
pub fn is_sign_in(url: &Url) -> bool {
    const TERMS: &[&str] = &[
        "login",
        "logon",
        "signin",
        "signon",
        "sessionnew",
        "sessionsnew",
        "sso",
        "saml",
        "idp",
        "oauth",
        "oidc",
        "openid",
        "auth",
        "authorize",
        "authenticate",
        "anmelden",
        "connexion",
    ];
    let subdomain = url.domain().and_then(|name| name.split('.').next()).unwrap_or_default();
    let words = crate::text::words(&format!("{subdomain} {}", url.path()));
    crate::text::find_term(&words, TERMS).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_the_scheme_that_the_host_would_answer_on() {
        for (typed, url) in [
            ("example.com", "https://example.com/"),
            (" Example.com:8443/a?b=c:d ", "https://example.com:8443/a?b=c:d"),
            ("example.com/?next=http://x", "https://example.com/?next=http://x"),
            ("localhost:3000/orders", "http://localhost:3000/orders"),
            ("app.localhost", "http://app.localhost/"),
            ("localhost.example.com", "https://localhost.example.com/"),
            ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
            ("[::1]:8000", "http://[::1]:8000/"),
            ("HTTP://example.com", "http://example.com/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(parse(typed).unwrap().as_str(), url);
        }
    }

    #[test]
    fn knows_a_place_to_sign_in() {
        let is_it = |typed| is_sign_in(&parse(typed).unwrap());
        let places = [
            "a.example/users/sign_in",
            "sso.a.example",
            "a.example/oauth2/v1",
            "a.example/wp-login.php",
        ];
        assert!(places.into_iter().all(is_it));
        assert!(
            !["a.example/authors", "a.example/blog-index", "a.example/?q=login"]
                .into_iter()
                .any(is_it)
        );
    }

    #[test]
    fn refuses_what_is_no_address() {
        for typed in ["", "two words", "http://", "/orders", "localhost:99999", "http://[::"] {
            assert_eq!(parse(typed).unwrap_err().code, Code::Usage, "{typed}");
        }
    }
}
