//! `vitals` and `a11y`. Their libraries run in the probe's world, which no page's CSP governs.

use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::{sight, targets};
use serde::Deserialize;
use serde_json::{Value, json};
use tabwire_protocol::commands::audits::{
    A11y, AuditReport, Finding, Violation, Vitals, VitalsReport,
};
use tabwire_protocol::commands::navigation::Open;
use tabwire_protocol::{Code, Error, Handler, Library, Millis, Result, text};

async fn load(frame: &Frame, library: Library, source: &str) -> Result<()> {
    if frame.probe("hasLibrary", [library.package]).await? {
        return Ok(());
    }
    if !library.is(source) {
        let message = format!("the script that was sent is not {library}");
        return Err(Error::new(
            Code::VersionMismatch,
            message,
            "Run `tabwire setup`, and try again.",
        ));
    }
    frame.extend_probe(&format!("{source}\n;noteLibrary({});", json!(library.package))).await
}

impl Handler<Vitals> for Context {
    async fn handle(&self, command: Vitals) -> Result<VitalsReport> {
        let main = self.tab().await?.main_frame();
        load(&main, Library::VITALS, &command.library).await?;
        Ok(VitalsReport { metrics: main.probe("vitalsSoFar", ()).await? })
    }
}

/// One document's part of an audit, and the frames in it that are to be audited too.
#[derive(Deserialize)]
struct Part {
    results: String,
    frames: Vec<(Option<u32>, Value)>,
}

#[derive(Deserialize)]
struct Merged {
    violations: Vec<Broken>,
    incomplete: Vec<String>,
    passed: usize,
}

#[derive(Deserialize)]
struct Broken {
    rule: String,
    impact: String,
    help: String,
    count: usize,
    /// A selector for each frame on the way to an element, and what is wrong with it.
    nodes: Vec<(Vec<Value>, String)>,
}

impl Handler<A11y> for Context {
    async fn handle(&self, command: A11y) -> Result<AuditReport> {
        if let Some(url) = command.url.clone() {
            Box::pin(self.handle(Open { url })).await?;
        }
        let root = match &command.selector {
            Some(target) => Some(Box::pin(targets::one(self, target)).await?),
            None => None,
        };
        let top = match &root {
            Some(element) => element.frame.clone(),
            None => self.tab().await?.scope(),
        };
        load(&top, Library::AXE, &command.library).await?;
        if let Some(tag) = top.probe::<Option<String>>("unknownAxeTag", [&command.tags]).await? {
            let message = format!("no rule has the tag {}", text::inline(&tag, 60));
            return Err(Error::new(
                Code::Usage,
                message,
                "Try wcag2a, wcag2aa, wcag21aa or best-practice.",
            ));
        }
        // axe takes the parts depth first, with a null for each frame that gave none.
        let first: Part =
            top.probe("auditPart", (root.map(|it| it.id.number), &command.tags)).await?;
        let (mut parts, mut pending) = (Vec::new(), Vec::new());
        let mut audited = Some((top.clone(), first));
        loop {
            parts.push(audited.map(|(frame, part)| {
                pending.extend(part.frames.into_iter().rev().map(|inner| (frame.clone(), inner)));
                part.results
            }));
            let Some((parent, (owner, context))) = pending.pop() else { break };
            let inner = audit_frame(self, parent, owner, context, &command);
            audited = crate::clock::within(Millis(30_000), inner).await.flatten();
            if audited.is_none() {
                self.note("a frame could not be audited");
            }
        }
        let merged: Merged = top.probe("mergeAudit", (parts, &command.tags, command.limit)).await?;
        let (mut violations, mut elements) = (Vec::new(), Vec::new());
        for Broken { rule, impact, help, count, nodes } in merged.violations {
            let mut findings = Vec::new();
            for (path, reason) in nodes {
                let Some(element) = locate(&top, &path).await? else { continue };
                elements.push(element);
                let selector =
                    path.last().map(|last| last.as_str().map_or(last.to_string(), str::to_owned));
                findings.push(Finding {
                    element: String::new(),
                    selector: selector.unwrap_or_default(),
                    reason,
                });
            }
            violations.push(Violation { rule, impact, help, count, findings });
        }
        let lines = Box::pin(sight::lines(self, &elements)).await?;
        for (finding, line) in violations.iter_mut().flat_map(|it| &mut it.findings).zip(lines) {
            finding.element = line;
        }
        Ok(AuditReport { violations, incomplete: merged.incomplete, passed: merged.passed })
    }
}

async fn audit_frame(
    cx: &Context,
    parent: Frame,
    owner: Option<u32>,
    context: Value,
    command: &A11y,
) -> Option<(Frame, Part)> {
    let frame = parent
        .element(owner?)
        .await
        .ok()?
        .content_frame()
        .await
        .ok()?
        .filter(|frame| cx.may_read(frame))?;
    load(&frame, Library::AXE, &command.library).await.ok()?;
    let part = frame.probe("auditPart", (context, &command.tags)).await.ok()?;
    Some((frame, part))
}

/// `None` if the element has left the page since.
async fn locate(top: &Frame, path: &[Value]) -> Result<Option<Element>> {
    let mut found: Option<Element> = None;
    for selector in path {
        let frame = match &found {
            Some(owner) => owner.content_frame().await?.ok_or_else(page_changed)?,
            None => top.clone(),
        };
        let Some(number) = frame.probe("auditedNumber", [selector]).await? else { return Ok(None) };
        found = Some(frame.element(number).await?);
    }
    Ok(found)
}
