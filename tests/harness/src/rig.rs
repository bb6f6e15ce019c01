//! One test's whole world: a state folder, a display, a browser and a fixture site.

use crate::browser::{self, Browser, Launch, OFFLINE_FLAGS, Profile};
use crate::cli::{Call, Line, Outcome, Running};
use crate::process::{Guarded, Sweeper, arguments_of, kill};
use crate::waiting::{PATIENCE, poll, wait_until};
use crate::{Inspector, Response, Server, Serving};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use tempfile::TempDir;

/// Chooses how a [`Rig`] differs from the plain one.
#[must_use]
pub struct Builder {
    binary: PathBuf,
    profile: Option<Profile>,
    state_name: String,
    bridge: bool,
    keeps_welcome: bool,
}

impl Builder {
    fn with(mut self, change: impl FnOnce(&mut Profile)) -> Self {
        change(self.profile.as_mut().expect("an option for a browser, after no_browser()"));
        self
    }

    /// Runs no `setup` and starts no browser: for `--launch`, and for the CLI alone.
    pub fn no_browser(self) -> Self {
        Self { profile: None, ..self }
    }

    /// Whether browsers come over the WebSocket, and not by native messaging. Without this, they
    /// do if `TABWIRE_TEST_BRIDGE` is set.
    pub fn bridge(self, bridge: bool) -> Self {
        Self { bridge, ..self }
    }

    /// Leaves open the tab that greets a first install, which the user otherwise closes.
    pub fn keep_welcome(self) -> Self {
        Self { keeps_welcome: true, ..self }
    }

    /// Names the state folder, say with a space.
    pub fn state_name(self, name: &str) -> Self {
        Self { state_name: name.to_owned(), ..self }
    }

    /// Loads another unpacked extension too.
    pub fn extension(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|profile| profile.extensions.push(folder.into()))
    }

    pub fn flag(self, flag: &str) -> Self {
        self.with(|profile| profile.flags.push(flag.to_owned()))
    }

    /// Sets a variable in the browser's environment.
    pub fn browser_env(self, name: &str, value: &str) -> Self {
        self.with(|profile| profile.environment.push((name.to_owned(), value.to_owned())))
    }

    /// Sets a preference by its dotted path, such as `download.prompt_for_download`.
    pub fn preference(self, path: &str, value: impl Into<Value>) -> Self {
        self.with(|profile| profile.preferences.push((path.to_owned(), value.into())))
    }

    /// The screen's pixel ratio.
    pub fn scale(self, ratio: f64) -> Self {
        self.flag(&format!("--force-device-scale-factor={ratio}"))
    }

    /// Every page's zoom: 0.8 is 80%.
    pub fn zoom(self, factor: f64) -> Self {
        self.preference("partition.default_zoom_level.x", factor.log(1.2))
    }

    /// The browser's language, such as `de`. Debian keeps languages in `chromium-l10n`.
    pub fn language(self, tag: &str) -> Self {
        let builder = self.browser_env("LANGUAGE", &tag.replace('-', "_"));
        builder.flag(&format!("--lang={tag}")).preference("intl.accept_languages", tag)
    }

    /// Lets the extension read local files, as an unpacked one may and a store install may not.
    pub fn file_access(self) -> Self {
        self.with(|profile| profile.file_access = true)
    }

    pub fn start(self) -> Rig {
        let root = tempfile::Builder::new().prefix("tabwire-").tempdir().expect("a folder");
        for folder in ["home", "tmp", "work"] {
            fs::create_dir(root.path().join(folder)).expect("a folder");
        }
        // The screen is large enough for the window at a pixel ratio of 2.
        let screen = "-displayfd 1 -nolisten tcp -noreset -screen 0 2560x1800x24".split(' ');
        let log = root.path().join("display.log");
        let display = Guarded::spawn("Xvfb", "TERM", &log, |command| command.args(screen));
        let mut rig = Rig {
            binary: self.binary,
            state: root.path().join(self.state_name),
            names: AtomicU32::new(1),
            browser: None,
            serving: Mutex::default(),
            server: Server::start(),
            display,
            _sweeper: Sweeper::of(root.path()),
            root,
        };
        rig.write_chrome_wrapper();
        rig.serve("/__user", "<title>The user's own tab</title><body style='background:#00f'>");
        if let Some(profile) = self.profile {
            rig.serving = self.bridge.then(|| rig.start_serving()).into();
            rig.browser = Some(rig.add_browser(profile));
            rig.wait_until_connected();
            if !self.keeps_welcome {
                rig.tab("/welcome.html").close();
            }
        }
        rig
    }
}

