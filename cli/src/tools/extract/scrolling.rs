//! `--scroll`: goes down a list, and waits for it at each step.

use super::stitching::{Step, Stitcher};
use super::{Reader, Stop, book, waiting};
use crate::client::Client;
use crate::rows::{Look, Row};
use std::time::{Duration, Instant};
use tabwire_protocol::Result;
use tabwire_protocol::commands::harvesting::{Pane, PaneId, Place, Scrolling};

const TO_THE_TOP: f64 = -1e9;
/// How much of the last screen stays, so that two looks share some rows.
const OVERLAP: f64 = 0.2;
/// How long a list that asks the network for nothing has to draw a screen, and to add to its end.
const DRAWING: Duration = Duration::from_millis(700);
const GROWING: Duration = Duration::from_secs(2);
const SCROLLING: Duration = Duration::from_secs(120);

pub fn collect(client: &mut Client, reader: &Reader<'_>) -> Result<(Look, Option<Stop>)> {
    let (whole, stitcher) = Default::default();
    let mut walk = Walk { client, reader, whole, stitcher, waited_for: None };
    let first = walk.step(None, TO_THE_TOP, None)?.0;
    let stop = walk.go_down(first).err();
    let Walk { whole, stitcher, .. } = walk;
    let why = "the list jumped as it scrolled, so rows may be missing or repeated";
    let stop = stop.or_else(|| stitcher.has_lost_track().then(|| Stop::failure(why)));
    Ok((Look { rows: stitcher.into_rows(), ..whole }, stop))
}

struct Walk<'a> {
    client: &'a mut Client,
    reader: &'a Reader<'a>,
    whole: Look,
    stitcher: Stitcher,
    /// What the last wait was in vain for. It is not waited for again while it lasts.
    waited_for: Option<Lack>,
}

/// Why a screen may not be finished.
#[derive(Clone, Copy, PartialEq)]
enum Lack {
    /// Rows do not fill it, which is also so before a list's start and after its end.
    Rows,
    /// Some rows look like placeholders, which real ones may too.
    Content,
}

impl Walk<'_> {
    fn go_down(&mut self, mut look: Look) -> Result<(), Stop> {
        let give_up = Instant::now() + waiting::patience(self.client, SCROLLING);
        let (mut step, mut is_at_end) = (Step::default(), false);
        self.whole.url = look.url.clone();
        loop {
            let pane = look.pane.ok_or_else(|| Stop::failure("the list left the page"))?;
            let (distance, reach) = (distance(&look.rows, pane), reach(&look.rows));
            book::adopt(&mut self.whole, &mut look);
            let had = self.stitcher.count();
            self.stitcher.add(look.rows, Step { screen_top: pane.top, ..step });
            self.reader.stop_at(self.stitcher.count()).map_or(Ok(()), Err)?;
            if is_at_end && self.stitcher.count() <= had {
                let why = "the page is still loading at the list's end; try a longer --timeout";
                return if look.is_loading { Err(Stop::failure(why)) } else { Ok(()) };
            }
            if Instant::now() > give_up {
                return Err(Stop::failure("the list goes on; give --limit or a longer --timeout"));
            }
            let moved;
            (look, moved) = self.step(Some(pane.id), distance, Some(reach))?;
            let drift = look.pane.map_or(0.0, |now| now.top - pane.top - moved);
            (step, is_at_end) = (Step { moved, drift, ..step }, moved < distance - 1.0);
        }
    }

    /// Scrolls, and gives the look that shows the result and how far the pane moved.
    fn step(
        &mut self,
        pane: Option<PaneId>,
        pixels: f64,
        reached: Option<f64>,
    ) -> Result<(Look, f64)> {
        let plan = self.reader.plan;
        let look = plan.look(self.client, Some(Scrolling { pane, pixels }), None)?;
        let Some(Pane { id, moved, .. }) = look.pane else { return Ok((look, 0.0)) };
        let (still, since) = (Scrolling { pane: Some(id), pixels: 0.0 }, look.moment);
        let again = |client: &mut Client| plan.look(client, Some(still), Some(since));
        let look = match reached.filter(|_| moved < pixels - 1.0) {
            Some(reached) => {
                let mut latest = None;
                // A list that drops its first rows as it grows may reach no further than before.
                let has_grown = |_: &mut Client, look: &Look| {
                    let last = look.rows.last().map(|row| row.id);
                    let has_new_end = latest.replace(last).is_some_and(|earlier| earlier != last);
                    Ok(has_new_end || reach(&look.rows) > reached + 1.0)
                };
                waiting::until(self.client, look, GROWING, again, has_grown)?
            }
            // The rows of where the list was before may look finished.
            None if pane.is_none() && moved != 0.0 => {
                waiting::until(self.client, look, DRAWING, again, |_, _| Ok(false))?
            }
            None => {
                let waited_for = self.waited_for;
                let is_ready = |_: &mut Client, look: &Look| {
                    Ok(lack(look).is_none_or(|lack| Some(lack) == waited_for))
                };
                let look = waiting::until(self.client, look, DRAWING, again, is_ready)?;
                self.waited_for = lack(&look);
                look
            }
        };
        Ok((look, moved))
    }
}

/// The rows that move with the pane, from the top down.
fn placed(rows: &[Row]) -> Vec<(Place, &Row)> {
    let mut placed: Vec<_> = rows.iter().filter_map(|row| Some((row.place?, row))).collect();
    placed.sort_by(|a, b| a.0.top.total_cmp(&b.0.top));
    placed
}

/// Where the rows end.
fn reach(rows: &[Row]) -> f64 {
    let places = rows.iter().filter(|row| !row.is_blank()).filter_map(|row| row.place);
    places.map(|place| place.top + place.height).fold(f64::MIN, f64::max)
}

/// A placeholder, or a row whose picture is not loaded until it is seen.
fn is_unfinished(row: &Row) -> bool {
    row.is_blank() || row.texts().flatten().any(|text| text.starts_with("data:"))
}

fn lack(look: &Look) -> Option<Lack> {
    let pane = look.pane?;
    let (top, bottom) = (pane.top + 1.0, pane.top + pane.height - 1.0);
    let mut shown = placed(&look.rows);
    shown.retain(|(at, _)| at.height > 1.0 && at.top + at.height > top && at.top < bottom);
    if reach(&look.rows) < bottom || shown.iter().all(|(_, row)| row.is_blank()) {
        return Some(Lack::Rows);
    }
    // Placeholders that say "Loading…" are all alike.
    let ends_alike = matches!(shown[..], [.., (_, a), (_, b)] if a.texts().eq(b.texts()));
    (ends_alike || shown.iter().any(|(_, row)| is_unfinished(row))).then_some(Lack::Content)
}

/// Most of a screen, or further where the rows below are already there to be read.
fn distance(rows: &[Row], pane: Pane) -> f64 {
    let mut below = placed(rows);
    below.retain(|(place, _)| place.top > pane.top + pane.height);
    let (mut last, mut before) = (pane.top + pane.height, None::<&Row>);
    for (place, row) in below {
        let is_twin = before.replace(row).is_some_and(|before| before.texts().eq(row.texts()));
        if is_twin || is_unfinished(row) || place.top - last > pane.height {
            break;
        }
        last = place.top;
    }
    (last - pane.top - pane.height * OVERLAP).max(2.0).round()
}
