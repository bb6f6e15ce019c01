//! Real tasks in real apps, with no eval and no coordinates. The apps' own data judges each.
//!
//! Those in Django's admin and JupyterLab take every ref from an earlier reply, as an agent does the
//! first time. The others are flows, as it would keep them.

mod admin;
mod agent;
mod flows;
mod lab;
mod servers;

use agent::{Agent, Cost};
use servers::Servers;
use std::path::Path;
use std::process::ExitCode;
use tabwire_bench::tools::Tool;
use tabwire_harness::Rig;

const MOST_CALLS: usize = 60;
const MOST_BYTES: usize = 50_000;

/// The name that chooses the tasks which are done by refs.
const BY_REFS: &str = "django-and-jupyterlab";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [binary, installed, rest @ ..] = &arguments[..] else {
        eprintln!("Run this with `cargo xtask apps`.");
        return ExitCode::from(2);
    };
    let known: Vec<_> = flows::APPS.iter().map(|(name, _)| *name).chain([BY_REFS]).collect();
    let (flags, names): (Vec<_>, Vec<_>) =
        rest.iter().map(String::as_str).partition(|word| ["--show", "--serve"].contains(word));
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        eprintln!("{name} is not --show, --serve or one of: {}", known.join(", "));
        return ExitCode::from(2);
    }
    let is_chosen = |name| names.is_empty() || names.contains(&name);
    let chosen = flows::APPS.into_iter().filter(|(name, _)| is_chosen(name));

    let rig = Rig::builder(binary);
    let rig = if flags.contains(&"--serve") { rig.no_browser() } else { rig }.start();
    let servers = || Servers::new(&rig, Path::new(installed));
    if flags.contains(&"--serve") {
        let mut servers = servers();
        let apps: Vec<_> = chosen.map(|(name, start)| (name, start(&mut servers))).collect();
        apps.iter().for_each(|(name, app)| println!("{name}: {}", app.url));
        println!("Log in as agent, with {}.", servers::PASSWORD);
        println!("Files are in {}.", rig.path("").display());
        println!("Stop process {} to end it all.", std::process::id());
        loop {
            std::thread::park();
        }
    }

    let (tool, shows) = (Tool::tabwire(&rig, Path::new(binary)), flags.contains(&"--show"));
    let mut agent = Agent::new(&tool, shows);
    println!("| {:30} | Calls | Bytes | Tokens |\n|{:-<32}|------:|------:|-------:|", "Task", "");
    for (name, start) in chosen {
        let mut servers = servers();
        let app = start(&mut servers);
        let cost = flows::run(&agent, name, &app.url);
        (app.judge)(&servers);
        print_row(name, cost);
    }
    if !is_chosen(BY_REFS) {
        return ExitCode::SUCCESS;
    }
    let by_refs = |agent: &mut Agent| {
        let tasks = [admin::run(agent, servers()), lab::run(agent, servers())];
        print_rows(tasks.concat())
    };
    let all = by_refs(&mut agent);
    print_row("Those eight", all);
    // Last, since agent-browser attaches to every tab.
    agent.uncounted("close");
    let theirs = by_refs(&mut Agent::new(&Tool::agent_browser(&rig), shows));
    print_row("The same, with agent-browser", theirs);
    ExitCode::from(u8::from(all.calls > MOST_CALLS || all.bytes > MOST_BYTES))
}

fn print_row(name: &str, Cost { calls, bytes, tokens }: Cost) {
    println!("| {name:30} | {calls:5} | {bytes:5} | {tokens:6} |");
}

/// Gives their sum.
fn print_rows(rows: Vec<(&str, Cost)>) -> Cost {
    rows.into_iter().inspect(|(name, cost)| print_row(name, *cost)).map(|(_, cost)| cost).sum()
}