/// Dereferences to its fixture [`Server`], so `t.serve(…)` and `t.recorded()` are at hand.
/// Dropping it ends every process that it started, and removes its folders.
pub struct Rig {
    binary: PathBuf,
    state: PathBuf,
    names: AtomicU32,
    // Fields drop in this order: the browser before its display, and the folders last.
    browser: Option<Browser>,
    pub(crate) serving: Mutex<Option<Serving>>,
    server: Server,
    display: Guarded,
    root: TempDir,
    _sweeper: Sweeper,
}

impl std::ops::Deref for Rig {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Rig {
    pub fn builder(binary: impl Into<PathBuf>) -> Builder {
        Builder {
            binary: binary.into(),
            profile: Some(Profile::default()),
            state_name: "state".into(),
            bridge: std::env::var_os(crate::bridge::SWITCH).is_some(),
            keeps_welcome: false,
        }
    }

    pub fn start(binary: impl Into<PathBuf>) -> Self {
        Self::builder(binary).start()
    }

    /// `TABWIRE_HOME`.
    pub fn state(&self) -> &Path {
        &self.state
    }

    /// `HOME`. The browser's downloads land under it.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// A path in the folder that commands run in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    /// Writes a file in the folder that commands run in.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("create a folder");
        fs::write(&path, contents).expect("write a file");
        path
    }

    /// The whole environment of a command: nothing else is inherited.
    pub fn environment(&self) -> Vec<(String, String)> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let variables = [
            ("PATH", std::env::var("PATH").unwrap_or_default()),
            ("HOME", text(&self.home())),
            ("TMPDIR", text(&self.root.path().join("tmp"))),
            ("LANG", "C.UTF-8".to_owned()),
            ("DISPLAY", self.display_name()),
            ("TABWIRE_HOME", text(&self.state)),
            ("TABWIRE_CHROME", text(&self.root.path().join("chrome"))),
        ];
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    fn display_name(&self) -> String {
        crate::eventually("Xvfb to name its display", || {
            let log = self.display.log();
            assert!(!self.display.has_ended(), "Xvfb did not start: {log}");
            let mut lines = log.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
            lines.find_map(|line| line.parse::<u32>().ok()).map(|number| format!(":{number}"))
        })
    }

    /// Any program, in the rig's environment and folder: `xdotool`, or another copy of tabwire.
    pub fn program(&self, program: impl AsRef<Path>, line: impl Line) -> Call {
        let mut command = Command::new(program.as_ref());
        command.args(line.words()).env_clear().envs(self.environment()).current_dir(self.path(""));
        Call::new(command)
    }

    /// A command that needs more than its line: `t.call("eval --stdin").stdin("1 + 1").ok()`.
    pub fn call(&self, line: impl Line) -> Call {
        self.program(&self.binary, line)
    }

    #[track_caller]
    pub fn run(&self, line: impl Line) -> Outcome {
        self.call(line).run()
    }

    /// Runs a command that must succeed, and returns what it printed, less the last line break.
    #[track_caller]
    pub fn ok(&self, line: impl Line) -> String {
        self.call(line).ok()
    }

    /// Runs a command that must fail.
    #[track_caller]
    pub fn fails(&self, line: impl Line) -> Outcome {
        self.call(line).fails()
    }

    /// Runs a command with `--json`, and returns the whole object, whether it succeeded or not.
    #[track_caller]
    pub fn json(&self, line: impl Line) -> Value {
        self.run([vec!["--json".to_owned()], line.words()].concat()).json()
    }

    /// Runs a command that must fail, and returns its error's code.
    #[track_caller]
    pub fn code(&self, line: impl Line) -> String {
        let outcome = self.fails([vec!["--json".to_owned()], line.words()].concat());
        outcome.json()["error"]["code"].as_str().unwrap_or("no error code").to_owned()
    }

