//! Turns the operating system's errors into ones that say what to do next.

use std::process::{Command, Stdio};
use std::{io, path::Path};
use tabwire_protocol::{Code, Error, Result, text};

pub trait AtPath<T> {
    /// Names what could not be done, as in `.or_cannot("read", path)`.
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> AtPath<T> for std::result::Result<T, E> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.into();
            let hint = match cause.kind() {
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                    "Check its owner and permissions; in a sandbox, allow this path."
                }
                io::ErrorKind::StorageFull => "Free some disk space, then try again.",
                _ => "Check the path, then try again.",
            };
            Error::new(Code::Io, format!("cannot {verb} {}: {cause}", path.display()), hint)
        })
    }
}

/// What a program prints. If it fails, the error is its complaint.
pub fn output_of(program: &mut Command) -> io::Result<Vec<u8>> {
    let output = program.stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(io::Error::other(text::inline(&String::from_utf8_lossy(&output.stderr), 300)))
}

/// For reading or removing something that need not exist.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
