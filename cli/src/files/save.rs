//! Writes what a command brought back.

use crate::failure::AtPath;
use crate::home::{self, Home};
use base64::prelude::*;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::{fs, iter};
use tabwire_protocol::commands::inspecting::Inspecting;
use tabwire_protocol::{Command, Error, File, Local, Result};

/// Leaves room for a counter under every file system's limit of 255.
const NAME_BYTES: usize = 200;

/// Saves the reply's file where the command asked, and gives its path.
pub fn save_output(home: &Home, command: &mut Command, file: &File) -> Result<PathBuf> {
    let bytes = BASE64_STANDARD.decode(&file.base64).map_err(Error::internal)?;
    let privately = || {
        home::create_own_folder(&home.captures())?;
        save_in(&home.captures(), &file.name, &bytes)
    };
    let is_screenshot = is_screenshot(command);
    let saved = match command.local() {
        Local::SavePrivately(Some(path)) if names_folder(path) => {
            save_secret(&path.join(safe_name(&file.name)), &bytes)
        }
        Local::SavePrivately(Some(path)) => save_secret(path, &bytes),
        Local::Save(Some(path)) if names_folder(path) => save_in(path, &file.name, &bytes),
        Local::Save(Some(path)) => save_as(path, &bytes),
        Local::Save(None) if !is_screenshot => save_in(Path::new("."), &file.name, &bytes),
        _ => return privately(),
    };
    // A download may not be repeatable, so its bytes are kept even then.
    saved.map_err(|error| match privately() {
        Ok(kept) => Error { hint: format!("It was saved as {} instead.", kept.display()), ..error },
        Err(_) => error,
    })
}

pub fn is_screenshot(command: &Command) -> bool {
    matches!(command, Command::Inspecting(Inspecting::Screenshot(_)))
}

fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

/// Gives the absolute path. A recording must not be lost to a path that was wrong from the start.
pub fn writable(path: &Path) -> Result<PathBuf> {
    let path = path::absolute(path).or_cannot("write", path)?;
    let folder = path.parent().unwrap_or(&path);
    let opened = if path.exists() {
        fs::File::options().append(true).open(&path)
    } else {
        fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder))
    };
    opened.or_cannot("write", &path)?;
    Ok(path)
}

pub fn save_as(path: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let path = path::absolute(path).or_cannot("write", path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes)).or_cannot("write", &path)?;
    Ok(path)
}

/// A temporary file is its owner's alone from the start, whatever the file that it replaces was.
fn save_secret(path: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let path = path::absolute(path).or_cannot("write", path)?;
    let folder = path.parent().unwrap_or(&path);
    let write = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(&path, bytes);
        }
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        draft.persist(&path).map(drop).map_err(io::Error::from)
    };
    write().or_cannot("write", &path)?;
    Ok(path)
}

/// Saves under a name that a server may have chosen, so it never replaces a file.
fn save_in(folder: &Path, suggested: &str, bytes: &[u8]) -> Result<PathBuf> {
    let folder = path::absolute(folder).or_cannot("create", folder)?;
    fs::create_dir_all(&folder).or_cannot("create", &folder)?;
    let name = safe_name(suggested);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = (2..).map(|copy: u64| format!("{stem}-{copy}{extension}"));
    for path in iter::once(name.clone()).chain(numbered).map(|name| folder.join(name)) {
        match fs::File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            file => {
                file.and_then(|mut file| file.write_all(bytes)).or_cannot("write", &path)?;
                return Ok(path);
            }
        }
    }
    unreachable!("the names never run out")
}

/// One plain, visible file name, on any platform and in any shell.
fn safe_name(suggested: &str) -> String {
    let last = suggested.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = |c: char| if c.is_alphanumeric() || " .-_+,@()".contains(c) { c } else { '_' };
    let name: String = last.chars().map(plain).collect();
    // The end is what is kept of a long name, since it says what kind of file this is.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..];
    let name = name.trim_start_matches(['.', ' ', '-']).trim_end_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    match name {
        "" => "download".to_owned(),
        _ if is_device => format!("_{name}"),
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_suggested_name_stays_a_visible_file_in_the_folder(name in r"([./\\ :~é\x00\x1b-]|\PC){0,150}") {
            let safe = safe_name(&name);
            let parts: Vec<_> = Path::new(&safe).components().collect();
            prop_assert!(matches!(parts[..], [path::Component::Normal(_)]));
            prop_assert!(!safe.starts_with(['.', '-']) && safe.len() <= NAME_BYTES + 1);
            prop_assert!(!safe.contains(|c: char| c.is_control() || r"\:$`".contains(c)));
        }
    }

    #[test]
    fn ordinary_names_are_kept_and_odd_ones_tamed() {
        let names = ["Résumé (2).pdf", "../../.bashrc", r"C:\a\b.txt", "..", "nul.txt"];
        assert_eq!(
            names.map(safe_name),
            ["Résumé (2).pdf", "bashrc", "b.txt", "download", "_nul.txt"]
        );
    }

    #[test]
    fn a_suggested_name_never_replaces_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let first = save_in(folder.path(), "report.csv", b"first").unwrap();
        let second = save_in(folder.path(), "../report.csv", b"second").unwrap();
        assert_eq!(second, folder.path().join("report-2.csv"));
        assert_eq!(fs::read(first).unwrap(), b"first");
    }
}
