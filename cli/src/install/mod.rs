//! Puts the host and the extension into a state folder, and tells browsers where they are.

mod registration;

pub use registration::{Registration, settings_folder, write_manifest};

use crate::extension;
use crate::failure::AtPath;
use crate::home::{self, Home};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::{
    env, fs,
    path::{Path, PathBuf},
};
use tabwire_manifest::{ExtensionId, HostManifest};
use tabwire_protocol::{Code, Error, Result};

/// What `setup` has done, so that an upgrade can redo it and `uninstall` can undo it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Installation {
    pub registrations: BTreeSet<Registration>,
    pub extension_ids: BTreeSet<ExtensionId>,
}

impl Installation {
    pub fn load(home: &Home) -> Result<Option<Self>> {
        home::load(&home.setup_record())
    }

    /// Starts from nothing only where it would not write over someone's own files.
    pub fn load_or_new(home: &Home) -> Result<Self> {
        match Self::load(home)? {
            Some(installation) => Ok(installation),
            None if home.extension().exists() && !home.program().exists() => Err(Error::new(
                Code::Io,
                format!("{} is in the way, and is not tabwire's", home.extension().display()),
                "Set TABWIRE_HOME to a folder that is for tabwire alone.",
            )),
            None => Ok(Self::default()),
        }
    }

    /// Installs or upgrades, and says whether the host or the extension changed.
    pub fn apply(&self, home: &Home) -> Result<bool> {
        // The record is first, so that a set-up which fails half way can still be undone.
        home::store(&home.setup_record(), self)?;
        let changed = copy_into(home)?;
        let manifest = HostManifest::new(&home.program(), &self.extension_ids);
        self.registrations.iter().try_for_each(|place| place.write(home, &manifest))?;
        Ok(changed)
    }
}

/// Copies this program and its extension, so that neither depends on where it was built.
/// Says whether either changed.
pub fn copy_into(home: &Home) -> Result<bool> {
    let (running, program) = (running_program()?, home.program());
    let is_current = has_running_program(home)?;
    if !is_current {
        if cfg!(windows) {
            // Windows will not replace a running program, but lets it be moved aside.
            let _ = fs::rename(&program, program.with_extension("old"));
        }
        home::replace_file(&program, |draft| fs::copy(running, draft).map(drop))?;
    }
    Ok(extension::unpack(&home.extension())? || !is_current)
}

/// Whether the state folder holds this very build, and its extension.
pub fn has_this_build(home: &Home) -> Result<bool> {
    Ok(extension::is_unpacked_in(&home.extension()) && has_running_program(home)?)
}

fn has_running_program(home: &Home) -> Result<bool> {
    let (running, program) = (running_program()?, home.program());
    Ok(program.exists()
        && extension::holds(&program, &fs::read(&running).or_cannot("read", &running)?))
}

fn running_program() -> Result<PathBuf> {
    env::current_exe().or_cannot("find", Path::new("the running program"))
}
