//! The store behind `notes`: a folder for each site, and a file for each note.
//!
//! No file is ever rewritten and each appears in one step, so writers need no lock.

use crate::failure::{AtPath, if_present};
use crate::home::{self, Home};
use crate::{print, site::Site};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use tabwire_protocol::commands::navigation::Navigation;
use tabwire_protocol::{Command, Error, Result, address, text};

const RECORD: &str = "json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    pub id: String,
    pub site: String,
    /// RFC 3339, in UTC, to the millisecond, so that the text sorts as the time does.
    pub added: String,
    pub text: String,
    /// The copy that was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<PathBuf>,
}

pub struct Notebook(PathBuf);

impl Notebook {
    pub fn of(home: &Home) -> Self {
        Self(home.notes())
    }

    fn folder(&self, site: &str) -> PathBuf {
        self.0.join(home::file_name_for(site))
    }

    pub fn add(&self, site: &Site, text: String, flow: Option<&str>) -> Result<Note> {
        let site = site.to_string();
        let folder = self.folder(&site);
        home::create_own_folder(&self.0)?;
        // Random, so that writers need not agree, and a removed note's id is not given again.
        let id = format!("n{:010x}", getrandom::u64().map_err(Error::internal)? >> 24);
        let path = folder.join(&id).with_extension(RECORD);
        let kept = path.with_extension("flow");
        flow.iter()
            .try_for_each(|flow| home::replace_file(&kept, |draft| fs::write(draft, flow)))?;
        let added = format!("{:.3}", jiff::Timestamp::now());
        let flow = flow.and(kept.file_name()).map(PathBuf::from);
        let note = Note { id, site, added, text, flow };
        home::store(&path, &note).map(|()| note.kept_at(&path))
    }

    /// By site, and the oldest first.
    pub fn list(&self, site: Option<&Site>) -> Result<Vec<Note>> {
        let folders =
            site.map_or_else(|| entries(&self.0), |site| Ok(vec![self.folder(&site.to_string())]))?;
        let mut notes = Vec::new();
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            for path in records(folder)? {
                match home::load::<Note>(&path) {
                    Ok(note) => notes.extend(note.map(|note| note.kept_at(&path))),
                    // One bad file must not hide the rest.
                    Err(error) => print::note(&format!("{error}. {}", error.hint)),
                }
            }
        }
        notes.sort_by(|a, b| (&a.site, &a.added).cmp(&(&b.site, &b.added)));
        Ok(notes)
    }

    /// The site's folder stays, since another writer may be about to use it.
    pub fn remove(&self, note: &Note) -> Result<()> {
        let path = self.folder(&note.site).join(home::file_name_for(&note.id));
        [RECORD, "flow"].iter().try_for_each(|end| home::remove_file(&path.with_extension(end)))
    }
}

impl Note {
    /// A record has only its flow's name, so that the state folder can be moved.
    fn kept_at(self, record: &Path) -> Self {
        Self { flow: self.flow.map(|_| record.with_extension("flow")), ..self }
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = if_present(fs::read_dir(folder)).or_cannot("read", folder)?;
    Ok(entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect())
}

fn records(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| path.extension().is_some_and(|end| end == RECORD));
    Ok(paths)
}

/// What `open` says of a site that has notes. For one that has none, it costs one system call.
pub fn mention(home: &Home, command: &Command) -> Option<String> {
    let Command::Navigation(Navigation::Open(open)) = command else { return None };
    let site = Site::of(&address::parse(&open.url).ok()?)?.to_string();
    let count = records(&Notebook::of(home).folder(&site)).ok()?.len();
    let listing = shell_words::join(["tabwire", "notes", "list", &site]);
    (count > 0).then(|| format!("this site has {}: `{listing}`", text::count(count, "note")))
}
