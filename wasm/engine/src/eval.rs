//! `eval`: the agent's own script, in the page's own world.

use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::tab::World;
use crate::world::{Evaluated, Exception, Remote, as_page_changed};
use crate::{grants, targets};
use base64::prelude::*;
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::cell::Cell;
use tabwire_protocol::commands::scripting::{Eval, Evaluation};
use tabwire_protocol::{Code, Error, Handler, Result, Target, text};

const SERIALIZE: &str = include_str!("../../../extension/page/serialize.js");
/// The handles that a script's values get, released together when it is done.
const GROUP: &str = "tabwire-eval";

/// A frame's main world.
pub struct Script<'a> {
    cx: &'a Context,
    frame: Frame,
    world: World,
    /// Whether any value has come as a handle, and so needs releasing.
    has_handles: Cell<bool>,
}

impl Handler<Eval> for Context {
    async fn handle(&self, command: Eval) -> Result<Evaluation> {
        let source = if command.base64 {
            decode(command.script.as_str())?
        } else {
            command.script.as_str().to_owned()
        };
        let find = async |target: &Target| {
            self.keep_trying(async || targets::one(self, target).await).await
        };
        let (frame, element) = match (&command.on, &command.frame) {
            (Some(target), _) => {
                find(target).await.map(|element| (element.frame.clone(), Some(element)))?
            }
            (_, Some(target)) => (
                find(target).await?.content_frame().await?.ok_or_else(|| {
                    Error::new(
                        Code::WrongKind,
                        format!("{target} is not a frame"),
                        "Run `tabwire frames`.",
                    )
                })?,
                None,
            ),
            _ => (self.tab().await?.scope(), None),
        };
        let _accepting = frame.tab.accept_dialogs(self.options.accept_dialog);
        let script = Script::in_frame(self, frame).await?;
        self.commit();
        let mut value = script.run(&source).await?;
        if let Some(element) = element {
            value = script.call(value, &element).await?;
        }
        Ok(Evaluation { value: script.to_json(value).await? })
    }
}

fn decode(base64: &str) -> Result<String> {
    let bytes = BASE64_STANDARD.decode(base64.split_whitespace().collect::<String>()).ok();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| {
        Error::new(
            Code::Usage,
            "the script is not UTF-8 text in base64",
            "Drop -b, or use --stdin.",
        )
    })
}

impl<'a> Script<'a> {
    pub async fn in_frame(cx: &'a Context, frame: Frame) -> Result<Self> {
        grants::require(cx, &frame, cx.behaviour.needs).await?;
        let world =
            frame.tab.state().frames.main_world(&frame.id).cloned().ok_or_else(page_changed)?;
        Ok(Self { cx, frame, world, has_handles: false.into() })
    }

    /// Runs statements, and gives the last one's value once any promise has settled.
    pub async fn run(&self, source: &str) -> Result<Remote<Value>> {
        // Braces keep `const` to this call, and REPL mode allows `await` outside a function.
        let as_block = format!("{{{source}\n}}");
        let as_object = format!("({source}\n)");
        let is_object = source.trim_start().starts_with('{') && self.compiles(&as_object).await?;
        let mut evaluated = self.evaluate(if is_object { &as_object } else { &as_block }).await?;
        if evaluated.exception_details.as_ref().is_some_and(Exception::is_misplaced_return) {
            evaluated = self.evaluate(&format!("(async () => {as_block})()")).await?;
        }
        let value = thrown_or_value(evaluated)?;
        if value.subtype.as_deref() != Some("promise") {
            return Ok(value);
        }
        let promise = json!({ "promiseObjectId": value.object_id });
        thrown_or_value(self.send("Runtime.awaitPromise", promise).await?)
    }

    /// Whether a script's value is truthy. A function is called for its value.
    pub async fn is_truthy(&self, source: &str) -> Result<bool> {
        let mut value = self.run(source).await?;
        if value.kind == "function" {
            let call = json!({ "objectId": value.object_id, "functionDeclaration": "function () { return this() }", "awaitPromise": true });
            value = thrown_or_value(self.send("Runtime.callFunctionOn", call).await?)?;
        }
        let is_falsy = |simple: Value| simple == false || simple == 0.0 || simple == "";
        Ok(value.object_id.is_some() || value.value.is_some_and(|simple| !is_falsy(simple)))
    }

