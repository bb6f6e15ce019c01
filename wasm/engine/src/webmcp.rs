//! `webmcp`: the tools that a page registers for agents.

use crate::actions;
use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::Frame;
use crate::tab::{FrameId, Tab};
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use tabwire_chrome::{Ignored, Payload, Result as ChromeResult};
use tabwire_protocol::commands::webmcp::{PageTool, Webmcp, WebmcpReply};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Handler, Result};

/// What the page's events have said, while a command is listening.
#[derive(Default)]
pub struct Heard {
    tools: Vec<Registered>,
    responses: Vec<Response>,
}

#[derive(Deserialize)]
struct Added {
    tools: Vec<Registered>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Registered {
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    input_schema: Value,
    frame_id: FrameId,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    invocation_id: String,
    status: Status,
    #[serde(default)]
    output: Value,
    error_text: Option<String>,
    exception: Option<Thrown>,
}

#[derive(Clone, Deserialize)]
struct Thrown {
    description: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
enum Status {
    #[serde(alias = "Success")]
    Completed,
    Canceled,
    Error,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Invoked {
    invocation_id: String,
}

pub fn on_event(tab: &Tab, method: &str, params: &Payload) -> ChromeResult<()> {
    tab.update(|state| {
        let Some(heard) = &mut state.webmcp else { return Ok(()) };
        match method {
            "WebMCP.toolsAdded" => heard.tools.extend(params.parse::<Added>()?.tools),
            _ => heard.responses.push(params.parse()?),
        }
        Ok(())
    })
}

/// While this lives, the tab's WebMCP events are kept.
struct Listening(std::rc::Rc<Tab>);

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.update(|state| state.webmcp = None);
    }
}

impl Handler<Webmcp> for Context {
    async fn handle(&self, command: Webmcp) -> Result<WebmcpReply> {
        let (tools, _listening) = registered(self).await?;
        let Webmcp::Invoke { tool: name, input } = command else {
            let describe = |(frame, tool): (Frame, Registered)| PageTool {
                name: tool.name,
                description: tool.description,
                input_schema: tool.input_schema,
                frame: (frame.id != frame.tab.main_frame().id).then(|| frame.url()),
            };
            return Ok(WebmcpReply::List { tools: tools.into_iter().map(describe).collect() });
        };
        let frame = frame_with(&tools, &name)?;
        let output = RefCell::default();
        let observation = actions::perform(self, async |watch| {
            watch.look_at(frame, None).await?;
            self.commit();
            output.replace(invoke(frame, &name, input.0).await?);
            Ok(String::new())
        });
        let observation = observation.await?;
        Ok(WebmcpReply::Invoked { tool: name, output: output.take(), observation })
    }
}

/// The tools of the frames that the command covers and may read.
async fn registered(cx: &Context) -> Result<(Vec<(Frame, Registered)>, Listening)> {
    let (tab, frames) = (cx.tab().await?, cx.frames().await?);
    tab.update(|state| state.webmcp = Some(Heard::default()));
    let listening = Listening(tab.clone());
    let targets = tab.state().frames.targets();
    for target in targets {
        // Only a domain that was off announces the tools that are already there.
        tab.tell(target.clone(), "WebMCP.disable", &json!({}));
        let enabled = tab.send_to::<Ignored>(target, "WebMCP.enable", json!({})).await;
        enabled.map_err(|error| match error.code {
            Code::Browser => {
                let hint = "Update the browser, or work through `tabwire snapshot`.";
                Error::new(Code::Browser, "this browser has no WebMCP for extensions", hint)
            }
            _ => error,
        })?;
    }
    let tools =
        tab.update(|state| state.webmcp.as_mut().map(|heard| std::mem::take(&mut heard.tools)));
    let placed = tools.into_iter().flatten().filter_map(|tool| {
        let frame = frames.iter().find(|frame| frame.id == tool.frame_id && cx.may_read(frame))?;
        Some((frame.clone(), tool))
    });
    Ok((placed.collect(), listening))
}

fn frame_with<'a>(tools: &'a [(Frame, Registered)], name: &str) -> Result<&'a Frame> {
    let named: Vec<_> = tools.iter().filter(|(_, tool)| tool.name == name).collect();
    let name = inline(name, 80);
    match named[..] {
        [(frame, _)] => Ok(frame),
        [] => {
            let message = format!("the page has no tool called {name}");
            Err(Error::new(Code::NotFound, message, "Run `tabwire webmcp list`."))
        }
        _ => {
            let message = format!("{} frames have a tool called {name}", named.len());
            Err(Error::new(Code::Ambiguous, message, "Choose one with `tabwire frame TARGET`."))
        }
    }
}

async fn invoke(frame: &Frame, name: &str, input: serde_json::Map<String, Value>) -> Result<Value> {
    let tab = &frame.tab;
    let (target, document) = {
        let frames = &tab.state().frames;
        (frames.target_of(&frame.id), frames.get(&frame.id).map(|record| record.loader_id.clone()))
    };
    let call = json!({ "frameId": frame.id, "toolName": name, "input": input });
    let Invoked { invocation_id } = tab.send_to(target, "WebMCP.invokeTool", call).await?;
    let response = tab.until(|state| {
        let mut responses = state.webmcp.iter().flat_map(|heard| &heard.responses);
        let response = responses.find(|response| response.invocation_id == invocation_id);
        let has_left =
            state.frames.get(&frame.id).map(|record| &record.loader_id) != document.as_ref();
        response.cloned().map(Ok).or_else(|| has_left.then(|| Err(page_changed())))
    });
    let Response { status, output, error_text, exception, .. } = response.await??;
    if status == Status::Completed {
        return Ok(output);
    }
    let thrown = exception.and_then(|thrown| thrown.description);
    let cause = thrown.or(error_text).unwrap_or_else(|| "it was cancelled".to_owned());
    let cause = inline(cause.lines().next().unwrap_or_default(), 300);
    let hint = "It may have done part of its work. Run `tabwire snapshot` before you repeat it.";
    Err(Error::new(Code::ScriptError, format!("the page's tool failed: {cause}"), hint))
}
