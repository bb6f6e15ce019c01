//! `witness`: a hand-over during which the probe reports what the user does.

use super::transcript::{Report, Transcript};
use crate::clock;
use crate::context::Context;
use crate::frame::Frame;
use crate::grants;
use crate::link::Client;
use crate::tab::{FrameId, Health, State, Tab};
use crate::user::halt;
use futures_util::future::join_all;
use serde::Deserialize;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use tabwire_chrome::Payload;
use tabwire_model::{DocumentId, ElementId, Embedded, Tree};
use tabwire_protocol::commands::flows::Witness;
use tabwire_protocol::commands::user::Handoff;
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::{EngineMessage, Handler, Level, Millis, Result};

const TASK: &str =
    "What you do in this tab is being recorded, without your passwords. Press Done to stop.";
/// How often each frame is told to go on listening. It stops by itself when it is not.
const RENEWAL: Millis = Millis(500);

thread_local!(static RECORDINGS: RefCell<Vec<Recording>> = RefCell::default());

struct Recording {
    tab: Rc<Tab>,
    outlet: (Rc<Client>, u32),
    transcript: Transcript,
    documents: HashMap<DocumentId, Listening>,
    /// Whether the page asked for the navigation that comes next, which a replay will cause too.
    page_is_leaving: bool,
    /// The question of the open dialog, unless it is an alert, which a replay closes by itself.
    question: Option<String>,
}

/// A document whose probe is listening.
struct Listening {
    frame: Frame,
    owner: Option<ElementId>,
    /// Its latest facts, which show the twins that it has for the elements of other frames.
    facts: String,
}

fn with_recording(tab: &Tab, work: impl FnOnce(&mut Recording)) {
    RECORDINGS.with_borrow_mut(|all| {
        let Some(recording) = all.iter_mut().find(|it| std::ptr::eq(&*it.tab, tab)) else { return };
        work(recording);
        for amendment in recording.transcript.take_amendments() {
            recording.send(serde_json::to_string(&amendment).unwrap_or_default());
        }
    });
}

/// While this lives, the tab is recorded.
struct Underway(Rc<Tab>);

impl Drop for Underway {
    fn drop(&mut self) {
        RECORDINGS.with_borrow_mut(|all| all.retain(|it| !Rc::ptr_eq(&it.tab, &self.0)));
        for frame in self.0.main_frame().with_descendants() {
            wasm_bindgen_futures::spawn_local(async move {
                if frame.tab.state().health == Health::Attached {
                    _ = frame.probe::<()>("stopRecording", ()).await;
                }
            });
        }
    }
}

impl Handler<Witness> for Context {
    async fn handle(&self, Witness { until_url, until_text }: Witness) -> Result<String> {
        let tab = self.tab().await?;
        let mut recording = Recording {
            tab: tab.clone(),
            outlet: self.outlet(),
            transcript: Transcript::default(),
            documents: HashMap::new(),
            page_is_leaving: false,
            question: None,
        };
        recording.send(String::new());
        recording.on_arrival(tab.main_frame().url());
        RECORDINGS.with_borrow_mut(|all| all.push(recording));
        let _underway = Underway(tab.clone());
        listen(&tab).await;
        let handoff = Handoff { task: TASK.to_owned(), until_url, until_text };
        let handed_over = async { Ok(Box::pin(self.handle(handoff)).await?.done) };
        clock::race(handed_over, keep_listening(&tab)).await
    }
}

async fn keep_listening(tab: &Rc<Tab>) -> Result<String> {
    loop {
        // A new document has a new world, and should be heard from its first moment.
        let newest = |state: &State| state.frames.worlds.last().map(|it| it.unique_id.clone());
        let known = newest(&tab.state());
        listen(tab).await;
        let has_new_world = tab.until(|state| (newest(state) != known).then_some(()));
        // It fails at once for as long as a dialog is open.
        if let Some(Err(_)) = clock::within(RENEWAL, has_new_world).await {
            clock::sleep(Millis(50)).await;
        }
    }
}

/// Has every frame that may be read listen, or go on listening.
async fn listen(tab: &Rc<Tab>) {
    let mut frames = tab.main_frame().with_descendants();
    if !grants::holds(&frames[0], Level::Read) && !frames[0].url().is_empty() {
        with_recording(tab, Recording::on_forbidden_site);
    }
    frames.retain(|frame| halt::current().is_none() && grants::holds(frame, Level::Read));
    let has_frames = frames.len() > 1;
    let renewals = frames.iter().map(|frame| {
        frame.unless_stuck(async move {
            let (document, owner) = (frame.document().await?, frame.owner().await?.map(|it| it.id));
            with_recording(tab, |it| {
                let new = || Listening { frame: frame.clone(), owner, facts: String::new() };
                it.documents.entry(document).or_insert_with(new);
            });
            let facts = frame.probe_text("recordUser", [has_frames]).await?;
            with_recording(tab, |it| it.learn(document, facts));
            Ok((&frame.id, document))
        })
    });
    let shown: HashMap<_, _> = join_all(renewals).await.into_iter().flatten().collect();
    with_recording(tab, |recording| {
        recording.documents.retain(|document, Listening { frame, .. }| {
            let is_there = tab.state().frames.get(&frame.id).is_some();
            is_there && shown.get(&frame.id).is_none_or(|now| now == document)
        });
    });
}

