//! The four tasks in JupyterLab. It starts and answers slowly, so an agent waits wherever a reply
//! does not yet show what it needs, and the number of calls varies a little from run to run.

use crate::agent::Agent;
use crate::django_and_lab::Apps;
use std::fs;
use tabwire_harness::wait_until;

const TABLE: &str = "city,people\nLima,10092000\n";

pub fn run_cell(agent: &mut Agent, apps: &Apps) {
    agent.run(["open", &apps.lab_url]);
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
    let saved = || fs::read_to_string(apps.lab_folder.join("Untitled.ipynb")).unwrap_or_default();
    wait_until("the output to be saved", || saved().contains("42042"));
}

pub fn rename(agent: &mut Agent, apps: &Apps) {
    agent.act("click", r#"button "Untitled.ipynb""#, &["--button", "right"]);
    agent.click(r#"menuitem "Rename"#);
    agent.act("fill", "+ textbox", &["answers.ipynb"]);
    agent.run("press Enter");
    wait_until("the new name", || apps.lab_folder.join("answers.ipynb").exists());
    assert!(!apps.lab_folder.join("Untitled.ipynb").exists());
}

pub fn upload(agent: &mut Agent, apps: &Apps) {
    agent.rig.write("cities.csv", TABLE);
    agent.act("upload", r#"button "Upload Files""#, &["cities.csv"]);
    agent.wait_unless_shown(r#"clickable "cities.csv""#, "cities.csv");
    assert_eq!(fs::read_to_string(apps.lab_folder.join("cities.csv")).expect("the upload"), TABLE);
}

pub fn download(agent: &mut Agent, apps: &Apps) {
    agent.act("click", r#"clickable "cities.csv""#, &["--button", "right"]);
    agent.act("download", r#"menuitem "Download""#, &["copy.csv"]);
    let [copy, original] = [agent.rig.path("copy.csv"), apps.lab_folder.join("cities.csv")];
    assert_eq!(fs::read(copy).expect("the download"), fs::read(original).expect("the original"));
}
