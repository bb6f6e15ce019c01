//! A saved flow numbers its tabs from its own start, since a session never reuses a number.

use crate::arguments::Verb;
use crate::steps::Step;
use tabwire_protocol::commands::flows::Standpoint;
use tabwire_protocol::commands::tabs::{Tab, TabAction, Tabs};
use tabwire_protocol::{Command, TabId};

/// In a flow, t1 is the tab that it starts in, and the rest follow in the order that they open.
pub struct Numbering {
    first: Option<TabId>,
    opened_before: u32,
}

impl Numbering {
    pub fn from(start: &Standpoint) -> Self {
        Self { first: start.tab, opened_before: start.tabs_opened }
    }

    /// `None` for a tab that was open before the flow, other than the one that it starts in.
    pub fn in_flow(&self, tab: TabId) -> Option<TabId> {
        if self.first == Some(tab) {
            return Some(TabId(1));
        }
        let nth_new = tab.0.checked_sub(self.opened_before).filter(|nth| *nth > 0)?;
        Some(TabId(nth_new + u32::from(self.first.is_some())))
    }

    fn in_session(&self, tab: TabId) -> TabId {
        match self.first {
            Some(first) if tab == TabId(1) => first,
            first => TabId(
                self.opened_before.saturating_add(tab.0.saturating_sub(first.is_some().into())),
            ),
        }
    }

    /// Has the step name the session's tabs.
    pub fn apply(&self, step: &mut Step) {
        let renumber = |tab: &mut Option<TabId>| *tab = tab.map(|tab| self.in_session(tab));
        renumber(&mut step.globals.tab);
        if let Verb::Browser(Command::Tabs(Tabs::Tab(Tab { switch_to, action }))) = &mut step.verb {
            renumber(switch_to);
            if let Some(
                TabAction::Close { which } | TabAction::Keep { which } | TabAction::Show { which },
            ) = action
            {
                renumber(which);
            }
        }
    }
}
