//! The detached process that starts a managed browser, holds its debugging pipe, and ends it.

use super::pipe::{Fault, Pipe};
use super::{Running, chrome, failed, lock_as_keeper, profile_folder, running_file};
use crate::failure::AtPath;
use crate::home::{self, Home};
use crate::{discovery, print};
use clap::Args;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs::File, io};
use tabwire_manifest::{EXTENSION_ID, ORIGIN_SCHEME};
use tabwire_protocol::{Error, Millis, Result};

const START_PATIENCE: Duration = Duration::from_secs(30);
const CALL_PATIENCE: Duration = Duration::from_secs(5);

/// How soon `close` is noticed.
const TICK: Duration = Duration::from_millis(100);

/// How soon a reloaded extension, which has forgotten that it is managed, is told again.
const REMINDER: Duration = Duration::from_millis(500);

/// Keep a managed browser; `--launch` starts this
#[derive(Debug, Args)]
pub struct Keep {
    #[arg(long)]
    pub chrome: PathBuf,
    #[arg(long, allow_hyphen_values = true)]
    pub name: String,
    #[arg(long)]
    pub idle: Millis,
    #[arg(long)]
    pub window: bool,
}

#[derive(Deserialize)]
struct Unpacked {
    extensions: Vec<Extension>,
}

#[derive(Deserialize)]
struct Extension {
    id: String,
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Targets {
    target_infos: Vec<TargetInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: String,
    url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    exception_details: Option<IgnoredAny>,
}

impl Keep {
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let words = ["keep", "--name", &self.name, "--idle", &self.idle.to_string(), "--chrome"];
        let mut words = words.map(OsString::from).to_vec();
        words.push(self.chrome.clone().into());
        words.extend(self.window.then(|| "--window".into()));
        words
    }

    /// Tells the launcher on standard output how the start went, and returns when the browser ends.
    pub fn keep(&self) -> Result<()> {
        // The terminal's Ctrl-C and hang-up are for the command that launched this.
        #[cfg(unix)]
        let _ = rustix::process::setsid();
        let home = Home::of_host().or_cannot("find", Path::new("the state folder"))?;
        // A command takes the lock for an instant, to see whether there is a keeper.
        let lock = discovery::poll(CALL_PATIENCE, || lock_as_keeper(&home))?;
        let _lock = lock.ok_or_else(|| failed(&home, "already has a keeper"))?;
        let arguments = chrome::arguments(&profile_folder(&home), self.window);
        let pipe =
            Pipe::start(&self.chrome, arguments, home.path()).or_cannot("run", &self.chrome)?;
        let mut keeper = Keeper { pipe, home: &home, told_worker: None };

        let started = keeper.load_extension().and_then(|()| {
            home::store(
                &running_file(&home),
                &Running { session: self.name.clone(), headed: self.window },
            )
        });
        let announced = print::line(&serde_json::to_string(&started).map_err(Error::internal)?);
        if started.is_ok() && announced.is_ok() {
            keeper.watch(self.idle.into());
        }
        let withdrawn = home::remove_file(&running_file(&home));
        keeper.pipe.close(CALL_PATIENCE);
        // Only the profile is worth the disk that it takes; the next launch copies these again.
        let _ = home::remove_file(&home.program())
            .and_then(|()| home::remove_folder(&home.extension()));
        withdrawn
    }
}

struct Keeper<'a> {
    pipe: Pipe,
    home: &'a Home,
    told_worker: Option<String>,
}

impl Keeper<'_> {
    fn load_extension(&mut self) -> Result<()> {
        let home = self.home;
        let explain = |fault| match fault {
            Fault::Closed => failed(home, "did not start"),
            Fault::Silent => failed(home, "does not answer"),
            Fault::Refused(cause) => failed(home, &format!("refused the extension: {cause}")),
        };
        if !self.has_extension().map_err(explain)? {
            let extension = json!({ "path": home.extension().to_string_lossy() });
            self.pipe
                .call::<IgnoredAny>(None, "Extensions.loadUnpacked", extension, START_PATIENCE)
                .map_err(explain)?;
        }
        let ready = discovery::poll(START_PATIENCE, || {
            // Only the worker that connects counts: one with kept scripts reloads before that.
            let is_connected = !discovery::connected_now(home)?.is_empty();
            match self.tell_worker() {
                Err(fault @ Fault::Closed) => Err(explain(fault)),
                // A worker that is still starting refuses calls for a moment.
                told => Ok((is_connected && matches!(told, Ok(true))).then_some(())),
            }
        })?;
        ready.ok_or_else(|| failed(home, "started, but its extension did not connect"))
    }

    /// Once the extension has reloaded, Chrome loads it by itself at each start. To load it a second
    /// time just then can leave its worker dead.
    fn has_extension(&mut self) -> Result<bool, Fault> {
        match self.pipe.call(None, "Extensions.getExtensions", json!({}), START_PATIENCE) {
            Ok(Unpacked { extensions }) => {
                Ok(extensions.iter().any(|it| it.id == EXTENSION_ID && it.enabled))
            }
            // An older Chrome cannot say.
            Err(Fault::Refused(_)) => Ok(false),
            Err(fault) => Err(fault),
        }
    }

    /// Tells a new worker that this browser is managed, which only the holder of the pipe can.
    /// Says whether the present worker knows.
    fn tell_worker(&mut self) -> Result<bool, Fault> {
        let workers = json!({ "filter": [{ "type": "service_worker" }] });
        let Targets { target_infos } =
            self.pipe.call(None, "Target.getTargets", workers, CALL_PATIENCE)?;
        let origin = format!("{ORIGIN_SCHEME}{EXTENSION_ID}/");
        let worker = target_infos.into_iter().find(|target| target.url.starts_with(&origin));
        let Some(TargetInfo { target_id: id, .. }) = worker else { return Ok(false) };
        if self.told_worker.as_ref() == Some(&id) {
            return Ok(true);
        }

        let target = json!({ "targetId": id, "flatten": true });
        let Attached { session_id } =
            self.pipe.call(None, "Target.attachToTarget", target, CALL_PATIENCE)?;
        let script = json!({ "expression": "chrome.storage.session.set({ managed: true })", "awaitPromise": true });
        let evaluated =
            self.pipe.call(Some(&session_id), "Runtime.evaluate", script, CALL_PATIENCE);
        let is_told = matches!(evaluated, Ok(Evaluated { exception_details: None }));
        self.told_worker = is_told.then_some(id);
        let session = json!({ "sessionId": session_id });
        self.pipe.call::<IgnoredAny>(None, "Target.detachFromTarget", session, CALL_PATIENCE)?;
        Ok(is_told)
    }

    /// Returns when the browser has ended, has been closed, or has been idle for too long.
    fn watch(&mut self, idle: Duration) {
        let running = running_file(self.home);
        let mut reminded = Instant::now();
        while self.pipe.stays_open_for(TICK) && is_wanted(&running, idle).unwrap_or(false) {
            if reminded.elapsed() >= REMINDER {
                let _ = self.tell_worker();
                reminded = Instant::now();
            }
        }
    }
}

fn is_wanted(running: &Path, idle: Duration) -> io::Result<bool> {
    if running.metadata()?.modified()?.elapsed().unwrap_or_default() < idle {
        return Ok(true);
    }
    let file = File::options().write(true).open(running)?;
    let is_in_use = file.try_lock().is_err();
    if is_in_use {
        file.set_modified(SystemTime::now())?;
    }
    Ok(is_in_use)
}
