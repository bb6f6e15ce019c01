//! The Network domain's events, each read once: for what the tab is loading, and for the logs.

use super::{FrameId, State, Tab};
use crate::frame::Frame;
use crate::{debugging, grants};
use std::rc::Rc;
use tabwire_devtools::traffic::{Progress, Sent, Step};

impl Tab {
    pub(super) fn on_request_sent(self: &Rc<Self>, target: &Option<String>, sent: Sent) {
        let frame = Frame { tab: self.clone(), id: FrameId(sent.frame_id.clone()) };
        let (id, url) = (sent.request_id.clone(), &sent.request.url);
        if sent.kind == "Document" && frame.id == self.main_frame().id {
            self.update(|State { loading, .. }| {
                (loading.page_request, loading.is_posting) = (id, sent.request.method == "POST");
            });
        } else if is_waited_for(&sent) && grants::may_see_request(&frame, url) {
            self.update(|state| state.loading.on_request(id, frame.id, url.clone()));
        }
        if !self.crawls() {
            debugging::on_sent(self, target, sent);
        }
    }

    pub(super) fn on_request_step(self: &Rc<Self>, step: Step, event: Progress) {
        if let Some(response) = event.response.as_ref().filter(|_| event.kind == "Fetch") {
            self.on_fetch_answered(&event.request_id, &response.headers);
        }
        if !matches!(step, Step::WireHeaders(_)) {
            self.update(|state| follow(state, step, &event));
        }
        if !self.crawls() {
            debugging::on_progress(self, step, event);
        }
    }
}

/// Pictures, fonts, media and beacons change nothing that an agent reads.
fn is_waited_for(sent: &Sent) -> bool {
    matches!(&*sent.kind, "Document" | "Fetch" | "XHR" | "Script" | "Stylesheet")
        && sent.request.url.starts_with("http")
        && !sent.is_for_worker()
}

fn follow(State { frames, loading, .. }: &mut State, step: Step, event: &Progress) {
    let Progress { request_id, kind, frame_id, error_text, canceled, .. } = event;
    if step == Step::Failed
        && !canceled
        && let Some(frame) = frames.loaded_by(request_id)
    {
        frame.failure = Some(error_text.clone());
    }
    match (step, &event.response) {
        (_, Some(response)) if kind == "Document" && *frame_id == frames.main.0 => {
            loading.status = Some(response.status);
        }
        (_, Some(response)) if response.mime_type != "text/event-stream" => {}
        (Step::Data, _) => loading.on_data(request_id, event.data_length as u64),
        (Step::Failed, _) if *request_id == loading.page_request && *canceled => {
            loading.on_stayed()
        }
        (Step::Failed, _) if *request_id == loading.page_request => {
            loading.failure = Some(error_text.clone());
        }
        _ => loading.on_request_ended(request_id),
    }
}
