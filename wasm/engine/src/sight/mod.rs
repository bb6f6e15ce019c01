//! What the agent sees of a page: snapshots, refs, and what has changed since it last looked.

mod capture;
pub mod locate;
mod native;
mod refs;

pub use capture::{Wanted, capture};
pub use refs::{line, lines, resolve_ref};

use crate::context::Context;
use crate::frame::Element;
use crate::tab::Tab;
use crate::targets;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use tabwire_model::{Changes, Look, REPLY_BYTES, Refs, Snapshotting, Viewer};
use tabwire_protocol::commands::reading::{Snapshot, View};
use tabwire_protocol::{Code, Error, Handler, Result, TabId};

/// A session's memory of what it has been shown.
#[derive(Default)]
pub struct Sight {
    /// Serialisable, so that refs can outlive the worker.
    pub refs: Refs,
    last_looks: HashMap<TabId, Look>,
    just_checked: Option<refs::Checked>,
}

/// Lends `show` the means to give refs to the nodes of a tree of `tab`.
pub fn with_viewer<T>(cx: &Context, tab: &Tab, show: impl FnOnce(&mut Viewer) -> T) -> T {
    show(&mut Viewer { refs: &mut cx.session.sight.borrow_mut().refs, tab: tab.id, meanings: None })
}

async fn look(cx: &Context, tab: &Rc<Tab>, wanted: Wanted) -> Result<Look> {
    let tree = capture::capture_with(cx, wanted).await?;
    let page = if tab.state().scope.is_some() {
        tab.page().await?
    } else {
        tab.page_called(tree.title().to_owned(), tab.main_frame().url())
    };
    Ok(Look { tree: Rc::new(tree), page })
}

fn last_look(cx: &Context, tab: &Tab) -> Option<Look> {
    cx.session.sight.borrow().last_looks.get(&tab.id).cloned()
}

/// The page as the agent last saw it.
pub fn last_tree(cx: &Context, tab: &Tab) -> Option<Rc<tabwire_model::Tree>> {
    Some(cx.session.sight.borrow().last_looks.get(&tab.id)?.tree.clone())
}

/// Makes `look` the one that later changes are told against, and forgets what has gone for good.
fn remember(cx: &Context, tab: &Tab, look: Look) {
    tab.update(|state| state.scrolled_to_act = false);
    let open: HashSet<_> = cx.session.tabs().iter().map(|tab| tab.id).collect();
    let state = tab.state();
    let documents: HashSet<_> =
        state.frames.worlds.iter().filter_map(|world| world.document).collect();
    let sight = &mut *cx.session.sight.borrow_mut();
    // Outside the scope there may be documents that have not been asked their names again.
    let knows_all = state.scope.is_none();
    sight.refs.forget_documents(|owner, document| {
        if owner == tab.id {
            !knows_all || documents.contains(&document)
        } else {
            open.contains(&owner)
        }
    });
    sight.refs.forget_absent(tab.id, &look.tree);
    sight.last_looks.retain(|owner, _| open.contains(owner));
    sight.last_looks.insert(tab.id, look);
}

async fn changes_within(cx: &Context, budget: usize) -> Result<Changes> {
    let tab = cx.tab().await?;
    let now = look(cx, &tab, Wanted::default()).await?;
    let before = last_look(cx, &tab);
    let is_incidental = tab.state().scrolled_to_act;
    let compare = if is_incidental { Look::changes_despite_scrolling } else { Look::changes_since };
    let changes = with_viewer(cx, &tab, |viewer| compare(&now, before.as_ref(), budget, viewer));
    remember(cx, &tab, now);
    Ok(changes)
}

/// What changed since the last look, or what a new page shows. This becomes the last look.
pub async fn changes(cx: &Context) -> Result<String> {
    Ok(changes_within(cx, REPLY_BYTES).await?.text)
}

/// Has the next look be a first sight of the page.
pub fn forget_last_look(cx: &Context, tab: &Tab) {
    cx.session.sight.borrow_mut().last_looks.remove(&tab.id);
}

/// Whether the page, or one element of it, differs from the last look. It is no look itself,
/// unless there was none before.
pub async fn has_changed(cx: &Context, within: Option<&Element>) -> Result<bool> {
    let tab = cx.tab().await?;
    let now = look(cx, &tab, Wanted::default()).await?;
    let Some(before) = last_look(cx, &tab) else {
        remember(cx, &tab, now);
        return Ok(false);
    };
    Ok(now.differs_from(&before, within.map(|element| element.id)))
}

impl Handler<Snapshot> for Context {
    async fn handle(&self, asked: Snapshot) -> Result<View> {
        let tab = self.tab().await?;
        if asked.diff {
            let has_baseline = last_look(self, &tab).is_some();
            let Changes { mut text, any } = changes_within(self, asked.budget()).await?;
            if !has_baseline {
                text.insert_str(0, "no earlier look to compare with; the page as it is now:\n");
            }
            return Ok(View { text, found: any, ..View::default() });
        }
        let root = match &asked.selector {
            Some(target) => Some((target, Box::pin(targets::one(self, target)).await?)),
            None => None,
        };
        // Where links lead shows which of those with one name need telling apart.
        let wanted = Wanted { urls: asked.urls || asked.interactive, reveal: self.options.reveal };
        let now = look(self, &tab, wanted).await?;
        let native = if asked.native {
            let root = root.as_ref().map(|(_, element)| element);
            Some(Box::pin(capture::capture_native(self, wanted, root)).await?)
        } else {
            None
        };
        let tree = native.as_ref().unwrap_or(&now.tree);
        let root = root.map(|(target, element)| {
            tree.find(element.id).ok_or_else(|| {
                let hint =
                    "Run `tabwire snapshot` to see what is, or `tabwire get html` for its markup.";
                Error::new(Code::NotFound, format!("{target} is not shown on the page"), hint)
            })
        });
        let (root, with_data) = (root.transpose()?, self.options.json);
        let snapshotting = Snapshotting { tree, root, page: &now.page, asked: &asked, with_data };
        // A ref is checked against the page's facts, so that is where its meaning must come from.
        let meanings = asked.native.then_some(&*now.tree);
        let view = with_viewer(self, &tab, |Viewer { refs, tab, .. }| {
            snapshotting.view(&mut Viewer { refs, tab: *tab, meanings })
        })?;
        // A later reply must not print a revealed secret as the value that a field used to have.
        let now =
            if self.options.reveal { look(self, &tab, Wanted::default()).await? } else { now };
        remember(self, &tab, now);
        Ok(view)
    }
}
