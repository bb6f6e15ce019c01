//! What changed on a page since the agent last looked.

mod altered;
mod pairing;
mod report;

use crate::geometry::Place;
use crate::meaning::Likeness;
use crate::outline::{Kind, Line, Outline, Style};
use crate::print::Viewer;
use crate::{ElementId, Role, States, Tree, arrival};
use pairing::Pairing;
use std::fmt::Write;
use std::rc::Rc;
use tabwire_protocol::Page;
use tabwire_protocol::text::count;

/// The size of an action's reply.
pub const REPLY_BYTES: usize = 3_800;
/// All that is said when there is nothing to tell.
pub const NO_CHANGE: &str = "no change";
/// With a new address and this many new lines, a page has been swapped for another.
const NEW_PAGE_LINES: usize = 20;
/// When more lines than this are uncovered, a modal has closed, and they are not told one by one.
const MOST_UNCOVERED: usize = 8;

/// A page as it was at one moment.
#[derive(Debug, Clone)]
pub struct Look {
    pub tree: Rc<Tree>,
    pub page: Page,
}

/// What to tell the agent.
#[derive(Debug, Clone)]
pub struct Changes {
    pub text: String,
    /// False when the text says "no change".
    pub any: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Change {
    Added(usize),
    /// The old line and the new.
    Altered(usize, usize),
    Moved(usize),
    /// The line is as it was, and the text around it has given it another meaning.
    Recast(usize),
    /// The line is as it was, and other changes have brought it into the agent's sight at last.
    Surfaced(usize),
    /// Old lines that were next to each other, and the new line that held them.
    Gone(Vec<usize>, Option<usize>),
}

/// Two outlines, and how they differ.
struct Comparison<'t> {
    old: Outline<'t>,
    new: Outline<'t>,
    pairing: Pairing,
}

impl Look {
    /// What changed since `before`, in about `budget` bytes. After a navigation, or with nothing to
    /// compare with, this is the page's heading line, its messages and what is on screen.
    pub fn changes_since(
        &self,
        before: Option<&Look>,
        budget: usize,
        viewer: &mut Viewer,
    ) -> Changes {
        self.compare(before, true, budget, viewer)
    }

    /// As [`changes_since`](Self::changes_since), when the page was only scrolled to reach an
    /// action's target. The agent did not ask to see what that brought on screen.
    pub fn changes_despite_scrolling(
        &self,
        before: Option<&Look>,
        budget: usize,
        viewer: &mut Viewer,
    ) -> Changes {
        let has_jumped = before.is_some_and(|before| before.page.url != self.page.url);
        self.compare(before, has_jumped, budget, viewer)
    }

    fn compare(
        &self,
        before: Option<&Look>,
        heeds_scrolling: bool,
        budget: usize,
        viewer: &mut Viewer,
    ) -> Changes {
        let heading = format!("{}\n", self.page);
        let mut out = String::new();
        let comparable = before.filter(|before| before.tree.document() == self.tree.document());
        let comparison =
            comparable.map(|before| (before, Comparison::of(&before.tree, &self.tree)));
        let is_same_page = |(before, comparison): &(&Look, Comparison)| {
            before.page.url == self.page.url
                || comparison.pairing.old_of.iter().filter(|old| old.is_none()).count()
                    < NEW_PAGE_LINES
        };
        let any = match comparison.filter(is_same_page) {
            Some((before, comparison)) => {
                out.push_str(if before.page == self.page { "" } else { &heading });
                comparison.describe(
                    heeds_scrolling,
                    budget.saturating_sub(out.len()),
                    viewer,
                    &mut out,
                )
            }
            None => {
                out.push_str(&heading);
                let before = before.map(|before| &*before.tree);
                arrival::describe(
                    &self.tree,
                    before,
                    budget.saturating_sub(out.len()),
                    viewer,
                    &mut out,
                );
                true
            }
        };
        out.truncate(out.trim_end().len());
        Changes { text: out, any }
    }

    /// Whether the page, or the element `within`, reads differently from how it did `before`.
    pub fn differs_from(&self, before: &Look, within: Option<ElementId>) -> bool {
        let [old, new] = [before, self].map(|look| {
            let root = within.map_or(look.tree.root(), |element| look.tree.find(element))?;
            let mut outline = Outline::of(&look.tree, Some(root), Style::default());
            outline.leave_out(States::INVISIBLE);
            let texts: Vec<_> =
                outline.lines.iter().map(|line| outline.text(line).to_owned()).collect();
            Some((look.tree.document(), texts))
        });
        old != new || within.is_none() && before.page.url != self.page.url
    }
}

