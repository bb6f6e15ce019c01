//! `config`.

use super::Run;
use crate::config::{ConfigFile, Key};
use crate::{client::Client, print::Report};
use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};
use tabwire_protocol::{Code, Error, Output, Result};

/// Keep defaults for flags in config.toml, in the state folder
///
/// A flag wins over an environment variable, and that over the file. Nothing here changes what an
/// agent may do: only the extension's own pages do.
#[derive(Debug, Args)]
pub struct Config {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Print every default that is set
    List,
    /// Print one default, bare; exit 1 if it is not set
    Get {
        /// The setting
        #[arg(ignore_case = true)]
        key: Key,
    },
    /// Set a default
    Set {
        /// The setting
        #[arg(ignore_case = true)]
        key: Key,
        /// As after the flag; true or false for launch and headed
        value: String,
    },
    /// Remove a default
    Unset {
        /// The setting
        #[arg(ignore_case = true)]
        key: Key,
    },
}

impl Run for Config {
    const EXAMPLES: &[&str] =
        &["tabwire config set timeout 10s", "tabwire config list", "tabwire config unset timeout"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let mut file = ConfigFile::load(&client.home)?;
        let text = match self.action {
            Action::List => return list(&file),
            Action::Get { key } => file.get(&key.to_string())?.ok_or_else(|| {
                let hint = format!("Set it with `tabwire config set {key} VALUE`.");
                Error::new(Code::NotFound, format!("{key} is not set"), hint)
            })?,
            Action::Set { key, value } => {
                file.set(key, &value).map(|()| format!("{key} = {value}"))?
            }
            Action::Unset { key } => file.unset(key).map(|()| format!("{key} is not set"))?,
        };
        Ok(Report::text(text))
    }
}

fn list(file: &ConfigFile) -> Result<Report> {
    file.defaults()?;
    let mut settings = Settings(BTreeMap::new());
    for name in Key::value_variants().iter().map(Key::to_string) {
        settings.0.extend(file.get(&name)?.map(|value| (name, value)));
    }
    let mut report = Report::of(&settings)?;
    if settings.0.is_empty() {
        report.notes.push(format!("nothing is set in {}", file.path.display()));
    }
    Ok(report)
}

#[derive(Serialize, Deserialize)]
struct Settings(BTreeMap<String, String>);

impl Output for Settings {}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        f.write_str(&lines.join("\n"))
    }
}
