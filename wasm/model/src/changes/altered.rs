//! Writes a line that has changed: as little of the old as shows how, and then the new.

use crate::outline::{Form, Kind, Line, Outline, level_label};
use crate::print::{Viewer, indent};
use crate::{Node, States, text};
use tabwire_protocol::text::{count, shorten};

/// How much is told of a line as it was.
pub(super) const OLD_CHARS: usize = 80;
/// How much of a long line is told on each side of what changed in it.
const CONTEXT_BYTES: usize = 16;

pub(super) fn write(
    (old, was_at): (&Outline, usize),
    (new, at): (&Outline, usize),
    depth: usize,
    viewer: &mut Viewer,
    out: &mut String,
) {
    let (was, line) = (&old.lines[was_at], &new.lines[at]);
    if around_states(old, was) == around_states(new, line) {
        return write_states((old, was), (new, line), depth, viewer, out);
    }
    let ((old_head, old_value), (head, value)) =
        (old.head_and_value(was), new.head_and_value(line));
    indent(out, depth);
    out.push_str(if line.kind == Kind::Verbatim { "~ | " } else { "~ " });
    if old_head == head {
        new.print_head(line, viewer, out);
        out.push_str(": ");
        match old_value {
            "" => out.push_str(&unshown_value(old, was_at)),
            _ => text::push_escaped(out, &differing_part(old_value, value)),
        }
        out.push_str(" → ");
        match value {
            "" => out.push_str(&unshown_value(new, at)),
            _ => new.print_part(line, line.text.end - value.len()..line.text.end, viewer, out),
        }
    } else {
        text::push_escaped(out, &differing_part(old.text(was), new.text(line)));
        out.push_str(" → ");
        new.print(line, viewer, out);
    }
    out.push('\n');
}

/// A line's text in pieces, cut at each ref and without the states that follow it.
fn around_states<'o>(outline: &'o Outline, line: &Line) -> Vec<&'o str> {
    let mut from = line.text.start;
    let mut pieces = Vec::new();
    for mark in outline.marks(line).iter().filter(|mark| mark.form == Form::Ref) {
        let node = outline.tree.node(mark.node);
        let states_at = mark.at + level_label(node).len();
        pieces.push(outline.slice(from..states_at));
        from = states_at + node.states().to_string().len();
    }
    pieces.push(outline.slice(from..line.text.end));
    pieces
}

/// The controls whose states have changed, each with its former state.
fn restated<'t>(
    (old, was): (&Outline, &Line),
    (new, line): (&Outline<'t>, &Line),
) -> Vec<(String, Node<'t>)> {
    let has_states = |outline: &Outline, line| -> Vec<usize> {
        let marks = outline.marks(line).iter().filter(|mark| mark.form == Form::Ref);
        marks.map(|mark| mark.node).collect()
    };
    let pairs = has_states(old, was).into_iter().zip(has_states(new, line));
    let pairs = pairs.map(|(before, control)| (old.tree.node(before), new.tree.node(control)));
    pairs.filter_map(|(before, control)| Some((former_state(before, control)?, control))).collect()
}

/// If all that changed in a line is one control's state: that state as it was, and the control.
pub(super) fn only_state<'t>(
    was: (&Outline, &Line),
    now: (&Outline<'t>, &Line),
) -> Option<(String, Node<'t>)> {
    let is_only_states = around_states(was.0, was.1) == around_states(now.0, now.1);
    let [only] = is_only_states.then(|| restated(was, now))?.try_into().ok()?;
    Some(only)
}

/// Tells of a line in which only the states of controls changed. Of a row, it tells only those.
fn write_states(
    was: (&Outline, &Line),
    (new, line): (&Outline, &Line),
    depth: usize,
    viewer: &mut Viewer,
    out: &mut String,
) {
    for (state, control) in restated(was, (new, line)) {
        indent(out, depth);
        out.extend(["~ ", &state, " → "]);
        if control.index() == line.node {
            new.print(line, viewer, out);
        } else {
            out.push_str(&viewer.line_with_states(control));
        }
        out.push('\n');
    }
}

/// The states that a control has lost, or else that it lacked: "collapsed", "not checked".
fn former_state(before: Node, now: Node) -> Option<String> {
    let words = |states: States| states.words().collect::<Vec<_>>().join(", ");
    match (words(before.states() - now.states()), words(now.states() - before.states())) {
        (lost, _) if !lost.is_empty() => Some(lost),
        (_, gained) => (!gained.is_empty()).then(|| format!("not {gained}")),
    }
}

/// What stands for the value of a line that shows none: it is empty, or in the lines below.
fn unshown_value(outline: &Outline, at: usize) -> String {
    let is_its = |line: &&Line| line.kind == Kind::Verbatim && line.parent == Some(at);
    match outline.lines[at + 1..].iter().take_while(is_its).count() {
        0 => "(empty)".to_owned(),
        lines => format!("({})", count(lines, "line")),
    }
}

/// As much of `old` as shows where it differs from `new`.
fn differing_part(old: &str, new: &str) -> String {
    if old.len() <= 3 * CONTEXT_BYTES {
        return old.to_owned();
    }
    let is_same = |(a, b): &(u8, u8)| a == b;
    let same_start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let [old_rest, new_rest] = [old, new].map(|text| text.bytes().skip(same_start).rev());
    let same_end = old_rest.zip(new_rest).take_while(is_same).count();
    let from = old.floor_char_boundary(same_start.saturating_sub(CONTEXT_BYTES));
    let until = old.ceil_char_boundary(old.len() - same_end.saturating_sub(CONTEXT_BYTES));
    // Half a number would read as another number, so a cut moves to a space if one is near.
    let space_before = old[..from].bytes().rev().take(CONTEXT_BYTES).position(|b| b == b' ');
    let space_after = old[until..].bytes().take(CONTEXT_BYTES).position(|b| b == b' ');
    let (from, until) = (from - space_before.unwrap_or(0), until + space_after.unwrap_or(0));
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    let part = format!("{}{}", &old[from..until], cut(until < old.len()));
    format!("{}{}", cut(from > 0), shorten(&part, OLD_CHARS))
}
