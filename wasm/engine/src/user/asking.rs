//! Requests that wait for the user's answer, and the commands that wait with them.

use crate::clock;
use crate::context::Context;
use crate::profile::random;
use std::cell::RefCell;
use tabwire_chrome::toolbar;
use tabwire_consent::view::{Request, Wish};
use tabwire_protocol::Millis;

/// How long a command waits without `--timeout`. Agents' shells often give up after two minutes.
const PATIENCE: Millis = Millis(60_000);
/// A request outlives its command, so that a user who comes back late can still answer it.
const LIFE: Millis = Millis(10 * 60_000);
/// How many requests a session can have open. A new one pushes out its oldest.
const MOST_EACH: usize = 5;

thread_local!(static PENDING: RefCell<Vec<Request>> = RefCell::default());

pub fn pending() -> Vec<Request> {
    PENDING.with_borrow(Vec::clone)
}

pub fn is_pending(id: u32) -> bool {
    PENDING.with_borrow(|pending| pending.iter().any(|request| request.id == id))
}

/// Shows the user a request, unless the same one is already showing.
pub fn raise(session: &str, wish: Wish) -> u32 {
    let mut own = pending();
    own.retain(|request| request.session == session);
    if let Some(same) = own.iter().find(|request| request.wish == wish) {
        return same.id;
    }
    if own.len() >= MOST_EACH {
        withdraw(|request| request.id == own[0].id);
    }
    // Not a counter, or a card left on screen could answer a later worker's request.
    let (id, lapses) = (random(), matches!(wish, Wish::Site { .. }));
    let request = Request { id, session: session.to_owned(), wish };
    toolbar::notify(&id.to_string(), &request.headline(), &request.detail());
    PENDING.with_borrow_mut(|pending| pending.push(request));
    super::on_change();
    if lapses {
        wasm_bindgen_futures::spawn_local(async move {
            clock::sleep(LIFE).await;
            withdraw(|request| request.id == id);
        });
    }
    id
}

pub fn withdraw(which: impl Fn(&Request) -> bool) -> Vec<Request> {
    let gone: Vec<_> =
        PENDING.with_borrow_mut(|pending| pending.extract_if(.., |r| which(r)).collect());
    for request in &gone {
        toolbar::clear_notification(&request.id.to_string());
        super::on_change();
    }
    gone
}

/// A request that means nothing once its command has ended.
pub struct Passing(pub u32);

impl Drop for Passing {
    fn drop(&mut self) {
        withdraw(|request| request.id == self.0);
    }
}

/// Tells the agent what it is `waiting` for, and waits until `done` holds. False if time ran out.
pub async fn wait(cx: &Context, waiting: &str, done: impl Fn() -> bool) -> bool {
    wait_on(cx, waiting, super::until(done)).await.is_some()
}

/// The user's time is not the page's, so the command's deadline stands still meanwhile.
pub async fn wait_on<T>(cx: &Context, waiting: &str, answer: impl Future<Output = T>) -> Option<T> {
    cx.progress(waiting);
    let (left, span) = (cx.remaining(), cx.options.timeout.unwrap_or(cx.patience().max(PATIENCE)));
    cx.allow(Millis(span.0.saturating_add(5_000)));
    let answer = clock::within(span, answer).await;
    cx.leave(left.max(Millis(500)));
    answer
}
