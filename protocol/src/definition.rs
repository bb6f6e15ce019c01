//! What it takes to define a command, and the table macro that ties definitions together.

use crate::{Answer, Error, File, Library, Millis, Result, TextInput};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// How much the user lets an agent do on a site. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    None,
    Read,
    Act,
    Full,
}

impl Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What the engine must know about a command before it runs it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Behaviour {
    /// The grant needed on the site of the tab that the command works in.
    pub needs: Level,
    /// Whether running it twice could differ from running it once.
    pub changes: bool,
    /// Whether it waits for the session's earlier commands.
    pub queued: bool,
    /// The deadline, unless `--timeout` gives another.
    pub patience: Millis,
}

impl Behaviour {
    /// Looks at the page.
    pub const READ: Self =
        Self { needs: Level::Read, changes: false, queued: true, patience: Millis(30_000) };
    /// Sends input to the page.
    pub const ACT: Self =
        Self { needs: Level::Act, changes: true, queued: true, patience: Millis(5_000) };
    /// Changes the page, and may take as long as the page or the network does.
    pub const ACT_SLOWLY: Self = Self { patience: Self::READ.patience, ..Self::ACT };
    /// Leaves the page for another; the grant that matters is the destination's.
    pub const NAVIGATE: Self = Self { needs: Level::None, ..Self::ACT_SLOWLY };
    /// Undoes or ends what the session began, which takes no grant.
    pub const TIDY: Self = Self::NAVIGATE;
    /// Reports on the session itself, so it must answer while the page is stuck.
    pub const REPORT: Self = Self { needs: Level::None, queued: false, ..Self::READ };
    /// Changes the session itself, so it must work while the page is stuck.
    pub const MANAGE: Self = Self { changes: true, ..Self::REPORT };
}

/// The work that the CLI does for a command, since only the CLI touches the agent's files.
#[derive(Debug)]
pub enum Local<'a> {
    Nothing,
    /// Fill in the text from the source that the arguments name.
    ReadText(&'a mut TextInput),
    /// Read these files into the command.
    ReadFiles {
        paths: &'a [PathBuf],
        into: &'a mut Vec<File>,
    },
    /// Write the reply's file to this path, or under its own name.
    Save(Option<&'a Path>),
    /// Write it for its owner's eyes only, to this path or in the state folder.
    SavePrivately(Option<&'a Path>),
    /// Fill in a library's source.
    ReadLibrary(Library, &'a mut String),
}

/// What a command answers with: `Display` is what the CLI prints, `Serialize` its `--json` data.
pub trait Output: Display + Serialize + DeserializeOwned {
    /// False when the command was a check that came out false, which exits 1.
    fn holds(&self) -> bool {
        true
    }
}

impl Output for String {}

/// Everything about a command that its arguments do not already say.
pub trait Definition {
    type Output: Output;
    const BEHAVIOUR: Behaviour;
    /// Whole command lines, for the help and the reference. A test parses each.
    const EXAMPLES: &'static [&'static str];

    /// For commands whose arguments decide how much they need.
    fn behaviour(&self) -> Behaviour {
        Self::BEHAVIOUR
    }

    /// Asked before the command is sent, and again when its reply has a file.
    fn local(&mut self) -> Local<'_> {
        Local::Nothing
    }
}

/// Runs one kind of command.
#[allow(async_fn_in_trait, reason = "the engine has one thread, so nothing needs to be Send")]
pub trait Handler<T: Definition> {
    async fn handle(&self, command: T) -> Result<T::Output>;
}

/// Hands a command of any kind to its [`Handler`].
#[allow(async_fn_in_trait, reason = "the engine has one thread, so nothing needs to be Send")]
pub trait Dispatch<H> {
    /// Answers with data if `as_data`, and otherwise with text.
    async fn dispatch(self, handler: &H, as_data: bool) -> Result<Answer>;
}

/// A row of the command table, for help, the reference and MCP.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The command's type name. In lower case it is the verb.
    pub type_name: &'static str,
    pub group: &'static str,
    pub behaviour: Behaviour,
    pub examples: &'static [&'static str],
}

