//! Tells like controls apart by the text around them.

use crate::{Node, Role, States, Tree, text};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Range;
use tabwire_protocol::text::shorten;

/// How many levels up the text of a control is looked for.
const REACH: usize = 24;
/// A row or a list item with more nodes than this lays out a page, and is not a record.
const LARGEST_RECORD: usize = 300;
const CAPTION_CHARS: usize = 48;

/// Where the text that goes with a control is, inside the element that holds them both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Around,
    Before,
    After,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Setting<'t> {
    pub scope: Node<'t>,
    pub side: Side,
}

impl Setting<'_> {
    pub fn is_to_one_side(&self) -> bool {
        self.side != Side::Around
    }
}

#[derive(Debug, Default)]
struct Group {
    /// The indices of controls that have one role and one name.
    members: Vec<u32>,
    /// The highest of their element numbers.
    newest: u32,
    captions: OnceCell<Vec<String>>,
}

/// Indices into a tree, each list in document order.
#[derive(Debug, Default)]
pub(crate) struct Twins {
    groups: Vec<Group>,
    /// Each control, with its group.
    controls: Vec<(u32, u32)>,
    fields: Vec<u32>,
    /// The texts, images and named containers that hold any word.
    words: Vec<u32>,
    /// Those of them that are not the name of a twin, or the label of a field.
    telling: Vec<u32>,
    titles: Vec<u32>,
}

fn between(list: &[u32], range: Range<usize>) -> &[u32] {
    let from = list.partition_point(|&index| (index as usize) < range.start);
    let rest = &list[from..];
    &rest[..rest.partition_point(|&index| (index as usize) < range.end)]
}

impl Twins {
    fn of(tree: &Tree) -> Self {
        let mut twins = Self::default();
        let mut by_name = HashMap::default();
        for node in tree.nodes().filter(|node| node.is_control()) {
            let key = (node.role(), node.name(), node.clue(), node.is(States::VEILED));
            let group = *by_name.entry(key).or_insert(twins.groups.len());
            if group == twins.groups.len() {
                twins.groups.push(Group::default());
            }
            let Group { members, newest, .. } = &mut twins.groups[group];
            members.push(node.index() as u32);
            *newest = node.entry().element.number.max(*newest);
            twins.controls.push((node.index() as u32, group as u32));
            if !node.role().is_pressed() || node.role().is_checkable() {
                twins.fields.push(node.index() as u32);
            }
        }
        twins.index_words(tree);
        twins
    }

    fn index_words(&mut self, tree: &Tree) {
        let mut controls = self.controls.iter().peekable();
        let (mut value_until, mut unique_until) = (0, 0);
        for node in tree.nodes() {
            let (index, role) = (node.index(), node.role());
            if let Some((_, group)) = controls.next_if(|(control, _)| *control as usize == index) {
                if role.is_field() && role != Role::Listbox {
                    value_until = node.end();
                } else if self.groups[*group as usize].members.len() == 1 && !role.is_checkable() {
                    unique_until = node.end();
                }
            } else if index >= value_until
                && !node.is(States::UNEXPOSED)
                && text::has_words(node.name())
            {
                let is_title = !matches!(role, Role::Text | Role::Img);
                self.titles.extend(is_title.then_some(index as u32));
                if role != Role::Heading {
                    self.words.push(index as u32);
                    self.telling.extend(
                        (!node.is(States::SPOKEN) || index < unique_until).then_some(index as u32),
                    );
                }
            }
        }
    }

    fn group_of(&self, control: Node) -> Option<&Group> {
        let at = self
            .controls
            .binary_search_by_key(&(control.index() as u32), |(index, _)| *index)
            .ok()?;
        Some(&self.groups[self.controls[at].1 as usize])
    }

    /// The part of the tree around a control that holds nothing which it could be taken for.
    fn own_range(&self, control: Node) -> Range<usize> {
        let tree = control.tree();
        let is_bare_field = control.name().is_empty()
            && !between(&self.fields, control.index()..control.index() + 1).is_empty();
        let rivals = if is_bare_field {
            &self.fields
        } else {
            self.group_of(control).map_or(&[][..], |g| &g.members)
        };
        let before =
            between(rivals, 0..control.index()).last().map_or(0, |&index| index as usize + 1);
        before
            ..between(rivals, control.end()..usize::MAX)
                .first()
                .map_or(tree.entries.len(), |&index| index as usize)
    }
}

