//! Plays Chrome and the extension to the real host, to say what a real extension never would.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;
use tabwire_harness::*;
use tabwire_host::{Endpoint, frame};
use tabwire_manifest::{EXTENSION_ID, ORIGIN_SCHEME};
use tabwire_protocol::link::{self, Envelope, Greeting, Hello};
use tabwire_protocol::{PROTOCOL, VERSION};

pub struct StandIn {
    pub host: Child,
    pub endpoint: Endpoint,
}

pub fn hello(profile: &str, name: &str) -> Hello {
    Hello {
        protocol: PROTOCOL,
        version: VERSION.into(),
        profile: profile.into(),
        name: name.into(),
    }
}

/// Installs for a browser that never starts.
pub fn install(t: &Rig) {
    t.ok("setup --no-wait --user-data-dir profile");
}

impl StandIn {
    /// Starts the host as Chrome does, with none of the shell's environment.
    pub fn spawn(t: &Rig) -> Child {
        let origin = format!("{ORIGIN_SCHEME}{EXTENSION_ID}/");
        let mut command = t.program(t.state().join("bin/tabwire"), [origin]).into_command();
        command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    }

    pub fn start(t: &Rig, hello: Hello) -> Self {
        let endpoint = Endpoint::new(&t.state().join("run"), &hello.profile);
        let mut stand_in = Self { host: Self::spawn(t), endpoint };
        stand_in.post(&Envelope::Hello(hello));
        wait_until("the host to listen", || {
            stand_in.endpoint.address().and_then(UnixStream::connect).is_ok()
        });
        // It sets the socket's mode after binding it, and before it greets anyone.
        stand_in.client();
        stand_in
    }

    pub fn socket(&self) -> PathBuf {
        self.endpoint.address().unwrap()
    }

    /// A client of our own, past its greeting.
    pub fn client(&self) -> UnixStream {
        let mut stream = UnixStream::connect(self.socket()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        serde_json::from_str::<Greeting>(&frame::read(&mut stream).unwrap()).unwrap();
        stream
    }

    pub fn write(&mut self, body: &[u8]) {
        self.host.stdin.as_mut().unwrap().write_all(&frame::encode(body).unwrap()).unwrap();
    }

    pub fn post(&mut self, envelope: &Envelope) {
        self.write(&serde_json::to_vec(envelope).unwrap());
    }

    pub fn send(&mut self, client: u32, message: &str) {
        link::parts(client, message).for_each(|part| self.post(&part));
    }

    /// Anything on the host's output that is not a frame which Chrome would take fails the test.
    pub fn envelope(&mut self) -> Envelope {
        let text = frame::read(self.host.stdout.as_mut().unwrap()).unwrap();
        assert!(text.len() <= 1 << 20, "Chrome would close the port on {} bytes", text.len());
        serde_json::from_str(&text).unwrap()
    }

    /// The next whole message, while one client at a time is sending.
    pub fn message(&mut self) -> (u32, String) {
        let mut message = String::new();
        loop {
            if let Envelope::Part { client, text, left } = self.envelope() {
                message += &text;
                if left == 0 {
                    return (client, message);
                }
            }
        }
    }

    /// Answers the next request with this text.
    pub fn answer(&mut self, text: &str) {
        self.reply(json!({ "Ok": { "text": text, "data": text, "holds": true } }), Value::Null);
    }

    pub fn reply(&mut self, outcome: Value, file: Value) {
        let (client, request) = self.message();
        let id = &serde_json::from_str::<Value>(&request).unwrap()["request"]["id"];
        let reply = json!({ "reply": { "id": id, "outcome": outcome, "notes": [], "file": file } });
        self.send(client, &reply.to_string());
    }

    /// Runs a command that must reach this extension, and print what it answers.
    #[track_caller]
    pub fn serves(&mut self, call: Call) -> Outcome {
        let mut running = call.spawn();
        let waiting = std::thread::scope(|scope| {
            let id = self.host.id().to_string();
            let answering = scope.spawn(|| self.answer("answered"));
            wait_until("the command to end", || !running.is_running());
            let outcome = running.wait();
            if outcome.status != 0 {
                // The request is not coming, and only the host's end frees the reader.
                std::process::Command::new("/bin/sh")
                    .args(["-c", "kill $0", &id])
                    .status()
                    .unwrap();
            }
            answering.join().ok();
            outcome
        });
        assert_eq!(waiting.ok(), "answered");
        waiting
    }

    /// Closes the port, as Chrome does when it quits.
    pub fn leave(mut self) {
        self.host.stdin = None;
        assert!(eventually("the host to exit", || self.host.try_wait().unwrap()).success());
    }
}

/// Kills the host, which leaves its socket behind.
impl Drop for StandIn {
    fn drop(&mut self) {
        self.host.kill().ok();
        self.host.wait().ok();
    }
}
