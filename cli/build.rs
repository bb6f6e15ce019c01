//! Builds the extension, and writes the tables through which the binary embeds it and the manual.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TARGET: &str = "wasm32-unknown-unknown";

/// Each crate `tabwire-NAME` becomes `NAME.js` and `NAME_bg.wasm`.
const WASM_CRATES: &[&str] = &["engine", "popup"];

const INPUTS: &[&str] = &[
    "Cargo.lock",
    "Cargo.toml",
    "docs",
    "extension",
    "manifest/extension.json",
    "protocol",
    "wasm",
];

/// Pages of the manual that are of no use to an agent at work.
const DEVELOPERS_PAGES: &[&str] =
    &["architecture", "performance", "privacy", "releasing", "testing"];

/// A file of the extension: its name there, and where its bytes are now.
type Embedded = (String, PathBuf);

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);

    manual_pages(&root, &out)?;
    let compiled = compile_wasm(&out)?;
    let mut files = vec![probe(&root, &out)?];
    for name in WASM_CRATES {
        files.extend(bind(name, &compiled, &out)?);
    }
    collect_static(&root.join("extension"), "", &mut files)?;
    files.extend(stamped(&root, &out, &files)?);

    let rows = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n"));
    Ok(fs::write(out.join("extension_files.rs"), format!("&[\n{}]", rows.collect::<String>()))?)
}

/// Writes the table of the topics that `skills get` prints.
fn manual_pages(root: &Path, out: &Path) -> Result<()> {
    let mut rows = String::new();
    for path in sorted_entries(&root.join("docs"))? {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"));
        if let Some(name) = name.filter(|name| !DEVELOPERS_PAGES.contains(name)) {
            rows += &format!("({name:?}, include_str!({path:?})),\n");
        }
    }
    Ok(fs::write(out.join("manual_pages.rs"), format!("&[\n{rows}]"))?)
}

/// Compiles the WASM crates, and returns the folder that holds the modules.
fn compile_wasm(out: &Path) -> Result<PathBuf> {
    require_target()?;
    let profile = if env::var("PROFILE")? == "release" { "wasm" } else { "wasm-dev" };
    // Above OUT_DIR, which differs between build and clippy, so that they share the work.
    let target_dir = out.ancestors().nth(2).unwrap_or(out).join("extension");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--target", TARGET, "--profile", profile, "--target-dir"])
        .arg(&target_dir)
        .args(WASM_CRATES.iter().map(|name| format!("--package=tabwire-{name}")))
        // These are meant for the native build.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the extension did not compile; the compiler's messages are above".into());
    }
    Ok(target_dir.join(TARGET).join(profile))
}

fn require_target() -> Result<()> {
    let query = ["--print", "target-libdir", "--target", TARGET];
    let answer = Command::new(env::var("RUSTC")?).args(query).output()?;
    if Path::new(String::from_utf8(answer.stdout)?.trim()).is_dir() {
        return Ok(());
    }
    Err(format!("tabwire's extension is WebAssembly. Run `rustup target add {TARGET}` first.")
        .into())
}

/// Runs wasm-bindgen on one module, unless it is the module that was bound last time.
fn bind(name: &str, compiled: &Path, out: &Path) -> Result<[Embedded; 2]> {
    let module = fs::read(compiled.join(format!("tabwire_{name}.wasm")))?;
    let last = out.join(format!("{name}.bound"));
    if fs::read(&last).ok().as_ref() != Some(&module) {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_bytes(name, module.clone())
            .web(true)?
            // worker.js replaces an engine that has crashed.
            .reset_state_function(name == "engine")
            .omit_default_module_path(false)
            // Names are a quarter of the module, and a panic says where it was without them.
            .remove_name_section(env::var("PROFILE")? == "release")
            .generate(out)?;
        fs::write(last, module)?;
    }
    Ok([format!("{name}.js"), format!("{name}_bg.wasm")].map(|file| (file.clone(), out.join(file))))
}

/// The two files that carry the version. Its fourth number follows the contents, which lets the
/// worker tell that Chrome has kept the scripts of another build.
fn stamped(root: &Path, out: &Path, files: &[Embedded]) -> Result<[Embedded; 2]> {
    let mut contents = DefaultHasher::new();
    for (_, path) in files {
        contents.write(&fs::read(path)?);
    }
    let version = env!("CARGO_PKG_VERSION");
    let numbers = version.split(['-', '+']).next().unwrap_or_default();
    let build = format!("{numbers}.{}", contents.finish() as u16);
    let stamp = |source: &str, name: &str| {
        let template = fs::read_to_string(root.join(source))?;
        generated(out, name, &template.replace("$BUILD", &build).replace("$VERSION", version))
    };
    Ok([
        stamp("extension/start.js", "start.js")?,
        stamp("manifest/extension.json", "manifest.json")?,
    ])
}

fn probe(root: &Path, out: &Path) -> Result<Embedded> {
    let mut script = String::new();
    for path in sorted_entries(&root.join("extension/probe"))? {
        if path.extension().is_some_and(|extension| extension == "js") {
            script += &fs::read_to_string(path)?;
            script.push('\n');
        }
    }
    generated(out, "probe.js", &script)
}

fn generated(out: &Path, name: &str, text: &str) -> Result<Embedded> {
    fs::write(out.join(name), text)?;
    Ok((name.to_owned(), out.join(name)))
}

fn collect_static(folder: &Path, prefix: &str, files: &mut Vec<Embedded>) -> Result<()> {
    for path in sorted_entries(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let for_tools = [".d.ts", "config.json", ".md"].iter().any(|end| name.ends_with(end))
            || [".", "package", "eslint", "node_modules"].iter().any(|s| name.starts_with(s));
        // The first two are generated, and the engine has the page scripts inside it.
        if for_tools || ["probe", "start.js", "page"].contains(&name.as_str()) {
            continue;
        }
        if path.is_dir() {
            collect_static(&path, &format!("{prefix}{name}/"), files)?;
        } else {
            files.push((format!("{prefix}{name}"), path));
        }
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
