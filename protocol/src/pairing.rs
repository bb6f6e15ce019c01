//! How an extension and `tabwire serve` prove to each other that they share a secret, without
//! sending it.
//!
//! The server sends a nonce. The extension answers with its own, and a proof over both. Only then
//! does the server give its proof, and only after that does the extension say who it is.

use crate::{Code, Error};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use hmac_sha256::HMAC;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The pairing code's key in `storage.local`.
pub const STORAGE_KEY: &str = "bridge";

/// Also the version of the code's format, and of this handshake.
const PREFIX: &str = "tabwire1";

pub type Random = [u8; 16];
pub type Proof = [u8; 32];

/// What the user carries from the server to the extension: `tabwire1-PORT-SECRET`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Pairing {
    pub port: u16,
    pub secret: Random,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handshake {
    Challenge { nonce: Random },
    Response { nonce: Random, proof: Proof },
    Welcome { proof: Proof },
}

/// Who is proving, so that one side's proof cannot be played back as the other's.
#[derive(Debug, Clone, Copy)]
pub enum Side {
    Server,
    Extension,
}

impl Pairing {
    /// `nonces` are the server's and then the extension's.
    pub fn proof(&self, side: Side, nonces: [Random; 2]) -> Proof {
        HMAC::mac(self.statement(side, nonces), self.secret)
    }

    pub fn verifies(&self, side: Side, nonces: [Random; 2], proof: &Proof) -> bool {
        HMAC::verify(self.statement(side, nonces), self.secret, proof)
    }

    /// With the port in it, whoever holds one port cannot relay a handshake to another.
    fn statement(&self, side: Side, nonces: [Random; 2]) -> Vec<u8> {
        [PREFIX.as_bytes(), &[side as u8], &self.port.to_be_bytes(), nonces.as_flattened()].concat()
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}-{}-{}", self.port, BASE64.encode(self.secret))
    }
}

impl fmt::Debug for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairing").field("port", &self.port).finish_non_exhaustive()
    }
}

impl FromStr for Pairing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // A terminal may have wrapped the line.
        let code: String = text.split_whitespace().collect();
        let parse = || {
            let (port, secret) = code.strip_prefix(PREFIX)?.strip_prefix('-')?.split_once('-')?;
            Some(Self {
                port: port.parse().ok()?,
                secret: BASE64.decode(secret).ok()?.try_into().ok()?,
            })
        };
        parse().ok_or_else(|| {
            let hint =
                format!("Paste the whole line that `tabwire serve` prints; it starts {PREFIX}-.");
            Error::new(Code::Usage, "that is not a pairing code", hint)
        })
    }
}

impl From<Pairing> for String {
    fn from(pairing: Pairing) -> Self {
        pairing.to_string()
    }
}

impl TryFrom<String> for Pairing {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_code_survives_a_terminal_but_not_a_cut(port: u16, secret: Random, at in 1..30_usize) {
            let pairing = Pairing { port, secret };
            let code = pairing.to_string();
            let (start, end) = code.split_at(at);
            prop_assert_eq!(format!(" {start}\r\n{end}\n").parse(), Ok(pairing));
            prop_assert!(start.parse::<Pairing>().is_err());
        }

        #[test]
        fn a_proof_holds_for_one_secret_port_side_and_exchange(port: u16, [secret, other, a, b]: [Random; 4]) {
            let pairing = Pairing { port, secret };
            let proof = pairing.proof(Side::Extension, [a, b]);
            prop_assert!(pairing.verifies(Side::Extension, [a, b], &proof));
            prop_assert!(!pairing.verifies(Side::Server, [a, b], &proof));
            prop_assert!(!pairing.verifies(Side::Extension, [other, b], &proof));
            for stranger in [Pairing { port, secret: other }, Pairing { port: port ^ 1, secret }] {
                prop_assert!(!stranger.verifies(Side::Extension, [a, b], &proof));
            }
        }
    }
}
