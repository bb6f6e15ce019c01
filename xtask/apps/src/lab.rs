//! The four tasks in JupyterLab. It starts and answers slowly, so an agent waits wherever a reply
//! does not yet show what it needs, and the number of calls varies a little from run to run.

use crate::agent::{Agent, Cost};
use crate::servers::{Servers, free_port};
use std::fs;
use std::path::PathBuf;
use tabwire_harness::wait_until;

const TABLE: &str = "city,people\nLima,10092000\n";

struct Lab {
    url: String,
    /// The folder that it serves.
    folder: PathBuf,
}

type Task = fn(&mut Agent, &Lab);

const TASKS: [(&str, Task); 4] = [
    ("JupyterLab: run a cell", run_cell),
    ("JupyterLab: rename", rename),
    ("JupyterLab: upload", upload),
    ("JupyterLab: download", download),
];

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
    let lab = Lab { url: format!("http://127.0.0.1:{port}/lab?token={token}"), folder };
    TASKS.map(|(name, task)| (name, agent.cost_of(|agent| task(agent, &lab)))).into()
}

fn run_cell(agent: &mut Agent, lab: &Lab) {
    agent.run(["open", &lab.url]);
    agent.wait_unless_shown("(Notebook)", "Markdown File");
    agent.run(["click", &agent.reference_after(r#"heading "Notebook""#, "Python 3")]);
    agent.wait_unless_shown("| Idle", "| Idle");
    agent.run([
        "fill",
        &agent.reference_after(r#"feed "Cells""#, "textbox"),
        "print(6 * 7 * 1001)",
    ]);
    agent.run("press Shift+Enter");
    agent.wait_unless_shown("42042", "42042");
    agent.run("press ControlOrMeta+s");
    // The first save of an untitled notebook offers to rename it.
    agent.wait_unless_shown("dialog", "Rename file");
    agent.click(r#"button "Cancel""#);
    let saved = || fs::read_to_string(lab.folder.join("Untitled.ipynb")).unwrap_or_default();
    wait_until("the output to be saved", || saved().contains("42042"));
}

fn rename(agent: &mut Agent, lab: &Lab) {
    agent.act("click", r#"button "Untitled.ipynb""#, &["--button", "right"]);
    agent.click(r#"menuitem "Rename"#);
    agent.act("fill", "+ textbox", &["answers.ipynb"]);
    agent.run("press Enter");
    wait_until("the new name", || lab.folder.join("answers.ipynb").exists());
    assert!(!lab.folder.join("Untitled.ipynb").exists());
}

fn upload(agent: &mut Agent, lab: &Lab) {
    agent.tool.rig.write("cities.csv", TABLE);
    agent.act("upload", r#"button "Upload Files""#, &["cities.csv"]);
    agent.wait_unless_shown(r#"clickable "cities.csv""#, "cities.csv");
    assert_eq!(fs::read_to_string(lab.folder.join("cities.csv")).expect("the upload"), TABLE);
}

fn download(agent: &mut Agent, lab: &Lab) {
    agent.act("click", r#"clickable "cities.csv""#, &["--button", "right"]);
    agent.act("download", r#"menuitem "Download""#, &["copy.csv"]);
    let [copy, original] = [agent.tool.rig.path("copy.csv"), lab.folder.join("cities.csv")];
    assert_eq!(fs::read(copy).expect("the download"), fs::read(original).expect("the original"));
}
