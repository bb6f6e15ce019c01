//! `skills`: what an agent needs to know, built into the binary so that it fits this release.

use super::Run;
use crate::failure::{AtPath, if_present};
use crate::print::{self, Report};
use crate::{client::Client, home};
use clap::{Args, Subcommand, ValueEnum};
use std::path::{Path, PathBuf};
use std::{env, fs};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Result};

const CORE: &str = include_str!("../../../skills/tabwire/SKILL.md");

/// The manual's pages, by name.
const PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/manual_pages.rs"));

/// Print or install the guide for agents
///
/// `core` is enough for most tasks. The other topics are the pages of the manual.
#[derive(Debug, Args)]
pub struct Skills {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// List the topics
    List,
    /// Print a topic
    Get {
        /// One of `skills list`
        #[arg(default_value = "core")]
        topic: String,
    },
    /// Put `core` where agents look for skills; run it again after an upgrade
    Install {
        /// Whom it is for [default: each that has a folder in your home]
        #[arg(value_name = "AGENT", ignore_case = true)]
        agents: Vec<Agent>,
        /// Into this folder's project, and not your home
        #[arg(long)]
        project: bool,
        /// Into this skills folder, for any other agent
        #[arg(long, value_name = "DIR", conflicts_with_all = ["agents", "project"])]
        dir: Option<PathBuf>,
    },
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    Cursor,
}

impl Agent {
    /// The folder that shows that it is installed, and the one that holds its `skills`.
    fn folders(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => (".claude", ".claude"),
            Self::Codex => (".codex", ".agents"),
            Self::Cursor => (".cursor", ".cursor"),
        }
    }
}

impl Run for Skills {
    const EXAMPLES: &[&str] =
        &["tabwire skills get core", "tabwire skills list", "tabwire skills install claude codex"];

    fn run(self, _: &mut Client) -> Result<Report> {
        let lines = match self.action.unwrap_or(Action::List) {
            Action::List => {
                topics().map(|(name, text)| format!("{name}: {}", title(text))).collect()
            }
            Action::Get { topic } => vec![find(&topic)?.trim_end().to_owned()],
            Action::Install { dir: Some(folder), .. } => vec![install(&folder)?],
            Action::Install { agents, project, .. } => {
                let folders = skill_folders(agents, project)?;
                folders.iter().map(|folder| install(folder)).collect::<Result<_>>()?
            }
        };
        Ok(Report::text(lines.join("\n")))
    }
}

fn topics() -> impl Iterator<Item = (&'static str, &'static str)> {
    [("core", CORE)].into_iter().chain(PAGES.iter().copied())
}

fn title(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default()
}

fn find(topic: &str) -> Result<&'static str> {
    // The pages link to each other by file name.
    let wanted = topic.trim_suffix(".md");
    let found = topics().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    found.map(|(_, text)| text).ok_or_else(|| {
        let names: Vec<_> = topics().map(|(name, _)| name).collect();
        let message = format!("there is no topic `{}`", inline(topic, 40));
        Error::new(Code::Usage, message, format!("Choose one of: {}.", names.join(", ")))
    })
}

fn skill_folders(mut agents: Vec<Agent>, project: bool) -> Result<Vec<PathBuf>> {
    let home = home::user_home()?;
    if agents.is_empty() {
        agents = Agent::value_variants().to_vec();
        agents.retain(|agent| home.join(agent.folders().0).is_dir());
    }
    if agents.is_empty() {
        let message = "found no folder of Claude Code, Codex or Cursor in your home";
        let hint = "Name one, as in `tabwire skills install claude`, or give --dir.";
        return Err(Error::new(Code::NotFound, message, hint));
    }
    let root = if project { env::current_dir().or_cannot("find", Path::new("."))? } else { home };
    Ok(agents.iter().map(|agent| root.join(agent.folders().1).join("skills")).collect())
}

fn install(skills: &Path) -> Result<String> {
    let path = skills.join("tabwire").join("SKILL.md");
    let present = if_present(fs::read(&path)).or_cannot("read", &path)?;
    // It may hold the user's own additions.
    if present.is_some_and(|present| present != CORE.as_bytes()) {
        let mut names = (1..).map(|copy: u32| path.with_added_extension(format!("old{copy}")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        fs::copy(&path, &kept).or_cannot("write", &kept)?;
        print::note(&format!("the skill that was there is kept as {}", kept.display()));
    }
    home::replace_file(&path, |draft| fs::write(draft, CORE))?;
    Ok(format!("installed {}", path.display()))
}
