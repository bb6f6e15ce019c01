//! Handles on a frame and on an element in it.

use crate::failure::page_changed;
use crate::tab::{FrameId, Tab};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::rc::Rc;
use tabwire_model::{DocumentId, ElementId};
use tabwire_protocol::Result;

#[derive(Clone)]
pub struct Frame {
    pub tab: Rc<Tab>,
    pub id: FrameId,
}

#[derive(Clone)]
pub struct Element {
    pub frame: Frame,
    pub id: ElementId,
}

impl Frame {
    /// The committed URL; on Chrome's error page, the URL that failed.
    pub fn url(&self) -> String {
        let state = self.tab.state();
        let Some(record) = state.frames.get(&self.id) else { return String::new() };
        record.unreachable_url.clone().unwrap_or_else(|| record.url.clone() + &record.url_fragment)
    }

    pub fn parent(&self) -> Option<Self> {
        let id = self.tab.state().frames.get(&self.id)?.parent_id.clone()?;
        Some(Self { tab: self.tab.clone(), id })
    }

    pub fn children(&self) -> Vec<Self> {
        let child = |id: &FrameId| Self { tab: self.tab.clone(), id: id.clone() };
        self.tab.state().frames.children(&self.id).map(child).collect()
    }

    /// This frame and all below it, parents before children.
    pub fn with_descendants(&self) -> Vec<Self> {
        let mut frames = vec![self.clone()];
        let mut next = 0;
        while let Some(children) = frames.get(next).map(Self::children) {
            frames.extend(children);
            next += 1;
        }
        frames
    }

    /// The frame in `tab` that shows `document` now.
    pub async fn showing(tab: &Rc<Tab>, document: DocumentId) -> Option<Self> {
        let frames = tab.main_frame().with_descendants();
        if let Some(frame) = frames.iter().find(|frame| frame.known_document() == Some(document)) {
            return Some(frame.clone());
        }
        // After a new attachment, each probe has to be asked its document's name again.
        for frame in frames.into_iter().filter(|frame| frame.known_document().is_none()) {
            if frame.unless_stuck(frame.document()).await.ok() == Some(document) {
                return Some(frame);
            }
        }
        None
    }

    fn known_document(&self) -> Option<DocumentId> {
        self.tab.state().frames.probe_world(&self.id)?.document
    }

    /// Gives an inner frame a moment to do `work`, since one stuck advert must not hold up a page.
    pub async fn unless_stuck<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        use tabwire_protocol::{Code, Error, Millis};
        if self.id == self.tab.scope().id {
            return work.await;
        }
        crate::clock::within(Millis(1_500), work).await.unwrap_or_else(|| {
            Err(Error::new(Code::Timeout, "the frame did not answer", "Try again in a moment."))
        })
    }

    /// Sends a DevTools command to the target that holds this frame.
    pub fn send<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let target = self.tab.state().frames.target_of(&self.id);
        self.tab.send_to(target, method, params)
    }

    /// The element with the probe's `number` in the frame's present document.
    pub async fn element(&self, number: u32) -> Result<Element> {
        Ok(Element {
            frame: self.clone(),
            id: ElementId { document: self.document().await?, number },
        })
    }

    /// The `<iframe>` that holds this frame; `None` for the main frame.
    pub async fn owner(&self) -> Result<Option<Element>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Owner {
            backend_node_id: i32,
        }
        let Some(parent) = self.parent() else { return Ok(None) };
        if let Some(id) = self.tab.state().frames.get(&self.id).and_then(|record| record.owner) {
            return Ok(Some(Element { frame: parent, id }));
        }
        let owner = parent.send::<Owner>("DOM.getFrameOwner", json!({ "frameId": self.id }));
        let node = owner.await.map_err(crate::world::as_page_changed)?.backend_node_id;
        let element = parent.element_of_node(node).await?;
        self.tab.update(|state| {
            state.frames.get_mut(&self.id).map(|record| record.owner = Some(element.id))
        });
        Ok(Some(element))
    }
}

impl Element {
    /// Calls the probe's function `name` with this element and then `arguments`, a tuple or array.
    pub async fn probe<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<T> {
        self.check_document().await?;
        self.frame.probe_on(self.id.number, name, arguments).await
    }

    /// Calls the probe in this element's document, whether or not the element is still there.
    pub async fn probe_document<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<T> {
        self.check_document().await?;
        self.frame.probe(name, arguments).await
    }

    async fn check_document(&self) -> Result<()> {
        if self.frame.document().await? == self.id.document { Ok(()) } else { Err(page_changed()) }
    }

    /// The frame that this element holds, if it is an `<iframe>`.
    pub async fn content_frame(&self) -> Result<Option<Frame>> {
        for child in self.frame.children() {
            if child.owner().await.ok().flatten().is_some_and(|owner| owner.id == self.id) {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// Another element of the same document.
    pub fn sibling(&self, number: u32) -> Self {
        Self { frame: self.frame.clone(), id: ElementId { number, ..self.id } }
    }
}
