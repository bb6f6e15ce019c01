//! Keeps the activity log, and what each session is doing now. No command reads or edits either.

use crate::clock::{self, Instant};
use crate::context::Context;
use crate::grants;
use std::cell::{Cell, RefCell};
use tabwire_chrome::storage::Area;
use tabwire_consent::activity::{Deed, Entry, Log, Outcome};
use tabwire_consent::{FORMAT, Site};
use tabwire_protocol::{Code, Command, Level, Local, Millis, Result, text};

const KEY: &str = "activity";
/// The log is written this long after it changes, so that no command waits for the disk.
const SAVE_AFTER: Millis = Millis(2_000);
const MOST_FILES: usize = 10;

thread_local! {
    static LOG: RefCell<Log> = RefCell::default();
    static WILL_SAVE: Cell<bool> = const { Cell::new(false) };
    /// Each running command's session and verb.
    static RUNNING: RefCell<Vec<(String, String)>> = RefCell::default();
}

pub async fn load() {
    let stored = Area::Local.get::<Log>(KEY).await.ok().flatten();
    LOG.set(stored.filter(|log| log.version == FORMAT).unwrap_or_default());
}

pub fn entries() -> Vec<Entry> {
    LOG.with_borrow(|log| log.entries.clone().into())
}

pub fn clear() {
    LOG.take();
    save();
}

pub fn save() {
    LOG.with_borrow(|log| Area::Local.set(KEY, log));
}

fn record(
    session: Option<&str>,
    action: String,
    site: Option<Site>,
    files: Vec<String>,
    outcome: Outcome,
) {
    let session = session.map(|name| text::inline(name, 64));
    let deed = Deed { session, action, site, files, outcome };
    LOG.with_borrow_mut(|log| log.record(deed, Instant::now().0));
    if !WILL_SAVE.replace(true) {
        wasm_bindgen_futures::spawn_local(async {
            clock::sleep(SAVE_AFTER).await;
            WILL_SAVE.set(false);
            save();
        });
    }
}

/// Records something that the user did.
pub fn decided(action: impl Into<String>, site: Option<Site>) {
    record(None, action.into(), site, Vec::new(), Outcome::Done);
}

/// Records one step of a command that works on many sites.
pub fn did(cx: &Context, action: &str, site: Option<Site>) {
    record(Some(&cx.session.name), action.to_owned(), site, Vec::new(), Outcome::Done);
}

pub fn refused(cx: &Context, level: Level, site: Option<Site>) {
    let action = format!("wanted {level} access");
    record(Some(&cx.session.name), action, site, Vec::new(), Outcome::Refused);
}

pub fn doing(session: &str) -> Option<String> {
    RUNNING.with_borrow(|running| Some(running.iter().find(|(of, _)| of == session)?.1.clone()))
}

/// A command, from its arrival to its reply.
pub struct Running {
    who_and_what: (String, String),
    /// Where it began, since a click can lead elsewhere.
    site: Option<Site>,
    files: Vec<String>,
}

impl Running {
    pub fn begin(cx: &Context, command: &mut Command) -> Self {
        let who_and_what = (cx.session.name.clone(), command.entry().type_name.to_lowercase());
        RUNNING.with_borrow_mut(|running| running.push(who_and_what.clone()));
        let files = match command.local() {
            Local::ReadFiles { into, .. } => into.iter().map(|file| file.name.clone()).collect(),
            _ => Vec::new(),
        };
        let tab = cx.session.choose_tab(cx.options.tab).ok();
        let tab = tab.filter(|_| cx.behaviour.needs > Level::None);
        Self { who_and_what, site: tab.and_then(|tab| grants::site_of(&tab.main_frame())), files }
    }

    pub fn end<T>(self, cx: &Context, outcome: &Result<T>) {
        let outcome = match outcome {
            Ok(_) => Outcome::Done,
            Err(error) if matches!(error.code, Code::Denied | Code::Paused) => Outcome::Refused,
            Err(_) => Outcome::Failed,
        };
        let ended_on = || grants::site_of(&cx.tab_in_use()?.main_frame());
        let site = self.site.clone().or_else(ended_on);
        // A refusal to open a site has an entry of its own, which names the site.
        if outcome == Outcome::Refused && site.is_none() {
            return;
        }
        let files = self.files.iter().cloned().chain(cx.file_name());
        let files = files.take(MOST_FILES).map(|name| text::inline(&name, 80)).collect();
        let (session, verb) = &self.who_and_what;
        record(Some(session), verb.clone(), site, files, outcome);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(|running| {
            let index = running.iter().position(|other| *other == self.who_and_what);
            index.map(|index| running.remove(index))
        });
    }
}
