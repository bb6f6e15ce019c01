//! DokuWiki: pages from PHP, with jQuery and a media manager in a pop-up.

use super::Started;
use crate::servers::{PASSWORD, Servers, free_port};

const HOURS: &str = "====== Opening hours ======\n\nThe workshop opens at 9:00.\n";
const PLAN: &str = "%PDF-1.4\n% A floor plan\n";

pub fn start(servers: &mut Servers) -> Started {
    let (rig, port) = (servers.rig, free_port());
    for folder in "attic cache index locks log media media_attic media_meta meta tmp".split(' ') {
        std::fs::create_dir_all(rig.path("wiki/data").join(folder)).expect("a folder");
    }
    rig.write("wiki/data/pages/start.txt", "====== Workshop ======\n\nSee [[hours]].\n");
    rig.write("wiki/data/pages/hours.txt", HOURS);
    rig.write("plan.pdf", PLAN);
    rig.write("wiki/preload.php", "<?php define('DOKU_CONF', __DIR__ . '/');");
    rig.write(
        "wiki/local.php",
        "<?php $conf['savedir'] = __DIR__ . '/data'; $conf['useacl'] = 1;
         $conf['superuser'] = 'agent'; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;
         $conf['license'] = '';",
    );
    rig.write("wiki/acl.auth.php", "* @ALL 0\n* @user 16\n");
    let hash = rig.program("php", ["-r", "echo password_hash($argv[1], null);", PASSWORD]).ok();
    rig.write("wiki/users.auth.php", format!("agent:{}:Agent:agent@wiki.test:user\n", hash.trim()));
    let preload = format!("auto_prepend_file={}", rig.path("wiki/preload.php").display());
    rig.program("php", ["-d", &preload, "/usr/share/dokuwiki/bin/indexer.php", "--quiet"]).ok();
    let address = format!("127.0.0.1:{port}");
    let line = ["-d", &preload, "-S", &address, "-t", "/usr/share/dokuwiki"];
    servers.serve(port, rig.program("php", line));
    Started { url: format!("http://{address}"), judge: Box::new(judge) }
}

fn judge(servers: &Servers) {
    let page = servers.read("wiki/data/pages/hours.txt");
    assert!(page.contains("opens at 8:30") && page.contains("{{ :plan.pdf |}}"), "{page}");
    assert!(servers.read("wiki/data/meta/hours.changes").contains("agent\tOpen earlier"));
    assert_eq!(servers.read("wiki/data/media/plan.pdf"), PLAN);
    assert_eq!(servers.read("copy.pdf"), PLAN);
}
