//! Installs the probe in a frame, and calls it.

use crate::clock;
use crate::engine::engine;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::profile::random;
use crate::tab::{World, WorldKind};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tabwire_chrome::{Ignored, tabs};
use tabwire_model::DocumentId;
use tabwire_protocol::{Code, Error, Result};

/// Chrome keeps a made world by its name, so each release has its own.
pub const MADE_WORLD: &str = concat!("tabwire ", env!("CARGO_PKG_VERSION"));

/// DevTools' answer to running a script.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated<T> {
    pub result: Remote<T>,
    pub exception_details: Option<Exception>,
}

/// A value in the page: itself if it is simple, and otherwise a handle and a description.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remote<T> {
    pub value: Option<T>,
    pub object_id: Option<String>,
    pub description: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub subtype: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exception {
    text: String,
    exception: Option<Remote<Value>>,
}

impl Exception {
    /// Whether the script never ran, for having `return` outside a function. An error that was
    /// thrown while it ran would have a stack.
    pub fn is_misplaced_return(&self) -> bool {
        let description = self.exception.as_ref().and_then(|thrown| thrown.description.as_deref());
        description == Some("SyntaxError: Illegal return statement")
    }

    /// What was thrown, without its stack.
    pub fn headline(&self) -> &str {
        let thrown = self.exception.as_ref();
        let described =
            thrown.and_then(|e| e.description.as_deref().or_else(|| e.value.as_ref()?.as_str()));
        let description = described.unwrap_or(&self.text);
        description.split("\n    at ").next().unwrap_or(description)
    }
}

/// DevTools refuses a well-formed call to a world or a node only when that has gone.
pub fn as_page_changed(error: Error) -> Error {
    if error.code == Code::Browser { page_changed() } else { error }
}