    pub async fn compiles_as_statements(&self, source: &str) -> Result<bool> {
        self.compiles(&format!("{{{source}\n}}")).await
    }

    async fn compiles(&self, expression: &str) -> Result<bool> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Compiled {
            exception_details: Option<Exception>,
        }
        let expression = format!("async () => {expression}");
        let script = json!({ "expression": expression, "sourceURL": "", "persistScript": false });
        Ok(self
            .frame
            .send::<Compiled>("Runtime.compileScript", script)
            .await?
            .exception_details
            .is_none())
    }

    async fn evaluate(&self, expression: &str) -> Result<Evaluated<Value>> {
        let script = json!({
            "expression": expression,
            "uniqueContextId": self.world.unique_id,
            "objectGroup": GROUP,
            "replMode": true,
            "awaitPromise": true,
            // Chrome ends a script that loops for ever, which would otherwise take the tab with it.
            "timeout": self.cx.remaining().0 + 200,
        });
        self.send("Runtime.evaluate", script).await
    }

    async fn call(&self, function: Remote<Value>, element: &Element) -> Result<Remote<Value>> {
        if function.kind != "function" {
            let hint = "With --on, write a function: 'el => el.id'.";
            return Err(Error::new(Code::ScriptError, "the script is not a function", hint));
        }
        let node = self.frame.resolve_node(element.backend_node().await?, &self.world).await?;
        let call = json!({
            "objectId": function.object_id,
            "functionDeclaration": "function (element) { return this(element) }",
            "arguments": [{ "objectId": node }],
            "awaitPromise": true,
        });
        let called = self.send("Runtime.callFunctionOn", call).await;
        self.frame.release(&self.world, &node);
        thrown_or_value(called?)
    }

    /// DevTools' own copying sorts keys and loses dates, so it only serves where the page has
    /// replaced what `JSON.stringify` needs.
    async fn to_json(&self, value: Remote<Value>) -> Result<Box<RawValue>> {
        let Some(object) = value.object_id else {
            // NaN, Infinity and BigInts come as a description alone.
            let simple = value.value.or(value.description.map(Value::String));
            return to_raw_value(&simple).map_err(Error::internal);
        };
        let by_value = async |function: &str| {
            let call = json!({ "objectId": object, "functionDeclaration": function, "returnByValue": true, "silent": true });
            thrown_or_value(self.send("Runtime.callFunctionOn", call).await?)
                .map(|result| result.value)
        };
        let (stringify, serialized) =
            futures_util::future::join(self.evaluate("JSON.stringify"), by_value(SERIALIZE)).await;
        let is_genuine = stringify?.result.description.as_deref()
            == Some("function stringify() { [native code] }");
        match serialized {
            Ok(Some(Value::String(json))) if is_genuine => RawValue::from_string(json),
            _ => to_raw_value(&by_value("function () { return this }").await?),
        }
        .map_err(Error::internal)
    }

    async fn send(&self, method: &'static str, params: Value) -> Result<Evaluated<Value>> {
        // Until it has answered, nothing is known of what it will give.
        let had_handles = self.has_handles.replace(true);
        let sent = self.frame.tab.send_to(self.world.target.clone(), method, params);
        let evaluated: Evaluated<Value> = sent.await.map_err(as_page_changed)?;
        self.has_handles.set(had_handles || evaluated.result.object_id.is_some());
        Ok(evaluated)
    }
}

impl Drop for Script<'_> {
    fn drop(&mut self) {
        if self.has_handles.get() {
            let group = json!({ "objectGroup": GROUP });
            self.frame.tab.tell(self.world.target.clone(), "Runtime.releaseObjectGroup", &group);
        }
    }
}

fn thrown_or_value(evaluated: Evaluated<Value>) -> Result<Remote<Value>> {
    let Some(thrown) = evaluated.exception_details else { return Ok(evaluated.result) };
    let message = format!("the script threw {}", text::inline(thrown.headline(), 500));
    Err(Error::new(
        Code::ScriptError,
        message,
        "Mend the script. What it did before that stays done.",
    ))
}