impl<'t> Node<'t> {
    fn twins(self) -> &'t Twins {
        self.tree().twins.get_or_init(|| Twins::of(self.tree()))
    }

    /// What a nameless control seems to be for.
    pub(crate) fn clue(self) -> Option<&'t str> {
        self.details()?.clue.as_deref()
    }

    /// Whether its role and name are not enough to tell which control it is.
    pub(crate) fn is_ambiguous(self) -> bool {
        let Some(group) = self.twins().group_of(self) else { return false };
        group.members.len() > 1 || self.name().is_empty()
    }

    /// The highest element number among it and its twins, if it has any.
    pub(crate) fn newest_twin(self) -> Option<u32> {
        self.twins()
            .group_of(self)
            .filter(|group| group.members.len() > 1)
            .map(|group| group.newest)
    }

    fn near_ancestors(self) -> impl Iterator<Item = Self> {
        let document = self.entry().element.document;
        self.ancestors()
            .take(REACH)
            .take_while(move |outer| outer.entry().element.document == document)
    }

    /// Those of `list` that are in `scope` and not in this node.
    fn around(self, list: &'t [u32], scope: Self) -> impl Iterator<Item = Self> {
        let own_end = if scope == self { self.index() } else { self.end() };
        let outside = [scope.index()..self.index(), own_end..scope.end()];
        outside
            .into_iter()
            .flat_map(|range| between(list, range))
            .map(move |&index| self.tree().node(index as usize))
    }

    /// The row or list item that it is in, if that has any other text.
    pub(crate) fn record(self) -> Option<Setting<'t>> {
        let itself = (self.role() == Role::Row).then_some(self);
        let scope =
            itself.or_else(|| self.near_ancestors().find(|outer| outer.is(States::RECORD)))?;
        let has_text = self.around(&self.twins().words, scope).next().is_some();
        (has_text && scope.end() - scope.index() <= LARGEST_RECORD)
            .then_some(Setting { scope, side: Side::Around })
    }

    /// The dialog whose question a button answers. One with fields is a form, whose text may change.
    pub(crate) fn question(self) -> Option<Setting<'t>> {
        let scope = self.near_ancestors().find(|outer| outer.role().is_dialog())?;
        let is_form = !between(&self.twins().fields, scope.index()..scope.end()).is_empty();
        let is_question = !is_form && scope.end() - scope.index() <= LARGEST_RECORD;
        is_question.then_some(Setting { scope, side: Side::Around })
    }

    /// Where the nearest text is that belongs to this control and to none like it.
    pub(crate) fn setting(self) -> Option<Setting<'t>> {
        let twins = self.twins();
        let own = twins.own_range(self);
        let is_own = |scope: &Self| own.start <= scope.index() && scope.end() <= own.end;
        let tells = |scope: &Self| self.around(&twins.telling, *scope).next().is_some();
        let record = self.record();
        let own_record = record.map(|record| record.scope).filter(is_own).filter(tells);
        let scope = own_record.or_else(|| self.near_ancestors().take_while(is_own).find(tells));
        let is_compact = scope.is_some_and(|scope| scope.end() - scope.index() <= LARGEST_RECORD);
        let around = scope.map(|scope| Setting { scope, side: Side::Around });
        if is_compact && (own_record.is_some() || !self.role().is_field()) {
            return around;
        }
        let before = between(&twins.telling, own.start..self.index())
            .last()
            .map(|&index| (index, Side::Before));
        let after =
            between(&twins.telling, self.end()..own.end).first().map(|&index| (index, Side::After));
        let beside = [before, after].map(|found| {
            let (index, side) = found?;
            let text = self.tree().node(index as usize);
            let scope = self.near_ancestors().find(|outer| outer.contains(text))?;
            let mut holders = text.near_ancestors().take_while(|&outer| outer != scope);
            (!holders.any(|outer| outer.is(States::RECORD))).then_some(Setting { scope, side })
        });
        // The text that shares the smaller element is the nearer. A box's caption follows it.
        let nearest = beside.into_iter().flatten().max_by_key(|setting| {
            (setting.scope.index(), (setting.side == Side::After) == self.role().is_checkable())
        });
        let is_in_record =
            |setting: &Setting| record.is_none_or(|record| record.scope.contains(setting.scope));
        nearest.filter(is_in_record).or(record).or(nearest).or(around)
    }

    /// The texts of a setting, nearest first if they are to one side. They depend on nothing outside
    /// its scope, so that reading the scope again is enough to check them.
    pub(crate) fn texts_in(
        self,
        Setting { scope, side }: Setting<'t>,
        most: usize,
    ) -> Vec<&'t str> {
        let (words, tree) = (&self.twins().words, self.tree());
        let is_twin = |other: &Self| other.role() == self.role() && other.name() == self.name();
        let node = |index: &u32| tree.node(*index as usize);
        let nodes: Vec<_> = match side {
            Side::Around => {
                let in_popup = |text: &Self| {
                    let mut between =
                        text.ancestors().take(REACH).take_while(|outer| !outer.contains(self));
                    between.any(|outer| outer.role().is_popup() || outer.role() == Role::Tooltip)
                };
                self.around(words, scope)
                    .take(4 * most)
                    .filter(|text| !in_popup(text))
                    .take(most)
                    .collect()
            }
            Side::Before => {
                let twin = tree
                    .range(scope.index()..self.index())
                    .rev()
                    .take(LARGEST_RECORD)
                    .find(is_twin);
                let from = twin.map_or(scope.index(), Node::end);
                between(words, from..self.index()).iter().rev().take(most / 3).map(node).collect()
            }
            Side::After => {
                let twin = tree.range(self.end()..scope.end()).take(LARGEST_RECORD).find(is_twin);
                let until = twin.map_or(scope.end(), Node::index);
                between(words, self.end()..until).iter().take(most / 3).map(node).collect()
            }
        };
        nodes.into_iter().map(|text| text.name().trim()).collect()
    }

    /// The text that tells a twin or a nameless control from the others. Empty for the rest.
    pub fn caption(self) -> &'t str {
        let Some(group) = self.twins().group_of(self).filter(|_| self.is_ambiguous()) else {
            return "";
        };
        let captions = group.captions.get_or_init(|| captions(self.tree(), &group.members));
        group.members.binary_search(&(self.index() as u32)).map_or("", |at| &captions[at])
    }

    fn nearby_text(self) -> String {
        let clue = self.clue();
        let has_own_text = self.role() == Role::Row || self.role().is_cell() && !self.is_blank();
        let setting = self.setting().filter(|_| !has_own_text);
        // An icon that says what it does needs no more, unless it is one of several.
        let needs_more = clue.is_none() || self.newest_twin().is_some();
        let setting = setting.filter(|setting| needs_more || setting.scope.is(States::RECORD));
        let (telling, tree) = (&self.twins().telling, self.tree());
        let texts: Vec<_> = match setting {
            None => Vec::new(),
            Some(Setting { scope, side: Side::Around }) => {
                self.around(telling, scope).take(6).collect()
            }
            Some(Setting { scope, side }) => {
                let nearest = match side {
                    Side::Before => between(telling, scope.index()..self.index()).last(),
                    _ => between(telling, self.end()..scope.end()).first(),
                };
                nearest.map(|&index| tree.node(index as usize)).into_iter().collect()
            }
        };
        let mut caption = String::new();
        for text in texts.into_iter().map(|text| text.name().trim()) {
            if caption.len() < CAPTION_CHARS / 2 && !caption.contains(text) {
                caption.extend([
                    if caption.is_empty() { "" } else { " " },
                    &shorten(text, CAPTION_CHARS),
                ]);
            }
        }
        join(clue.unwrap_or_default(), &shorten(&text::tidy(&caption), CAPTION_CHARS))
    }

    fn is_blank(self) -> bool {
        between(&self.twins().words, self.index()..self.end()).is_empty()
    }

    /// The nearest heading before it, or a named container around it.
    pub(crate) fn section_title(self) -> Option<Self> {
        let titles = between(&self.twins().titles, 0..self.index()).iter().rev().take(8);
        let mut titles = titles.map(|&index| self.tree().node(index as usize));
        titles.find(|title| title.role() == Role::Heading || title.contains(self))
    }
}

