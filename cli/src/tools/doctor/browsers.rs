//! What a browser's own folder says: whether it runs, and what it has done with the extension.

use super::problem::{Cause, Problem};
use crate::install::{Installation, Registration, settings_folder};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use tabwire_manifest::{BROWSERS, EXTENSION_ID, Platform};
use tabwire_protocol::Result;

/// Chrome's `DISABLE_BLOCKED_BY_POLICY`.
const BY_POLICY: u32 = 1 << 16;

pub struct RunningBrowser {
    /// `None` for one on a folder of the user's choosing.
    pub brand: Option<&'static str>,
    pub place: Registration,
    /// The ids that the extension may have.
    pub ids: Vec<String>,
    folder: PathBuf,
}

/// The browsers that run on their usual folder, or on one that `setup` was given.
pub fn running(installation: Option<&Installation>) -> Result<Vec<RunningBrowser>> {
    let settings = settings_folder()?;
    let mut known = BTreeMap::new();
    for place in installation.iter().flat_map(|installation| &installation.registrations) {
        if let Registration::Folder(folder) = place {
            known.insert(folder.clone(), (None, place.clone()));
        }
    }
    for browser in BROWSERS {
        if let Some(folder) = browser.user_data_dir(Platform::CURRENT, &settings) {
            known.insert(folder.clone(), (Some(browser.name), Registration::of(browser, folder)));
        }
    }
    let others = installation.iter().flat_map(|installation| &installation.extension_ids);
    let ids: Vec<_> = others.map(|id| id.to_string()).chain([EXTENSION_ID.to_owned()]).collect();
    let in_use = known.into_iter().filter(|(folder, _)| is_in_use(folder));
    Ok(in_use
        .map(|(folder, (brand, place))| RunningBrowser { brand, place, ids: ids.clone(), folder })
        .collect())
}

/// The lock is a link to "HOST-PID", which a browser that crashed leaves behind.
#[cfg(unix)]
fn is_in_use(folder: &Path) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let lock = fs::read_link(folder.join("SingletonLock")).unwrap_or_default();
    let owner =
        lock.to_str().and_then(|lock| Pid::from_raw(lock.rsplit('-').next()?.parse().ok()?));
    owner.is_some_and(|owner| test_kill_process(owner) != Err(rustix::io::Errno::SRCH))
}

#[cfg(windows)]
fn is_in_use(folder: &Path) -> bool {
    folder.join("lockfile").exists()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Preferences {
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    settings: HashMap<String, Installed>,
}

#[derive(Deserialize)]
struct Installed {
    /// Absent where only a setting of the extension is left.
    location: Option<u32>,
    disable_reasons: Option<Reasons>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reasons {
    Bits(u32),
    List(Vec<u32>),
}

impl RunningBrowser {
    /// Why this browser has not connected, if its folder shows that.
    pub fn problem(&self, installation: &Installation) -> Option<Problem> {
        let name = self
            .brand
            .map_or_else(|| format!("the browser on {}", self.folder.display()), str::to_owned);
        // The profile in which it is least disabled speaks for the browser.
        Some(match self.reasons_to_be_off().into_iter().min() {
            None => {
                Cause::ExtensionMissing.because(format!("{name} is running without the extension"))
            }
            Some(0) if installation.registrations.contains(&self.place) => return None,
            Some(0) => {
                Cause::ManifestMissing.because(format!("{name} has no manifest for the host"))
            }
            Some(reasons) if reasons & BY_POLICY != 0 => Cause::PolicyBlock
                .because(format!("a policy has turned the extension off in {name}")),
            Some(_) => {
                Cause::ExtensionOff.because(format!("the extension is turned off in {name}"))
            }
        })
    }

    /// One set of bits for each profile that has the extension.
    fn reasons_to_be_off(&self) -> Vec<u32> {
        let profiles = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let files = profiles
            .flat_map(|it| ["Preferences", "Secure Preferences"].map(|f| it.path().join(f)));
        let read = |file| serde_json::from_slice::<Preferences>(&fs::read(file).ok()?).ok();
        let installed =
            files.filter_map(read).flat_map(|preferences| preferences.extensions.settings);
        let ours =
            installed.filter(|(id, entry)| self.ids.contains(id) && entry.location.is_some());
        let bits = |(_, entry): (_, Installed)| match entry.disable_reasons {
            None => 0,
            Some(Reasons::Bits(bits)) => bits,
            Some(Reasons::List(list)) => list.iter().fold(0, |bits, reason| bits | reason),
        };
        ours.map(bits).collect()
    }
}