    pub fn spawn(&self, line: impl Line) -> Running {
        self.call(line).spawn()
    }

    /// Serves HTML or a [`Response`] at a new path under `/page/`, opens it, and returns the reply.
    #[track_caller]
    pub fn page(&self, page: impl Into<Response>) -> String {
        let path = format!("/page/{}", self.names.fetch_add(1, Ordering::Relaxed));
        self.ok(["open", &self.serve(&path, page)])
    }

    /// Evaluates an expression in the tab that [`Rig::page`] or [`Rig::widget`] opened, without
    /// tabwire. For any other tab or frame there is [`Rig::tab`].
    #[track_caller]
    pub fn judge(&self, expression: &str) -> Value {
        self.tab(&self.url("/page/")).eval(expression)
    }

    /// Attaches to the tab or out-of-process frame whose URL holds `url_part`.
    #[track_caller]
    pub fn tab(&self, url_part: &str) -> Inspector<'_> {
        self.browser().tab(url_part)
    }

    #[track_caller]
    pub fn browser(&self) -> &Browser {
        self.browser.as_ref().expect("this rig has no browser")
    }

    /// Sets up and starts another profile on the same state folder, with a user's tab in front.
    /// Its extension may not have connected yet.
    pub fn add_browser(&self, profile: Profile) -> Browser {
        let name = format!("profile-{}", self.names.fetch_add(1, Ordering::Relaxed));
        let folder = self.root.path().join(name);
        fs::create_dir(&folder).expect("a folder");
        self.ok(["setup", "--no-wait", "--user-data-dir", &folder.to_string_lossy()]);
        let launch = Launch {
            folder,
            extension: self.ok("extension path").into(),
            profile,
            environment: self.environment(),
            user_url: self.url_on("user.test", "/__user"),
        };
        launch.seed_preferences();
        let Some(serving) = &*self.serving.lock().unwrap() else { return launch.start() };
        launch.hide_host();
        let browser = launch.start();
        browser.store_setting("bridge", serving.code.as_str().into());
        browser
    }

    /// Quits the browser if it still runs, and starts it again on the same profile.
    pub fn restart_browser(&mut self) {
        let browser = self.browser.take().expect("this rig has no browser");
        browser.quit();
        let launch = browser.launch.clone();
        drop(browser);
        self.browser = Some(launch.start());
        self.wait_until_connected();
    }

    /// Waits until a browser is connected.
    #[track_caller]
    pub fn wait_until_connected(&self) {
        if poll(PATIENCE, || (self.run("browsers").status == 0).then_some(())).is_none() {
            let (status, log) = (self.run("status"), self.browser().log());
            let targets = self.browser().devtools.targets();
            panic!("the extension never connected: {status}--- {targets:#?}\n--- browser\n{log}");
        }
    }

    /// The process ids of the browsers that `--launch` started and that still run.
    pub fn launched(&self) -> Vec<u32> {
        let ids = fs::read_to_string(self.root.path().join("chrome.ids")).unwrap_or_default();
        // An id may since have passed to a stranger, whose arguments would not name our folder.
        let root = self.root.path().to_string_lossy();
        let is_ours = |id: &u32| arguments_of(*id).iter().any(|word| word.contains(&*root));
        ids.lines().filter_map(|id| id.parse().ok()).filter(is_ours).collect()
    }

    /// What `TABWIRE_CHROME` names: the real browser, kept to loopback, with its id noted.
    fn write_chrome_wrapper(&self) {
        let browser = browser::executable().to_string_lossy().into_owned();
        let command = shell_words::join([browser.as_str()].iter().chain(OFFLINE_FLAGS));
        let path = self.root.path().join("chrome");
        let script = format!("#!/bin/sh\necho $$ >>\"$0.ids\"\nexec {command} \"$@\"\n");
        fs::write(&path, script).expect("write a script");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("mark a script");
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.launched().into_iter().for_each(kill);
        self.browser = None;
        self.serving = Mutex::default();
        // Dying processes can still add a file while the folder is being removed.
        if !std::thread::panicking() {
            wait_until("launched browsers to end", || self.launched().is_empty());
        }
        poll(PATIENCE / 10, || fs::remove_dir_all(self.root.path()).ok());
    }
}
