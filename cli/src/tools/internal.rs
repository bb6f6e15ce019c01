//! Commands that the help leaves out.

pub use crate::managed::Keep;

use super::Run;
use crate::failure::AtPath;
use crate::{client::Client, extension, help, print::Report};
use clap::Args;
use std::{fs, path::PathBuf};
use tabwire_protocol::{Error, Result};

impl Run for Keep {
    const EXAMPLES: &[&str] = &[];

    fn run(self, _: &mut Client) -> Result<Report> {
        self.keep().map(|()| Report::text(String::new()))
    }
}

/// Print docs/commands.md
#[derive(Debug, Args)]
pub struct Reference {}

impl Run for Reference {
    const EXAMPLES: &[&str] = &["tabwire reference"];

    fn run(self, _: &mut Client) -> Result<Report> {
        Ok(Report::text(help::reference()))
    }
}

/// Write the extension into a folder, as the Web Store takes it
#[derive(Debug, Args)]
pub struct Unpack {
    folder: PathBuf,
}

impl Run for Unpack {
    const EXAMPLES: &[&str] = &["tabwire unpack store"];

    fn run(self, _: &mut Client) -> Result<Report> {
        extension::unpack(&self.folder)?;
        let path = self.folder.join("manifest.json");
        let text = fs::read(&path).or_cannot("read", &path)?;
        let mut manifest: serde_json::Value =
            serde_json::from_slice(&text).map_err(Error::internal)?;
        // The store gives an item its own key, and refuses a manifest that has one.
        manifest.as_object_mut().and_then(|fields| fields.remove("key"));
        fs::write(&path, format!("{manifest:#}\n")).or_cannot("write", &path)?;
        Ok(Report::text(String::new()))
    }
}
