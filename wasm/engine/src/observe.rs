//! Waits for the work that an action began, and reports what came of it.

use crate::clock::{self, Instant};
use crate::context::Context;
use crate::sight;
use crate::tab::{Accepting, Mark, Stage, Tab};
use std::rc::Rc;
use tabwire_protocol::{Behaviour, Code, Millis, Observation, Result};

/// How long requests are waited for. A long poll never ends, and must not hold up the reply.
const REQUESTS: Millis = Millis(1_000);
/// How long a document that already shows something is given to finish parsing.
const PARSING: Millis = Millis(2_000);
/// How long a page has to show the result of input before it is called busy.
const ANSWER: Millis = Millis(4_000);

/// Begun before an action, and finished after it.
pub struct Watch<'a> {
    cx: &'a Context,
    tab: Rc<Tab>,
    mark: Mark,
    _accepting: Accepting,
}

impl<'a> Watch<'a> {
    pub fn begin(cx: &'a Context, tab: &Rc<Tab>) -> Self {
        let mark = tab.state().loading.mark();
        let _accepting = tab.accept_dialogs(cx.options.accept_dialog);
        Self { cx, tab: tab.clone(), mark, _accepting }
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// The action has happened, so nothing that goes wrong from here on makes it a failure.
    pub async fn finish(self, done: impl Into<String>) -> Observation {
        let mut observation = Observation { done: done.into(), ..Observation::default() };
        let seen = if self.cx.options.no_observe {
            self.tab.check_usable()
        } else {
            self.look(&mut observation).await
        };
        match seen {
            Ok(()) => {}
            Err(error) if error.code == Code::DialogOpen => {
                observation.events.push(format!("{error}. {}", error.hint));
            }
            Err(error) => observation.events.push(error.message),
        }
        observation.events.splice(0..0, self.cx.session.take_news());
        observation
    }

    async fn look(&self, observation: &mut Observation) -> Result<()> {
        let patience = self.cx.options.timeout.unwrap_or(Behaviour::NAVIGATE.patience);
        let give_up = Instant::after(patience);
        self.cx.allow(Millis(patience.0 + REQUESTS.0 + 4 * ANSWER.0));
        loop {
            let seen = async {
                let busy = self.settle(give_up).await?;
                if self.tab.state().loading.is_leaving_since(self.mark) {
                    // Chrome holds every call to the page until the next one arrives.
                    return Ok((busy, String::new()));
                }
                let view = clock::within(Millis(3 * ANSWER.0), sight::changes(self.cx)).await;
                Ok(view
                    .transpose()?
                    .map_or((Some(BUSY.to_owned()), String::new()), |view| (busy, view)))
            };
            match seen.await as Result<_> {
                Ok((busy, view)) => {
                    observation.events.extend(self.page_trouble().into_iter().chain(busy));
                    observation.view = view;
                    return Ok(());
                }
                Err(error) if error.code == Code::PageChanged && !give_up.has_passed() => {
                    clock::sleep(Millis(5)).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Waits for navigations, requests and the next frame. Says what it gave up on, if anything.
    async fn settle(&self, give_up: Instant) -> Result<Option<String>> {
        let mut requests_until = None;
        loop {
            if let Some(waiting) = self.arrive(give_up).await? {
                return Ok(Some(waiting));
            }
            let before_frame = self.tab.state().loading.mark();
            if !self.next_frame().await? {
                return Ok(Some(BUSY.to_owned()));
            }
            let unfinished = |state: &crate::tab::State| {
                state.loading.unfinished_since(self.mark).collect::<Vec<_>>()
            };
            let (waiting, is_leaving, has_moved_on) = {
                let state = self.tab.state();
                let has_moved_on = state.loading.has_requested_since(before_frame)
                    || state.loading.has_new_document_since(before_frame);
                (unfinished(&state), state.loading.is_leaving_since(self.mark), has_moved_on)
            };
            if is_leaving {
                requests_until = None;
                continue;
            }
            if waiting.is_empty() && !has_moved_on {
                return Ok(None);
            }
            let until = *requests_until.get_or_insert_with(|| Instant::after(REQUESTS));
            if until.has_passed() {
                return Ok(waiting.first().map(|url| match waiting.len() {
                    1 => format!("still loading: {url}"),
                    count => format!("still loading: {url} and {} more", count - 1),
                }));
            }
            let quiet = self.tab.until(|state| {
                let loading = &state.loading;
                let done = loading.unfinished_since(self.mark).next().is_none();
                (done || loading.is_leaving_since(self.mark)).then_some(())
            });
            clock::within(until.remaining(), quiet).await.transpose()?;
        }
    }

    /// Whether the page drew a frame, or left, in good time.
    async fn next_frame(&self) -> Result<bool> {
        let frame = self.tab.main_frame();
        let leaving =
            self.tab.until(|state| state.loading.is_leaving_since(self.mark).then_some(()));
        let drawn = clock::race(frame.probe::<()>("nextFrame", ()), leaving);
        Ok(clock::within(ANSWER, drawn).await.transpose()?.is_some())
    }

    /// Waits until a navigation that the action began has brought a usable page. Says what it is
    /// still waiting for, if it gave up.
    pub async fn arrive(&self, give_up: Instant) -> Result<Option<String>> {
        loop {
            let committed =
                self.tab.until(|s| (!s.loading.is_leaving_since(self.mark)).then_some(()));
            if clock::within(give_up.remaining(), committed).await.transpose()?.is_none() {
                let url = self.tab.state().loading.destination().unwrap_or_default();
                return Ok(Some(format!("still waiting for {url} to answer")));
            }
            let parsed = self.tab.until(|state| {
                let loading = &state.loading;
                let is_new = loading.has_new_document_since(self.mark);
                let is_parsed = !is_new || loading.stage >= Stage::Parsed;
                (is_parsed || loading.is_leaving_since(self.mark)).then_some(())
            });
            let patience = PARSING.min(give_up.remaining());
            let is_parsed = clock::within(patience, parsed).await.transpose()?.is_some();
            if self.tab.state().loading.is_leaving_since(self.mark) {
                continue;
            }
            if is_parsed {
                return Ok(None);
            }
            // A script that never arrives stops the parser, perhaps after all that matters.
            let frame = self.tab.main_frame();
            let shown = clock::within(patience, frame.probe::<bool>("showsContent", ())).await;
            if matches!(shown, Some(Ok(true))) || give_up.has_passed() {
                return Ok(Some("still loading: the document has not all arrived".to_owned()));
            }
        }
    }

    /// What went wrong with the document that the action led to.
    pub fn page_trouble(&self) -> Option<String> {
        let loading = &self.tab.state().loading;
        if !loading.has_new_document_since(self.mark) {
            return None;
        }
        let status = loading.status.filter(|status| *status >= 400);
        let status = status.map(|status| format!("the server answered HTTP {status}"));
        status.or_else(|| Some(format!("the page did not load: {}", loading.failure.as_ref()?)))
    }
}

const BUSY: &str = "the page is busy; run `tabwire snapshot` when it is free";
