//! Decides when pages may be loaded in a frame, which is about three times as fast as in a tab.
//!
//! A page can tell that it is in a frame, and may then show something else. So an origin is first
//! read in tabs, and one of its pages is loaded again in a frame. Only if that comes out the same
//! are frames used, and a page that objects or raises a doubt is still read in a tab.

use super::store::ReadPage;
use crate::rows::Value;
use std::collections::HashMap;
use std::time::Duration;
use url::{Origin, Url};

/// With a longer gap between requests, tabs keep up.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// With fewer pages left, the trial is not worth its request.
pub const FEWEST_QUEUED: u64 = 20;
/// A page that has to be read twice costs what this many in frames save.
const COST_OF_A_MISS: i32 = 3;
const MOST_CREDIT: i32 = 10 * COST_OF_A_MISS;

/// What must come out the same. A link's query is left out, since it may hold a token.
#[derive(PartialEq)]
pub struct Sample {
    url: Url,
    title: String,
    rows: Vec<Vec<Value>>,
    links: Vec<String>,
}

impl Sample {
    pub fn of(page: &ReadPage) -> Self {
        let links = page
            .links
            .iter()
            .filter_map(|link| link.url.split(['?', '#']).next().map(str::to_owned));
        Self {
            url: page.url.clone(),
            title: page.title.clone(),
            rows: page.rows.rows.clone(),
            links: links.collect(),
        }
    }
}

/// Each origin that has had its trial, and its credit. Frames are used while that lasts.
#[derive(Default)]
pub struct Framing(HashMap<Origin, i32>);

impl Framing {
    /// Whether a page that has been read in a tab would make a telling trial.
    pub fn wants_trial(&self, page: &ReadPage, gap: Duration) -> bool {
        let has_values =
            page.rows.rows.iter().any(|row| row[1..].iter().any(|value| *value != Value::Null));
        gap <= LONGEST_GAP && has_values && !self.0.contains_key(&page.url.origin())
    }

    pub fn on_trial_begun(&mut self, url: &Url) {
        self.0.insert(url.origin(), 0);
    }

    pub fn on_trial_passed(&mut self, url: &Url) {
        self.0.insert(url.origin(), MOST_CREDIT);
    }

    pub fn is_on(&self, url: &Url) -> bool {
        self.0.get(&url.origin()).is_some_and(|credit| *credit > 0)
    }

    pub fn on_framed(&mut self, url: &Url, was_of_use: bool) {
        if let Some(credit) = self.0.get_mut(&url.origin()).filter(|credit| **credit > 0) {
            *credit = MOST_CREDIT.min(*credit + if was_of_use { 1 } else { -COST_OF_A_MISS });
        }
    }
}
