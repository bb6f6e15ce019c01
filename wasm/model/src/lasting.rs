//! Locators that name an element by what a person sees of it, and so outlast its ids and classes.

use crate::{Located, Node, Role, States, Tree, text};
use tabwire_protocol::text::{collapse, shorten};
use tabwire_protocol::{Target, Wording};

/// How much of a name, and of a text beside it, a locator gives.
const NAME_CHARS: usize = 80;
const NEAR_CHARS: usize = 60;
/// How many of the texts around a control count as near it.
const TEXTS: usize = 12;
/// No text is near a control that is this many nodes away. Most twins are ruled out by this alone.
const FURTHEST: usize = 600;

/// Where in a tree some text is, for telling which nodes it goes with.
pub struct Landmark<'w> {
    wording: &'w Wording,
    places: Vec<usize>,
}

impl<'w> Landmark<'w> {
    pub fn new(tree: &Tree, wording: &'w Wording) -> Self {
        let says_it = |node: &Node| wording.matches(node.name());
        Self { wording, places: tree.nodes().filter(says_it).map(Node::index).collect() }
    }

    /// Whether the text is in the node's own row, card or section, and not in a twin's.
    pub fn is_near(&self, node: Node) -> bool {
        let next = self.places.partition_point(|place| place + FURTHEST < node.index());
        self.places.get(next).is_some_and(|place| *place <= node.end() + FURTHEST)
            && node.near_texts().iter().any(|text| self.wording.matches(text))
    }
}

/// A locator, with what it matches in the tree that it was made from.
#[derive(Clone)]
struct Attempt<'t> {
    target: Target,
    matches: Vec<Located<'t>>,
}

impl<'t> Attempt<'t> {
    fn near(&self, tree: &Tree, text: &str) -> Self {
        let text = Wording::new(&shorten(&collapse(text), NEAR_CHARS), true);
        let landmark = Landmark::new(tree, &text);
        let matches = self.matches.iter().filter(|(node, _)| landmark.is_near(*node)).copied();
        let matches = matches.collect();
        Self { target: Target::Near { of: Box::new(self.target.clone()), text }, matches }
    }

    fn position(&self, wanted: Node) -> Option<usize> {
        self.matches.iter().position(|(node, _)| *node == wanted)
    }

    /// As the resolver chooses: what is shown beats what is veiled, and a whole name a part.
    fn picks(&self, wanted: Node) -> bool {
        let rank = |(node, whole): &Located| (!node.is(States::VEILED), *whole);
        let Some(own) = self.position(wanted).map(|at| rank(&self.matches[at])) else {
            return false;
        };
        self.matches.iter().all(|other| other.0 == wanted || rank(other) < own)
    }
}

impl<'t> Node<'t> {
    /// A locator that matches this node and no other in its tree. It ends in `nth=` only if no
    /// text tells the node from its twins.
    pub fn lasting_target(self) -> Option<Target> {
        let Some(mut attempt) = self.by_name() else { return self.by_text() };
        // Today's only Delete button, or box to tick, may be in another row tomorrow.
        let acts_on_its_row =
            self.record().is_some() && (self.role() == Role::Button || self.role().is_checkable());
        let is_nameless = self.is_control() && self.name().is_empty();
        if attempt.picks(self) && !acts_on_its_row && !is_nameless {
            return Some(attempt.target);
        }
        let mut texts = self.near_texts();
        texts.retain(|text| text::has_words(text) && *text != self.name());
        // A very short text is often a row's number or a count.
        texts.sort_by_key(|text| text.chars().nth(2).is_none());
        // One text is usually enough, and two tell apart the same row of two tables.
        for _ in 0..2 {
            let mut best: Option<Attempt> = None;
            for narrowed in texts.iter().map(|text| attempt.near(self.tree(), text)) {
                if narrowed.picks(self) {
                    return Some(narrowed.target);
                }
                let fewest = best.as_ref().unwrap_or(&attempt).matches.len();
                if narrowed.matches.len() < fewest && narrowed.position(self).is_some() {
                    best = Some(narrowed);
                }
            }
            let Some(best) = best else { break };
            attempt = best;
        }
        if attempt.picks(self) {
            return Some(attempt.target);
        }
        let index = attempt.position(self)?;
        Some(attempt.target.nth(index as i32))
    }

    fn by_name(self) -> Option<Attempt<'t>> {
        let (role, tree, name) = (self.role(), self.tree(), collapse(&self.accessible_name()));
        let by = |name: Option<Wording>| match name {
            // A text box turns into a combobox when it has suggestions, and keeps its label.
            Some(label) if role.is_field() || role.is_checkable() => {
                Attempt { matches: tree.by_label(&label), target: Target::Label(label) }
            }
            name => Attempt {
                matches: tree.by_role(role, name.as_ref()),
                target: Target::Role { role: role.to_string(), name },
            },
        };
        if name.is_empty() {
            let is_only_text = matches!(role, Role::Generic | Role::Paragraph | Role::ListItem);
            return (role != Role::Text && (!is_only_text || self.takes_ref())).then(|| by(None));
        }
        let uncounted = without_count(&name).map(|name| by(Some(Wording::new(name, false))));
        let whole = || by(Some(Wording::new(&shorten(&name, NAME_CHARS), true)));
        Some(uncounted.filter(|attempt| attempt.picks(self)).unwrap_or_else(whole))
    }

    /// For an element that is nothing but its text.
    fn by_text(self) -> Option<Target> {
        let mut children = self.children();
        let own = children.next().filter(|own| own.role() == Role::Text)?;
        let text = Wording::new(own.name(), true);
        let is_rival =
            |other: Node| other.role() == Role::Text && other != own && text.matches(other.name());
        let is_apt =
            children.next().is_none() && (1..=NAME_CHARS).contains(&text.text.chars().count());
        (is_apt && !self.tree().nodes().any(is_rival)).then_some(Target::Text(text))
    }

    /// Whether `node` is in the section that this title begins, and not merely after its end.
    fn heads(self, node: Self) -> bool {
        let is_content = |it: Self| it.is_control() || text::has_words(it.name());
        let has_more =
            |outer: &Self| outer.descendants().any(|it| !self.contains(it) && is_content(it));
        self.contains(node) || self.ancestors().find(has_more).is_some_and(|it| it.contains(node))
    }

    /// Two headings of one level show a list with no markup around its items, and not a card.
    fn holds_many_sections(self) -> bool {
        let headings = self.descendants().take(FURTHEST).filter(|it| it.role() == Role::Heading);
        let mut levels = headings.map(Node::level);
        !self.is(States::RECORD) && levels.next().is_some_and(|first| levels.any(|it| it == first))
    }

    /// The texts that go with this node alone, the most telling first.
    fn near_texts(self) -> Vec<&'t str> {
        let settings = [self.setting(), self.record()].into_iter().flatten();
        let settings = settings.filter(|it| it.is_to_one_side() || !it.scope.holds_many_sections());
        let all = settings.flat_map(|setting| {
            let most = if setting.is_to_one_side() { 1 } else { TEXTS };
            self.texts_in(setting, TEXTS).into_iter().take(most)
        });
        let title = self.section_title().filter(|title| title.heads(self));
        let mut texts = Vec::new();
        for text in all.chain(title.map(Node::name)) {
            if !text.is_empty() && !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts
    }
}

/// "Inbox" for "Inbox (3)".
fn without_count(name: &str) -> Option<&str> {
    let (start, count) = name.strip_suffix(')')?.rsplit_once(" (")?;
    let digits = count.trim_end_matches('+');
    ((1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(start)
}
