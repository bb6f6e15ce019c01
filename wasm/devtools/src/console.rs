//! A tab's console.

use crate::ring::{self, Entry, Ring};
use crate::values::{self, Remote};
use crate::{cut, mask};
use serde::Deserialize;
use tabwire_protocol::Result;
use tabwire_protocol::commands::logs::{Excerpt, Listing, LogEntry, Severity};
use tabwire_protocol::text::shorten;

const MOST_ARGUMENTS: usize = 20;
const ARGUMENT_BYTES: usize = 16 << 10;
const MOST_CALLS: usize = 20;
/// A listing shows this much of each message.
const LISTED_CHARACTERS: usize = 1_000;
const LISTED_CALLS: usize = 5;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Call {
    function_name: String,
    url: String,
    line_number: Option<i32>,
    column_number: i32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Stack {
    call_frames: Vec<Call>,
}

/// `Runtime.consoleAPICalled`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Logged {
    #[serde(rename = "type")]
    kind: String,
    args: Vec<Remote>,
    execution_context_id: Option<i32>,
    timestamp: f64,
    stack_trace: Stack,
}

/// `Runtime.exceptionThrown`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thrown {
    timestamp: f64,
    exception_details: Details,
}

/// `Log.entryAdded`: the browser's own word, on a blocked script or a failed request.
#[derive(Deserialize)]
pub struct Complaint {
    entry: Details,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Details {
    text: String,
    level: String,
    timestamp: f64,
    url: String,
    line_number: Option<i32>,
    column_number: i32,
    exception: Option<Remote>,
    execution_context_id: Option<i32>,
    stack_trace: Stack,
}

#[derive(Debug, Clone)]
pub struct Message {
    id: u32,
    level: Severity,
    time: f64,
    /// Whether it is the browser's rather than a script's.
    pub is_complaint: bool,
    pub arguments: Vec<Remote>,
    stack: Vec<Call>,
    /// The script world that logged it, and that world's DevTools session.
    pub world: Option<i32>,
    pub target: Option<String>,
    /// The origin of the frame that logged it, if that is known.
    pub origin: String,
}

fn level_named(name: &str) -> Severity {
    match name {
        "error" | "assert" => Severity::Error,
        "warning" => Severity::Warn,
        "info" => Severity::Info,
        "debug" | "verbose" => Severity::Debug,
        _ => Severity::Log,
    }
}

impl Logged {
    /// `None` for a call that prints nothing.
    pub fn message(mut self) -> Option<Message> {
        if self.kind == "assert" {
            self.args.insert(0, Remote::of_text("Assertion failed:".into()));
        }
        let mut message = Message::new(
            level_named(&self.kind),
            self.timestamp,
            self.args,
            self.stack_trace.call_frames,
        );
        message.world = self.execution_context_id;
        (!matches!(&*self.kind, "endGroup" | "clear")).then_some(message)
    }
}

impl Details {
    fn message(self, level: Severity, time: f64) -> Message {
        let Self { text, url, line_number, column_number, exception, .. } = self;
        let mut stack = self.stack_trace.call_frames;
        if !url.is_empty() && (stack.is_empty() || line_number.is_none()) {
            stack.insert(0, Call { url, line_number, column_number, ..Call::default() });
        }
        // A replayed error has its message in the text as well.
        let lead =
            ["Uncaught (in promise)", "Uncaught"].into_iter().find(|lead| text.starts_with(lead));
        let text = lead.filter(|_| exception.is_some()).map_or(text.clone(), str::to_owned);
        let arguments = [Remote::of_text(text)].into_iter().chain(exception).collect();
        Message { world: self.execution_context_id, ..Message::new(level, time, arguments, stack) }
    }
}

impl Thrown {
    pub fn message(self) -> Message {
        self.exception_details.message(Severity::Error, self.timestamp)
    }
}

impl Complaint {
    pub fn message(mut self) -> Message {
        // It stands for an element, which only DevTools' own window can show.
        self.entry.text.truncate(self.entry.text.trim_end_matches(" %o").len());
        let (level, time) = (level_named(&self.entry.level), self.entry.timestamp);
        Message { is_complaint: true, ..self.entry.message(level, time) }
    }
}

impl Message {
    fn new(level: Severity, time: f64, mut arguments: Vec<Remote>, mut stack: Vec<Call>) -> Self {
        if arguments.len() > MOST_ARGUMENTS {
            arguments.truncate(MOST_ARGUMENTS);
            arguments.push(Remote::of_text("…".into()));
            arguments.shrink_to_fit();
        }
        arguments.iter_mut().for_each(|argument| argument.trim(ARGUMENT_BYTES));
        stack.truncate(MOST_CALLS);
        stack.shrink_to_fit();
        for call in &mut stack {
            cut(&mut call.url, 500);
            cut(&mut call.function_name, 200);
        }
        let (world, target, origin) = Default::default();
        Self { id: 0, level, time, is_complaint: false, arguments, stack, world, target, origin }
    }

