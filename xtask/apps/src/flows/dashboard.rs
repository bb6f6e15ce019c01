//! Optuna Dashboard: React, Material UI and Plotly.

use super::Started;
use crate::servers::{Servers, free_port, source};

pub fn start(servers: &mut Servers) -> Started {
    let port = free_port();
    servers.python([source("seeds/dashboard.py").as_str()]).ok();
    servers.rig.write("findings.txt", "Depth 4 is best.\n");
    std::fs::create_dir(servers.rig.path("artifacts")).expect("a folder");
    let line = format!(
        "sqlite:///studies.sqlite3 --host 127.0.0.1 --port {port} --artifact-dir artifacts"
    );
    servers.serve(port, servers.python_tool("optuna-dashboard", line.as_str()));
    Started { url: format!("http://127.0.0.1:{port}"), judge: Box::new(judge) }
}

fn judge(servers: &Servers) {
    let query = |sql| servers.query("studies.sqlite3", sql);
    let kept = query(
        "select value_json from study_system_attributes natural join studies \
         where study_name = 'churn-forest'",
    );
    for part in ["Depth 4 wins", "findings.txt"] {
        assert!(kept.iter().any(|value| value.contains(part)), "{kept:?}");
    }
    assert_eq!(servers.read("trials.csv").lines().count(), 31);
}
