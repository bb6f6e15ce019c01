//! Holds a snapshot to Chrome's own accessibility tree.

use crate::{Inspector, Rig, Value, json};

/// How many things Chrome's tree has, and those of them that the snapshot lacks or gets wrong.
#[derive(Debug, Default)]
pub struct Tally {
    pub total: usize,
    pub agreed: usize,
    pub misses: Vec<String>,
}

impl Tally {
    fn add(&mut self, weight: usize, miss: Option<String>) {
        self.total += weight;
        self.agreed += if miss.is_none() { weight } else { 0 };
        self.misses.extend(miss);
    }

    pub fn percent(&self) -> f64 {
        if self.total == 0 { 100.0 } else { 100.0 * self.agreed as f64 / self.total as f64 }
    }
}

#[derive(Debug, Default)]
pub struct Agreement {
    /// Controls with the same role and name, element by element.
    pub controls: Tally,
    /// Of those, the ones that also have the same states.
    pub states: Tally,
    /// Counted in letters and digits. A run of text counts only if all of it is there, in order.
    pub text: Tally,
}

/// The states that Chrome reports for every control that can have them.
const STATES: [&str; 6] = ["checked", "mixed", "pressed", "selected", "expanded", "disabled"];

impl Rig {
    /// Compares the session's page, which `tab` inspects, with Chrome's tree of it.
    pub fn compare_with_chrome(&self, tab: &Inspector) -> Agreement {
        let ours = self.json("snapshot --all")["data"].take();
        // One element has one ref, whichever tree it was found in.
        let chromes = self.json("snapshot --all --native --timeout 300s")["data"].take();
        let mut agreement = Agreement::default();
        let brief = |entry: &Value| format!("{} {}", entry["role"], entry["name"]);
        let states = |entry: &Value| {
            STATES.map(|state| {
                entry["states"].as_array().is_some_and(|all| all.contains(&json!(state)))
            })
        };
        for (reference, theirs) in chromes["refs"].as_object().expect("refs") {
            let own = &ours["refs"][reference];
            let is_same = brief(own) == brief(theirs);
            agreement
                .controls
                .add(1, (!is_same).then(|| format!("{} is {}", brief(theirs), brief(own))));
            if is_same {
                agreement
                    .states
                    .add(1, (states(own) != states(theirs)).then(|| format!("{theirs} is {own}")));
            }
        }

        let shown = letters(&without_refs(ours["snapshot"].as_str().expect("text")));
        let tree = tab.send("Accessibility.getFullAXTree", json!({}));
        let nodes = tree["nodes"].as_array().expect("nodes").iter();
        for node in
            nodes.filter(|node| node["role"]["value"] == "StaticText" && node["ignored"] == false)
        {
            let text = node["name"]["value"].as_str().unwrap_or_default();
            let wanted = letters(text);
            agreement
                .text
                .add(wanted.chars().count(), (!shown.contains(&wanted)).then(|| text.to_owned()));
        }
        agreement
    }
}

fn without_refs(snapshot: &str) -> String {
    let parts =
        snapshot.split("](@e").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
