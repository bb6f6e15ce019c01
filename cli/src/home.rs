//! The state folder, and what is kept where in it.

use crate::failure::{AtPath, if_present};
use crate::session::SessionName;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tabwire_host::private;
use tabwire_manifest::Platform;
use tabwire_protocol::{Code, Error, Result};

pub const MANAGED_HOME: &str = "TABWIRE_MANAGED_HOME";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// `TABWIRE_HOME`, or else a place that depends on nothing but the user's home, so that a
    /// terminal, an editor and an agent all agree on it.
    pub fn from_environment() -> Result<Self> {
        let folder = match env::var_os("TABWIRE_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => PathBuf::from(folder),
            // Chrome's folder picker does not show hidden folders on macOS and Windows.
            None if Platform::CURRENT == Platform::Linux => user_home()?.join(".tabwire"),
            None => Platform::CURRENT.settings_folder(&user_home()?).join("tabwire"),
        };
        std::path::absolute(&folder).map(Self).or_cannot("find", &folder)
    }

    /// Chrome starts the host without the shell's environment, so its own path has to say.
    pub fn of_host() -> io::Result<Self> {
        // Windows has one registered host for all browsers, so a managed one says where it lives.
        if let Some(folder) = env::var_os(MANAGED_HOME).filter(|_| cfg!(windows)) {
            return Ok(Self(folder.into()));
        }
        let program = env::current_exe()?;
        let folder = program.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent);
        let misplaced = || io::Error::other("not started from a state folder; run `tabwire setup`");
        folder.map(|folder| Self(folder.to_owned())).ok_or_else(misplaced)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn program(&self) -> PathBuf {
        self.0.join("bin").join(format!("tabwire{}", env::consts::EXE_SUFFIX))
    }

    pub fn extension(&self) -> PathBuf {
        self.0.join("extension")
    }

    pub fn run_folder(&self) -> PathBuf {
        self.0.join("run")
    }

    /// Holds the pairing code of `serve`.
    pub fn bridge(&self) -> PathBuf {
        self.0.join("bridge")
    }

    /// For files that were given no path.
    pub fn captures(&self) -> PathBuf {
        self.0.join("captures")
    }

    /// Holds a state folder for each session's managed browser.
    pub fn managed(&self) -> PathBuf {
        self.0.join("managed")
    }

    /// Holds a folder of notes for each site that has any.
    pub fn notes(&self) -> PathBuf {
        self.0.join("notes")
    }

    /// Holds the scripts that `vitals` and `a11y` run.
    pub fn libraries(&self) -> PathBuf {
        self.0.join("libraries")
    }

    pub fn setup_record(&self) -> PathBuf {
        self.0.join("setup.json")
    }

    pub fn pins(&self) -> PathBuf {
        self.0.join("sessions")
    }

    pub fn pin(&self, session: &SessionName) -> PathBuf {
        self.pins().join(format!("{}.json", session.file_name()))
    }
}

/// One path component, distinct for each name even where the file system ignores case.
pub fn file_name_for(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    name.bytes().map(escape).collect()
}

pub fn user_home() -> Result<PathBuf> {
    let hint = "Set HOME, or name the state folder in TABWIRE_HOME.";
    env::home_dir().ok_or_else(|| Error::new(Code::Io, "this user has no home folder", hint))
}

pub fn create_private_folder(folder: &Path) -> Result<()> {
    private::create_folder(folder).or_cannot("create", folder)
}

/// Is in each folder that tabwire made, and so may delete whole. `TABWIRE_HOME` can name a folder in
/// which the user already had a `notes` of their own.
const MADE_HERE: &str = ".tabwire-made";

/// As [`create_private_folder`], for one that [`remove_own_folder`] is to remove.
pub fn create_own_folder(folder: &Path) -> Result<()> {
    let is_new = !folder.exists();
    create_private_folder(folder)?;
    if is_new {
        fs::write(folder.join(MADE_HERE), "").or_cannot("write in", folder)
    } else {
        Ok(())
    }
}

pub fn is_own_folder(folder: &Path) -> bool {
    folder.join(MADE_HERE).exists()
}

pub fn remove_own_folder(folder: &Path) -> Result<()> {
    if is_own_folder(folder) { remove_folder(folder) } else { Ok(()) }
}

pub fn create_folder_for(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    private::create_or_adopt_folder(folder).or_cannot("create", folder)
}

/// Replaces a file in one step, so that no reader sees half of it and a running program is unharmed.
pub fn replace_file(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let unique = getrandom::u32().map_err(Error::internal)?;
    let draft = path.with_added_extension(format!("{unique}.tmp"));
    let written = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fill(&draft))
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.or_cannot("write", path)
}

pub fn remove_file(path: &Path) -> Result<()> {
    if_present(fs::remove_file(path)).map(drop).or_cannot("remove", path)
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if_present(fs::remove_dir_all(folder)).map(drop).or_cannot("remove", folder)
}

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Reads one of the state folder's own records.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = if_present(fs::read_to_string(path)).or_cannot("read", path)? else {
        return Ok(None);
    };
    match serde_json::from_str::<Versioned<T>>(text.trim_start_matches('\u{feff}')) {
        Ok(Versioned { version: FORMAT, content }) => Ok(Some(content)),
        _ => Err(Error::new(
            Code::Io,
            format!("{} is damaged, or was written by a newer tabwire", path.display()),
            "Update tabwire, or delete that file.",
        )),
    }
}

pub fn store(path: &Path, content: &impl Serialize) -> Result<()> {
    create_folder_for(path)?;
    let record = Versioned { version: FORMAT, content };
    replace_file(path, |draft| fs::write(draft, serde_json::to_vec_pretty(&record)?))
}
