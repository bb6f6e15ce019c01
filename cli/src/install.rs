//! Puts the host and the extension into a state folder, and tells a browser where they are.

use crate::failure::AtPath;
use crate::home::{self, Home};
use std::{env, fs, path::Path};
use tabwire_manifest::HostManifest;
use tabwire_protocol::Result;

/// Copies this program and its extension, so that neither depends on where it was built.
pub fn copy_into(home: &Home) -> Result<()> {
    home::create_private_folder(home.path())?;
    let running = env::current_exe().or_cannot("find", Path::new("the running program"))?;
    home::replace_file(&home.program(), |draft| fs::copy(running, draft).map(drop))?;
    crate::extension::unpack(&home.extension()).map(drop)
}

pub fn write_manifest(path: &Path, manifest: &HostManifest) -> Result<()> {
    home::replace_file(path, |draft| fs::write(draft, serde_json::to_vec_pretty(manifest)?))
}
