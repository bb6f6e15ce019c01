//! What is timed, and the proof that each run did its job.

use crate::tools::{self, Run, Side, Tool};
use clap::ValueEnum;
use tabwire_harness::ref_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Job {
    SnapshotAll,
    Snapshot,
    SnapshotI,
    Title,
    ClickResult,
    Click,
    Fill,
    OpenResult,
    Open,
    Eval,
    Screenshot,
}

impl Job {
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    /// Says where the two tools' commands differ.
    pub fn title(self) -> &'static str {
        match self {
            Self::SnapshotAll => "`snapshot --all`, against `snapshot`",
            Self::Snapshot => "`snapshot` within its budget, against `snapshot`",
            Self::SnapshotI => "`snapshot -i` within its budget, against `snapshot -i`",
            Self::Title => "`get title`",
            Self::ClickResult => "`click` with its result, against `click` and `snapshot`",
            Self::Click => "`click --no-observe`, against `click`",
            Self::Fill => "`fill --no-observe`, against `fill`",
            Self::OpenResult => "`open` with its view, against `open` and `snapshot -i`",
            Self::Open => "`open --no-observe`, against `open`",
            Self::Eval => "`eval`",
            Self::Screenshot => "`screenshot`",
        }
    }
}

pub fn measure(job: Job, tools: &[Tool; 2], path: &str, runs: u32) -> [Run; 2] {
    let targets = tools.each_ref().map(|tool| prepare(job, tool, path));
    tools::take_turns(runs, |side, turn| attempt(job, &tools[side], path, &targets[side], turn))
}

/// Opens the page afresh, and returns the ref that the job acts on, if it has one.
fn prepare(job: Job, tool: &Tool, path: &str) -> String {
    tool.open_with_controls(path);
    let label = match job {
        Job::ClickResult | Job::Click => r#"button "Bench button""#,
        Job::Fill => r#"textbox "Bench field""#,
        _ => return String::new(),
    };
    ref_of(&tool.run("snapshot").reply, label)
}

fn attempt(job: Job, tool: &Tool, path: &str, target: &str, turn: u32) -> Run {
    let ours = tool.side == Side::Tabwire;
    let with = |line: &str, our_flag: &str| format!("{line} {}", if ours { our_flag } else { "" });
    let timed = |line: String| tool.run_after_pause(line);
    let followed = |run: Run, look: Option<&str>| -> Run {
        std::iter::once(run).chain(look.map(|line| tool.run(line))).sum()
    };
    // Every run meets something new, so that no cached answer can count.
    let mark = format!("Mark{turn}");
    let pressed = format!("Pressed {} times", turn + 1);
    let showing = |run: Run, proof: &str| {
        assert!(run.reply.contains(proof), "{job:?} did not show {proof:?}:\n{:.2000}", run.reply);
        run
    };
    let held = |expression: &str, proof: &str| assert_eq!(tool.judge(expression), proof, "{job:?}");
    let result = "document.getElementById('bench-result').textContent";
    let change_page = || {
        // Reading a size lays the page out now, in neither tool's time.
        let link = "document.getElementById('bench-mark')";
        tool.judge(&format!("{link}.textContent = '{mark}'; {link}.offsetWidth"));
    };
    match job {
        Job::SnapshotAll | Job::Snapshot | Job::SnapshotI => {
            change_page();
            let line = if job == Job::SnapshotI { "snapshot -i" } else { "snapshot" };
            showing(timed(with(line, if job == Job::SnapshotAll { "--all" } else { "" })), &mark)
        }
        Job::Title | Job::Eval => {
            tool.judge(&format!("document.title = '{mark}'"));
            let line = if job == Job::Title { "get title" } else { "eval document.title" };
            showing(timed(line.to_owned()), &mark)
        }
        Job::ClickResult => {
            let run = followed(timed(format!("click {target}")), (!ours).then_some("snapshot"));
            held(result, &pressed);
            showing(run, &pressed)
        }
        Job::Click => {
            let run = timed(with(&format!("click {target}"), "--no-observe"));
            held(result, &pressed);
            run
        }
        Job::Fill => {
            let run = timed(with(&format!("fill {target} {mark}"), "--no-observe"));
            held("document.getElementById('bench-field').value", &mark);
            run
        }
        Job::Open | Job::OpenResult => {
            let url = tool.url(&format!("{path}?{mark}"));
            let run = timed(with(
                &format!("open {url}"),
                if job == Job::Open { "--no-observe" } else { "" },
            ));
            let run = followed(run, (job == Job::OpenResult && !ours).then_some("snapshot -i"));
            held("location.href", &url);
            // What is left of this load must not run in the other tool's time.
            tool.wait_for_load();
            run
        }
        Job::Screenshot => {
            change_page();
            let file = tool.rig.path("shot.png");
            let run = timed(format!("screenshot '{}'", file.display()));
            assert!(std::fs::read(&file).is_ok_and(|bytes| bytes.starts_with(b"\x89PNG")));
            std::fs::remove_file(file).expect("remove a screenshot");
            run
        }
    }
}
