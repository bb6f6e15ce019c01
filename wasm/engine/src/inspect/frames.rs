//! `frames` and `frame`.

use crate::context::Context;
use crate::frame::Frame;
use crate::{grants, sight, targets};
use tabwire_protocol::commands::inspecting::{self, FrameList, Frames, ListedFrame};
use tabwire_protocol::{Code, Error, Handler, Level, Result, Target, text::inline};

impl Handler<Frames> for Context {
    async fn handle(&self, _: Frames) -> Result<FrameList> {
        let tab = self.tab().await?;
        let (mut frames, mut pending) = (Vec::new(), vec![(tab.main_frame(), 0)]);
        while let Some((frame, depth)) = pending.pop() {
            let is_readable = self.may_read(&frame);
            if is_readable {
                pending.extend(frame.children().into_iter().rev().map(|child| (child, depth + 1)));
            }
            let line = match frame.parent() {
                None => "main".to_owned(),
                Some(parent) => match parent.unless_stuck(owner_line(self, &frame)).await {
                    Err(error) if error.code == Code::Timeout => "iframe".to_owned(),
                    line => line?,
                },
            };
            let current = depth > 0 && frame.id == tab.scope().id;
            frames.push(ListedFrame {
                depth,
                line,
                url: is_readable.then(|| frame.url()),
                current,
            });
        }
        Ok(FrameList { frames })
    }
}

async fn owner_line(cx: &Context, frame: &Frame) -> Result<String> {
    sight::line(cx, &frame.owner().await?.ok_or_else(crate::failure::page_changed)?).await
}

impl Handler<inspecting::Frame> for Context {
    async fn handle(&self, inspecting::Frame { target }: inspecting::Frame) -> Result<String> {
        let tab = self.tab().await?;
        if target == Target::Css("main".to_owned()) {
            tab.update(|state| state.scope = None);
            return Ok("commands now cover the whole page".to_owned());
        }
        let frame = targets::one(self, &target).await?.content_frame().await?.ok_or_else(|| {
            let hint = "Run `tabwire frames` and use a ref from it.";
            Error::new(Code::WrongKind, format!("{target} is not a frame"), hint)
        })?;
        grants::require(self, &frame, Level::Read).await?;
        tab.update(|state| state.scope = Some(frame.id.clone()));
        Ok(format!("commands now keep to {}; `frame main` undoes that", inline(&frame.url(), 200)))
    }
}
