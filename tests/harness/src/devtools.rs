//! A DevTools connection that owes nothing to tabwire: the tests' judge, and their "user".
//!
//! It attaches only for as long as it is asked to, and never emulates focus, so it cannot make a
//! background tab work on tabwire's behalf.

use crate::waiting::{PATIENCE, eventually};
use serde_json::{Value, json};
use std::net::TcpStream;
use std::sync::Mutex;
use tungstenite::{Message, WebSocket};

struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    events: Vec<Value>,
}

/// Why a call has no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Socket(#[from] tungstenite::Error),
    #[error("DevTools refused: {0}")]
    Refused(Value),
    #[error("the target went away")]
    Gone,
    #[error("the script threw: {0}")]
    Thrown(Value),
}

pub struct DevTools(Mutex<Connection>);

impl DevTools {
    pub fn connect(port: u16, path: &str) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", port)).expect("reach the debugging port");
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).expect("a socket");
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream)
            .expect("open a DevTools connection");
        Self(Mutex::new(Connection { socket, last_id: 0, events: Vec::new() }))
    }

    fn call(&self, session: Option<&str>, method: &str, params: Value) -> Result<Value, Failure> {
        let mut connection = self.0.lock().unwrap_or_else(|poison| poison.into_inner());
        connection.last_id += 1;
        let id = connection.last_id;
        let mut call = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = session {
            call["sessionId"] = session.into();
        }
        connection.socket.send(Message::text(call.to_string()))?;
        loop {
            let message = connection.socket.read()?;
            let Ok(mut message) = serde_json::from_slice::<Value>(&message.into_data()) else {
                continue;
            };
            if message["id"] == id {
                return match message.get("error") {
                    Some(error) => Err(Failure::Refused(error.clone())),
                    None => Ok(message["result"].take()),
                };
            }
            // A target that goes away answers nothing more.
            let gone = message["method"] == "Target.detachedFromTarget"
                && message["params"]["sessionId"].as_str() == session
                || message["method"] == "Inspector.targetCrashed"
                    && method == "Page.crash"
                    && message["sessionId"].as_str() == session;
            connection.events.push(message);
            if gone {
                return Err(Failure::Gone);
            }
        }
    }

    /// Sends a command to the browser itself.
    #[track_caller]
    pub fn send(&self, method: &str, params: Value) -> Value {
        self.try_send(method, params).expect(method)
    }

    pub fn try_send(&self, method: &str, params: Value) -> Result<Value, Failure> {
        self.call(None, method, params)
    }

    /// The `TargetInfo` of every page, out-of-process frame and worker.
    pub fn targets(&self) -> Vec<Value> {
        let mut reply = self.send("Target.getTargets", json!({}));
        serde_json::from_value(reply["targetInfos"].take()).expect("a list of targets")
    }

    /// The URL of every tab.
    pub fn tab_urls(&self) -> Vec<String> {
        let tabs = self.targets().into_iter().filter(|target| target["type"] == "page");
        tabs.filter_map(|tab| tab["url"].as_str().map(str::to_owned)).collect()
    }

    /// Attaches to the target whose URL holds `url_part`, when there is one.
    #[track_caller]
    pub(crate) fn attach(&self, kinds: &[&str], url_part: &str) -> Inspector<'_> {
        eventually(&format!("a target of {kinds:?} at {url_part}"), || {
            let target = self.targets().into_iter().find(|target| {
                kinds.iter().any(|kind| target["type"] == *kind)
                    && target["url"].as_str().is_some_and(|url| url.contains(url_part))
            })?;
            self.attach_by_id(target["targetId"].as_str()?)
        })
    }

    pub fn attach_by_id(&self, target: &str) -> Option<Inspector<'_>> {
        let params = json!({ "targetId": target, "flatten": true });
        let attached = self.try_send("Target.attachToTarget", params).ok()?;
        let session = attached["sessionId"].as_str()?.to_owned();
        Some(Inspector { devtools: self, target: target.to_owned(), session })
    }
}

/// An attachment to one tab, frame or worker. It detaches when dropped.
pub struct Inspector<'a> {
    devtools: &'a DevTools,
    target: String,
    session: String,
}

impl Inspector<'_> {
    pub fn target_id(&self) -> &str {
        &self.target
    }

    #[track_caller]
    pub fn send(&self, method: &str, params: Value) -> Value {
        self.try_send(method, params).expect(method)
    }

    pub fn try_send(&self, method: &str, params: Value) -> Result<Value, Failure> {
        self.devtools.call(Some(&self.session), method, params)
    }

    /// Evaluates an expression in the main world, and awaits it.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).expect(expression)
    }

    pub fn try_eval(&self, expression: &str) -> Result<Value, Failure> {
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.try_send("Runtime.evaluate", params)?;
        match reply.get("exceptionDetails") {
            Some(thrown) => Err(Failure::Thrown(thrown.clone())),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// Waits until the expression is truthy, across navigations.
    #[track_caller]
    pub fn wait_for(&self, expression: &str) {
        let truth = format!("Promise.resolve({expression}).then(value => !!value)");
        crate::wait_until(expression, || self.try_eval(&truth).is_ok_and(|it| it == true));
    }

    /// The parameters of each such event so far. Enable its domain first.
    pub fn events(&self, method: &str) -> Vec<Value> {
        // Any round trip reads the events that came before its answer.
        self.try_send("Runtime.getIsolateId", json!({})).ok();
        let connection = self.devtools.0.lock().unwrap();
        let ours =
            |event: &&Value| event["sessionId"] == *self.session && event["method"] == method;
        connection.events.iter().filter(ours).map(|event| event["params"].clone()).collect()
    }

    /// Clicks an element with trusted input, as the user would. Its tab must be in front.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        let element = format!("document.querySelector({})", json!(selector));
        self.wait_for(&element);
        let point = self.eval(&format!(
            "{element}.scrollIntoView({{ block: 'center', behavior: 'instant' }});
             (box => [box.x + box.width / 2, box.y + box.height / 2])({element}.getBoundingClientRect())"
        ));
        let event = |kind| json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
        self.send("Input.dispatchMouseEvent", event("mousePressed"));
        // The click may close its own page.
        self.try_send("Input.dispatchMouseEvent", event("mouseReleased")).ok();
    }

    /// Crashes the tab's process, with any other tab that shares it.
    pub fn crash(self) {
        self.try_send("Page.crash", json!({})).ok();
    }

    /// Closes the tab, or stops the worker.
    pub fn close(self) {
        self.devtools.send("Target.closeTarget", json!({ "targetId": self.target }));
    }
}

impl Drop for Inspector<'_> {
    fn drop(&mut self) {
        let params = json!({ "sessionId": self.session });
        self.devtools.try_send("Target.detachFromTarget", params).ok();
    }
}
