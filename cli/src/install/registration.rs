//! The places in which browsers look for the host's manifest.

use crate::failure::{AtPath, if_present};
use crate::home::{self, Home};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{env, fs};
use tabwire_manifest::{BROWSERS, Browser, HostManifest, Platform};
use tabwire_protocol::Result;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Registration {
    /// On Linux and macOS, a browser's user data folder.
    Folder(PathBuf),
    /// On Windows, a key under `HKEY_CURRENT_USER` that names a manifest in the state folder.
    RegistryKey(String),
}

impl Registration {
    /// Every browser that this user has run or has installed, by name. Chrome's place is always
    /// among them, without a name if Chrome is absent, since other browsers read it too.
    pub fn for_installed_browsers() -> Result<Vec<(Option<&'static str>, Self)>> {
        let settings = settings_folder()?;
        let place = |(index, browser): (usize, &Browser)| {
            let folder = browser.user_data_dir(Platform::CURRENT, &settings)?;
            let is_here = folder.join("Local State").exists()
                || crate::managed::program_of(browser).is_some();
            let place = Self::of(browser, folder);
            (is_here || index == 0).then_some((is_here.then_some(browser.name), place))
        };
        Ok(BROWSERS.iter().enumerate().filter_map(place).collect())
    }

    /// Where `browser` looks, when it runs on the user data folder `folder`.
    pub fn of(browser: &Browser, folder: PathBuf) -> Self {
        match Platform::CURRENT {
            Platform::Windows => Self::RegistryKey(browser.registry_key()),
            _ => Self::Folder(folder),
        }
    }

    /// What a browser that runs with this `--user-data-dir` reads.
    pub fn for_user_data_dir(folder: &Path) -> Result<Vec<Self>> {
        if Platform::CURRENT == Platform::Windows {
            return Ok(BROWSERS
                .iter()
                .map(|browser| Self::RegistryKey(browser.registry_key()))
                .collect());
        }
        Ok(vec![Self::Folder(std::path::absolute(folder).or_cannot("find", folder)?)])
    }

    /// False for a folder that has since been deleted, which an upgrade must not bring back.
    pub fn is_in_use(&self) -> bool {
        !matches!(self, Self::Folder(folder) if !folder.exists())
    }

    pub fn write(&self, home: &Home, manifest: &HostManifest) -> Result<()> {
        let path = self.manifest_path(home);
        write_manifest(&path, manifest)?;
        #[cfg(windows)]
        if let Self::RegistryKey(key) = self {
            let created = windows_registry::CURRENT_USER.create(key);
            let written = created.and_then(|key| key.set_string("", &*path.to_string_lossy()));
            written.map_err(std::io::Error::other).or_cannot("write", Path::new(key))?;
        }
        Ok(())
    }

    /// Leaves a manifest alone if another state folder has taken it over since.
    pub fn remove(&self, home: &Home) -> Result<()> {
        let path = self.manifest_path(home);
        #[cfg(windows)]
        if let (Self::RegistryKey(key), true) = (self, self.is_announced(home)) {
            let removed = windows_registry::CURRENT_USER.remove_tree(key);
            removed.map_err(std::io::Error::other).or_cannot("remove", Path::new(key))?;
        }
        let bytes = if_present(fs::read(&path)).or_cannot("read", &path)?.unwrap_or_default();
        if serde_json::from_slice(&bytes)
            .is_ok_and(|found: HostManifest| found.path == home.program())
        {
            home::remove_file(&path)?;
            // Only succeeds if no other program's manifest is there.
            let _ = fs::remove_dir(path.parent().unwrap_or(&path));
        }
        Ok(())
    }

    /// Whether a browser would look at [`Self::manifest_path`].
    #[cfg_attr(
        unix,
        expect(unused_variables, reason = "only a registry key can name another path")
    )]
    pub fn is_announced(&self, home: &Home) -> bool {
        #[cfg(windows)]
        if let Self::RegistryKey(key) = self {
            let named = windows_registry::CURRENT_USER.open(key).and_then(|key| key.get_string(""));
            return named.is_ok_and(|named| self.manifest_path(home) == named);
        }
        true
    }

    pub fn manifest_path(&self, home: &Home) -> PathBuf {
        HostManifest::path_in(match self {
            Self::Folder(folder) => folder,
            Self::RegistryKey(_) => home.path(),
        })
    }
}

pub fn write_manifest(path: &Path, manifest: &HostManifest) -> Result<()> {
    home::replace_file(path, |draft| fs::write(draft, serde_json::to_vec_pretty(manifest)?))
}

/// Where browsers keep their data, by the variables that they follow themselves.
pub fn settings_folder() -> Result<PathBuf> {
    let variables: &[&str] = match Platform::CURRENT {
        Platform::Linux => &["CHROME_CONFIG_HOME", "XDG_CONFIG_HOME"],
        Platform::MacOs => &[],
        Platform::Windows => &["LOCALAPPDATA"],
    };
    match variables
        .iter()
        .filter_map(env::var_os)
        .map(PathBuf::from)
        .find(|path| path.is_absolute())
    {
        Some(folder) => Ok(folder),
        None => Ok(Platform::CURRENT.settings_folder(&home::user_home()?)),
    }
}
