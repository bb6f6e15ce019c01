use crate::{SENDER, noise, received};
use std::time::Duration;
use tabwire_harness::*;

/// Chrome closes the port on a message of over 1 MB to the extension, or 64 MB from it.
#[test]
fn messages_past_chromes_limits_arrive_whole_over_the_same_link() {
    let t = rig!();
    let host = t.browser().host_id();
    let slowly = |line: &str| t.call(line).patience(Duration::from_secs(180)).ok();
    t.serve("/received", Response::text("ok"));
    t.page(format!("{SENDER}<textarea></textarea><input type=file onchange='send(files)'>"));

    let prose = format!("{}\n", "word ".repeat(200)).repeat(3_000);
    t.write("prose.txt", &prose);
    assert!(slowly("fill textarea --file prose.txt --timeout 40s").len() < 8_000);
    assert!(t.judge("document.querySelector('textarea').value") == prose);

    let archive = noise(20 << 20);
    t.write("archive.zip", &archive);
    let peak = || peak_kb(host.unwrap()).unwrap();
    let before = peak();
    slowly("upload input archive.zip");
    assert!(peak() < before + 5_000, "the host grew from {before} KB to {}", peak());
    assert!(received(&t, 1)[0].1 == archive);

    let long = slowly("eval \"'0123456789'.repeat(7e6)\" --timeout 120s");
    assert!(long == "0123456789".repeat(7_000_000));

    std::fs::File::create(t.path("huge.bin")).unwrap().set_len(141 << 20).unwrap();
    assert_eq!(t.code("upload input huge.bin"), "too_large");
    assert_eq!(t.browser().host_id(), host);
}
