//! Which program a managed browser is, and how it is started.

use crate::failure::AtPath;
use crate::home;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs};
use tabwire_manifest::{BROWSERS, Browser, Platform};
use tabwire_protocol::{Code, Error, Result};

const FLAGS: &[&str] = &[
    // Branded Chrome ignores --load-extension, so the extension goes in over the pipe.
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-crash-restore-bubble",
    "--silent-debugger-extension-api",
    // Nobody is there to answer a keyring's prompt.
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1280,900",
];

/// `TABWIRE_CHROME`, or else the first installed browser of the family.
pub fn find() -> Result<PathBuf> {
    let hint = "Install Chrome or Chromium, or set TABWIRE_CHROME to its program.";
    let Some(named) = env::var_os("TABWIRE_CHROME").filter(|name| !name.is_empty()) else {
        let none = || Error::new(Code::NoBrowser, "no browser is installed to launch", hint);
        return BROWSERS.iter().find_map(program_of).ok_or_else(none);
    };
    let named = PathBuf::from(named);
    let found = Some(named.clone()).filter(|path| path.is_file()).or_else(|| search(&named));
    let message = format!("TABWIRE_CHROME names {}, which is not a program", named.display());
    let found = found.ok_or_else(|| Error::new(Code::NoBrowser, message, hint))?;
    path::absolute(&found).or_cannot("find", &found)
}

pub fn program_of(browser: &Browser) -> Option<PathBuf> {
    browser.programs(Platform::CURRENT).find_map(|program| search(Path::new(program)))
}

fn search(program: &Path) -> Option<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    match Platform::CURRENT {
        Platform::Linux => folders.push("/usr/bin".into()),
        Platform::MacOs => {
            folders.push("/Applications".into());
            folders.extend(env::home_dir().map(|home| home.join("Applications")));
        }
        Platform::Windows => {
            let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];
            folders.extend(roots.iter().filter_map(env::var_os).map(PathBuf::from));
        }
    }
    folders
        .iter()
        .map(|folder| folder.join(program))
        .find(|path| path.is_absolute() && path.is_file())
}

pub fn arguments(profile: &Path, headed: bool) -> Vec<OsString> {
    let mut user_data_dir = OsString::from("--user-data-dir=");
    user_data_dir.push(profile);
    let mut arguments = vec![user_data_dir];
    arguments.extend(FLAGS.iter().map(OsString::from));
    if !headed {
        arguments.push("--headless=new".into());
    }
    // Chrome will not start as root with its sandbox on.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        arguments.push("--no-sandbox".into());
    }
    arguments.push(tabwire_protocol::address::MANAGED_START.into());
    arguments
}

/// Without Developer mode, a reload disables an unpacked extension.
pub fn seed_preferences(profile: &Path) -> Result<()> {
    let path = profile.join("Default/Preferences");
    if path.exists() {
        return Ok(());
    }
    let preferences =
        r#"{"extensions":{"ui":{"developer_mode":true}},"credentials_enable_service":false}"#;
    home::replace_file(&path, |draft| fs::write(draft, preferences))
}
