//! Pairs the lines of two outlines, in time that grows with their length and not with how much
//! they differ.

use crate::ElementId;
use crate::outline::{Kind, Line, Outline};
use foldhash::HashMap;
use std::hash::Hash;

/// What became of each old line, and where each new one came from.
pub(super) struct Pairing {
    pub old_of: Vec<Option<usize>>,
    pub is_kept: Vec<bool>,
}

/// The element that a line stands for, or that holds its text.
fn anchor(outline: &Outline, line: &Line) -> Option<ElementId> {
    let node = outline.node(line);
    let is_text = matches!(line.kind, Kind::Prose | Kind::Verbatim);
    let block = node.ancestors().take(16).find(|outer| outer.flow() == crate::Flow::Block);
    let is_value = line.kind == Kind::Verbatim && node.role().is_field();
    block
        .filter(|_| is_text && !is_value)
        .unwrap_or(node)
        .element()
        .or_else(|| node.parent()?.element())
}

impl Pairing {
    pub fn of(old: &Outline, new: &Outline) -> Self {
        let mut pairing =
            Self { old_of: vec![None; new.lines.len()], is_kept: vec![false; old.lines.len()] };
        let is_same = |(a, b): &(usize, usize)| {
            let (a, b) = (&old.lines[*a], &new.lines[*b]);
            old.text(a) == new.text(b) && anchor(old, a) == anchor(new, b)
        };
        // Most of a page is as it was, from both ends.
        let (olds, news) = (0..old.lines.len(), 0..new.lines.len());
        let same_start = olds.clone().zip(news.clone()).take_while(is_same).count();
        let same_end =
            olds.skip(same_start).rev().zip(news.skip(same_start).rev()).take_while(is_same);
        (0..same_start).map(|at| (at, at)).chain(same_end).for_each(|(a, b)| pairing.pair(a, b));

        pairing
            .pair_by(old, new, |outline, line| Some((anchor(outline, line), outline.text(line))));
        // An element that was replaced by its equal is no change, and its ref follows it.
        pairing.pair_by(old, new, |outline, line| {
            let caption = (line.kind == Kind::Thing).then(|| outline.node(line).caption());
            Some((line.kind, outline.text(line), caption))
        });
        pairing.pair_by(old, new, |outline, line| {
            anchor(outline, line).map(|anchor| (anchor, line.kind == Kind::Verbatim))
        });
        pairing
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.old_of[new] = Some(old);
        self.is_kept[old] = true;
    }

    /// Pairs, in order, the lines that are still single and have the same key.
    fn pair_by<'a, K: Hash + Eq>(
        &mut self,
        old: &'a Outline<'a>,
        new: &'a Outline<'a>,
        key: impl Fn(&'a Outline<'a>, &'a Line) -> Option<K>,
    ) {
        if !self.old_of.contains(&None) {
            return;
        }
        let mut single: HashMap<K, Vec<usize>> = HashMap::default();
        for (at, line) in old.lines.iter().enumerate().rev().filter(|(at, _)| !self.is_kept[*at]) {
            if let Some(key) = key(old, line) {
                single.entry(key).or_default().push(at);
            }
        }
        for (at, line) in new.lines.iter().enumerate() {
            if self.old_of[at].is_none()
                && !single.is_empty()
                && let Some(partner) = key(new, line).and_then(|key| single.get_mut(&key)?.pop())
            {
                self.pair(partner, at);
            }
        }
    }

    /// Which new lines changed places: the fewest without which the rest are in their old order.
    pub fn moved(&self) -> Vec<bool> {
        let mut moved: Vec<_> = self.old_of.iter().map(Option::is_some).collect();
        // The last line of the best run of each length, and the line before each line in its run.
        let mut ends: Vec<usize> = Vec::new();
        let mut before = vec![None; moved.len()];
        for (at, old) in self.old_of.iter().enumerate().filter(|(_, old)| old.is_some()) {
            let length = ends.partition_point(|&end| self.old_of[end] < *old);
            before[at] = length.checked_sub(1).map(|shorter| ends[shorter]);
            if length == ends.len() { ends.push(at) } else { ends[length] = at }
        }
        std::iter::successors(ends.last().copied(), |&at| before[at])
            .for_each(|at| moved[at] = false);
        moved
    }
}
