//! Serves the welcome, popup and options pages. Nothing else can widen a grant.

use super::{activity, asking, halt, handoff, sharing};
use crate::engine::engine;
use crate::grants::{self, store};
use std::rc::Rc;
use tabwire_chrome::messages::PageCall;
use tabwire_chrome::{runtime, tabs};
use tabwire_consent::view::{Answer, Call, Order, Request, SessionView, View, Wish};
use tabwire_consent::{Halt, Pass, Place, Rule, Site, Verdict, Visitor};
use tabwire_protocol::Level;

pub async fn answer(call: PageCall) {
    let Ok(Call { order, with_log }) = call.message.parse() else { return };
    if let Some(order) = order {
        if let Err(error) = obey(order).await {
            runtime::log_error(&format!("cannot do as the user asked: {error}"));
        }
        asking::withdraw(is_settled);
    }
    // This only fails if the page has closed.
    _ = call.answer(&view(with_log));
}

fn view(with_log: bool) -> View {
    let describe = |session: &Rc<crate::session::Session>| {
        let tab = session.choose_tab(None).ok();
        SessionView {
            name: session.name.clone(),
            doing: activity::doing(&session.name),
            site: tab.as_ref().and_then(|tab| grants::site_of(&tab.main_frame())),
            tab: tab.map(|tab| tab.chrome_id().0),
            tabs: session.tabs().len(),
        }
    };
    let mut sessions: Vec<_> = engine().sessions().iter().map(describe).collect();
    sessions.retain(|session| session.tabs > 0 || session.doing.is_some());
    let (settings, passes) = store::read(|grants| (grants.settings.clone(), grants.passes.clone()));
    let browser = engine().profile.borrow().name.clone();
    let log = if with_log { activity::entries() } else { Vec::new() };
    View { browser, settings, passes, requests: asking::pending(), sessions, log }
}

/// Whether a rule or a setting has answered a request in passing.
fn is_settled(request: &Request) -> bool {
    let Wish::Site { site, level } = &request.wish else { return false };
    let (visitor, place) =
        (Visitor { session: &request.session, tab: None }, Place::Web(site.clone()));
    !matches!(store::read(|grants| grants.judge(visitor, &[place], *level)), Verdict::Ask(_))
}

async fn obey(order: Order) -> tabwire_chrome::Result<()> {
    let turned = |on| if on { "turned on" } else { "turned off" };
    match order {
        Order::Answer { request, answer } => {
            let Some(request) = asking::pending().into_iter().find(|r| r.id == request) else {
                return Ok(());
            };
            let id = request.id;
            let saved = on_answer(request, answer).await;
            asking::withdraw(|request| request.id == id);
            saved?;
        }
        Order::Halt(halt) => {
            let action = halt.map_or("resumed", |halt| match halt {
                Halt::Paused => "paused all agents",
                Halt::Stopped => "stopped all agents",
            });
            activity::decided(action, None);
            halt::set(halt).await?;
        }
        Order::AllowAll(on) => {
            activity::decided(format!("{} “allow every site”", turned(on)), None);
            store::change_settings(|settings| settings.allow_all = on).await?;
        }
        Order::ShareAll(on) => {
            activity::decided(format!("{} “share all tabs”", turned(on)), None);
            let saved = store::change_settings(|settings| settings.share_all = on);
            sharing::take_back(|share| !on && share.site.is_none(), "the user took it back").await;
            saved.await?;
        }
        Order::SetRule(rule) => set_rule(rule).await?,
        Order::RemoveRule(rule) => {
            activity::decided("removed the rule", Some(rule.site.clone()));
            store::change_settings(|settings| settings.rules.retain(|old| *old != rule)).await?;
        }
        Order::Revoke(pass) => {
            activity::decided("withdrew a session's access", Some(pass.site.clone()));
            store::change_passes(|passes| passes.sites.retain(|old| *old != pass));
        }
        Order::Share { tab, site, level, minutes } => {
            sharing::offer(tabs::TabId(tab), site, level.min(Level::Act), minutes, None);
        }
        Order::TakeBack { tab } => {
            activity::decided("took a tab back", None);
            sharing::take_back(|share| share.tab == tab, "the user took it back").await;
        }
        Order::Show { tab } => {
            tabs::focus_window(tabs::activate(tabs::TabId(tab)).await?.window_id).await?;
        }
        Order::ClearLog => activity::clear(),
    }
    Ok(())
}

async fn on_answer(request: Request, answer: Answer) -> tabwire_chrome::Result<()> {
    let rule = |site: Site, subdomains, level| set_rule(Rule { site, subdomains, level });
    match (request.wish, answer) {
        (Wish::Site { site, .. }, Answer::ForSession(level)) => {
            activity::decided(format!("gave one session {level} access"), Some(site.clone()));
            store::change_passes(|passes| {
                passes.allow(Pass { session: request.session, site, level })
            });
        }
        // A yes to google.com is no yes to mail.google.com, but a no is a no to both.
        (Wish::Site { site, .. }, Answer::Always(level)) => rule(site, false, level).await?,
        (Wish::Site { site, .. }, Answer::Never) => rule(site, true, Level::None).await?,
        (Wish::Site { site, .. }, _) => activity::decided("declined", Some(site)),
        (Wish::Help { .. }, Answer::Done) => handoff::on_done(request.id),
        (Wish::Help { .. } | Wish::Tab { .. }, _) => activity::decided("declined", None),
    }
    Ok(())
}

async fn set_rule(rule: Rule) -> tabwire_chrome::Result<()> {
    activity::decided(format!("set the rule to {}", rule.level), Some(rule.site.clone()));
    store::change_settings(|settings| settings.set_rule(rule)).await.map(drop)
}
