//! Runs commands, counts what they print, and remembers it as an agent's context would.

use tabwire_bench::tools::{self, Tool};
use tabwire_harness::{Call, Line, Rig, refs_of};

/// What an agent spent on a task.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub calls: usize,
    pub bytes: usize,
    pub tokens: usize,
}

impl Cost {
    pub fn of(rig: &Rig, calls: usize, printed: &str) -> Self {
        Self {
            calls,
            bytes: printed.len(),
            tokens: tools::count_tokens(rig, &[printed])[0] as usize,
        }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, cost| Self {
            calls: sum.calls + cost.calls,
            bytes: sum.bytes + cost.bytes,
            tokens: sum.tokens + cost.tokens,
        })
    }
}

/// A task with one tool. It is given the site's address.
pub type Steps = fn(&mut Agent, &str);

pub struct Agent<'a> {
    pub tool: &'a Tool<'a>,
    /// Standard output and standard error together, oldest first.
    replies: Vec<String>,
    shows: bool,
}

impl<'a> Agent<'a> {
    pub fn new(tool: &'a Tool<'a>, shows: bool) -> Self {
        Self { tool, replies: Vec::new(), shows }
    }

    /// Does `task`, and says what it took.
    pub fn cost_of(&mut self, task: impl FnOnce(&mut Self)) -> Cost {
        let start = self.replies.len();
        task(self);
        Cost::of(self.tool.rig, self.replies.len() - start, &self.replies[start..].concat())
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&mut self, line: impl Line) -> String {
        let words = line.words();
        let reply = self.reply(&words.join(" "), self.tool.call(words));
        self.replies.push(reply.clone());
        reply
    }

    /// Runs commands in one call, as the skill advises when all their targets are in hand.
    #[track_caller]
    pub fn batch(&mut self, lines: &[&str]) -> String {
        self.run([&["batch"], lines].concat())
    }

    /// Runs a command that must succeed, at no cost.
    #[track_caller]
    pub fn uncounted(&self, line: &str) {
        self.reply(line, self.tool.call(line));
    }

    /// All that a call prints. It must succeed.
    #[track_caller]
    pub fn reply(&self, line: &str, call: Call) -> String {
        let outcome = call.run();
        let reply = format!("{}{}", outcome.stderr, outcome.stdout);
        if self.shows {
            println!("$ {line}\n{reply}");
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
            let mut offers = reply.lines().filter(|line| !line.contains(" above: "));
            let offer = offers.find_map(|line| line.split_once(": snapshot --from "));
            let (_, from) = offer.unwrap_or_else(|| panic!("{label} is not on the page"));
            self.run(format!("snapshot --from {from}").as_str());
        }
    }
}

/// agent-browser's documented loop: `snapshot -i` after each click. It takes none after setting a
/// field, and the waits that its guide advises are not counted.
impl Agent<'_> {
    #[track_caller]
    pub fn look(&mut self) {
        self.uncounted("wait 1500");
        self.uncounted("wait --load load");
        self.run("snapshot -i");
    }

    #[track_caller]
    pub fn follow(&mut self, reference: String) {
        self.run(["click", &reference]);
        self.look();
    }

    #[track_caller]
    pub fn press(&mut self, label: &str) {
        self.follow(self.reference(label));
    }
}
