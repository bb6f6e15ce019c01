//! Folders that only their owner can enter.

use std::path::Path;
use std::{fs, io};

/// Creates the folder and its missing parents, and makes sure that it is this user's alone.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    create_or_adopt_folder(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// For a folder that the user named: one of theirs that is already there is left as it is.
#[cfg(unix)]
pub fn create_or_adopt_folder(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    require_owned(folder)
}

/// A folder under the user's profile inherits an access list that is already private.
#[cfg(windows)]
pub fn create_or_adopt_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(unix)]
fn require_owned(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    // Another user's link to a folder of ours is refused as well as their folder.
    let (link, target) = (fs::symlink_metadata(folder)?, fs::metadata(folder)?);
    if link.uid() == user_id() && target.uid() == user_id() {
        return Ok(());
    }
    let message = format!("{} belongs to another user", folder.display());
    Err(io::Error::new(io::ErrorKind::PermissionDenied, message))
}

#[cfg(unix)]
pub(crate) fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}
