//! Many agents at once, while the host, the worker and tabs are killed under them. The fixture
//! server's own count is the judge.

mod agent;
mod faults;

use agent::{Agent, Claim};
use clap::Parser;
use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};
use tabwire_harness::{Response, Rig, ref_of};

/// Run mixed commands in many sessions while things are broken, and check what really happened
#[derive(Parser)]
#[command(bin_name = "cargo xtask soak")]
struct Options {
    /// The binary to soak; without it, `cargo xtask soak` builds a release
    #[arg(long, value_name = "PATH", required = true)]
    binary: PathBuf,
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u8).range(1..))]
    sessions: u8,
    /// How many commands in all
    #[arg(long, default_value_t = 20_000)]
    commands: usize,
    /// About how many commands go by between faults
    #[arg(long, value_name = "COMMANDS", default_value_t = 150)]
    fault_every: usize,
    /// Chooses the commands and the faults; the order in which agents run is the machine's
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// First leave a session alone for this long, and check that it carries on
    #[arg(long, value_name = "SECONDS", default_value_t = 360)]
    idle: u64,
    /// Use the WebSocket bridge
    #[arg(long)]
    bridge: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let binary = std::path::absolute(&options.binary).expect("a path to the binary");
    let rig = Rig::builder(binary).bridge(options.bridge).start();
    rig.route("/soak*", |_| Response::page(&agent::page()));
    let mut faults = idle(&rig, Duration::from_secs(options.idle));
    faults.extend(soak(&rig, &options));
    faults.iter().for_each(|fault| println!("FAULT: {fault}"));
    println!("{} faults, with seed {}", faults.len(), options.seed);
    ExitCode::from(u8::from(!faults.is_empty()))
}

fn idle(rig: &Rig, span: Duration) -> Vec<String> {
    rig.page("<button onclick=\"record('saved')\">Save</button>");
    let save = ref_of(&rig.ok("snapshot"), r#"button "Save""#);
    thread::sleep(span);
    let clicked = rig.run(["click", &save]);
    println!("After {span:?} idle, a click on the old ref took {:.0?}.", clicked.took);
    let is_sound = rig.take_recorded() == ["saved"] && clicked.stderr.is_empty();
    rig.ok("close");
    if is_sound {
        Vec::new()
    } else {
        vec![format!("the idle session did not carry on: {clicked}")]
    }
}

fn soak(rig: &Rig, options: &Options) -> Vec<String> {
    let (began, sent) = (Instant::now(), AtomicUsize::new(0));
    let mut agents: Vec<_> = (0..options.sessions).map(|n| Agent::new(n, options.seed)).collect();
    let mut run_until = |total: usize, meanwhile: &mut dyn FnMut()| {
        thread::scope(|scope| {
            for agent in &mut agents {
                let take_one = || {
                    sent.try_update(Ordering::Relaxed, Ordering::Relaxed, |n| {
                        (n < total).then_some(n + 1)
                    })
                };
                scope.spawn(move || {
                    while take_one().is_ok() {
                        agent.step(rig);
                    }
                });
            }
            meanwhile();
        });
    };
    // A restart frees all memory, so the second half has no faults, and is measured in two parts.
    let half = options.commands / 2;
    let mut caused = Vec::new();
    run_until(half, &mut || caused = faults::cause(rig, options, &sent, half));
    run_until(half + half / 2, &mut || {});
    let warm = tabwire_harness::Memory::of(rig);
    run_until(options.commands, &mut || {});
    let last = tabwire_harness::Memory::of(rig);

    println!("{} commands in {:.0?}.", options.commands, began.elapsed());
    println!("Faults caused: {}.", tally(caused));
    println!("Errors: {}.", tally(agents.iter().flat_map(|agent| agent.errors.clone())));
    println!("Memory at three quarters: {warm}. At the end: {last}.");
    let mut faults = judge(rig.recorded(), agents.iter().flat_map(|agent| &agent.claims));
    faults.extend(last.has_outgrown(&warm).then(|| "memory is not flat".to_owned()));
    faults.extend(agents.into_iter().flat_map(|agent| agent.faults));
    faults
}

/// Each action makes its page record a name that no other action, and no other tab, would.
fn judge<'a>(
    recorded: Vec<String>,
    claims: impl Iterator<Item = &'a (String, Claim)>,
) -> Vec<String> {
    let mut happened = HashMap::<String, usize>::new();
    recorded.into_iter().for_each(|name| *happened.entry(name).or_default() += 1);
    let (mut faults, mut kinds) = (Vec::new(), Vec::new());
    for (name, claim) in claims {
        let times = happened.remove(name).unwrap_or_default();
        kinds.push(format!("{claim:?}"));
        if !matches!(
            (claim, times),
            (Claim::Done, 1) | (Claim::NotDone, 0) | (Claim::Unknown, 0 | 1)
        ) {
            faults.push(format!("{name} was reported as {claim:?}, and happened {times} times"));
        }
    }
    println!("Actions: {}.", tally(kinds));
    faults.extend(
        happened.into_keys().map(|name| format!("{name} happened, and nobody asked for it")),
    );
    faults
}

/// "3 a, 1 b"
fn tally(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort();
    let counts: Vec<_> =
        names.chunk_by(|a, b| a == b).map(|run| format!("{} {}", run.len(), run[0])).collect();
    if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
}
