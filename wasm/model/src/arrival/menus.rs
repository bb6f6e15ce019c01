//! The parts that a site repeats on every page, and what is new in them.

use crate::Role;
use crate::outline::{Kind, Outline};
use foldhash::HashSet;
use std::ops::Range;

/// What the line of a folded menu may take.
pub(super) const FOLD_COST: usize = 96;
/// A menu with fewer lines or links than this costs no more than the line that would stand for it.
const SHORTEST_FOLD: usize = 4;
/// Each menu is compared with this many of the last page's.
const MOST_MENUS_KEPT: usize = 32;

/// The lines of each outermost banner, navigation, sidebar and footer, and of any other group
/// that is beside the main content.
pub(super) fn of(outline: &Outline) -> Vec<Range<usize>> {
    let (lines, depths) = (&outline.lines, outline.depths());
    let role = |at: usize| outline.node(&lines[at]).role();
    let main = (0..lines.len()).find(|&at| role(at) == Role::Main);
    let mut menus = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let is_beside_main = || {
            matches!(role(at), Role::Group | Role::Region | Role::Toolbar | Role::List)
                && depths[at] == 0
                && main.is_some_and(|main| outline.holders(main).all(|outer| outer != at))
        };
        if lines[at].kind == Kind::Container && (role(at).is_furniture() || is_beside_main()) {
            let end = (at + 1..lines.len())
                .find(|&next| depths[next] <= depths[at])
                .unwrap_or(lines.len());
            let links: usize = lines[at..end].iter().map(|it| outline.targets(it).count()).sum();
            menus.extend((links.max(end - at) >= SHORTEST_FOLD).then_some(at..end));
            at = end;
        } else {
            at += 1;
        }
    }
    menus
}

/// The menus of the last page.
#[derive(Default)]
pub(super) struct Seen(Vec<SeenMenu>);

struct SeenMenu {
    head: String,
    lines: HashSet<String>,
    length: usize,
}

impl Seen {
    pub fn on(outline: &Outline) -> Self {
        let seen = |menu: Range<usize>| SeenMenu {
            head: words(outline, menu.start),
            length: menu.len(),
            lines: menu.map(|at| words(outline, at)).collect(),
        };
        Self(of(outline).into_iter().take(MOST_MENUS_KEPT).map(seen).collect())
    }

    /// The lines that a menu did not have, if it was seen and they are few: a banner often has a
    /// trail or a count that changes with every page. One that has lost lines counts as new.
    pub fn news_in(&self, outline: &Outline, menu: Range<usize>) -> Option<Vec<usize>> {
        let now: Vec<_> = menu.clone().map(|at| words(outline, at)).collect();
        let news = |old: &SeenMenu| -> Vec<_> {
            menu.clone().filter(|at| !old.lines.contains(&now[at - menu.start])).collect()
        };
        let alike = self.0.iter().filter(|old| old.head == now[0] && old.length <= now.len());
        alike.map(news).min_by_key(Vec::len).filter(|news| news.len() * 3 <= now.len())
    }
}

/// A line, less the mark on the current page's link, which moves with every page.
fn words(outline: &Outline, at: usize) -> String {
    outline.text(&outline.lines[at]).replace(" [current]", "")
}
