//! What `cargo xtask dist` makes, installed as a user would.

use crate::{BINARY, checkout};
use std::{fs, process::Command};
use tabwire_harness::*;

#[test]
fn each_package_installs_outside_the_checkout() {
    let t = rig!(no_browser());
    let mut dist = Command::new(env!("CARGO"));
    dist.args(["xtask", "dist", "--binary", BINARY, "--out"]).arg(t.path("dist"));
    let made = dist.current_dir(checkout("")).output().unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    let made = String::from_utf8(made.stdout).unwrap();
    let [archive, npm, store] = made.lines().collect::<Vec<_>>()[..] else { panic!("{made}") };

    t.program("tar", ["-xzf", archive, "--strip-components=1"]).ok();
    assert_eq!(t.program(t.path("tabwire"), "--version").ok(), t.ok("--version"));
    for file in ["LICENSE-MIT", "docs/setup.md", "tabwire.1", "completions/_tabwire"] {
        assert!(t.path(file).exists(), "{file}");
    }

    let prefix = t.path("npm").to_string_lossy().into_owned();
    t.program(
        "npm",
        ["install", "--global", "--offline", "--ignore-scripts", "--prefix", &prefix, npm],
    )
    .ok();
    let command = t.path("npm/bin/tabwire");
    assert!(fs::read(&command).unwrap().starts_with(b"\x7fELF"), "the command is not the binary");
    t.program(&command, "setup --no-wait --user-data-dir profile").ok();

    t.program("unzip", ["-q", store, "-d", "store"]).ok();
    let manifest: Value =
        serde_json::from_slice(&fs::read(t.path("store/manifest.json")).unwrap()).unwrap();
    assert!(manifest.get("key").is_none());
    for file in fs::read_dir(t.state().join("extension")).unwrap() {
        assert!(t.path("store").join(file.unwrap().file_name()).exists());
    }
    let privacy = fs::read_to_string(t.path("dist/privacy.md")).unwrap();
    for list in ["permissions", "host_permissions"] {
        for permission in manifest[list].as_array().unwrap() {
            let row = format!("| `{}` |", permission.as_str().unwrap());
            assert!(privacy.contains(&row), "docs/privacy.md gives no reason for {permission}");
        }
    }
}