impl Outline<'_> {
    /// A line's text before and after how far its pane can scroll, which moves with everything
    /// that happens in it and is no news.
    fn around_scroll(&self, line: &Line) -> (&str, &str) {
        let text = self.text(line);
        let parts = self.node(line).scroll().and_then(|_| text.rsplit_once(" [scrollable: "));
        parts.and_then(|(head, rest)| Some((head, rest.split_once(']')?.1))).unwrap_or((text, ""))
    }
}

impl<'t> Comparison<'t> {
    fn of(old: &'t Tree, new: &'t Tree) -> Self {
        // What is covered is still there, so a modal that opens makes nothing go.
        let [old, new] = [old, new].map(|tree| {
            let mut outline = Outline::of(tree, None, Style::default());
            outline.leave_out(States::INVISIBLE);
            outline
        });
        let pairing = Pairing::of(&old, &new);
        Self { old, new, pairing }
    }

    /// Adds to `out`, which may hold a new heading line, and returns whether anything changed.
    fn describe(
        &self,
        heeds_scrolling: bool,
        budget: usize,
        viewer: &mut Viewer,
        out: &mut String,
    ) -> bool {
        let start = out.len();
        let is_covered = |line: &Line| line.states.contains(States::COVERED);
        let covered = self.pairs().filter(|(old, new)| !is_covered(old) && is_covered(new)).count();
        let uncovered: Vec<_> =
            self.pairs().filter(|(old, new)| is_covered(old) && !is_covered(new)).collect();
        // What was behind a cookie wall from the start has never been shown.
        let mut targets = uncovered
            .iter()
            .flat_map(|(_, new)| self.new.targets(new))
            .filter_map(|target| target.element())
            .peekable();
        let on_screen = self.pairs().filter(|(_, new)| new.place == Place::OnScreen).count();
        let is_unveiled = 2 * uncovered.len() >= on_screen
            && targets.peek().is_some()
            && targets.all(|element| viewer.refs.of(element).is_none());
        let mut changes = self.changes(viewer);
        let is_real = |change: &Change| !matches!(change, Change::Surfaced(_));
        let is_quiet = changes.iter().filter(|change| is_real(change)).count() < 3;
        let shows_screen = is_unveiled || heeds_scrolling && self.has_scrolled() && is_quiet;
        if shows_screen || !heeds_scrolling || uncovered.len() > MOST_UNCOVERED {
            changes.retain(is_real);
        }
        if is_unveiled {
            // These are about to be shown with the rest of the screen.
            changes.retain(|change| {
                change.new_line().is_none_or(|at| self.new.lines[at].place != Place::OnScreen)
            });
        }

        report::write(self, &changes, if shows_screen { budget / 2 } else { budget }, viewer, out);
        for (lines, now) in
            [(covered, "now covered by something on top"), (uncovered.len(), "no longer covered")]
        {
            if lines > 0 {
                _ = writeln!(out, "~ {} {now}", count(lines, "line"));
            }
        }
        let any = !out.is_empty();
        if out.len() == start && !shows_screen {
            _ = writeln!(out, "{}", if any { "no other change" } else { NO_CHANGE });
        }
        if shows_screen {
            out.push_str("now on screen:\n");
            arrival::describe(
                self.new.tree,
                (!is_unveiled).then_some(self.old.tree),
                budget.saturating_sub(out.len() - start),
                viewer,
                out,
            );
        }
        any
    }

    fn pairs(&self) -> impl Iterator<Item = (&Line, &Line)> {
        let pairs = self.pairing.old_of.iter().zip(&self.new.lines);
        pairs
            .filter_map(|(old, new)| Some((&self.old.lines[(*old)?], new)))
            .filter(|(_, new)| new.kind != Kind::Container)
    }

    /// Whether much of what is on screen was not, on a page too long to have been shown whole.
    fn has_scrolled(&self) -> bool {
        let on_screen = || self.pairs().filter(|(_, new)| new.place == Place::OnScreen);
        let is_long =
            self.new.lines.iter().map(|line| line.text.len()).sum::<usize>() > REPLY_BYTES / 2;
        is_long
            && 4 * on_screen().filter(|(old, _)| old.place != Place::OnScreen).count()
                > on_screen().count()
    }

