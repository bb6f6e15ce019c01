//! Looks at a page again and again, until its rows have come.

use crate::client::Client;
use crate::rows::{Look, Plan};
use std::time::{Duration, Instant};
use tabwire_protocol::Result;

const PAUSE: Duration = Duration::from_millis(40);
/// A long poll never ends, and must not hold up each step for ever.
const LOADING: Duration = Duration::from_secs(10);

/// The agent's `--timeout`, if it gave one.
pub fn patience(client: &Client, otherwise: Duration) -> Duration {
    client.globals.timeout.map_or(otherwise, Duration::from)
}

/// Gives the first look that is ready with nothing loading. Failing that it gives the last, once
/// nothing has been loading for `quiet`, or loading has gone on too long.
pub fn until(
    client: &mut Client,
    mut look: Look,
    quiet: Duration,
    again: impl Fn(&mut Client) -> Result<Look>,
    mut is_ready: impl FnMut(&mut Client, &Look) -> Result<bool>,
) -> Result<Look> {
    let give_up = Instant::now() + patience(client, LOADING).max(quiet);
    // The last look must begin after the time is up: on a slow machine one look can outlast it.
    let (mut quiet_since, mut looked_at) = (Instant::now(), Instant::now());
    loop {
        if look.is_loading {
            quiet_since = Instant::now();
        } else if is_ready(client, &look)? || looked_at >= quiet_since + quiet {
            return Ok(look);
        }
        if looked_at > give_up {
            return Ok(look);
        }
        std::thread::sleep(PAUSE);
        looked_at = Instant::now();
        look = again(client)?;
    }
}

/// A document that is still arriving would give only its first rows.
pub fn until_loaded(client: &mut Client, plan: &Plan) -> Result<Look> {
    let again = |client: &mut Client| plan.look(client, None, None);
    let look = again(client)?;
    until(client, look, Duration::ZERO, again, |_, _| Ok(true))
}
