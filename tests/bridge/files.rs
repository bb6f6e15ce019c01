//! Where the CLI puts a file that a reply brings.

use crate::stand_in::{StandIn, hello, install};
use std::fs;
use std::os::unix::fs::MetadataExt;
use tabwire_harness::*;

#[test]
fn a_file_goes_where_it_was_asked_to_and_is_never_lost() {
    let t = rig!(no_browser());
    install(&t);
    let mut extension = StandIn::start(&t, hello("a1", "work"));
    let mut shoot = |line: &str| {
        let running = t.spawn(line);
        let answer = json!({ "Ok": { "text": "1x1", "data": { "width": 1 }, "holds": true } });
        extension
            .reply(answer, json!({ "name": "../shot.png", "mime": "image/png", "base64": "aGk=" }));
        running.wait()
    };

    let named = t.path("new/page.png");
    assert_eq!(shoot("screenshot new/page.png").ok(), format!("{}\n1x1", named.display()));
    assert_eq!(fs::read(named).unwrap(), b"hi");

    let captures = t.state().join("captures");
    for name in ["shot.png", "shot-2.png"] {
        assert_eq!(
            shoot("screenshot --json").json()["data"],
            json!({ "path": captures.join(name), "width": 1 })
        );
    }
    assert_eq!(fs::metadata(&captures).unwrap().mode() & 0o777, 0o700);

    t.write("a-file", "");
    shoot("screenshot a-file/page.png").fails().says("cannot write").says("shot-3.png instead");
    assert_eq!(fs::read(captures.join("shot-3.png")).unwrap(), b"hi");
}
