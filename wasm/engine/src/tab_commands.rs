//! `tab` and `window`.

use crate::context::Context;
use crate::failure::OrRefused;
use crate::observe::Watch;
use crate::{grants, navigation};
use futures_util::future::join_all;
use tabwire_chrome::tabs;
use tabwire_protocol::commands::tabs::{Tab, TabAction, TabReply, Window};
use tabwire_protocol::{Handler, Observation, Result, TabId, address};

#[derive(Clone, Copy)]
pub enum Place {
    Tab,
    Window,
}

impl Handler<Tab> for Context {
    async fn handle(&self, command: Tab) -> Result<TabReply> {
        let chosen = |which: Option<TabId>| self.session.choose_tab(which.or(self.options.tab));
        let done = |done| Observation { done, ..Observation::default() };
        Ok(TabReply::Done(match (command.action, command.switch_to) {
            (None, Some(id)) => {
                let tab = chosen(Some(id))?;
                self.session.make_current(Some(id));
                self.work_in(&tab);
                tab.attach().await?;
                Watch::begin(self, &tab).finish(format!("now in {id}")).await
            }
            (None | Some(TabAction::List), _) => {
                let tabs = self.session.tabs();
                let pages = join_all(tabs.iter().map(|tab| tab.page())).await;
                let tabs = pages.into_iter().flatten().collect();
                return Ok(TabReply::List { tabs, current: self.session.current() });
            }
            (Some(TabAction::New { url }), _) => {
                open_in_new(self, url.as_deref(), Place::Tab).await?
            }
            (Some(TabAction::Close { which }), _) => {
                let tab = chosen(which)?;
                tab.close(self.options.accept_dialog).await?;
                let mut line = match tab.state().custody.borrowed {
                    true => format!("gave {} back to the user", tab.id),
                    false => format!("closed {}", tab.id),
                };
                if self.session.current() == Some(tab.id) {
                    let next = self.session.tabs().last().map(|tab| tab.id);
                    self.session.make_current(next);
                    line.extend(next.map(|next| format!("; now in {next}")));
                }
                Observation { events: self.session.take_news(), ..done(line) }
            }
            (Some(TabAction::Keep { which }), _) => {
                let tab = chosen(which)?;
                tab.update(|state| state.custody.kept = true);
                done(format!("{} will stay open when the session ends", tab.id))
            }
            (Some(TabAction::Show { which }), _) => {
                let tab = chosen(which)?;
                let shown = tabs::activate(tab.chrome_id()).await.or_refused("show the tab")?;
                tabs::focus_window(shown.window_id).await.or_refused("focus the window")?;
                done(format!("showing {} to the user", tab.id))
            }
        }))
    }
}

impl Handler<Window> for Context {
    async fn handle(&self, Window::New { url }: Window) -> Result<Observation> {
        open_in_new(self, url.as_deref(), Place::Window).await
    }
}

/// Opens a tab, and makes it the current one.
pub async fn open_in_new(cx: &Context, url: Option<&str>, place: Place) -> Result<Observation> {
    let url = url.map(address::parse).transpose()?;
    if let Some(url) = &url {
        grants::require_destination(cx, url).await?;
    }
    cx.commit();
    let tab = match place {
        Place::Tab => cx.session.open_tab().await?,
        Place::Window => cx.session.open_window().await?,
    };
    cx.session.make_current(Some(tab.id));
    cx.work_in(&tab);
    match url {
        Some(url) => navigation::go_to(cx, &tab, &url).await,
        None => {
            Ok(Observation { view: format!("{} about:blank", tab.id), ..Observation::default() })
        }
    }
}
