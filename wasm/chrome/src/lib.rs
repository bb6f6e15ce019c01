//! The only code that calls the `chrome.*` APIs.
//!
//! A call starts when it is made, not when it is awaited. Calls made one after another therefore
//! reach Chrome in order and travel together, which is how a click takes one round trip.

pub mod debugger;
pub mod downloads;
mod events;
pub mod messages;
mod port;
pub mod runtime;
pub mod storage;
pub mod tabs;
pub mod toolbar;

pub use events::{Event, Payload};
pub use port::Port;

use js_sys::{Array, Function, Promise, Reflect};
use serde::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// An extension API said no.
    #[error("{0}")]
    Refused(String),
    /// The debugger took the call, and DevTools said no.
    #[error("{0}")]
    DevTools(String),
    /// A value did not have the shape that we expected.
    #[error("unexpected data from Chrome: {0}")]
    Shape(String),
}

impl Error {
    /// Whether the debugger was detached after it had taken the call, which may well have run.
    pub fn lost_the_answer(&self) -> bool {
        matches!(self, Self::Refused(reason) if reason.starts_with("Detached while handling"))
    }
}

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        #[derive(serde::Deserialize)]
        struct DevToolsError {
            message: String,
        }
        let message = Reflect::get(&thrown, &"message".into()).ok().and_then(|m| m.as_string());
        let message = message.unwrap_or_else(|| format!("{thrown:?}"));
        // chrome.debugger reports a DevTools error as an Error whose message is JSON.
        match serde_json::from_str::<DevToolsError>(&message) {
            Ok(error) => Self::DevTools(error.message),
            Err(_) => Self::Refused(message),
        }
    }
}

impl From<serde_wasm_bindgen::Error> for Error {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        Self::Shape(error.to_string())
    }
}

/// A result that nobody needs to read.
#[derive(Debug)]
pub struct Ignored;

impl<'de> serde::Deserialize<'de> for Ignored {
    fn deserialize<D: serde::Deserializer<'de>>(value: D) -> std::result::Result<Self, D::Error> {
        serde::de::IgnoredAny::deserialize(value).map(|_| Self)
    }
}

/// The answer to a call that is already on its way. Dropping it does not cancel the call.
pub struct Pending<T>(Result<JsFuture>, PhantomData<fn() -> T>);

impl<T: DeserializeOwned> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<T>> {
        match &mut self.0 {
            Ok(promise) => Pin::new(promise).poll(cx).map(|value| from_js(value?)),
            Err(error) => Poll::Ready(Err(error.clone())),
        }
    }
}

fn to_js(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// Calls `chrome.<path>`, such as `tabs.create`, with a tuple or array of arguments.
fn call<T>(path: &str, arguments: impl Serialize) -> Pending<T> {
    let returned = to_js(&arguments).and_then(|arguments| apply(path, arguments.unchecked_ref()));
    Pending(returned.map(|value| Promise::resolve(&value).into()), PhantomData)
}

fn apply(path: &str, arguments: &Array) -> Result<JsValue> {
    let (mut owner, mut member) = (JsValue::UNDEFINED, JsValue::from(js_sys::global()));
    for name in std::iter::once("chrome").chain(path.split('.')) {
        owner = member;
        member = Reflect::get(&owner, &name.into())?;
    }
    Ok(member.unchecked_ref::<Function>().apply(&owner, arguments)?)
}
