//! The tasks with tabwire. JupyterLab starts and answers slowly, so an agent waits wherever a reply
//! does not yet show what it needs, and the number of calls varies a little from run to run.

use super::{CELL, COPY, NEW_NAME, TABLE_NAME};
use crate::agent::Agent;

pub fn run_cell(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    agent.wait_unless_shown("(Notebook)", "Markdown File");
    agent.run(["click", &agent.reference_after(r#"heading "Notebook""#, "Python 3")]);
    agent.wait_unless_shown("| Idle", "| Idle");
    agent.run(["fill", &agent.reference_after(r#"feed "Cells""#, "textbox"), CELL]);
    agent.run("press Shift+Enter");
    agent.wait_unless_shown("42042", "42042");
    agent.run("press ControlOrMeta+s");
    // The first save of an untitled notebook offers to rename it.
    agent.wait_unless_shown("dialog", "Rename file");
    agent.click(r#"button "Cancel""#);
}

pub fn rename(agent: &mut Agent, _: &str) {
    agent.act("click", r#"button "Untitled.ipynb""#, &["--button", "right"]);
    agent.click(r#"menuitem "Rename"#);
    agent.act("fill", "+ textbox", &[NEW_NAME]);
    agent.run("press Enter");
}

pub fn upload(agent: &mut Agent, _: &str) {
    agent.act("upload", r#"button "Upload Files""#, &[TABLE_NAME]);
    agent.wait_unless_shown(r#"clickable "cities.csv""#, TABLE_NAME);
}

pub fn download(agent: &mut Agent, _: &str) {
    agent.act("click", r#"clickable "cities.csv""#, &["--button", "right"]);
    agent.act("download", r#"menuitem "Download""#, &[COPY]);
}
