//! The welcome, popup and options pages.
//!
//! Each page is static HTML with empty parts, which this fills from the worker's [`View`]. A page
//! shows whichever parts it has. It keeps no state, and changes grants only by sending an [`Order`].

mod agents;
mod dom;
mod link;
mod log;
mod requests;
mod rules;
mod sharing;

use dom::{by_id, document, listen};
use std::cell::Cell;
use tabwire_chrome::{messages, tabs, toolbar};
use tabwire_consent::view::{Call, Order, View};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

/// How often a page that is showing asks the worker again, in milliseconds.
const REFRESH: u32 = 400;

/// Called once by ui/pages.js.
#[wasm_bindgen]
pub async fn start() {
    listen(&document(), "click", |event| {
        dom::order_behind(&event).into_iter().for_each(send);
    });
    if let Some(button) = by_id("open-options") {
        listen(&button, "click", |_| _ = toolbar::open_options());
    }
    rules::listen_to_forms();
    sharing::listen_to_form();
    link::start().await;
    while !exchange(None).await {
        gloo_timers::future::TimeoutFuture::new(REFRESH).await;
    }
    dom::reveal_page();
    loop {
        gloo_timers::future::TimeoutFuture::new(REFRESH).await;
        if !document().hidden() {
            exchange(None).await;
        }
    }
}

fn send(order: Order) {
    spawn_local(async { _ = exchange(Some(order)).await });
}

/// Sends the worker an order, if there is one, and shows its answer. False if none came.
async fn exchange(order: Option<Order>) -> bool {
    thread_local! {
        /// The number of the last call, and of the last whose answer is no news.
        static ASKED: Cell<u32> = const { Cell::new(0) };
        static SHOWN: Cell<u32> = const { Cell::new(0) };
    }
    let number = ASKED.get() + 1;
    ASKED.set(number);
    let is_order = order.is_some();
    let view = messages::call_worker::<View>(&Call { order, with_log: by_id("log").is_some() });
    let front = tabs::in_front();
    let view = view.await;
    let front = front.await.ok().and_then(|mut tabs| tabs.pop());
    dom::show("unreachable", view.is_err());
    let Ok(view) = view else { return false };
    // An order is answered once it is on disk, and so is newer than whatever overtook it.
    if is_order || number > SHOWN.get() {
        SHOWN.set(if is_order { ASKED.get() } else { number });
        agents::draw(&view);
        requests::draw(&view);
        sharing::draw(&view, front.as_ref());
        rules::draw(&view);
        log::draw(&view);
    }
    true
}