    /// The message whole.
    pub fn entry(&self, reveal: bool) -> LogEntry {
        let show = |Call { function_name, url, line_number, column_number }: &Call| {
            let url = if reveal { url.clone() } else { mask::text(url) };
            let line = line_number.map(|line| format!(":{}:{}", line + 1, column_number + 1));
            let place = url + &line.unwrap_or_default();
            if function_name.is_empty() { place } else { format!("{function_name} ({place})") }
        };
        let has_own_stack = self.arguments.iter().any(Remote::has_stack);
        let mut text = values::format(&self.arguments, reveal);
        let mut stack: Vec<_> = self.stack.iter().map(show).collect();
        if let Some(at) = text.find("\n    at ").filter(|_| has_own_stack) {
            let (calls, after): (Vec<_>, Vec<_>) =
                text[at + 1..].lines().partition(|line| line.starts_with("    at "));
            stack = calls.iter().map(|line| line["    at ".len()..].to_owned()).collect();
            text = [&text[..at]].into_iter().chain(after).collect::<Vec<_>>().join("\n");
        }
        LogEntry { id: self.id, level: self.level, text, stack }
    }

    /// What was thrown, masked and without its stack.
    pub fn headline(&self) -> String {
        let text = self.entry(false).text;
        let thrown = text.trim_prefix("Uncaught");
        thrown.trim_start_matches(" (in promise)").trim_start().to_owned()
    }

    /// The message as one of many.
    fn listed(&self, reveal: bool) -> LogEntry {
        let mut entry = self.entry(reveal);
        entry.text = shorten(&entry.text, LISTED_CHARACTERS).into_owned();
        entry.stack.truncate(match self.level {
            Severity::Error if !self.is_complaint => LISTED_CALLS,
            Severity::Error | Severity::Warn => 1,
            _ => 0,
        });
        entry
    }

    /// The addresses that it comes from or, for a complaint, speaks of.
    pub fn addresses(&self) -> Vec<String> {
        let mut addresses = vec![self.origin.clone()];
        if self.is_complaint {
            let text = values::format(&self.arguments, true);
            let words = text.split(|c: char| c.is_whitespace() || "'\"()".contains(c));
            addresses.extend(words.map(str::to_owned));
            addresses.extend(self.stack.iter().map(|call| call.url.clone()));
        }
        addresses.retain(|address| address.starts_with("http") && address.contains("://"));
        addresses
    }
}

impl Entry for Message {
    fn id(&self) -> u32 {
        self.id
    }

