//! The fixture site: pages by path, on loopback, under any number of host names.

use crate::response::{Body, RECORDER, Response};
use crate::waiting::{PATIENCE, poll};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

/// A request as the server saw it.
#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// What follows the `?`, undecoded.
    pub query: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.headers.iter().find(|(field, _)| field.eq_ignore_ascii_case(name));
        header.map(|(_, value)| value.as_str())
    }

    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

/// Holds a response back until the test lets it go, where a delay would be a race.
#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<bool>, Condvar)>);

impl Gate {
    pub fn open(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }

    pub fn wait(&self) {
        self.opens_within(Duration::MAX);
    }

    fn opens_within(&self, time: Duration) -> bool {
        let (open, changed) = &*self.0;
        *changed.wait_timeout_while(open.lock().unwrap(), time, |open| !*open).unwrap().0
    }
}

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

#[derive(Default)]
struct Site {
    routes: Mutex<Vec<(String, Handler)>>,
    requests: Mutex<Vec<Request>>,
    recorded: Mutex<Vec<String>>,
    stopped: Gate,
}

pub struct Server {
    listener: Arc<tiny_http::Server>,
    site: Arc<Site>,
}

impl Server {
    pub fn start() -> Self {
        let listener = Arc::new(tiny_http::Server::http("127.0.0.1:0").expect("listen"));
        let server = Self { listener: Arc::clone(&listener), site: Arc::default() };
        let site = Arc::clone(&server.site);
        thread::spawn(move || {
            for request in listener.incoming_requests() {
                let site = Arc::clone(&site);
                thread::spawn(move || site.answer(request));
            }
        });
        server
    }

    pub fn port(&self) -> u16 {
        self.listener.server_addr().to_ip().expect("a TCP listener").port()
    }

    /// The path's URL on `localhost`.
    pub fn url(&self, path: &str) -> String {
        self.url_on("localhost", path)
    }

    /// The path's URL on another site, whose frames get a process of their own: `b.localhost`, or
    /// `shop.test` for a site that is not known to be loopback, and so needs a grant.
    pub fn url_on(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port())
    }

    /// Answers `path`, on every host, and returns its URL. A path that ends in `*` is a prefix.
    /// The latest route that matches wins. Each request has a thread, so a handler may block.
    pub fn route(
        &self,
        path: &str,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> String {
        self.site.routes.lock().unwrap().push((path.to_owned(), Arc::new(handler)));
        self.url(path.trim_end_matches('*'))
    }

    /// Answers `path` with a page's HTML or a [`Response`], and returns its URL.
    pub fn serve(&self, path: &str, response: impl Into<Response>) -> String {
        let response = response.into();
        self.route(path, move |_| response.clone())
    }

    /// As [`Server::serve`], but no answer goes until the gate is opened.
    pub fn serve_held(&self, path: &str, response: impl Into<Response>) -> Gate {
        let (gate, response) = (Gate::default(), response.into());
        let held = gate.clone();
        self.route(path, move |_| {
            held.wait();
            response.clone()
        });
        gate
    }

    /// Serves a folder's files under `prefix`, which ends in a slash.
    pub fn serve_folder(&self, prefix: &str, folder: impl Into<PathBuf>) -> String {
        let (folder, skipped) = (folder.into(), prefix.len());
        self.route(&format!("{prefix}*"), move |request| match &request.path[skipped..] {
            name if name.split('/').any(|part| ["", ".."].contains(&part)) => Response::not_found(),
            name => Response::file(&folder.join(name)),
        })
    }

    /// Every request for `path` so far, answered or not.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        let requests = self.site.requests.lock().unwrap();
        requests.iter().filter(|request| matches(path, &request.path)).cloned().collect()
    }

    /// The first request for `path`, when it comes.
    #[track_caller]
    pub fn wait_request(&self, path: &str) -> Request {
        crate::eventually(&format!("a request for {path}"), || {
            self.requests(path).into_iter().next()
        })
    }

    /// What pages have passed to `record()`, in order. Anything but a string is JSON.
    pub fn recorded(&self) -> Vec<String> {
        self.site.recorded.lock().unwrap().clone()
    }

    /// Like [`Server::recorded`], and empties the log.
    pub fn take_recorded(&self) -> Vec<String> {
        std::mem::take(&mut self.site.recorded.lock().unwrap())
    }

    /// Waits until a page has recorded `entry`, and returns the whole log.
    #[track_caller]
    pub fn wait_recorded(&self, entry: &str) -> Vec<String> {
        let with_entry = || Some(self.recorded()).filter(|log| log.iter().any(|e| e == entry));
        match poll(PATIENCE, with_entry) {
            Some(log) => log,
            None => panic!("{entry:?} was never recorded; the log is {:?}", self.recorded()),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.stopped.open();
        self.listener.unblock();
    }
}