pub(crate) fn answer(output: &impl Output, as_data: bool) -> Result<Answer> {
    let holds = output.holds();
    if as_data {
        let data = serde_json::value::to_raw_value(output).map_err(Error::internal)?;
        Ok(Answer { text: String::new(), data: Some(data), holds })
    } else {
        Ok(Answer { text: output.to_string(), data: None, holds })
    }
}

/// Declares a group of commands under its heading in the help. Each name is a type with a
/// [`Definition`]; its doc comment is the command's help.
macro_rules! command_group {
    ($group:ident, $heading:literal, [$($(#[$meta:meta])* $name:ident),+ $(,)?]) => {
        #[derive(Debug, Clone, clap::Subcommand, serde::Serialize, serde::Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a process holds one command at a time")]
        // Only the command that is run has its arguments built, which keeps start-up short.
        #[command(defer = true)]
        pub enum $group {
            $($(#[$meta])* $name($name)),+
        }

        impl $group {
            pub const ENTRIES: &[$crate::Entry] = &[$($crate::Entry {
                type_name: stringify!($name),
                group: $heading,
                behaviour: <$name as $crate::Definition>::BEHAVIOUR,
                examples: <$name as $crate::Definition>::EXAMPLES,
            }),+];

            pub fn entry(&self) -> $crate::Entry {
                let name = match self { $(Self::$name(_) => stringify!($name)),+ };
                *Self::ENTRIES.iter().find(|entry| entry.type_name == name).expect("one row each")
            }

            pub fn behaviour(&self) -> $crate::Behaviour {
                match self { $(Self::$name(command) => $crate::Definition::behaviour(command)),+ }
            }

            pub fn local(&mut self) -> $crate::Local<'_> {
                match self { $(Self::$name(command) => $crate::Definition::local(command)),+ }
            }
        }

        $(impl From<$name> for $crate::Command {
            fn from(command: $name) -> Self {
                Self::$group($group::$name(command))
            }
        })+

        impl<H> $crate::Dispatch<H> for $group where $(H: $crate::Handler<$name>),+ {
            async fn dispatch(self, handler: &H, as_data: bool) -> $crate::Result<$crate::Answer> {
                match self {
                    $(Self::$name(command) => {
                        let output = Box::pin(handler.handle(command)).await?;
                        $crate::definition::answer(&output, as_data)
                    })+
                }
            }
        }
    };
}
pub(crate) use command_group;

/// Declares [`Command`](crate::Command) as the sum of the groups, in the order of the help.
macro_rules! command_groups {
    ($($module:ident::$group:ident),+ $(,)?) => {
        /// Any command that the engine runs.
        #[derive(Debug, Clone, clap::Subcommand, serde::Serialize, serde::Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a process holds one command at a time")]
        pub enum Command {
            $(#[command(flatten)] $group($module::$group)),+
        }

        impl Command {
            pub fn entries() -> impl Iterator<Item = &'static $crate::Entry> {
                [$($module::$group::ENTRIES),+].into_iter().flatten()
            }

            /// What adds the group of `verb` to a grammar, which is quicker than adding them all.
            pub fn grammar_around(verb: &str) -> Option<fn(clap::Command) -> clap::Command> {
                use clap::Subcommand;
                $(if $module::$group::has_subcommand(verb) {
                    return Some($module::$group::augment_subcommands);
                })+
                None
            }

            pub fn entry(&self) -> $crate::Entry {
                match self { $(Self::$group(group) => group.entry()),+ }
            }

            pub fn behaviour(&self) -> $crate::Behaviour {
                match self { $(Self::$group(group) => group.behaviour()),+ }
            }

            pub fn local(&mut self) -> $crate::Local<'_> {
                match self { $(Self::$group(group) => group.local()),+ }
            }
        }

        impl<H> $crate::Dispatch<H> for Command where $($module::$group: $crate::Dispatch<H>),+ {
            async fn dispatch(self, handler: &H, as_data: bool) -> $crate::Result<$crate::Answer> {
                match self { $(Self::$group(group) => group.dispatch(handler, as_data).await),+ }
            }
        }
    };
}
pub(crate) use command_groups;
