//! Joins the looks at a list that scrolls. A row is known by where it is, not by what it says:
//! rows may be alike, and a virtual list shows different rows in the same elements.

use super::book::fingerprint;
use crate::rows::Row;
use std::collections::{HashMap, HashSet};
use tabwire_protocol::commands::harvesting::Place;

/// How many rows at the start of a look are held against those already read.
const COMPARED: usize = 6;

/// What happened between two looks, in pixels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Step {
    pub moved: f64,
    /// How far the pane scrolled by itself, as it does to keep rows still when those above change.
    pub drift: f64,
    pub screen_top: f64,
}

#[derive(Default)]
pub struct Stitcher {
    /// Rows that stay put on screen, such as a sticky one.
    pinned: Vec<Row>,
    seen_pinned: HashSet<((u32, u32), u64)>,
    /// From the top down, with places as they were at the first look.
    placed: Vec<(Place, Row)>,
    /// How far the list has shifted in its pane since then.
    offset: f64,
    has_lost_track: bool,
}

impl Stitcher {
    pub fn count(&self) -> usize {
        self.pinned.len() + self.placed.len()
    }

    pub fn has_lost_track(&self) -> bool {
        self.has_lost_track
    }

    pub fn into_rows(self) -> Vec<Row> {
        self.pinned.into_iter().chain(self.placed.into_iter().map(|(_, row)| row)).collect()
    }

    /// Blank rows are left out, since they are what lists pad themselves with.
    pub fn add(&mut self, rows: Vec<Row>, step: Step) {
        let mut new = Vec::new();
        for row in rows.into_iter().filter(|row| !row.is_blank()) {
            match row.place {
                Some(place) => new.push((place, row)),
                None => {
                    if self.seen_pinned.insert((row.id, fingerprint(std::slice::from_ref(&row)))) {
                        self.pinned.push(row);
                    }
                }
            }
        }
        sort(&mut new);
        let found = self.offset_of(&new, step.drift);
        self.offset = found.unwrap_or(self.offset + step.drift);
        new.iter_mut().for_each(|(place, _)| place.top -= self.offset);
        let Some((first, _)) = new.first() else { return };

        let start = self
            .placed
            .partition_point(|(old, _)| old.top < first.top - step.moved.abs() - first.height);
        let mut tail = self.placed.split_off(start);
        if found.is_some() {
            let by_id: HashMap<_, _> = new.iter().map(|pair| (pair.1.id, pair)).collect();
            // An element that is used again for a row just like its last moves as far as we did.
            let has_moved = |old: &Place, row: &Row| {
                by_id.get(&row.id).is_some_and(|(place, now)| {
                    is_alike(row, now) && (place.top - old.top).abs() < step.moved / 2.0
                })
            };
            // What is on screen or below it is in this look, or will be in a later one.
            let is_behind = |old: &Place| old.top + self.offset < step.screen_top;
            tail.retain(|(old, row)| {
                is_behind(old) && at(&new, *old).is_none() && !has_moved(old, row)
            });
        } else if let Some((last, _)) = tail.last().or(self.placed.last()) {
            let follows_on = (0.5..2.0).contains(&((first.top - last.top) / last.height));
            self.has_lost_track |= !follows_on;
        }
        tail.append(&mut new);
        if found.is_some() {
            sort(&mut tail);
        }
        self.placed.append(&mut tail);
    }

    /// The likeliest shift under which the first of `new` lie on rows already read that are alike.
    fn offset_of(&self, new: &[(Place, Row)], drift: f64) -> Option<f64> {
        let fits = |offset: f64, is_alike: fn(&Row, &Row) -> bool| {
            let pairs = new.iter().filter_map(|(place, row)| {
                Some(is_alike(at(&self.placed, Place { top: place.top - offset, ..*place })?, row))
            });
            let verdicts: Vec<_> = pairs.take(COMPARED).collect();
            verdicts.iter().filter(|is_alike| **is_alike).count() * 2 > verdicts.len()
        };
        let expected = [self.offset + drift, self.offset];
        let recent = &self.placed[self.placed.len().saturating_sub(2 * new.len() + 200)..];
        let mut suggested = Vec::new();
        for (place, row) in new.iter().take(COMPARED) {
            let twins = recent.iter().filter(|(_, old)| is_alike(old, row));
            suggested.extend(twins.map(|(old, _)| place.top - old.top));
        }
        suggested.sort_by(|a, b| (a - expected[0]).abs().total_cmp(&(b - expected[0]).abs()));
        let mut offsets = expected.into_iter().chain(suggested.into_iter().take(4 * COMPARED));
        let exact = offsets.find(|offset| fits(*offset, is_alike));
        exact.or_else(|| expected.into_iter().find(|offset| fits(*offset, is_akin)))
    }
}

