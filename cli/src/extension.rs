//! The extension, as the build embedded it.

use crate::home::replace_file;
use std::{fs, path::Path};
use tabwire_protocol::Result;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension_files.rs"));

/// Writes the extension into the folder, and says whether anything there changed.
pub fn unpack(folder: &Path) -> Result<bool> {
    FILES.iter().try_fold(false, |changed, (name, bytes)| {
        let path = folder.join(name);
        if holds(&path, bytes) {
            return Ok(changed);
        }
        replace_file(&path, |draft| fs::write(draft, bytes)).map(|()| true)
    })
}

pub fn is_unpacked_in(folder: &Path) -> bool {
    FILES.iter().all(|(name, bytes)| holds(&folder.join(name), bytes))
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == bytes)
}
