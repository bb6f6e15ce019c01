//! The ways into a tool: a process for each command, one `batch`, and its MCP server.

use crate::tools::{Run, Side, Tool};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;
use tabwire_harness::{Line, Value, json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Door {
    Process,
    Batch,
    Mcp,
}

impl Door {
    pub fn title(self) -> &'static str {
        match self {
            Self::Process => "a process",
            Self::Batch => "`batch`",
            Self::Mcp => "MCP",
        }
    }

    /// How many times one run does its job. A batch of one would only be a process.
    pub fn rounds(self) -> u32 {
        if self == Self::Batch { 5 } else { 1 }
    }
}

/// A tool, with its MCP server running in the same session.
pub struct Doors<'a> {
    pub tool: &'a Tool<'a>,
    server: RefCell<Server>,
}

impl<'a> Doors<'a> {
    pub fn open(tool: &'a Tool) -> Self {
        Self { tool, server: Server::start(tool).into() }
    }

    /// Runs the lines in order, `door.rounds()` times over, and gives the time of one round.
    pub fn run(&self, door: Door, lines: &[String]) -> Run {
        let one_by_one = |run: &dyn Fn(&String) -> Run| lines.iter().map(run).sum();
        match door {
            Door::Process => one_by_one(&|line| self.tool.run(line)),
            Door::Mcp => one_by_one(&|line| self.server.borrow_mut().run(line)),
            Door::Batch => {
                let rounds = (0..door.rounds()).flat_map(|_| lines).map(String::as_str);
                let words: Vec<_> = ["batch", "--bail"].into_iter().chain(rounds).collect();
                let Run { took, reply } = self.tool.run(words);
                Run { took: took / door.rounds(), reply }
            }
        }
    }
}

struct Server {
    process: Child,
    answers: BufReader<ChildStdout>,
    last_id: u32,
    /// The tool that takes a command line, which lets one list of commands serve every door.
    batch_tool: &'static str,
}

impl Server {
    fn start(tool: &Tool) -> Self {
        let (line, batch_tool) = match tool.side {
            Side::Tabwire => ("mcp --tools all --session default", "batch"),
            Side::AgentBrowser => ("mcp --tools all", "agent_browser_batch"),
        };
        let mut command = tool.call(line).into_command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("start the server");
        let answers = BufReader::new(process.stdout.take().expect("piped"));
        let mut server = Self { process, answers, last_id: 0, batch_tool };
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

    /// The answer, as the server wrote it.
    fn ask(&mut self, method: &str, params: &Value) -> String {
        self.last_id += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("read from the server");
        line
    }

    fn run(&mut self, line: &str) -> Run {
        let command = if self.batch_tool == "batch" { json!(line) } else { json!(line.words()) };
        let call = json!({ "name": self.batch_tool, "arguments": { "commands": [command] } });
        let start = Instant::now();
        let reply = self.ask("tools/call", &call);
        let took = start.elapsed();
        let answer: Value = reply.parse().expect("an answer in JSON");
        assert_eq!(answer["result"]["isError"], false, "{line}: {reply:.2000}");
        Run { took, reply }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.process.wait().ok();
    }
}
