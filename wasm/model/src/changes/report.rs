//! Writes a list of changes within a budget: the most telling first chosen, and all in page order.

use super::altered::{self, OLD_CHARS};
use super::{Change, Comparison};
use crate::budget::{is_in_dialog, is_urgent};
use crate::geometry::Place;
use crate::outline::{Kind, Line, Outline};
use crate::print::{Viewer, indent, one_line};
use crate::{Node, Role, States, text};
use std::fmt::Write;
use tabwire_protocol::text::{count, shorten};

/// Lines are folded when more than this many went together, or changed alike.
const LONGEST_RUN: usize = 3;
/// Enough of a name that the agent has been shown, to say where a change is.
const HOLDER_NAME_CHARS: usize = 32;
/// For each this many bytes of budget, one line is told in which only digits changed.
const BYTES_TO_A_TICK: usize = 600;
const CLOSING_COST: usize = 140;
const HOLDER_COST: usize = 40;

impl Change {
    pub(super) fn new_line(&self) -> Option<usize> {
        match *self {
            Self::Added(at)
            | Self::Altered(_, at)
            | Self::Moved(at)
            | Self::Recast(at)
            | Self::Surfaced(at) => Some(at),
            Self::Gone(..) => None,
        }
    }
}

pub(super) fn write(
    comparison: &Comparison,
    changes: &[Change],
    budget: usize,
    viewer: &mut Viewer,
    out: &mut String,
) {
    let new = &comparison.new;
    let (is_told, ticks) = choose(comparison, changes, budget, viewer);
    let is_added = |at: usize| comparison.pairing.old_of[at].is_none();
    let mut is_printed = vec![false; new.lines.len()];
    let (mut last_holder, mut last_moved) = (None, None);
    let told = changes.iter().zip(&is_told).filter(|(_, told)| **told).map(|(change, _)| change);
    for (change, alike) in fold_alike(comparison, told, viewer) {
        let (holder, depth) = holder(comparison, change, &is_printed);
        if let Some(holder) = holder.filter(|_| holder != last_holder) {
            write_holder(new, &new.lines[holder], viewer, out);
        }
        last_holder = holder;
        let depth = depth + usize::from(holder.is_some());
        write_change(comparison, change, depth, viewer, out);
        if !alike.is_empty() {
            indent(out, depth);
            let refs: Vec<_> = alike.iter().map(|&it| format!("@{}", viewer.show(it))).collect();
            _ = writeln!(out, "~ likewise: {}", refs.join(" "));
        }
        if let Change::Moved(at) = *change
            && last_moved.replace(at).is_none_or(|last| last + 1 != at)
        {
            write_new_place(new, at, out);
        }
        change.new_line().filter(|&at| is_added(at)).inspect(|&at| is_printed[at] = true);
    }
    if ticks > 0 {
        _ = writeln!(out, "… and {} in which only numbers changed", count(ticks, "more line"));
    }
    let mut untold =
        changes.iter().zip(&is_told).filter(|(_, told)| !**told).map(|(change, _)| change);
    let more = untold.clone().count() - ticks;
    if more > 0 {
        // A snapshot numbers only the lines that are not covered.
        let first = untold.find_map(Change::new_line).unwrap_or(0);
        let number =
            new.lines[..first].iter().filter(|line| !line.states.contains(States::COVERED)).count()
                + 1;
        _ = writeln!(out, "… {}: snapshot --from {number}", count(more, "more change"));
    }
}

/// Each change, with the controls after it whose states changed in the same way, as "Select all"
/// has it. Only those that the agent has a ref to are folded, since it knows their names.
fn fold_alike<'c, 't>(
    Comparison { old, new, .. }: &Comparison<'t>,
    changes: impl Iterator<Item = &'c Change>,
    viewer: &mut Viewer,
) -> Vec<(&'c Change, Vec<Node<'t>>)> {
    let mut restated = |change: &Change| {
        let Change::Altered(was, at) = *change else { return None };
        let line = &new.lines[at];
        let (former, control) = altered::only_state((old, &old.lines[was]), (new, line))?;
        viewer.refs.of(control.element()?)?;
        Some(((line.parent, former, control.states().to_string()), control))
    };
    let changes: Vec<_> = changes.map(|change| (change, restated(change))).collect();
    let runs =
        changes.chunk_by(|(_, a), (_, b)| matches!((a, b), (Some(a), Some(b)) if a.0 == b.0));
    let fold = |run: &[(&'c Change, Option<(_, Node<'t>)>)]| match run {
        [(first, _), rest @ ..] if run.len() > LONGEST_RUN => {
            vec![(*first, rest.iter().filter_map(|(_, it)| Some(it.as_ref()?.1)).collect())]
        }
        _ => run.iter().map(|(change, _)| (*change, Vec::new())).collect(),
    };
    runs.flat_map(fold).collect()
}

