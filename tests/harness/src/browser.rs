//! A headed Chromium on a throwaway profile, standing in for the user's own.

use crate::devtools::{DevTools, Inspector};
use crate::process::{Guarded, kill};
use crate::waiting::{PATIENCE, poll, wait_until};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

/// Keeps a browser to loopback. No flag here may change how it treats a background tab: that
/// treatment is what the tests are about.
pub(crate) const OFFLINE_FLAGS: &[&str] = &[
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, \
     EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.?, EXCLUDE ::1",
];

const QUICK_FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-default-apps",
    "--disable-gpu",
    "--disable-breakpad",
    "--password-store=basic",
    "--hide-crash-restore-bubble",
    "--window-position=0,0",
    "--window-size=1280,900",
    // Chromium would otherwise start renderers for parts of its own window that no test opens.
    "--disable-features=Translate,OptimizationHints,MediaRouter,WebUIOmniboxPopup,\
     WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
];

/// The browser that `TABWIRE_CHROME` names, or else the first on the path.
pub(crate) fn executable() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path =
        |name| std::env::split_paths(&path).map(|dir| dir.join(name)).find(|p| p.exists());
    let chosen = std::env::var_os("TABWIRE_CHROME").map(PathBuf::from);
    chosen
        .or_else(|| ["chromium", "chromium-browser"].into_iter().find_map(on_path))
        .expect("Chromium is not installed; `cargo xtask test` installs it")
}

/// How a profile differs from the plain one.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    /// Folders of other unpacked extensions.
    pub extensions: Vec<PathBuf>,
    pub flags: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// Values for the `Preferences` file, by dotted path.
    pub preferences: Vec<(String, Value)>,
    /// Whether the extension may read local files, which a store install may not.
    pub file_access: bool,
}

/// All that it takes to start a browser again.
#[derive(Clone)]
pub(crate) struct Launch {
    pub folder: PathBuf,
    pub extension: PathBuf,
    pub profile: Profile,
    pub environment: Vec<(String, String)>,
    pub user_url: String,
}

impl Launch {
    /// Read from the host's manifest, where `setup` wrote it.
    fn extension_id(&self) -> String {
        let mut hosts = fs::read_dir(self.folder.join("NativeMessagingHosts")).expect("setup ran");
        let manifest = fs::read(hosts.next().expect("a host").expect("a host").path());
        let manifest: Value = serde_json::from_slice(&manifest.expect("readable")).expect("JSON");
        let origin = manifest["allowed_origins"][0].as_str().expect("an allowed origin");
        origin.trim_start_matches("chrome-extension://").trim_end_matches('/').to_owned()
    }

    /// Has the manifest name no program, as if the browser's sandbox hid it.
    pub fn hide_host(&self) {
        for manifest in fs::read_dir(self.folder.join("NativeMessagingHosts")).expect("setup ran") {
            let path = manifest.expect("a host").path();
            let hidden = fs::read_to_string(&path).expect("readable").replace("/bin/", "/hidden/");
            fs::write(path, hidden).expect("writable");
        }
    }

    pub fn seed_preferences(&self) {
        let file_access = json!({ "newAllowFileAccess": self.profile.file_access });
        let mut preferences = json!({
            // Without Developer mode, a reload disables an unpacked extension.
            "extensions": {
                "ui": { "developer_mode": true },
                "settings": { self.extension_id(): file_access },
            },
            "credentials_enable_service": false,
        });
        for (path, value) in &self.profile.preferences {
            *path.split('.').fold(&mut preferences, |node, key| &mut node[key]) = value.clone();
        }
        let folder = self.folder.join("Default");
        fs::create_dir_all(&folder).expect("create a profile");
        fs::write(folder.join("Preferences"), preferences.to_string()).expect("seed a profile");
    }

    /// After a reload it is kept as "Load unpacked" keeps it. Chrome would then load it twice, which
    /// can leave its worker dead.
    fn loads_ours_by_itself(&self) -> bool {
        const UNPACKED: u8 = 4;
        let preferences = fs::read(self.folder.join("Default/Preferences")).expect("a profile");
        let preferences: Value = serde_json::from_slice(&preferences).expect("JSON");
        preferences["extensions"]["settings"][self.extension_id()]["location"] == UNPACKED
    }

