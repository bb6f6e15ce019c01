//! The same host on a loopback WebSocket, for a browser that cannot start it.
//!
//! Any page and any local program can reach such a port. The headers turn pages away, and the
//! pairing's proof turns away everyone else, loopback or not.

use crate::{Transport, route};
use futures_util::{SinkExt, StreamExt};
use std::net::TcpListener;
use std::path::PathBuf;
use std::{io, rc::Rc, time::Duration};
use tabwire_protocol::link::{BEAT, Envelope, Hello, PART_BYTES, SILENCE};
use tabwire_protocol::pairing::{Handshake, Pairing, Side};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, broadcast};
use tokio::time::{Instant, interval, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::{Message, http::StatusCode, protocol::WebSocketConfig};

/// Ends the endpoint id of a profile that came over the bridge.
pub const BRIDGED: &str = "-bridge";

/// How many connections may be proving themselves at once, and for how long.
const STRANGERS: usize = 32;
const HANDSHAKE: Duration = Duration::from_secs(5);
/// A part of which JSON had to escape every byte.
const ENVELOPE_BYTES: usize = 7 * PART_BYTES;
/// How soon a connection must answer, when its profile has connected again beside it.
const ROLL_CALL: Duration = Duration::from_millis(1_500);
const REVOCATION_CHECK: Duration = Duration::from_millis(200);

type Socket = WebSocketStream<TcpStream>;

pub struct Bridge {
    pub run_folder: PathBuf,
    pub pairing: Pairing,
    /// The extensions that may connect, each as `chrome-extension://ID`.
    pub origins: Vec<String>,
    pub report: fn(BridgeEvent),
}

#[derive(Debug)]
pub enum BridgeEvent<'a> {
    Connected(&'a Hello),
    Disconnected(&'a Hello),
    /// An extension of ours gave the wrong proof.
    WrongCode,
    Failed(&'a io::Error),
}

impl Bridge {
    /// Serves until `is_revoked`, and then drops every connection.
    pub fn serve(self, listener: TcpListener, is_revoked: impl Fn() -> bool) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        tokio::task::LocalSet::new().block_on(&runtime, async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            let shared = Rc::new((self, Semaphore::new(STRANGERS), broadcast::channel(16).0));
            let mut check = interval(REVOCATION_CHECK);
            loop {
                tokio::select! {
                    accepted = listener.accept() => match accepted {
                        Ok((stream, _)) => {
                            let shared = shared.clone();
                            tokio::task::spawn_local(async move {
                                let (bridge, strangers, arrivals) = &*shared;
                                bridge.attend(stream, strangers, arrivals).await
                            });
                        }
                        // Out of descriptors, most likely. The browsers that are here carry on.
                        Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
                    },
                    _ = check.tick() => if is_revoked() { return Ok(()) },
                }
            }
        })
    }

    async fn attend(
        &self,
        stream: TcpStream,
        strangers: &Semaphore,
        arrivals: &broadcast::Sender<String>,
    ) -> Option<()> {
        let place = strangers.try_acquire().ok()?;
        let (socket, hello) = timeout(HANDSHAKE, self.admit(stream)).await.ok()??;
        drop(place);
        _ = arrivals.send(hello.profile.clone());
        let (router, ours) = Transport::pair();
        ours.outgoing.send(Envelope::Hello(hello.clone())).await.ok()?;
        (self.report)(BridgeEvent::Connected(&hello));
        let carried = carry(socket, ours, &hello.profile, arrivals.subscribe());
        if let (Err(error), ()) = tokio::join!(route(&self.run_folder, BRIDGED, router), carried) {
            (self.report)(BridgeEvent::Failed(&error));
        }
        (self.report)(BridgeEvent::Disconnected(&hello));
        Some(())
    }

    async fn admit(&self, stream: TcpStream) -> Option<(Socket, Hello)> {
        stream.set_nodelay(true).ok()?;
        let most = Some(ENVELOPE_BYTES);
        let limits = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
        #[allow(clippy::result_large_err, reason = "the library chose the type")]
        let check = |request: &Request, response: Response| {
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::FORBIDDEN;
            if self.allows(request) { Ok(response) } else { Err(refusal) }
        };
        let accepted = tokio_tungstenite::accept_hdr_async_with_config(stream, check, Some(limits));
        let mut socket = accepted.await.ok()?;

        let mut ours = [0; 16];
        getrandom::fill(&mut ours).ok()?;
        socket.send(encode(&Handshake::Challenge { nonce: ours })).await.ok()?;
        let Handshake::Response { nonce, proof } = receive(&mut socket).await? else { return None };
        if !self.pairing.verifies(Side::Extension, [ours, nonce], &proof) {
            (self.report)(BridgeEvent::WrongCode);
            return None;
        }
        let proof = self.pairing.proof(Side::Server, [ours, nonce]);
        socket.send(encode(&Handshake::Welcome { proof })).await.ok()?;
        let Envelope::Hello(hello) = receive(&mut socket).await? else { return None };
        Some((socket, hello))
    }

    /// A page cannot choose its `Origin`, and a name that was rebound to loopback shows in `Host`.
    fn allows(&self, request: &Request) -> bool {
        let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        header("host") == Some(&format!("127.0.0.1:{}", self.pairing.port))
            && self.origins.iter().any(|origin| header("origin") == Some(origin))
    }
}

/// Carries envelopes both ways, until either end goes or the extension falls silent.
async fn carry(
    socket: Socket,
    Transport { mut incoming, outgoing }: Transport,
    profile: &str,
    mut arrivals: broadcast::Receiver<String>,
) {
    let (mut sink, mut stream) = socket.split();
    let roll_call = tokio::sync::Notify::new();
    let send = async {
        let mut beat = interval(BEAT.into());
        loop {
            let envelope = tokio::select! {
                envelope = incoming.recv() => envelope?,
                _ = beat.tick() => Envelope::Beat,
                () = roll_call.notified() => Envelope::Beat,
            };
            sink.send(encode(&envelope)).await.ok()?;
        }
    };
    let listen = async {
        let mut give_up = Instant::now() + SILENCE.into();
        loop {
            tokio::select! {
                biased;
                envelope = receive(&mut stream) => {
                    outgoing.send(envelope?).await.ok()?;
                    give_up = Instant::now() + SILENCE.into();
                }
                // Either this connection died unnoticed and must make way, or that browser is a
                // copy and both stay.
                Ok(arrived) = arrivals.recv() => if arrived == profile {
                    give_up = give_up.min(Instant::now() + ROLL_CALL);
                    roll_call.notify_one();
                },
                () = sleep_until(give_up) => return None,
            }
        }
    };
    let _: Option<()> = tokio::select! { end = send => end, end = listen => end };
}

fn encode(message: &impl serde::Serialize) -> Message {
    Message::text(serde_json::to_string(message).expect("messages hold only JSON's own types"))
}

/// `None` once the other end has gone, or sends what it should not.
async fn receive<T: serde::de::DeserializeOwned, E>(
    stream: &mut (impl futures_util::Stream<Item = Result<Message, E>> + Unpin),
) -> Option<T> {
    loop {
        match stream.next().await?.ok()? {
            Message::Text(text) => return serde_json::from_str(&text).ok(),
            Message::Ping(_) | Message::Pong(_) => {}
            _ => return None,
        }
    }
}
