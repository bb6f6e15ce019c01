//! Waits for the work that an action began, and reports what came of it.

use crate::actions::Setting;
use crate::clock::{self, Instant};
use crate::context::Context;
use crate::failure::page_changed;
use crate::files;
use crate::frame::{Element, Frame};
use crate::sight;
use crate::tab::{Accepting, Mark, Stage, Tab};
use serde::Deserialize;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabwire_model::NO_CHANGE;
use tabwire_protocol::{Behaviour, Code, Error, Millis, Observation, Result};

/// How long requests are waited for. A long poll never ends, and must not hold up the reply.
const REQUESTS: Millis = Millis(1_000);
/// How long a document that already shows something is given to finish parsing.
const PARSING: Millis = Millis(2_000);
/// How long a blank page that keeps loading scripts and data is given to draw something.
const STARTING: Millis = Millis(8_000);
/// How long a page has to show the result of input before it is called busy.
const ANSWER: Millis = Millis(4_000);
/// How long the largest page may take to read.
const READING: Millis = Millis(15_000);
/// How long a timer that the input set is given to show its result. Debounces run to 500 ms.
const TIMERS: Millis = Millis(550);
/// An entrance that takes longer than this is not waited for.
const ANIMATION: Millis = Millis(400);

/// Begun before an action, and finished after it.
pub struct Watch<'a> {
    cx: &'a Context,
    tab: Rc<Tab>,
    mark: Mark,
    /// The frame whose probe is watching what the input sets going.
    frame: RefCell<Option<Frame>>,
    late_answer: Cell<bool>,
    /// What the probe last saw there.
    drawn: Cell<Drawn>,
    /// When the timers that the input set will have had their time.
    timers_until: Cell<Option<Instant>>,
    /// The values that the action has set and read back.
    pub settings: RefCell<Vec<Setting>>,
    downloads_before: u32,
    _accepting: Accepting,
    _hold: Option<files::Hold>,
}

/// What the probe saw by the frame after the input.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Drawn {
    began_timer: bool,
    changed: bool,
    /// How many times it has changed, clocks aside.
    changes: u32,
    animates_for: Millis,
}

impl<'a> Watch<'a> {
    pub fn begin(cx: &'a Context, tab: &Rc<Tab>) -> Self {
        let mark = tab.state().loading.mark();
        let _accepting = tab.accept_dialogs(cx.options.accept_dialog);
        tab.update(|state| state.windows_expected = 0);
        let (frame, late_answer, drawn, timers_until, settings) = Default::default();
        let downloads_before = cx.session.downloads.begun();
        let _hold = cx.behaviour.changes.then(|| files::Hold::new(tab));
        Self {
            cx,
            tab: tab.clone(),
            mark,
            frame,
            late_answer,
            drawn,
            timers_until,
            settings,
            downloads_before,
            _accepting,
            _hold,
        }
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Has the probe watch `frame` from now on. To be awaited just before input is sent there.
    pub async fn look_at(&self, frame: &Frame, element: Option<&Element>) -> Result<()> {
        crate::grants::require(self.cx, frame, self.cx.behaviour.needs).await?;
        self.frame.replace(Some(frame.clone()));
        files::watch_prompts(frame);
        if frame.parent().is_some() {
            self.tab.main_frame().probe::<()>("takesInput", ()).await?;
        }
        match element {
            Some(element) => element.probe("beginWatching", ()).await,
            None => frame.probe("beginWatching", ()).await,
        }
    }

    pub fn has_set(&self, setting: Setting) {
        self.settings.borrow_mut().push(setting);
    }

    /// Typing and hovering are often answered twice: at once, and again after a pause.
    pub fn expect_a_late_answer(&self) {
        self.late_answer.set(true);
    }

    /// Gives up on `call` if the tab begins to leave the page, since Chrome then holds every call
    /// until the next page has come.
    pub async fn unless_leaving<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        let leaving = async {
            self.tab.until(|state| state.loading.is_leaving_since(self.mark).then_some(())).await?;
            Err(page_changed())
        };
        clock::race(call, leaving).await
    }

