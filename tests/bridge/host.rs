//! The host, between clients and a stand-in for the extension.

use crate::stand_in::{StandIn, hello, install};
use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use tabwire_harness::*;
use tabwire_host::frame;
use tabwire_protocol::link::{Envelope, Hello, MESSAGE_BYTES, PART_BYTES};

fn start() -> (Rig, StandIn) {
    let t = rig!(no_browser());
    install(&t);
    let extension = StandIn::start(&t, hello("a1", "work"));
    (t, extension)
}

fn send(client: &mut UnixStream, body: &[u8]) {
    client.write_all(&frame::encode(body).unwrap()).unwrap();
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().mode() & 0o777
}

#[test]
fn large_messages_cross_in_parts_that_chrome_takes() {
    let (_t, mut extension) = start();
    let mut client = extension.client();
    // Control characters are the worst case for JSON, and the emoji straddles a cut.
    let message = format!("{}🙂{}", "\u{1}".repeat(PART_BYTES - 1), "é\"".repeat(1 << 20));
    let sent = message.clone();
    let client = std::thread::spawn(move || {
        send(&mut client, sent.as_bytes());
        frame::read(&mut client).unwrap()
    });
    let (id, received) = extension.message();
    assert!(received == message);
    extension.send(id, &message);
    assert!(client.join().unwrap() == message);
    while extension.envelope() != (Envelope::Gone { client: id }) {}
}

#[test]
fn a_part_is_passed_on_before_its_message_has_all_come() {
    let (_t, mut extension) = start();
    let mut client = extension.client();
    let framed = frame::encode(&vec![b'x'; PART_BYTES + 5]).unwrap();
    client.write_all(&framed[..4 + PART_BYTES]).unwrap();
    let id = loop {
        if let Envelope::Part { client, text, left } = extension.envelope() {
            assert_eq!((text.len(), left), (PART_BYTES, 5));
            break client;
        }
    };

    extension.post(&Envelope::Part { client: id, text: "ab".into(), left: 3 });
    let mut start = [0; 6];
    client.read_exact(&mut start).unwrap();
    assert_eq!(start, frame::encode(b"abcde").unwrap()[..6]);
    // Word of the crash must not be read as the rest of that frame.
    extension.post(&Envelope::Crashed { cause: "a trap".into() });
    assert_eq!(client.read(&mut start).unwrap(), 0);
}

#[test]
fn a_client_that_does_not_read_holds_up_nobody() {
    let (t, mut extension) = start();
    let mut slow = extension.client();
    send(&mut slow, b"{}");
    let (id, _) = extension.message();
    let flood = "x".repeat(8 << 20);
    extension.send(id, &flood);
    let mut halting = extension.client();
    halting.write_all(&[9, 0]).unwrap();

    extension.serves(t.call("status"));
    assert!(frame::read(&mut slow).unwrap() == flood);
}

#[test]
fn malformed_frames_are_refused_and_the_host_lives() {
    let (t, mut extension) = start();
    let mut client = extension.client();
    client.write_all(&(MESSAGE_BYTES as u32 + 1).to_ne_bytes()).unwrap();
    assert_has!(frame::read(&mut client).unwrap(), "too_large");
    let mut client = extension.client();
    send(&mut client, b"\xff\xfe");
    assert_has!(frame::read(&mut client).unwrap(), "not UTF-8");
    extension.client().write_all(&frame::encode(b"cut short").unwrap()[..7]).unwrap();
    extension.write(b"not an envelope");
    extension.send(7, "for a client that was never here");

    extension.serves(t.call("status"));
}

#[test]
fn a_profile_id_cannot_name_a_path() {
    let t = rig!(no_browser());
    install(&t);
    let mut host = StandIn::spawn(&t);
    let greeting = serde_json::to_vec(&Envelope::Hello(hello("../escape", "x"))).unwrap();
    host.stdin.as_mut().unwrap().write_all(&frame::encode(&greeting).unwrap()).unwrap();
    assert!(!eventually("the host to exit", || host.try_wait().unwrap()).success());
    assert!(!t.state().join("escape.lock").exists());
}

#[test]
fn a_lost_answer_is_unknown_only_for_a_command_that_changes_things() {
    let t = rig!(no_browser());
    install(&t);
    for (line, code, retryable) in
        [("reload", "outcome_unknown", false), ("status", "no_browser", true)]
    {
        let mut extension = StandIn::start(&t, hello("a1", "work"));
        let running = t.spawn([line, "--json"]);
        extension.message();
        drop(extension);
        let error = &running.wait().json()["error"];
        assert_eq!((&error["code"], &error["retryable"]), (&json!(code), &json!(retryable)));
    }
}

#[test]
fn progress_is_shown_once_and_harmlessly() {
    let (t, mut extension) = start();
    let running = t.spawn("status");
    let (client, _) = extension.message();
    for text in ["asking \u{1b}[2J", "", "asking \u{1b}[2J"] {
        extension.send(client, &json!({ "progress": { "id": 1, "text": text } }).to_string());
    }
    let answer = json!({ "Ok": { "text": "a\u{1b}\r", "holds": true } });
    extension
        .send(client, &json!({ "reply": { "id": 1, "outcome": answer, "notes": [] } }).to_string());
    let outcome = running.wait();
    assert_eq!(outcome.stderr, "asking \\u001b[2J\n");
    assert_eq!(outcome.ok(), "a\u{1b}\r", "a pipe gets the exact value");
}

