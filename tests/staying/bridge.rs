//! The WebSocket bridge: the same work as over native messaging, and who is turned away.

use crate::*;
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use tabwire_manifest::{EXTENSION_ID, ORIGIN_SCHEME};
use tabwire_protocol::link::{Envelope, Hello};
use tabwire_protocol::pairing::{Handshake, Pairing, Side};
use tungstenite::{Message, WebSocket, client::IntoClientRequest};

type Socket = WebSocket<TcpStream>;

fn post(socket: &mut Socket, message: &impl serde::Serialize) {
    socket.send(Message::text(serde_json::to_string(message).unwrap())).ok();
}

/// `None` once the other end has hung up.
fn hear<T: serde::de::DeserializeOwned>(socket: &mut Socket) -> Option<T> {
    match socket.read().ok()? {
        Message::Text(text) => Some(serde_json::from_str(&text).unwrap()),
        _ => None,
    }
}

fn patient(stream: TcpStream) -> TcpStream {
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

/// Connects to the test's own `serve`, with the extension's headers but for those in `changed`.
fn dial(port: u16, changed: &[(&'static str, Option<&str>)]) -> Option<Socket> {
    let mut request = format!("ws://127.0.0.1:{port}/").into_client_request().unwrap();
    let headers = request.headers_mut();
    headers.insert("origin", format!("{ORIGIN_SCHEME}{EXTENSION_ID}").parse().unwrap());
    for (name, value) in changed {
        headers.remove(*name);
        value.map(|value| headers.insert(*name, value.parse().unwrap()));
    }
    let stream = patient(TcpStream::connect(("127.0.0.1", port)).unwrap());
    tungstenite::client(request, stream).ok().map(|(socket, _)| socket)
}

fn hello() -> Envelope {
    let (protocol, version) = (tabwire_protocol::PROTOCOL, tabwire_protocol::VERSION.to_owned());
    Envelope::Hello(Hello { protocol, version, profile: "a1".into(), name: "stand-in".into() })
}

/// Plays an extension that holds `pairing`. `None` if the server turns it away.
fn join(pairing: &Pairing) -> Option<Socket> {
    let mut socket = dial(pairing.port, &[])?;
    let Handshake::Challenge { nonce: theirs } = hear(&mut socket)? else { panic!("no challenge") };
    let nonce = [7; 16];
    post(
        &mut socket,
        &Handshake::Response { nonce, proof: pairing.proof(Side::Extension, [theirs, nonce]) },
    );
    let Handshake::Welcome { proof } = hear(&mut socket)? else { panic!("no welcome") };
    assert!(pairing.verifies(Side::Server, [theirs, nonce], &proof));
    post(&mut socket, &hello());
    Some(socket)
}

#[test]
fn the_same_work_is_done_over_either_transport() {
    for is_bridged in [false, true] {
        let t = rig!(bridge(is_bridged));
        assert_eq!(t.ok("browsers").contains("-bridge"), is_bridged);
        let bytes: Vec<u8> = (0..1_500_000_u32).map(|n| (n % 251) as u8).collect();
        let attachment = Response::bytes("application/octet-stream", bytes.clone());
        t.serve("/data.bin", attachment.header("Content-Disposition", "attachment"));
        let page = t.page(format!(
            "{SAVE} <textarea></textarea> <a href=/data.bin>Data</a>
             <input type=file onchange=\"fetch('/up', {{ method: 'POST', body: files[0] }})\">"
        ));
        let save = ref_of(&page, r#"button "Save""#);

        t.ok(["fill", "textarea", "東京 🙂"]);
        assert_eq!(t.judge("document.querySelector('textarea').value"), "東京 🙂");
        assert_eq!(t.ok("eval 'String.fromCharCode(34).repeat(2e6)'").len(), 2_000_000);
        t.ok("screenshot shot.png");
        assert!(fs::read(t.path("shot.png")).unwrap().starts_with(b"\x89PNG"));
        t.ok("download a data.bin");
        assert!(fs::read(t.path("data.bin")).unwrap() == bytes);
        t.ok("upload input data.bin");
        assert!(eventually("the upload", || t.requests("/up").pop()).body == bytes);

        across_a_new_link(&t, || t.kill_host());
        t.ok(["click", &save]);
        stop_worker(&t);
        t.ok(["click", &save]);
        assert_eq!(t.recorded(), ["saved", "saved"]);
        t.ok("doctor");
    }
}

#[test]
fn serve_admits_only_our_extension_with_the_code_until_it_is_revoked() {
    let t = rig!(no_browser());
    let Serving { process, code, port } = t.start_serving();
    let pairing: Pairing = code.parse().unwrap();
    assert_eq!(fs::metadata(t.state().join("bridge")).unwrap().permissions().mode() & 0o777, 0o700);
    let listening = format!(":{port:04X} 00000000:0000 0A");
    let table = fs::read_to_string("/proc/net/tcp").unwrap();
    assert_has!(table, format!("0100007F{listening}"));
    assert_lacks!(table, format!("00000000{listening}"));
    t.fails("serve").says("cannot listen").says("--port");

    let (other_extension, rebound) =
        (format!("{ORIGIN_SCHEME}{}", "a".repeat(32)), format!("shop.test:{port}"));
    for header in [
        ("origin", None),
        ("origin", Some("http://localhost")),
        ("origin", Some(&*other_extension)),
        ("host", Some(&*rebound)),
    ] {
        assert!(dial(port, &[header]).is_none(), "{header:?}");
    }
    // The right headers, from loopback, are not enough.
    let mut unproven = dial(port, &[]).unwrap();
    hear::<Handshake>(&mut unproven).unwrap();
    post(&mut unproven, &hello());
    assert!(hear::<Value>(&mut unproven).is_none());
    assert!(join(&Pairing { port, secret: [0; 16] }).is_none());
    t.fails("browsers").exits(3);

    // A connection that has died unnoticed makes way for its profile's next one.
    let mut silent = join(&pairing).unwrap();
    wait_until("the stand-in", || t.run("browsers").stdout.contains("id a1-bridge)"));
    let mut next = join(&pairing).unwrap();
    while hear::<Value>(&mut silent).is_some() {}
    wait_until("the next one", || t.run("browsers").stdout.contains("id a1-bridge"));

    t.ok("serve --revoke");
    while hear::<Value>(&mut next).is_some() {}
    process.wait().fails().says("another pairing code").says("revoked");
    let renewed = t.start_serving();
    assert!(join(&Pairing { port: renewed.port, ..pairing }).is_none());
}

#[test]
fn the_extension_tells_nothing_to_a_server_without_the_code() {
    let t = rig!(bridge(false));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let pairing = Pairing { port: listener.local_addr().unwrap().port(), secret: [9; 16] };
    t.browser().store_setting("bridge", pairing.to_string().into());

    let mut socket = tungstenite::accept(patient(listener.accept().unwrap().0)).unwrap();
    post(&mut socket, &Handshake::Challenge { nonce: [1; 16] });
    let Some(Handshake::Response { proof, .. }) = hear(&mut socket) else { panic!("no response") };
    // Its own proof, played back, is the best that a server without the secret has.
    post(&mut socket, &Handshake::Welcome { proof });
    assert_eq!(hear::<Value>(&mut socket), None);

    // Reached both ways, it is still one browser.
    let serving = t.start_serving();
    t.browser().store_setting("bridge", serving.code.into());
    wait_until("the bridge", || serving.process.stderr().contains("connected"));
    assert_eq!(t.ok("browsers").lines().count(), 1);
    in_worker(&t, "chrome.storage.local.remove('bridge')");
    wait_until("the browser to leave", || serving.process.stderr().contains("left"));
}
