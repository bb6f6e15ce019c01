//! The commands that the CLI runs itself.

mod find;
mod read;

use crate::{client::Client, install, print::Report};
use clap::Subcommand;
use std::path::PathBuf;
use tabwire_manifest::HostManifest;
use tabwire_protocol::Result;

#[derive(Debug, Subcommand)]
pub enum Tool {
    Find(find::Find),
    Read(read::Read),
    /// Install tabwire for a browser
    Setup {
        #[arg(long)]
        user_data_dir: PathBuf,
        #[arg(long)]
        no_wait: bool,
    },
    /// Print the extension's folder
    Extension {
        #[arg(value_parser = ["path"])]
        what: String,
    },
}

impl Tool {
    pub fn run(self, client: &mut Client) -> Result<Report> {
        match self {
            Self::Find(find) => return find.run(client),
            Self::Read(read) => return read.run(client),
            _ => {}
        }
        if let Self::Setup { user_data_dir, .. } = self {
            install::copy_into(&client.home)?;
            let manifest = HostManifest::new(&client.home.program(), []);
            install::write_manifest(&HostManifest::path_in(&user_data_dir), &manifest)?;
        }
        Report::of(&client.home.extension().display().to_string())
    }
}
