//! The Chromium family: where each member keeps its data and its program.

use std::path::{Path, PathBuf};
use tabwire_protocol::link::HOST_NAME;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Linux,
    MacOs,
    Windows,
}

impl Platform {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// The folder under the user's home in which programs keep their settings.
    pub fn settings_folder(self, user_home: &Path) -> PathBuf {
        user_home.join(match self {
            Self::Linux => ".config",
            Self::MacOs => "Library/Application Support",
            Self::Windows => "AppData/Local",
        })
    }
}

/// Each array is for Linux, macOS and Windows, with "" where the browser does not exist.
#[derive(Debug)]
pub struct Browser {
    pub name: &'static str,
    data: [&'static str; 3],
    programs: [&'static str; 3],
    /// Its key under `HKEY_CURRENT_USER\Software`.
    registry: &'static str,
}

impl Browser {
    /// Its default user data folder, under the platform's settings folder.
    pub fn user_data_dir(&self, platform: Platform, settings: &Path) -> Option<PathBuf> {
        Some(self.data[platform as usize]).filter(|dir| !dir.is_empty()).map(|d| settings.join(d))
    }

    /// Its program, relative to a folder of the PATH, of applications, or of program files.
    pub fn programs(&self, platform: Platform) -> impl Iterator<Item = &'static str> {
        self.programs[platform as usize].split('|').filter(|program| !program.is_empty())
    }

    /// The key under `HKEY_CURRENT_USER` whose default value names the host's manifest.
    pub fn registry_key(&self) -> String {
        format!(r"Software\{}\NativeMessagingHosts\{HOST_NAME}", self.registry)
    }
}

const fn channel(name: &'static str, data: [&'static str; 3], registry: &'static str) -> Browser {
    Browser { name, data, programs: ["", "", ""], registry }
}

const CHROME_KEY: &str = r"Google\Chrome";
const EDGE_KEY: &str = r"Microsoft\Edge";

/// In order of preference for a managed browser. Chrome is first, and is registered even when it
/// is absent, because Brave, Vivaldi and Opera read its location on some platforms.
pub const BROWSERS: &[Browser] = &[
    Browser {
        name: "Chrome",
        data: ["google-chrome", "Google/Chrome", "Google/Chrome/User Data"],
        programs: [
            "google-chrome|google-chrome-stable",
            "Google Chrome.app/Contents/MacOS/Google Chrome",
            "Google/Chrome/Application/chrome.exe",
        ],
        registry: CHROME_KEY,
    },
    Browser {
        name: "Chromium",
        data: ["chromium", "Chromium", "Chromium/User Data"],
        programs: [
            "chromium|chromium-browser",
            "Chromium.app/Contents/MacOS/Chromium",
            "Chromium/Application/chrome.exe",
        ],
        registry: "Chromium",
    },
    Browser {
        name: "Edge",
        data: ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"],
        programs: [
            "microsoft-edge",
            "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            "Microsoft/Edge/Application/msedge.exe",
        ],
        registry: EDGE_KEY,
    },
    Browser {
        name: "Brave",
        data: [
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser/User Data",
        ],
        programs: [
            "brave-browser|brave",
            "Brave Browser.app/Contents/MacOS/Brave Browser",
            "BraveSoftware/Brave-Browser/Application/brave.exe",
        ],
        registry: r"BraveSoftware\Brave-Browser",
    },
    channel(
        "Chrome Beta",
        ["google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta/User Data"],
        CHROME_KEY,
    ),
    channel(
        "Chrome Dev",
        ["google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev/User Data"],
        CHROME_KEY,
    ),
    channel(
        "Chrome Canary",
        ["google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS/User Data"],
        CHROME_KEY,
    ),
    channel(
        "Chrome for Testing",
        ["google-chrome-for-testing", "Google/ChromeForTesting", ""],
        CHROME_KEY,
    ),
    channel(
        "Edge Beta",
        ["microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta/User Data"],
        EDGE_KEY,
    ),
    channel(
        "Edge Dev",
        ["microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev/User Data"],
        EDGE_KEY,
    ),
    channel("Vivaldi", ["vivaldi", "Vivaldi", "Vivaldi/User Data"], CHROME_KEY),
    channel("Opera", ["opera", "com.operasoftware.Opera", ""], CHROME_KEY),
    channel("Arc", ["", "Arc/User Data", ""], CHROME_KEY),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HostManifest;

    #[test]
    fn chrome_is_found_where_each_platform_keeps_it() {
        let manifest = |platform: Platform| {
            let settings = platform.settings_folder(Path::new("/u"));
            HostManifest::path_in(&BROWSERS[0].user_data_dir(platform, &settings).unwrap())
        };
        let file = "NativeMessagingHosts/dev.tabwire.host.json";
        assert_eq!(manifest(Platform::Linux), Path::new("/u/.config/google-chrome").join(file));
        assert_eq!(
            manifest(Platform::MacOs),
            Path::new("/u/Library/Application Support/Google/Chrome").join(file)
        );
        assert_eq!(
            BROWSERS[0].registry_key(),
            r"Software\Google\Chrome\NativeMessagingHosts\dev.tabwire.host"
        );
    }

    #[test]
    fn a_browser_has_no_folder_on_a_platform_that_lacks_it() {
        let arc = BROWSERS.iter().find(|browser| browser.name == "Arc").unwrap();
        assert_eq!(arc.user_data_dir(Platform::Linux, Path::new("/u")), None);
        assert_eq!(arc.programs(Platform::Linux).count(), 0);
    }
}
