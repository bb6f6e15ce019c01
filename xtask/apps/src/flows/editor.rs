//! Node-RED: a diagram in SVG, drawn by D3, with jQuery UI's dragging and Monaco.

use super::Started;
use crate::servers::{Servers, free_port, source};
use tabwire_harness::{Value, json};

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

fn judge(servers: &Servers) {
    for file in ["red/flows.json", "exported.json"] {
        let nodes: Value = servers.read(file).parse().expect("JSON");
        let greet = nodes.as_array().into_iter().flatten().find(|node| node["id"] == "greet");
        let greet = greet.expect("the imported node");
        assert_eq!(greet["wires"], json!([["answer"]]));
        assert_eq!(greet["func"], r#"msg.payload = "Hello"; return msg;"#);
    }
}
