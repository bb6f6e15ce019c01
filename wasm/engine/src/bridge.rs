//! The way to a `tabwire serve` that the user has paired this browser with.

use crate::clock;
use crate::engine::engine;
use crate::link;
use tabwire_chrome::{Port, runtime, storage::Area};
use tabwire_protocol::Millis;
use tabwire_protocol::link::SILENCE;
use tabwire_protocol::pairing::{Handshake, Pairing, STORAGE_KEY, Side};

const HANDSHAKE: Millis = Millis(10_000);

/// Keeps a link to the paired server, if there is one. To change the pairing drops that link.
pub async fn follow_pairing() {
    loop {
        let changed = engine().pairing_changed.listen();
        let Ok(Some(pairing)) = Area::Local.get::<Pairing>(STORAGE_KEY).await else {
            changed.await;
            continue;
        };
        let connect = async || clock::within(HANDSHAKE, shake_hands(&pairing)).await.flatten();
        clock::race(link::stay_connected(connect, Some(SILENCE)), changed).await;
    }
}

/// Any program may hold the port, so it learns nothing and asks nothing until it has given proof.
async fn shake_hands(pairing: &Pairing) -> Option<Port> {
    let port = Port::to_web_socket(&format!("ws://127.0.0.1:{}/", pairing.port)).ok()?;
    let Handshake::Challenge { nonce: theirs } = port.receive().await?.ok()? else { return None };
    let nonce = runtime::random_bytes();
    let proof = pairing.proof(Side::Extension, [theirs, nonce]);
    port.post(&Handshake::Response { nonce, proof }).ok()?;
    let Handshake::Welcome { proof } = port.receive().await?.ok()? else { return None };
    pairing.verifies(Side::Server, [theirs, nonce], &proof).then_some(port)
}
