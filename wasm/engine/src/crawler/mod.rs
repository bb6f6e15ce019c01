//! The browser's half of `crawl`: one command that streams, visits what it is told to, and takes
//! its tabs with it however it ends.

mod holder;
mod lanes;
mod reading;
mod visit;

pub use visit::offer;

use crate::context::Context;
use futures_channel::{mpsc, oneshot};
use futures_util::{StreamExt, TryStreamExt};
use lanes::Lanes;
use std::cell::RefCell;
use std::collections::HashMap;
use tabwire_protocol::commands::crawling::{Crawler, News, Order, Turn, Visit, VisitId};
use tabwire_protocol::{Behaviour, Code, EngineMessage, Error, Handler, Millis, Result};

/// The most that one page may yield.
const MOST_NEWS_BYTES: usize = 64 << 20;

struct Crawl<'a> {
    cx: &'a Context,
    lanes: Lanes,
    /// The visits that wait to hear whether to follow a redirect.
    turning: RefCell<HashMap<VisitId, oneshot::Sender<bool>>>,
    endless: reading::EndlessRequests,
}

impl Handler<Crawler> for Context {
    async fn handle(&self, _: Crawler) -> Result<String> {
        let (input, orders) = mpsc::unbounded();
        let (client, request) = self.outlet();
        client.open_stream(request, input);
        self.allow(Millis::MAX);
        let (turning, endless) = Default::default();
        let crawl = Crawl { cx: self, lanes: Lanes::new(&self.session), turning, endless };

        // An error ends the visits that are under way, and `None` is one with nothing to report.
        let orders =
            orders.map(|text| serde_json::from_str(&text).map_err(|e| Some(not_understood(e))));
        let ending = orders.try_for_each_concurrent(None, |order| async {
            match order {
                Order::Visit(visit) => crawl.visit(&visit).await,
                Order::Turn { id, follow } => {
                    _ = crawl.turning.borrow_mut().remove(&id).map(|waiting| waiting.send(follow));
                }
                Order::End => return Err(None),
            }
            Ok(())
        });
        let fault = ending.await.err().flatten();
        crawl.lanes.close().await;
        fault.map_or(Ok(String::new()), Err)
    }
}

fn not_understood(cause: serde_json::Error) -> Error {
    let message = format!("the extension does not understand this crawl: {cause}");
    Error::new(Code::VersionMismatch, message, "Update it with `tabwire setup`.")
}

impl Crawl<'_> {
    async fn visit(&self, visit: &Visit) {
        self.cx.allow(Millis::MAX);
        // Each visit has a deadline, a tab and notes of its own.
        let (client, request) = self.cx.outlet();
        let cx = Context::new(request, client, self.cx.options.clone(), Behaviour::READ);
        let arrival = Box::pin(visit::run(self, &cx, visit)).await;
        self.turning.borrow_mut().remove(&visit.id);
        self.tell(&News::Ended(visit.id, arrival));
    }

    fn tell(&self, news: &News) {
        let (client, id) = self.cx.outlet();
        let text = serde_json::to_string(news).expect("news holds only JSON's own types");
        if let (News::Ended(visit, _), true) = (news, text.len() > MOST_NEWS_BYTES) {
            let message = format!("what it holds is over {} MB", MOST_NEWS_BYTES >> 20);
            let error = Error::new(Code::TooLarge, message, "Ask for fewer fields.");
            return self.tell(&News::Ended(*visit, Err(error)));
        }
        client.send(&EngineMessage::Output { id, text });
    }

    /// The CLI may hold its answer back to keep the pace, which is none of the page's time.
    async fn may_follow(&self, cx: &Context, id: VisitId, turn: Turn) -> bool {
        let (answer, answered) = oneshot::channel();
        self.turning.borrow_mut().insert(id, answer);
        self.tell(&News::Turning(id, turn));
        let left = cx.remaining();
        cx.allow(Millis::MAX);
        let follow = answered.await == Ok(true);
        cx.leave(left);
        follow
    }
}
