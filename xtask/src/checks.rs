//! Everything that must pass.

use crate::install::{self, WASM};
use crate::run::{self, Result, cargo, command, root};
use std::process::Command;

/// The code for these systems is type-checked here, and not run.
const OTHER_SYSTEMS: [&str; 2] = ["x86_64-pc-windows-gnu", "aarch64-apple-darwin"];

pub fn everything() -> Result {
    install::test_tools()?;
    install::widgets()?;
    // One command for the whole workspace, so that each dependency is built with one set of
    // features, once. Two at a time, since each browser test keeps a core busy.
    let tests = cargo("test --workspace --locked --no-fail-fast -- --test-threads=2");
    run::all(javascript_checks()?.into_iter().chain(rust_checks()?).chain([tests]))
}

pub fn lint() -> Result {
    run::all(javascript_checks()?.into_iter().chain(rust_checks()?))
}

pub fn lint_javascript() -> Result {
    run::all(javascript_checks()?)
}

fn javascript_checks() -> Result<Vec<Command>> {
    install::npm_packages("")?;
    let tools = ["eslint --max-warnings 0", "tsc -p tsconfig.json", "tsc -p tsconfig.probe.json"];
    Ok(tools.map(|tool| command(&format!("npm exec --no -- {tool}"))).into())
}

fn rust_checks() -> Result<Vec<Command>> {
    install::rust_linters()?;
    install::rust_targets(&[WASM])?;
    install::rust_targets(&OTHER_SYSTEMS)?;

    let mut extension = cargo("clippy --locked --keep-going --target");
    extension.arg(WASM);
    for folder in std::fs::read_dir(root().join("wasm")).into_iter().flatten().flatten() {
        extension.arg(format!("--package=tabwire-{}", folder.file_name().display()));
    }
    extension.args(["--", "--deny=warnings"]);

    let mut other_systems =
        cargo("check --locked --package tabwire-host --package tabwire-manifest");
    other_systems.args(OTHER_SYSTEMS.map(|target| format!("--target={target}")));

    let native = cargo("clippy --workspace --all-targets --locked --keep-going -- --deny=warnings");
    Ok(vec![cargo("fmt --all --check"), native, extension, other_systems])
}
