//! A session's latest steps. Like its refs, they are kept in `storage.session`, which is memory.

use super::names::Names;
use super::{Doing, standpoint};
use crate::clock;
use crate::context::Context;
use crate::session::Session;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use tabwire_chrome::storage::Area;
use tabwire_protocol::commands::flows::{self, Deed, Deeds};
use tabwire_protocol::word::Word;
use tabwire_protocol::{Handler, Millis, Ref, Result, Target};

const FORMAT: u32 = 1;
const MOST_DEEDS: usize = 500;
const MOST_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct History {
    /// Commands that have ended, and are yet to be made into steps.
    ended: RefCell<Vec<Doing>>,
    kept: RefCell<Kept>,
    names: RefCell<Names>,
    recent: RefCell<Vec<(Ref, Target)>>,
    is_catching_up: Cell<bool>,
}

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    version: u32,
    /// Each with its size.
    deeds: VecDeque<(Deed, usize)>,
    forgotten: usize,
}

fn key(session: &Session) -> String {
    format!("history:{}", session.name)
}

impl History {
    pub(super) fn add(&self, session: &Rc<Session>, ended: Doing) {
        self.ended.borrow_mut().push(ended);
        if !self.is_catching_up.replace(true) {
            wasm_bindgen_futures::spawn_local(catch_up(session.clone()));
        }
    }

    fn take_in(&self) {
        let kept = &mut *self.kept.borrow_mut();
        for ended in self.ended.take() {
            let is_a_change = ended.is_a_change();
            for deed in
                ended.into_deeds(&mut self.names.borrow_mut(), &mut self.recent.borrow_mut())
            {
                let last = kept.deeds.back().map(|(last, _)| (&last.words, &last.caveat));
                // A watch or a crawl must not crowd out all that came before it.
                let is_repeat = last == Some((&deed.words, &deed.caveat));
                if !is_repeat || is_a_change && !deed.words.is_empty() {
                    let size = serde_json::to_string(&deed).map_or(0, |json| json.len());
                    kept.deeds.push_back((deed, size));
                }
            }
        }
        let mut bytes: usize = kept.deeds.iter().map(|(_, size)| size).sum();
        while kept.deeds.len() > MOST_DEEDS || bytes > MOST_BYTES {
            bytes -= kept.deeds.pop_front().map_or(0, |(_, size)| size);
            kept.forgotten += 1;
        }
    }

    /// Takes up what an earlier worker kept.
    pub async fn restore(&self, session: &Session) {
        let json = Area::Session.get::<String>(&key(session)).await.ok().flatten();
        let kept = json.and_then(|json| serde_json::from_str::<Kept>(&json).ok());
        let kept = kept.filter(|kept| kept.version == FORMAT).unwrap_or_default();
        let words =
            kept.deeds.iter().flat_map(|(deed, _)| deed.words.iter().chain(&deed.from.page));
        self.names.replace(Names::taken(words.flat_map(Word::variables)));
        self.kept.replace(kept);
    }

    pub fn erase(&self, session: &Session) {
        self.ended.take();
        if !self.kept.take().deeds.is_empty() {
            Area::Session.remove(&key(session));
        }
    }
}

/// Runs once the reply has gone.
async fn catch_up(session: Rc<Session>) {
    let history = &session.history;
    clock::sleep(Millis(0)).await;
    while !history.ended.borrow().is_empty() {
        history.take_in();
        // A long history is stored less often, so that a quick run of commands is not slowed.
        let kilobytes = store(&session) >> 10;
        clock::sleep(Millis(2 * kilobytes as u32)).await;
    }
    history.is_catching_up.set(false);
}

/// Gives the size of what it stored.
fn store(session: &Session) -> usize {
    let kept = &mut *session.history.kept.borrow_mut();
    kept.version = FORMAT;
    let json = serde_json::to_string(kept).unwrap_or_default();
    Area::Session.set(&key(session), &json);
    json.len()
}

impl Handler<Deeds> for Context {
    async fn handle(&self, _: Deeds) -> Result<flows::History> {
        let history = &self.session.history;
        if !history.ended.borrow().is_empty() {
            history.take_in();
            store(&self.session);
        }
        let kept = history.kept.borrow();
        Ok(flows::History {
            deeds: kept.deeds.iter().map(|(deed, _)| deed.clone()).collect(),
            forgotten: kept.forgotten,
            now: standpoint(&self.session),
        })
    }
}