    pub fn start(self) -> Browser {
        let port_file = self.folder.join("DevToolsActivePort");
        fs::remove_file(&port_file).ok();
        let ours = (!self.loads_ours_by_itself()).then_some(&self.extension);
        let extensions = ours.into_iter().chain(&self.profile.extensions);
        let extensions: Vec<_> = extensions.map(|path| path.to_string_lossy()).collect();
        let log = self.folder.with_extension("log");
        let process = Guarded::spawn(executable(), "KILL", &log, |command| {
            // Chrome starts the host with its own environment, never the shell's.
            let shared = self.environment.iter().filter(|(name, _)| !name.starts_with("TABWIRE"));
            command.env_clear().envs(shared.chain(&self.profile.environment).cloned());
            command.args(OFFLINE_FLAGS).args(QUICK_FLAGS).args(is_root().then_some("--no-sandbox"));
            command.arg(format!("--user-data-dir={}", self.folder.display()));
            command.arg(format!("--load-extension={}", extensions.join(",")));
            command.arg("--remote-debugging-port=0").args(&self.profile.flags).arg(&self.user_url)
        });
        let address = poll(PATIENCE, || {
            assert!(!process.has_ended(), "Chromium did not start:\n{}", process.log());
            let address = fs::read_to_string(&port_file).ok()?;
            let (port, path) = address.split_once('\n')?;
            Some((port.parse().ok()?, path.to_owned()))
        });
        let (port, path) = address.expect("Chromium never opened its debugging port");
        let devtools = DevTools::connect(port, &path);
        Browser { extension_id: self.extension_id(), launch: self, port, devtools, process }
    }
}

fn is_root() -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0)
}

/// A running browser. Dropping it kills it, with its host.
pub struct Browser {
    pub(crate) launch: Launch,
    pub devtools: DevTools,
    pub extension_id: String,
    /// The debugging port.
    pub port: u16,
    process: Guarded,
}

impl Browser {
    /// The user data folder.
    pub fn folder(&self) -> &Path {
        &self.launch.folder
    }

    /// What Chromium and the host have written to standard error.
    pub fn log(&self) -> String {
        self.process.log()
    }

    /// Attaches to the tab or out-of-process frame whose URL holds `url_part`, when there is one.
    #[track_caller]
    pub fn tab(&self, url_part: &str) -> Inspector<'_> {
        self.devtools.attach(&["page", "iframe"], url_part)
    }

    /// Attaches to the tab that the user has had in front from the start.
    #[track_caller]
    pub fn user_tab(&self) -> Inspector<'_> {
        self.tab(&self.launch.user_url)
    }

    /// Opens a tab in front, as the user would, and waits for it to load.
    #[track_caller]
    pub fn user_opens(&self, url: &str) -> Inspector<'_> {
        let created = self.devtools.send("Target.createTarget", json!({ "url": url }));
        let tab = self.devtools.attach_by_id(created["targetId"].as_str().expect("an id"));
        let tab = tab.expect("the new tab is there");
        tab.wait_for("location.href !== 'about:blank' && document.readyState === 'complete'");
        tab
    }

    /// Attaches to the extension's worker, where `chrome.*` is at hand.
    #[track_caller]
    pub fn worker(&self) -> Inspector<'_> {
        let worker = self.devtools.attach(&["service_worker"], &self.extension_id);
        worker.wait_for("globalThis.chrome?.tabs");
        worker
    }

    /// The URL of the tab that the user is looking at.
    pub fn front_url(&self) -> String {
        let query = "chrome.tabs.query({ active: true, lastFocusedWindow: true })";
        let url = self.worker().eval(&format!("{query}.then(([tab]) => tab.url)"));
        url.as_str().expect("a URL").to_owned()
    }

    /// The process id of the host that this browser started, while it runs.
    pub fn host_id(&self) -> Option<u32> {
        let is_host = |words: &[String]| {
            words.get(1).is_some_and(|origin| origin.starts_with("chrome-extension://"))
        };
        self.process.members().into_iter().find(|(_, words)| is_host(words)).map(|(id, _)| id)
    }

    #[track_caller]
    pub fn kill_host(&self) {
        let host = self.host_id().expect("the host is running");
        kill(host);
        wait_until("the host to end", || self.host_id() != Some(host));
    }

    /// Stops the extension's worker, as Chrome may at any time, and waits for the next one.
    #[track_caller]
    pub fn stop_worker(&self) {
        let worker = self.worker();
        worker.eval("globalThis.isOld = true");
        worker.close();
        wait_until("another worker", || {
            let worker = self.devtools.attach(&["service_worker"], &self.extension_id);
            worker
                .try_eval("'openPorts' in globalThis && !globalThis.isOld")
                .is_ok_and(|it| it == true)
        });
    }

    /// Stores one of the extension's settings, as its options page does.
    #[track_caller]
    pub fn store_setting(&self, key: &str, value: Value) {
        self.worker().eval(&format!("chrome.storage.local.set({})", json!({ key: value })));
    }

    /// Quits as the user would. The host is left to notice by itself.
    pub fn quit(&self) {
        if !self.process.has_ended() {
            self.devtools.try_send("Browser.close", json!({})).ok();
            wait_until("Chromium to quit", || self.process.has_ended());
        }
    }
}