#[test]
fn differing_versions_work_and_name_the_part_to_update() {
    let t = rig!(no_browser());
    install(&t);
    let mut old =
        StandIn::start(&t, Hello { protocol: 0, version: "0.0.1".into(), ..hello("a1", "work") });
    old.serves(t.call("status")).says("The extension (0.0.1) is older").says("tabwire setup");

    old.post(&Envelope::Hello(Hello {
        protocol: 99,
        version: "9.0.0".into(),
        ..hello("a1", "work")
    }));
    wait_until("the new hello", || t.ok("browsers").contains("9.0.0"));
    let running = t.spawn("status --json");
    old.reply(json!("a shape from the future"), Value::Null);
    running.wait().fails().says("version_mismatch").says("This CLI is older than the extension");
}

#[test]
fn the_socket_is_private_wherever_it_has_to_go() {
    for state in ["state", &"a long name ".repeat(12)] {
        let t = rig!(no_browser(), state_name(state));
        install(&t);
        let mut extension = StandIn::start(&t, hello("a1", "work"));
        let socket = extension.socket();
        extension.serves(t.call("status").env("TMPDIR", "/elsewhere"));
        assert_eq!(
            (mode(socket.parent().unwrap()), mode(&socket), mode(t.state())),
            (0o700, 0o600, 0o700)
        );

        let descriptors =
            fs::read_dir(format!("/proc/{}/fd", extension.host.id())).unwrap().flatten();
        let links: Vec<_> =
            descriptors.filter_map(|entry| fs::read_link(entry.path()).ok()).collect();
        let tcp = ["tcp", "tcp6"]
            .map(|table| fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
        for inode in tcp
            .iter()
            .flat_map(|table| table.lines())
            .filter_map(|row| row.split_whitespace().nth(9))
        {
            assert!(
                !links.contains(&format!("socket:[{inode}]").into()),
                "the host has a TCP socket"
            );
        }

        extension.leave();
        assert!(!socket.exists());
    }
}

#[test]
fn a_denied_socket_is_not_called_a_missing_browser() {
    let (t, _extension) = start();
    let run = t.state().join("run");
    let mut command = t.program(t.state().join("bin/tabwire"), "status").into_command();
    if fs::metadata(&run).unwrap().uid() == 0 {
        // Modes do not bind root, so the command runs as nobody, and can reach all but that folder.
        for folder in [t.state(), t.state().parent().unwrap()] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        }
        command.uid(65534).gid(65534);
    }
    fs::set_permissions(&run, fs::Permissions::from_mode(0o000)).unwrap();
    let output = command.output().unwrap();
    fs::set_permissions(&run, fs::Permissions::from_mode(0o700)).unwrap();

    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_has!(complaint, "permission denied", "sandbox", run.to_string_lossy());
    assert_lacks!(complaint, "no browser");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_client_refuses_another_users_socket() {
    let (t, mut extension) = start();
    let socket = extension.socket();
    let as_owner = t.program(t.state().join("bin/tabwire"), "status");
    // Only root can act as a second user; anyone can check that the owner is let in.
    if fs::metadata(&socket).unwrap().uid() == 0 {
        for path in [&socket, &t.state().join("run"), t.state(), t.state().parent().unwrap()] {
            fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
        }
        let mut command = t.program(t.state().join("bin/tabwire"), "status").into_command();
        let output = command.uid(65534).gid(65534).output().unwrap();
        assert_has!(String::from_utf8_lossy(&output.stderr), "another user");
    }
    extension.serves(as_owner);
}

#[test]
fn many_clients_ride_out_a_killed_host() {
    let t = rig!();
    t.browser().kill_host();
    let sessions: Vec<_> = (0..24).map(|number| format!("client-{number}")).collect();
    let calls: Vec<_> =
        sessions.iter().map(|name| t.spawn(["status", "--json", "--session", name])).collect();
    for (name, call) in sessions.iter().zip(calls) {
        let outcome = call.wait();
        outcome.ok();
        assert_eq!(outcome.json()["data"]["session"], **name);
    }
    let run = t.state().join("run");
    let sockets = || {
        fs::read_dir(&run)
            .unwrap()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension().unwrap() == "sock")
            .collect::<Vec<_>>()
    };
    assert_eq!(sockets().len(), 1);

    // The engine, too, outlives a message that is not one.
    let mut client = UnixStream::connect(&sockets()[0]).unwrap();
    send(&mut client, b"{\"request\":");
    t.ok("status");

    // A cleaner that takes the socket only costs a new host.
    let host = t.browser().host_id();
    fs::remove_file(&sockets()[0]).unwrap();
    wait_until("another host", || ![None, host].contains(&t.browser().host_id()));
    t.wait_until_connected();

    t.browser().quit();
    wait_until("the host to follow Chrome", || t.browser().host_id().is_none());
    t.fails("status").exits(3);
}
