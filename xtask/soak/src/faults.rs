//! What is broken under the agents.

use crate::Options;
use fastrand::Rng;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{thread, time::Duration};
use tabwire_harness::{Rig, json};

/// Causes faults until `until` commands have been sent, and names them.
pub fn cause(rig: &Rig, options: &Options, sent: &AtomicUsize, until: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(options.seed);
    let (mut caused, mut next) = (Vec::new(), 0);
    loop {
        next += rng.usize(1..=2 * options.fault_every.max(1));
        if next >= until {
            return caused;
        }
        while sent.load(Ordering::Relaxed) < next {
            thread::sleep(Duration::from_millis(5));
        }
        let site = format!("//a{}.localhost", rng.u8(..options.sessions));
        caused.extend(cause_one(rig, rng.u8(..4), &site).map(str::to_owned));
    }
}

/// `None` if there was nothing to break just then.
fn cause_one(rig: &Rig, kind: u8, site: &str) -> Option<&'static str> {
    let devtools = &rig.browser().devtools;
    let tab = || {
        let is_it = |url: &str| url.contains(site);
        let target =
            devtools.targets().into_iter().find(|it| it["url"].as_str().is_some_and(is_it))?;
        devtools.attach_by_id(target["targetId"].as_str()?)
    };
    rig.wait_until_connected();
    Some(match kind {
        0 => {
            rig.kill_host();
            "killed hosts"
        }
        1 => {
            rig.browser().stop_worker();
            "stopped workers"
        }
        2 => {
            devtools
                .try_send("Target.closeTarget", json!({ "targetId": tab()?.target_id() }))
                .ok()?;
            "closed tabs"
        }
        _ => {
            tab()?.crash();
            "crashed tabs"
        }
    })
}
