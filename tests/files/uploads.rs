use crate::{SENDER, noise, received};
use tabwire_harness::*;

/// A button whose input is never put in the document.
pub const LOOSE_INPUT: &str =
    "<button id=loose onclick=\"const input = document.createElement('input');
    input.type = 'file'; input.onchange = () => send(input.files); input.click()\">Attach</button>";

#[test]
fn an_input_gets_the_bytes_names_and_types_without_file_access() {
    let t = rig!();
    t.serve("/received", Response::text("ok"));
    t.page(format!(
        "{SENDER}<input id=many type=file multiple oninput=\"record('input')\"
           onchange=\"record('change'); send(files)\">
         <input id=one type=file><input id=off type=file disabled>"
    ));
    let scan = noise(5 << 20);
    t.write("scan.pdf", &scan);
    t.write("in/é.txt", "one\r\n");
    t.write("empty.png", "");
    assert_has!(t.ok("upload #many scan.pdf in/é.txt empty.png"), "gave 3 files (5.0 MB)");
    let expected = [
        ("scan.pdf&application/pdf".to_owned(), scan),
        ("%C3%A9.txt&text/plain".to_owned(), b"one\r\n".to_vec()),
        ("empty.png&image/png".to_owned(), Vec::new()),
    ];
    assert!(received(&t, 3) == expected);
    assert_eq!(t.recorded(), ["input", "change"]);

    t.fails("upload #one scan.pdf empty.png").says("takes one file");
    t.fails("upload #off empty.png --timeout 900").says("is disabled");
    t.fails("upload #one missing.txt").says("missing.txt");
    t.fails("upload #one in").says("cannot read");
    assert_eq!(t.judge("one.files.length + off.files.length"), 0);
}

#[test]
fn buttons_labels_and_drop_zones_take_files_and_a_plain_element_does_not() {
    let t = rig!();
    t.serve("/received", Response::text("ok"));
    t.serve("/inner", format!("{SENDER}{LOOSE_INPUT}").replace("id=loose", "id=framed"));
    let inner = t.url_on("b.localhost", "/inner");
    t.page(format!(
        "{SENDER}{LOOSE_INPUT}<input id=hidden type=file hidden onchange='send(files)'>
         <button id=styled onclick=\"setTimeout(() => document.querySelector('#hidden').click(), 50)\">Pick</button>
         <label for=hidden>Photo</label><iframe src='{inner}'></iframe><div id=plain>Plain</div>
         <div id=zone ondragover='event.preventDefault()'
           ondrop='event.preventDefault(); send(event.dataTransfer.files)'><p>Drop here</div>"
    ));
    let address = t.judge("location.href");
    for (index, target) in ["#styled", "label", "#loose", "#framed", "#zone"].iter().enumerate() {
        t.write("note.txt", target);
        assert_lacks!(t.ok(["upload", target, "note.txt"]), "unverified", "upload chooser");
        assert_eq!(
            received(&t, index + 1)[index],
            ("note.txt&text/plain".into(), (*target).into())
        );
    }
    t.fails("upload #plain note.txt").says("takes no files");
    t.judge("void (ondragover = ondrop = event => event.preventDefault())");
    assert_has!(t.ok("upload #plain note.txt"), "unverified");
    assert_eq!((t.judge("location.href"), t.requests("/received").len()), (address, 5));
}
