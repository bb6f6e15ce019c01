//! Cookies as DevTools has them, and Playwright's storage state.

use crate::mask::MASK;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwire_protocol::commands::storage::{CookieEntry, SameSite};
use tabwire_protocol::{Code, Error, Result, text};
use url::Url;

const MOST_COOKIES: usize = 10_000;
const MOST_ORIGINS: usize = 200;

/// DevTools and Playwright differ only in how they write the partition, `P`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie<P = Partition> {
    pub name: String,
    pub value: String,
    /// With a leading dot if it goes to subdomains too.
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// Seconds since 1970, or -1 if it ends with the browser.
    #[serde(default = "with_the_browser")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<SameSite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<P>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

fn root() -> String {
    "/".to_owned()
}

fn with_the_browser() -> f64 {
    -1.0
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Partition {
    top_level_site: String,
    has_cross_site_ancestor: bool,
}

impl<P> Cookie<P> {
    pub fn host(&self) -> &str {
        self.domain.trim_start_matches('.')
    }

    /// An address on the cookie's own site. `None` if its domain is no host.
    pub fn site(&self) -> Option<Url> {
        let url = Url::parse(&format!("https://{}/", self.host())).ok()?;
        url.host_str()?.eq_ignore_ascii_case(self.host()).then_some(url)
    }

    /// Whether some request to `host` would carry it.
    pub fn goes_to(&self, host: &str) -> bool {
        host == self.host() || self.domain.starts_with('.') && host.ends_with(&self.domain)
    }

    pub fn is_below(&self, host: &str) -> bool {
        self.host().strip_suffix(host).is_some_and(|labels| labels.ends_with('.'))
    }

    pub fn has_expired(&self, now: f64) -> bool {
        (0.0..now).contains(&self.expires)
    }

    fn partitioned<Q>(
        self,
        partition_key: Option<Q>,
        has_cross_site_ancestor: Option<bool>,
    ) -> Cookie<Q> {
        let Self { name, value, domain, path, expires, http_only, secure, same_site, .. } = self;
        Cookie {
            name,
            value,
            domain,
            path,
            expires,
            http_only,
            secure,
            same_site,
            partition_key,
            has_cross_site_ancestor,
        }
    }
}

impl Cookie {
    /// Whether `other` is this cookie, with the same value.
    pub fn is_kept_as(&self, other: &Self) -> bool {
        (&self.name, &self.value, &self.path) == (&other.name, &other.value, &other.path)
            && self.host().eq_ignore_ascii_case(other.host())
    }

    /// The parameters of `Network.setCookie`.
    pub fn setting(&self) -> Value {
        let mut setting = json!(self);
        if let (Some(fields), true) = (setting.as_object_mut(), self.expires < 0.0) {
            fields.remove("expires");
        }
        setting
    }

    /// The parameters of `Network.deleteCookies`.
    pub fn deletion(&self) -> Value {
        let mut deletion = json!({ "name": self.name, "domain": self.domain, "path": self.path });
        self.partition_key.iter().for_each(|key| deletion["partitionKey"] = json!(key));
        deletion
    }

    pub fn entry(self, reveal: bool) -> CookieEntry {
        let Self { name, value, domain, path, expires, http_only, secure, same_site, .. } = self;
        let value = if reveal || value.is_empty() { value } else { MASK.to_owned() };
        let expires = (expires >= 0.0).then(|| crate::date(expires.floor()).replace(".000", ""));
        CookieEntry { name, value, domain, path, expires, http_only, secure, same_site }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    cookies: Vec<Cookie<String>>,
    #[serde(default)]
    pub origins: Vec<OriginState>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OriginState {
    pub origin: String,
    #[serde(default)]
    pub local_storage: Vec<Item>,
    /// Playwright can save this too, and nothing here loads it.
    #[serde(default, rename = "indexedDB", skip_serializing)]
    pub databases: Vec<Value>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub value: String,
}

impl StorageState {
    pub fn new(cookies: Vec<Cookie>, origins: Vec<OriginState>) -> Self {
        let convert = |mut cookie: Cookie| {
            // Playwright needs one, and this is what Chrome takes its absence for.
            cookie.same_site.get_or_insert(SameSite::Lax);
            let key = cookie.partition_key.take();
            let (site, is_cross_site) =
                key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
            cookie.partitioned(site, is_cross_site)
        };
        Self { cookies: cookies.into_iter().map(convert).collect(), origins }
    }

    /// Checks all of the file, so that none of a bad one is loaded.
    pub fn parse(json: &str) -> Result<Self> {
        let bad = |fault: String| {
            let hint = "Give a file that `tabwire state save` or Playwright's storageState wrote.";
            Error::new(Code::Usage, format!("that is not a storage state: {fault}"), hint)
        };
        // serde would quote a misplaced value, which may be a secret.
        let state: Self = serde_json::from_str(json).map_err(|error| {
            let fault = error.to_string();
            let place = format!("line {} column {}", error.line(), error.column());
            bad(if fault.contains('"') {
                format!("a value of the wrong type at {place}")
            } else {
                fault
            })
        })?;
        if state.cookies.len() > MOST_COOKIES || state.origins.len() > MOST_ORIGINS {
            let message =
                format!("a state holds {MOST_COOKIES} cookies and {MOST_ORIGINS} origins at most");
            return Err(Error::new(Code::TooLarge, message, "Save only the sites that you need."));
        }
        if let Some(cookie) = state.cookies.iter().find(|cookie| cookie.site().is_none()) {
            return Err(bad(format!("{:?} is not a domain", text::shorten(&cookie.domain, 80))));
        }
        match state.origins.iter().find(|origin| origin.url().is_none()) {
            Some(it) => {
                Err(bad(format!("{:?} is not a web origin", text::shorten(&it.origin, 80))))
            }
            None => Ok(state),
        }
    }

    pub fn cookies(&self) -> Vec<Cookie> {
        let convert = |cookie: &Cookie<String>| {
            let has_cross_site_ancestor = cookie.has_cross_site_ancestor.unwrap_or(true);
            let key = cookie.partition_key.clone();
            let key =
                key.map(|top_level_site| Partition { top_level_site, has_cross_site_ancestor });
            cookie.clone().partitioned(key, None)
        };
        self.cookies.iter().map(convert).collect()
    }
}

impl OriginState {
    pub fn url(&self) -> Option<Url> {
        Url::parse(&self.origin).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parsed;
    use proptest::prelude::*;

    fn on(domain: &str) -> Cookie {
        parsed(json!({ "name": "a", "value": "1", "domain": domain }))
    }

    #[test]
    fn a_cookie_goes_to_its_own_host_and_no_lookalike() {
        let goes = |domain| on(domain).goes_to("app.shop.example");
        assert!(["app.shop.example", ".app.shop.example", ".shop.example"].into_iter().all(goes));
        assert!(!["shop.example", ".hop.example", "x.app.shop.example"].into_iter().any(goes));
        assert!(
            on(".a.shop.example").is_below("shop.example")
                && !on("ashop.example").is_below("shop.example")
        );
    }

    #[test]
    fn a_bad_file_is_refused_without_quoting_it() {
        for json in [
            "",
            "{}",
            r#"{"cookies": "hunter2"}"#,
            r#"{"cookies": [{"name": "a", "value": "hunter2", "domain": "localhost@bank.example"}]}"#,
            r#"{"cookies": [], "origins": [{"origin": "file:///"}]}"#,
        ] {
            assert!(!StorageState::parse(json).unwrap_err().message.contains("hunter2"));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_cookie_comes_back_from_a_file_as_it_was(value in "\\PC{0,9}", expires in -1..i32::MAX, partition: Option<bool>) {
            let partition_key = partition.map(|has_cross_site_ancestor| {
                Partition { top_level_site: "https://a.example".into(), has_cross_site_ancestor }
            });
            let same_site = Some(SameSite::None);
            let cookies = vec![Cookie { value, expires: expires.into(), partition_key, same_site, ..on(".b.example") }];
            let file = json!(StorageState::new(cookies.clone(), Vec::new())).to_string();
            prop_assert_eq!(StorageState::parse(&file).unwrap().cookies(), cookies);
        }
    }
}
