//! Durations as people type them.

use crate::{Code, Error};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr, time::Duration};

/// A span of milliseconds. A bare number is milliseconds; `ms`, `s`, `m` and `h` are units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Millis(pub u32);

impl Millis {
    /// A week: well under the 24.8 days at which a browser's timer overflows and fires at once.
    pub const MAX: Self = Self(7 * 24 * 3_600_000);
}

impl FromStr for Millis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let units = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("", 1.0)];
        let lower = text.trim().to_ascii_lowercase();
        units
            .iter()
            .find_map(|(unit, scale)| {
                Some(lower.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * scale)
            })
            .filter(|millis| (0.0..=f64::from(Self::MAX.0)).contains(millis))
            .map(|millis| Self(millis.round() as u32))
            .ok_or_else(|| {
                Error::new(
                    Code::Usage,
                    format!("{text:?} is not a duration of up to a week"),
                    "Give milliseconds (500), or a unit (5s, 2m, 1h).",
                )
            })
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            millis @ 3_600_000.. if millis % 3_600_000 == 0 => write!(f, "{}h", millis / 3_600_000),
            millis @ 120_000.. if millis % 60_000 == 0 => write!(f, "{}m", millis / 60_000),
            millis if millis >= 1000 && millis % 1000 == 0 => write!(f, "{}s", millis / 1000),
            millis => write!(f, "{millis}ms"),
        }
    }
}

impl From<Millis> for Duration {
    fn from(millis: Millis) -> Self {
        Self::from_millis(millis.0.into())
    }
}
