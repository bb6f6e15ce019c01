//! Asks Chrome for its own accessibility tree.

use crate::frame::{Element, Frame};
use crate::world::as_page_changed;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;
use tabwire_model::{NativeNode, Tree, shown_natively};
use tabwire_protocol::Result;

/// How many nodes are matched to their elements at once.
const AT_ONCE: usize = 200;
/// How many of a document's custom elements Chrome is asked about.
const MOST_OPAQUE: usize = 50;

#[derive(Deserialize)]
struct Nodes {
    nodes: Vec<NativeNode>,
}

/// Chrome's tree of one frame, of which `facts` is the probe's. `root` is in it if it can be.
pub(super) async fn read(frame: &Frame, facts: &Tree, root: Option<&Element>) -> Result<Tree> {
    let document = frame.document().await?;
    let asked = frame.send::<Nodes>("Accessibility.getFullAXTree", json!({ "frameId": frame.id }));
    let Nodes { nodes } = asked.await.map_err(as_page_changed)?;
    let mut numbers = HashMap::new();
    if let Some(root) = root.filter(|root| root.id.document == document) {
        numbers.insert(root.backend_node().await?, root.id.number);
    }
    let shown = shown_natively(&nodes);
    let needed: Vec<_> = shown
        .iter()
        .filter(|(node, _)| node.needs_element())
        .filter_map(|(node, _)| node.backend_node)
        .collect();
    for some in needed.chunks(AT_ONCE) {
        let elements = join_all(some.iter().map(|&node| frame.element_of_node(node))).await;
        // An element that has gone since is shown without a ref.
        numbers.extend(
            some.iter()
                .zip(elements)
                .filter_map(|(&node, element)| Some((node, element.ok()?.id.number))),
        );
    }
    Ok(Tree::from_native(document, &nodes, &numbers, facts))
}

/// Adds to `tree` what custom elements tell only the browser.
pub(super) async fn fill_in(frame: &Frame, tree: &mut Tree) {
    let ask = async |id| {
        let node = Element { frame: frame.clone(), id }.backend_node().await.ok()?;
        let only = json!({ "backendNodeId": node, "fetchRelatives": false });
        let Nodes { nodes } = frame.send("Accessibility.getPartialAXTree", only).await.ok()?;
        Some((id, nodes.into_iter().next()?))
    };
    let answers = join_all(tree.opaque_elements().take(MOST_OPAQUE).map(ask)).await;
    answers.iter().flatten().for_each(|(id, native)| tree.fill_in(*id, native));
}
