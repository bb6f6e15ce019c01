//! `pdf`, `trace` and `profiler`: what Chrome writes to a stream.

use super::{as_rejected, file, refuse_hidden_frames};
use crate::context::Context;
use crate::failure::OrRefused;
use crate::grants;
use crate::tab::{Hold, Tab};
use serde::Deserialize;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_devtools::mask;
use tabwire_protocol::commands::audits::{Pdf, Profiler, Trace};
use tabwire_protocol::{Code, Error, Handler, Level, Result, text};

const MOST_BYTES: usize = 120 << 20;
const TIMELINE: &[&str] = &[
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "blink.user_timing",
    "loading",
    "v8.execute",
];
/// Chrome refuses an extension the Profiler domain, but a trace can hold the same samples.
const SAMPLES: &[&str] = &["disabled-by-default-v8.cpu_profiler"];

pub struct Recording {
    completion: Option<Completion>,
    is_lost: bool,
    _hold: Hold,
}

impl Recording {
    pub fn lose(&mut self) {
        self.is_lost = true;
    }
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Completion {
    stream: String,
    data_loss_occurred: bool,
}

pub fn on_complete(tab: &Tab, completion: Completion) {
    if let Some(recording) = &mut tab.debugging.borrow_mut().trace {
        recording.completion = Some(completion);
    }
    tab.update(|_| ());
}

async fn read_stream(tab: &Rc<Tab>, stream: &str) -> Result<Vec<u8>> {
    let (mut stream, mut bytes) = (tab.stream(stream.to_owned()), Vec::new());
    while let Some(chunk) = stream.next_chunk().await.or_refused("read what it recorded")? {
        bytes.extend(chunk);
        if bytes.len() > MOST_BYTES {
            let message = format!("it is over {} MB", MOST_BYTES >> 20);
            return Err(Error::new(Code::TooLarge, message, "Record less."));
        }
    }
    Ok(bytes)
}

impl Handler<Pdf> for Context {
    async fn handle(&self, command: Pdf) -> Result<String> {
        #[derive(Deserialize)]
        struct Printed {
            stream: String,
        }
        let tab = self.tab().await?;
        refuse_hidden_frames(&tab)?;
        let options = json!({
            "landscape": command.landscape, "printBackground": true, "preferCSSPageSize": true, "transferMode": "ReturnAsStream",
        });
        let _making = tab.state().files.pdfs.clone();
        let bytes =
            read_stream(&tab, &tab.send::<Printed>("Page.printToPDF", options).await?.stream)
                .await?;
        refuse_hidden_frames(&tab)?;
        self.attach_file(file("page.pdf", "application/pdf", &bytes));
        Ok(text::size(bytes.len()))
    }
}

impl Handler<Trace> for Context {
    async fn handle(&self, command: Trace) -> Result<String> {
        match command {
            Trace::Start { categories } => start(self, categories, TIMELINE).await,
            Trace::Stop { .. } => stop(self, "trace.json").await,
        }
    }
}

impl Handler<Profiler> for Context {
    async fn handle(&self, command: Profiler) -> Result<String> {
        match command {
            Profiler::Start { categories } => {
                start(self, categories, &[TIMELINE, SAMPLES].concat()).await
            }
            Profiler::Stop { .. } => stop(self, "profile.json").await,
        }
    }
}

/// A trace names whatever its processes loaded, and no site can be taken out of it.
fn refuse_hidden_sites() -> Result<()> {
    let message = "a trace could name a site that the user has hidden";
    let refusal =
        || Error::new(Code::Denied, message, "Record it in a managed browser (--launch).");
    if grants::store::has_hidden_sites() { Err(refusal()) } else { Ok(()) }
}

async fn start(cx: &Context, asked: Vec<String>, usual: &[&str]) -> Result<String> {
    let tab = cx.tab().await?;
    refuse_hidden_sites()?;
    if !asked.is_empty() {
        grants::require(cx, &tab.main_frame(), Level::Full).await?;
    }
    let categories = if asked.is_empty() { json!(usual) } else { json!(asked) };
    let config = json!({ "includedCategories": categories, "excludedCategories": ["*"], "traceBufferSizeInKb": 30_000 });
    let started = tab.send::<Ignored>(
        "Tracing.start",
        json!({ "transferMode": "ReturnAsStream", "traceConfig": config }),
    );
    started
        .await
        .map_err(|error| as_rejected(error, "A browser records one trace or profile at a time."))?;
    tab.debugging.borrow_mut().trace =
        Some(Recording { completion: None, is_lost: false, _hold: tab.hold() });
    Ok(format!("recording {}", tab.id))
}

async fn stop(cx: &Context, name: &str) -> Result<String> {
    let traced = cx.session.tabs().into_iter().find(|tab| tab.debugging.borrow().trace.is_some());
    let hint = "Begin one with `tabwire trace start` or `tabwire profiler start`.";
    cx.work_in(
        &traced.ok_or_else(|| Error::new(Code::NotFound, "nothing is being recorded", hint))?,
    );
    let tab = cx.tab().await?;
    if tab.debugging.borrow_mut().trace.take_if(|recording| recording.is_lost).is_some() {
        return Err(Error::new(
            Code::NotFound,
            "the recording was lost when Chrome detached the debugger",
            hint,
        ));
    }
    tab.tell(None, "Tracing.end", &json!({}));
    let completion =
        tab.until(|_| tab.debugging.borrow().trace.as_ref()?.completion.clone()).await?;
    tab.debugging.borrow_mut().trace = None;
    let bytes = read_stream(&tab, &completion.stream).await?;
    refuse_hidden_sites()?;
    if completion.data_loss_occurred {
        cx.note("Chrome's buffer filled, so the end is missing");
    }
    let json = String::from_utf8_lossy(&bytes);
    let json = if cx.options.reveal { json.into_owned() } else { mask::text(&json) };
    cx.attach_file(file(name, "application/json", &json));
    Ok(format!("{}; open it in DevTools' Performance panel", text::size(json.len())))
}
