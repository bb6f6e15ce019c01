use crate::noise;
use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use tabwire_harness::*;

fn attachment(name: &str, body: impl Into<Vec<u8>>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    Response::bytes("text/csv", body).header("Content-Disposition", &disposition)
}

/// The name and the bytes of the file whose path heads the reply.
fn saved(t: &Rig, reply: &str) -> (String, Vec<u8>) {
    let path = std::path::Path::new(reply.lines().next().unwrap());
    let name = path.strip_prefix(t.path("")).unwrap_or_else(|_| panic!("no path heads {reply}"));
    (name.display().to_string(), fs::read(path).unwrap())
}

const BLOB: &str = "<script>function save(name, parts) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob(parts));
    link.download = name;
    link.click();
    URL.revokeObjectURL(link.href);
}</script>";

#[test]
fn every_kind_of_download_gives_its_bytes_from_one_request() {
    // With this, a download that reached the browser would wait for ever on a Save dialog.
    let t = rig!(preference("download.prompt_for_download", true));
    let accents = ["\u{feff}", &"é€\r\n".repeat(600_000)].concat().into_bytes();
    t.serve("/latin", attachment("latin.csv", *b"caf\xe9\0"));
    t.serve("/accents", attachment("accents.csv", accents.clone()));
    t.route("/post", |request| attachment("post.csv", request.body.clone()));
    t.serve("/plain", Response::text("plain"));
    t.serve("/moved", Response::redirect(&t.serve("/there", Response::text("there"))));
    t.serve("/stored", attachment("stored.csv", "stored"));
    t.serve("/elsewhere", Response::redirect(&t.url_on("c.localhost", "/stored")));
    t.serve("/archive.zip", Response::bytes("application/zip", noise(3 << 20)));
    t.serve("/blank", attachment("blank.csv", "blank"));
    t.serve("/paper.pdf", Response::bytes("application/pdf", "%PDF"));
    t.serve("/framed", attachment("framed.csv", "framed"));
    t.serve(
        "/inner",
        format!("{BLOB}<a id=framed href=/framed>Get</a><button id=inner onclick=\"save('inner.txt', ['inner'])\">Make</button>"),
    );
    let inner = t.url_on("b.localhost", "/inner");
    let page = format!(
        "{BLOB}<a id=latin href=/latin>1</a> <a id=accents href=/accents>2</a>
         <form method=post action=/post><button id=post name=month value=may>3</button></form>
         <a id=plain href=/plain download=named.txt>4</a> <a id=moved href=/moved download=moved.txt>5</a>
         <a id=elsewhere href=/elsewhere download>Stored</a> <a id=zip href=/archive.zip>6</a> <a id=blank href=/blank target=_blank>7</a>
         <a id=pdf href=/paper.pdf>8</a> <a id=data href='data:text/plain;base64,AP8=' download=data.bin>9</a>
         <button id=blob onclick=\"save('blob.bin', [new Uint8Array(7e6).fill(200), 'end'])\">10</button>
         <button id=empty onclick=\"save('empty.txt', [])\">11</button><iframe src='{inner}'></iframe>"
    );
    t.page(Response::page(&page).header("Content-Security-Policy", "connect-src 'self'"));
    let cases: [(&str, &str, Vec<u8>); 14] = [
        ("#latin", "latin.csv", b"caf\xe9\0".into()),
        ("#accents", "accents.csv", accents),
        ("#post", "post.csv", "month=may".into()),
        ("#plain", "named.txt", "plain".into()),
        ("#moved", "moved.txt", "there".into()),
        ("#elsewhere", "stored.csv", "stored".into()),
        ("#zip", "archive.zip", noise(3 << 20)),
        ("#blank", "blank.csv", "blank".into()),
        ("#pdf", "paper.pdf", "%PDF".into()),
        ("#data", "data.bin", vec![0, 255]),
        ("#blob", "blob.bin", [vec![200; 7_000_000], "end".into()].concat()),
        ("#empty", "empty.txt", Vec::new()),
        ("#framed", "framed.csv", "framed".into()),
        ("#inner", "inner.txt", "inner".into()),
    ];
    for (target, name, bytes) in cases {
        let reply = t.ok(["download", target]);
        assert!(saved(&t, &reply) == (name.to_owned(), bytes), "{target}: {reply}");
    }
    for path in ["/latin", "/post", "/plain", "/there", "/archive.zip", "/blank", "/framed"] {
        assert_eq!(t.requests(path).len(), 1, "{path}");
    }
    wait_until("the link's blank tab to close", || !t.ok("tab").contains("t2"));
    t.browser().worker().wait_for("chrome.downloads.search({}).then(list => !list.length)");
    assert_lacks!(t.ok("downloads"), "failed", "wait");
    t.program("xdotool", "search --name Save").fails();
}

