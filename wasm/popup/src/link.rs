//! The options page's parts about the link: how long sessions last, and the bridge's pairing.
//! The worker reads both from storage, so they are written there.

use crate::dom::{self, Tag, by_id, control, listen, on_submit};
use tabwire_chrome::storage::Area;
use tabwire_protocol::lifetimes::Lifetimes;
use tabwire_protocol::pairing::{self, Pairing};
use tabwire_protocol::{Code, Error, Millis, Result};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;

pub async fn start() {
    let Some(forget) = by_id("unpair") else { return };
    listen(&forget, "click", |_| {
        spawn_local(async {
            _ = Area::Local.remove(pairing::STORAGE_KEY).await;
            dom::fill("pair-result", []);
            draw_pairing().await;
        });
    });
    on_submit("pair", || spawn_local(submit("pair-result", pair())));
    on_submit("lifetimes", || spawn_local(submit("lifetimes-result", set_lifetimes())));
    draw_lifetimes().await;
    draw_pairing().await;
}

async fn submit(result: &str, change: impl Future<Output = Result<()>>) {
    let text = match change.await {
        Ok(()) => "Saved.".to_owned(),
        Err(error) => format!("Not saved: {error}. {}", error.hint),
    };
    dom::fill(result, [Tag::text("span", "", text)]);
}

async fn pair() -> Result<()> {
    let code: Pairing = typed("pairing-code").parse()?;
    Area::Local.set(pairing::STORAGE_KEY, &code).await.map_err(Error::internal)?;
    draw_pairing().await;
    Ok(())
}

async fn set_lifetimes() -> Result<()> {
    let lifetimes = Lifetimes::new(period("idle-after")?, period("abandoned-after")?);
    Area::Local.set(Lifetimes::KEY, &lifetimes).await.map_err(Error::internal)?;
    draw_lifetimes().await;
    Ok(())
}

/// A bare number would be milliseconds, which nobody means here.
fn period(field: &str) -> Result<Millis> {
    let text = typed(field);
    let has_unit = text.trim_end().ends_with(char::is_alphabetic);
    text.parse().ok().filter(|span| has_unit && *span >= Millis(1_000)).ok_or_else(|| {
        let message = format!("{text:?} is not a period from a second to a week");
        Error::new(Code::Usage, message, "Give a number and its unit: 30s, 5m or 2h.")
    })
}

fn typed(field: &str) -> String {
    control::<HtmlInputElement>(field).map_or_default(|field| field.value())
}

fn set(field: &str, text: &str) {
    control::<HtmlInputElement>(field).inspect(|field| field.set_value(text));
}

/// Each form is drawn alone, so that one does not undo what is being typed in the other.
async fn draw_lifetimes() {
    let lifetimes =
        Area::Local.get::<Lifetimes>(Lifetimes::KEY).await.ok().flatten().unwrap_or_default();
    set("idle-after", &lifetimes.idle.to_string());
    set("abandoned-after", &lifetimes.abandoned.to_string());
}

async fn draw_pairing() {
    let pairing = Area::Local.get::<Pairing>(pairing::STORAGE_KEY).await.ok().flatten();
    let state = match &pairing {
        Some(pairing) => format!("Paired with the server on port {}.", pairing.port),
        None => "Not paired.".to_owned(),
    };
    dom::fill("pairing", [Tag::text("strong", "", state)]);
    dom::show("unpair", pairing.is_some());
    set("pairing-code", "");
}
