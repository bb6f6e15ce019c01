//! `screenshot`.

use super::{canvas, labels, places};
use crate::context::Context;
use crate::debugging::Resized;
use crate::frame::Frame;
use crate::sight::locate::{self, Seen};
use crate::world::as_page_changed;
use crate::{grants, targets};
use base64::prelude::*;
use futures_util::future::{join_all, try_join};
use serde::Deserialize;
use serde_json::json;
use tabwire_protocol::commands::inspecting::{ImageFormat, Rect, Screenshot};
use tabwire_protocol::{Code, Error, File, Handler, Level, Picture, Ref, Result, Target};

/// More labels than this would hide the page.
const MOST_LABELS: usize = 200;
/// Below this scale, ordinary text cannot be read.
const LEGIBLE: f64 = 0.45;
/// In a background tab, Chrome may never answer for an area some 30 times as long as it is broad.
const THINNEST: f64 = 16.0;

/// The viewport and the page, in CSS pixels from the viewport's corner.
struct Layout {
    viewport: Rect,
    page: Rect,
    /// The viewport less its scrollbars.
    client: Rect,
    zoom: f64,
    /// The screen's pixels for each CSS pixel, zoom included.
    ratio: f64,
}

impl Handler<Screenshot> for Context {
    async fn handle(&self, command: Screenshot) -> Result<Picture> {
        let (subject, path) = command.subject_and_path();
        let format = choose_format(command.format, path.and_then(ImageFormat::of))?;
        let target = subject.map(str::parse::<Target>).transpose()?;
        if target.is_some() && command.full {
            let message = "--full is the whole page, so it takes no target";
            return Err(Error::new(Code::Usage, message, "Leave out one of them."));
        }
        let main = self.tab().await?.main_frame();
        let element_box = match &target {
            Some(target) => Some(bring_into_view(self, target).await?),
            None => None,
        };
        let layout = layout_of(&main).await?;
        let area = match element_box {
            Some(area) => area.overlap(layout.page).ok_or_else(|| {
                let hint = "Run `tabwire screenshot` to see the viewport.";
                Error::new(Code::NotActionable, "the element is outside the page", hint)
            })?,
            None if command.full => layout.page,
            None => layout.viewport,
        };
        let scale = scale_for(area, command.max_side)?;
        if scale < LEGIBLE && command.max_side >= 2000 {
            self.note("text is too small to read at this scale; scroll, or name an element");
        }
        if Box::pin(has_undrawn_frame(&main, area, layout.viewport)).await {
            self.note(
                "a frame from another site is blank where it is off screen; scroll to see it",
            );
        }
        let seen = if command.annotate {
            controls_in(self, area, layout.viewport).await?
        } else {
            Vec::new()
        };
        let encoding = (format, command.quality);
        let captured = async || capture(&main, &layout, area, scale, encoding).await;
        let mut base64 = Box::pin(grants::veiled(self, &main.tab, captured)).await?;
        let bytes = BASE64_STANDARD.decode(&base64).map_err(Error::internal)?;
        let (width, height) = if broadened(area) == area {
            let size = imagesize::blob_size(&bytes).map_err(Error::internal)?;
            (size.width as u32, size.height as u32)
        } else {
            [area.width, area.height].map(|side| (side * scale).round() as u32).into()
        };
        if !seen.is_empty() || broadened(area) != area {
            let in_picture = |seen: &Seen| {
                let Rect { x, y, width, height } = seen.place;
                let (x, y) = ((x - area.x) * scale, (y - area.y) * scale);
                (seen.reference, Rect { x, y, width: width * scale, height: height * scale })
            };
            let boxes: Vec<_> = seen.iter().map(in_picture).collect();
            base64 = retouched(&bytes, (width, height), &boxes, encoding).await?;
        }
        let labels = seen.into_iter().map(|seen| seen.line).collect();
        let picture = Picture { width, height, scale, left: area.x, top: area.y, labels };
        let (name, mime) = (format!("screenshot.{}", format.extension()), format.mime().to_owned());
        self.attach_file(File { name, mime, base64 });
        Ok(picture)
    }
}

async fn has_undrawn_frame(main: &Frame, area: Rect, viewport: Rect) -> bool {
    let is_apart = |frame: &Frame| main.tab.state().frames.target_of(&frame.id).is_some();
    let is_undrawn = async |frame: Frame| {
        let place = places::box_of(&frame.owner().await.ok()??).await.ok()??;
        place.overlap(area).filter(|_| place.overlap(viewport).is_none())
    };
    let frames = main.children().into_iter().filter(is_apart);
    !is_within(area, viewport) && join_all(frames.map(is_undrawn)).await.iter().any(Option::is_some)
}

/// The area that Chrome is asked for.
fn broadened(area: Rect) -> Rect {
    let least = area.width.max(area.height) / THINNEST;
    Rect { width: area.width.max(least), height: area.height.max(least), ..area }
}

/// The picture in base64, cut to `size` and labelled.
async fn retouched(
    picture: &[u8],
    size: (u32, u32),
    boxes: &[(Ref, Rect)],
    encoding: (ImageFormat, u8),
) -> Result<String> {
    let drawn = async {
        let (canvas, pen) = canvas::decode(picture, Some(size)).await?;
        labels::draw(&pen, boxes)?;
        canvas::encode(&canvas, encoding).await
    };
    let failure = |thrown| Error::internal(format!("drawing a picture: {thrown:?}"));
    Ok(BASE64_STANDARD.encode(drawn.await.map_err(failure)?))
}

