//! All that a solver has: commands, and the text that they print.

use regex_lite::Regex;
use std::sync::LazyLock;
use tabwire_harness::Rig;

/// Why a solver could not go on.
pub struct Miss(pub String);

pub type Result<T = ()> = std::result::Result<T, Miss>;

/// Something that a reply gave a ref.
#[derive(Clone)]
pub struct Control {
    pub role: String,
    pub name: String,
    pub id: String,
    /// What follows the ref: states, a caption and a value.
    pub rest: String,
    /// All of the line that it is on.
    pub line: String,
}

/// The controls in a reply or a snapshot, in order.
pub fn controls(text: &str) -> Vec<Control> {
    static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(\w+)(?: "([^"]*)")? \[ref=(e\d+)\]|\[([^\]]*)\]\(@(e\d+)\)"#;
        Regex::new(pattern).expect("a pattern")
    });
    let in_line = |line: &str| {
        let control = |found: regex_lite::Captures| {
            let part = |a, b| found.get(a).or(found.get(b)).map(|part| part.as_str().to_owned());
            Control {
                role: part(1, 1).unwrap_or_else(|| "link".to_owned()),
                name: part(2, 4).unwrap_or_default(),
                id: format!("@{}", part(3, 5).unwrap_or_default()),
                rest: line[found.get(0).map_or(0, |all| all.end())..].to_owned(),
                line: line.to_owned(),
            }
        };
        CONTROL.captures_iter(line).map(control).collect::<Vec<_>>()
    };
    text.lines().flat_map(in_line).collect()
}

/// The groups of each match of `pattern` in `text`.
pub fn matches<const N: usize>(text: &str, pattern: &str) -> Vec<[String; N]> {
    let pattern = Regex::new(&format!("(?m){pattern}")).expect("a pattern");
    let groups = |found: regex_lite::Captures| {
        std::array::from_fn(|at| found.get(at + 1).map_or("", |part| part.as_str()).to_owned())
    };
    pattern.captures_iter(text).map(groups).collect()
}

/// The groups of the last match, which in a changed line is the new text.
pub fn read<const N: usize>(text: &str, pattern: &str) -> Result<[String; N]> {
    need(matches(text, pattern).pop(), pattern)
}

pub fn number(text: &str) -> Result<i32> {
    need(text.parse().ok(), &format!("a number in {text:?}"))
}

pub fn need<T>(found: Option<T>, what: &str) -> Result<T> {
    found.ok_or_else(|| Miss(format!("was not shown {what}")))
}

pub struct Agent<'r> {
    rig: &'r Rig,
    /// The task, as the page words it.
    pub task: String,
    /// The latest snapshot.
    pub page: String,
    /// Each command of the episode, and what it printed.
    history: Vec<(String, String)>,
}

impl<'r> Agent<'r> {
    pub fn new(rig: &'r Rig) -> Self {
        Self { rig, task: String::new(), page: String::new(), history: Vec::new() }
    }

    /// Begins an episode and takes the first look. Only from there on are calls counted.
    pub fn start(&mut self) -> Result {
        self.click("clickable", "START")?;
        self.history.clear();
        self.look()?;
        self.task =
            need(self.page.lines().find_map(|line| line.strip_prefix("- ")), "a task")?.into();
        Ok(())
    }

    pub fn run(&mut self, words: &[&str]) -> Result<String> {
        let outcome = self.rig.run(words);
        let printed = outcome.stdout + &outcome.stderr;
        self.history.push((words.join(" "), printed.clone()));
        if outcome.status == 0 { Ok(printed) } else { Err(Miss("a command failed".to_owned())) }
    }

    pub fn look(&mut self) -> Result {
        self.page = self.run(&["snapshot"])?;
        Ok(())
    }

    /// Parts of the task's wording.
    pub fn asked<const N: usize>(&self, pattern: &str) -> Result<[String; N]> {
        read(&self.task, pattern)
    }

    /// The first control that `fits` in the latest reply that has one.
    pub fn find(&self, what: &str, fits: impl Fn(&Control) -> bool) -> Result<Control> {
        let mut seen = self.history.iter().rev().flat_map(|(_, reply)| controls(reply));
        need(seen.find(fits), what)
    }

    pub fn named(&self, role: &str, name: &str) -> Result<Control> {
        self.find(&format!("{role} {name:?}"), |found| found.role == role && found.name == name)
    }

    /// The controls of one role in the latest snapshot.
    pub fn all(&self, role: &str) -> Vec<Control> {
        controls(&self.page).into_iter().filter(|control| control.role == role).collect()
    }

    pub fn nth(&self, role: &str, index: usize) -> Result<Control> {
        need(self.all(role).into_iter().nth(index), &format!("{role} number {}", index + 1))
    }

    pub fn on(&mut self, verb: &str, control: &Control) -> Result<String> {
        self.run(&[verb, &control.id])
    }

    pub fn click(&mut self, role: &str, name: &str) -> Result<String> {
        self.on("click", &self.named(role, name)?)
    }

    pub fn fill(&mut self, control: &Control, text: &str) -> Result<String> {
        self.run(&["fill", &control.id, "--", text])
    }

    pub fn submit(&mut self) -> Result {
        self.click("button", "Submit").map(drop)
    }

    /// Fills the page's last text box, and submits.
    pub fn answer(&mut self, text: &str) -> Result {
        self.fill(&need(self.all("textbox").pop(), "a textbox")?, text)?;
        self.submit()
    }

    pub fn calls(&self) -> usize {
        self.history.len()
    }

    pub fn bytes(&self) -> usize {
        self.history.iter().map(|(_, reply)| reply.len()).sum()
    }

    pub fn transcript(&self) -> String {
        self.history.iter().map(|(line, reply)| format!("$ {line}\n{reply}")).collect()
    }
}
