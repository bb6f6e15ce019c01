//! Keeps a tab's frames for `record`.

use super::{has_hidden_frames, refuse_hidden_frames};
use crate::clock::Instant;
use crate::context::Context;
use crate::tab::{Hold, Tab};
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::{Ignored, Payload};
use tabwire_protocol::commands::audits::{Film, Footage, Still};
use tabwire_protocol::{Code, Error, Handler, Millis, Result};

const MOST_BYTES: usize = 150 << 20;

pub struct Recording {
    footage: Footage,
    began: Instant,
    bytes: usize,
    _hold: Hold,
}

impl Tab {
    /// Starts the screencast that a recording needs. False if there is none.
    pub fn keep_filming(&self) -> bool {
        let is_filming = self.debugging.borrow().film.is_some();
        if is_filming {
            let cast = json!({ "format": "jpeg", "quality": 70, "maxWidth": 1600, "maxHeight": 1600, "everyNthFrame": 1 });
            self.tell(None, "Page.startScreencast", &cast);
        }
        is_filming
    }

    fn restart_screencast(&self) {
        self.tell(None, "Page.stopScreencast", &json!({}));
        self.keep_painting();
    }
}

pub fn on_frame(tab: &Rc<Tab>, params: &Payload) -> tabwire_chrome::Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Cast {
        data: String,
        session_id: i32,
    }
    if tab.debugging.borrow().film.is_none() {
        return Ok(());
    }
    let Cast { data, session_id } = params.parse()?;
    tab.tell(None, "Page.screencastFrameAck", &json!({ "sessionId": session_id }));
    let may_see = !has_hidden_frames(tab);
    if let Some(film) =
        tab.debugging.borrow_mut().film.as_mut().filter(|film| may_see && film.bytes < MOST_BYTES)
    {
        let (at, Footage { stills, fps, .. }) = (film.began.elapsed().0, &mut film.footage);
        // Of the frames within one of the video's, the last is kept.
        let slot = |at: u32| u64::from(at) * u64::from(*fps) / 1_000;
        let replaced = stills.pop_if(|last| slot(last.at) == slot(at));
        film.bytes = film.bytes + data.len() - replaced.map_or(0, |still| still.base64.len());
        stills.push(Still { at, base64: data });
    }
    tab.update(|_| ());
    Ok(())
}

impl Handler<Film> for Context {
    async fn handle(&self, command: Film) -> Result<Footage> {
        let filmed =
            self.session.tabs().into_iter().find(|tab| tab.debugging.borrow().film.is_some());
        match (command, filmed) {
            (Film::Start { path, fps }, None) => {
                let tab = self.tab().await?;
                refuse_hidden_frames(&tab)?;
                // The small screencast's last frame must not become the video's first.
                tab.send::<Ignored>("Page.stopScreencast", json!({})).await?;
                let footage = Footage { path, fps, ..Footage::default() };
                tab.debugging.borrow_mut().film =
                    Some(Recording { footage, began: Instant::now(), bytes: 0, _hold: tab.hold() });
                tab.keep_filming();
                let first =
                    tab.until(|_| (tab.debugging.borrow().film.as_ref()?.bytes > 0).then_some(()));
                crate::clock::within(Millis(5_000), first).await;
                Ok(Footage::default())
            }
            (Film::Start { .. }, Some(_)) => Err(Error::new(
                Code::Usage,
                "a video is already being recorded",
                "End it with `tabwire record stop`.",
            )),
            (Film::Stop, filmed) => {
                let film = filmed.as_ref().and_then(|tab| tab.debugging.borrow_mut().film.take());
                filmed.inspect(|tab| tab.restart_screencast());
                let Recording { footage, began, bytes, .. } = film.ok_or_else(|| {
                    let hint = "Begin one with `tabwire record start PATH`. It ends with its tab.";
                    Error::new(Code::NotFound, "no video is being recorded", hint)
                })?;
                if bytes >= MOST_BYTES {
                    self.note("the recording was full, so the picture stands still at its end; lower --fps");
                }
                Ok(Footage { millis: began.elapsed().0, ..footage })
            }
        }
    }
}
