//! A connection to a host: Chrome's native messaging, or a WebSocket.
//!
//! Its callbacks only queue. Chrome swallows what a listener throws, so a trap inside one would go
//! unnoticed.

use crate::{Error, Result, from_js, to_js};
use futures_channel::mpsc::{self, UnboundedReceiver};
use futures_util::{StreamExt, lock::Mutex};
use js_sys::Set;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type NativePort;
    type Listeners;
    type WebSocket;
    type MessageEvent;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = connectNative)]
    fn connect_native(name: &str) -> std::result::Result<NativePort, JsValue>;
    #[wasm_bindgen(method, catch, js_name = postMessage)]
    fn post_message(port: &NativePort, message: &JsValue) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn disconnect(port: &NativePort);
    #[wasm_bindgen(method, getter, js_name = onMessage)]
    fn on_message(port: &NativePort) -> Listeners;
    #[wasm_bindgen(method, getter, js_name = onDisconnect)]
    fn on_disconnect(port: &NativePort) -> Listeners;
    #[wasm_bindgen(method, js_name = addListener)]
    fn add_listener(listeners: &Listeners, listener: &JsValue);

    #[wasm_bindgen(constructor, catch)]
    fn new(url: &str) -> std::result::Result<WebSocket, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn send(socket: &WebSocket, text: &str) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(socket: &WebSocket);
    #[wasm_bindgen(method, setter)]
    fn set_onmessage(socket: &WebSocket, listener: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_onclose(socket: &WebSocket, listener: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn data(event: &MessageEvent) -> JsValue;

    /// worker.js keeps this, so that it outlives an engine that crashes.
    #[wasm_bindgen(thread_local_v2, js_name = openPorts)]
    static OPEN_PORTS: Set;
}

type Listener = Closure<dyn FnMut(JsValue)>;

/// Closed when it is dropped, and Chrome then ends a host that it started.
pub struct Port {
    raw: JsValue,
    incoming: Mutex<UnboundedReceiver<JsValue>>,
    listeners: [Listener; 2],
}

impl Port {
    fn of(raw: JsValue) -> Self {
        let (sender, incoming) = mpsc::unbounded();
        let closer = sender.clone();
        let message = Closure::new(move |message| _ = sender.unbounded_send(message));
        let closed = Closure::new(move |_| {
            crate::runtime::acknowledge_last_error();
            closer.close_channel();
        });
        OPEN_PORTS.with(|ports| ports.add(&raw));
        Self { raw, incoming: incoming.into(), listeners: [message, closed] }
    }

    pub fn to_native_host(name: &str) -> Result<Self> {
        let port = Self::of(connect_native(name)?.into());
        let (raw, [message, closed]) = (port.raw.unchecked_ref::<NativePort>(), &port.listeners);
        raw.on_message().add_listener(message.as_ref());
        raw.on_disconnect().add_listener(closed.as_ref());
        Ok(port)
    }

    /// Nothing can be posted until the server has spoken.
    pub fn to_web_socket(url: &str) -> Result<Self> {
        let port = Self::of(WebSocket::new(url)?.into());
        let (raw, [message, closed]) = (port.raw.unchecked_ref::<WebSocket>(), &port.listeners);
        raw.set_onmessage(message.as_ref());
        raw.set_onclose(closed.as_ref());
        Ok(port)
    }

    /// The ports that a crashed engine left open. To be called before any other is opened.
    pub fn orphans() -> Vec<Self> {
        OPEN_PORTS.with(|ports| js_sys::Array::from(ports)).into_iter().map(Self::of).collect()
    }

    pub fn post(&self, message: &impl Serialize) -> Result<()> {
        match self.raw.dyn_ref::<WebSocket>() {
            Some(socket) => socket.send(&serde_json::to_string(message).map_err(misshapen)?)?,
            None => self.raw.unchecked_ref::<NativePort>().post_message(&to_js(message)?)?,
        }
        Ok(())
    }

    /// `None` once the other end has gone.
    pub async fn receive<T: DeserializeOwned>(&self) -> Option<Result<T>> {
        let message = self.incoming.lock().await.next().await?;
        Some(if self.raw.is_instance_of::<WebSocket>() {
            let text = message.unchecked_ref::<MessageEvent>().data().as_string();
            serde_json::from_str(&text.unwrap_or_default()).map_err(misshapen)
        } else {
            from_js(message)
        })
    }
}

fn misshapen(cause: serde_json::Error) -> Error {
    Error::Shape(cause.to_string())
}

impl Drop for Port {
    fn drop(&mut self) {
        OPEN_PORTS.with(|ports| ports.delete(&self.raw));
        if let Some(socket) = self.raw.dyn_ref::<WebSocket>() {
            socket.set_onmessage(&JsValue::NULL);
            socket.set_onclose(&JsValue::NULL);
            socket.close();
        } else {
            self.raw.unchecked_ref::<NativePort>().disconnect();
        }
    }
}