    /// The action has happened, so nothing that goes wrong from here on makes it a failure.
    pub async fn finish(self, done: impl Into<String>) -> Observation {
        let mut observation = Observation { done: done.into(), ..Observation::default() };
        let mut seen = self.cx.only_reading(Box::pin(self.look(&mut observation))).await;
        let opener = self.tab.state().opener.filter(|id| self.cx.session.current() == Some(*id));
        if let (Err(Error { code: Code::TabGone, .. }), Some(opener)) = (&seen, opener)
            && let Ok(opener) = self.cx.session.choose_tab(Some(opener))
        {
            self.cx.work_in(&opener);
            let watch = Watch::begin(self.cx, &opener);
            seen = self.cx.only_reading(Box::pin(watch.look(&mut observation))).await;
        }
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
        if self.cx.options.no_observe {
            return self.tab.check_usable();
        }
        let patience = self.cx.options.timeout.unwrap_or(Behaviour::NAVIGATE.patience);
        let give_up = Instant::after(patience);
        self.cx.allow(Millis(patience.0 + 2 * (REQUESTS.0 + ANSWER.0) + READING.0));
        loop {
            let seen: Result<_> = async {
                let busy = clock::race(self.settle(give_up), files::holds_up_page(&self.tab));
                let download =
                    files::let_downloads_arrive(self.cx, &self.tab, self.downloads_before);
                let busy = match busy.await? {
                    None => download.await,
                    busy => busy,
                };
                if busy.as_deref() == Some(BUSY)
                    || self.tab.state().loading.is_leaving_since(self.mark)
                {
                    return Ok((busy, String::new()));
                }
                let mut view =
                    clock::within(READING, self.unless_leaving(sight::changes(self.cx))).await;
                if matches!(&view, Some(Ok(view)) if self.is_blank_and_loading(view)) {
                    let until = Instant::after(STARTING).min(give_up);
                    self.cx.allow(Millis(self.cx.remaining().0 + STARTING.0));
                    if !self.unless_leaving(self.draws_something(until)).await? {
                        return Ok((Some(BLANK.to_owned()), view.transpose()?.unwrap_or_default()));
                    }
                    sight::forget_last_look(self.cx, &self.tab);
                    view =
                        clock::within(READING, self.unless_leaving(sight::changes(self.cx))).await;
                }
                Ok(view
                    .transpose()?
                    .map_or((Some(BUSY.to_owned()), String::new()), |view| (busy, view)))
            }
            .await;
            match seen {
                // What changed at once was only a highlight, as on a menu that opens after a delay.
                Ok((None, view)) if view == NO_CHANGE && self.may_answer_late() => {
                    self.wait_for_timers().await;
                }
                Ok((busy, view)) => {
                    observation.events.extend(self.page_trouble().into_iter().chain(busy));
                    observation.view = view;
                    return Ok(());
                }
                Err(error) if error.code == Code::PageChanged && !give_up.has_passed() => {
                    self.frame.take();
                    clock::sleep(Millis(1)).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Whether a new page has nothing but its heading line to show, though it has asked for more.
    fn is_blank_and_loading(&self, view: &str) -> bool {
        let loading = &self.tab.state().loading;
        loading.has_new_document_since(self.mark)
            && loading.has_requested_since(self.mark)
            && !view.contains('\n')
    }

    /// Waits for an app that starts blank, for as long as it is seen to work.
    async fn draws_something(&self, give_up: Instant) -> Result<bool> {
        let mut quiet_at = Instant::after(REQUESTS);
        while !give_up.min(quiet_at).has_passed() {
            let (before, slow) = (self.tab.state().loading.mark(), Instant::after(Millis(250)));
            clock::sleep(Millis(50)).await;
            if Box::pin(sight::has_changed(self.cx, None)).await? {
                return Ok(true);
            }
            let loading = &self.tab.state().loading;
            // A page that is slow to answer is running the scripts that it has loaded.
            if slow.has_passed()
                || loading.has_requested_since(before)
                || loading.unfinished_since(self.mark).count() > 0
            {
                quiet_at = Instant::after(REQUESTS);
            }
        }
        Ok(false)
    }

    /// Waits for navigations, requests and the next frame. Says what it gave up on, if anything.
    async fn settle(&self, give_up: Instant) -> Result<Option<String>> {
        let mut requests_until = None;
        let mut may_wait_for_animation = true;
        loop {
            if let Some(waiting) = self.arrive(give_up).await? {
                return Ok(Some(waiting));
            }
            let before_frame = self.tab.state().loading.mark();
            let watched = self.frame.borrow().clone();
            let frame = watched.clone().unwrap_or_else(|| self.tab.main_frame());
            let drawn = self.unless_leaving(frame.probe::<Drawn>("nextFrame", ()));
            let Some(drawn) = clock::within(ANSWER, drawn).await.transpose()? else {
                return Ok(Some(BUSY.to_owned()));
            };
            // With no input of this command's, the probe is telling of an earlier one's.
            let drawn = if watched.is_some() { drawn } else { Drawn::default() };
            self.drawn.set(drawn);
            self.admit_windows().await?;
            let waiting: Vec<_> = self.tab.state().loading.unfinished_since(self.mark).collect();
            if !waiting.is_empty() || self.tab.state().loading.has_requested_since(before_frame) {
                let until = *requests_until.get_or_insert_with(|| Instant::after(REQUESTS));
                if until.has_passed() {
                    return Ok(waiting.first().map(|url| match waiting.len() {
                        1 => format!("still loading: {url}"),
                        count => format!("still loading: {url} and {} more", count - 1),
                    }));
                }
                let quiet = self.tab.until(|s| {
                    s.loading.unfinished_since(self.mark).next().is_none().then_some(())
                });
                clock::within(until.remaining(), self.unless_leaving(quiet)).await.transpose()?;
            } else if drawn.began_timer
                && self.timers_until.get().is_none()
                && (self.late_answer.get() || !drawn.changed)
            {
                self.wait_for_timers().await;
            } else if may_wait_for_animation
                && (Millis(1)..=ANIMATION).contains(&drawn.animates_for)
            {
                may_wait_for_animation = false;
                clock::sleep(drawn.animates_for).await;
            } else {
                return Ok(None);
            }
        }
    }

    fn may_answer_late(&self) -> bool {
        self.drawn.get().began_timer && !self.timers_until.get().is_some_and(Instant::has_passed)
    }

    /// Waits for the page's next change or request, while the input's timers may yet bring one.
    async fn wait_for_timers(&self) {
        let until = self.timers_until.get().unwrap_or_else(|| Instant::after(TIMERS));
        self.timers_until.set(Some(until));
        let Some(frame) = self.frame.borrow().clone() else { return };
        let now = self.tab.state().loading.mark();
        let requested = self.tab.until(|s| s.loading.has_requested_since(now).then_some(()));
        let changed =
            frame.probe::<()>("nextChange", (self.drawn.get().changes, until.remaining()));
        // Whatever ends the wait, the next look finds it.
        clock::within(ANSWER, self.unless_leaving(clock::race(changed, requested))).await;
    }

    /// Gives the tabs that the page has opened a moment to join the session. A blocked one never does.
    async fn admit_windows(&self) -> Result<()> {
        let admitted = self.tab.until(|state| (state.windows_expected == 0).then_some(()));
        if clock::within(REQUESTS, admitted).await.transpose()?.is_none() {
            self.tab.update(|state| state.windows_expected = 0);
        }
        Ok(())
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
const BLANK: &str = "the page shows nothing yet: `tabwire wait --change` waits for it";
