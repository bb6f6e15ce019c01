//! What the host and the extension say to each other. The host routes clients' messages as opaque
//! text, so its part of the protocol stays the same when commands change.

use crate::Millis;
use serde::{Deserialize, Serialize};

/// The name under which browsers find the host.
pub const HOST_NAME: &str = "dev.tabwire.host";

/// The most text in one [`Envelope::Part`]. JSON can spend six bytes on one, and Chrome closes the
/// port on a message over 1 MiB from the host.
pub const PART_BYTES: usize = 160 * 1024;

/// The largest whole message, either way: room for a 100 MB file as base64, and half as much again.
pub const MESSAGE_BYTES: usize = 200 * 1024 * 1024;

/// Chrome stops a worker whose WebSocket has been quiet for 30 s.
pub const BEAT: Millis = Millis(15_000);

/// A tunnel can die without closing. Either end gives up on the other after this much quiet.
pub const SILENCE: Millis = Millis(50_000);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Envelope {
    /// The extension's first message, sent again when anything in it changes.
    Hello(Hello),
    /// A piece of one message from or to a client, and how many bytes of it are still to come.
    Part { client: u32, text: String, left: usize },
    /// The client hung up, so its commands are cancelled.
    Gone { client: u32 },
    /// Over a WebSocket, the host sends this every [`BEAT`] and the extension sends it back.
    Beat,
    /// The engine crashed, so no command that is under way will be answered.
    Crashed { cause: String },
}

/// Who the extension is. Nothing else tells the host which profile started it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub version: String,
    /// Random lower-case hex, made once for each installation of the extension.
    pub profile: String,
    /// What `--browser` calls this profile.
    pub name: String,
}

/// The host's first frame to each client.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Greeting {
    /// The host's own protocol and release.
    pub protocol: u32,
    pub version: String,
    pub extension: Hello,
}

/// The id of a reply in which the host itself refuses a message that it could not carry.
pub const UNCARRIED: u32 = 0;

/// Cuts a client's message into envelopes that Chrome will carry.
pub fn parts(client: u32, message: &str) -> impl Iterator<Item = Envelope> {
    let mut rest = Some(message);
    std::iter::from_fn(move || {
        let (text, after) = rest?.split_at(rest?.floor_char_boundary(PART_BYTES));
        rest = (!after.is_empty()).then_some(after);
        Some(Envelope::Part { client, text: text.to_owned(), left: after.len() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded() })]

        #[test]
        fn parts_fit_chrome_and_join_up(unit in "[a\\x01\"é🙂]{0,3}", times in 0..2 * PART_BYTES) {
            let message = unit.repeat(times);
            let parts: Vec<_> = parts(7, &message).collect();
            let mut joined = String::new();
            for part in &parts {
                prop_assert!(serde_json::to_string(part).unwrap().len() <= 1 << 20);
                let Envelope::Part { client: 7, text, left } = part else { panic!("{part:?}") };
                joined += text;
                prop_assert_eq!(joined.len() + left, message.len());
            }
            prop_assert!(joined == message && !parts.is_empty());
        }
    }
}