pub fn on_report(tab: &Tab, json: &str) {
    with_recording(tab, |recording| {
        let Ok(mut report) = serde_json::from_str::<Report>(json) else { return };
        let Some(listening) = recording.documents.get(&report.document) else { return };
        if halt::current().is_some() || !grants::holds(&listening.frame, Level::Read) {
            return;
        }
        let tree = report.facts.take().and_then(|facts| {
            recording.learn(report.document, facts);
            recording.tree_around(report.document)
        });
        recording.transcript.on_report(&report, tree.as_ref());
    });
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct PageEvent {
    frame_id: FrameId,
    url: String,
    disposition: String,
    navigation_type: String,
    #[serde(rename = "type")]
    kind: String,
    message: String,
    result: bool,
    user_input: String,
}

/// Sees DevTools' events, for what the user does outside the page.
pub fn on_event(tab: &Tab, method: &str, params: &Payload) {
    let Some(name) = method.strip_prefix("Page.") else { return };
    with_recording(tab, |recording| {
        let Ok(event) = params.parse::<PageEvent>() else { return };
        let is_main = event.frame_id == tab.state().frames.main;
        let is_heard = halt::current().is_none();
        match name {
            "frameRequestedNavigation" if is_main => {
                recording.page_is_leaving =
                    event.disposition == "currentTab" && event.url.starts_with("http");
            }
            "frameStoppedLoading" if is_main => recording.page_is_leaving = false,
            "frameStartedNavigating" if is_main => {
                let is_the_users = !std::mem::take(&mut recording.page_is_leaving) && is_heard;
                if is_the_users && event.navigation_type.starts_with("reload") {
                    recording.transcript.add(&Phrase::new("reload", []), "");
                } else if is_the_users {
                    recording.on_arrival(event.url);
                }
            }
            "javascriptDialogOpening" if is_heard => {
                let may_read = grants::holds_at(tab, &event.url, Level::Read);
                recording.question = (may_read && event.kind != "alert").then_some(event.message);
            }
            "javascriptDialogClosed" => {
                let Some(question) = recording.question.take() else { return };
                let text = Some(event.user_input).filter(|text| event.result && !text.is_empty());
                let verb = if event.result { "dialog accept" } else { "dialog dismiss" };
                recording.transcript.add(&Phrase::new(verb, text.map(Part::Entered)), &question);
            }
            "windowOpen" => {
                recording
                    .transcript
                    .leave_out("what was done in a new tab", "only one is recorded");
            }
            _ => {}
        }
    });
}

impl Recording {
    fn send(&self, text: String) {
        self.outlet.0.send(&EngineMessage::Output { id: self.outlet.1, text });
    }

    fn on_arrival(&mut self, url: String) {
        if url.starts_with("about:") {
            return;
        }
        if grants::holds_at(&self.tab, &url, Level::Read) {
            self.transcript.add(&Phrase::new("open", [Part::Address(url)]), "");
        } else {
            self.on_forbidden_site();
        }
    }

    fn on_forbidden_site(&mut self) {
        self.transcript.leave_out("what was done on another site", "the session may not read it");
    }

    fn learn(&mut self, document: DocumentId, facts: String) {
        if let Some(listening) = self.documents.get_mut(&document).filter(|_| !facts.is_empty()) {
            listening.facts = facts;
        }
    }

    /// The whole page, or only `document` if its place in the page is not known yet.
    fn tree_around(&self, document: DocumentId) -> Option<Tree> {
        let tree = |document: &DocumentId| {
            Some(Tree::from_facts(*document, &self.documents.get(document)?.facts))
        };
        let mut top = document;
        while let Some(owner) = self.documents.get(&top).and_then(|it| it.owner) {
            top = owner.document;
        }
        let frames = self.documents.iter().filter_map(|(document, listening)| {
            Some(Embedded { owner: listening.owner?, content: Ok(tree(document)?) })
        });
        let page = tree(&top).map(|top| top.with_frames(frames.collect()));
        let has_it = |page: &Tree| {
            page.nodes().any(|it| it.element().is_some_and(|id| id.document == document))
        };
        page.filter(has_it).or_else(|| tree(&document))
    }
}
