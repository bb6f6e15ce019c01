//! The crawl's one loop. It has no threads and waits in one place: `orders` says what to ask of the
//! browser next, and `answers` what to make of each thing that the browser says.

mod answers;
mod orders;

use super::Limits;
use super::browser::Browser;
use super::framing::{Framing, Sample};
use super::login::Witnesses;
use super::output::Output;
use super::pace::Pace;
use super::recipe::Recipe;
use super::robots::RobotFiles;
use super::scope::Scope;
use super::store::{Entry, Store};
use super::verdicts::Finding;
use crate::{client::Client, site::Site};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;
use tabwire_protocol::commands::crawling::VisitId;
use tabwire_protocol::{Error, Result};
use url::Url;

/// How often the progress is shown while nothing happens.
const TICK: Duration = Duration::from_millis(500);

pub struct Rules<'a> {
    pub scope: &'a Scope,
    pub recipe: &'a Recipe,
    pub limits: &'a Limits,
}

pub struct Walk<'a> {
    store: &'a Store,
    rules: Rules<'a>,
    output: &'a mut Output,
    pace: Pace,
    robots: RobotFiles,
    witnesses: Witnesses,
    framing: Framing,
    last_visit: VisitId,
    under_way: BTreeMap<VisitId, Task>,
    /// Redirects that are to be followed, when the pace allows.
    turns: VecDeque<(VisitId, Url)>,
    /// What is to be tried again.
    again: VecDeque<Task>,
    /// Pages that wait for their witness.
    doubted: Vec<(Entry, Finding)>,
    /// The sites that the user has not granted, who is not to be asked again for each page.
    denied: BTreeMap<Site, Error>,
    /// How many pages have been read, in earlier runs too, and how many were walls in this one.
    read: u64,
    walls: u64,
    first_wall: Option<Url>,
    first_failure: Option<Error>,
}

struct Task {
    purpose: Purpose,
    url: Url,
    /// Where its redirects have led so far.
    at: Url,
    tries: u32,
    is_framed: bool,
    /// Why its last redirect was not followed.
    refusal: Option<Finding>,
}

enum Purpose {
    Page(Entry),
    Robots,
    Witness,
    /// To see whether a page that has been read is the same in a frame.
    Trial(Box<Sample>),
}

impl Task {
    fn new(purpose: Purpose, url: Url) -> Self {
        Self { purpose, at: url.clone(), url, tries: 0, is_framed: false, refusal: None }
    }
}

impl<'a> Walk<'a> {
    pub fn new(store: &'a Store, rules: Rules<'a>, output: &'a mut Output) -> Result<Self> {
        let mut witnesses = Witnesses::default();
        store.each_done(|url, was_signed_in| witnesses.on_read(url, was_signed_in))?;
        let (under_way, turns, again, doubted, denied, first_wall, first_failure) =
            Default::default();
        Ok(Self {
            store,
            robots: RobotFiles::new(rules.scope.options.ignore_robots),
            rules,
            output,
            pace: Pace::new(),
            witnesses,
            framing: Framing::default(),
            last_visit: 0,
            under_way,
            turns,
            again,
            doubted,
            denied,
            read: store.count("done")?,
            walls: 0,
            first_wall,
            first_failure,
        })
    }

    pub fn run(mut self, client: &Client) -> Result<()> {
        // A crawl that is over needs no browser to print its rows.
        if self.has_work()? {
            let left = self.store.not_before()? - jiff::Timestamp::now().as_millisecond();
            self.back_off(Duration::from_millis(left.try_into().unwrap_or_default()))?;
            let browser = Browser::start(client)?;
            loop {
                let wait = self.give_orders(&browser)?;
                if !self.has_work()? {
                    break;
                }
                self.output.show_progress(self.store, self.read, self.rules.limits.max_pages)?;
                if let Some(news) = browser.news(wait.unwrap_or(TICK).min(TICK))? {
                    self.hear(&browser, news)?;
                }
            }
        }
        self.conclude()
    }

    fn has_work(&self) -> Result<bool> {
        let has_room = self.read < self.rules.limits.max_pages.into();
        let is_busy =
            !(self.under_way.is_empty() && self.again.is_empty() && self.doubted.is_empty());
        Ok(!crate::print::reader_has_left()
            && (is_busy || has_room && self.store.next(|_| false)?.is_some()))
    }
}
