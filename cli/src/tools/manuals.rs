//! `completions` and `man`.

use super::Run;
use crate::{client::Client, help, print::Report};
use clap::Args;
use clap_complete::Shell;
use tabwire_protocol::{Error, Result};

/// Print a script that makes a shell complete tabwire's commands and flags
#[derive(Debug, Args)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Run for Completions {
    const EXAMPLES: &[&str] = &["tabwire completions bash > tabwire.bash"];

    fn run(self, _: &mut Client) -> Result<Report> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut help::public_grammar(), "tabwire", &mut script);
        String::from_utf8(script).map(Report::text).map_err(Error::internal)
    }
}

/// Print the man page
#[derive(Debug, Args)]
pub struct Man {}

impl Run for Man {
    const EXAMPLES: &[&str] = &["tabwire man > tabwire.1"];

    fn run(self, _: &mut Client) -> Result<Report> {
        help::man_page().map(Report::text).map_err(Error::internal)
    }
}
