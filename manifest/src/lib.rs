//! The host's manifest, and where each browser looks for it. Nothing here touches the disk.

mod browsers;

pub use browsers::{BROWSERS, Browser, Platform};

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fmt, str::FromStr};
use tabwire_protocol::{Code, Error, link::HOST_NAME};

/// The id that Chrome derives from the public key in `extension.json`.
pub const EXTENSION_ID: &str = "blfhfnlcgbhlklmnfogehjencpdnkake";

/// How an extension's origin starts. Chrome passes the origin as the host's first argument.
pub const ORIGIN_SCHEME: &str = "chrome-extension://";

/// An extension's id: 32 letters from a to p.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ExtensionId(String);

impl FromStr for ExtensionId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let id = text.trim().to_ascii_lowercase();
        if id.len() == 32 && id.bytes().all(|letter| (b'a'..=b'p').contains(&letter)) {
            return Ok(Self(id));
        }
        let message = format!("{text:?} is not an extension id of 32 letters from a to p");
        Err(Error::new(Code::Usage, message, "Copy the id from chrome://extensions."))
    }
}

impl fmt::Display for ExtensionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The file that tells a browser which program is the host, and which extensions may start it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostManifest {
    pub name: String,
    pub description: String,
    pub path: PathBuf,
    #[serde(rename = "type")]
    pub transport: String,
    pub allowed_origins: Vec<String>,
}

impl HostManifest {
    /// Allows tabwire's own extension and `other_ids`, such as a store's copy of it.
    pub fn new<'a>(program: &Path, other_ids: impl IntoIterator<Item = &'a ExtensionId>) -> Self {
        let others = other_ids.into_iter().map(|id| id.0.as_str()).filter(|id| *id != EXTENSION_ID);
        let ids = std::iter::once(EXTENSION_ID).chain(others);
        Self {
            name: HOST_NAME.to_owned(),
            description: "Connects the tabwire command to the tabwire extension".to_owned(),
            path: program.to_owned(),
            transport: "stdio".to_owned(),
            allowed_origins: ids.map(|id| format!("{ORIGIN_SCHEME}{id}/")).collect(),
        }
    }

    /// Where a browser on Linux or macOS looks, given its user data folder.
    pub fn path_in(user_data_dir: &Path) -> PathBuf {
        user_data_dir.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_origins_are_allowed() {
        let ids = ["A".repeat(32).parse().unwrap(), EXTENSION_ID.parse().unwrap()];
        let manifest = HostManifest::new(Path::new("/a b/tabwire"), &ids);
        let expected = [EXTENSION_ID, &"a".repeat(32)].map(|id| format!("{ORIGIN_SCHEME}{id}/"));
        assert_eq!(manifest.allowed_origins, expected);
        for wrong in ["*", "", &"q".repeat(32), &"a".repeat(33)] {
            assert!(wrong.parse::<ExtensionId>().is_err(), "{wrong}");
        }
    }
}
