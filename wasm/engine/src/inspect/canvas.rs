//! Pictures as canvases in the worker, and back.

use tabwire_protocol::commands::inspecting::ImageFormat;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ImageBitmap, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
    WorkerGlobalScope,
};

/// A canvas that holds the picture, or as much of its top left corner as fits in `size`.
pub async fn decode(
    picture: &[u8],
    size: Option<(u32, u32)>,
) -> Result<(OffscreenCanvas, OffscreenCanvasRenderingContext2d), JsValue> {
    let bytes = js_sys::Array::of1(&js_sys::Uint8Array::from(picture));
    let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
    let decoding =
        worker.create_image_bitmap_with_blob(&Blob::new_with_u8_array_sequence(&bytes)?)?;
    let bitmap: ImageBitmap = JsFuture::from(decoding).await?.unchecked_into();
    let (width, height) = size.unwrap_or((bitmap.width(), bitmap.height()));
    let canvas = OffscreenCanvas::new(width, height)?;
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