#[test]
fn a_burst_of_downloads_loses_none() {
    let t = rig!();
    t.route("/invoice", |request| Response::text(request.query.clone()));
    t.page(
        (0..25)
            .map(|n| format!("<a id=n{n} href=/invoice?{n} download>{n}</a> "))
            .collect::<String>(),
    );
    let lines = (0..25).map(|n| format!("download '#n{n}' {n}.txt --no-observe"));
    t.ok(["batch".to_owned()].into_iter().chain(lines).collect::<Vec<_>>());
    for n in 0..25 {
        assert_eq!(fs::read_to_string(t.path(&format!("{n}.txt"))).unwrap(), n.to_string());
    }
    assert_eq!(t.requests("/invoice").len(), 25);
}

#[test]
fn downloads_are_named_kept_apart_and_cannot_choose_their_place() {
    let t = rig!();
    let count = AtomicU32::new(0);
    t.route("/twin", move |_| {
        attachment("../../twin.csv", (count.fetch_add(1, Ordering::Relaxed) + 1).to_string())
    });
    t.page("<a id=twin href=/twin>Twin</a><a id=link href=/twin download>Link</a>");
    t.write("twin.csv", "the agent's own");
    assert_has!(t.ok("click #twin"), "twin.csv\" (1 byte)", "wait --download");
    assert_has!(t.ok("click #link"), "download \"", "wait --download");
    assert_eq!(
        saved(&t, &t.ok("download #twin out/third.csv")),
        ("out/third.csv".into(), "3".into())
    );
    assert_eq!(saved(&t, &t.ok("wait --download")), ("twin-2.csv".into(), "1".into()));
    assert_eq!(saved(&t, &t.ok("wait --download out")), ("out/twin.csv".into(), "2".into()));
    assert_eq!(fs::read(t.path("twin.csv")).unwrap(), b"the agent's own");
    t.fails("wait --download --timeout 200").says("no download began");

    assert_has!(t.ok(["open", &t.url("/twin")]), "is a download", "wait --download");
    let data = &t.json("wait --download")["data"];
    assert_eq!(fs::read(data["path"].as_str().unwrap()).unwrap(), b"4");

    t.serve("/own", attachment("own.csv", "the user's"));
    t.browser().user_tab().eval("location.href = '/own'");
    wait_until("the user's download", || t.home().join("Downloads/own.csv").exists());
    assert_eq!(t.json("downloads")["data"]["downloads"].as_array().unwrap().len(), 4);
    assert_lacks!(t.ok("downloads"), "own.csv");
    assert_eq!(t.ok("--session other downloads"), "no downloads");
}

#[test]
fn slow_broken_and_escaped_downloads_are_told_as_they_are() {
    let t = rig!();
    let gate = Gate::default();
    let held = gate.clone();
    let slow = Response::stream("application/zip", move |body| {
        body.write_all(&[b'a'; 2000])?;
        held.wait();
        body.write_all(b"end")
    });
    t.serve("/slow.zip", slow);
    let cut = Response::stream("application/zip", |body| body.write_all(&[b'a'; 2000]));
    t.serve("/cut.zip", cut.header("Content-Length", "5000"));
    t.serve("/window", attachment("window.csv", "window"));
    t.page(
        "<a id=slow href=/slow.zip>Slow</a> <a id=cut href=/cut.zip>Cut</a> <a id=gone href=/gone download>Gone</a>
         <button id=idle>Idle</button> <button id=popup onclick=\"window.open('/window')\">Window</button>
         <button id=away onclick=\"location = window.URL.createObjectURL(new Blob(['away'], { type: 'application/zip' }))\">Away</button>",
    );
    assert_has!(t.ok("click #slow"), "\"slow.zip\"", "so far");
    t.fails("wait --download --timeout 900").says("has stalled");
    gate.open();
    let reply = t.ok("wait --download");
    assert_has!(reply, "unverified");
    assert_eq!(saved(&t, &reply).1.len(), 2003);

    t.fails("download #cut").says("the connection ended after");
    t.fails("download #gone").says("HTTP 404");
    assert!(!t.path("cut.zip").exists() && !t.path("gone").exists());
    t.fails("download #idle --timeout 1s").says("no download began").says("clicked #idle");
    assert_eq!(saved(&t, &t.ok("download #away away.zip")).1, b"away");

    let reply = t.ok("download #popup");
    let kept = t.home().join("Downloads/window.csv");
    assert_has!(reply, "the browser saved it", kept.to_string_lossy());
    assert_eq!((fs::read(kept).unwrap(), t.requests("/window").len()), ("window".into(), 1));
    t.fails("download #popup mine.csv").says("window (1).csv").says("PATH was not written");
}
