//! `demo`: an agent's loop, shown on a built-in site.

mod site;

use super::Run;
use crate::arguments::{self, Globals};
use crate::failure::AtPath;
use crate::print::{self, Report};
use crate::{client::Client, home::Home};
use clap::Args;
use site::{PASSWORD, Site, USER};
use std::path::Path;
use tabwire_protocol::commands::sessions::{Close, Status};
use tabwire_protocol::{Error, Millis, Result};

/// Watch tabwire log in to a built-in site and refund an order
///
/// Starts a browser on a temporary profile, and prints each command with its real reply. It needs
/// no set-up and no network, and leaves nothing behind. Add `--launch --headed` to see the window.
#[derive(Debug, Args)]
pub struct Demo {}

impl Run for Demo {
    const EXAMPLES: &[&str] = &["tabwire demo"];

    fn run(self, outer: &mut Client) -> Result<Report> {
        let site = Site::start().or_cannot("listen on", Path::new("127.0.0.1"))?;
        let folder = tempfile::Builder::new().prefix("tabwire-demo-").tempdir();
        let folder = folder.or_cannot("create a folder in", &std::env::temp_dir())?;
        let globals = Globals {
            launch: true,
            headed: outer.globals.headed,
            timeout: outer.globals.timeout,
            // If the demo is interrupted, its browser soon follows.
            idle: Some(Millis(60_000)),
            ..Globals::default()
        };
        let client = Client::new(Home::at(folder.path().to_owned()), globals);
        let mut stage = Stage { client, to_stderr: outer.globals.json };
        let played = stage.play(&site);
        let closed = stage.client.run(Close { all: false }.into());
        played.and(closed)?;
        if !site.saw_refund() {
            return Err(Error::internal("the demo's site never received the refund"));
        }
        let ending =
            "The site received the refund. To work in your own browser, run `tabwire setup`.";
        Ok(Report::text(ending.to_owned()))
    }
}

struct Stage {
    client: Client,
    /// Under `--json`, standard output is for the one object.
    to_stderr: bool,
}

impl Stage {
    fn play(&mut self, site: &Site) -> Result<()> {
        let status = self.client.call(Status {})?;
        self.say(&format!(
            "Started a managed browser, with extension {}.\n",
            status.extension_version
        ))?;
        let form = self.show(&["--launch", "open", &site.url])?;
        self.show(&["fill", &ref_after(&form, r#"textbox "User name""#)?, USER])?;
        self.show(&["fill", &ref_after(&form, r#"textbox "Password""#)?, PASSWORD])?;
        let orders = self.show(&["click", &ref_after(&form, r#"button "Sign in""#)?])?;
        self.show(&["click", &ref_after(&orders, "Desk lamp")?])?;
        self.show(&["get", "text", "#result"])?;
        self.show(&["close"]).map(drop)
    }

    /// Runs a command just as the command line would, and gives its reply.
    fn show(&mut self, words: &[&str]) -> Result<String> {
        self.say(&format!("$ tabwire {}", shell_words::join(words)))?;
        let report = self.client.run(arguments::browser_command(words)?)?;
        report.notes.iter().for_each(|note| print::note(note));
        let reply = report.outcome?.text;
        self.say(&format!("{reply}\n")).map(|()| reply)
    }

    fn say(&self, text: &str) -> Result<()> {
        if self.to_stderr {
            print::note(text);
            return Ok(());
        }
        print::line(text)
    }
}

/// Reads a reply as an agent does: the first ref that follows the label.
fn ref_after(reply: &str, label: &str) -> Result<String> {
    let found = || Some(reply.split_once(label)?.1.split_once("[ref=")?.1.split_once(']')?.0);
    let missing = || Error::internal(format!("the demo's page shows no {label}"));
    found().map(|reference| format!("@{reference}")).ok_or_else(missing)
}
