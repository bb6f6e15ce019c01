//! Feeds the parser that `FUZZ_PARSER` names. A panic or a broken promise is a finding.

#![cfg_attr(feature = "link", no_main)]

use std::rc::Rc;
use std::sync::LazyLock;
use tabwire_host::frame;
use tabwire_model::{DocumentId, Look, Meaning, REPLY_BYTES, Refs, Snapshotting, Tree, Viewer};
use tabwire_protocol::commands::reading::Snapshot;
use tabwire_protocol::flow::Flow;
use tabwire_protocol::link::Envelope;
use tabwire_protocol::{ClientMessage, EngineMessage, Page, TabId, Target, selector};

static PARSER: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
        Ok("frames") => frames,
        Ok("facts") => facts,
        Ok("targets") => targets,
        Ok("flows") => flows,
        _ => panic!("run this with `cargo xtask fuzz`"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

/// libFuzzer brings its own.
#[cfg(not(feature = "link"))]
fn main() {
    panic!("run this with `cargo xtask fuzz`");
}

fn frames(bytes: &[u8]) {
    let mut stream = bytes;
    while frame::read(&mut stream).is_ok() {}
    let framed = frame::encode(bytes).expect("within the limit");
    let Ok(message) = frame::read(&mut &framed[..]) else { return };
    assert_eq!(message.as_bytes(), bytes);
    _ = serde_json::from_str::<Envelope>(&message);
    _ = serde_json::from_str::<EngineMessage>(&message);
    if let Ok(ClientMessage::Request(request)) = serde_json::from_str(&message) {
        _ = request.command().map(|command| command.behaviour());
    }
}

/// Two reports around `%%`, with `|` for the end of a record.
fn facts(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes).replace('|', "\x7f");
    let (before, now) = text.split_once("%%").unwrap_or((&text, &text));
    let [before, now] = [before, now].map(|report| Look {
        tree: Rc::new(Tree::from_facts(DocumentId(1), report)),
        page: Page { tab: TabId(1), url: "https://shop.example/".into(), title: String::new() },
    });
    let viewer = &mut Viewer { refs: &mut Refs::default(), tab: TabId(1), meanings: None };
    let is_plain = |text: &str| !text.contains(|c: char| c.is_control() && !"\n\t".contains(c));
    for asked in [
        Snapshot { all: true, urls: true, ..Snapshot::default() },
        Snapshot { interactive: true, viewport: true, ..Snapshot::default() },
        Snapshot { max_bytes: Some(300), compact: true, ..Snapshot::default() },
    ] {
        let Look { tree, page } = &before;
        let snapshotting = Snapshotting { tree, root: None, page, asked: &asked, with_data: true };
        assert!(is_plain(&snapshotting.view(viewer).expect("a view").text));
    }
    for earlier in [None, Some(&before)] {
        assert!(is_plain(&now.changes_since(earlier, REPLY_BYTES, viewer).text));
    }
    for node in before.tree.nodes().filter(|node| node.takes_ref()) {
        Meaning::of(node).only_match(&now.tree, node.element().expect("it takes a ref"));
    }
}

fn targets(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    selector::steps(&text);
    selector::steps_from_element(&text);
    let Ok(target) = text.parse::<Target>() else { return };
    // A target crosses the link, and goes into a saved flow, as this text.
    assert_eq!(target.to_string().parse().ok(), Some(target));
}

fn flows(bytes: &[u8]) {
    let Ok(flow) = Flow::parse(&String::from_utf8_lossy(bytes)) else { return };
    for word in flow.lines.into_iter().flat_map(|line| line.words) {
        assert_eq!(word.to_string().parse().ok(), Some(word));
    }
}
