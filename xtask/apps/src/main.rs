//! Eight tasks in Django's admin and JupyterLab, done as an agent would do them: every ref comes
//! from an earlier reply, with no eval and no coordinates. The apps' own data judges each.

mod admin;
mod agent;
mod lab;
mod servers;

use agent::Agent;
use servers::Apps;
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

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [binary, venv, options @ ..] = &arguments[..] else {
        eprintln!("Run this with `cargo xtask apps`.");
        return ExitCode::from(2);
    };
    let rig = Rig::start(binary);
    let apps = Apps::start(&rig, venv.into());
    let mut agent = Agent::new(&rig, options.iter().any(|option| option == "--show"));
    let mut rows = Vec::new();
    for (name, task) in TASKS {
        let (calls, bytes) = agent.spent();
        task(&mut agent, &apps);
        rows.push((name, agent.spent().0 - calls, agent.spent().1 - bytes));
    }
    let (calls, bytes) = agent.spent();
    rows.extend([("All", calls, bytes), ("Goal", MOST_CALLS, MOST_BYTES)]);
    println!("| {:26} | Calls | Bytes |\n|{:-<28}|------:|------:|", "Task", "");
    for (name, calls, bytes) in rows {
        println!("| {name:26} | {calls:5} | {bytes:5} |");
    }
    ExitCode::from(u8::from(calls > MOST_CALLS || bytes > MOST_BYTES))
}
