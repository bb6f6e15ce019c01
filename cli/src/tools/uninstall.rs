//! `uninstall`.

use super::Run;
use crate::{client::Client, home, install::Installation, managed::Managed, print::Report};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::{fmt, fs, path::PathBuf};
use tabwire_protocol::{Output, Result};

/// Remove what `setup` installed, and end any managed browsers
#[derive(Debug, Args)]
pub struct Uninstall {
    /// Also delete managed browsers' profiles, with their logins, saved screenshots and notes
    #[arg(long)]
    purge: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Uninstalled {
    was_installed: bool,
    /// What is left in the state folder.
    kept: Vec<PathBuf>,
    #[serde(skip)]
    may_purge: bool,
}

impl Run for Uninstall {
    const EXAMPLES: &[&str] = &["tabwire uninstall", "tabwire uninstall --purge"];

    // The state folder is removed piece by piece, since TABWIRE_HOME may hold the user's own files.
    fn run(self, client: &mut Client) -> Result<Report> {
        let home = &client.home;
        Managed::all(home)?.iter().try_for_each(Managed::stop)?;
        let installation = Installation::load(home)?;
        if let Some(installation) = &installation {
            installation.registrations.iter().try_for_each(|place| place.remove(home))?;
            // A host that is running ends when its socket goes.
            [home.run_folder(), home.extension(), home.pins()]
                .iter()
                .try_for_each(|folder| home::remove_folder(folder))?;
            let program = home.program();
            [program.with_extension("old"), program, home.setup_record()]
                .iter()
                .try_for_each(|file| home::remove_file(file))?;
        }
        home::remove_file(&super::serve::pairing_file(home))?;
        [home.bridge(), home.libraries()].iter().try_for_each(|it| home::remove_own_folder(it))?;
        let purged = [home.managed(), home.captures(), home.notes()];
        if self.purge {
            purged.iter().try_for_each(|folder| home::remove_own_folder(folder))?;
        }
        for emptied in [&home.program().with_file_name(""), &home.pins(), home.path()] {
            let _ = fs::remove_dir(emptied);
        }
        let left = fs::read_dir(home.path()).into_iter().flatten().flatten();
        let kept = left.map(|entry| entry.path()).collect();
        let may_purge = !self.purge && purged.iter().any(|folder| home::is_own_folder(folder));
        Report::of(&Uninstalled { was_installed: installation.is_some(), kept, may_purge })
    }
}

impl Output for Uninstalled {}

impl fmt::Display for Uninstalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.was_installed {
            "Removed the host and the extension's files. Remove tabwire at chrome://extensions too."
        } else {
            "`setup` had installed nothing here."
        })?;
        self.kept.iter().try_for_each(|path| write!(f, "\nKept {}", path.display()))?;
        if self.may_purge {
            f.write_str(
                "\n`tabwire uninstall --purge` deletes managed profiles, screenshots and notes.",
            )?;
        }
        Ok(())
    }
}
