//! Real tasks in real apps, with no eval and no coordinates. The apps' own data judges each.
//!
//! Those in Django's admin and JupyterLab take every ref from an earlier reply, as an agent does the
//! first time. The others are flows, as it would keep them.

mod admin;
mod agent;
mod django_and_lab;
mod flows;
mod lab;
mod servers;

use agent::Agent;
use django_and_lab::Apps;
use servers::Servers;
use std::path::Path;
use std::process::ExitCode;
use tabwire_harness::Rig;

const MOST_CALLS: usize = 60;
const MOST_BYTES: usize = 50_000;

type Task = fn(&mut Agent, &Apps);

const TASKS: [(&str, Task); 8] = [
    ("Admin: log in", admin::log_in),
    ("Admin: create a group", admin::create_group),
    ("Admin: create a user", admin::create_user),
    ("Admin: filter and delete", admin::delete_inactive_users),
    ("JupyterLab: run a cell", lab::run_cell),
    ("JupyterLab: rename", lab::rename),
    ("JupyterLab: upload", lab::upload),
    ("JupyterLab: download", lab::download),
];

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

    let mut agent = Agent::new(&rig, flags.contains(&"--show"));
    let mut rows = Vec::new();
    for (name, start) in chosen {
        let mut servers = servers();
        let app = start(&mut servers);
        let (calls, bytes) = flows::run(&agent, name, &app.url);
        (app.judge)(&servers);
        rows.push((name, calls, bytes));
    }
    if is_chosen(BY_REFS) {
        let apps = Apps::start(servers());
        for (name, task) in TASKS {
            let (calls, bytes) = agent.spent();
            task(&mut agent, &apps);
            rows.push((name, agent.spent().0 - calls, agent.spent().1 - bytes));
        }
        rows.push(("Those eight", agent.spent().0, agent.spent().1));
        rows.push(("Their goal", MOST_CALLS, MOST_BYTES));
    }
    println!("| {:26} | Calls | Bytes |\n|{:-<28}|------:|------:|", "Task", "");
    for (name, calls, bytes) in rows {
        println!("| {name:26} | {calls:5} | {bytes:5} |");
    }
    let (calls, bytes) = agent.spent();
    ExitCode::from(u8::from(calls > MOST_CALLS || bytes > MOST_BYTES))
}
