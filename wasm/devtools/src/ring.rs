//! A log that lets its oldest entries go, and counts them.

use std::collections::VecDeque;
use tabwire_protocol::commands::logs::Excerpt;
use tabwire_protocol::{Code, Error, Result};

pub trait Entry {
    /// Rises from each entry to the next.
    fn id(&self) -> u32;
    /// About how many bytes it holds.
    fn weight(&self) -> usize;
}

pub struct Ring<T> {
    entries: VecDeque<(T, usize)>,
    bytes: usize,
    most: usize,
    most_bytes: usize,
    dropped: usize,
    last_dropped: u32,
}

impl<T: Entry> Ring<T> {
    pub fn new(most: usize, most_bytes: usize) -> Self {
        Self { entries: VecDeque::new(), bytes: 0, most, most_bytes, dropped: 0, last_dropped: 0 }
    }

    pub fn push(&mut self, entry: T) {
        let weight = entry.weight();
        self.bytes += weight;
        self.entries.push_back((entry, weight));
        self.trim();
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |(entry, _)| entry.id()).ok()
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        Some(&self.entries[self.index_of(id)?].0)
    }

    /// Changes an entry, if it is still here.
    pub fn change(&mut self, id: u32, change: impl FnOnce(&mut T)) {
        let Some(index) = self.index_of(id) else { return };
        let (entry, weight) = &mut self.entries[index];
        change(entry);
        self.bytes -= *weight;
        *weight = entry.weight();
        self.bytes += *weight;
        self.trim();
    }

    fn trim(&mut self) {
        while (self.entries.len() > self.most || self.bytes > self.most_bytes)
            && let Some((entry, weight)) = self.entries.pop_front()
        {
            self.bytes -= weight;
            (self.dropped, self.last_dropped) = (self.dropped + 1, entry.id());
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.entries.iter().map(|(entry, _)| entry)
    }

    /// How many have been dropped in all, or none if they all came before `since`.
    pub fn dropped_after(&self, since: u32) -> usize {
        if self.last_dropped > since { self.dropped } else { 0 }
    }

    pub fn clear(&mut self) -> usize {
        std::mem::replace(self, Self::new(self.most, self.most_bytes)).entries.len()
    }
}

/// The id after which to list. One that was never given would hide all that is to come.
pub fn since(asked: Option<u32>, last_id: u32) -> Result<u32> {
    let since = asked.unwrap_or(0);
    if since <= last_id {
        return Ok(since);
    }
    let hint = "Leave out --since. Each tab has its own ids, and a restart begins them again.";
    Err(Error::new(Code::Usage, format!("this log's last id is {last_id}, not {since}"), hint))
}

/// The end of `matching`, and how many came before it.
pub fn tail<T>(mut matching: Vec<T>, excerpt: &Excerpt) -> (Vec<T>, usize) {
    let earlier = matching.len().saturating_sub(excerpt.tail as usize);
    (matching.split_off(earlier), earlier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    impl Entry for (u32, usize) {
        fn id(&self) -> u32 {
            self.0
        }

        fn weight(&self) -> usize {
            self.1
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn stays_in_bounds_and_accounts_for_all(steps in prop::collection::vec((0..60usize, 0..60usize), 0..40)) {
            let mut ring = Ring::new(5, 100);
            for (id, (weight, grown)) in (1..).zip(&steps) {
                ring.push((id, *weight));
                ring.change(id - 1, |entry| entry.1 = *grown);
                prop_assert!(ring.iter().len() <= 5 && ring.iter().map(Entry::weight).sum::<usize>() <= 100);
                prop_assert_eq!(ring.iter().len() + ring.dropped_after(0), id as usize);
                prop_assert_eq!(ring.dropped_after(id), 0);
            }
        }
    }
}
