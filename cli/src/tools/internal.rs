//! Commands that the help leaves out.

pub use crate::managed::Keep;

use super::Run;
use crate::{client::Client, help, print::Report};
use clap::Args;
use tabwire_protocol::Result;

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
