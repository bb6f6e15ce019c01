//! Finds the lists, tables and editors that render only what is near the screen.

use super::Builder;
use crate::geometry::Bounds;
use crate::tree::{Node, Partial};
use crate::{Role, States};

/// Fewer lines than this above or below a void are a page with a spacer, not a window on a list.
const FEWEST_LINES: usize = 4;

impl Builder<'_> {
    pub(super) fn mark_partial(&mut self) {
        // Each is judged by what is inside it, so the judging is bounded for nests of them.
        let mut effort = self.facts.tree_len * 8;
        let mut marked_until = 0;
        for index in 0..self.facts.tree_len {
            let node = self.tree.node(index);
            let may_be_partial = node.role().is_collection()
                || node.scroll().is_some()
                || node.role() == Role::Textbox;
            if index < marked_until || !may_be_partial || node.end() - index > effort {
                continue;
            }
            effort -= node.end() - index;
            if let Some(partial) = self.by_count(node).or_else(|| self.by_void(node)) {
                marked_until = node.end();
                self.tree.entries[index].details().partial = Some(partial);
            }
        }
    }

    fn by_count(&self, node: Node) -> Option<Partial> {
        let is_item = |inner: &Node| {
            inner.is(States::RECORD)
                || matches!(inner.role(), Role::Option | Role::TreeItem | Role::Article)
        };
        let mut items = node.descendants().filter(is_item);
        let total = match self.facts.integer(node.index(), "aria-rowcount") {
            Some(total) => total,
            None => self.facts.integer(items.clone().next()?.index(), "aria-setsize")?,
        };
        let shown = items.by_ref().count() as u32;
        match u32::try_from(total) {
            Ok(total) => (total > shown).then_some(Partial::Counted { shown, total }),
            Err(_) => Some(Partial::Uncounted),
        }
    }

    /// Such a list keeps room for what it leaves out, which shows as a void taller than its window.
    fn by_void(&self, node: Node) -> Option<Partial> {
        let own = node.bounds()?;
        let (up, down) = node.scroll().map_or((0, 0), |scroll| (scroll.up, scroll.down));
        let window = own.height.min(self.facts.viewport.height).max(200);
        let (top, bottom) = (own.y.saturating_sub(up), own.bottom().saturating_add(down));
        if bottom.saturating_sub(top) < window * 2 {
            return None;
        }
        let mut lines = filled_boxes(node)?;
        lines.sort_unstable_by_key(|line| line.y);
        let (mut reached, mut void) = (top, 0);
        for line in &lines {
            void = void.max(line.y.saturating_sub(reached));
            reached = reached.max(line.bottom());
        }
        void = void.max(bottom.saturating_sub(reached));
        (lines.len() >= FEWEST_LINES && void > window).then_some(Partial::Uncounted)
    }
}

/// The innermost known box around each thing that shows, unless one of them has only the pane's.
fn filled_boxes(pane: Node) -> Option<Vec<Bounds>> {
    let mut boxes = Vec::new();
    let mut around: Vec<(usize, Bounds)> = Vec::new();
    for inner in pane.descendants() {
        while around.pop_if(|(end, _)| *end <= inner.index()).is_some() {}
        around.extend(inner.bounds().map(|bounds| (inner.end(), bounds)));
        let shows = match inner.role() {
            Role::Text => !inner.name().trim().is_empty(),
            role => {
                role == Role::Img || inner.takes_ref() || inner.flow() == crate::Flow::LineBreak
            }
        };
        if shows && boxes.last() != Some(&around.last()?.1) {
            boxes.push(around.last()?.1);
        }
    }
    Some(boxes)
}
