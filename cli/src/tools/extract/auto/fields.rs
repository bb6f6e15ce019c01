//! The parts that the members of a group have in common, as fields.

use super::tree::Tree;
use crate::rows::distinct_names;
use std::collections::{BTreeMap, HashSet};

const SAMPLED_MEMBERS: usize = 40;
const SAMPLED_ELEMENTS: usize = 120;
const MOST_FIELDS: usize = 16;
/// A part that fewer of the members have is no field.
const RAREST: f64 = 0.25;

pub struct Fields {
    pub written: Vec<String>,
    /// How many of them are texts that differ from member to member.
    pub variety: usize,
    /// How much of the members' parts most members have, from 0 to 1.
    pub regularity: f64,
}

/// The way from a member down to a part, and the attribute that is wanted of it.
type Way = (Vec<String>, Option<&'static str>);

/// One part of one member.
#[derive(Clone, Copy)]
struct Part {
    member: usize,
    at: usize,
}

pub fn shared_by(tree: &Tree<'_>, members: &[usize]) -> Fields {
    let sample: Vec<_> =
        members.iter().copied().step_by(members.len().div_ceil(SAMPLED_MEMBERS)).collect();
    let mut ways: BTreeMap<Way, Vec<Part>> = BTreeMap::new();
    for &member in &sample {
        for (at, attribute) in parts_of(tree, member) {
            let way = way_to(tree, Part { member, at }, false);
            ways.entry((way, attribute)).or_default().push(Part { member, at });
        }
    }
    let all_parts: usize = ways.values().map(Vec::len).sum();

    // Where every member has the same few of a kind they are columns, and otherwise a list.
    let mut slots: BTreeMap<Way, Vec<Part>> = BTreeMap::new();
    for ((way, attribute), parts) in ways {
        let mut counts: Vec<_> =
            parts.chunk_by(|a, b| a.member == b.member).map(<[_]>::len).collect();
        counts.sort_unstable();
        let usual = counts[counts.len() / 2];
        let is_fixed =
            counts.iter().filter(|count| **count == usual).count() * 5 >= counts.len() * 4;
        for part in parts {
            let is_column = is_fixed && (2..=MOST_FIELDS).contains(&usual);
            let way = if is_column { way_to(tree, part, true) } else { way.clone() };
            slots.entry((way, attribute)).or_default().push(part);
        }
    }

    let holders = |parts: &[Part]| parts.chunk_by(|a, b| a.member == b.member).count();
    let share = |parts: &[Part]| holders(parts) as f64 / sample.len() as f64;
    let regular: f64 = slots.values().map(|parts| share(parts) * parts.len() as f64).sum();
    let varies = |parts: &[Part]| {
        parts.iter().map(|part| &tree.elements[part.at].text).collect::<HashSet<_>>().len() > 1
    };
    let is_a_control = |(way, attribute): &Way, parts: &[Part]| {
        let is_in_control = way.iter().any(|step| step.split(['.', ':']).next() == Some("button"));
        attribute.is_none() && is_in_control && !varies(parts)
    };
    let mut slots: Vec<_> = slots.into_iter().collect();
    slots.retain(|(way, parts)| share(parts) >= RAREST && !is_a_control(way, parts));
    slots.sort_by_key(|(_, parts)| std::cmp::Reverse(holders(parts)));
    slots.truncate(MOST_FIELDS);
    slots.sort_by_key(|((_, attribute), parts)| {
        (parts[0].at - parts[0].member, attribute.is_some())
    });

    let is_telling = |((_, attribute), parts): &&(Way, Vec<Part>)| {
        attribute.is_none() && share(parts) > 0.5 && varies(parts)
    };
    let names = distinct_names(
        slots.iter().map(|((_, attribute), parts)| name(tree, parts[0], *attribute)),
    );
    let written = names.iter().zip(&slots).map(|(name, ((way, attribute), parts))| {
        let kind = if parts.len() > holders(parts) { ":list" } else { "" };
        let attribute = attribute.map_or_default(|name| format!("@{name}"));
        format!(
            "{}{kind}={}{attribute}",
            name.replace(' ', "_"),
            selector(tree, &sample, way, parts)
        )
    });
    Fields {
        written: written.collect(),
        variety: slots.iter().filter(is_telling).count(),
        regularity: regular / all_parts.max(1) as f64,
    }
}

/// Its texts, links and pictures. An element with words of its own is one text, whatever it holds.
fn parts_of(tree: &Tree<'_>, member: usize) -> Vec<(usize, Option<&'static str>)> {
    let (mut parts, mut text_ends) = (Vec::new(), 0);
    for at in std::iter::once(member).chain(tree.inside(member).take(SAMPLED_ELEMENTS)) {
        let element = &tree.elements[at];
        if at >= text_ends && element.text.contains(char::is_alphanumeric) {
            parts.push((at, None));
            text_ends = if at == member { 0 } else { tree.inside(at).end };
        }
        let leads_somewhere =
            element.address.len() > 1 && !element.address.starts_with("javascript:");
        if leads_somewhere && !element.hidden {
            parts.push((at, Some(if element.tag == "img" { "src" } else { "href" })));
        }
    }
    parts
}

fn way_to(tree: &Tree<'_>, Part { member, at }: Part, is_exact: bool) -> Vec<String> {
    let step = |at: usize| {
        let step = tree.step(at);
        let is_twin = |other: usize| {
            other != at && tree.parent(other) == tree.parent(at) && tree.matches(other, &step)
        };
        let has_twin = is_exact && tree.inside(member).take(SAMPLED_ELEMENTS).any(is_twin);
        if has_twin { format!("{step}:nth-child({})", tree.position(at)) } else { step }
    };
    let mut way: Vec<_> = tree.up_from(at).take_while(|at| *at != member).map(step).collect();
    way.reverse();
    way
}

/// The shortest selector that finds these parts and no others.
fn selector(tree: &Tree<'_>, sample: &[usize], way: &[String], parts: &[Part]) -> String {
    let Some(last) = way.last() else { return String::new() };
    let inside = sample.iter().flat_map(|member| tree.inside(*member).take(20 * SAMPLED_ELEMENTS));
    let is_enough =
        !last.contains(':') && inside.filter(|at| tree.matches(*at, last)).count() == parts.len();
    if is_enough { last.clone() } else { format!("> {}", way.join(" > ")) }
}

fn name(tree: &Tree<'_>, Part { member, at }: Part, attribute: Option<&str>) -> String {
    let named =
        |at: usize| match &*tree.elements[at].tag {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Some("title"),
            "time" => Some("date"),
            // The last word of `card__price`, unless it is generated or a matter of looks.
            _ => tree.classes(at).next()?.rsplit(['-', '_']).next().filter(|word| {
                word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            }),
        };
    match attribute {
        Some("src") => "image",
        Some(_) => "url",
        None => tree
            .up_from(at)
            .take_while(|at| *at != member)
            .take(2)
            .find_map(named)
            .unwrap_or("text"),
    }
    .to_lowercase()
}
