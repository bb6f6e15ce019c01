//! Roundcube: jQuery, with lists that scripts drive, and messages in frames. It reads from pymap, and
//! sends to aiosmtpd, which keeps what it gets in a folder.

use super::Started;
use crate::servers::{PASSWORD, Servers, free_port, source};

pub fn start(servers: &mut Servers) -> Started {
    let (rig, imap) = (servers.rig, free_port());
    let line = format!(
        "--host 127.0.0.1 --port {imap} --no-tls --no-service admin --no-service managesieve \
         dict --demo-user agent --demo-password {PASSWORD}"
    );
    servers.serve(imap, servers.python_tool("pymap", line.as_str()));
    servers.python([source("seeds/inbox.py"), imap.to_string()].to_vec()).ok();
    let smtp = free_port();
    let line = format!("-m aiosmtpd -n -l 127.0.0.1:{smtp} -c aiosmtpd.handlers.Mailbox sent");
    servers.serve(smtp, servers.python(line.as_str()));
    rig.write(
        "mail/config.inc.php",
        format!(
            "<?php $config = [
               'db_dsnw' => 'sqlite:///' . __DIR__ . '/roundcube.sqlite3', 'temp_dir' => __DIR__,
               'log_dir' => __DIR__, 'imap_host' => '127.0.0.1:{imap}', 'mail_domain' => 'mail.test',
               'smtp_host' => '127.0.0.1:{smtp}', 'smtp_user' => '', 'smtp_pass' => '',
               'create_default_folders' => true, 'enable_spellcheck' => false, 'plugins' => []];"
        ),
    );
    rig.write("mail/defaults.inc.php", "<?php require '/etc/roundcube/defaults.inc.php';");
    rig.write("receipt.txt", "Paid $84.00\n");
    let port = free_port();
    let line = format!("-S 127.0.0.1:{port} -t /var/lib/roundcube/public_html");
    servers.serve(
        port,
        rig.program("php", line.as_str()).env("ROUNDCUBE_CONFIG_DIR", rig.path("mail")),
    );
    Started { url: format!("http://127.0.0.1:{port}"), judge: Box::new(judge) }
}

fn judge(servers: &Servers) {
    assert!(servers.read("invoice.eml").contains("lamp,84.00"));
    let sent = std::fs::read_dir(servers.rig.path("sent/new")).expect("a mail folder");
    let sent: Vec<_> = sent.flatten().map(|file| servers.read(file.path())).collect();
    let [reply] = &sent[..] else { panic!("{} mails were sent", sent.len()) };
    for part in ["To: billing@lamps.test", "Re: Invoice 1041", "Paid today.", "receipt.txt"] {
        assert!(reply.contains(part), "{reply}");
    }
}
