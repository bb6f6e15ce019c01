//! The record of what agents did. It has no field for a command's arguments or a page's address,
//! so it cannot hold a typed value or a query string.

use crate::{FORMAT, Site};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many entries are kept.
pub const MOST_ENTRIES: usize = 1_000;
/// How far back a repeat is looked for, so that a loop of a few commands does not flush the log.
const RECENT: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deed {
    /// `None` is the user.
    pub session: Option<String>,
    /// A command's verb, or what the user decided.
    pub action: String,
    pub site: Option<Site>,
    /// The names of the files that went to the page or came from it.
    pub files: Vec<String>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Done,
    Failed,
    Refused,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub deed: Deed,
    /// When it last happened, in milliseconds since 1970.
    pub at: u64,
    pub times: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Log {
    pub version: u32,
    /// The newest first.
    pub entries: VecDeque<Entry>,
}

impl Default for Log {
    fn default() -> Self {
        Self { version: FORMAT, entries: VecDeque::new() }
    }
}

impl Log {
    pub fn record(&mut self, deed: Deed, at: u64) {
        let is_repeat = |entry: &Entry| entry.deed == deed && at.saturating_sub(entry.at) < 60_000;
        let repeated = self.entries.iter().take(RECENT).position(is_repeat);
        let earlier = repeated.and_then(|index| self.entries.remove(index));
        let times = earlier.map_or(1, |entry| entry.times.saturating_add(1));
        self.entries.push_front(Entry { deed, at, times });
        self.entries.truncate(MOST_ENTRIES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deed(action: impl ToString) -> Deed {
        let action = action.to_string();
        Deed { session: None, action, site: None, files: Vec::new(), outcome: Outcome::Done }
    }

    #[test]
    fn a_loop_is_counted_and_the_rest_is_bounded() {
        let mut log = Log::default();
        log.record(deed("upload"), 0);
        (0..6_000).for_each(|step| log.record(deed(step % 3), step));
        let times: Vec<_> = log.entries.iter().map(|entry| entry.times).collect();
        assert_eq!(times, [2_000, 2_000, 2_000, 1]);
        (0..6_000).for_each(|step| log.record(deed(step), step));
        assert_eq!((log.entries.len(), &log.entries[0].deed), (MOST_ENTRIES, &deed(5_999)));
    }
}
