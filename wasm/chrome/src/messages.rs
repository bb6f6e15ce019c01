//! Calls from the extension's own pages to its worker.

use crate::{Payload, Pending, Result, call, runtime, to_js};
use js_sys::{Array, Function};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

pub fn call_worker<T>(message: &impl Serialize) -> Pending<T> {
    call("runtime.sendMessage", [message])
}

/// A call that the worker has received, from one of the extension's own pages.
#[derive(Debug)]
pub struct PageCall {
    pub message: Payload,
    respond: Function,
}

impl PageCall {
    /// `None` if it came from anywhere else. The probe's world can send messages too, and it lives
    /// in the process of a web page.
    pub(crate) fn decode(arguments: &Array) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Sender {
            origin: Option<String>,
        }
        let Sender { origin } = Payload(arguments.get(1)).parse()?;
        let (message, respond) = (Payload(arguments.get(0)), arguments.get(2).unchecked_into());
        let call = Self { message, respond };
        if origin == Some(runtime::origin()) {
            return Ok(Some(call));
        }
        call.answer(&()).map(|()| None)
    }

    pub fn answer(self, answer: &impl Serialize) -> Result<()> {
        self.respond.call1(&JsValue::NULL, &to_js(answer)?)?;
        Ok(())
    }
}
