//! The tasks by agent-browser's documented loop: `snapshot -i` after each click. It takes none
//! after setting a field, and the waits that its guide advises are not counted.

use crate::agent::Agent;
use crate::servers::PASSWORD;
use tabwire_harness::assert_has;

/// Clicks, and looks at what came of it.
fn follow(agent: &mut Agent, reference: String) {
    agent.run(["click", &reference]);
    agent.uncounted("wait 1500");
    agent.run("snapshot -i");
}

fn press(agent: &mut Agent, label: &str) {
    follow(agent, agent.reference(label));
}

pub fn log_in(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    agent.run("snapshot -i");
    agent.act("fill", r#"textbox "Username:""#, &["admin"]);
    agent.act("fill", r#"textbox "Password:""#, &[PASSWORD]);
    press(agent, r#"button "Log in""#);
}

pub fn create_group(agent: &mut Agent, _: &str) {
    follow(agent, agent.reference_after(r#"link "Groups""#, r#"link "Add""#));
    agent.act("fill", r#"textbox "Name:""#, &["Editors"]);
    let options = ["add", "change"]
        .map(|verb| format!("Authentication and Authorization | user | Can {verb} user"));
    agent.act("select", r#"listbox "Available permissions"#, &[&options[0], &options[1]]);
    press(agent, r#"button "Choose selected permissions""#);
    press(agent, r#"button "Save""#);
}

pub fn create_user(agent: &mut Agent, _: &str) {
    follow(agent, agent.reference_after(r#"link "Users""#, r#"link "Add""#));
    agent.act("fill", r#"textbox "Username:""#, &["dana"]);
    let save_with = |agent: &mut Agent, password: &str| {
        agent.act("fill", r#"textbox "Password:""#, &[password]);
        agent.act("fill", r#"textbox "Password confirmation:""#, &[password]);
        press(agent, r#"button "Save""#);
    };
    save_with(agent, "12345");
    // `snapshot -i` leaves the message out.
    assert_has!(agent.run("get text .errorlist"), "This password is too short");
    save_with(agent, "mill-lane-4417");

    // It goes into the pop-up and comes back by itself.
    press(agent, "Add another group");
    agent.act("fill", r#"textbox "Name:""#, &["Auditors"]);
    press(agent, r#"button "Save""#);
    press(agent, r#"button "Save""#);
}

pub fn delete_inactive_users(agent: &mut Agent, _: &str) {
    // It is the last of three that read alike.
    press(agent, r#"link "No""#);
    agent.act("check", r#"checkbox "Select all objects"#, &[]);
    agent.act("select", r#"combobox "Action:"#, &["Delete selected users"]);
    press(agent, r#"button "Go""#);
    press(agent, r#"button "Yes, I’m sure""#);
}
