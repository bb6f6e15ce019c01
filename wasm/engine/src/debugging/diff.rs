//! `diff`.

use crate::context::Context;
use crate::inspect::canvas::{decode, encode};
use base64::prelude::*;
use tabwire_devtools::compare::{self, Pixels};
use tabwire_protocol::commands::audits::{Diff, Difference, ScreenshotDiff, SnapshotDiff};
use tabwire_protocol::commands::inspecting::{ImageFormat, Screenshot};
use tabwire_protocol::commands::reading::Snapshot;
use tabwire_protocol::{Code, Error, File, Handler, Result};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

const MOST_PIXELS: usize = 25_000_000;

impl Handler<Diff> for Context {
    async fn handle(&self, command: Diff) -> Result<Difference> {
        let found = match command {
            Diff::Snapshot(SnapshotDiff { baseline: None, .. }) => {
                let view =
                    Box::pin(self.handle(Snapshot { diff: true, ..Snapshot::default() })).await?;
                return Ok(Difference {
                    differs: view.found,
                    text: view.text,
                    has_baseline: false,
                });
            }
            Diff::Snapshot(SnapshotDiff {
                saved, selector, interactive, compact, depth, ..
            }) => {
                let asked = Snapshot {
                    selector,
                    interactive,
                    compact,
                    depth,
                    all: true,
                    ..Snapshot::default()
                };
                compare::snapshots(saved.as_str(), &Box::pin(self.handle(asked)).await?.text)
            }
            Diff::Screenshot(command) => pictures(self, command).await?,
        };
        Ok(Difference {
            differs: found.is_some(),
            text: found.unwrap_or("no difference".to_owned()),
            has_baseline: true,
        })
    }
}

async fn pictures(cx: &Context, command: ScreenshotDiff) -> Result<Option<String>> {
    if !(0.0..=1.0).contains(&command.threshold) {
        return Err(Error::new(Code::Usage, "--threshold is not between 0 and 1", "Try 0.1."));
    }
    let saved = pixels_of(command.files.first()).await.ok_or_else(|| {
        let message = "the baseline is not a PNG or JPEG of up to 25 megapixels";
        Error::new(Code::Usage, message, "Make one with `tabwire screenshot before.png`.")
    })?;
    if command.files.first().is_some_and(|file| file.mime == ImageFormat::Jpeg.mime()) {
        cx.note("JPEG alters pixels, so even a page that is the same differs; save a PNG baseline");
    }
    let shot = Screenshot {
        first: command.selector.map(|target| target.to_string()),
        // With a path, the first word is never taken for one.
        path: Some("now.png".into()),
        full: command.full,
        annotate: false,
        format: None,
        quality: 100,
        max_side: 2_000,
    };
    Box::pin(cx.handle(shot)).await?;
    let now = pixels_of(cx.take_file().as_ref())
        .await
        .ok_or_else(|| Error::internal("an unreadable screenshot"))?;
    if saved.width.max(now.width) * saved.height.max(now.height) > MOST_PIXELS {
        return Ok(Some(format!(
            "the size was {}x{} and is {}x{}",
            saved.width, saved.height, now.width, now.height
        )));
    }
    let (picture, summary) = compare::pictures(&saved, &now, command.threshold);
    if summary.is_some() || command.output.is_some() {
        let png = png_of(&picture)
            .await
            .map_err(|thrown| Error::internal(format!("drawing the difference: {thrown:?}")))?;
        cx.attach_file(super::file("difference.png", "image/png", png));
    }
    Ok(summary)
}

async fn pixels_of(file: Option<&File>) -> Option<Pixels> {
    let bytes = BASE64_STANDARD.decode(&file?.base64).ok()?;
    imagesize::blob_size(&bytes)
        .ok()
        .filter(|size| size.width.saturating_mul(size.height) <= MOST_PIXELS)?;
    let (canvas, pen) = decode(&bytes, None).await.ok()?;
    let data = pen.get_image_data(0.0, 0.0, canvas.width().into(), canvas.height().into()).ok()?;
    Some(Pixels {
        width: data.width() as usize,
        height: data.height() as usize,
        bytes: data.data().0,
    })
}

async fn png_of(picture: &Pixels) -> Result<Vec<u8>, JsValue> {
    let canvas = OffscreenCanvas::new(picture.width as u32, picture.height as u32)?;
    let pen: OffscreenCanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    pen.put_image_data(
        &ImageData::new_with_u8_clamped_array(Clamped(&picture.bytes), canvas.width())?,
        0.0,
        0.0,
    )?;
    encode(&canvas, (ImageFormat::Png, 100)).await
}
