//! A WebSocket for a fixture page to listen to.

use std::net::TcpListener;
use std::sync::mpsc::Receiver;

/// Sends each of `messages` to the first page that connects to the URL that this returns.
pub fn serve_socket(messages: Receiver<String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("listen");
    let url = format!("ws://{}", listener.local_addr().expect("an address"));
    std::thread::spawn(move || {
        let (stream, _) = listener.accept().expect("a connection");
        let mut socket = tungstenite::accept(stream).expect("a handshake");
        messages.into_iter().try_for_each(|message| socket.send(message.into()).ok())
    });
    url
}