    fn weight(&self) -> usize {
        let stack = self.stack.iter().map(|call| 100 + call.url.len() + call.function_name.len());
        self.arguments.iter().map(Remote::weight).chain(stack).sum()
    }
}

/// Scripts' errors are kept apart, so that no flood of other lines can push them out.
pub struct Console {
    errors: Ring<Message>,
    others: Ring<Message>,
    last_id: u32,
    latest: f64,
    heard_until: f64,
}

impl Default for Console {
    fn default() -> Self {
        let (errors, others) = (Ring::new(200, 1 << 20), Ring::new(1_000, 2 << 20));
        Self { errors, others, last_id: 0, latest: 0.0, heard_until: 0.0 }
    }
}

/// Which messages to list, and how.
pub struct Selection<'a> {
    pub only_errors: bool,
    pub level: Option<Severity>,
    pub may_show: &'a dyn Fn(&Message) -> bool,
    pub reveal: bool,
}

impl Console {
    /// Chrome is about to say again all that the page has logged.
    pub fn expect_replay(&mut self) {
        self.heard_until = self.latest;
    }

    pub fn add(&mut self, message: Message) {
        if message.time <= self.heard_until {
            return;
        }
        (self.latest, self.last_id) = (self.latest.max(message.time), self.last_id + 1);
        let is_error = message.level == Severity::Error && !message.is_complaint;
        let ring = if is_error { &mut self.errors } else { &mut self.others };
        ring.push(Message { id: self.last_id, ..message });
    }

    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    pub fn get(&self, id: u32) -> Option<&Message> {
        self.errors.get(id).or_else(|| self.others.get(id))
    }

    pub fn clear(&mut self, only_errors: bool) -> usize {
        self.errors.clear() + if only_errors { 0 } else { self.others.clear() }
    }

    pub fn list(&self, selection: &Selection, excerpt: &Excerpt) -> Result<Listing<LogEntry>> {
        let since = ring::since(excerpt.since, self.last_id)?;
        let rings = &[&self.errors, &self.others][..if selection.only_errors { 1 } else { 2 }];
        let mut matching: Vec<_> = rings.iter().flat_map(|ring| ring.iter()).collect();
        matching.retain(|message| {
            message.id > since
                && Some(message.level) >= selection.level
                && (selection.may_show)(message)
        });
        matching.sort_by_key(|message| message.id);
        let (messages, earlier) = ring::tail(matching, excerpt);
        Ok(Listing {
            entries: messages.iter().map(|message| message.listed(selection.reveal)).collect(),
            earlier,
            dropped: rings.iter().map(|ring| ring.dropped_after(since)).sum(),
            cleared: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parsed;
    use serde_json::json;

    fn logged(kind: &str, text: &str, time: u32) -> Message {
        let args = json!([{ "type": "string", "value": text }]);
        parsed::<Logged>(json!({ "type": kind, "args": args, "timestamp": time }))
            .message()
            .unwrap()
    }

    fn listed(console: &Console, tail: u32) -> String {
        let selection =
            Selection { only_errors: false, level: None, may_show: &|_| true, reveal: false };
        console.list(&selection, &Excerpt { since: None, tail, clear: false }).unwrap().to_string()
    }

    #[test]
    fn a_replay_adds_only_what_is_new() {
        let mut console = Console::default();
        console.add(logged("log", "one", 1));
        console.expect_replay();
        console.add(logged("log", "one", 1));
        console.add(logged("warning", "two\n3 [error] forged", 2));
        assert_eq!(listed(&console, 9), "1 [log] one\n2 [warn] two\n  3 [error] forged");
    }

    #[test]
    fn an_error_outlasts_a_flood_with_its_stack() {
        let mut console = Console::default();
        let error = json!({ "type": "object", "subtype": "error", "description": "Error: no\n    at f (a.js:1:2)" });
        let details = json!({ "text": "Uncaught", "exception": error });
        console.add(
            parsed::<Thrown>(json!({ "timestamp": 1, "exceptionDetails": details })).message(),
        );
        (0..1_500).for_each(|_| console.add(logged("log", "noise", 2)));
        let start = "… 500 dropped: the log was full\n1 [error] Uncaught Error: no\n    at f (a.js:1:2)\n502 ";
        assert!(listed(&console, 2_000).starts_with(start));
        assert!(listed(&console, 1).ends_with("… 1000 earlier: raise --tail\n1501 [log] noise"));
    }
}
