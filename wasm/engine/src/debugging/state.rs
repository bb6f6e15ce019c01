//! `state save` and `state load`.

use super::storage::{self, Visit};
use super::{cookies, file, site_or_page, tab_or_blank};
use crate::context::Context;
use crate::{grants, profile};
use futures_util::future::join_all;
use std::collections::BTreeSet;
use tabwire_chrome::Ignored;
use tabwire_devtools::cookies::{Cookie, Item, OriginState, StorageState};
use tabwire_protocol::commands::storage::{State, StorageArea};
use tabwire_protocol::{Code, Error, Handler, Level, Result, text};
use url::Url;

impl Handler<State> for Context {
    async fn handle(&self, command: State) -> Result<String> {
        match command {
            State::Save { sites, .. } => save(self, &sites).await,
            State::Load { contents, .. } => {
                load(self, StorageState::parse(contents.as_str())?).await
            }
        }
    }
}

fn summary(cookies: usize, origins: usize) -> String {
    format!(
        "{}, and the localStorage of {}",
        text::count(cookies, "cookie"),
        text::count(origins, "origin")
    )
}

async fn save(cx: &Context, typed: &[String]) -> Result<String> {
    let tab = tab_or_blank(cx).await?;
    let takes_all = typed.is_empty() && profile::is_managed().await;
    let sites: Vec<Url> = match typed {
        [] if takes_all => {
            cx.session.tabs().iter().filter_map(|tab| site_or_page(tab, None, "").ok()).collect()
        }
        [] => vec![site_or_page(&tab, None, "--site")?],
        _ => typed
            .iter()
            .map(|site| site_or_page(&tab, Some(site), "--site"))
            .collect::<Result<_>>()?,
    };
    let mut origins: Vec<OriginState> = Vec::new();
    for site in &sites {
        grants::require_site(cx, site, Level::Full).await?;
        cx.allow(cx.patience());
        let visit = Visit::of(cx, &tab, site).await?;
        let items = storage::edit(&visit.frame, StorageArea::Local, &[]).await?;
        visit.end().await;
        let origin = site.origin().ascii_serialization();
        if !items.is_empty() && origins.iter().all(|known| known.origin != origin) {
            let local_storage =
                items.into_iter().map(|(name, value)| Item { name, value }).collect();
            origins.push(OriginState { origin, local_storage, databases: Vec::new() });
        }
    }
    let is_chosen = |cookie: &Cookie| {
        let Some(site) = cookie.site().filter(|site| !grants::is_hidden_site(site.as_str())) else {
            return false;
        };
        let is_granted = || grants::level_of(&cx.session, site.as_str()) == Level::Full;
        sites
            .iter()
            .filter_map(Url::host_str)
            .any(|host| cookie.goes_to(host) || cookie.is_below(host) && is_granted())
    };
    let mut cookies = cookies::all(&tab).await?;
    cookies.retain(|cookie| takes_all || is_chosen(cookie));
    let done = summary(cookies.len(), origins.len());
    let json = serde_json::to_string_pretty(&StorageState::new(cookies, origins))
        .map_err(Error::internal)?;
    cx.attach_file(file("state.json", "application/json", json));
    Ok(done)
}

async fn load(cx: &Context, state: StorageState) -> Result<String> {
    let tab = tab_or_blank(cx).await?;
    let (expired, cookies): (Vec<_>, Vec<_>) =
        state.cookies().into_iter().partition(|it| it.has_expired(cookies::now()));
    let origins: Vec<_> =
        state.origins.iter().filter_map(|origin| Some((origin.url()?, origin))).collect();
    let sites =
        cookies.iter().filter_map(Cookie::site).chain(origins.iter().map(|(url, _)| url.clone()));
    for site in sites.collect::<BTreeSet<_>>() {
        grants::require_site(cx, &site, Level::Full).await?;
    }
    if !expired.is_empty() {
        cx.note(format!("left out {} that had expired", text::count(expired.len(), "cookie")));
    }
    if state.origins.iter().any(|origin| !origin.databases.is_empty()) {
        cx.note("the file's IndexedDB data was left out");
    }
    for (loaded, (site, origin)) in (1..).zip(&origins) {
        cx.allow(cx.patience());
        let visit = Visit::of(cx, &tab, site).await?;
        let edits: Vec<_> = origin
            .local_storage
            .iter()
            .map(|item| (Some(&*item.name), Some(&*item.value)))
            .collect();
        storage::edit(&visit.frame, StorageArea::Local, &edits).await?;
        visit.end().await;
        cx.has_got_to(format!("loaded {}", summary(0, loaded)));
    }
    cx.commit();
    join_all(cookies.iter().map(|it| tab.send::<Ignored>("Network.setCookie", it.setting()))).await;
    let jar = cookies::all(&tab).await?;
    let lost: Vec<_> =
        cookies.iter().filter(|it| !jar.iter().any(|other| it.is_kept_as(other))).collect();
    let done = format!("loaded {}", summary(cookies.len() - lost.len(), origins.len()));
    let Some(first) = lost.first() else { return Ok(done) };
    let (count, name) = (text::count(lost.len(), "cookie"), text::inline(&first.name, 80));
    cx.has_got_to(done);
    let message = format!("Chrome refused {count}, such as {name} of {}", first.domain);
    Err(Error::new(Code::Rejected, message, "Mend or remove them in the file, and load it again."))
}
