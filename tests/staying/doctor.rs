//! `doctor`, with one link broken at a time.

use std::fs;
use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt};
use tabwire_harness::*;
use tabwire_manifest::{EXTENSION_ID, HostManifest};

fn causes(t: &Rig) -> Vec<String> {
    let outcome = t.run("doctor --json --timeout 40s");
    let problems = outcome.json()["data"]["problems"].take();
    let problems = problems.as_array().unwrap_or_else(|| panic!("{outcome}"));
    outcome.exits(i32::from(!problems.is_empty()));
    problems.iter().map(|problem| problem["cause"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_broken_link_to_a_real_browser_is_named_and_what_can_be_is_mended() {
    let t = rig!(bridge(false));
    assert_has!(t.ok("doctor --timeout 40s"), "ok: chrom", "answered in");
    let manifest = HostManifest::path_in(t.browser().folder());
    let rewrite = |from: &str, to: &str| {
        fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace(from, to)).unwrap();
    };
    let breakages: [(&str, &dyn Fn()); 4] = [
        ("manifest_missing", &|| fs::remove_file(&manifest).unwrap()),
        ("manifest_for_another_id", &|| rewrite(EXTENSION_ID, &"a".repeat(32))),
        ("manifest_for_another_host", &|| rewrite("bin/tabwire", "bin/other")),
        ("binary_gone", &|| fs::remove_file(t.state().join("bin/tabwire")).unwrap()),
    ];
    for (cause, damage) in breakages {
        damage();
        t.kill_host();
        // The browser writes its preferences some seconds after it has loaded the extension.
        wait_until(cause, || causes(&t) == [cause]);
        assert_has!(t.run("doctor --fix --timeout 40s").stdout, "fixed: ");
        wait_until("good health", || causes(&t).is_empty());
    }

    fs::write(t.state().join("extension/world.js"), "// From another release.").unwrap();
    assert_eq!(causes(&t), ["versions_differ"]);
    assert_has!(t.ok("doctor --fix --timeout 40s"), "fixed: ", "ok: ");

    // The files and the host are in order, so only a round trip can show this.
    let worker = t.browser().worker();
    worker.send("Debugger.enable", json!({}));
    worker.send("Debugger.pause", json!({}));
    t.fails("doctor --timeout 1").says("is connected, but the extension did not answer");
    drop(worker);

    let settings = t.browser().user_opens("chrome://extensions");
    settings.eval(&format!("chrome.management.setEnabled('{EXTENSION_ID}', false)"));
    drop(settings);
    wait_until("the extension to be off", || causes(&t) == ["extension_off"]);
    t.browser().quit();
    assert_eq!(causes(&t), ["no_browser_running"]);
}

#[test]
fn causes_that_show_in_a_browsers_folder_or_the_sandbox_are_told_apart() {
    let t = rig!(no_browser());
    assert_eq!(causes(&t), ["not_set_up"]);
    t.ok("setup --no-wait --user-data-dir profile");
    std::os::unix::fs::symlink(
        format!("a-host-{}", std::process::id()),
        t.path("profile/SingletonLock"),
    )
    .unwrap();
    for (entry, cause) in [
        (json!({}), "extension_missing"),
        (json!({ "location": 4, "disable_reasons": 1 }), "extension_off"),
        (json!({ "location": 4, "disable_reasons": [1, 65536] }), "policy_block"),
        (json!({ "location": 4, "disable_reasons": [] }), "not_answering"),
    ] {
        let preferences = json!({ "extensions": { "settings": { EXTENSION_ID: entry } } });
        t.write("profile/Profile 2/Secure Preferences", preferences.to_string());
        assert_eq!(causes(&t), [cause]);
    }
    drop(t.start_serving());
    assert_eq!(causes(&t), ["bridge_down"]);

    let run = t.state().join("run");
    fs::create_dir_all(&run).unwrap();
    let mut command = t.program(t.state().join("bin/tabwire"), "doctor --json").into_command();
    if fs::metadata(&run).unwrap().uid() == 0 {
        // Modes do not bind root, so the command runs as nobody.
        for folder in [t.state(), t.state().parent().unwrap()] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        }
        command.uid(65534).gid(65534);
    }
    fs::set_permissions(&run, fs::Permissions::from_mode(0o000)).unwrap();
    let output = command.output().unwrap();
    fs::set_permissions(&run, fs::Permissions::from_mode(0o700)).unwrap();
    assert_has!(
        String::from_utf8_lossy(&output.stdout),
        "socket_denied",
        "sandbox",
        run.to_string_lossy()
    );
}