/// Another extension's frame can shut the debugger out at any moment. The call then never left, and
/// the probe outlives an attachment, so the caller attaches and asks again.
fn unless_detached<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.code == Code::Detached => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Frame {
    /// Calls the probe's function `name` with `arguments`, a tuple or array.
    pub async fn probe<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<T> {
        decode(name, &self.call(format!("a => answer({name}, a)"), encode(arguments)?).await?)
    }

    /// As [`Frame::probe`], for a function that returns one well-formed string.
    pub async fn probe_text(&self, name: &str, arguments: impl Serialize) -> Result<String> {
        self.call(format!("a => answerText({name}, a)"), encode(arguments)?).await
    }

    pub(crate) async fn probe_on<T: DeserializeOwned>(
        &self,
        number: u32,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<T> {
        let function = format!("a => answerOn({name}, a, {number})");
        decode(name, &self.call(function, encode(arguments)?).await?)
    }

    /// Calls the probe's function `name` if the probe is there, and waits for nothing. Unlike
    /// [`Frame::probe`], this never attaches again to a tab that has been given up.
    pub fn tell_probe(&self, name: &str) {
        let world = self.tab.state().frames.probe_world(&self.id).cloned();
        let Some(world) = world.filter(|world| world.document.is_some()) else { return };
        let call = json!({ "expression": format!("{name}()"), "uniqueContextId": world.unique_id });
        self.tab.tell(world.target, "Runtime.evaluate", &call);
    }

    /// Runs a script of ours, or a pinned library, beside the probe.
    pub async fn extend_probe(&self, source: &str) -> Result<()> {
        let world = self.probe_world().await?;
        let script =
            json!({ "expression": source, "uniqueContextId": world.unique_id, "silent": true });
        self.run::<Ignored>(&world, "Runtime.evaluate", script).await.map(drop)
    }

    /// The frame's present document.
    pub async fn document(&self) -> Result<DocumentId> {
        self.probe_world().await?.document.ok_or_else(page_changed)
    }

    /// The element that DevTools knows as `backend_node`.
    pub async fn element_of_node(&self, backend_node: i32) -> Result<Element> {
        let world = self.probe_world().await?;
        let object = self.resolve_node(backend_node, &world).await?;
        let call = json!({ "objectId": object, "functionDeclaration": "function () { return numberOf(this) }" });
        let number = self.run(&world, "Runtime.callFunctionOn", call);
        self.release(&world, &object);
        self.element(number.await?.value.ok_or_else(page_changed)?).await
    }

    /// A handle on a node in `world`, to be released after use.
    pub async fn resolve_node(&self, backend_node: i32, world: &World) -> Result<String> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote<Ignored>,
        }
        let node = json!({ "backendNodeId": backend_node, "executionContextId": world.id });
        let resolved = self.tab.send_to::<Resolved>(world.target.clone(), "DOM.resolveNode", node);
        resolved.await.map_err(as_page_changed)?.object.object_id.ok_or_else(page_changed)
    }

    pub fn release(&self, world: &World, object: &str) {
        self.tab.tell(
            world.target.clone(),
            "Runtime.releaseObject",
            &json!({ "objectId": object }),
        );
    }

    async fn call(&self, function: String, arguments: String) -> Result<String> {
        loop {
            let world = self.probe_world().await?;
            let call = json!({
                "functionDeclaration": function,
                "arguments": [{ "value": arguments }],
                "uniqueContextId": world.unique_id,
                "awaitPromise": true,
                "silent": true,
            });
            let answer = self.run(&world, "Runtime.callFunctionOn", call).await;
            if let Some(answer) = unless_detached(answer)? {
                return answer.value.ok_or_else(page_changed);
            }
        }
    }

    /// Runs our own script, so an exception is our own fault.
    fn run<T: DeserializeOwned>(
        &self,
        world: &World,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Remote<T>>> + use<T> {
        let sent = self.tab.send_to::<Evaluated<T>>(world.target.clone(), method, params);
        async move {
            let Evaluated { result, exception_details } = sent.await.map_err(as_page_changed)?;
            match exception_details {
                Some(thrown) => {
                    Err(Error::internal(format!("the probe threw {}", thrown.headline())))
                }
                None => Ok(result),
            }
        }
    }

    async fn probe_world(&self) -> Result<World> {
        loop {
            Box::pin(self.tab.attach()).await?;
            crate::grants::check(self, tabwire_protocol::Level::Read)?;
            let found = self.tab.state().frames.probe_world(&self.id).cloned();
            let advanced = match found {
                Some(world) if world.document.is_some() => return Ok(world),
                Some(world) => Box::pin(self.install_probe(&world)).await,
                None => Box::pin(self.make_world()).await,
            };
            unless_detached(advanced)?;
        }
    }

    async fn install_probe(&self, world: &World) -> Result<()> {
        let evaluate = |source: &str| {
            let script =
                json!({ "expression": source, "uniqueContextId": world.unique_id, "silent": true });
            self.run::<Value>(world, "Runtime.evaluate", script)
        };
        // Another caller may have sent it already, and then this one's call follows it.
        let is_first = self.tab.update(|state| {
            let known = state.frames.worlds.iter_mut().find(|it| it.unique_id == world.unique_id);
            known.is_some_and(|known| !std::mem::replace(&mut known.was_sent_probe, true))
        });
        // Where the probe is already installed, this fails on its first declaration, harmlessly.
        let installed = is_first.then(|| evaluate(&engine().probe_source));
        let injected = world.kind == WorldKind::Injected;
        let adopted = evaluate(&format!("adoptDocument({}, {injected})", random())).await;
        let document = match (adopted, installed) {
            (Ok(adopted), _) => adopted.value.and_then(|id| DocumentId::deserialize(id).ok()),
            (Err(error), Some(installed)) if error.code == Code::Internal => {
                return installed.await.and(Err(error));
            }
            (Err(error), _) => return Err(error),
        };
        self.tab.update(|state| {
            state.frames.worlds.retain_mut(|known| {
                let is_it = known.unique_id == world.unique_id;
                if is_it {
                    known.document = document;
                }
                !is_it || document.is_some()
            });
        });
        Ok(())
    }

    async fn make_world(&self) -> Result<()> {
        let has_world = || self.tab.state().frames.probe_world(&self.id).is_some();
        let loader = || self.tab.state().frames.get(&self.id).map(|frame| frame.loader_id.clone());
        let is_on_the_web = |frame: &Frame| {
            self.tab.state().frames.get(&frame.id).is_some_and(|it| it.url.starts_with("http"))
        };
        let (before, _one_at_a_time) = (loader(), self.tab.injecting.lock().await);
        if has_world() {
            return Ok(());
        }
        // Injection answers only when every frame has, and any of them may be stuck.
        let injected = async {
            // A page announces its commit before the browser has taken it in. Until then Chrome
            // injects into the old document, or refuses on the strength of its URL.
            loop {
                let refused = tabs::inject(self.tab.chrome_id(), "world.js").await.is_err();
                // The world's announcement travels apart from that answer, but ahead of this one.
                self.send::<Ignored>("Runtime.getIsolateId", json!({})).await?;
                let may_yet =
                    is_on_the_web(&self.tab.main_frame()) && (refused || is_on_the_web(self));
                if has_world() || !may_yet || loader() != before {
                    return Ok(());
                }
                clock::sleep(tabwire_protocol::Millis(2)).await;
            }
        };
        let announced = self.tab.until(|state| state.frames.probe_world(&self.id).map(drop));
        let waited =
            clock::within(tabwire_protocol::Millis(5_000), clock::race(announced, injected));
        waited.await.unwrap_or(Ok(())).map_err(as_page_changed)?;
        if !has_world() && loader() == before {
            // Chrome refuses injection into error pages and a top-level about:blank.
            let world = json!({ "frameId": self.id, "worldName": MADE_WORLD });
            self.send::<Ignored>("Page.createIsolatedWorld", world)
                .await
                .map_err(as_page_changed)?;
        }
        if has_world() { Ok(()) } else { Err(page_changed()) }
    }
}

impl Element {
    /// The number by which DevTools knows this element.
    pub async fn backend_node(&self) -> Result<i32> {
        #[derive(Deserialize)]
        struct Described {
            node: Node,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Node {
            backend_node_id: i32,
        }
        let world = self.frame.probe_world().await?;
        if world.document != Some(self.id.document) {
            return Err(page_changed());
        }
        let expression = format!("elementOf({})", self.id.number);
        let script = json!({ "expression": expression, "uniqueContextId": world.unique_id });
        let found = self.frame.run::<Ignored>(&world, "Runtime.evaluate", script).await?;
        let object = found.object_id.ok_or_else(page_changed)?;
        let described =
            self.frame.send::<Described>("DOM.describeNode", json!({ "objectId": object }));
        self.frame.release(&world, &object);
        Ok(described.await.map_err(as_page_changed)?.node.backend_node_id)
    }
}

/// `()` stands for no arguments.
fn encode(arguments: impl Serialize) -> Result<String> {
    let json = serde_json::to_string(&arguments).map_err(Error::internal)?;
    Ok(if json == "null" { "[]".to_owned() } else { json })
}

fn decode<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::internal(format!("the probe's {name}: {error}")))
}
