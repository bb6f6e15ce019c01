//! Four tasks in Django's admin, for either tool. Each begins where the last one ended.

mod ours;
mod theirs;

use crate::agent::{Agent, Cost, Steps};
use crate::servers::{Servers, free_port, source};
use tabwire_bench::tools::Side;

const DATABASE: &str = "admin.sqlite3";

struct Task {
    name: &'static str,
    ours: Steps,
    theirs: Steps,
    /// A query, and the rows that it must find afterwards.
    proof: (&'static str, &'static [&'static str]),
}

const TASKS: [Task; 4] = [
    Task {
        name: "Admin: log in",
        ours: ours::log_in,
        theirs: theirs::log_in,
        proof: ("select username from auth_user where last_login is not null", &["admin"]),
    },
    Task {
        name: "Admin: create a group",
        ours: ours::create_group,
        theirs: theirs::create_group,
        proof: (
            "select g.name || ' ' || codename from auth_group g \
             join auth_group_permissions on group_id = g.id \
             join auth_permission p on p.id = permission_id order by 1",
            &["Editors add_user", "Editors change_user"],
        ),
    },
    // It meets a validation error, mends it, and gives the user a new group through the pop-up.
    Task {
        name: "Admin: create a user",
        ours: ours::create_user,
        theirs: theirs::create_user,
        proof: (
            "select username || ' ' || name from auth_user u \
             join auth_user_groups on user_id = u.id join auth_group g on g.id = group_id",
            &["dana Auditors"],
        ),
    },
    // Of 40 users, 5 were inactive; the administrator and dana are the other two.
    Task {
        name: "Admin: filter and delete",
        ours: ours::delete_inactive_users,
        theirs: theirs::delete_inactive_users,
        proof: ("select count(*) || ' ' || min(is_active) from auth_user", &["37 1"]),
    },
];

/// Does each task, on a new database.
pub fn run(agent: &mut Agent, mut servers: Servers) -> Vec<(&'static str, Cost)> {
    let port = free_port();
    let django = |line: &str| {
        let call = servers.python(line).env("PYTHONPATH", source("admin"));
        call.env("DJANGO_SETTINGS_MODULE", "settings")
    };
    django("-m seed").ok();
    let server = django(&format!("-m django runserver --noreload 127.0.0.1:{port}"));
    servers.serve(port, server);
    let url = format!("http://127.0.0.1:{port}/admin/");
    let costs = TASKS.map(|Task { name, ours, theirs, proof: (query, rows) }| {
        let steps = if agent.tool.side == Side::Tabwire { ours } else { theirs };
        let cost = agent.cost_of(|agent| steps(agent, &url));
        assert_eq!(servers.query(DATABASE, query), rows, "{name}");
        (name, cost)
    });
    std::fs::remove_file(servers.rig.path(DATABASE)).expect("remove the database");
    costs.into()
}
