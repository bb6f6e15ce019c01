//! The first sight of a page: its messages, and then what is on screen.

use crate::budget::{Selection, is_in_dialog, is_urgent};
use crate::geometry::Place;
use crate::outline::{Kind, Outline, Style};
use crate::print::{Viewer, indent};
use crate::snapshot::leave_out_veiled;
use crate::{Role, Tree};
use std::fmt::Write;
use std::ops::Range;

/// A menu or a gap shorter than this costs no more than the line that would stand for it.
const SHORTEST_FOLD: usize = 4;
/// What the line of a folded menu may take.
const FOLD_COST: usize = 96;
/// Each menu is compared with this many of the last page's.
const MOST_MENUS_KEPT: usize = 32;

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
    let lines = &outline.lines;
    let start = out.len();
    let leads = lead_with_messages(&outline, budget / 3, viewer, out);
    let menus = menus(&outline);
    let before = before.filter(|_| !menus.is_empty()).map(Outline::usable);
    let seen: Vec<_> = before
        .iter()
        .flat_map(|before| self::menus(before).into_iter().map(|menu| words(before, menu)))
        .take(MOST_MENUS_KEPT)
        .collect();
    let mut is_in_menu = vec![false; lines.len()];
    let mut is_folded = is_in_menu.clone();
    let mut is_news = is_in_menu.clone();
    let mut news_cost = 0;
    for menu in &menus {
        is_in_menu[menu.clone()].fill(true);
        let Some(news) = news_in(&outline, menu.clone(), &seen) else { continue };
        let cost: usize = news.iter().map(|&at| outline.cost(&lines[at], 1, viewer.refs)).sum();
        if news_cost + cost <= budget / 8 {
            news_cost += cost;
            is_folded[menu.clone()].fill(true);
            news.into_iter().for_each(|at| is_news[at] = true);
        }
    }

    let reserved = out.len() - start + remarks.len() + news_cost + menus.len().min(6) * FOLD_COST;
    let (budget, refs) = (budget.saturating_sub(reserved), &*viewer.refs);
    let wanted = || {
        (0..lines.len()).filter(|&at| {
            !leads[at]
                && !is_folded[at]
                && (lines[at].kind != Kind::Container || lines[at].value_at.is_some())
        })
    };
    let mut selection = Selection::none(&outline);
    // A small page is given whole, which saves asking for the rest.
    if !selection.take(wanted(), refs, budget) {
        let on_screen = || {
            wanted().filter(|&at| {
                lines[at].place == Place::OnScreen
                    && (lines[at].kind != Kind::Options || lines[at].ordinal == 0)
            })
        };
        selection = Selection::none(&outline);
        selection.take(on_screen().filter(|&at| is_in_dialog(&outline, at)), refs, budget);
        selection.take(on_screen().filter(|&at| !is_in_menu[at]), refs, budget);
        selection.take(on_screen(), refs, budget);
        let left_out: Vec<_> = wanted().filter(|&at| !selection.picked[at]).collect();
        let short_gaps =
            left_out.chunk_by(|a, b| a + 1 == *b).filter(|gap| gap.len() < SHORTEST_FOLD);
        selection.take(short_gaps.flatten().copied().filter(|&at| !is_in_menu[at]), refs, budget);
    }

    let folds = menus.iter().filter(|menu| {
        !selection.picked[menu.start]
            && (is_folded[menu.start] || lines[menu.start].place == Place::OnScreen)
    });
    let mut folds = folds.take(6).peekable();
    let mut at = 0;
    while at < lines.len() {
        let next_fold = folds.peek().map_or(lines.len(), |menu| menu.start);
        if selection.picked[at] {
            at = selection.print_from(at, viewer, out);
        } else if let Some(menu) = folds.next_if(|menu| menu.start == at) {
            let reference = viewer.show(outline.node(&lines[at]));
            let depth = outline.holders(at).filter(|&outer| selection.picked[outer]).count();
            indent(out, depth);
            out.push_str("- ");
            outline.print(&lines[at], viewer, out);
            let why = if is_folded[at] { "as before" } else { "folded" };
            let news: Vec<_> = menu.clone().filter(|&line| is_news[line]).collect();
            let folded = menu.len() - 1 - news.len();
            _ = writeln!(out, " ({folded} lines {why}: snapshot -s @{reference})");
            for line in news.into_iter().filter(|&line| !leads[line]) {
                outline.print_at(&lines[line], depth + 1, "- ", viewer, out);
            }
            at = menu.end;
        } else {
            let end = (at..next_fold).find(|&next| selection.picked[next]).unwrap_or(next_fold);
            if (at..end).any(|line| !leads[line] && lines[line].kind != Kind::Container) {
                selection.print_gap(at..end, "snapshot", out);
            }
            at = end;
        }
    }
    out.push_str(&remarks);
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

/// The lines of each outermost banner, navigation, sidebar and footer.
fn menus(outline: &Outline) -> Vec<Range<usize>> {
    let (lines, depths) = (&outline.lines, outline.depths());
    let mut menus = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        if lines[at].kind == Kind::Container && outline.node(&lines[at]).role().is_furniture() {
            let end = (at + 1..lines.len())
                .find(|&next| depths[next] <= depths[at])
                .unwrap_or(lines.len());
            menus.extend((end - at >= SHORTEST_FOLD).then_some(at..end));
            at = end;
        } else {
            at += 1;
        }
    }
    menus
}

/// The lines in which a menu differs from one that was seen, if they are few: a banner often has a
/// trail or a count that changes with every page.
fn news_in(outline: &Outline, menu: Range<usize>, seen: &[Vec<String>]) -> Option<Vec<usize>> {
    let now = words(outline, menu.clone());
    let differences = |old: &Vec<String>| -> Vec<_> {
        menu.clone().filter(|at| old[at - menu.start] != now[at - menu.start]).collect()
    };
    let alike = seen.iter().filter(|old| old.len() == now.len() && old[0] == now[0]);
    alike.map(differences).min_by_key(Vec::len).filter(|news| news.len() * 5 <= now.len())
}

/// A menu's lines, less the mark on the current page's link, which moves with every page.
fn words(outline: &Outline, menu: Range<usize>) -> Vec<String> {
    outline.lines[menu].iter().map(|line| outline.text(line).replace(" [current]", "")).collect()
}
