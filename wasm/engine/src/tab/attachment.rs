//! Attaching the debugger, and making a background tab behave like one in front.

use super::frame_tree::FrameTreeAnswer;
use super::{Health, Tab};
use crate::clock::{self, Instant};
use crate::failure::page_changed;
use crate::user::{halt, presence::BINDING};
use crate::world::MADE_WORLD;
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_chrome::{Ignored, debugger, tabs};
use tabwire_protocol::{Code, Millis, Result};

/// An injection answers only when every frame has, and any of them may be stuck.
const INJECTION: Millis = Millis(1_000);

/// How long a frame that is stuck can hold up an attachment.
const FRAMES: Millis = Millis(2_000);

/// What every target needs, the tab's own and each out-of-process frame's.
fn target_setup() -> Vec<(&'static str, Value)> {
    vec![
        // Reports a crash that came before the attachment.
        ("Inspector.enable", json!({})),
        ("Page.enable", json!({})),
        ("Page.setLifecycleEventsEnabled", json!({ "enabled": true })),
        ("Runtime.enable", json!({})),
        ("Network.enable", json!({ "maxTotalBufferSize": 20 << 20, "maxPostDataSize": 64 << 10 })),
        // Our worlds go by the extension's name, or by the name that we made them with.
        ("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": "tabwire" })),
        ("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": MADE_WORLD })),
        // A new frame waits until it is set up, so that its first requests are seen.
        (
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true }),
        ),
    ]
}

/// Without it, a background tab acknowledges clicks and drops them.
fn focus_emulation() -> (&'static str, Value) {
    ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }))
}

impl Tab {
    /// Attaches the debugger, unless it is attached.
    pub async fn attach(self: &Rc<Self>) -> Result<()> {
        self.attach_to_listen().await?;
        self.make_ready_for_input();
        Ok(())
    }

    pub fn make_ready_for_input(&self) {
        if self.update(|state| std::mem::take(&mut state.only_listens)) {
            let (method, params) = focus_emulation();
            self.tell(None, method, &params);
        }
    }

    /// As [`Tab::attach`], but a new pop-up is not yet made ready for input.
    pub async fn attach_to_listen(self: &Rc<Self>) -> Result<()> {
        let _only_one = self.attaching.lock().await;
        halt::check_not_stopped()?;
        if !matches!(self.state().health, Health::Detached | Health::Attaching) {
            return Ok(());
        }
        // Another extension's frame can arrive just as the last one has been dealt with.
        for _ in 0..4 {
            match self.attach_once().await {
                Err(error) if error.code == Code::PageChanged => {}
                outcome => return outcome,
            }
        }
        Err(self.detached("Chrome keeps detaching the debugger"))
    }

    async fn attach_once(self: &Rc<Self>) -> Result<()> {
        // It has no process, so the debugger would attach and never be answered.
        if self.is_discarded().await {
            return Err(self.gone("was discarded by Chrome"));
        }
        let was_hushed = self.get_in().await?;
        // The user may have stopped us, or taken the tab back, in the meantime.
        if halt::check_not_stopped().is_err() || self.state().health == Health::Closed {
            self.let_go().await;
            return halt::check_not_stopped().and(self.check_usable());
        }
        self.on_detached();
        self.update(|state| {
            (state.health, state.attachments) = (Health::Attaching, state.attachments + 1)
        });
        self.on_bar_sliding();
        crate::debugging::on_attached(self);
        let set_up = self.set_up(None);
        self.keep_painting();
        let set_up = self.despite_unseen_dialog(set_up).await;
        // The frames that were already there announce themselves, and the command needs them too.
        if self.state().frames_starting > 0 {
            let started = self.until(|state| (state.frames_starting == 0).then_some(()));
            _ = clock::within(FRAMES, started).await;
        }
        if was_hushed {
            _ = clock::within(INJECTION, tabs::signal(self.chrome_id())).await;
        }
        set_up
            .map_err(|error| if error.code == Code::Detached { page_changed() } else { error })?;
        self.update(|state| {
            if state.health == Health::Attaching {
                state.health = Health::Attached;
            }
        });
        Ok(())
    }

    /// Attaches, clearing the way if it must. True if that left the page's focus events hushed.
    async fn get_in(&self) -> Result<bool> {
        let id = self.chrome_id();
        if debugger::attach(id).await.is_ok() {
            return Ok(false);
        }
        // An earlier worker's attachment may still be there, and would not announce the page's
        // worlds again.
        _ = debugger::detach(id).await;
        let Err(refusal) = debugger::attach(id).await else { return Ok(false) };
        // Chrome keeps the debugger out of a tab while another extension has a frame in it.
        let (began, mut patience) = (Instant::now(), Millis(100));
        while began.elapsed() < patience {
            // Each time, since a menu may have opened after the last one went. Where no script can
            // run, the obstacle is of another kind, and will stay.
            let injected = clock::within(INJECTION, tabs::inject(id, "set-aside.js")).await;
            if !matches!(injected, Some(Err(_))) {
                patience = Millis(2 * INJECTION.0);
            }
            self.page().await?;
            _ = debugger::detach(id).await;
            if debugger::attach(id).await.is_ok() {
                self.announce("set aside another extension's frame (a password manager's menu?), which blocks tabwire");
                return Ok(true);
            }
            // The browser hears of the frame's removal a moment after the page has made it.
            clock::sleep(Millis(20)).await;
        }
        drop(tabs::signal(id));
        Err(self.detached(&refusal.to_string()))
    }

    /// A background tab falls to one frame a second, and its screenshots hang, unless a
    /// screencast is running. This one is as small as Chrome allows.
    pub fn keep_painting(&self) {
        if self.keep_filming() {
            return;
        }
        let tiny = json!({ "maxWidth": 16, "maxHeight": 16, "quality": 1, "everyNthFrame": 1000 });
        self.tell(None, "Page.startScreencast", &tiny);
    }

    /// Sends a target its set-up now, and learns its frames when awaited.
    pub(super) fn set_up(
        self: &Rc<Self>,
        target: Option<String>,
    ) -> impl Future<Output = Result<()>> + use<> {
        let send = |(method, params)| self.send_to::<Ignored>(target.clone(), method, params);
        let mut steps = target_setup();
        steps.extend((target.is_some() || !self.state().only_listens).then(focus_emulation));
        steps.extend(crate::files::target_setup(&self.state()));
        steps.extend(self.state().patterns.enabling());
        let steps: Vec<_> = steps.into_iter().map(send).collect();
        crate::debugging::set_up(self, &target);
        let learning = self.learn_frames(target);
        async move {
            learning.await?;
            try_join_all(steps).await.map(drop)
        }
    }

    /// Asks a target for its frames now, and learns them when awaited.
    pub(super) fn learn_frames(
        self: &Rc<Self>,
        target: Option<String>,
    ) -> impl Future<Output = Result<()>> + use<> {
        let tree = self.send_to::<FrameTreeAnswer>(target, "Page.getFrameTree", json!({}));
        let tab = self.clone();
        async move { tree.await.map(|tree| tab.update(|state| state.frames.learn(tree))) }
    }

    /// Forgets all that came from the attachment.
    pub fn on_detached(&self) {
        self.update(|state| {
            if state.health != Health::Closed {
                state.health = Health::Detached;
            }
            state.frames = Default::default();
            state.loading.forget();
            state.dialogs.on_closed();
        });
    }
}
