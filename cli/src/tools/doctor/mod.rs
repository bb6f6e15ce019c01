//! `doctor`.

mod browsers;
mod policy;
mod problem;

use super::{Run, serve, setup};
use crate::connection::Connection;
use crate::home::Home;
use crate::install::{self, Installation, Registration};
use crate::{client::Client, discovery, print::Report};
use clap::Args;
use problem::{Cause, Problem};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{fmt, fs};
use tabwire_manifest::HostManifest;
use tabwire_protocol::commands::sessions::Status;
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Millis, Options, Output, Result, VERSION};

const ROUND_TRIP: Millis = Millis(3_000);
/// How long an extension is given to find a host that was just mended.
const RECONNECTING: Duration = Duration::from_secs(5);

/// Send a command to each browser and back, and if that fails, find out why
///
/// Exits with 1 if anything is wrong. Each problem comes with its remedy.
#[derive(Debug, Args)]
pub struct Doctor {
    /// Put back the files that `setup` made, and update the host and the extension
    #[arg(long)]
    fix: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Diagnosis {
    answered: Vec<Answered>,
    problems: Vec<Problem>,
    fixed: Vec<Problem>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Answered {
    browser: String,
    round_trip_ms: f64,
}

impl Run for Doctor {
    const EXAMPLES: &[&str] = &["tabwire doctor", "tabwire doctor --fix"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let home = &client.home;
        let options =
            Options { timeout: client.globals.timeout.or(Some(ROUND_TRIP)), ..Options::default() };
        let before = examine(home, &options)?;
        if !self.fix || !before.problems.iter().any(|problem| problem.cause.is_fixable()) {
            return Report::of(&before);
        }
        mend(home, &options)?;
        let mut after = examine(home, &options)?;
        let is_fixed = |old: &Problem| old.cause.is_fixable() && !after.problems.contains(old);
        after.fixed = before.problems.into_iter().filter(is_fixed).collect();
        Report::of(&after)
    }
}

fn examine(home: &Home, options: &Options) -> Result<Diagnosis> {
    let mut found = Diagnosis::default();
    let connections = match discovery::connect_all(home) {
        Ok(connections) => connections,
        Err(error) => return Ok(Diagnosis { problems: vec![unreachable(error)], ..found }),
    };
    let is_connected = !connections.is_empty();
    let uses_bridge = serve::stored_pairing(home)?.is_some();
    for mut connection in connections {
        found.problems.extend(differing_versions(&connection));
        let (browser, began) = (inline(connection.name(), 60), Instant::now());
        match connection.ask(options.clone(), Status {}) {
            Ok(_) => {
                let round_trip_ms = began.elapsed().as_micros() as f64 / 1e3;
                found.answered.push(Answered { browser, round_trip_ms });
            }
            Err(error) => found
                .problems
                .push(Cause::NotAnswering.because(format!("{browser} is connected, but {error}"))),
        }
    }
    let installation = Installation::load(home)?;
    let running = browsers::running(installation.as_ref())?;
    found.problems.extend(running.iter().flat_map(policy::blocks));
    if uses_bridge && is_connected {
        return Ok(found);
    }
    match &installation {
        Some(installation) => found.problems.extend(broken_files(home, installation)?),
        None if uses_bridge => {}
        None => found.problems.push(
            Cause::NotSetUp
                .because(format!("`setup` has not been run for {}", home.path().display())),
        ),
    }
    if !is_connected && uses_bridge {
        found.problems.push(Cause::BridgeDown.because("no browser has come over the bridge"));
    } else if let (Some(installation), false) = (&installation, is_connected) {
        found.problems.extend(running.iter().filter_map(|browser| browser.problem(installation)));
        if running.is_empty() {
            found.problems.push(Cause::NoBrowserRunning.because("no browser is running"));
        } else if found.problems.is_empty() {
            let message = "the extension is installed and on, but has not connected";
            found.problems.push(Cause::NotAnswering.because(message));
        }
    }
    Ok(found)
}

/// The error already knows the path to allow, or the part to update.
fn unreachable(error: Error) -> Problem {
    let cause = match error.code {
        Code::Io => Cause::SocketDenied,
        Code::VersionMismatch => Cause::VersionsDiffer,
        _ => Cause::NotAnswering,
    };
    Problem { cause, message: error.message, remedy: error.hint }
}

fn differing_versions(connection: &Connection) -> Option<Problem> {
    let (host, extension) = (&connection.greeting.version, &connection.greeting.extension.version);
    let advice = connection.version_advice();
    (advice.is_some() || host != VERSION || extension != VERSION).then(|| {
        let [name, host, extension] =
            [connection.name(), host, extension].map(|text| inline(text, 60));
        let problem = Cause::VersionsDiffer.because(format!(
            "{name} runs extension {extension} and host {host}, and this is tabwire {VERSION}"
        ));
        Problem { remedy: advice.unwrap_or(problem.remedy), ..problem }
    })
}

fn broken_files(home: &Home, installation: &Installation) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let (program, extension) = (home.program(), home.extension());
    if !is_runnable(&program) {
        let message = format!("the host, {}, is missing or cannot be run", program.display());
        problems.push(Cause::BinaryGone.because(message));
    } else if !extension.join("manifest.json").exists() {
        let message = format!("the extension's files are missing from {}", extension.display());
        problems.push(Cause::ExtensionFilesGone.because(message));
    } else if !install::has_this_build(home)? {
        let message = format!("{} holds another build of tabwire", home.path().display());
        problems.push(Cause::VersionsDiffer.because(message));
    }
    let wanted = HostManifest::new(&program, &installation.extension_ids);
    let places = installation.registrations.iter().filter(|place| place.is_in_use());
    problems.extend(places.filter_map(|place| manifest_problem(home, place, &wanted)));
    Ok(problems)
}

fn is_runnable(program: &std::path::Path) -> bool {
    cfg_select! {
        unix => fs::metadata(program)
            .is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o100 != 0),
        windows => program.is_file(),
    }
}

