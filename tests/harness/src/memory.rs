//! How much memory the parts that live long are holding.

use crate::{Rig, json};
use std::{fmt, fs};

/// Allocators round up, so this much growth says nothing.
const SLACK_KB: u64 = 2_048;

pub struct Memory {
    engine_kb: u64,
    script_kb: u64,
    host_kb: u64,
}

/// What a process holds that is not a file's. `None` once it has ended.
pub fn resident_kb(process: u32) -> Option<u64> {
    status_kb(process, "RssAnon:")
}

/// The most that a process has ever held, its own code included.
pub fn peak_kb(process: u32) -> Option<u64> {
    status_kb(process, "VmHWM:")
}

fn status_kb(process: u32, label: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split(label).nth(1)?.split_whitespace().next()?.parse().ok()
}

impl Memory {
    pub fn of(rig: &Rig) -> Self {
        let worker = rig.browser().worker();
        let kind = worker
            .send("Runtime.evaluate", json!({ "expression": "WebAssembly.Memory.prototype" }));
        // This also collects the garbage.
        let all = worker.send(
            "Runtime.queryObjects",
            json!({ "prototypeObjectId": kind["result"]["objectId"] }),
        );
        let sum = "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }";
        let call = json!({ "objectId": all["objects"]["objectId"], "functionDeclaration": sum });
        let engine = worker.send("Runtime.callFunctionOn", call)["result"]["value"].as_u64();
        let script = worker.send("Runtime.getHeapUsage", json!({}))["usedSize"].as_u64();
        let host = resident_kb(rig.host_id().expect("a host"));
        Self {
            engine_kb: engine.expect("the engine's size") >> 10,
            script_kb: script.expect("the heap's size") >> 10,
            host_kb: host.expect("the host's size"),
        }
    }

    pub fn has_outgrown(&self, earlier: &Self) -> bool {
        let parts = |it: &Self| [it.engine_kb, it.script_kb, it.host_kb];
        parts(self).into_iter().zip(parts(earlier)).any(|(now, then)| now > then + SLACK_KB)
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine_kb, script_kb, host_kb } = self;
        write!(f, "engine {engine_kb} KB, worker's heap {script_kb} KB, host {host_kb} KB")
    }
}
