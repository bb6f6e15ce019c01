//! The demo's shop: a login, and an order to refund.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tiny_http::{Header, Method, Request, Response, Server};

pub const USER: &str = "demo";
pub const PASSWORD: &str = "lamplight";

const SIGN_IN: &str = include_str!("sign-in.html");
const ORDERS: &str = include_str!("orders.html");

pub struct Site {
    pub url: String,
    refunded: Arc<AtomicBool>,
}

impl Site {
    /// Serves on a free loopback port until the process ends.
    pub fn start() -> io::Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(io::Error::other)?;
        let site =
            Self { url: format!("http://{}/", server.server_addr()), refunded: Arc::default() };
        let refunded = Arc::clone(&site.refunded);
        let login = format!("login={:x}", RandomState::new().hash_one(USER));
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let response = respond(&mut request, &login, &refunded);
                // The browser may have stopped listening.
                let _ = request.respond(response);
            }
        });
        Ok(site)
    }

    /// Whether the signed-in user asked for the refund.
    pub fn saw_refund(&self) -> bool {
        self.refunded.load(Ordering::SeqCst)
    }
}

fn respond(request: &mut Request, login: &str, refunded: &AtomicBool) -> Response<Cursor<Vec<u8>>> {
    let mut form = String::new();
    let _ = request.as_reader().take(1024).read_to_string(&mut form);
    let signed_in = request
        .headers()
        .iter()
        .any(|h| h.field.equiv("Cookie") && h.value.as_str().contains(login));
    let page = |html: &str| {
        Response::from_string(html).with_header(header("Content-Type", "text/html; charset=utf-8"))
    };
    match (request.method(), request.url()) {
        (Method::Post, "/") if form == format!("user={USER}&password={PASSWORD}") => page("")
            .with_status_code(303)
            .with_header(header("Set-Cookie", &format!("{login}; HttpOnly; SameSite=Strict")))
            .with_header(header("Location", "/orders")),
        (Method::Post, "/refund/1041") if signed_in => {
            refunded.store(true, Ordering::SeqCst);
            page("")
        }
        (Method::Get, "/orders") if signed_in => page(ORDERS),
        _ => page(SIGN_IN),
    }
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("the demo's headers are ASCII")
}
