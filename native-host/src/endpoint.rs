//! Where a profile's host listens, and whether one is expected there.
//!
//! Each profile has a file `ID.lock` in the run folder. Its host holds the lock, so there is one
//! owner and nobody is ever killed. The file is empty once a host has left in good order, and its
//! time then says when.

use crate::private;
use interprocess::local_socket::{ListenerOptions, Name, tokio::Listener};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// How long a host that went away may take to come back.
pub const RESTART_GRACE: Duration = Duration::from_secs(2);

/// The longest socket path that every Unix takes.
#[cfg(unix)]
const SOCKET_PATH_BYTES: usize = 103;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Endpoint {
    folder: PathBuf,
    id: String,
}

impl Endpoint {
    pub fn new(run_folder: &Path, id: &str) -> Self {
        Self { folder: run_folder.to_owned(), id: id.to_owned() }
    }

    /// Every profile that has had a host in this run folder.
    pub fn list(run_folder: &Path) -> io::Result<Vec<Self>> {
        let entries = match fs::read_dir(run_folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut endpoints = Vec::new();
        for entry in entries {
            let name = entry?.file_name();
            let id = name.to_str().and_then(|name| name.strip_suffix(".lock"));
            endpoints.extend(id.map(|id| Self::new(run_folder, id)));
        }
        endpoints.sort();
        Ok(endpoints)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a host that does not answer was killed, or left a moment ago.
    pub fn may_return(&self) -> bool {
        fs::metadata(self.lock_path()).is_ok_and(|lock| {
            let age = lock.modified().ok().and_then(|time| time.elapsed().ok());
            lock.len() > 0 || age.is_some_and(|age| age < RESTART_GRACE)
        })
    }

    /// Notes that the host did not return, so that the next client need not wait for it.
    pub fn give_up(&self) -> io::Result<()> {
        let lock = File::options().write(true).open(self.lock_path())?;
        lock.try_lock()?;
        lock.set_len(0)?;
        lock.set_modified(SystemTime::now() - RESTART_GRACE)
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join(format!("{}.lock", self.id))
    }

    /// The socket's path. One that would be too long moves to a private folder with a fixed place,
    /// since the browser and the agent need not agree on TMPDIR.
    #[cfg(unix)]
    pub fn address(&self) -> io::Result<PathBuf> {
        let path = self.real_folder()?.join(format!("{}.sock", self.id));
        if path.as_os_str().len() <= SOCKET_PATH_BYTES {
            return Ok(path);
        }
        Ok(format!("/tmp/tabwire-{}/{:016x}.sock", private::user_id(), digest(&path)).into())
    }

    /// The pipe's name. The profile's random id keeps other users from claiming it first.
    #[cfg(windows)]
    pub fn address(&self) -> io::Result<PathBuf> {
        Ok(format!(r"\\.\pipe\tabwire-{:016x}-{}", digest(&self.real_folder()?), self.id).into())
    }

    /// The host and a client may have reached the folder by different links.
    fn real_folder(&self) -> io::Result<PathBuf> {
        self.folder.canonicalize()
    }

    pub(crate) fn name(&self) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericFilePath, ToFsName};
        self.address()?.to_fs_name::<GenericFilePath>()
    }

    #[cfg(unix)]
    fn listen(&self) -> io::Result<Listener> {
        use std::os::unix::fs::PermissionsExt;

        let address = self.address()?;
        private::create_folder(address.parent().unwrap_or(&self.folder))?;
        // The lock is ours, so a socket that is already there is a dead host's.
        let listener =
            ListenerOptions::new().name(self.name()?).try_overwrite(true).create_tokio()?;
        fs::set_permissions(address, fs::Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    #[cfg(windows)]
    fn listen(&self) -> io::Result<Listener> {
        use interprocess::os::windows::local_socket::ListenerOptionsExt;
        use interprocess::os::windows::security_descriptor::SecurityDescriptor;

        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        ListenerOptions::new().name(self.name()?).security_descriptor(owner_only).create_tokio()
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
fn digest(path: &Path) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    path.as_os_str().as_encoded_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// An endpoint that this process owns. The socket goes before the lock does.
pub(crate) struct Claim {
    pub listener: Listener,
    lock: File,
    endpoint: Endpoint,
}

impl Claim {
    /// Whether an uninstall or a cleaner has removed the files by which clients find this host.
    pub fn is_lost(&self) -> bool {
        let is_gone = |path: PathBuf| matches!(path.try_exists(), Ok(false));
        is_gone(self.endpoint.lock_path())
            || cfg!(unix) && self.endpoint.address().is_ok_and(is_gone)
    }

    pub async fn take(run_folder: &Path, profile: &str, suffix: &str) -> io::Result<Self> {
        if !(1..=64).contains(&profile.len()) || !profile.bytes().all(|b| b.is_ascii_hexdigit()) {
            return Err(io::Error::other("the extension's profile id is not hexadecimal"));
        }
        private::create_folder(run_folder)?;
        let mut endpoint = Endpoint::new(run_folder, &format!("{profile}{suffix}"));
        let patience = Instant::now() + RESTART_GRACE;
        let mut copy = 1;
        loop {
            let mut lock = File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(endpoint.lock_path())?;
            match lock.try_lock() {
                Ok(()) => {
                    lock.set_len(0)?;
                    writeln!(lock, "{}", std::process::id())?;
                    return Ok(Self { listener: endpoint.listen()?, lock, endpoint });
                }
                // The last host is on its way out.
                Err(TryLockError::WouldBlock) if Instant::now() < patience => {
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
                // It is staying, so this browser runs on a copy of that one's profile.
                Err(TryLockError::WouldBlock) => {
                    copy += 1;
                    endpoint.id = format!("{profile}{suffix}-{copy}");
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // If this fails, the next client waits a moment longer.
        let _ = self.lock.set_len(0);
    }
}