fn manifest_problem(home: &Home, place: &Registration, wanted: &HostManifest) -> Option<Problem> {
    let path = place.manifest_path(home);
    let bytes = fs::read(&path).ok().filter(|_| place.is_announced(home));
    let found = bytes.and_then(|bytes| serde_json::from_slice::<HostManifest>(&bytes).ok());
    let say = |cause: Cause, what: &str| {
        Some(cause.because(format!("the host's manifest, {}, {what}", path.display())))
    };
    match found.filter(|found| found.name == wanted.name) {
        None => say(Cause::ManifestMissing, "is missing or damaged"),
        Some(found)
            if wanted.allowed_origins.iter().any(|id| !found.allowed_origins.contains(id)) =>
        {
            say(Cause::ManifestForAnotherId, "does not allow this extension's id")
        }
        Some(found) if found.path != wanted.path => say(
            Cause::ManifestForAnotherHost,
            &format!("names another program: {}", found.path.display()),
        ),
        Some(_) => None,
    }
}

fn mend(home: &Home, options: &Options) -> Result<()> {
    let Some(mut installation) = Installation::load(home)? else { return Ok(()) };
    let running = browsers::running(Some(&installation))?;
    installation.registrations.retain(Registration::is_in_use);
    installation.registrations.extend(running.iter().map(|browser| browser.place.clone()));
    if !is_runnable(&home.program()) {
        crate::home::remove_file(&home.program())?;
    }
    let changed = installation.apply(home)?;
    let patience = if running.is_empty() { Duration::ZERO } else { RECONNECTING };
    discovery::poll(patience, || Ok(discovery::connected_now(home)?.pop()))?;
    for connection in discovery::connected_now(home)? {
        if changed || differing_versions(&connection).is_some() {
            setup::reload(connection, options)?;
        }
    }
    Ok(())
}

impl Output for Diagnosis {
    fn holds(&self) -> bool {
        self.problems.is_empty()
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = self.fixed.iter().map(|problem| format!("fixed: {}", problem.message));
        let answered = self.answered.iter().map(|Answered { browser, round_trip_ms }| {
            format!("ok: {browser} answered in {round_trip_ms:.1} ms")
        });
        let problems =
            self.problems.iter().map(|it| format!("problem: {}\n  {}", it.message, it.remedy));
        f.write_str(&fixed.chain(answered).chain(problems).collect::<Vec<_>>().join("\n"))
    }
}
