//! `cdp-url`: a WebSocket for Playwright and Puppeteer. It only carries messages; the engine
//! decides what they may do.

use super::Run;
use crate::client::Client;
use crate::connection::{Feed, Piece};
use crate::print::{self, Report};
use clap::Args;
use futures_util::{SinkExt, StreamExt};
use std::{io, sync::Arc, time::Duration};
use tabwire_protocol::commands::{scripting::Relay, sessions::Status};
use tabwire_protocol::{Code, Error, Result};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::{Message, http::StatusCode, protocol::WebSocketConfig};

/// How many connections may be in their handshake at once, and for how long.
const STRANGERS: usize = 32;
const HANDSHAKE: Duration = Duration::from_secs(5);
const MESSAGE_BYTES: usize = 64 << 20;

/// Print an address for Playwright's connectOverCDP or Puppeteer's connect, and serve it until stopped
///
/// A script sees only the session's tabs, and needs `full` on each site that it visits. The address
/// is on loopback and holds a secret, which is new each time.
#[derive(Debug, Args)]
pub struct CdpUrl {}

impl Run for CdpUrl {
    const EXAMPLES: &[&str] = &["tabwire cdp-url"];

    fn run(self, client: &mut Client) -> Result<Report> {
        client.call(Status {})?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(Error::internal)?;
        let path = format!("/{:032x}", u128::from_ne_bytes(secret));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(Error::internal)?.block_on(listen(client, path.into()))
    }
}

async fn listen(client: &Client, path: Arc<str>) -> Result<Report> {
    let cannot_listen = |cause: io::Error| {
        let hint = "In a sandbox, allow listening on 127.0.0.1.";
        Error::new(Code::Io, format!("cannot listen on loopback: {cause}"), hint)
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.map_err(cannot_listen)?;
    let url = format!("ws://{}{path}", listener.local_addr().map_err(cannot_listen)?);
    Report::text(url).print(client.globals.json);
    print::note("serving that address until this command is stopped");
    let strangers = Arc::new(Semaphore::new(STRANGERS));
    loop {
        let (stream, _) = listener.accept().await.map_err(cannot_listen)?;
        let Ok(place) = strangers.clone().try_acquire_owned() else { continue };
        let (client, path) = (client.clone(), path.clone());
        tokio::spawn(async move {
            let admitted = tokio::time::timeout(HANDSHAKE, admit(stream, &path)).await;
            drop(place);
            if let Ok(Some(socket)) = admitted {
                carry(socket, client).await;
            }
        });
    }
}

async fn admit(stream: TcpStream, path: &str) -> Option<WebSocketStream<TcpStream>> {
    stream.set_nodelay(true).ok()?;
    #[allow(clippy::result_large_err, reason = "the library chose the type")]
    let check = |request: &Request, response: Response| {
        // A web page always sends an Origin, and a script's library never does.
        if is_same(request.uri().path(), path) && !request.headers().contains_key("origin") {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    };
    let most = Some(MESSAGE_BYTES);
    let limits = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
    tokio_tungstenite::accept_hdr_async_with_config(stream, check, Some(limits)).await.ok()
}

/// Takes as long however much of the secret is right.
fn is_same(given: &str, secret: &str) -> bool {
    let differences = given.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    given.len() == secret.len() && std::hint::black_box(differences) == 0
}

/// Carries one script's messages both ways, until either end goes.
async fn carry(mut socket: WebSocketStream<TcpStream>, mut client: Client) {
    let (sender, mut pieces) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let ended = client.stream(&Relay {}.into(), &|piece| drop(sender.send(piece)));
        match ended.and_then(|reply| reply.outcome) {
            Err(error) if error.code != Code::Cancelled => _ = Report::from(error).print(false),
            _ => {}
        }
    });
    // Dropping the feed ends the engine's side.
    let mut feed: Option<Feed> = None;
    loop {
        tokio::select! {
            piece = pieces.recv() => match piece {
                Some(Piece::Opened(opened)) => feed = Some(opened),
                Some(Piece::Text(text)) => if socket.send(Message::text(text)).await.is_err() {
                    return;
                },
                None => return drop(socket.close(None).await),
            },
            message = socket.next(), if feed.is_some() => match (message, &feed) {
                (Some(Ok(Message::Text(text))), Some(feed)) => feed.send(text.as_str()),
                // The script may connect again as soon as its goodbye is answered.
                (Some(Ok(Message::Close(_))), _) => {
                    drop(feed);
                    return drop(socket.flush().await);
                }
                (Some(Ok(_)), _) => {}
                _ => return,
            },
        }
    }
}
