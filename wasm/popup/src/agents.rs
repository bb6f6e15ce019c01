//! Who is connected and what they are doing, with pause and stop.

use crate::dom::{Tag, fill};
use tabwire_consent::Halt;
use tabwire_consent::view::{Order, SessionView, View};
use tabwire_protocol::text::count;

pub fn draw(view: &View) {
    let is_busy = view.sessions.iter().any(|session| session.doing.is_some());
    let (class, state) = match view.settings.halt {
        Some(Halt::Stopped) => ("pill stopped", "Stopped"),
        Some(Halt::Paused) => ("pill waiting", "Paused"),
        None if !view.requests.is_empty() => ("pill waiting", "Waiting for you"),
        None if is_busy => ("pill working", "Working"),
        None => ("pill", "Idle"),
    };
    fill("state", [Tag::text("span", class, state)]);
    fill("browser", [Tag::text("code", "", &view.browser)]);

    let halt = |class, label, halt| Tag::button(class, label, &Order::Halt(halt));
    let (resume, stop) =
        (halt("primary", "Resume", None), halt("danger", "Stop", Some(Halt::Stopped)));
    match view.settings.halt {
        None => fill("halt", [halt("", "Pause", Some(Halt::Paused)), stop]),
        Some(Halt::Paused) => fill("halt", [resume, stop]),
        Some(Halt::Stopped) => fill("halt", [resume]),
    }
    fill("sessions", view.sessions.iter().map(session));
}

fn session(session: &SessionView) -> Tag {
    let doing = session.doing.as_ref().map_or("idle".to_owned(), |verb| format!("running {verb}"));
    let place = session.site.as_ref().map_or_default(|site| format!(" on {site}"));
    let remark = format!("{doing}{place} · {}", count(session.tabs, "tab"));
    let show = session.tab.map(|tab| {
        let label = format!("Show the tab of {}", session.name);
        Tag::button("quiet", "Show", &Order::Show { tab }).label(&label)
    });
    Tag::row(&session.name, &remark, show)
}
