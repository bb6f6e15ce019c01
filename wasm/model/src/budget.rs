//! Chooses the lines that fit in a number of bytes, and says what was left out.

use crate::geometry::Place;
use crate::outline::{Kind, Line, Outline};
use crate::print::{Viewer, indent};
use crate::{Refs, Role, States};
use std::fmt::Write;

/// Items of a list past this many are the first to go.
const LIST_HEAD: u32 = 12;
/// What the line that marks a gap may take.
const GAP_COST: usize = 64;
/// Fewer links or options in a row than this keep a line each.
const SHORTEST_RUN: usize = 3;
const PAGING_WORDS: [&str; 8] = ["next", "prev", "older", "newer", "more", "page", "»", "›"];

/// Lines picked from an outline, each with the lines that hold it.
pub(crate) struct Selection<'o> {
    outline: &'o Outline<'o>,
    depths: Vec<usize>,
    pub picked: Vec<bool>,
    spent: usize,
}

pub(crate) fn is_urgent(line: &Line) -> bool {
    line.states.intersects(States::MESSAGE | States::INVALID)
}

impl<'o> Selection<'o> {
    pub fn none(outline: &'o Outline) -> Self {
        Self {
            outline,
            depths: outline.depths(),
            picked: vec![false; outline.lines.len()],
            spent: GAP_COST,
        }
    }

    pub fn all(outline: &'o Outline) -> Self {
        Self { picked: vec![true; outline.lines.len()], ..Self::none(outline) }
    }

    /// Everything, if that fits.
    pub fn whole(outline: &'o Outline, refs: &Refs, budget: usize) -> Option<Self> {
        let whole = Self::all(outline);
        let mut costs = outline
            .lines
            .iter()
            .zip(&whole.depths)
            .map(|(line, &depth)| outline.cost(line, depth, refs));
        costs.try_fold(0, |spent, cost| Some(spent + cost).filter(|&spent| spent <= budget))?;
        Some(whole)
    }

    /// The lines from `first` on, as far as they fit.
    pub fn reading_on(outline: &'o Outline, refs: &Refs, budget: usize, first: usize) -> Self {
        let mut selection = Self::none(outline);
        selection.take(first..outline.lines.len(), refs, budget);
        selection.insist_on(first, refs);
        selection
    }

    /// What is on screen and what follows it. Long lists are shortened before anything is dropped
    /// that a task would need: messages, fields, buttons and paging.
    pub fn around_screen(outline: &'o Outline, refs: &Refs, budget: usize) -> Self {
        let lines = &outline.lines;
        let those = |test: fn(&Outline, &Line) -> bool| {
            (0..lines.len()).filter(move |&at| test(outline, &lines[at]))
        };
        let is_head = |at: &usize| lines[*at].ordinal < LIST_HEAD;
        let on_screen = || those(|_, line| line.place == Place::OnScreen && !line.is_late_option());
        let start = screen_start(outline);
        let mut selection = Self::none(outline);
        selection.take(those(|_, line| is_urgent(line)), refs, budget / 4);
        selection.take(on_screen().filter(|&at| is_in_dialog(outline, at)), refs, budget / 2);
        selection.take(on_screen(), refs, budget / 4 * 3);
        let (earlier, later): (Vec<_>, Vec<_>) =
            those(is_needed).filter(is_head).partition(|&at| at < start);
        let share = (selection.spent + budget / 4).min(budget);
        selection.take(
            those(|outline, line| line.ordinal < LIST_HEAD && finishes_task(outline, line)),
            refs,
            share,
        );
        selection.take(later.into_iter().chain(earlier.into_iter().rev()), refs, share);
        selection.take(on_screen(), refs, budget);
        let _ = selection.take((start..lines.len()).filter(is_head), refs, budget)
            && selection.take((0..start).rev().filter(is_head), refs, budget)
            && selection.take(start..lines.len(), refs, budget)
            && selection.take((0..start).rev(), refs, budget);
        selection.insist_on(start, refs);
        selection
    }

    /// Picks lines in this order until one does not fit. Returns whether they all did.
    pub fn take(
        &mut self,
        order: impl IntoIterator<Item = usize>,
        refs: &Refs,
        budget: usize,
    ) -> bool {
        order.into_iter().all(|at| self.pick(at, refs, budget))
    }

    /// A budget smaller than one line still gets one, so that reading on always moves on.
    fn insist_on(&mut self, at: usize, refs: &Refs) {
        if at < self.picked.len() && !self.picked.contains(&true) {
            self.pick(at, refs, usize::MAX);
        }
    }