fn sort(rows: &mut [(Place, Row)]) {
    rows.sort_by(|(a, _), (b, _)| {
        a.top.round().total_cmp(&b.top.round()).then(a.left.total_cmp(&b.left))
    });
}

/// The row that is at `place`, give or take half its height.
fn at(rows: &[(Place, Row)], place: Place) -> Option<&Row> {
    let from = rows.partition_point(|(other, _)| other.top < place.top - place.height / 2.0 - 1.0);
    let mut near =
        rows[from..].iter().take_while(|(o, _)| o.top <= place.top + place.height / 2.0 + 1.0);
    let is_there = |other: &Place| {
        (other.top - place.top).abs() <= other.height.min(place.height) / 2.0
            && (other.left - place.left).abs() < 2.0
    };
    near.find(|(other, _)| is_there(other)).map(|(_, row)| row)
}

fn is_alike(a: &Row, b: &Row) -> bool {
    a.texts().eq(b.texts())
}

/// As a row is to itself when a price or a time in it has changed.
fn is_akin(a: &Row, b: &Row) -> bool {
    let kept = a.texts().zip(b.texts()).filter(|(a, b)| a == b && !a.is_empty());
    kept.count() * 2 >= a.cells.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use tabwire_protocol::commands::harvesting::Cell;

    const HEIGHT: f64 = 30.0;

    fn row(number: usize, text: char, top: f64) -> Row {
        Row {
            id: (0, number as u32),
            place: Some(Place { top, left: 0.0, height: HEIGHT }),
            cells: vec![Cell { texts: vec![text.into()], ..Cell::default() }],
            ..Row::default()
        }
    }

    fn letters(stitcher: Stitcher) -> String {
        stitcher.into_rows().iter().flat_map(Row::texts).flatten().cloned().collect()
    }

    #[derive(Debug, Clone, Copy)]
    enum List {
        Grows,
        /// Takes its first rows away, so that all the others move up.
        DropsItsStart,
        MakesNewElements,
        RotatesItsElements,
        RefillsItsElements,
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_row_is_lost_or_repeated_however_alike_they_are(
            texts in "a{1,60}|[ab]{1,60}|(abc){1,20}|[a-z]{1,60}",
            list in prop::sample::select(&[List::Grows, List::DropsItsStart, List::MakesNewElements,
                List::RotatesItsElements, List::RefillsItsElements]),
            window in 4..12_usize,
            steps in prop::collection::vec(0..100_usize, 60),
        ) {
            let (texts, mut stitcher, mut first, mut moved) = (texts.as_bytes(), Stitcher::default(), 0, 0);
            for (look, step) in steps.into_iter().enumerate() {
                let (from, end) = (if let List::Grows = list { 0 } else { first }, texts.len().min(first + window));
                let dropped = if let List::DropsItsStart = list { first } else { 0 };
                let shown = (from..end).map(|index| {
                    let number = match list {
                        List::Grows | List::DropsItsStart => index,
                        List::MakesNewElements => look * 100 + index,
                        List::RotatesItsElements => index % window,
                        List::RefillsItsElements => index - first,
                    };
                    row(number, texts[index].into(), (index - dropped) as f64 * HEIGHT)
                });
                let pixels = moved as f64 * HEIGHT;
                let drift = if dropped > 0 { -pixels } else { 0.0 };
                let screen_top = (first - dropped) as f64 * HEIGHT;
                stitcher.add(shown.collect(), Step { moved: pixels, drift, screen_top });
                moved = (1 + step % (window - 1)).min(texts.len() - end);
                first += moved;
            }
            prop_assert!(!stitcher.has_lost_track());
            prop_assert_eq!(letters(stitcher).into_bytes(), texts);
        }
    }

    fn after(looks: &[(&str, f64)]) -> (bool, String) {
        let mut stitcher = Stitcher::default();
        for (look, (texts, top)) in looks.iter().enumerate() {
            let place = |(index, text)| row(look * 9 + index, text, top + index as f64 * HEIGHT);
            let step = Step { moved: 60.0, drift: 0.0, screen_top: *top };
            stitcher.add(texts.chars().enumerate().map(place).collect(), step);
        }
        (stitcher.has_lost_track(), letters(stitcher))
    }

    #[test]
    fn a_shift_is_followed_and_a_jump_is_owned_up_to() {
        assert_eq!(after(&[("abcd", 0.0), ("cdef", 137.0)]), (false, "abcdef".into()));
        assert_eq!(after(&[("abcd?", 0.0), ("cdef", 60.0)]), (false, "abcdef".into()));
        assert_eq!(after(&[("abcd", 0.0), ("wxyz", 600.0)]), (true, "abcdwxyz".into()));
        assert_eq!(after(&[("abcd", 0.0), ("wxyz", 0.0)]), (true, "abcdwxyz".into()));
    }
}
