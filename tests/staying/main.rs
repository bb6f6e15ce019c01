//! A link that stays up: crashes and restarts, sessions side by side, `doctor` and the bridge.

mod crashes;
