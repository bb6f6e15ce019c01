//! What the agent sees of a page.

use crate::context::Context;
use crate::frame::Element;
use tabwire_protocol::{Code, Error, Ref, Result};

#[derive(Default)]
pub struct Sight {}

pub async fn resolve_ref(_cx: &Context, reference: Ref) -> Result<Element> {
    Err(Error::new(Code::UnknownRef, format!("unknown ref {reference}"), "Run `tabwire snapshot`."))
}

pub async fn line(_cx: &Context, element: &Element) -> Result<String> {
    Ok(format!("element {}", element.id.number))
}

pub async fn lines(cx: &Context, elements: &[Element]) -> Result<Vec<String>> {
    futures_util::future::try_join_all(elements.iter().map(|element| line(cx, element))).await
}

pub async fn changes(cx: &Context) -> Result<String> {
    Ok(cx.tab().await?.page().await?.to_string())
}
