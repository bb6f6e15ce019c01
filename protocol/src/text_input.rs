//! Text that a command takes from its arguments, a file, standard input or the environment.

use clap::Args;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The CLI reads the chosen source into `text` before it sends the command.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[group(required = true, multiple = false)]
pub struct TextInput {
    /// The text itself; put `--` before text that starts with a dash
    #[arg(allow_negative_numbers = true)]
    pub text: Option<String>,
    /// Read it from standard input
    #[arg(long)]
    pub stdin: bool,
    /// Read it from a file
    #[arg(long, value_name = "PATH")]
    pub file: Option<PathBuf>,
    /// Read it from an environment variable; it is never echoed
    #[arg(long, value_name = "NAME")]
    pub env: Option<String>,
}

impl TextInput {
    pub fn as_str(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// For a command that names its file with an argument of its own.
    pub fn of_file(&mut self, path: &Path) -> &mut Self {
        self.file = Some(path.to_owned());
        self
    }

    /// Whether the text came from a file or a pipe, where the last line usually has an end.
    pub fn is_from_stream(&self) -> bool {
        self.stdin || self.file.is_some()
    }

    /// Whether the text must stay out of every reply.
    pub fn is_secret(&self) -> bool {
        self.env.is_some()
    }
}

impl From<String> for TextInput {
    fn from(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }
}
