//! The tasks by agent-browser's documented loop.

use crate::agent::Agent;
use crate::servers::PASSWORD;
use tabwire_harness::assert_has;

pub fn log_in(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    agent.run("snapshot -i");
    agent.act("fill", r#"textbox "Username:""#, &["admin"]);
    agent.act("fill", r#"textbox "Password:""#, &[PASSWORD]);
    agent.press(r#"button "Log in""#);
}

pub fn create_group(agent: &mut Agent, _: &str) {
    agent.follow(agent.reference_after(r#"link "Groups""#, r#"link "Add""#));
    agent.act("fill", r#"textbox "Name:""#, &["Editors"]);
    let options = ["add", "change"]
        .map(|verb| format!("Authentication and Authorization | user | Can {verb} user"));
    agent.act("select", r#"listbox "Available permissions"#, &[&options[0], &options[1]]);
    agent.press(r#"button "Choose selected permissions""#);
    agent.press(r#"button "Save""#);
}

pub fn create_user(agent: &mut Agent, _: &str) {
    agent.follow(agent.reference_after(r#"link "Users""#, r#"link "Add""#));
    agent.act("fill", r#"textbox "Username:""#, &["dana"]);
    let save_with = |agent: &mut Agent, password: &str| {
        agent.act("fill", r#"textbox "Password:""#, &[password]);
        agent.act("fill", r#"textbox "Password confirmation:""#, &[password]);
        agent.press(r#"button "Save""#);
    };
    save_with(agent, "12345");
    // `snapshot -i` leaves the message out.
    assert_has!(agent.run("get text .errorlist"), "This password is too short");
    save_with(agent, "mill-lane-4417");

    // It goes into the pop-up and comes back by itself.
    agent.press("Add another group");
    agent.act("fill", r#"textbox "Name:""#, &["Auditors"]);
    agent.press(r#"button "Save""#);
    agent.press(r#"button "Save""#);
}

pub fn delete_inactive_users(agent: &mut Agent, _: &str) {
    // It is the last of three that read alike.
    agent.press(r#"link "No""#);
    agent.act("check", r#"checkbox "Select all objects"#, &[]);
    agent.act("select", r#"combobox "Action:"#, &["Delete selected users"]);
    agent.press(r#"button "Go""#);
    agent.press(r#"button "Yes, I’m sure""#);
}
