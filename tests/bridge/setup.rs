//! `setup`, upgrades and `uninstall`.

use crate::stand_in::{StandIn, hello};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tabwire_harness::*;
use tabwire_manifest::{EXTENSION_ID, HostManifest};

fn manifest_in(user_data_dir: &Path) -> Option<HostManifest> {
    Some(serde_json::from_slice(&fs::read(HostManifest::path_in(user_data_dir)).ok()?).unwrap())
}

/// A child makes the copy, so that no other test's fork holds it open for writing when it runs.
fn copy_binary(t: &Rig, folder: &str) -> PathBuf {
    fs::create_dir(t.path(folder)).unwrap();
    let copy = t.path(folder).join("tabwire");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_tabwire"))
            .arg(&copy)
            .status()
            .unwrap()
            .success()
    );
    copy
}

#[test]
fn setup_registers_every_browser_and_uninstall_removes_only_its_own() {
    let t = rig!(no_browser());
    let settings = t.home().join(".config");
    let (chrome, brave) =
        (settings.join("google-chrome"), settings.join("BraveSoftware/Brave-Browser"));
    let neighbour = brave.join("NativeMessagingHosts/org.other.json");
    let own_file = t.state().join("bin/mine");
    for file in [&neighbour, &own_file, &brave.join("Local State")] {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "{}").unwrap();
    }

    let store_id = "a".repeat(32);
    let said = t.ok(["setup", "--no-wait", "--extension-id", &store_id]);
    assert_has!(said, "Brave", "Load unpacked", t.ok("extension path"));
    t.ok("setup --no-wait");
    for browser in [&chrome, &brave] {
        let manifest = manifest_in(browser).unwrap();
        assert_eq!(manifest.path, t.state().join("bin/tabwire"));
        assert_eq!(
            manifest.allowed_origins,
            [EXTENSION_ID, &store_id].map(|id| format!("chrome-extension://{id}/"))
        );
    }
    assert!(!settings.join("vivaldi").exists());
    t.fails("setup --extension-id '*'").exits(2);

    t.fails("setup --timeout 100")
        .exits(3)
        .says("Load unpacked")
        .says("no browser connected within");
    let waiting = t.spawn("setup");
    wait_until("the instructions", || waiting.stderr().contains("Load unpacked"));
    let mut extension = StandIn::start(&t, hello("a1", "work"));
    let status =
        json!({ "browser": "work", "managed": false, "extension_version": "1", "session": "" });
    extension.reply(json!({ "Ok": { "text": "", "data": status, "holds": true } }), Value::Null);
    assert_has!(waiting.wait().ok(), "Connected to work");

    assert_has!(t.ok("uninstall"), "chrome://extensions");
    assert_eq!((manifest_in(&chrome), manifest_in(&brave)), (None, None));
    assert!(neighbour.exists() && own_file.exists());
    assert_eq!(fs::read_dir(t.state()).unwrap().count(), 1);
    wait_until("the host to end", || extension.host.try_wait().unwrap().is_some());
    assert_has!(t.ok("uninstall"), "nothing");
}

#[test]
fn setup_does_not_write_over_someone_elses_folder() {
    let t = rig!(no_browser());
    let theirs = t.write("project/extension/manifest.json", "theirs");
    let in_project = |line| t.call(line).env("TABWIRE_HOME", t.path("project"));
    in_project("setup --no-wait").fails().says("is not tabwire's");
    let diary = t.write("project/notes/diary.md", "theirs");
    in_project("notes add Hello --site shop.example").ok();
    in_project("uninstall --purge").ok();
    for file in [theirs, diary] {
        assert_eq!(fs::read_to_string(file).unwrap(), "theirs");
    }
}

/// Has the browser run an older release: the same worker with a mark in it, under another version.
fn run_older_release(t: &Rig) {
    let edit = |name: &str, change: &dyn Fn(String) -> String| {
        let path = t.state().join("extension").join(name);
        fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    };
    let version = t.browser().worker().eval("chrome.runtime.getManifest().version").to_string();
    edit("worker.js", &|script| script + "\nglobalThis.older = true;");
    for name in ["start.js", "manifest.json"] {
        edit(name, &|text| text.replace(&version, r#""0.0.1""#));
    }
    let host = t.browser().host_id();
    t.ok("restart");
    wait_until("another host", || ![None, host].contains(&t.browser().host_id()));
    t.wait_until_connected();
    assert_eq!(t.browser().worker().eval("globalThis.older"), true);
}

#[test]
fn an_upgrade_while_the_browser_is_closed_replaces_the_scripts_that_chrome_kept() {
    let mut t = rig!();
    run_older_release(&t);
    t.browser().quit();
    t.ok(["setup", "--no-wait", "--user-data-dir", &t.browser().folder().to_string_lossy()]);
    t.restart_browser();
    assert_eq!(t.browser().worker().eval("globalThis.older ?? false"), false);
}

#[test]
fn a_reload_survives_one_of_our_pages_that_is_slow_to_close() {
    let t = rig!();
    let options = t.browser().extension_page("options");
    options
        .eval("onpagehide = () => { for (const end = Date.now() + 1500; Date.now() < end; ); }; 0");
    run_older_release(&t);
    assert_has!(t.page("<h1>Still connected</h1>"), "Still connected");
}

#[test]
fn an_upgrade_reaches_a_running_browser_and_outlives_its_source() {
    let mut t = rig!(state_name("state with spaces"));
    let profile = t.browser().folder().to_string_lossy().into_owned();
    let setup = ["setup", "--user-data-dir", &profile];
    let host = t.browser().host_id();
    assert_has!(t.ok(setup), "Connected to");
    assert_eq!(t.browser().host_id(), host, "with nothing new, nothing is disturbed");

    run_older_release(&t);
    let download = copy_binary(&t, "a download");
    assert_has!(t.program(&download, setup).ok(), "Connected to");
    t.ok("status");
    assert_eq!(t.browser().worker().eval("globalThis.older ?? false"), false);

    fs::remove_dir_all(download.parent().unwrap()).unwrap();
    t.restart_browser();
    t.page("<h1>Still connected</h1>");
}
