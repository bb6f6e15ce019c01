//! Time. Deadlines are kept here in the worker, since a background page's timers may be slowed.

use futures_util::future::{FutureExt, select};
use tabwire_protocol::Millis;

/// Milliseconds since 1970.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(pub u64);

impl Instant {
    pub fn now() -> Self {
        Self(js_sys::Date::now() as u64)
    }

    pub fn after(span: Millis) -> Self {
        Self(Self::now().0 + u64::from(span.0))
    }

    /// Zero once it has passed.
    pub fn remaining(self) -> Millis {
        Millis(self.0.saturating_sub(Self::now().0).min(Millis::MAX.0.into()) as u32)
    }

    /// Zero until it has passed.
    pub fn elapsed(self) -> Millis {
        Millis(Self::now().0.saturating_sub(self.0).min(Millis::MAX.0.into()) as u32)
    }

    pub fn has_passed(self) -> bool {
        self <= Self::now()
    }
}

pub async fn sleep(span: Millis) {
    gloo_timers::future::TimeoutFuture::new(span.0).await;
}

/// The result of whichever finishes first. The other is dropped.
pub fn race<T>(
    first: impl Future<Output = T>,
    second: impl Future<Output = T>,
) -> impl Future<Output = T> {
    // Unboxed, each level of nesting would double the future's size, and overflow the stack.
    select(Box::pin(first), Box::pin(second)).map(|either| either.factor_first().0)
}

/// `None` if `work` takes longer than `span`.
pub fn within<T>(span: Millis, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    race(work.map(Some), sleep(span).map(|()| None))
}
