//! How the engine, the probe and the model name an element.

use serde::{Deserialize, Serialize};

/// One document in one frame. A navigation brings a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ElementId {
    pub document: DocumentId,
    /// The probe's number for the element, which holds for the life of the document.
    pub number: u32,
}
