//! Pure decisions about DevTools messages.

pub mod raw;
