//! What to make of each thing that the browser says.

use super::{Purpose, Task, Walk};
use crate::site::Site;
use crate::tools::crawl::browser::Browser;
use crate::tools::crawl::framing::{self, Sample};
use crate::tools::crawl::login::{self, logged_out};
use crate::tools::crawl::store::{Entry, Outcome, ReadPage};
use crate::tools::crawl::verdicts::{self, FORBIDDEN, Finding};
use crate::tools::crawl::{hazards, pace, scope};
use jiff::Timestamp;
use std::time::Duration;
use tabwire_protocol::commands::crawling::{Arrival, News, Order, Turn, VisitId};
use tabwire_protocol::{Code, Error, Millis, Result};
use url::Url;

/// How often a page is asked for while its server says to come back later.
const MOST_TRIES: u32 = 4;
/// A server that asks for more than this is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

impl Walk<'_> {
    pub(super) fn hear(&mut self, browser: &Browser, news: News) -> Result<()> {
        let (News::Sent(id) | News::Turning(id, _) | News::Ended(id, _)) = news;
        self.pace.on_news(id);
        match news {
            News::Sent(_) => Ok(()),
            News::Turning(_, turn) => self.on_turn(browser, id, &turn),
            News::Ended(_, arrival) => {
                self.turns.retain(|(turning, _)| *turning != id);
                self.under_way.remove(&id).map_or(Ok(()), |task| self.on_ended(task, arrival))
            }
        }
    }

    fn on_turn(&mut self, browser: &Browser, id: VisitId, turn: &Turn) -> Result<()> {
        let Some(task) = self.under_way.get_mut(&id) else { return Ok(()) };
        let url = scope::parse(&turn.url);
        let denial = url.as_ref().and_then(|url| self.denied.get(&Site::of(url)?));
        let refusal = match (&task.purpose, denial) {
            (_, Some(denial)) => Some(Finding::Sure(Outcome::failed(&denial.message))),
            (Purpose::Robots, _) => {
                let scope = self.rules.scope;
                let is_fine =
                    |url: &Url| scope.judge_site(url).or_else(|| hazards::of_url(url)).is_none();
                (turn.is_sign_in || !url.as_ref().is_some_and(is_fine)).then_some(Finding::Wall)
            }
            _ => verdicts::of_turn(turn, &task.url, self.rules.scope, &self.robots),
        };
        task.refusal = refusal;
        let Some(url) = url.filter(|_| task.refusal.is_none()) else {
            return browser.send(&Order::Turn { id, follow: false });
        };
        task.at = url.clone();
        self.turns.push_back((id, url));
        Ok(())
    }

    fn on_ended(&mut self, mut task: Task, arrival: Result<Arrival>) -> Result<()> {
        if self.is_worth_another_try(&task, &arrival)? {
            self.again.push_back(task);
            return Ok(());
        }
        if let (Err(error @ Error { code: Code::Denied, .. }), Some(site)) =
            (&arrival, Site::of(&task.at))
        {
            self.denied.insert(site, error.clone());
        }
        let (refusal, recipe) = (task.refusal.take(), self.rules.recipe);
        let finding = |arrival: Result<Arrival>| match (arrival?, refusal) {
            (Arrival::Stayed, Some(refusal)) => Ok(refusal),
            (arrival, _) => verdicts::of_arrival(arrival, &task.url, recipe),
        };
        match &task.purpose {
            Purpose::Robots => {
                self.robots.learn(&task.url, arrival);
                self.pace.hold(self.robots.crawl_delay(&task.url));
                Ok(())
            }
            Purpose::Witness => self.on_witness(&task.url, finding(arrival)),
            Purpose::Trial(sample) => {
                if let Ok(Finding::Sure(Outcome::Read(page)) | Finding::Anonymous(page)) =
                    finding(arrival)
                    && Sample::of(&page) == **sample
                {
                    self.framing.on_trial_passed(&task.url);
                }
                Ok(())
            }
            Purpose::Page(entry) => self.on_page(entry, task.is_framed, finding(arrival)),
        }
    }

    fn on_page(&mut self, entry: &Entry, was_framed: bool, finding: Result<Finding>) -> Result<()> {
        let finding = finding.map(|finding| match finding {
            Finding::Anonymous(page) if !self.witnesses.was_signed_in(&entry.url) => {
                Finding::Sure(Outcome::Read(page))
            }
            finding => finding,
        });
        // Whatever went wrong may be the frame's doing.
        let needs_tab = was_framed && !matches!(finding, Ok(Finding::Sure(_)));
        if was_framed {
            self.framing.on_framed(&entry.url, !needs_tab);
        }
        match finding {
            _ if needs_tab => {
                self.again.push_back(Task::new(Purpose::Page(entry.clone()), entry.url.clone()))
            }
            Ok(Finding::Sure(outcome)) => self.record(entry, outcome)?,
            Ok(doubt) => self.doubted.push((entry.clone(), doubt)),
            Err(error) => self.fail(entry, error)?,
        }
        Ok(())
    }

    fn consider_trial(&mut self, page: &ReadPage) -> Result<()> {
        let limits = self.rules.limits;
        if !limits.no_frames
            && self.read + framing::FEWEST_QUEUED <= limits.max_pages.into()
            && self.framing.wants_trial(page, self.gap_after(&page.url))
            && self.store.count("queued")? >= framing::FEWEST_QUEUED
        {
            self.framing.on_trial_begun(&page.url);
            let trial = Task::new(Purpose::Trial(Box::new(Sample::of(page))), page.url.clone());
            self.again.push_back(Task { is_framed: true, ..trial });
        }
        Ok(())
    }

    /// Fails if no other page would fare better.
    fn is_worth_another_try(&mut self, task: &Task, arrival: &Result<Arrival>) -> Result<bool> {
        use Code::*;
        match arrival {
            Ok(Arrival::Other { status, retry_after, .. }) => {
                let span = pace::back_off(*status, retry_after, task.tries, Timestamp::now());
                let Some(span) = span else { return Ok(false) };
                self.store
                    .set_not_before(Timestamp::now().as_millisecond() + span.as_millis() as i64)?;
                self.back_off(span).map(|()| task.tries < MOST_TRIES)
            }
            Err(error)
                if matches!(error.code, Paused | Usage | InvalidSelector | VersionMismatch) =>
            {
                Err(error.clone())
            }
            // It is the tab that failed, and the next try has a new one.
            Err(error) => {
                Ok(matches!(error.code, TabGone | Detached | PageChanged | Browser)
                    && task.tries == 1)
            }
            Ok(_) => Ok(false),
        }
    }

    pub(super) fn back_off(&mut self, span: Duration) -> Result<()> {
        let seconds = Millis(span.as_secs_f64().ceil().min(604_800.0) as u32 * 1_000);
        if span > LONGEST_WAIT {
            let message = format!("the server asks to be left alone for {seconds}");
            return Err(Error::new(
                Code::HttpStatus,
                message,
                "Wait that long, and add a longer --delay.",
            ));
        }
        if span >= Duration::from_secs(5) {
            self.output.say(&format!("waiting {seconds}, as the server asks"));
        }
        self.pace.hold(span);
        Ok(())
    }

    pub(super) fn record(&mut self, entry: &Entry, outcome: Outcome) -> Result<()> {
        let Some(page) = self.store.record(self.rules.scope, entry, outcome)? else {
            return Ok(());
        };
        self.read += 1;
        self.consider_trial(&page)?;
        self.witnesses.on_read(page.url, page.is_signed_in);
        self.output.write(&page.rows)
    }

    pub(super) fn fail(&mut self, entry: &Entry, error: Error) -> Result<()> {
        let outcome = Outcome::failed(&error.message);
        self.first_failure.get_or_insert(error);
        self.record(entry, outcome)
    }

    /// A page that was read before has been loaded again. Doubted pages that are not settled here
    /// are still in the queue.
    fn on_witness(&mut self, witness: &Url, finding: Result<Finding>) -> Result<()> {
        let was_signed_in = self.witnesses.was_signed_in(witness);
        let evidence = match finding {
            Ok(Finding::Wall) => "now asks to sign in",
            Ok(Finding::Forbidden) => "is now forbidden",
            Ok(Finding::Anonymous(_)) if was_signed_in => "no longer offers to sign out",
            Ok(Finding::Anonymous(_) | Finding::Sure(Outcome::Read(_))) => {
                let is_spoken_for =
                    |(entry, _): &mut (Entry, _)| Site::of(&entry.url) == Site::of(witness);
                let cleared: Vec<_> = self.doubted.extract_if(.., is_spoken_for).collect();
                return cleared
                    .into_iter()
                    .try_for_each(|(entry, doubt)| self.settle(&entry, doubt));
            }
            Ok(Finding::Sure(_)) | Err(_) => {
                self.witnesses.forget(witness);
                return Ok(());
            }
        };
        Err(logged_out(witness.as_str(), &format!("that page was read before, and {evidence}")))
    }

    pub(super) fn settle_without_witness(&mut self) -> Result<()> {
        let (entry, doubt) = self.doubted.remove(0);
        let is_seeded = Site::of(&entry.url).is_some_and(|site| self.rules.scope.is_seeded(&site));
        match doubt {
            Finding::Wall if is_seeded => Err(logged_out(entry.url.as_str(), login::WALL)),
            Finding::Anonymous(_) => self.record(&entry, Outcome::failed("it may be logged out")),
            doubt => self.settle(&entry, doubt),
        }
    }

    /// Takes a doubted page for what it seems.
    fn settle(&mut self, entry: &Entry, doubt: Finding) -> Result<()> {
        match doubt {
            Finding::Sure(outcome) => self.record(entry, outcome),
            Finding::Anonymous(page) => self.record(entry, Outcome::Read(page)),
            Finding::Forbidden => self.record(entry, verdicts::refused(FORBIDDEN)),
            Finding::Wall => {
                self.record(entry, Outcome::failed(login::WALL))?;
                if self.witnesses.was_signed_in(&entry.url) {
                    return Ok(());
                }
                self.walls += 1;
                self.first_wall.get_or_insert_with(|| entry.url.clone());
                match self.witnesses.is_one_wall_too_many() {
                    true => Err(logged_out(entry.url.as_str(), "page after page asks to sign in")),
                    false => Ok(()),
                }
            }
        }
    }

    /// Failed pages do not fail a crawl, unless there is little else.
    pub(super) fn conclude(self) -> Result<()> {
        match (self.first_wall, self.first_failure) {
            (Some(url), _) if self.walls >= self.read => {
                Err(logged_out(url.as_str(), "most pages ask to sign in"))
            }
            _ if self.read > 0 => Ok(()),
            (_, Some(error)) => {
                Err(Error { message: format!("no page was read: {error}"), ..error })
            }
            _ => Err(Error::new(
                Code::NavigationFailed,
                "no page was read",
                "Check the addresses and the options.",
            )),
        }
    }
}
