//! What to ask of the browser next.

use super::{Purpose, Task, Walk};
use crate::site::Site;
use crate::tools::crawl::browser::Browser;
use crate::tools::crawl::robots::{self, Verdict};
use crate::tools::crawl::store::{Entry, Outcome};
use std::time::Duration;
use tabwire_protocol::Result;
use tabwire_protocol::commands::crawling::{Order, Visit, Want};
use url::Url;

impl Walk<'_> {
    /// Gives every order that can be given now. Says how long until the next, if only time is lacking.
    pub(super) fn give_orders(&mut self, browser: &Browser) -> Result<Option<Duration>> {
        loop {
            let wait = self.pace.wait();
            if wait != Some(Duration::ZERO) {
                return Ok(wait);
            }
            if let Some((id, url)) = self.turns.pop_front() {
                self.pace.on_ordered(id, self.gap_after(&url));
                browser.send(&Order::Turn { id, follow: true })?;
            } else if let Some(task) = self.next_task()? {
                self.begin(browser, task)?;
            } else {
                return Ok(None);
            }
        }
    }

    pub(super) fn gap_after(&self, url: &Url) -> Duration {
        self.robots.crawl_delay(url).max(self.rules.limits.delay.into())
    }

    fn begin(&mut self, browser: &Browser, mut task: Task) -> Result<()> {
        self.last_visit += 1;
        let (id, gap) = (self.last_visit, self.gap_after(&task.url));
        let want = match task.purpose {
            Purpose::Robots => robots::WANT,
            _ => Want::Page(self.rules.recipe.reading(self.rules.limits.settle)),
        };
        let is_fresh = matches!(task.purpose, Purpose::Witness);
        let visit = Visit {
            id,
            url: task.url.to_string(),
            want,
            is_paced: !gap.is_zero(),
            is_fresh,
            is_framed: task.is_framed,
        };
        (task.tries, task.at) = (task.tries + 1, task.url.clone());
        self.under_way.insert(id, task);
        self.pace.on_ordered(id, gap);
        browser.send(&Order::Visit(Box::new(visit)))
    }

    fn next_task(&mut self) -> Result<Option<Task>> {
        if self.under_way.len() >= self.rules.limits.parallel.into() {
            return Ok(None);
        }
        if let Some(task) = self.again.pop_front() {
            return Ok(Some(task));
        }
        while let Some((entry, _)) = self.doubted.first() {
            // The witness must be asked after every page that it is to speak for.
            if !self.under_way.is_empty() {
                return Ok(None);
            }
            match self.witnesses.of(&entry.url) {
                Some(witness) => return Ok(Some(Task::new(Purpose::Witness, witness.url.clone()))),
                None => self.settle_without_witness()?,
            }
        }
        self.next_page()
    }

    fn pages_under_way(&self) -> impl Iterator<Item = &Entry> {
        self.under_way.values().filter_map(|task| match &task.purpose {
            Purpose::Page(entry) => Some(entry),
            Purpose::Robots | Purpose::Witness | Purpose::Trial(_) => None,
        })
    }

    fn next_page(&mut self) -> Result<Option<Task>> {
        let may_be_read = self.read + self.pages_under_way().count() as u64;
        if may_be_read >= self.rules.limits.max_pages.into() {
            return Ok(None);
        }
        while let Some(entry) =
            self.store.next(|id| self.pages_under_way().any(|it| it.id == id))?
        {
            // A slow page may hold a shorter way to this one, which --depth would have to count from.
            let is_early = self.pages_under_way().any(|other| other.depth < entry.depth);
            if is_early && self.rules.scope.options.depth.is_some() {
                break;
            }
            let denial = Site::of(&entry.url).and_then(|site| self.denied.get(&site).cloned());
            match denial.map_or_else(|| self.robots.judge(&entry.url), Verdict::Unreachable) {
                Verdict::Allowed => {
                    let is_framed = self.framing.is_on(&entry.url);
                    return Ok(Some(Task {
                        is_framed,
                        ..Task::new(Purpose::Page(entry.clone()), entry.url)
                    }));
                }
                Verdict::Unknown => {
                    return Ok(Some(Task::new(
                        Purpose::Robots,
                        self.robots.begin_fetching(&entry.url)?,
                    )));
                }
                Verdict::Fetching => break,
                Verdict::Forbidden(skip) => self.record(&entry, Outcome::Skipped(skip))?,
                Verdict::Unreachable(error) => self.fail(&entry, error)?,
            }
        }
        Ok(None)
    }
}
