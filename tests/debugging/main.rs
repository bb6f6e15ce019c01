//! What a developer would open DevTools for, judged by what the page and the server saw.

mod logs;
mod recordings;
mod requests;
mod sites;

use std::os::unix::fs::PermissionsExt;
use tabwire_harness::{Rig, Value};

/// Runs one of the scripts beside this file, which put other people's tools to our files.
fn node(t: &Rig, script: &str, arguments: &[&str]) -> String {
    let script = format!("{}/tests/debugging/{script}", env!("CARGO_MANIFEST_DIR"));
    t.program("node", [] as [&str; 0])
        .into_command()
        .arg(script)
        .args(arguments)
        .output()
        .map_or_else(
            |error| panic!("node: {error}"),
            |output| {
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned()
            },
        )
}

/// A JSON file that only its owner may read.
fn private_json(t: &Rig, name: &str) -> Value {
    assert_eq!(t.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    serde_json::from_slice(&std::fs::read(t.path(name)).unwrap()).unwrap()
}

/// The id that starts the last line holding `part`.
fn id_of(listing: &str, part: &str) -> String {
    let line = listing.lines().rfind(|line| line.contains(part));
    line.unwrap_or_else(|| panic!("no {part} in:\n{listing}")).split(' ').next().unwrap().to_owned()
}
