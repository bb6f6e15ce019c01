//! The four tasks in Django's admin. Each begins where the last one ended.

use crate::agent::Agent;
use crate::django_and_lab::Apps;
use crate::servers::PASSWORD;
use tabwire_harness::assert_has;

pub fn log_in(agent: &mut Agent, apps: &Apps) {
    agent.run(["open", &apps.admin_url]);
    agent.run(["form", "Username=admin", &format!("Password={PASSWORD}")]);
    agent.click(r#"button "Log in""#);
    assert_eq!(
        apps.query("select username from auth_user where last_login is not null"),
        ["admin"]
    );
}

pub fn create_group(agent: &mut Agent, apps: &Apps) {
    agent.run(["click", &agent.reference_after("[Groups]", "[Add]")]);
    agent.act("fill", r#"textbox "Name:""#, &["Editors"]);
    agent.act("select", r#"listbox "Available permissions"#, &["Can add user", "Can change user"]);
    agent.click(r#"button "Choose selected permissions""#);
    agent.click(r#"button "Save""#);
    let granted = "select g.name || ' ' || codename from auth_group g \
                   join auth_group_permissions on group_id = g.id \
                   join auth_permission p on p.id = permission_id order by 1";
    assert_eq!(apps.query(granted), ["Editors add_user", "Editors change_user"]);
}

/// Meets a validation error, mends it, and gives the user a new group through the pop-up.
pub fn create_user(agent: &mut Agent, apps: &Apps) {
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
    let members = "select username || ' ' || name from auth_user u \
                   join auth_user_groups on user_id = u.id join auth_group g on g.id = group_id";
    assert_eq!(apps.query(members), ["dana Auditors"]);
}

pub fn delete_inactive_users(agent: &mut Agent, apps: &Apps) {
    agent.run(["click", &agent.reference_after("By active", r#"link "No""#)]);
    agent.act("check", r#"checkbox "Select all objects"#, &[]);
    agent.act("select", r#"combobox "Action:""#, &["Delete selected users"]);
    agent.click(r#"button "Go""#);
    agent.click(r#"button "Yes, I’m sure""#);
    // Of 40 users, 5 were inactive; the administrator and dana are the other two.
    assert_eq!(apps.query("select count(*) || ' ' || min(is_active) from auth_user"), ["37 1"]);
}
