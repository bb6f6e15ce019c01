//! `tabwire serve`, for a rig whose browsers come over the WebSocket.

use crate::{Rig, Running, eventually};

/// Set this to run every test's browser over the bridge.
pub(crate) const SWITCH: &str = "TABWIRE_TEST_BRIDGE";

/// A running `tabwire serve`. Dropping it kills it.
pub struct Serving {
    pub process: Running,
    pub code: String,
    pub port: u16,
}

impl Rig {
    /// Starts `tabwire serve`: on a free port the first time, and on the same one afterwards.
    #[track_caller]
    pub fn start_serving(&self) -> Serving {
        let has_served = self.state().join("bridge").exists();
        let mut process = self.spawn(if has_served { "serve" } else { "serve --port 0" });
        let code = eventually("a pairing code", || {
            assert!(process.is_running(), "serve ended: {}", process.stderr());
            process.stdout().strip_suffix('\n').map(str::to_owned)
        });
        let port = code.split('-').nth(1).and_then(|port| port.parse().ok()).expect("a port");
        Serving { process, code, port }
    }

    /// The process id of the host, whichever kind it is.
    pub fn host_id(&self) -> Option<u32> {
        let serving = self.serving.lock().unwrap();
        serving.as_ref().map(|serving| serving.process.id()).or_else(|| self.browser().host_id())
    }

    /// Kills the host, whichever kind it is, and has another take its place.
    #[track_caller]
    pub fn kill_host(&self) {
        let mut serving = self.serving.lock().unwrap();
        match serving.take().map(drop) {
            Some(()) => *serving = Some(self.start_serving()),
            None => self.browser().kill_host(),
        }
    }
}
