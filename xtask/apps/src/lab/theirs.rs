//! The tasks by agent-browser's documented loop.

use super::{CELL, COPY, NEW_NAME, TABLE, TABLE_NAME};
use crate::agent::Agent;

/// Its `click` has only the left button.
fn open_menu(agent: &mut Agent, label: &str) {
    agent.act("hover", label, &[]);
    agent.run("mouse down right");
    agent.run("mouse up right");
    agent.look();
}

pub fn run_cell(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    agent.uncounted("wait --text 'Markdown File'");
    agent.look();
    agent.run(["click", &agent.reference_after(r#"heading "Notebook""#, "Python 3")]);
    agent.uncounted("wait --text '| Idle'");
    agent.look();
    agent.act("fill", "textbox", &[CELL]);
    agent.run("press Shift+Enter");
    agent.uncounted("wait --text 42042");
    // `snapshot -i` leaves the output out.
    agent.run("get text .jp-OutputArea-output");
    agent.run("press Control+s");
    agent.look();
    agent.press(r#"button "Cancel""#);
}

pub fn rename(agent: &mut Agent, _: &str) {
    open_menu(agent, "Name: Untitled.ipynb");
    agent.press(r#"menuitem "Rename"#);
    agent.run(["keyboard", "type", NEW_NAME.trim_end_matches(".ipynb")]);
    agent.run("press Enter");
    agent.look();
}

/// It only uploads to an input that is in the page, so the file is put there for it, at no cost.
pub fn upload(agent: &mut Agent, _: &str) {
    agent.tool.rig.write(&format!("lab/{TABLE_NAME}"), TABLE);
    agent.uncounted(&format!("click {}", agent.reference(r#"button "Refresh the file"#)));
    agent.look();
}

pub fn download(agent: &mut Agent, _: &str) {
    open_menu(agent, "Name: cities.csv");
    agent.act("download", r#"menuitem "Download""#, &[COPY]);
}
