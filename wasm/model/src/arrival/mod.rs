//! The first sight of a page: its messages, and then what is on screen.

mod menus;

use crate::budget::{Selection, is_in_dialog, is_urgent};
use crate::geometry::Place;
use crate::outline::{Kind, Line, Outline, Style};
use crate::print::{Viewer, indent};
use crate::snapshot::leave_out_veiled;
use crate::{Role, States, Tree};
use menus::{FOLD_COST, Seen};
use std::fmt::Write;
use std::ops::Range;
use tabwire_protocol::text::count;

/// A gap shorter than this costs no more than the line that would stand for it.
const SHORTEST_GAP: usize = 4;
const MOST_FOLDS: usize = 6;
/// How many of a page's first lines may be links that skip its menus.
const MOST_SKIP_LINKS: usize = 4;

/// What becomes of each line of a page.
struct Arrival<'o> {
    outline: &'o Outline<'o>,
    menus: Vec<Range<usize>>,
    /// It has been printed already, or is of no use.
    is_done: Vec<bool>,
    is_in_menu: Vec<bool>,
    /// It is in a menu that the last page had.
    is_folded: Vec<bool>,
    /// It is in such a menu, and was not there then.
    is_news: Vec<bool>,
}

/// Writes about `budget` bytes on `tree`. Menus that `before` had too are folded.
pub(crate) fn describe(
    tree: &Tree,
    before: Option<&Tree>,
    budget: usize,
    viewer: &mut Viewer,
    out: &mut String,
) {
    let mut outline = Outline::of(tree, None, Style::default());
    let mut remarks = String::new();
    leave_out_veiled(&mut outline, &mut remarks);
    let start = out.len();
    let mut arrival = Arrival::at(&outline, lead_with_messages(&outline, budget / 3, viewer, out));
    let before = before.filter(|_| !arrival.menus.is_empty()).map(Outline::usable);
    let seen = before.map_or_default(|before| Seen::on(&before));
    let folds = arrival.fold(&seen, budget / 8, viewer);
    let left = budget.saturating_sub(out.len() - start + remarks.len() + folds);
    arrival.print(&arrival.choose(left, viewer), viewer, out);
    out.push_str(&remarks);
}

impl<'o> Arrival<'o> {
    fn at(outline: &'o Outline, mut is_done: Vec<bool>) -> Self {
        for (line, is_done) in outline.lines.iter().zip(&mut is_done).take(MOST_SKIP_LINKS) {
            *is_done |= is_skip_link(outline, line);
        }
        let [mut is_in_menu, is_folded, is_news] = [(); 3].map(|()| vec![false; is_done.len()]);
        let menus = menus::of(outline);
        menus.iter().for_each(|menu| is_in_menu[menu.clone()].fill(true));
        Self { outline, menus, is_done, is_in_menu, is_folded, is_news }
    }

    /// Folds the menus that were `seen`, while their news fits in `budget`. Says what they will take.
    fn fold(&mut self, seen: &Seen, budget: usize, viewer: &Viewer) -> usize {
        let outline = self.outline;
        let mut spent = 0;
        for menu in &self.menus {
            let Some(news) = seen.news_in(outline, menu.clone()) else { continue };
            let cost: usize =
                news.iter().map(|&at| outline.cost(&outline.lines[at], 1, viewer.refs)).sum();
            if spent + cost <= budget {
                spent += cost;
                self.is_folded[menu.clone()].fill(true);
                news.into_iter().for_each(|at| self.is_news[at] = true);
            }
        }
        spent + self.menus.len().min(MOST_FOLDS) * FOLD_COST
    }

