//! The line to the engine's crawler. A thread waits on it, so that the walk can keep time.

use crate::connection::{Feed, Piece};
use crate::{caller, client::Client};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use tabwire_protocol::commands::crawling::{Crawler, News, Order};
use tabwire_protocol::{Code, Error, Result};

/// To drop it is to close the crawl's tabs.
pub struct Browser {
    feed: Feed,
    heard: Receiver<Result<Piece>>,
}

impl Browser {
    pub fn start(client: &Client) -> Result<Self> {
        let (tell, heard) = mpsc::channel();
        let (mut client, caller) = (client.clone(), caller::current());
        client.globals.tab = None;
        std::thread::spawn(move || {
            caller::adopt(caller);
            let reply = client.stream(&Crawler {}.into(), &|piece| drop(tell.send(Ok(piece))));
            let outcome = reply.and_then(|reply| {
                reply.notes.iter().for_each(|note| crate::print::note(note));
                reply.outcome
            });
            drop(tell.send(Err(outcome.map_or_else(broken, |_| ended()))));
        });
        match heard.recv().map_err(|_| ended())?? {
            Piece::Opened(feed) => Ok(Self { feed, heard }),
            Piece::Text(_) => Err(ended()),
        }
    }

    pub fn send(&self, order: &Order) -> Result<()> {
        self.feed.send(&serde_json::to_string(order).map_err(Error::internal)?);
        Ok(())
    }

    /// `None` if there is none by then.
    pub fn news(&self, within: Duration) -> Result<Option<News>> {
        match self.heard.recv_timeout(within) {
            Ok(Ok(Piece::Text(text))) => serde_json::from_str(&text).map_err(Error::internal),
            Ok(Ok(Piece::Opened(_))) | Err(RecvTimeoutError::Timeout) => Ok(None),
            Ok(Err(error)) => Err(error),
            Err(RecvTimeoutError::Disconnected) => Err(ended()),
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if self.send(&Order::End).is_ok() {
            while let Ok(Ok(_)) = self.heard.recv_timeout(Duration::from_secs(20)) {}
        }
    }
}

fn ended() -> Error {
    Error::internal("the extension's crawler ended early")
}

/// A visit changes nothing, so one whose answer was lost is no cause for alarm.
fn broken(error: Error) -> Error {
    match error.code {
        Code::OutcomeUnknown => Error::new(
            Code::NoBrowser,
            "the link to the browser broke",
            "Check that it is running.",
        ),
        _ => error,
    }
}
