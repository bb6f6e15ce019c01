//! Draws refs on a screenshot. It happens here in the worker, so the page is never touched.

use tabwire_protocol::Ref;
use tabwire_protocol::commands::inspecting::Rect;
use wasm_bindgen::JsValue;
use web_sys::OffscreenCanvasRenderingContext2d;

const INK: &str = "#d6249f";
const TAG_HEIGHT: f64 = 14.0;

/// Outlines and tags each box. Boxes are in the picture's pixels.
pub fn draw(pen: &OffscreenCanvasRenderingContext2d, boxes: &[(Ref, Rect)]) -> Result<(), JsValue> {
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
