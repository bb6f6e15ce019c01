//! `upload`. The files are rebuilt inside the page from their bytes, since the browser may have
//! neither the agent's disk nor leave to read one.

use super::chooser;
use crate::actions::{self, NotReady, Stroke, Subject, despite_its_effect};
use crate::clock;
use crate::context::Context;
use crate::frame::Element;
use crate::grants;
use crate::observe::Watch;
use futures_util::future::try_join_all;
use serde::Deserialize;
use std::mem::DropGuard;
use tabwire_protocol::commands::files::Upload;
use tabwire_protocol::{Code, Error, File, Handler, Level, Millis, Observation, Result, text};

/// Of base64, so a multiple of four.
const CHUNK_BYTES: usize = 1 << 20;
/// How many chunks travel at once, so that the worker, the browser and the page all have work.
const CHUNKS_AT_ONCE: usize = 4;
/// How long a page has to open a file chooser after a click.
const OPENING: Millis = Millis(1_000);

#[derive(Deserialize)]
struct InputFacts {
    disabled: bool,
    multiple: bool,
    folder: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Taker {
    Element,
    /// Only the document or the window, where pages also cancel drops that they do not want.
    Page,
    Nobody,
}

impl Handler<Upload> for Context {
    async fn handle(&self, command: Upload) -> Result<Observation> {
        let (files, tab) = (&command.files[..], self.tab().await?);
        if command.answers_chooser() {
            return actions::perform(self, async |watch| {
                let element = chooser::last_input(&tab).await?;
                let input = Subject::called("the file chooser", element);
                fill_input(self, watch, &input, files).await
            })
            .await;
        }
        actions::perform_on(self, &command.target, async |watch, subject| {
            let input = match subject.element.probe("fileInputOf", ()).await? {
                Some(number) => Some(subject.element.sibling(number)),
                None => open_chooser(self, watch, subject).await?,
            };
            match input {
                Some(element) => {
                    fill_input(self, watch, &Subject { element, ..subject.clone() }, files).await
                }
                None => drop_on(self, watch, subject, files).await,
            }
        })
        .await
    }
}

/// Clicks, and gives the input whose chooser that opened.
async fn open_chooser(
    cx: &Context,
    watch: &Watch<'_>,
    subject: &Subject,
) -> Result<Option<Element>> {
    let tab = &subject.element.frame.tab;
    let before = tab.update(|state| {
        state.files.chooser.is_awaited = true;
        state.files.chooser.opened
    });
    let _awaiting =
        DropGuard::new(tab, |tab| tab.update(|state| state.files.chooser.is_awaited = false));
    actions::click(cx, watch, subject, Stroke::PLAIN).await?;
    cx.allow(Millis(OPENING.0 + cx.patience().0));
    let opens = tab.until(|state| (state.files.chooser.opened > before).then_some(()));
    match clock::within(OPENING, opens).await.transpose()? {
        Some(()) => chooser::last_input(tab).await.map(Some),
        None => Ok(None),
    }
}

async fn fill_input(
    cx: &Context,
    watch: &Watch<'_>,
    input: &Subject,
    files: &[File],
) -> Result<String> {
    let Subject { element, name, .. } = input;
    grants::require(cx, &element.frame, Level::Act).await?;
    let facts: InputFacts = element.probe_document("fileInputFacts", [element.id.number]).await?;
    let refusal =
        |what, hint| Err(Error::new(Code::WrongKind, format!("{name} takes {what}"), hint));
    if facts.disabled {
        return Err(NotReady::Disabled.error(input));
    } else if facts.folder {
        return refusal("a folder", "Look for a way to give it files, or ask the user.");
    } else if files.len() > 1 && !facts.multiple {
        return refusal("one file", "Upload them one at a time.");
    }
    stage(cx, element, files).await?;
    watch.look_at(&element.frame, None).await?;
    cx.commit();
    chooser::close(&element.frame.tab);
    let given = element.probe_document::<bool>("giveFiles", [element.id.number]);
    if despite_its_effect(watch.unless_leaving(given).await)? == Some(false) {
        let message = format!("{name} does not hold the files");
        return Err(Error::new(Code::Rejected, message, "Run `tabwire snapshot` to see why."));
    }
    Ok(format!("gave {} to {name}", describe(files)))
}

async fn drop_on(
    cx: &Context,
    watch: &Watch<'_>,
    zone: &Subject,
    files: &[File],
) -> Result<String> {
    let Subject { element, name, .. } = zone;
    let dropped = async {
        stage(cx, element, files).await?;
        watch.look_at(&element.frame, Some(element)).await?;
        element.probe::<bool>("dragFilesOver", ()).await
    };
    let taker = match watch.unless_leaving(dropped).await {
        Ok(true) => {
            let dropped = element.probe_document("dropFiles", ());
            despite_its_effect(watch.unless_leaving(dropped).await)?.unwrap_or(Taker::Element)
        }
        Err(error) if error.code != Code::PageChanged => return Err(error),
        _ => Taker::Nobody,
    };
    let done = format!("dropped {} on {name}", describe(files));
    match taker {
        Taker::Element => Ok(done),
        Taker::Page => Ok(format!("{done} (unverified: only the page as a whole took the drop)")),
        Taker::Nobody => Err(Error::new(
            Code::WrongKind,
            format!("{name} takes no files: it was clicked, opened no chooser, and took no drop"),
            "Run `tabwire snapshot` in case it opened a menu, or try 'input[type=file]'.",
        )),
    }
}

/// Sends the files to the probe in `element`'s document.
async fn stage(cx: &Context, element: &Element, files: &[File]) -> Result<()> {
    let labels: Vec<_> = files.iter().map(|file| (&file.name, &file.mime)).collect();
    element.probe_document::<()>("stageFiles", [labels]).await?;
    let mut chunks = Vec::new();
    for (index, File { base64, .. }) in files.iter().enumerate() {
        for (place, start) in (0..base64.len()).step_by(CHUNK_BYTES).enumerate() {
            let chunk = base64.get(start..base64.len().min(start + CHUNK_BYTES));
            chunks.push((index, place, chunk.ok_or_else(|| Error::internal("not base64"))?));
        }
    }
    for some in chunks.chunks(CHUNKS_AT_ONCE) {
        cx.allow(cx.patience());
        try_join_all(some.iter().map(|chunk| element.probe_document::<()>("stagePart", chunk)))
            .await?;
    }
    Ok(())
}

/// `"scan.pdf" (1.2 MB)`, or `3 files (4.0 MB)`.
fn describe(files: &[File]) -> String {
    let bytes = files.iter().map(|file| file.base64.trim_end_matches('=').len() * 3 / 4).sum();
    match files {
        [file] => format!("\"{}\" ({})", text::inline(&file.name, 120), text::size(bytes)),
        _ => format!("{} ({})", text::count(files.len(), "file"), text::size(bytes)),
    }
}