    fn choose(&self, budget: usize, Viewer { refs, .. }: &Viewer) -> Selection<'o> {
        let (outline, lines) = (self.outline, &self.outline.lines);
        let wanted = || {
            (0..lines.len()).filter(|&at| {
                !self.is_done[at]
                    && !self.is_folded[at]
                    && (lines[at].kind != Kind::Container || lines[at].value_at.is_some())
            })
        };
        let mut selection = Selection::none(outline);
        // A small page is given whole, which saves asking for the rest.
        if selection.take(wanted(), refs, budget) {
            return selection;
        }
        let on_screen = || {
            wanted().filter(|&at| lines[at].place == Place::OnScreen && !lines[at].is_late_option())
        };
        let is_content = |at: &usize| !self.is_in_menu[*at];
        selection = Selection::none(outline);
        selection.take(on_screen().filter(|&at| is_in_dialog(outline, at)), refs, budget);
        selection.take(on_screen().filter(is_content), refs, budget);
        // A form that begins on screen is no use without its button.
        let sends = |at: &usize| lines[*at].states.contains(States::SUBMITS);
        let is_field = |at: &usize| outline.node(&lines[*at]).role().is_field();
        if let Some(field) = on_screen().filter(is_content).rfind(is_field) {
            let below = wanted().filter(|&at| at > field).filter(is_content);
            selection.take(below.filter(sends).take(1), refs, budget);
        }
        selection.take(on_screen(), refs, budget);
        let left_out: Vec<_> = wanted().filter(|&at| !selection.picked[at]).collect();
        let short_gaps =
            left_out.chunk_by(|a, b| a + 1 == *b).filter(|gap| gap.len() < SHORTEST_GAP);
        selection.take(short_gaps.flatten().copied().filter(is_content), refs, budget);
        selection
    }

    fn print(&self, selection: &Selection, viewer: &mut Viewer, out: &mut String) {
        let lines = &self.outline.lines;
        let folds = self.menus.iter().filter(|menu| {
            !selection.picked[menu.start]
                && (self.is_folded[menu.start] || lines[menu.start].place == Place::OnScreen)
        });
        let mut folds = folds.take(MOST_FOLDS).peekable();
        let mut at = 0;
        while at < lines.len() {
            let next_fold = folds.peek().map_or(lines.len(), |menu| menu.start);
            if selection.picked[at] {
                at = selection.print_from(at, viewer, out);
            } else if let Some(menu) = folds.next_if(|menu| menu.start == at) {
                let depth = self.outline.holders(at).filter(|&it| selection.picked[it]).count();
                self.print_fold(menu.clone(), depth, viewer, out);
                at = menu.end;
            } else {
                let end = (at..next_fold).find(|&next| selection.picked[next]).unwrap_or(next_fold);
                if (at..end).any(|line| !self.is_done[line] && lines[line].kind != Kind::Container)
                {
                    selection.print_gap(at..end, "snapshot", out);
                }
                at = end;
            }
        }
    }

    fn print_fold(&self, menu: Range<usize>, depth: usize, viewer: &mut Viewer, out: &mut String) {
        let (outline, head) = (self.outline, &self.outline.lines[menu.start]);
        let reference = viewer.show(outline.node(head));
        indent(out, depth);
        out.push_str("- ");
        outline.print_head(head, viewer, out);
        let why = if self.is_folded[menu.start] { "as before" } else { "folded" };
        let news: Vec<_> = menu.clone().filter(|&line| self.is_news[line]).collect();
        let folded = count(menu.len() - news.len() - usize::from(head.value_at.is_none()), "line");
        _ = writeln!(out, " ({folded} {why}: snapshot -s @{reference})");
        for line in news.into_iter().filter(|&line| !self.is_done[line]) {
            outline.print_at(&outline.lines[line], depth + 1, "- ", viewer, out);
        }
    }
}

/// Prints alerts, status messages and invalid fields, wherever they are, and says which they were.
fn lead_with_messages(
    outline: &Outline,
    budget: usize,
    viewer: &mut Viewer,
    out: &mut String,
) -> Vec<bool> {
    let mut leads = vec![false; outline.lines.len()];
    let limit = out.len() + budget;
    let is_alert = |at: &usize| matches!(outline.node(&outline.lines[*at]).role(), Role::Alert);
    let urgent = (0..leads.len()).filter(|&at| is_urgent(&outline.lines[at]));
    let (alerts, others): (Vec<_>, Vec<_>) = urgent.partition(|&at| {
        std::iter::once(at).chain(outline.holders(at)).any(|line| is_alert(&line))
    });
    for at in alerts.into_iter().chain(others) {
        let depth = outline.holders(at).filter(|&outer| leads[outer]).count();
        if out.len() + outline.cost(&outline.lines[at], depth, viewer.refs) > limit {
            break;
        }
        outline.print_at(&outline.lines[at], depth, "- ", viewer, out);
        leads[at] = true;
    }
    leads
}

/// Whether the line is the link that lets a keyboard pass over the menus.
fn is_skip_link(outline: &Outline, line: &Line) -> bool {
    let node = outline.node(line);
    let says_so = || ["Skip ", "skip ", "Jump to "].iter().any(|it| node.name().starts_with(it));
    line.kind == Kind::Thing
        && node.role() == Role::Link
        && line.place != Place::OnScreen
        && says_so()
}
