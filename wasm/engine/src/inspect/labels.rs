//! Draws refs on a screenshot. It happens here in the worker, so the page is never touched.

use base64::prelude::*;
use tabwire_protocol::commands::inspecting::{ImageFormat, Rect};
use tabwire_protocol::{Error, Ref, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ImageBitmap, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
    WorkerGlobalScope,
};

const INK: &str = "#d6249f";
const TAG_HEIGHT: f64 = 14.0;

/// The picture, in base64, with each box outlined and tagged. Boxes are in the picture's pixels.
pub async fn draw(
    picture: &[u8],
    boxes: &[(Ref, Rect)],
    encoding: (ImageFormat, u8),
) -> Result<String> {
    let drawn = async {
        let (canvas, pen) = decode(picture).await?;
        mark(&pen, boxes)?;
        encode(&canvas, encoding).await
    };
    let drawn: Result<Vec<u8>, JsValue> = drawn.await;
    Ok(BASE64_STANDARD
        .encode(drawn.map_err(|thrown| Error::internal(format!("drawing labels: {thrown:?}")))?))
}

/// A canvas that holds the picture.
pub async fn decode(
    picture: &[u8],
) -> Result<(OffscreenCanvas, OffscreenCanvasRenderingContext2d), JsValue> {
    let bytes = js_sys::Array::of1(&js_sys::Uint8Array::from(picture));
    let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
    let decoding =
        worker.create_image_bitmap_with_blob(&Blob::new_with_u8_array_sequence(&bytes)?)?;
    let bitmap: ImageBitmap = JsFuture::from(decoding).await?.unchecked_into();
    let canvas = OffscreenCanvas::new(bitmap.width(), bitmap.height())?;
    let pen: OffscreenCanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    pen.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)?;
    bitmap.close();
    Ok((canvas, pen))
}

pub async fn encode(
    canvas: &OffscreenCanvas,
    (format, quality): (ImageFormat, u8),
) -> Result<Vec<u8>, JsValue> {
    let options = ImageEncodeOptions::new();
    options.set_type(format.mime());
    options.set_quality(f64::from(quality) / 100.0);
    let blob: Blob =
        JsFuture::from(canvas.convert_to_blob_with_options(&options)?).await?.unchecked_into();
    Ok(js_sys::Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}

fn mark(pen: &OffscreenCanvasRenderingContext2d, boxes: &[(Ref, Rect)]) -> Result<(), JsValue> {
    pen.set_stroke_style_str(INK);
    pen.set_font("bold 12px sans-serif");
    for (_, Rect { x, y, width, height }) in boxes {
        pen.stroke_rect(
            x.round() + 0.5,
            y.round() + 0.5,
            (width - 1.0).round(),
            (height - 1.0).round(),
        );
    }
    let mut placed: Vec<Rect> = Vec::new();
    for (reference, of) in boxes {
        let text = reference.to_string();
        let width = pen.measure_text(&text)?.width().ceil() + 4.0;
        let at = |x: f64, y: f64| Rect { x: x.round(), y: y.round(), width, height: TAG_HEIGHT };
        // Above the box, beside it, below it or in it: the first that hides no other tag or box.
        let places = [
            at(of.x, of.y - TAG_HEIGHT),
            at(of.x - width, of.y),
            at(of.x, of.y + of.height),
            at(of.x + of.width - width, of.y),
        ];
        let hidden = |tag: &Rect| {
            let hides = |other: &&Rect| {
                tag.overlap(**other).is_some_and(|part| part.height > 2.0 && part.width > 2.0)
            };
            let others = boxes.iter().map(|(_, other)| other).filter(|other| *other != of);
            (
                tag.x < 0.0 || tag.y < 0.0,
                placed.iter().filter(hides).count(),
                others.filter(hides).count(),
            )
        };
        let tag = places.into_iter().min_by_key(hidden).unwrap_or(places[0]);
        pen.set_fill_style_str(INK);
        pen.fill_rect(tag.x, tag.y, tag.width, tag.height);
        pen.set_fill_style_str("white");
        pen.fill_text(&text, tag.x + 2.0, tag.y + 11.0)?;
        placed.push(tag);
    }
    Ok(())
}
