//! Runs commands, counts what they print, and remembers it as an agent's context would.

use tabwire_harness::{Call, Line, Rig, refs_of};

pub struct Agent<'a> {
    pub rig: &'a Rig,
    /// Standard output and standard error together, oldest first.
    replies: Vec<String>,
    shows: bool,
}

impl<'a> Agent<'a> {
    pub fn new(rig: &'a Rig, shows: bool) -> Self {
        Self { rig, replies: Vec::new(), shows }
    }

    /// The calls so far, and the bytes that they printed.
    pub fn spent(&self) -> (usize, usize) {
        (self.replies.len(), self.replies.iter().map(String::len).sum())
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&mut self, line: impl Line) -> String {
        let words = line.words();
        let reply = self.reply(&words.join(" "), self.rig.call(words));
        self.replies.push(reply.clone());
        reply
    }

    /// All that a call prints. It must succeed.
    #[track_caller]
    pub fn reply(&self, line: &str, call: Call) -> String {
        let outcome = call.run();
        let reply = format!("{}{}", outcome.stderr, outcome.stdout);
        if self.shows {
            println!("$ tabwire {line}\n{reply}");
        }
        outcome.ok();
        reply
    }

    /// The ref that last followed `label`. Twins are told apart by a longer label.
    #[track_caller]
    pub fn reference(&self, label: &str) -> String {
        let seen = self.replies.iter().rev().find_map(|reply| refs_of(reply, label).pop());
        seen.unwrap_or_else(|| panic!("no reply gave a ref to {label}"))
    }

    /// Runs `verb` on the element that was last shown as `label`.
    #[track_caller]
    pub fn act(&mut self, verb: &str, label: &str, rest: &[&str]) -> String {
        let words = [verb.to_owned(), self.reference(label)].into_iter();
        self.run(words.chain(rest.iter().map(|word| word.to_string())).collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> String {
        self.act("click", label, &[])
    }

    /// The first ref after the latest `anchor`, for twins that only their place tells apart.
    #[track_caller]
    pub fn reference_after(&self, anchor: &str, label: &str) -> String {
        let after = self.replies.iter().rev().filter_map(|reply| reply.split_once(anchor));
        let seen = after.flat_map(|(_, rest)| refs_of(rest, label)).next();
        seen.unwrap_or_else(|| panic!("no reply gave a ref to {label} after {anchor}"))
    }

    /// Waits for `text`, unless the last reply has already shown `shown`.
    #[track_caller]
    pub fn wait_unless_shown(&mut self, shown: &str, text: &str) {
        if !self.replies.last().is_some_and(|reply| reply.contains(shown)) {
            self.run(["wait", "--text", text, "--timeout", "90s"]);
        }
    }

    /// Takes up the last reply's offer of the lines below, until one of them is `label`.
    #[track_caller]
    pub fn read_on_to(&mut self, label: &str) {
        while let Some(reply) = self.replies.last().filter(|reply| !reply.contains(label)) {
            let offer = reply.rsplit_once("below: ").and_then(|(_, rest)| rest.lines().next());
            let offer = offer.unwrap_or_else(|| panic!("{label} is not on the page")).to_owned();
            self.run(offer.as_str());
        }
    }
}
