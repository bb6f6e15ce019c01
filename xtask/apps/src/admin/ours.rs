//! The tasks with tabwire.

use crate::agent::Agent;
use crate::servers::PASSWORD;
use tabwire_harness::assert_has;

pub fn log_in(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    let form = format!("form Username=admin Password={PASSWORD}");
    agent.batch(&[&form, &click(agent, r#"button "Log in""#)]);
}

pub fn create_group(agent: &mut Agent, _: &str) {
    agent.run(["click", &agent.reference_after("[Groups]", "[Add]")]);
    let permissions = agent.reference(r#"listbox "Available permissions"#);
    agent.batch(&[
        "form Name=Editors",
        &format!("select {permissions} 'Can add user' 'Can change user'"),
        &click(agent, r#"button "Choose selected permissions""#),
        &click(agent, SAVE),
    ]);
}

pub fn create_user(agent: &mut Agent, _: &str) {
    agent.click("[Authentication and Authorization]");
    agent.run(["click", &agent.reference_after("[Users]", "[Add]")]);
    let form = "form Username=dana Password=12345 'Password confirmation=12345'";
    assert_has!(agent.batch(&[form, &click(agent, SAVE)]), "This password is too short");
    let form = "form Password=mill-lane-4417 'Password confirmation=mill-lane-4417'";
    agent.batch(&[form, &click(agent, SAVE)]);
    let save_user = click(agent, SAVE);

    agent.read_on_to("Add another group");
    let reply = agent.click("Add another group");
    let tab = reply.split("`tabwire tab ").nth(1).and_then(|rest| rest.split('`').next());
    agent.run(["tab", tab.expect("the reply names the pop-up")]);
    agent.batch(&["form Name=Auditors", &click(agent, SAVE)]);
    agent.run(save_user.as_str());
}

pub fn delete_inactive_users(agent: &mut Agent, _: &str) {
    agent.run(["click", &agent.reference_after("By active", "[No]")]);
    agent.batch(&[
        &format!("check {}", agent.reference(r#"checkbox "Select all objects"#)),
        "form 'Action=Delete selected users'",
        &click(agent, r#"button "Go""#),
    ]);
    agent.click(r#"button "Yes, I’m sure""#);
}

const SAVE: &str = r#"button "Save""#;

/// The line that clicks what was last shown as `label`.
fn click(agent: &Agent, label: &str) -> String {
    format!("click {}", agent.reference(label))
}
