//! `cookies`. Each command works on one site's, never on the profile's as a whole.

use super::{as_rejected, site_or_page, tab_or_blank};
use crate::clock::Instant;
use crate::context::Context;
use crate::grants;
use crate::tab::Tab;
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_devtools::cookies::Cookie;
use tabwire_protocol::commands::storage::{Cookies, Operation, SiteReport};
use tabwire_protocol::{Code, Error, Handler, Level, Result, text};
use url::Url;

const RULES: &str =
    "SameSite=None, __Secure- and __Host- need --secure, and a value cannot hold a semicolon.";

/// The profile's cookies. The caller picks those of the sites that it was granted.
pub async fn all(tab: &Rc<Tab>) -> Result<Vec<Cookie>> {
    #[derive(Deserialize)]
    struct Jar {
        cookies: Vec<Cookie>,
    }
    let Jar { mut cookies } = tab.send("Network.getAllCookies", json!({})).await?;
    cookies.sort_by(|a, b| (&a.name, &a.domain, &a.path).cmp(&(&b.name, &b.domain, &b.path)));
    Ok(cookies)
}

pub fn now() -> f64 {
    Instant::now().0 as f64 / 1e3
}

impl Handler<Cookies> for Context {
    async fn handle(&self, command: Cookies) -> Result<SiteReport> {
        let Cookies { operation, name, value, path, .. } = &command;
        let has_attributes = command.http_only
            || command.secure
            || command.same_site.is_some()
            || command.expires.is_some();
        let is_complete = match operation {
            Operation::Set => value.is_some(),
            _ if value.is_some() || has_attributes => false,
            Operation::Get => true,
            Operation::Delete => name.is_some(),
            Operation::Clear => name.is_none(),
        };
        if !is_complete {
            let hint = "Write `cookies get [NAME]`, `set NAME VALUE`, `delete NAME` or `clear`.";
            return Err(Error::new(
                Code::Usage,
                "those arguments do not go with that operation",
                hint,
            ));
        }
        let tab = tab_or_blank(self).await?;
        let domain = command.domain.as_deref().map(|domain| domain.trim().trim_start_matches('.'));
        let site = site_or_page(&tab, domain.or(command.url.as_deref()), "--domain")?;
        grants::require_site(
            self,
            &site,
            if self.behaviour.changes { Level::Act } else { Level::Read },
        )
        .await?;
        let host = site.host_str().unwrap_or_default();
        if *operation == Operation::Set {
            return set(self, &tab, &site, command).await.map(SiteReport::Done);
        }
        let chosen = async || {
            let mut cookies = all(&tab).await?;
            cookies.retain(|cookie| {
                cookie.goes_to(host)
                    && name.as_ref().is_none_or(|name| cookie.name == *name)
                    && path.as_ref().is_none_or(|path| cookie.path == *path)
                    && !cookie.site().is_some_and(|site| grants::is_hidden_site(site.as_str()))
            });
            Ok::<_, Error>(cookies)
        };
        let cookies = chosen().await?;
        if let (Some(name), true) = (name, cookies.is_empty()) {
            let message = format!("{host} has no cookie named {}", text::inline(name, 80));
            return Err(Error::new(Code::NotFound, message, "Run `tabwire cookies` to see them."));
        }
        if *operation == Operation::Get {
            return Ok(SiteReport::Cookies(
                cookies.into_iter().map(|it| it.entry(self.options.reveal)).collect(),
            ));
        }
        self.commit();
        try_join_all(
            cookies.iter().map(|it| tab.send::<Ignored>("Network.deleteCookies", it.deletion())),
        )
        .await?;
        match chosen().await?.len() {
            0 => Ok(SiteReport::Done(format!(
                "removed {} of {host}",
                text::count(cookies.len(), "cookie")
            ))),
            left => {
                let message = format!("{host} still has {}", text::count(left, "cookie"));
                Err(Error::new(
                    Code::Rejected,
                    message,
                    "A page may be setting them again; leave it first.",
                ))
            }
        }
    }
}

async fn set(cx: &Context, tab: &Rc<Tab>, site: &Url, command: Cookies) -> Result<String> {
    let dot =
        if command.domain.is_some_and(|domain| domain.trim().starts_with('.')) { "." } else { "" };
    let cookie = Cookie {
        name: command.name.unwrap_or_default(),
        value: command.value.unwrap_or_default(),
        domain: format!("{dot}{}", site.host_str().unwrap_or_default()),
        path: command.path.unwrap_or("/".to_owned()),
        expires: command.expires.unwrap_or(-1.0),
        http_only: command.http_only,
        secure: command.secure,
        same_site: command.same_site,
        partition_key: None,
        has_cross_site_ancestor: None,
    };
    if cookie.has_expired(now()) {
        let hint = "Give seconds since 1970, or use `tabwire cookies delete`.";
        return Err(Error::new(Code::Usage, "--expires is in the past", hint));
    }
    cx.commit();
    tab.send::<Ignored>("Network.setCookie", cookie.setting())
        .await
        .map_err(|error| as_rejected(error, RULES))?;
    let kept = all(tab).await?.into_iter().find(|other| cookie.is_kept_as(other));
    let kept =
        kept.ok_or_else(|| Error::new(Code::Rejected, "Chrome did not keep the cookie", RULES))?;
    Ok(format!("set {}", kept.entry(false)))
}
