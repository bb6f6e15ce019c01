//! What agents are waiting for the user to answer.

use crate::dom::{Tag, fill, show};
use tabwire_consent::view::{Answer, Order, Request, View, Wish};
use tabwire_protocol::Level;

pub fn draw(view: &View) {
    show("requests", !view.requests.is_empty());
    fill("requests", view.requests.iter().map(card));
}

fn card(request: &Request) -> Tag {
    let button = |class, label, answer| {
        Tag::button(class, label, &Order::Answer { request: request.id, answer })
    };
    let decline = button("quiet", "Decline", Answer::No);
    let (yes, no) = match &request.wish {
        Wish::Site { level, .. } => {
            // Reading is nearly always followed by a click, and the user should be asked once.
            let granted = Level::Act.max(*level);
            let yes = vec![
                button("primary", "Allow for this session", Answer::ForSession(granted)),
                button("", "Always allow", Answer::Always(granted)),
            ];
            let read = (*level == Level::Read)
                .then(|| button("quiet", "Read only", Answer::ForSession(Level::Read)));
            let never =
                (*level < Level::Full).then(|| button("quiet", "Block site", Answer::Never));
            (yes, read.into_iter().chain([decline]).chain(never).collect())
        }
        Wish::Tab { .. } => (Vec::new(), vec![decline]),
        Wish::Help { tab, .. } => {
            let show = Tag::button("", "Show the tab", &Order::Show { tab: *tab });
            (vec![button("primary", "Done", Answer::Done), show], vec![decline])
        }
    };
    let headline = request.headline();
    Tag::new("article", "request").label(&headline).all([
        Tag::text("h2", "", &headline),
        Tag::text("p", "", request.detail()),
        Tag::new("div", "buttons").all(yes),
        Tag::new("div", "buttons").all(no),
    ])
}
