//! Rich and code editors, which keep a model of their own and may draw only a part of it.

use super::Entry;
use crate::actions::despite_its_effect;
use crate::actions::field::Selection;
use crate::failure::page_changed;
use tabwire_model::readback::{Verdict, judge_editor};
use tabwire_protocol::Result;

impl Entry<'_> {
    pub(super) async fn fill_editor(&self) -> Result<String> {
        self.field.prepare(Selection::All).await?;
        self.cx.commit();
        self.clear_editor().await?;
        let element = &self.field.subject.element;
        // A code editor indents and closes brackets in what is typed, but not in what is pasted.
        let is_code = self.text.contains("\n ") || self.text.contains("\n\t");
        let paste = async || element.probe::<bool>("pasteInto", [&self.text]).await;
        let was_pasted = is_code && paste().await?;
        if !was_pasted && !self.text.is_empty() {
            self.keys.insert(&self.text).await?;
        }
        let (mut verdict, mut held) = self.read_editor(&self.text).await?;
        if !matches!(verdict, Verdict::Same | Verdict::Reformatted) && !self.text.is_empty() {
            self.clear_editor().await?;
            if was_pasted || !paste().await? {
                self.keys.insert(&self.text).await?;
            }
            (verdict, held) = self.read_editor(&self.text).await?;
        }
        despite_its_effect(self.keys.nudge().await)?;
        self.conclude("filled", verdict, &held)
    }

    /// An editor only knows the selection that its own keys made.
    async fn clear_editor(&self) -> Result<()> {
        self.keys.tap("ControlOrMeta+a").await?;
        self.keys.tap("Backspace").await
    }

    pub(super) async fn read_editor(&self, wanted: &str) -> Result<(Verdict, String)> {
        self.field.subject.element.probe_document::<()>("drawn", ()).await?;
        let drawn = self.held().await?.ok_or_else(page_changed)?.value;
        let held = match judge_editor(wanted, &drawn) {
            Verdict::Same => drawn,
            _ => self.whole_text().await?.unwrap_or(drawn),
        };
        Ok((judge_editor(wanted, &held), held))
    }

    /// All of an editor's text, even the lines that it has not drawn. Leaves the caret at the end.
    pub(super) async fn whole_text(&self) -> Result<Option<String>> {
        let element = &self.field.subject.element;
        self.keys.tap("ControlOrMeta+a").await?;
        element.probe::<()>("drawn", ()).await?;
        let copied = element.probe("copyFrom", ()).await?;
        self.keys.tap(if self.field.facts.leftward { "ArrowLeft" } else { "ArrowRight" }).await?;
        Ok(copied)
    }
}
