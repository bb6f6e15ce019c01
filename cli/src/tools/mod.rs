//! The commands that the CLI runs itself: set-up, and work made of many commands.

mod batch;
mod browsers;
mod cdp_url;
mod config;
mod crawl;
mod demo;
mod doctor;
mod extract;
mod find;
mod flow;
mod internal;
mod manuals;
mod mcp;
mod notes;
mod query;
mod read;
mod record;
mod run;
mod scrape;
mod serve;
pub mod sessions;
mod setup;
mod skills;
mod uninstall;
mod watch;

use crate::{client::Client, help::Row, print::Report};
use tabwire_protocol::Result;

/// Like the engine's commands, a tool is a type whose doc comment is its help.
pub trait Run {
    /// Whole command lines, for the help and the reference. A test parses each.
    const EXAMPLES: &[&str];

    fn run(self, client: &mut Client) -> Result<Report>;
}

macro_rules! tools {
    ($($heading:literal: [$($(#[$meta:meta])* $module:ident::$name:ident),+ $(,)?]),+ $(,)?) => {
        #[derive(Debug, clap::Subcommand)]
        #[command(defer = true)]
        pub enum Tool {
            $($($(#[$meta])* $name($module::$name),)+)+
        }

        impl Tool {
            pub const ROWS: &[Row] = &[$($(Row {
                type_name: stringify!($name),
                group: $heading,
                examples: <$module::$name as Run>::EXAMPLES,
            },)+)+];

            /// Its heading in the help.
            pub fn group(&self) -> &'static str {
                match self { $($(Self::$name(_) => $heading,)+)+ }
            }

            pub fn run(self, client: &mut Client) -> Result<Report> {
                match self { $($(Self::$name(tool) => tool.run(client),)+)+ }
            }
        }
    };
}

tools! {
    "Inspect": [read::Read, find::Find],
    "Extract": [extract::Extract, scrape::Scrape],
    "Record and audit": [record::Record],
    "Sessions": [sessions::Session, browsers::Browsers],
    "Many commands": [batch::Batch],
    "Many pages": [crawl::Crawl, query::Query],
    "Flows": [run::Run, flow::Flow, watch::Watch, notes::Notes],
    "Other programs": [mcp::Mcp, skills::Skills, cdp_url::CdpUrl],
    "Set up": [
        setup::Setup,
        doctor::Doctor,
        serve::Serve,
        setup::Extension,
        demo::Demo,
        config::Config,
        manuals::Completions,
        manuals::Man,
        uninstall::Uninstall,
        #[command(hide = true)]
        internal::Unpack,
        #[command(hide = true)]
        internal::Keep,
        #[command(hide = true)]
        internal::Reference,
    ],
}
