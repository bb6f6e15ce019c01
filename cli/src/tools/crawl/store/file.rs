//! The SQLite file of a crawl: its format, and who may write to it.

use crate::failure::AtPath;
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tabwire_protocol::{Code, Error, Result};

/// "twcr", by which a crawl's file is told from any other database.
const APPLICATION_ID: i32 = 0x7477_6372;
const FORMAT: i32 = 1;

/// `rows` is made once its columns are known.
const SCHEMA: &str = "
    CREATE TABLE crawl (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE pages (
        id INTEGER PRIMARY KEY,
        url TEXT NOT NULL UNIQUE,
        depth INTEGER NOT NULL,
        state TEXT NOT NULL,
        cause TEXT,
        reason TEXT,
        status INTEGER,
        title TEXT,
        signed_in INTEGER,
        found_on TEXT,
        redirected_to TEXT,
        visited_at TEXT
    );
    CREATE INDEX pages_by_state ON pages (state, depth);";

pub struct CrawlFile {
    pub db: Connection,
    /// Dropped after the connection.
    _lock: Option<Lock>,
}

impl CrawlFile {
    /// With no path it is a file that SQLite unlinks at once, so even a killed crawl leaves none.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let path = path.map(create).transpose()?;
        let _lock = path.as_deref().map(Lock::take).transpose()?;
        let path = path.unwrap_or_default();
        let mut db = connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let is_new = db.query_row("SELECT count(*) = 0 FROM sqlite_schema", (), |row| row.get(0));
        if is_new.map_err(|cause| unusable(&path, &cause))? {
            let header = format!(
                "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            );
            let made = db
                .transaction()
                .and_then(|new| new.execute_batch(&(header + SCHEMA)).and(new.commit()));
            made.map_err(|cause| unusable(&path, &cause))?;
        }
        check_format(&db, &path)?;
        // `query` can then read while the crawl writes. A power cut may undo the last few pages,
        // which are then still in the queue.
        let logged = db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;");
        logged.map_err(|cause| unusable(&path, &cause))?;
        Ok(Self { db, _lock })
    }
}

impl Drop for CrawlFile {
    /// Folds the log back in, so that the crawl is one file. It fails while another program reads.
    fn drop(&mut self) {
        _ = self.db.execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;");
    }
}

pub fn open_to_read(path: &Path) -> Result<Connection> {
    let path = fs::canonicalize(path).or_cannot("read", path)?;
    let db = connect(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    check_format(&db, &path).map(|()| db)
}

/// It will hold what only the user may see, so it is theirs alone. Gives its one true path.
fn create(path: &Path) -> Result<PathBuf> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let created = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| options.create(true).append(true).open(path));
    created.and_then(|_| fs::canonicalize(path)).or_cannot("write", path)
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let db = Connection::open_with_flags(path, flags);
    let db = db.and_then(|db| db.busy_timeout(Duration::from_secs(30)).map(|()| db));
    db.map_err(|cause| unusable(path, &cause))
}

fn check_format(db: &Connection, path: &Path) -> Result<()> {
    let header = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (why, hint) = match header("application_id")
        .and_then(|id| Ok((id, header("user_version")?)))
    {
        Ok((APPLICATION_ID, FORMAT)) => return Ok(()),
        Ok((APPLICATION_ID, _)) => {
            ("was written by another release of tabwire", "Update tabwire, or use another file.")
        }
        Ok(_) => ("is not a crawl's file", OTHER_FILE),
        Err(cause) => return Err(unusable(path, &cause)),
    };
    Err(Error::new(Code::Io, format!("{} {why}", path.display()), hint))
}

const OTHER_FILE: &str = "Name a file that `crawl --db` made, or for a new crawl a new one.";

fn unusable(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::new(Code::Io, format!("cannot use {}: {cause}", path.display()), OTHER_FILE)
}

/// The system lets go of it when the process dies. It is on a file of its own, since on some
/// systems a lock on the database would keep SQLite out.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn take(database: &Path) -> Result<Self> {
        let path = database.with_added_extension("lock");
        loop {
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)
                .or_cannot("write", &path)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path) => return Ok(Self { path, _file: file }),
                // A crawl that was just ending has removed it.
                Ok(()) => {}
                Err(TryLockError::Error(cause)) => return Err(cause).or_cannot("lock", &path),
                Err(TryLockError::WouldBlock) => {
                    let message = format!("another crawl is writing to {}", database.display());
                    let hint = "Wait for it, or use another --db. `tabwire query` works meanwhile.";
                    return Err(Error::new(Code::Io, message, hint));
                }
            }
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path)
        .is_ok_and(|named| file.metadata().is_ok_and(|open| open.ino() == named.ino()))
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
