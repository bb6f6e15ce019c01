//! What cannot be used because it is transparent, folded away, or behind something else.

use super::Builder;
use crate::facts::Flags;
use crate::geometry::{Bounds, Place};
use crate::{Role, States};
use foldhash::HashSet;
use std::ops::Range;

const POSITIONED: Flags = Flags::FIXED.union(Flags::ABSOLUTE).union(Flags::STICKY);

impl Builder<'_> {
    /// Whether a hidden element is a large part of the page, and not an icon or a closed drawer.
    pub(super) fn is_backdrop_of_modal(&self, node: usize) -> bool {
        let fact = &self.facts.nodes[node];
        let is_top_level =
            self.facts.parent(node).is_some_and(|parent| self.facts.tag(parent) == "body");
        let is_large = fact.bounds.is_some_and(|bounds| self.fills_screen(bounds, 50));
        // Pickers and drawers wait at the top level too, out of the flow and off the screen.
        let is_parked = fact.flags.intersects(Flags::FIXED | Flags::ABSOLUTE)
            && fact.flags.intersects(Flags::ABOVE | Flags::BEYOND);
        (is_top_level && !is_parked || is_large)
            && self.facts.inside(node).len() > 1
            && self.facts.tag(node) != "svg"
    }

    fn fills_screen(&self, bounds: Bounds, percent: i64) -> bool {
        let screen = self.facts.viewport;
        screen.area() > 0 && bounds.shared_area(screen) >= screen.area() / 100 * percent
    }

    /// Text has no box. In a block that is partly on screen, it is placed by its neighbours'.
    pub(super) fn place_loose_text(&mut self) {
        let facts = self.facts;
        for block in (0..facts.tree_len).filter(|&node| {
            facts.nodes[node].bounds.is_some_and(|b| b.height > facts.viewport.height)
        }) {
            let (mut loose_from, mut is_below) = (block + 1, false);
            for child in facts.children(block) {
                let fact = &facts.nodes[child];
                let Some(bounds) = fact.bounds else {
                    self.place_unmeasured(
                        child..if is_below { fact.end as usize } else { child },
                        Place::Beyond,
                    );
                    continue;
                };
                if !fact.flags.intersects(POSITIONED) && bounds.area() > 0 {
                    self.place_unmeasured(
                        loose_from..if bounds.bottom() <= 0 { child } else { loose_from },
                        Place::Above,
                    );
                    is_below = bounds.y >= facts.viewport.height;
                }
                loose_from = fact.end as usize;
            }
        }
    }

    fn place_unmeasured(&mut self, range: Range<usize>, place: Place) {
        let mut node = range.start;
        while node < range.end {
            let entry = &mut self.tree.entries[node];
            if entry.bounds.is_some() {
                node = entry.end as usize;
            } else {
                entry.place = place;
                node += 1;
            }
        }
    }

    pub(super) fn mark_invisible(&mut self) {
        // Where the subtrees end that are transparent, folded, and yet to be scrolled to.
        let (mut transparent_until, mut folded_until, mut waiting_until) = (0, 0, 0);
        let mut escaped_until = 0;
        for node in 0..self.facts.tree_len {
            let fact = &self.facts.nodes[node];
            let end = fact.end as usize;
            if fact.flags.contains(Flags::TRANSPARENT) && !self.is_styled_over(node) {
                // Text further down the page often fades in when it is scrolled to.
                let waits = self.tree.entries[node].place != Place::OnScreen
                    && !fact.flags.intersects(POSITIONED);
                let until = if waits { &mut waiting_until } else { &mut transparent_until };
                *until = end.max(*until);
            }
            let has_area = fact.bounds.map(|bounds| bounds.area() > 0);
            // No scrolling reaches a drawer that is fixed beside the screen.
            let is_parked = fact.flags.contains(Flags::FIXED)
                && fact.flags.intersects(Flags::ABOVE | Flags::BEYOND);
            if has_area.is_some_and(|has_area| {
                if has_area { is_parked } else { fact.flags.contains(Flags::CLIPS) }
            }) {
                folded_until = folded_until.max(end);
            } else if node < folded_until && fact.flags.contains(Flags::ON_SCREEN) {
                escaped_until = escaped_until.max(end);
            }
            let is_control = node < waiting_until && self.tree.node(node).is_control();
            if node < transparent_until
                || is_control
                || node < folded_until && node >= escaped_until
            {
                self.tree.entries[node].states |= States::INVISIBLE;
            }
        }
    }

    /// Pages draw their own look for a field, and lay the real one over it unseen.
    fn is_styled_over(&self, node: usize) -> bool {
        match self.facts.tag(node) {
            "select" | "textarea" => true,
            "input" => {
                self.role(node) != Role::Textbox
                    || self.facts.nodes[node].flags.contains(Flags::FOCUSED)
            }
            _ => false,
        }
    }

    pub(super) fn mark_covered(&mut self) {
        let facts = self.facts;
        let in_tree = |number| facts.numbered(number).filter(|&node| node < facts.tree_len);
        let hits: Vec<_> = facts
            .hits
            .iter()
            .filter_map(|&(control, top)| Some((in_tree(control), in_tree(top)?)))
            .collect();
        hits.iter().for_each(|&(_, top)| self.uncover_around(top));
        self.cover_outside_modal(&hits);
        self.cover_planes_behind_veil(&hits);
        for &(control, top) in &hits {
            if let Some(control) = control.filter(|&control| self.is_overlaid(control, top)) {
                self.tree.mark(control..facts.nodes[control].end as usize, States::COVERED);
            }
        }
    }

    /// Some pages show a modal and forget to take `aria-hidden` off it.
    fn uncover_around(&mut self, top: usize) {
        let is_covered = |node: &usize| self.tree.entries[*node].states.contains(States::COVERED);
        if let Some(hidden) = self.outwards(top).take_while(is_covered).last() {
            let entries = &mut self.tree.entries[hidden..self.facts.nodes[hidden].end as usize];
            entries.iter_mut().for_each(|entry| entry.states -= States::COVERED);
        }
    }

    /// All but the topmost modal `<dialog>` is inert.
    fn cover_outside_modal(&mut self, hits: &[(Option<usize>, usize)]) {
        let facts = self.facts;
        let modals =
            (0..facts.tree_len).filter(|&node| facts.nodes[node].flags.contains(Flags::MODAL));
        let is_hit = |modal: &usize| {
            hits.iter().any(|(_, top)| (*modal..facts.nodes[*modal].end as usize).contains(top))
        };
        if let Some(modal) = modals.max_by_key(is_hit) {
            self.tree.mark(0..modal, States::COVERED);
            self.tree.mark(facts.nodes[modal].end as usize..facts.tree_len, States::COVERED);
        }
    }

    /// When something fixed fills the screen, what the pointer never reached is behind it, whether
    /// on screen or not. A plane is the page's flow, or something that is lifted out of it.
    fn cover_planes_behind_veil(&mut self, hits: &[(Option<usize>, usize)]) {
        let facts = self.facts;
        let is_veil = |node: usize| {
            let fact = &facts.nodes[node];
            fact.flags.contains(Flags::FIXED)
                && fact.bounds.is_some_and(|bounds| self.fills_screen(bounds, 90))
        };
        let samples = hits.iter().filter(|(control, _)| control.is_none());
        if !samples.into_iter().any(|&(_, top)| self.outwards(top).any(is_veil)) {
            return;
        }
        let mut planes: Vec<Option<usize>> = Vec::with_capacity(facts.tree_len);
        for (node, fact) in facts.nodes[..facts.tree_len].iter().enumerate() {
            let outer = facts.parent(node).and_then(|parent| planes[parent]);
            let lifts = fact.flags.contains(Flags::FIXED)
                || outer.is_none() && fact.flags.contains(Flags::ABSOLUTE);
            planes.push(if lifts { Some(node) } else { outer });
        }
        let in_front: HashSet<_> = hits.iter().map(|&(_, top)| planes[top]).collect();
        // A toast may let the pointer through, so a late plane with no controls is given the doubt.
        let last_in_front = in_front.iter().flatten().copied().min().unwrap_or(0);
        let tested: HashSet<_> =
            hits.iter().filter_map(|&(control, _)| Some(planes[control?])).collect();
        for (entry, plane) in self.tree.entries.iter_mut().zip(planes) {
            let floats = plane.is_some_and(|plane| {
                plane > last_in_front || facts.nodes[plane].flags.contains(Flags::FIXED)
            });
            if !in_front.contains(&plane) && (tested.contains(&plane) || !floats) {
                entry.states |= States::COVERED;
            }
        }
    }

    /// Whether `top` is part of an overlay that hides the whole control. A floating label is not
    /// one, nor is a bar that the control can be scrolled out from under.
    fn is_overlaid(&self, control: usize, top: usize) -> bool {
        let facts = self.facts;
        let holds =
            |outer: usize, inner: usize| (outer..facts.nodes[outer].end as usize).contains(&inner);
        let Some(bounds) = facts.nodes[control].bounds.filter(|_| !holds(control, top)) else {
            return false;
        };
        let screen = facts.viewport;
        self.outwards(top).take_while(|&layer| !holds(layer, control)).any(|layer| {
            let fact = &facts.nodes[layer];
            let Some(cover) =
                fact.bounds.filter(|_| fact.flags.intersects(Flags::FIXED | Flags::ABSOLUTE))
            else {
                return false;
            };
            let is_at_edge = cover.y <= 0 || cover.bottom() >= screen.height;
            let is_bar =
                fact.flags.contains(Flags::FIXED) && is_at_edge && cover.height < screen.height / 2;
            let hides = cover.shared_area(bounds) >= bounds.shared_area(screen)
                && cover.area() / 4 >= bounds.area();
            hides && !is_bar && fact.word != "label" && bounds.area() > 4
        })
    }

    fn outwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&inner| self.facts.parent(inner))
    }
}
