//! Runs libFuzzer on each parser. Stable Rust can add the coverage that it needs.

use crate::run::{AtPath, Result, Run, cargo, command, root};
use std::fs;
use std::path::Path;
use std::process::Command;

const PARSERS: [&str; 4] = ["frames", "facts", "targets", "flows"];

const INSTRUMENTED: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=2";

/// The corpus, and each input that fails, are kept in `folder`.
pub fn each_parser(folder: &Path, seconds: &str) -> Result {
    let host = command("rustc --print host-tuple").read().unwrap_or_default();
    // With a target named, the flags leave build scripts alone.
    let mut build = cargo("build --locked --package tabwire-fuzz --features link --target");
    build.arg(host.trim()).arg("--target-dir").arg(folder).env("RUSTFLAGS", INSTRUMENTED).run()?;
    let program = folder.join(host.trim()).join("debug/tabwire-fuzz");
    let fuzz = |parser: &str| {
        let mut fuzz = Command::new(&program);
        fuzz.env("FUZZ_PARSER", parser).arg(seeded_corpus(folder, parser)?);
        fuzz.args([
            "-max_len=2048",
            "-timeout=5",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]);
        fuzz.arg(format!("-max_total_time={seconds}"));
        fuzz.arg(format!("-artifact_prefix={}-", folder.join(parser).display()));
        Ok(fuzz)
    };
    crate::run::all(PARSERS.into_iter().map(fuzz).collect::<Result<Vec<_>>>()?)
}

/// Each paragraph of a parser's seed file is one input.
fn seeded_corpus(folder: &Path, parser: &str) -> Result<std::path::PathBuf> {
    let (corpus, seeds) =
        (folder.join(parser), root().join(format!("xtask/fuzz/seeds/{parser}.txt")));
    fs::create_dir_all(&corpus).at(&corpus)?;
    for (number, seed) in fs::read_to_string(&seeds).at(&seeds)?.split("\n\n").enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed.trim_end()).at(&corpus)?;
    }
    Ok(corpus)
}
