//! Gitea: pages from Go, with Fomantic UI's drop-downs, Vue, Dropzone and Monaco.

use super::Started;
use crate::servers::{PASSWORD, Servers, free_port};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;
use tabwire_harness::Sweeper;

const NOBODY: u32 = 65534;

pub fn start(servers: &mut Servers) -> Started {
    let (rig, port) = (servers.rig, free_port());
    // Gitea does not run as root, and no other user can enter the rig's folder.
    let folder = tempfile::tempdir().expect("a folder");
    let (home, sweeper) = (folder.path(), Sweeper::of(folder.path()));
    let is_root = home.metadata().expect("the folder").uid() == 0;
    let settings = home.join("app.ini");
    std::fs::write(
        &settings,
        format!("{}HTTP_PORT = {port}\n", include_str!("../../seeds/gitea.ini")),
    )
    .expect("the settings");
    let mut program = Vec::new();
    if is_root {
        for path in [home, &settings] {
            chown(path, Some(NOBODY), Some(NOBODY)).expect("to hand over the folder");
        }
        program.push(format!("setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"));
    }
    let binary = servers.installed.join("apps-conda/bin/gitea");
    let gitea = |line: &str| {
        let mut words = vec!["-C", home.to_str().expect("a name in UTF-8")];
        words.extend(program.iter().flat_map(|words| words.split(' ')));
        words.extend([binary.to_str().expect("a name in UTF-8"), "--config"]);
        words.push(settings.to_str().expect("a name in UTF-8"));
        words.extend(line.split(' '));
        let words: Vec<_> = words.into_iter().map(str::to_owned).collect();
        rig.program("env", words).env("HOME", home).env("TMPDIR", home).env("GITEA_WORK_DIR", home)
    };
    gitea("migrate").ok();
    let account = format!("--username agent --email agent@forge.test --password {PASSWORD}");
    gitea(&format!("admin user create {account} --must-change-password=false")).ok();
    servers.serve(port, gitea("web"));
    rig.write("crash.log", "panic: the bulb is missing\n");
    let judge = move |servers: &Servers| {
        let _kept = &sweeper;
        judge(servers, folder.path());
    };
    Started { url: format!("http://127.0.0.1:{port}"), judge: Box::new(judge) }
}

fn judge(servers: &Servers, home: &Path) {
    let closed =
        servers.query(home.join("data/gitea.db"), "select name from issue where is_closed");
    assert_eq!(closed, ["The bulb is missing"]);
    // Gitea makes the archive from its repository, so the upload was committed.
    let script = "import zipfile; print(zipfile.Path('bulbs.zip', 'bulbs/crash.log').read_text())";
    assert_eq!(servers.python(["-c", script]).ok().trim(), servers.read("crash.log").trim());
}
