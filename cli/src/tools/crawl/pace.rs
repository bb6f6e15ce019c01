//! When the next request may leave.

use jiff::Timestamp;
use std::time::{Duration, Instant};
use tabwire_protocol::Millis;
use tabwire_protocol::commands::crawling::VisitId;

/// The gap is counted from when a request really left, since to open a tab can take longer than it.
pub struct Pace {
    ready_at: Instant,
    /// The visit whose request has yet to leave, and the gap that is to follow.
    leaving: Option<(VisitId, Duration)>,
}

impl Pace {
    pub fn new() -> Self {
        Self { ready_at: Instant::now(), leaving: None }
    }

    /// `None` until the last request has left.
    pub fn wait(&self) -> Option<Duration> {
        self.leaving.is_none().then(|| self.ready_at.saturating_duration_since(Instant::now()))
    }

    pub fn on_ordered(&mut self, visit: VisitId, gap: Duration) {
        self.leaving = (!gap.is_zero()).then_some((visit, gap));
    }

    /// Any news of a visit means that its request has left, or never will.
    pub fn on_news(&mut self, visit: VisitId) {
        if let Some((_, gap)) = self.leaving.take_if(|(leaving, _)| *leaving == visit) {
            self.hold(gap);
        }
    }

    pub fn hold(&mut self, span: Duration) {
        self.ready_at = self.ready_at.max(Instant::now() + span.min(Millis::MAX.into()));
    }
}

/// How long an answer asks to be left alone, if it does. `tries` counts from one.
pub fn back_off(status: u16, retry_after: &str, tries: u32, now: Timestamp) -> Option<Duration> {
    let retry_after = retry_after.trim();
    let seconds = retry_after.parse().ok().and_then(|span| Duration::try_from_secs_f64(span).ok());
    let date = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(retry_after).ok();
    let stated =
        seconds.or_else(|| Some(date()?.duration_since(now).try_into().unwrap_or_default()));
    let span = match status {
        429 => stated.unwrap_or(Duration::from_secs(1 << tries.min(6))),
        400.. => stated?,
        _ => return None,
    };
    Some(span.min(Millis::MAX.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-10-21T07:28:00Z".parse().unwrap();
        let seconds = |status, header| back_off(status, header, 2, now).map(|span| span.as_secs());
        assert_eq!(seconds(503, " 7 "), Some(7));
        assert_eq!(seconds(429, "Wed, 21 Oct 2026 07:28:30 GMT"), Some(30));
        assert_eq!(seconds(429, "Wed, 21 Oct 2026 07:00:00 GMT"), Some(0));
        assert_eq!(seconds(429, "99999999999999"), Some(7 * 24 * 3600));
        assert_eq!(seconds(429, "-1"), Some(4));
        assert_eq!((seconds(503, ""), seconds(200, "7")), (None, None));
    }

    #[test]
    fn a_gap_begins_when_its_request_leaves() {
        let mut pace = Pace::new();
        pace.on_ordered(1, Duration::ZERO);
        assert_eq!(pace.wait(), Some(Duration::ZERO));
        pace.on_ordered(2, Duration::from_secs(600));
        pace.on_news(1);
        assert_eq!(pace.wait(), None);
        pace.on_news(2);
        assert!(pace.wait().unwrap() > Duration::from_secs(500));
    }
}