fn matches(pattern: &str, path: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == path, |prefix| path.starts_with(prefix))
}

impl Site {
    fn answer(&self, mut incoming: tiny_http::Request) -> io::Result<()> {
        let mut body = Vec::new();
        incoming.as_reader().read_to_end(&mut body)?;
        let (path, query) = incoming.url().split_once('?').unwrap_or((incoming.url(), ""));
        let headers = incoming.headers().iter();
        let response = self.respond_to(Request {
            method: incoming.method().to_string(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: headers.map(|h| (h.field.to_string(), h.value.to_string())).collect(),
            body,
        });
        if self.stopped.opens_within(response.delay) {
            return Ok(());
        }
        self.send(&response, &mut *incoming.into_writer())
    }

    fn respond_to(&self, request: Request) -> Response {
        match request.path.as_str() {
            "/__record" => {
                self.recorded.lock().unwrap().push(request.text());
                // A sandboxed frame is cross-origin even to its own server.
                return Response::text("").header("Access-Control-Allow-Origin", "*");
            }
            "/__record.js" => return Response::script(RECORDER),
            _ => self.requests.lock().unwrap().push(request.clone()),
        }
        let routes = self.routes.lock().unwrap().clone();
        match routes.iter().rev().find(|(pattern, _)| matches(pattern, &request.path)) {
            Some((_, handler)) => handler(&request),
            // A missing icon would put an error in every page's console.
            None if request.path == "/favicon.ico" => Response::text("").status(204),
            None => Response::not_found(),
        }
    }

    /// Writes the response itself, since tiny_http buffers streams and allows only ASCII headers.
    fn send(&self, response: &Response, out: &mut dyn Write) -> io::Result<()> {
        let reason = tiny_http::StatusCode(response.status).default_reason_phrase();
        let mut head = format!("HTTP/1.1 {} {reason}\r\n", response.status);
        for (name, value) in &response.headers {
            head += &format!("{name}: {value}\r\n");
        }
        if let Body::Whole(body) = &response.body {
            // One write, so that the body does not wait for the head to be acknowledged.
            head += &format!("Content-Length: {}\r\n\r\n", body.len());
            out.write_all(&[head.as_bytes(), body].concat())?;
            return out.flush();
        }
        write!(out, "{head}Transfer-Encoding: chunked\r\n\r\n")?;
        out.flush()?;
        match &response.body {
            Body::Stream(write) => write(&mut Chunks(out))?,
            Body::Whole(start) | Body::Endless(start) => {
                Chunks(out).write_all(start)?;
                self.stopped.wait();
            }
        }
        out.write_all(b"0\r\n\r\n")?;
        out.flush()
    }
}

/// Sends each write at once, as one chunk.
struct Chunks<'a>(&'a mut dyn Write);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            let size = format!("{:x}\r\n", bytes.len());
            self.0.write_all(&[size.as_bytes(), bytes, b"\r\n"].concat())?;
        }
        self.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
