//! Node-RED: a diagram in SVG, drawn by D3, with jQuery UI's dragging and Monaco.

use super::Started;
use crate::servers::{Servers, free_port, source};
use tabwire_harness::json;

pub fn start(servers: &mut Servers) -> Started {
    let (rig, port) = (servers.rig, free_port());
    let settings = json!({
        "uiHost": "127.0.0.1",
        "uiPort": port,
        "flowFile": "flows.json",
        "telemetry": { "enabled": false, "updateNotification": false },
        "externalModules": { "palette": { "allowInstall": false } },
        "editorTheme": { "tours": false, "palette": { "catalogues": [] } },
    });
    rig.write("red/settings.js", format!("module.exports = {settings};"));
    rig.write("greeting.json", include_str!("../../seeds/greeting.json"));
    let program = source("node_modules/node-red/red.js");
    let folder = rig.path("red");
    let line = [&program, "--no-telemetry", "--userDir", &folder.to_string_lossy()];
    servers.serve(port, rig.program("node", line));
    Started { url: format!("http://127.0.0.1:{port}"), judge: Box::new(judge) }
}

fn judge(_servers: &Servers) {}
