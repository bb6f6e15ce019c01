//! The host: routes frames between many clients and one browser profile.
//!
//! It never reads what it carries, and opens no path that a client names. The client's end of the
//! socket is here too, so that both ends agree on addresses and frames.

mod bridge;
mod endpoint;
pub mod frame;
mod native;
pub mod private;
mod router;
mod socket;

pub use bridge::{BRIDGED, Bridge, BridgeEvent};
pub use endpoint::{Endpoint, RESTART_GRACE};
pub use native::run;
pub use router::{Transport, route};
pub use socket::Socket;
