//! What agents and scripts meet: MCP, the skill, defaults, the shell's aids, and the packages.

mod config;
mod mcp;
mod packages;
mod scripts;
mod shell;
mod skills;
mod webmcp;

use std::path::{Path, PathBuf};
use tabwire_harness::{Call, Rig};

const BINARY: &str = env!("CARGO_BIN_EXE_tabwire");

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a script of this folder in Node. It fails by throwing.
fn node(t: &Rig, script: &str, arguments: &[&str]) -> Call {
    let script = checkout("tests/agents").join(script);
    t.program("node", [&[&*script.to_string_lossy()], arguments].concat())
}

/// In o200k, as the benchmark counts them.
fn tokens(t: &Rig, text: &str) -> u64 {
    let script = checkout("xtask/bench/count-tokens.js");
    let counter = t.program("node", [script.to_string_lossy()]);
    let counts = counter.stdin(tabwire_harness::json!([text]).to_string()).run().exits(0).json();
    counts[0].as_u64().expect("a count")
}
