//! Flows: running, saving and recording them, and `watch`.

mod recording;
mod running;
mod saving;
mod watching;

use tabwire_harness::*;

fn read(t: &Rig, name: &str) -> String {
    std::fs::read_to_string(t.path(name)).unwrap()
}

/// The lines of a flow, less its comments, with the fixture site as `SITE`.
fn commands(t: &Rig, flow: &str) -> Vec<String> {
    let lines = flow.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.replace(&t.url(""), "SITE")).collect()
}