    /// In the order of the new page, with what has gone where it used to be.
    fn changes(&self, viewer: &mut Viewer) -> Vec<Change> {
        let Self { old, new, pairing } = self;
        let moved = pairing.moved();
        let is_altered = |a: usize, b: usize| {
            let ((old_head, old_tail), (head, tail)) =
                (old.around_scroll(&old.lines[a]), new.around_scroll(&new.lines[b]));
            !old_head.bytes().chain(old_tail.bytes()).eq(head.bytes().chain(tail.bytes()))
        };
        let is_all_same = old.lines.len() == new.lines.len()
            && pairing.old_of.iter().enumerate().all(|(at, was)| {
                *was == Some(at) && !is_altered(at, at) && !self.is_said_again(at)
            });
        if is_all_same {
            return Vec::new();
        }
        let mut new_of = vec![None; old.lines.len()];
        pairing
            .old_of
            .iter()
            .enumerate()
            .for_each(|(at, was)| was.iter().for_each(|&was| new_of[was] = Some(at)));
        let mut changes = Vec::new();
        let mut passed = 0;
        // The field's own line tells of these, as "(3 lines) → its value now".
        let was_in_value = |at: usize| {
            let line = &old.lines[at];
            let field = line.parent.and_then(|parent| new_of[parent]).map(|now| &new.lines[now]);
            line.kind == Kind::Verbatim && field.is_some_and(|field| field.value_at.is_some())
        };
        let mut pass_gone = |until: usize, changes: &mut Vec<Change>| {
            for at in (passed..until).filter(|&at| !pairing.is_kept[at] && !was_in_value(at)) {
                let holder = old.holders(at).find_map(|outer| new_of[outer]);
                match changes.last_mut() {
                    Some(Change::Gone(run, same))
                        if *same == holder && run.last() == Some(&(at - 1)) =>
                    {
                        run.push(at)
                    }
                    _ => changes.push(Change::Gone(vec![at], holder)),
                }
            }
            passed = passed.max(until);
        };
        for (at, was) in pairing.old_of.iter().enumerate() {
            if let Some(was) = was.filter(|_| !moved[at]) {
                pass_gone(was, &mut changes);
            }
            changes.extend(match *was {
                None => Some(Change::Added(at)),
                Some(was) if is_altered(was, at) => Some(Change::Altered(was, at)),
                Some(_) if self.is_said_again(at) => Some(Change::Added(at)),
                Some(_) if moved[at] => Some(Change::Moved(at)),
                Some(_) if self.is_recast(&new.lines[at], viewer) => Some(Change::Recast(at)),
                Some(was) => self.has_surfaced(was, at, viewer).then_some(Change::Surfaced(at)),
            });
        }
        pass_gone(old.lines.len(), &mut changes);
        changes
    }

    /// Whether the line is, or is in, a message that has replaced its equal: a second try has failed too.
    fn is_said_again(&self, at: usize) -> bool {
        let is_anew = |at: usize| {
            let node = self.new.node(&self.new.lines[at]);
            let was = self.pairing.old_of[at].map(|was| self.old.node(&self.old.lines[was]));
            matches!(node.role(), Role::Alert | Role::Status)
                && was.is_some_and(|was| was.element() != node.element())
        };
        is_anew(at) || self.new.lines[at].parent.is_some_and(is_anew)
    }

    /// As the row has that a filter leaves. Only what was printed has refs.
    fn has_surfaced(&self, was: usize, at: usize, viewer: &mut Viewer) -> bool {
        let is_in_sight =
            |line: &Line| line.place == Place::OnScreen && !line.states.contains(States::COVERED);
        let line = &self.new.lines[at];
        !is_in_sight(&self.old.lines[was])
            && is_in_sight(line)
            && self.new.targets(line).any(|it| viewer.refs.of(it.entry().element).is_none())
    }

    fn is_recast(&self, line: &Line, viewer: &mut Viewer) -> bool {
        self.new.targets(line).any(|target| {
            let known = viewer
                .refs
                .of(target.entry().element)
                .and_then(|reference| viewer.refs.get(reference).ok());
            let meaning = known
                .and_then(|known| known.meaning.as_ref())
                .filter(|meaning| meaning.has_surroundings());
            meaning.is_some_and(|meaning| meaning.likeness(target) == Likeness::Different)
        })
    }
}
