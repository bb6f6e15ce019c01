//! Solves MiniWoB++ tasks through tabwire, and lets each page judge.
//!
//! A solver knows how its task is worded and laid out, as an agent would after one look. It reads
//! only replies and snapshots, and acts only on refs, so what it misses the product failed to show
//! or to do.

mod agent;
mod solvers;

use agent::{Agent, Miss};
use clap::Parser;
use solvers::Solver;
use std::path::PathBuf;
use std::process::ExitCode;
use tabwire_harness::{Response, Rig};

/// Solve MiniWoB++ tasks through tabwire, and print a Markdown table
#[derive(Parser)]
#[command(bin_name = "cargo xtask miniwob")]
struct Options {
    /// The binary to run; without it, `cargo xtask miniwob` builds one
    #[arg(long, value_name = "PATH")]
    binary: PathBuf,
    /// The `html` folder of the miniwob package, which `cargo xtask miniwob` fetches
    #[arg(long, value_name = "DIR", hide = true)]
    pages: PathBuf,
    /// Only these tasks
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    #[arg(value_parser = solvers::TASKS.map(|(name, _)| name))]
    only: Vec<String>,
    /// Episodes of each task, seeded 1, 2 and so on
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
}

#[derive(Default)]
struct Score {
    solved: u32,
    reward: f64,
    calls: usize,
    bytes: usize,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let fail = |message: String| -> ! {
        clap::Error::raw(clap::error::ErrorKind::Io, message + "\n").exit()
    };
    let binary = options.binary.canonicalize();
    let binary = binary.unwrap_or_else(|error| fail(format!("cannot use --binary: {error}")));
    let core = std::fs::read_to_string(options.pages.join("core/core.js"));
    let core = core.unwrap_or_else(|error| fail(format!("cannot read the pages: {error}")));

    let rig = Rig::start(binary);
    rig.serve_folder("/", &options.pages);
    rig.serve("/core/core.js", Response::script(core + "\n" + include_str!("episodes.js")));

    println!("| Task | Solved | Mean reward | Calls | Bytes read |\n|---|--:|--:|--:|--:|");
    let is_chosen = |name: &str| options.only.is_empty() || options.only.iter().any(|n| n == name);
    let (mut all, mut episodes) = (Score::default(), 0);
    for (name, solve) in solvers::TASKS.into_iter().filter(|(name, _)| is_chosen(name)) {
        let mut score = Score::default();
        let (mut agent, mut is_fresh) = (Agent::new(&rig), true);
        for seed in 1..=options.seeds {
            // An episode that went well leaves the page ready for the next.
            let url = is_fresh.then(|| rig.url(&format!("/miniwob/{name}.html?seed={seed}")));
            let (reward, miss) = play(&rig, &mut agent, url, solve);
            is_fresh = reward < 1.0 || miss.is_some();
            if reward < 1.0 {
                let why = miss.map_or_else(|| format!("reward {reward}"), |Miss(why)| why);
                eprintln!("--- {name}, seed {seed}: {why}\n{}", agent.transcript());
            }
            score.add(reward, &agent);
            all.add(reward, &agent);
        }
        episodes += options.seeds;
        score.print(name, options.seeds);
    }
    all.print("**All**", episodes);
    if all.solved == episodes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// One episode, and the page's reward: 0 if it gave none.
fn play(rig: &Rig, agent: &mut Agent, url: Option<String>, solve: Solver) -> (f64, Option<Miss>) {
    let opened = url.map_or(Ok(()), |url| agent.run(&["open", &url]).map(drop));
    let outcome = opened.and_then(|()| agent.start()).and_then(|()| solve(agent));
    let reward = rig.take_recorded().first().and_then(|reward| reward.parse().ok());
    (reward.unwrap_or(0.0), outcome.err())
}

impl Score {
    fn add(&mut self, reward: f64, agent: &Agent) {
        self.solved += u32::from(reward >= 1.0);
        self.reward += reward;
        self.calls += agent.calls();
        self.bytes += agent.bytes();
    }

    /// Calls and bytes are means too.
    fn print(&self, name: &str, episodes: u32) {
        let [reward, calls, bytes] = [self.reward, self.calls as f64, self.bytes as f64]
            .map(|sum| sum / f64::from(episodes));
        println!(
            "| {name} | {} of {episodes} | {reward:.2} | {calls:.1} | {bytes:.0} |",
            self.solved
        );
    }
}
