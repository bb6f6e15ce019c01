//! An administrator's policies that stop tabwire. Only Linux keeps them in files that can be read
//! as they are; elsewhere, a blocked extension shows in the browser's preferences.

use super::browsers::RunningBrowser;
use super::problem::{Cause, Problem};
use serde::Deserialize;
use std::collections::HashMap;
use std::{fs, path::Path};
use tabwire_manifest::Platform;
use tabwire_protocol::link::HOST_NAME;

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Policies {
    extension_install_blocklist: Vec<String>,
    extension_install_allowlist: Vec<String>,
    extension_settings: HashMap<String, ExtensionRule>,
    native_messaging_blocklist: Vec<String>,
    native_messaging_allowlist: Vec<String>,
    native_messaging_user_level_hosts: Option<bool>,
    developer_tools_availability: Option<u8>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ExtensionRule {
    installation_mode: Option<String>,
}

pub fn blocks(browser: &RunningBrowser) -> Vec<Problem> {
    let folder = match browser.brand.and_then(|brand| brand.split(' ').next()) {
        _ if Platform::CURRENT != Platform::Linux => return Vec::new(),
        Some("Chrome") => "/etc/opt/chrome",
        Some("Chromium") => "/etc/chromium",
        Some("Edge") => "/etc/opt/edge",
        Some("Brave") => "/etc/brave",
        _ => return Vec::new(),
    };
    blocks_in(&Path::new(folder).join("policies/managed"), &browser.ids)
}

fn blocks_in(folder: &Path, ids: &[String]) -> Vec<Problem> {
    // A blocklist and its allowlist may be in different files.
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    files.sort();
    let read = |file| {
        let text = fs::read_to_string(file).ok()?;
        serde_json::from_str::<serde_json::Map<_, _>>(text.trim_start_matches('\u{feff}')).ok()
    };
    let merged = files.iter().filter_map(read).flatten().collect::<serde_json::Map<_, _>>();
    let policies = Policies::deserialize(merged).unwrap_or_default();

    let excludes = |blocked: &[String], allowed: &[String], name: &str| {
        blocked.iter().any(|it| it == "*" || it == name) && allowed.iter().all(|it| it != name)
    };
    let is_listed = |id: &String| {
        excludes(&policies.extension_install_blocklist, &policies.extension_install_allowlist, id)
    };
    let is_ruled_out = |id: &String| {
        let mode = |key: &str| policies.extension_settings.get(key)?.installation_mode.as_deref();
        matches!(mode(id).or(mode("*")), Some("blocked" | "removed"))
    };
    let host_is_listed = excludes(
        &policies.native_messaging_blocklist,
        &policies.native_messaging_allowlist,
        HOST_NAME,
    );
    let checks = [
        (ids.iter().all(is_listed), "ExtensionInstallBlocklist", "the extension"),
        (ids.iter().all(is_ruled_out), "ExtensionSettings", "the extension"),
        (host_is_listed, "NativeMessagingBlocklist", "the host"),
        (
            policies.native_messaging_user_level_hosts == Some(false),
            "NativeMessagingUserLevelHosts",
            "the host",
        ),
        (
            policies.developer_tools_availability == Some(2),
            "DeveloperToolsAvailability",
            "the debugger",
        ),
    ];
    let problem = |(_, policy, what)| {
        Cause::PolicyBlock
            .because(format!("the policy {policy} in {} blocks {what}", folder.display()))
    };
    checks.into_iter().filter(|check| check.0).map(problem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of the policies in these files that block the extension `abc`.
    fn blocking(files: &[&str]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (index, text) in files.iter().enumerate() {
            fs::write(folder.path().join(format!("{index}.json")), text).unwrap();
        }
        let problems = blocks_in(folder.path(), &["abc".to_owned()]);
        problems
            .iter()
            .map(|problem| problem.message.split(' ').nth(2).unwrap().to_owned())
            .collect()
    }

    #[test]
    fn each_blocking_policy_is_named() {
        for (name, value) in [
            ("ExtensionInstallBlocklist", r#"["*"]"#),
            ("ExtensionSettings", r#"{"*": {"installation_mode": "blocked"}, "abc": {}}"#),
            ("NativeMessagingBlocklist", r#"["dev.tabwire.host"]"#),
            ("NativeMessagingUserLevelHosts", "false"),
            ("DeveloperToolsAvailability", "2"),
        ] {
            assert_eq!(blocking(&["{", &format!("\u{feff}{{\r\n\"{name}\": {value}}}")]), [name]);
        }
    }

    #[test]
    fn an_exception_lifts_a_block_even_from_another_file() {
        let blocks =
            r#"{"ExtensionInstallBlocklist": ["*"], "NativeMessagingBlocklist": ["other"]}"#;
        let rules = r#"{"ExtensionSettings": {"*": {"installation_mode": "blocked"}, "abc": {"installation_mode": "allowed"}}}"#;
        assert!(blocking(&[blocks, rules, r#"{"ExtensionInstallAllowlist": ["abc"]}"#]).is_empty());
    }
}