fn write_holder(new: &Outline, line: &Line, viewer: &mut Viewer, out: &mut String) {
    let node = new.node(line);
    out.push_str("in ");
    let is_known = node.element().is_some_and(|element| viewer.refs.of(element).is_some());
    if is_known && node.name().chars().count() > HOLDER_NAME_CHARS {
        let marks = Some((viewer.show(node), node.states()));
        out.push_str(&one_line(node.role(), &shorten(node.name(), HOLDER_NAME_CHARS), marks, ""));
    } else {
        let head = new.head_and_value(line).0.len().min(new.around_scroll(line).0.len());
        new.print_part(line, line.text.start..line.text.start + head, viewer, out);
    }
    out.push_str(":\n");
}

/// Which changes are told, and how many of the rest are left out for being only of digits.
fn choose(
    comparison: &Comparison,
    changes: &[Change],
    budget: usize,
    viewer: &Viewer,
) -> (Vec<bool>, usize) {
    let Comparison { old, new, .. } = comparison;
    let rank = |change: &Change| match (change, change.new_line().map(|at| (at, &new.lines[at]))) {
        (_, Some((_, line))) if is_urgent(line) => 0,
        (Change::Added(_) | Change::Altered(..), Some((at, line)))
            if line.place == Place::OnScreen =>
        {
            if is_in_dialog(new, at) || line.kind == Kind::Thing && new.node(line).role().is_field()
            {
                1
            } else {
                3
            }
        }
        (Change::Gone(..), _) => 2,
        (Change::Moved(_) | Change::Surfaced(_), Some((_, line)))
            if line.place == Place::OnScreen =>
        {
            4
        }
        (Change::Recast(_), _) => 6,
        _ => 5,
    };
    let is_tick = |change: &Change| {
        let Change::Altered(was, at) = *change else { return false };
        let letters =
            |text: &'_ str| text.bytes().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<_>>();
        rank(change) > 1 && letters(old.text(&old.lines[was])) == letters(new.text(&new.lines[at]))
    };
    let mut order: Vec<_> = (0..changes.len()).collect();
    order.sort_by_cached_key(|&index| rank(&changes[index]));
    let mut is_told = vec![false; changes.len()];
    let (mut spent, mut ticks, mut gone) = (CLOSING_COST, 0, 0);
    let mut last_parent = None;
    for index in order {
        let change = &changes[index];
        ticks += usize::from(is_tick(change));
        gone += usize::from(change.new_line().is_none());
        if is_tick(change) && ticks > budget / BYTES_TO_A_TICK
            || change.new_line().is_none() && gone > budget / 300
        {
            continue;
        }
        let line = change.new_line().map(|at| (at, &new.lines[at]));
        let cost = line
            .map_or(0, |(at, line)| new.cost(line, new.holders(at).take(8).count(), viewer.refs))
            + match change {
                Change::Gone(run, _) => HOLDER_COST + run.len().min(LONGEST_RUN) * OLD_CHARS / 2,
                Change::Altered(was, _) => old.lines[*was].text.len().min(OLD_CHARS) + 5,
                Change::Added(_) => 0,
                Change::Moved(_) | Change::Recast(_) | Change::Surfaced(_) => 10,
            };
        let parent = line.and_then(|(_, line)| line.parent);
        spent = spent.saturating_add(
            cost + if std::mem::replace(&mut last_parent, parent) == parent {
                0
            } else {
                HOLDER_COST
            },
        );
        if spent > budget && is_told.contains(&true) {
            break;
        }
        is_told[index] = true;
    }
    (is_told, ticks.saturating_sub(budget / BYTES_TO_A_TICK))
}

