//! Four tasks in JupyterLab, for either tool. Each begins where the last one ended.

mod ours;
mod theirs;

use crate::agent::{Agent, Cost, Steps};
use crate::servers::{Servers, free_port};
use std::fs;
use tabwire_bench::tools::Side;
use tabwire_harness::wait_until;

const CELL: &str = "print(6 * 7 * 1001)";
const NEW_NAME: &str = "answers.ipynb";
const TABLE_NAME: &str = "cities.csv";
const TABLE: &str = "city,people\nLima,10092000\n";
const COPY: &str = "copy.csv";

struct Task {
    name: &'static str,
    ours: Steps,
    theirs: Steps,
    /// A file, and what it must come to hold.
    proof: (&'static str, &'static str),
}

const TASKS: [Task; 4] = [
    Task {
        name: "JupyterLab: run a cell",
        ours: ours::run_cell,
        theirs: theirs::run_cell,
        proof: ("lab/Untitled.ipynb", "42042"),
    },
    Task {
        name: "JupyterLab: rename",
        ours: ours::rename,
        theirs: theirs::rename,
        proof: ("lab/answers.ipynb", "42042"),
    },
    Task {
        name: "JupyterLab: upload",
        ours: ours::upload,
        theirs: theirs::upload,
        proof: ("lab/cities.csv", TABLE),
    },
    Task {
        name: "JupyterLab: download",
        ours: ours::download,
        theirs: theirs::download,
        proof: (COPY, TABLE),
    },
];

/// Does each task, in a new folder.
pub fn run(agent: &mut Agent, mut servers: Servers) -> Vec<(&'static str, Cost)> {
    let (rig, port) = (servers.rig, free_port());
    let folder = rig.path("lab");
    fs::create_dir(&folder).expect("a folder");
    let token = rig.state().parent().and_then(|root| root.file_name()).expect("a random name");
    let token = token.to_string_lossy();
    // The last three keep JupyterLab from asking the internet for news, updates and extensions.
    let line = format!(
        "-m jupyterlab --no-browser --allow-root --ip=127.0.0.1 --port={port} \
         --ServerApp.root_dir=lab --IdentityProvider.token={token} --LabApp.news_url= \
         --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate \
         --LabApp.extension_manager=readonly"
    );
    servers.serve(port, servers.python(line.as_str()));
    rig.write(TABLE_NAME, TABLE);
    let url = format!("http://127.0.0.1:{port}/lab?token={token}");
    let costs = TASKS.map(|Task { name, ours, theirs, proof: (file, text) }| {
        let steps = if agent.tool.side == Side::Tabwire { ours } else { theirs };
        let cost = agent.cost_of(|agent| steps(agent, &url));
        wait_until(name, || fs::read_to_string(rig.path(file)).is_ok_and(|it| it.contains(text)));
        (name, cost)
    });
    assert!(!folder.join("Untitled.ipynb").exists());
    // JupyterLab keeps its open tabs in the home folder.
    for folder in [folder, rig.home().join(".jupyter")] {
        fs::remove_dir_all(folder).expect("remove JupyterLab's files");
    }
    fs::remove_file(rig.path(COPY)).expect("remove the download");
    costs.into()
}
