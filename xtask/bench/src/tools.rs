//! The two tools, and the tokenizer.

use std::cmp::Ordering;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tabwire_harness::{Call, Line, Rig, Value, json};

/// An agent thinks between calls. Without a pause, each run would share the cores with the drawing
/// of whatever the other tool, or the benchmark itself, has just changed.
pub const PAUSE: Duration = Duration::from_millis(50);

fn beside_manifest(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Tabwire,
    AgentBrowser,
}

pub struct Tool<'a> {
    pub side: Side,
    pub rig: &'a Rig,
    program: PathBuf,
}

/// One job, done once.
#[derive(Default)]
pub struct Run {
    pub took: Duration,
    pub reply: String,
}

impl std::iter::Sum for Run {
    fn sum<I: Iterator<Item = Self>>(runs: I) -> Self {
        let add = |all: Self, run: Self| Self {
            took: all.took + run.took,
            reply: all.reply + &run.reply,
        };
        runs.fold(Self::default(), add)
    }
}

impl<'a> Tool<'a> {
    pub fn tabwire(rig: &'a Rig, binary: &Path) -> Self {
        Self { side: Side::Tabwire, rig, program: binary.to_owned() }
    }

    /// agent-browser, in a tab of its own that is in front.
    pub fn agent_browser(rig: &'a Rig) -> Self {
        // The native binary: the package's own command would add Node's start-up to every call.
        let machine = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        let native = format!("node_modules/agent-browser/bin/agent-browser-linux-{machine}");
        let native = beside_manifest(&native);
        std::fs::set_permissions(&native, PermissionsExt::from_mode(0o755))
            .expect("agent-browser is installed, as `cargo xtask bench` does");
        let tool = Self { side: Side::AgentBrowser, rig, program: native };
        rig.serve("/start", "<title>Start</title>");
        tool.run(["connect", &rig.browser().port.to_string()]);
        tool.run(["tab", "new", &tool.url("/start")]);
        rig.tab(&tool.url("/start")).send("Page.bringToFront", json!({}));
        tool
    }

    /// tabwire and agent-browser, each in a tab of its own.
    pub fn pair(rig: &'a Rig, binary: &Path) -> [Self; 2] {
        let ours = Self::tabwire(rig, binary);
        rig.serve("/start", "<title>Start</title>");
        ours.run(["open", &ours.url("/start")]);
        [ours, Self::agent_browser(rig)]
    }

    /// Each tool has a site of its own, so that their tabs share no process.
    pub fn url(&self, path: &str) -> String {
        let host = if self.side == Side::Tabwire { "a.localhost" } else { "b.localhost" };
        self.rig.url_on(host, path)
    }

    /// Evaluates an expression in this tool's tab, over a connection that neither tool has.
    pub fn judge(&self, expression: &str) -> Value {
        self.rig.tab(&self.url("/")).eval(expression)
    }

    pub fn call(&self, line: impl Line) -> Call {
        let call = self.rig.program(&self.program, line);
        // The first keeps agent-browser off the network; the second ends its daemon if we are killed.
        call.env("AGENT_BROWSER_NO_VERSION_CHECK", "1")
            .env("AGENT_BROWSER_IDLE_TIMEOUT_MS", "120000")
    }

    /// Times one whole process, which must succeed.
    pub fn run(&self, line: impl Line) -> Run {
        let mut command = self.call(line).into_command();
        let start = Instant::now();
        let output = command.output().expect("start the tool");
        let took = start.elapsed();
        // An agent pays for both streams.
        let reply = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
        let arguments: Vec<_> = command.get_args().collect();
        assert!(output.status.success(), "{:?} {arguments:?} failed: {reply}", self.program);
        Run { took, reply }
    }

    pub fn run_after_pause(&self, line: impl Line) -> Run {
        std::thread::sleep(PAUSE);
        self.run(line)
    }

    pub fn open_with_controls(&self, path: &str) {
        self.run(["open", &self.url(path)]);
        self.wait_for_load();
        self.judge(include_str!("controls.js"));
    }

    pub fn wait_for_load(&self) {
        self.rig.tab(&self.url("/")).wait_for("document.readyState === 'complete'");
    }

    pub fn version(&self) -> String {
        self.call("--version").ok()
    }
}

impl Drop for Tool<'_> {
    fn drop(&mut self) {
        if self.side == Side::AgentBrowser {
            self.call("close").into_command().output().ok();
        }
    }
}

/// Each side's median run. They take turns, and turns at going first, and the first turn is not
/// counted.
pub fn take_turns(runs: u32, attempt: impl Fn(usize, u32) -> Run) -> [Run; 2] {
    let mut timed = [Vec::new(), Vec::new()];
    for turn in 0..=runs {
        for side in if turn % 2 == 0 { [0, 1] } else { [1, 0] } {
            let run = attempt(side, turn);
            timed[side].extend((turn > 0).then_some(run));
        }
    }
    timed.map(|runs| median_by(runs, |a, b| a.took.cmp(&b.took)))
}

/// The middle one, or the greater of two. There must be at least one.
pub fn median_by<T>(mut values: Vec<T>, order: impl FnMut(&T, &T) -> Ordering) -> T {
    values.sort_by(order);
    values.swap_remove(values.len() / 2)
}

pub fn count_tokens(rig: &Rig, texts: &[&str]) -> Vec<u64> {
    let script = beside_manifest("count-tokens.js");
    let node = rig.program("node", [script.to_string_lossy()]);
    let counts = node.stdin(json!(texts).to_string()).run().exits(0).json();
    counts.as_array().into_iter().flatten().filter_map(Value::as_u64).collect()
}