/// The unchanged container to tell a change under, and how many new lines lie between.
fn holder(comparison: &Comparison, change: &Change, is_printed: &[bool]) -> (Option<usize>, usize) {
    let new = &comparison.new;
    let inner = match change {
        Change::Gone(_, holder) => *holder,
        other => other.new_line().and_then(|at| new.lines[at].parent),
    };
    let outwards = || {
        inner
            .into_iter()
            .flat_map(|inner| std::iter::once(inner).chain(new.holders(inner)))
            .take(32)
    };
    let tells_where = |at: &usize| {
        let line = &new.lines[*at];
        !is_printed[*at]
            && matches!(line.kind, Kind::Container | Kind::Thing)
            && new.node(line).role() != Role::Main
    };
    (outwards().find(tells_where), outwards().take_while(|&at| is_printed[at]).count())
}

fn write_change(
    comparison: &Comparison,
    change: &Change,
    depth: usize,
    viewer: &mut Viewer,
    out: &mut String,
) {
    let Comparison { old, new, .. } = comparison;
    match change {
        Change::Added(at) => new.print_at(&new.lines[*at], depth, "+ ", viewer, out),
        Change::Moved(at) => new.print_at(&new.lines[*at], depth, "~ moved: ", viewer, out),
        Change::Recast(at) => new.print_at(&new.lines[*at], depth, "~ now: ", viewer, out),
        Change::Surfaced(at) => new.print_at(&new.lines[*at], depth, "~ in sight: ", viewer, out),
        Change::Altered(was, at) => altered::write((old, *was), (new, *at), depth, viewer, out),
        Change::Gone(run, _) => write_gone(old, run, depth, out),
    }
}

/// Ends the line that tells of a move with where it led.
fn write_new_place(new: &Outline, at: usize, out: &mut String) {
    let parent = new.lines[at].parent;
    let siblings = &new.lines[parent.map_or(0, |parent| parent + 1)..at];
    let place = match siblings.iter().rfind(|line| line.parent == parent) {
        Some(before) => format!("after {}", shorten(new.text(before), OLD_CHARS / 2)),
        None => "first".to_owned(),
    };
    out.pop();
    text::push_escaped(out, &format!(", now {place}"));
    out.push('\n');
}

fn write_gone(old: &Outline, run: &[usize], depth: usize, out: &mut String) {
    // What was inside a line went with it.
    let outermost: Vec<_> = run
        .iter()
        .map(|&at| &old.lines[at])
        .filter(|line| line.parent.is_none_or(|parent| parent < run[0]))
        .collect();
    let noun = |line: &Line| match line.kind {
        Kind::Row => "row",
        Kind::Thing
            if old.node(line).role() != Role::Checkbox && !old.node(line).role().is_field() =>
        {
            old.node(line).role().as_str()
        }
        _ => "line",
    };
    let mut write = |words: String| {
        indent(out, depth);
        text::push_escaped(out, &words);
        out.push('\n');
    };
    let told = |line: &Line| shorten(old.text(line), OLD_CHARS).into_owned();
    if outermost.len() > LONGEST_RUN {
        let is_uniform = outermost.iter().all(|line| noun(line) == noun(outermost[0]));
        let what = if is_uniform {
            count(outermost.len(), noun(outermost[0]))
        } else {
            count(run.len(), "line")
        };
        return write(format!(
            "~ {what} gone, from {}",
            shorten(&told(outermost[0]), OLD_CHARS / 2)
        ));
    }
    let inner: Vec<_> = run
        .iter()
        .map(|&at| &old.lines[at])
        .filter(|line| line.parent.is_some_and(|parent| parent >= run[0]))
        .collect();
    for line in &outermost {
        let inside = match inner[..] {
            [first, ..] if outermost.len() == 1 => {
                let is_uniform = inner.iter().all(|other| noun(other) == noun(first));
                format!(
                    " with {}",
                    count(inner.len(), if is_uniform { noun(first) } else { "line" })
                )
            }
            _ => String::new(),
        };
        let bar = if line.kind == Kind::Verbatim { "| " } else { "" };
        write(format!("gone: {bar}{}{inside}", told(line)));
    }
}
