//! Finds the connected browsers, and chooses one without guessing.

use crate::connection::{Connection, unreachable};
use crate::home::Home;
use crate::session::SessionName;
use std::time::{Duration, Instant};
use tabwire_host::{BRIDGED, Endpoint, RESTART_GRACE};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Result};

/// Tries until there is a result, or the time is up.
pub fn poll<T>(
    patience: Duration,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt()? {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(15)),
            result => return Ok(result),
        }
    }
}

fn endpoints(home: &Home) -> Result<Vec<Endpoint>> {
    let folder = home.run_folder();
    Endpoint::list(&folder).map_err(|cause| unreachable(&folder, &cause))
}

/// Connects to every profile. One whose host is restarting is waited for, since to leave it out
/// would make another look like the only choice.
pub fn connect_all(home: &Home) -> Result<Vec<Connection>> {
    let deadline = Instant::now() + RESTART_GRACE;
    let connect =
        |endpoint| connect_within(endpoint, deadline.saturating_duration_since(Instant::now()));
    let all = endpoints(home)?;
    all.iter()
        .filter_map(|endpoint| connect(endpoint).transpose())
        .collect::<Result<_>>()
        .map(once_each)
}

/// A profile that is paired with `serve` may have its own host here too.
fn once_each(mut connections: Vec<Connection>) -> Vec<Connection> {
    let twins: Vec<_> =
        connections.iter().map(|it| format!("{}{BRIDGED}", it.endpoint.id())).collect();
    connections.retain(|found| twins.iter().all(|twin| twin != found.endpoint.id()));
    connections
}

pub fn connect_within(endpoint: &Endpoint, patience: Duration) -> Result<Option<Connection>> {
    let settled = poll(patience, || {
        let connection = Connection::open(endpoint)?;
        Ok((connection.is_some() || !endpoint.may_return()).then_some(connection))
    })?;
    if settled.is_none() {
        // In a sandbox that cannot write here, the next command just waits again.
        let _ = endpoint.give_up();
    }
    Ok(settled.flatten())
}

/// Connects to the profiles that answer at this moment.
pub fn connected_now(home: &Home) -> Result<Vec<Connection>> {
    let all = endpoints(home)?;
    all.iter()
        .filter_map(|endpoint| Connection::open(endpoint).transpose())
        .collect::<Result<_>>()
        .map(once_each)
}

/// The profile with this name or id, or with none asked for, the only one.
pub fn choose(home: &Home, wanted: Option<&str>) -> Result<Connection> {
    let (mut matching, others): (Vec<_>, Vec<_>) = connect_all(home)?
        .into_iter()
        .partition(|found| wanted.is_none_or(|name| is_called(found, name)));
    match (matching.len(), wanted) {
        (1, _) => Ok(matching.remove(0)),
        (0, Some(name)) if !others.is_empty() => Err(Error::new(
            Code::NoBrowser,
            format!("no connected browser is called {name:?}"),
            format!("Open that browser, or pass --browser with one of: {}.", list(&others)),
        )),
        (0, _) => Err(no_browser()),
        (count, _) => Err(Error::new(
            Code::AmbiguousBrowser,
            format!("{count} browsers are connected: {}", list(&matching)),
            "Choose one with --browser and its name or id. The session then stays with it.",
        )),
    }
}

pub fn is_called(found: &Connection, name: &str) -> bool {
    name.to_lowercase() == found.name().to_lowercase() || name == found.endpoint.id()
}

fn list(connections: &[Connection]) -> String {
    let label =
        |found: &Connection| format!("{} (id {})", inline(found.name(), 60), found.endpoint.id());
    connections.iter().map(label).collect::<Vec<_>>().join(", ")
}

pub fn no_browser() -> Error {
    Error::new(
        Code::NoBrowser,
        "no browser is connected",
        "To use your own browser, start it; the first time, run `tabwire setup`. \
         If it is running, `tabwire doctor` says what is wrong. \
         To use a separate browser with none of your logins, add --launch.",
    )
}

pub fn pinned_browser_gone(session: &SessionName, name: &str) -> Error {
    Error::new(
        Code::NoBrowser,
        format!("session {session} works in {}, which is not connected", inline(name, 60)),
        "Start that browser (`tabwire doctor` checks its link), or move the session: add \
         --browser NAME for another of `tabwire browsers`, or --launch for a separate one.",
    )
}

pub fn managed_browser_gone(session: &SessionName) -> Error {
    Error::new(
        Code::NoBrowser,
        format!("the managed browser of session {session} has ended"),
        "Add --launch to start it again. To use your own browser, run `tabwire close` first.",
    )
}
