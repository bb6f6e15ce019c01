//! The same calls through each way in: a process apiece, one `batch`, and the MCP server.

use crate::tools::Tool;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use tabwire_harness::{Value, json};

/// How many times each run makes its call.
const CALLS: u32 = 20;

const PAGE: &str = "<title>Doors</title><input id=field>\
    <button onclick='document.querySelector(`p`).textContent = `Pressed ${++window.presses}`'>Go</button>\
    <p></p><script>window.presses = 0</script>";

pub fn markdown(tool: &Tool, runs: u32) -> String {
    tool.rig.serve("/doors", PAGE);
    tool.run(["open", &tool.url("/doors")]);
    let mut server = Server::start(tool);
    let calls = [
        ("get title", json!({ "action": "title" }), "Doors"),
        ("snapshot", json!({}), "button \"Go\""),
        ("fill #field lamp", json!({ "target": "#field", "text": "lamp" }), "filled"),
        ("click button", json!({ "target": "button" }), "Pressed"),
    ];
    let mut table = format!(
        "\n### One call, by each way in (the mean of {CALLS} in a row)\n\n\
         | Call | A process each, ms | In one `batch`, ms | Over MCP, ms |\n|---|--:|--:|--:|\n"
    );
    for (line, arguments, proof) in calls {
        let name = line.split(' ').next().unwrap_or_default();
        let call = json!({ "name": name, "arguments": arguments });
        let batch = [vec!["batch"], vec![line; CALLS as usize]].concat();
        let mut timed: [Vec<Duration>; 3] = Default::default();
        for turn in 0..runs as usize * 3 {
            // Each round starts with another way.
            let way = (turn + turn / 3) % 3;
            let start = Instant::now();
            let replies: String = match way {
                0 => (0..CALLS).map(|_| tool.run(line).reply).collect(),
                1 => tool.run(&batch).reply,
                _ => (0..CALLS).map(|_| server.call(&call)).collect(),
            };
            timed[way].push(start.elapsed() / CALLS);
            assert!(replies.matches(proof).count() >= CALLS as usize, "{line}: {replies:.2000}");
        }
        let [process, batch, mcp] = timed.map(|mut runs| {
            runs.sort();
            runs[runs.len() / 2].as_secs_f64() * 1e3
        });
        table += &format!("| `{line}` | {process:.1} | {batch:.1} | {mcp:.1} |\n");
    }
    assert_eq!(tool.judge("presses"), runs * 3 * CALLS);
    table
}

/// `tabwire mcp`, in the session that the other ways use.
struct Server {
    process: Child,
    answers: BufReader<ChildStdout>,
    last_id: u32,
}

impl Server {
    fn start(tool: &Tool) -> Self {
        let mut command = tool.call("mcp --session default").into_command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("start the server");
        let answers = BufReader::new(process.stdout.take().expect("piped"));
        let mut server = Self { process, answers, last_id: 0 };
        let client = json!({ "name": "bench", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        server.ask("initialize", &hello);
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    fn send(&mut self, message: &Value) {
        let input = self.process.stdin.as_mut().expect("piped");
        input.write_all(format!("{message}\n").as_bytes()).expect("write to the server");
    }

    fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.last_id += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("read from the server");
        line.parse::<Value>().expect("an answer in JSON")["result"].take()
    }

    fn call(&mut self, call: &Value) -> String {
        let result = self.ask("tools/call", call);
        assert_eq!(result["isError"], false, "{result}");
        result["content"][0]["text"].as_str().unwrap_or_default().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.process.wait().ok();
    }
}
