//! The `tabwire` binary: the CLI, and the host when Chrome starts it.

mod arguments;
mod caller;
mod client;
mod config;
mod connection;
mod discovery;
mod diversion;
mod extension;
mod failure;
mod files;
mod flow;
mod help;
mod home;
mod install;
mod managed;
mod notebook;
mod print;
mod rows;
mod session;
mod site;
mod spellings;
mod steps;
mod switchboard;
mod tools;

use arguments::{Invocation, Parsed, Verb};
use client::Client;
use config::{ConfigFile, Defaults};
use home::Home;
use print::Report;
use std::ffi::OsString;
use std::process::ExitCode;
use tabwire_manifest::ORIGIN_SCHEME;
use tabwire_protocol::Result;
use tools::Tool;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    if words.first().is_some_and(|word| word.to_string_lossy().starts_with(ORIGIN_SCHEME)) {
        return serve_as_host();
    }
    let (report, json) = match arguments::parse(&words) {
        Ok(Parsed::Run(invocation)) => {
            let json = invocation.globals.json;
            (run(*invocation), json)
        }
        Ok(Parsed::Help(text)) => (print::help(&text).map(|()| Report::text(String::new())), false),
        Err(error) => (Err(error), arguments::asks_for_json(&words)),
    };
    ExitCode::from(report.unwrap_or_else(Report::from).print(json))
}

fn run(Invocation { globals, verb }: Invocation) -> Result<Report> {
    let home = Home::from_environment()?;
    let defaults = match verb {
        // A mistake in the file must not keep out the command that mends it.
        Verb::Tool(Tool::Config(_)) => Defaults::default(),
        _ => ConfigFile::load(&home)?.defaults()?,
    };
    let globals = globals.with_defaults(defaults, &home, &verb)?;
    verb.run(&mut Client::new(home, globals))
}

/// Standard output belongs to Chrome here, which reads stray text as a frame's length.
fn serve_as_host() -> ExitCode {
    match Home::of_host().and_then(|home| tabwire_host::run(&home.run_folder())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print::note(&format!("tabwire host: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}