    fn pick(&mut self, at: usize, refs: &Refs, budget: usize) -> bool {
        let outline = self.outline;
        let new: Vec<_> = std::iter::once(at)
            .chain(outline.holders(at))
            .take_while(|&line| !self.picked[line])
            .collect();
        let mut spent = self.spent;
        for &line in &new {
            let is_taken = |beside: Option<usize>| {
                beside.and_then(|beside| self.picked.get(beside)).is_none_or(|&picked| picked)
            };
            let neighbours =
                usize::from(is_taken(line.checked_sub(1))) + usize::from(is_taken(Some(line + 1)));
            // A line with no picked neighbour splits a gap in two, and one with both closes a gap.
            spent =
                (spent + outline.cost(&outline.lines[line], self.depths[line], refs) + GAP_COST)
                    .saturating_sub(neighbours * GAP_COST);
            self.picked[line] = true;
        }
        let fits = new.is_empty() || spent <= budget;
        if fits {
            self.spent = spent
        } else {
            new.iter().for_each(|&line| self.picked[line] = false)
        }
        fits
    }

    /// Prints the picked lines. `read_on` is the command to which `--from` is added.
    pub fn print(&self, viewer: &mut Viewer, read_on: &str, out: &mut String) {
        let lines = &self.outline.lines;
        let mut at = 0;
        while at < lines.len() {
            if self.picked[at] {
                at = self.print_from(at, viewer, out);
            } else {
                let end = (at..lines.len()).find(|&next| self.picked[next]).unwrap_or(lines.len());
                self.print_gap(at..end, read_on, out);
                at = end;
            }
        }
    }

    /// Prints the picked line `at`, with the rest of its run, and returns the next line to print.
    pub fn print_from(&self, at: usize, viewer: &mut Viewer, out: &mut String) -> usize {
        let (outline, depth) = (self.outline, self.depths[at]);
        let run_at = |line: usize| {
            let holds_more = self.depths.get(line + 1).is_some_and(|&next| next > depth);
            let is_beside = self.picked[line] && self.depths[line] == depth && !holds_more;
            is_beside.then(|| outline.run_of(&outline.lines[line])).flatten()
        };
        if let Some(run) = run_at(at) {
            let length =
                (at..outline.lines.len()).take_while(|&it| run_at(it) == Some(run)).count();
            if length >= SHORTEST_RUN {
                outline.print_run((run, &outline.lines[at..at + length]), depth, viewer, out);
                return at + length;
            }
        }
        outline.print_at(&outline.lines[at], depth, "- ", viewer, out);
        at + 1
    }

    pub fn print_gap(&self, gap: std::ops::Range<usize>, read_on: &str, out: &mut String) {
        let lines = &self.outline.lines[gap.clone()];
        let is_all = |kind| lines.iter().all(|line| line.kind == kind);
        let noun = if is_all(Kind::Row) { "row" } else { "line" };
        let what = tabwire_protocol::text::count(lines.len(), &format!("more {noun}"));
        let side = match (gap.start, gap.end == self.picked.len()) {
            _ if is_all(Kind::Options) => " of options",
            (0, false) => " above",
            (1.., true) => " below",
            _ => "",
        };
        indent(out, self.depths[gap.clone()].iter().copied().min().unwrap_or(0));
        _ = writeln!(out, "… {what}{side}: {read_on} --from {}", gap.start + 1);
    }
}

/// The line at which the screen begins. Fixed bars come earlier, and are not where the reader is.
fn screen_start(outline: &Outline) -> usize {
    let is_content = |line: &&Line| line.kind != Kind::Container;
    let lines = || outline.lines.iter().enumerate().filter(|(_, line)| is_content(line));
    let is_in_flow = |&(at, line): &(usize, &Line)| {
        line.place == Place::Above
            && !outline
                .holders(at)
                .take(32)
                .any(|outer| outline.node(&outline.lines[outer]).scroll().is_some())
    };
    let scrolled_past = lines().rfind(is_in_flow);
    let from = scrolled_past.map_or(0, |(at, _)| at);
    let on_screen = lines().find(|&(at, line)| at >= from && line.place == Place::OnScreen);
    on_screen.or(lines().find(|(_, line)| line.place == Place::OnScreen)).map_or(0, |(at, _)| at)
}

pub(crate) fn is_in_dialog(outline: &Outline, at: usize) -> bool {
    let mut lines = std::iter::once(at).chain(outline.holders(at)).take(32);
    lines.any(|line| outline.node(&outline.lines[line]).role().is_popup())
}

fn is_needed(outline: &Outline, line: &Line) -> bool {
    outline.targets(line).any(|target| {
        target.is_control() && target.role() != Role::Link && !target.role().is_cell()
    })
}

/// Whether the line has a submit button, or a way to the next page.
fn finishes_task(outline: &Outline, line: &Line) -> bool {
    let pages = |name: &str| {
        name.len() < 24 && PAGING_WORDS.iter().any(|word| name.to_lowercase().contains(word))
    };
    let is_in_pager = line.parent.is_some_and(|parent| {
        outline.node(&outline.lines[parent]).name().to_lowercase().contains("pagin")
    });
    let is_short = line.text.len() < 120;
    let is_numbers = line.kind != Kind::Row
        && outline.targets(line).filter(|target| target.name().parse::<u16>().is_ok()).count() > 1;
    line.states.contains(States::SUBMITS)
        || is_in_pager
        || is_short && (is_numbers || outline.targets(line).any(|target| pages(target.name())))
}