pub(crate) fn join(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        format!("{first}{second}")
    } else {
        format!("{first}, {second}")
    }
}

/// Adds the section, and then a number, to captions that would be the same.
fn captions(tree: &Tree, members: &[u32]) -> Vec<String> {
    let nodes: Vec<_> = members.iter().map(|&index| tree.node(index as usize)).collect();
    // Links that lead to one place need no telling apart.
    let place = nodes[0].url().filter(|url| !url.ends_with('#') && !url.starts_with("javascript:"));
    if place.is_some()
        && !nodes[0].name().is_empty()
        && nodes.iter().all(|node| node.url() == place)
    {
        return vec![String::new(); nodes.len()];
    }
    let mut captions: Vec<_> = nodes.iter().map(|node| node.nearby_text()).collect();
    if matches!(nodes[0].role(), Role::Row) || nodes[0].role().is_cell() {
        return captions;
    }
    for at in repeated(&captions) {
        let title = shorten(nodes[at].section_title().map_or("", Node::name), CAPTION_CHARS);
        if !captions[at].contains(&*title) {
            captions[at] = join(&captions[at], &title);
        }
    }
    for at in repeated(&captions) {
        captions[at] = join(&captions[at], &format!("{} of {}", at + 1, nodes.len()));
    }
    captions
}

fn repeated(captions: &[String]) -> Vec<usize> {
    let mut counts: HashMap<&str, u32> = HashMap::default();
    captions.iter().for_each(|caption| *counts.entry(caption).or_default() += 1);
    (0..captions.len()).filter(|&at| counts[captions[at].as_str()] > 1).collect()
}
