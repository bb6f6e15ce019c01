//! `console`, `errors` and `expect no-errors`.

use crate::context::Context;
use crate::grants;
use crate::tab::Tab;
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_devtools::console::{Message, Selection};
use tabwire_devtools::values::{Opened, Remote};
use tabwire_protocol::commands::logs::{Console, Errors, Excerpt, Listing, LogEntry, Severity};
use tabwire_protocol::{Code, Error, Handler, Level, Result, text};

/// Chrome keeps every logged object alive for us until it is told not to.
const RELEASE_EVERY: u32 = 5_000;
/// How many objects `console ID` opens, how deep, and how many properties of each.
const MOST_OPENED: usize = 100;
const DEEPEST: u8 = 6;
const MOST_PROPERTIES: usize = 100;

pub fn add(tab: &Rc<Tab>, target: &Option<String>, message: Option<Message>) {
    let Some(mut message) = message else { return };
    let state = tab.state();
    let world =
        state.frames.worlds.iter().find(|it| it.target == *target && Some(it.id) == message.world);
    message.origin = world.map_or_default(|world| world.origin.clone());
    // A replay comes before the frames are known, so its site's own grant has to speak for it.
    let is_early = world.is_some_and(|world| state.frames.get(&world.frame).is_none());
    let site = || format!("{}/", message.origin);
    let is_granted = || site().starts_with("http") && grants::shown_url(tab, site()) == site();
    if !(grants::may_see_script(tab, target, message.world) || is_early && is_granted()) {
        return;
    }
    message.target.clone_from(target);
    let console = &mut tab.debugging.borrow_mut().console;
    console.add(message);
    if console.last_id() % RELEASE_EVERY == RELEASE_EVERY - 1 {
        tab.tell(
            target.clone(),
            "Runtime.releaseObjectGroup",
            &json!({ "objectGroup": "console" }),
        );
    }
}

/// The user may have hidden a site since it logged.
fn may_show(cx: &Context, tab: &Rc<Tab>, message: &Message) -> bool {
    let main = tab.main_frame();
    message.addresses().iter().all(|url| grants::may_see_request(&main, url))
        && (!cx.options.reveal
            || message.origin.is_empty()
            || grants::level_of(&cx.session, &message.origin) == Level::Full)
}

async fn list(
    cx: &Context,
    only_errors: bool,
    level: Option<Severity>,
    excerpt: &Excerpt,
) -> Result<Listing<LogEntry>> {
    let tab = cx.tab().await?;
    if excerpt.clear {
        return Ok(Listing::cleared(tab.debugging.borrow_mut().console.clear(only_errors)));
    }
    let may_show = |message: &Message| may_show(cx, &tab, message);
    let selection =
        Selection { only_errors, level, may_show: &may_show, reveal: cx.options.reveal };
    tab.debugging.borrow().console.list(&selection, excerpt)
}

impl Handler<Console> for Context {
    async fn handle(&self, command: Console) -> Result<Listing<LogEntry>> {
        let Some(id) = command.id else {
            return list(self, false, command.level, &command.excerpt).await;
        };
        let tab = self.tab().await?;
        let message = tab.debugging.borrow().console.get(id).cloned();
        let mut message =
            message.filter(|message| may_show(self, &tab, message)).ok_or_else(|| {
                Error::new(
                    Code::NotFound,
                    format!("the log has no message {id}"),
                    "Run `tabwire console`.",
                )
            })?;
        let mut room = MOST_OPENED;
        for argument in &mut message.arguments {
            open(&tab, &message.target, argument, DEEPEST, &mut room).await;
        }
        let entries = vec![message.entry(self.options.reveal)];
        Ok(Listing { entries, earlier: 0, dropped: 0, cleared: None })
    }
}

/// Reads an object's properties, and runs no getter. One that has gone keeps its preview.
async fn open(
    tab: &Rc<Tab>,
    target: &Option<String>,
    object: &mut Remote,
    depth: u8,
    room: &mut usize,
) {
    #[derive(Deserialize)]
    struct Properties {
        result: Vec<Property>,
    }
    #[derive(Deserialize)]
    struct Property {
        name: String,
        value: Option<Remote>,
        enumerable: bool,
    }
    if !object.has_properties() || depth == 0 || *room == 0 {
        return;
    }
    *room -= 1;
    let asked = json!({ "objectId": object.object_id, "ownProperties": true });
    let Ok(Properties { result }) =
        tab.send_to(target.clone(), "Runtime.getProperties", asked).await
    else {
        return;
    };
    let mut own =
        result.into_iter().filter(|it| it.enumerable).filter_map(|it| Some((it.name, it.value?)));
    let mut properties: Vec<_> = own.by_ref().take(MOST_PROPERTIES).collect();
    let has_more = own.next().is_some();
    for (_, value) in &mut properties {
        Box::pin(open(tab, target, value, depth - 1, room)).await;
    }
    object.opened = Some(Opened { properties, has_more });
}

impl Handler<Errors> for Context {
    async fn handle(&self, command: Errors) -> Result<Listing<LogEntry>> {
        list(self, true, None, &command.excerpt).await
    }
}

pub async fn expect_no_errors(cx: &Context) -> Result<String> {
    let errors = list(cx, true, None, &Excerpt { since: None, tail: 1, clear: false }).await?;
    let Some(last) = errors.entries.last() else { return Ok("no errors".to_owned()) };
    let count = text::count(1 + errors.earlier + errors.dropped, "error");
    let message = format!("{count}; the last: {}", text::inline(&last.text, 300));
    Err(Error::new(Code::ExpectationFailed, message, "Run `tabwire errors` for the stacks."))
}
