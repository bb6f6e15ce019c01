//! The tasks with tabwire.

use crate::agent::Agent;
use crate::servers::PASSWORD;
use tabwire_harness::assert_has;

pub fn log_in(agent: &mut Agent, url: &str) {
    agent.run(["open", url]);
    agent.run(["form", "Username=admin", &format!("Password={PASSWORD}")]);
    agent.click(r#"button "Log in""#);
}

pub fn create_group(agent: &mut Agent, _: &str) {
    agent.run(["click", &agent.reference_after("[Groups]", "[Add]")]);
    agent.act("fill", r#"textbox "Name:""#, &["Editors"]);
    agent.act("select", r#"listbox "Available permissions"#, &["Can add user", "Can change user"]);
    agent.click(r#"button "Choose selected permissions""#);
    agent.click(r#"button "Save""#);
}

pub fn create_user(agent: &mut Agent, _: &str) {
    agent.click("[Authentication and Authorization]");
    agent.run(["click", &agent.reference_after("[Users]", "[Add]")]);
    agent.run("form Username=dana Password=12345 'Password confirmation=12345'");
    assert_has!(agent.click(r#"button "Save""#), "This password is too short");
    agent.run("form Password=mill-lane-4417 'Password confirmation=mill-lane-4417'");
    agent.click(r#"button "Save""#);

    agent.read_on_to("Add another group");
    let reply = agent.click("Add another group");
    let tab = reply.split("`tabwire tab ").nth(1).and_then(|rest| rest.split('`').next());
    agent.run(["tab", tab.expect("the reply names the pop-up")]);
    agent.act("fill", r#"textbox "Name:""#, &["Auditors"]);
    agent.click(r#"button "Save""#);
    // The last ref that was printed as "Save" is the closed pop-up's.
    agent.run(["click", r#"button "Save""#]);
}

pub fn delete_inactive_users(agent: &mut Agent, _: &str) {
    agent.run(["click", &agent.reference_after("By active", r#"link "No""#)]);
    agent.act("check", r#"checkbox "Select all objects"#, &[]);
    agent.act("select", r#"combobox "Action:""#, &["Delete selected users"]);
    agent.click(r#"button "Go""#);
    agent.click(r#"button "Yes, I’m sure""#);
}
