//! What can be wrong with the link to a browser, and the remedy for each.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    NotSetUp,
    NoBrowserRunning,
    ExtensionMissing,
    ExtensionOff,
    ExtensionFilesGone,
    ManifestMissing,
    ManifestForAnotherId,
    ManifestForAnotherHost,
    BinaryGone,
    VersionsDiffer,
    PolicyBlock,
    SocketDenied,
    BridgeDown,
    NotAnswering,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub cause: Cause,
    pub message: String,
    pub remedy: String,
}

impl Cause {
    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem { cause: self, message: message.into(), remedy: self.remedy().to_owned() }
    }

    pub fn is_fixable(self) -> bool {
        use Cause::*;
        matches!(
            self,
            ExtensionFilesGone
                | ManifestMissing
                | ManifestForAnotherId
                | ManifestForAnotherHost
                | BinaryGone
                | VersionsDiffer
        )
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::NotSetUp => {
                "Run `tabwire setup`, or set TABWIRE_HOME to the folder that it made."
            }
            Self::NoBrowserRunning => {
                "Start your browser, or add --launch to a command for a separate one. A Snap or \
                 Flatpak browser needs `tabwire serve`."
            }
            Self::ExtensionMissing => {
                "At chrome://extensions, turn on Developer mode, press Load unpacked, and choose \
                 the folder that `tabwire extension path` prints."
            }
            Self::ExtensionOff => {
                "At chrome://extensions, turn on Developer mode, and then tabwire."
            }
            Self::ExtensionFilesGone => {
                "Run `tabwire doctor --fix` to put them back, then reload tabwire at chrome://extensions."
            }
            Self::ManifestMissing => "Run `tabwire doctor --fix` to write it.",
            Self::ManifestForAnotherId => {
                "Run `tabwire doctor --fix` to allow it. For a store's copy of the extension, run \
                 `tabwire setup --extension-id ID`."
            }
            Self::ManifestForAnotherHost => {
                "Set TABWIRE_HOME to that program's state folder, or run `tabwire doctor --fix` to \
                 use this one."
            }
            Self::BinaryGone => "Run `tabwire doctor --fix` to copy it there again.",
            Self::VersionsDiffer => {
                "Run `tabwire doctor --fix` with the release that you want to keep."
            }
            Self::PolicyBlock => {
                "Only the browser's administrator can lift this. Show them chrome://policy and \
                 tabwire's docs/troubleshooting.md."
            }
            Self::SocketDenied => "Allow the state folder, and Unix sockets in it, in the sandbox.",
            Self::BridgeDown => {
                "Run `tabwire serve`, start the browser, and check the code in the extension's \
                 options. To stop using the bridge, run `tabwire serve --revoke`."
            }
            Self::NotAnswering => {
                "Open a window of the profile that has tabwire, and reload it at \
                 chrome://extensions. If that does not help, look at chrome://policy."
            }
        }
    }
}
