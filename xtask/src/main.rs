//! Set-up, checks and benchmarks: `cargo xtask TASK`.

mod checks;
mod dist;
mod fuzz;
mod install;
mod run;

use run::{Result, Run, cargo};
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo                 Build tabwire and run its demo, installing what that needs
  test                 Install what the tests need, then run every check and test
  lint                 rustfmt, clippy, the checks for macOS and Windows, and lint-js
  lint-js              ESLint on all JavaScript, and tsc on the extension's
  widgets              Bundle the widget pages that browser tests use
  playground [FOLDER]  Start a test browser, serve FOLDER, and print the environment to use them
  fuzz [SECONDS]       Fuzz each parser for that long, a minute by default
  apps [OPTIONS]       Do tasks in seven real apps, and count calls and tokens; see docs/real-tasks.md
  dist [OPTIONS]       Pack a release; --binary PATH skips the build, --out DIR replaces target/dist
  bench [OPTIONS]      Time tabwire beside agent-browser; see `cargo xtask bench --help`
  miniwob [OPTIONS]    Solve MiniWoB++ tasks through tabwire; see `cargo xtask miniwob --help`
  soak [OPTIONS]       Run many sessions while things are broken; see `cargo xtask soak --help`";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["demo", ref options @ ..] => demo(options),
        ["test"] => checks::everything(),
        ["lint"] => checks::lint(),
        ["lint-js"] => checks::lint_javascript(),
        ["widgets"] => install::widgets(),
        ["playground"] | ["playground", _] => playground(&arguments[1..]),
        ["fuzz"] => fuzz::each_parser(&target().join("fuzz"), "60"),
        ["fuzz", seconds] if seconds.parse::<u32>().is_ok_and(|seconds| seconds > 0) => {
            fuzz::each_parser(&target().join("fuzz"), seconds)
        }
        ["apps", ref options @ ..] => apps(options),
        ["bench", ref options @ ..] => measure("bench", options),
        ["miniwob", ref options @ ..] => miniwob(options),
        ["soak", ref options @ ..] => measure("soak", options),
        ["dist", ref options @ ..] if are_pairs_of(options, &["--binary", "--out"]) => {
            dist(options)
        }
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn demo(options: &[&str]) -> Result {
    install::rust_targets(&[install::WASM])?;
    install::any_browser()?;
    cargo("run --locked --package tabwire -- demo").args(options).run()
}

/// Builds the binary, and says where it is.
fn binary(profile: &str) -> Result<PathBuf> {
    install::rust_targets(&[install::WASM])?;
    cargo("build --locked --package tabwire --profile").arg(profile).run()?;
    let folder = target().join(if profile == "dev" { "debug" } else { profile });
    Ok(folder.join("tabwire").with_extension(std::env::consts::EXE_EXTENSION))
}

/// Cargo's target folder, wherever that is: this program is in its `debug` folder.
fn target() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    program.ancestors().nth(2).unwrap_or(&program).to_owned()
}

fn is_given(options: &[&str], flag: &str) -> bool {
    options.iter().any(|option| option.split('=').next() == Some(flag))
}

fn are_pairs_of(options: &[&str], flags: &[&str]) -> bool {
    options.chunks(2).all(|pair| pair.len() == 2 && flags.contains(&pair[0]))
}

fn dist(options: &[&str]) -> Result {
    let path =
        |flag| options.chunks(2).find(|pair| pair[0] == flag).map(|pair| PathBuf::from(pair[1]));
    let binary = path("--binary").map_or_else(|| binary("release"), Ok)?;
    dist::build(&binary, &path("--out").unwrap_or_else(|| target().join("dist")))
}

fn playground(folder: &[&str]) -> Result {
    install::test_browser()?;
    let mut playground = cargo("run --quiet --package tabwire-harness --example playground --");
    playground.arg(binary("dev")?).args(folder).run_in_place()
}

fn apps(options: &[&str]) -> Result {
    install::test_browser()?;
    install::php_apps()?;
    install::npm_packages("xtask/apps")?;
    install::npm_packages("xtask/bench")?;
    install::conda_package("gitea=1.25.5", &target().join("apps-conda"))?;
    let binary = binary("dev")?;
    let venv = target().join("apps-venv");
    if !venv.exists() {
        run::command("python3 -m venv").arg(&venv).run()?;
    }
    let mut pip = std::process::Command::new(venv.join("bin/pip"));
    pip.args(["install", "--quiet", "-r"])
        .arg(run::root().join("xtask/apps/requirements.txt"))
        .run()?;
    let mut apps = cargo("run --quiet --locked --package tabwire-apps --");
    apps.arg(binary).arg(target()).args(options).run_in_place()
}

/// Runs the program `tabwire-NAME` on a release build, unless it is given a binary.
fn measure(name: &str, options: &[&str]) -> Result {
    let given = |flag| is_given(options, flag);
    let mut program = cargo(&format!("run --quiet --locked --package tabwire-{name} --"));
    if !given("--help") && !given("-h") {
        install::test_browser()?;
        if name == "bench" {
            install::npm_packages("xtask/bench")?;
        }
        if !given("--binary") {
            program.arg("--binary").arg(binary("release")?);
        }
    }
    program.args(options).run_in_place()
}

fn miniwob(options: &[&str]) -> Result {
    let given = |flag| is_given(options, flag);
    let mut solver = cargo("run --quiet --locked --package tabwire-miniwob --");
    if !given("--help") && !given("-h") {
        install::test_browser()?;
        let package = target().join("miniwob-1.1.0");
        install::python_files("xtask/miniwob/requirements.txt", &package)?;
        solver.arg("--pages").arg(package.join("miniwob/html"));
        if !given("--binary") {
            solver.arg("--binary").arg(binary("dev")?);
        }
    }
    solver.args(options).run_in_place()
}