async fn controls_in(cx: &Context, area: Rect, viewport: Rect) -> Result<Vec<Seen>> {
    let seen = Box::pin(locate::on_screen(cx, area, MOST_LABELS)).await?;
    if seen.len() == MOST_LABELS {
        cx.note(format!("only the first {MOST_LABELS} controls are labelled"));
    } else if !is_within(area, viewport) {
        cx.note("only the controls in the viewport are labelled");
    }
    Ok(seen)
}

/// To the nearest pixel.
fn is_within(area: Rect, viewport: Rect) -> bool {
    area.overlap(viewport)
        .is_some_and(|part| part.width + 1.0 > area.width && part.height + 1.0 > area.height)
}

fn choose_format(asked: Option<ImageFormat>, of_path: Option<ImageFormat>) -> Result<ImageFormat> {
    if asked.zip(of_path).is_some_and(|(asked, of_path)| asked != of_path) {
        let message = "--format and the path's extension disagree";
        return Err(Error::new(Code::Usage, message, "Leave out --format; the path is enough."));
    }
    Ok(asked.or(of_path).unwrap_or(ImageFormat::Png))
}

async fn bring_into_view(cx: &Context, target: &Target) -> Result<Rect> {
    let element = targets::one(cx, target).await?;
    let mut last = places::shown_box(&element, target).await?;
    if !grants::allows(cx, &element.frame, Level::Act) {
        cx.note("a `read` grant does not scroll, so a pane may hide part of the element");
        return Ok(last);
    }
    element.probe::<()>("scrollForPicture", ()).await?;
    let main = element.frame.tab.main_frame();
    let viewport = layout_of(&main).await?.viewport;
    // A frame in another process scrolls its parents a little later, and draws only once it is in
    // view. An animation never rests, so this gives up in the end.
    for _ in 0..20 {
        main.probe::<()>("drawn", ()).await?;
        let before = std::mem::replace(&mut last, places::shown_box(&element, target).await?);
        if before == last && last.overlap(viewport).is_some() {
            break;
        }
    }
    element.frame.probe::<()>("drawn", ()).await?;
    let part = places::unclipped_part(&element, last).await?;
    if !is_within(last, part) {
        cx.note("this is only the part of the element that its pane or frame shows");
    }
    Ok(Rect { width: part.width.max(1.0), height: part.height.max(1.0), ..part })
}

async fn layout_of(main: &Frame) -> Result<Layout> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Metrics {
        css_layout_viewport: Client,
        css_visual_viewport: Visual,
        css_content_size: Rect,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Visual {
        page_x: f64,
        page_y: f64,
        zoom: f64,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Client {
        page_x: f64,
        client_width: f64,
        client_height: f64,
    }
    #[derive(Deserialize)]
    struct Window {
        width: f64,
        height: f64,
        ratio: f64,
    }
    let metrics = main.send::<Metrics>("Page.getLayoutMetrics", json!({}));
    let metrics = async { metrics.await.map_err(as_page_changed) };
    let (metrics, window) = try_join(metrics, main.probe("windowFacts", ())).await?;
    let (Visual { page_x, page_y, zoom }, Window { width, height, ratio }) =
        (metrics.css_visual_viewport, window);
    let viewport = Rect { x: 0.0, y: 0.0, width, height };
    let Client { page_x: from_left, client_width, client_height } = metrics.css_layout_viewport;
    // The finer of the two counts from the right on a page that is written that way.
    let page_x = page_x.max(from_left);
    Ok(Layout {
        viewport,
        page: Rect { x: -page_x, y: -page_y, ..metrics.css_content_size },
        client: Rect { width: client_width, height: client_height, ..viewport },
        zoom,
        ratio,
    })
}

/// 1 if the picture fits. Otherwise three digits, rounded down, so that the reply can state it exactly.
fn scale_for(area: Rect, max_side: u32) -> Result<f64> {
    let fitting = (f64::from(max_side) / area.width.max(area.height).ceil()).min(1.0);
    let digits = 10_f64.powf(2.0 - fitting.log10().floor());
    let scale = (fitting * digits).floor() / digits;
    if area.width.min(area.height) * scale >= 1.0 {
        return Ok(scale);
    }
    let message = format!("{:.0}x{:.0} would be under a pixel across", area.width, area.height);
    Err(Error::new(Code::TooLarge, message, "Take the viewport, or raise --max-side."))
}

async fn capture(
    main: &Frame,
    layout: &Layout,
    area: Rect,
    scale: f64,
    (format, quality): (ImageFormat, u8),
) -> Result<String> {
    #[derive(Deserialize)]
    struct Captured {
        data: String,
    }
    let Layout { viewport, page, client, zoom, ratio } = *layout;
    let mut request = json!({ "format": format, "quality": quality, "optimizeForSpeed": true });
    // A clip makes Chrome draw the page again, so the plain case goes without.
    if area != viewport || scale != ratio {
        // Chrome takes it from the page's corner, in CSS pixels times the zoom.
        request["clip"] = json!({
            "x": (area.x - page.x) * zoom,
            "y": (area.y - page.y) * zoom,
            "width": (broadened(area).width * zoom).max(1.0),
            "height": (broadened(area).height * zoom).max(1.0),
            "scale": scale / ratio,
        });
        // This resizes the page for a moment, which closes its menus, so only if it must.
        request["captureBeyondViewport"] = (!is_within(area, viewport)).into();
    }
    // To draw beyond the viewport, Chrome takes the scrollbars away until the next resize. In a
    // viewport that is smaller by as much, nothing moves, and they come back with its old size.
    let [width, height] = [client.width, client.height].map(|side| (side * zoom).round() as u32);
    let _resized = (!is_within(area, viewport) && !is_within(viewport, client))
        .then(|| Resized::to(&main.tab, width, height));
    let captured = main.send::<Captured>("Page.captureScreenshot", request).await;
    Ok(captured.map_err(as_page_changed)?.data)
}
