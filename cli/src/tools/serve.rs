//! `serve`.

use super::Run;
use crate::client::Client;
use crate::failure::AtPath;
use crate::home::{self, Home};
use crate::install::Installation;
use crate::print::{self, Report};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Once;
use tabwire_host::{Bridge, BridgeEvent};
use tabwire_manifest::HostManifest;
use tabwire_protocol::pairing::Pairing;
use tabwire_protocol::{Code, Error, Result, text::inline};

const PORT: u16 = 18_736;

/// Let a browser connect over a loopback WebSocket, where it cannot start the host itself
///
/// For Snap and Flatpak browsers, and for agents in WSL, in a container or behind SSH. Prints a
/// pairing code, which you paste once into the extension's options, and runs until it is stopped.
#[derive(Debug, Args)]
pub struct Serve {
    /// Listen on this port of 127.0.0.1; 0 picks one [default: the last one used, or 18736]
    #[arg(long)]
    port: Option<u16>,
    /// Forget the pairing code, and stop a running `serve`; the next one makes a new code
    #[arg(long, conflicts_with = "port")]
    revoke: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    code: Pairing,
}

impl Run for Serve {
    const EXAMPLES: &[&str] =
        &["tabwire serve", "tabwire serve --port 19000", "tabwire serve --revoke"];

    fn run(self, client: &mut Client) -> Result<Report> {
        let home = &client.home;
        if self.revoke {
            home::remove_file(&pairing_file(home))?;
            return Ok(Report::text("no browser is paired now".to_owned()));
        }
        let earlier = stored_pairing(home)?;
        let port = self.port.or(earlier.as_ref().map(|pairing| pairing.port)).unwrap_or(PORT);
        let (port, listener) = listen(port)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(Error::internal)?;
        let pairing = Pairing { port, secret: earlier.map_or(secret, |earlier| earlier.secret) };
        home::create_own_folder(&home.bridge())?;
        home::store(&pairing_file(home), &Stored { code: pairing.clone() })?;

        let ids = Installation::load(home)?.unwrap_or_default().extension_ids;
        let origins = HostManifest::new(&home.program(), &ids).allowed_origins;
        let origins =
            origins.iter().map(|origin| origin.trim_end_matches('/').to_owned()).collect();
        print::note(&format!(
            "Listening on 127.0.0.1:{port}. To pair a browser, paste this code into tabwire's \
             options page, under Bridge. Keep it as you would a password."
        ));
        let code = pairing.to_string();
        if client.globals.json {
            Report::text(code).print(true);
        } else {
            print::line(&code)?;
        }
        let bridge =
            Bridge { run_folder: home.run_folder(), pairing: pairing.clone(), origins, report };
        let is_revoked = || stored_pairing(home).ok().flatten().as_ref() != Some(&pairing);
        bridge.serve(listener, is_revoked).or_cannot("serve from", home.path())?;
        let hint = "Run `tabwire serve` for a new code, and pair the browser again.";
        Err(Error::new(Code::Denied, "the pairing code was revoked or replaced", hint))
    }
}

fn listen(port: u16) -> Result<(u16, TcpListener)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    listener.and_then(|listener| Ok((listener.local_addr()?.port(), listener))).map_err(|cause| {
        let hint = "If `tabwire serve` is not running already, choose another port with --port.";
        Error::new(Code::Io, format!("cannot listen on 127.0.0.1:{port}: {cause}"), hint)
    })
}

pub fn pairing_file(home: &Home) -> PathBuf {
    home.bridge().join("pairing.json")
}

pub fn stored_pairing(home: &Home) -> Result<Option<Pairing>> {
    Ok(home::load(&pairing_file(home))?.map(|Stored { code }| code))
}

fn report(event: BridgeEvent) {
    // A browser with an old code tries again every second.
    static WRONG_CODE: Once = Once::new();
    match event {
        BridgeEvent::Connected(hello) => {
            print::note(&format!("{} connected", inline(&hello.name, 60)))
        }
        BridgeEvent::Disconnected(hello) => {
            print::note(&format!("{} left", inline(&hello.name, 60)))
        }
        BridgeEvent::Failed(error) => print::note(&format!("cannot take commands: {error}")),
        BridgeEvent::WrongCode => WRONG_CODE.call_once(|| {
            print::note("refused a browser that has another pairing code; paste the one above");
        }),
    }
}
