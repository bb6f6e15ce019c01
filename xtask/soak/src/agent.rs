//! One agent's stream of commands, and what tabwire told it of each.

use fastrand::Rng;
use tabwire_harness::{Rig, Value, refs_of};

const BUTTONS: usize = 12;

/// What the reply said of an action.
#[derive(Debug, Clone, Copy)]
pub enum Claim {
    Done,
    NotDone,
    Unknown,
}

/// The query names the agent and its visit, so an action in the wrong tab records the wrong name.
pub fn page() -> String {
    let button = |n| format!("<button id=b{n} onclick='note(id)'>Button {n}.</button>");
    let buttons: String = (0..BUTTONS).map(button).collect();
    format!(
        "<script>const note = what => record(location.search.slice(1) + ' ' + what)</script>
         {buttons} <input aria-label=Note oninput='value && note(value)'>"
    )
}

pub struct Agent {
    number: u8,
    rng: Rng,
    steps: u32,
    /// The query of the page that it is on, if it knows.
    visit: Option<String>,
    unclicked: Vec<usize>,
    snapshot: String,
    pub claims: Vec<(String, Claim)>,
    pub errors: Vec<String>,
    pub faults: Vec<String>,
}

impl Agent {
    pub fn new(number: u8, seed: u64) -> Self {
        let rng = Rng::with_seed(seed.wrapping_mul(256).wrapping_add(number.into()));
        let (steps, visit, unclicked, snapshot, claims, errors, faults) = Default::default();
        Self { number, rng, steps, visit, unclicked, snapshot, claims, errors, faults }
    }

    /// Runs one command.
    pub fn step(&mut self, rig: &Rig) {
        self.steps += 1;
        let Some(visit) = self.visit.clone().filter(|_| !self.unclicked.is_empty()) else {
            return self.open(rig);
        };
        let word = format!("w{}", self.steps);
        match self.rng.u8(..10) {
            0..4 => {
                let button = self.unclicked.swap_remove(self.rng.usize(..self.unclicked.len()));
                let by_ref = refs_of(&self.snapshot, &format!("Button {button}.")).pop();
                let target = by_ref.unwrap_or_else(|| format!("#b{button}"));
                self.act(rig, &["click", &target], format!("{visit} b{button}"));
            }
            4 => self.act(rig, &["fill", "input", &word], format!("{visit} {word}")),
            5 => self.act(rig, &["eval", &format!("note('{word}')")], format!("{visit} {word}")),
            6 | 7 => {
                self.snapshot = self.run(rig, &["snapshot", "-i"])["data"]["snapshot"]
                    .as_str()
                    .unwrap_or_default()
                    .to_owned()
            }
            8 if self.rng.bool() => drop(self.run(rig, &["tab", "list"])),
            // Each action makes a request. A log that was still filling would pass for a leak.
            8 => drop(self.run(rig, &["network", "requests", "--clear"])),
            _ => {
                let reply = self.run(rig, &["get", "url"]);
                if reply["ok"] == true && !reply["data"].to_string().contains(&visit) {
                    self.faults.push(format!("{visit} read another page: {reply}"));
                }
            }
        }
    }

    fn open(&mut self, rig: &Rig) {
        let visit = format!("a{}v{}", self.number, self.steps);
        let url = rig.url_on(&format!("a{}.localhost", self.number), &format!("/soak?{visit}"));
        self.visit = Some(visit);
        self.unclicked = (0..BUTTONS).collect();
        self.snapshot.clear();
        if self.run(rig, &["open", &url])["ok"] != true {
            self.visit = None;
        }
    }

    fn act(&mut self, rig: &Rig, words: &[&str], name: String) {
        let reply = self.run(rig, words);
        let claim = match reply["error"]["code"].as_str() {
            Some("outcome_unknown") => Claim::Unknown,
            Some(_) => Claim::NotDone,
            None if reply["data"].to_string().contains("unverified") => Claim::Unknown,
            None => Claim::Done,
        };
        self.claims.push((name, claim));
    }

    /// A command that hangs fails the whole run, in the harness.
    fn run(&mut self, rig: &Rig, words: &[&str]) -> Value {
        let session = format!("agent-{}", self.number);
        let reply = rig.json([&["--session", &session, "--timeout", "30s"], words].concat());
        if let Some(code) = reply["error"]["code"].as_str() {
            self.errors.push(code.to_owned());
            if matches!(code, "tab_gone" | "no_tab" | "stale_ref" | "unknown_ref") {
                self.visit = None;
            }
            let text = reply["error"]["message"].to_string();
            if matches!(code, "internal" | "timeout")
                || text.contains("engine crashed")
                || text.contains("(waited ")
            {
                self.faults.push(format!("{session} {words:?}: {code}: {text}"));
            }
        }
        reply
    }
}
