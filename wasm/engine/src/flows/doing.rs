//! Follows one command, and makes steps of it once its reply has gone.

use super::names::Names;
use super::writer::Writer;
use super::{Obstacle, Trace, address, left_out, standpoint};
use crate::context::Context;
use crate::sight;
use std::rc::Rc;
use tabwire_devtools::mask;
use tabwire_model::{Node, States, Tree, Value};
use tabwire_protocol::commands::fields::{Assignment, Fields, Keydown, Keyup};
use tabwire_protocol::commands::flows::{Deed, Standpoint};
use tabwire_protocol::commands::pointer::Pointer;
use tabwire_protocol::commands::{scripting::Scripting, tabs::Tabs, user::User};
use tabwire_protocol::keys::{Key, Modifiers};
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::{Answer, Command, Options, Ref, Result, Target};

/// The groups of commands that serve the session or look into the page, and are no part of a task.
const ASIDE: [&str; 3] = ["Sessions", "Flows", "Record and audit"];

enum Kind {
    Phrase(Phrase),
    Form(Vec<Assignment>),
    /// Keys that write, and so could spell a secret.
    Letters(Phrase),
    Attach,
    LeftOut(Obstacle),
}

/// A command that is under way, or has just ended.
pub struct Doing {
    verb: &'static str,
    kind: Kind,
    pub(super) options: Options,
    is_a_change: bool,
    from: Standpoint,
    address: Option<String>,
    /// The question of the dialog that it answers.
    pub(super) question: Option<String>,
    pub(super) trace: Trace,
    pub(super) after: Option<Rc<Tree>>,
}

impl Doing {
    /// `None` for a command that no flow needs.
    pub fn begin(cx: &Context, command: &Command) -> Option<Self> {
        let entry = command.entry();
        let kind = match (command, Phrase::of(command)) {
            (_, Some(phrase)) if writes_letters(command) => Kind::Letters(phrase),
            (_, Some(phrase)) => Kind::Phrase(phrase),
            (Command::Fields(Fields::Form(form)), _) => Kind::Form(form.fields.clone()),
            (Command::User(User::Attach(attach)), _) if !attach.list => Kind::Attach,
            (Command::User(_) | Command::Logs(_) | Command::Pointer(Pointer::Highlight(_)), _) => {
                return None;
            }
            (Command::Scripting(Scripting::Crawler(_)), _) => return None,
            _ if !cx.behaviour.changes || ASIDE.contains(&entry.group) => return None,
            _ => Kind::LeftOut("such commands are not saved"),
        };
        cx.trace.borrow_mut().is_wanted = !matches!(kind, Kind::LeftOut(_));
        let tab = cx.session.choose_tab(cx.options.tab).ok();
        let dialog = tab.filter(|_| matches!(command, Command::Tabs(Tabs::Dialog(_))));
        Some(Self {
            verb: entry.type_name,
            kind,
            options: cx.options.clone(),
            is_a_change: cx.behaviour.changes,
            from: standpoint(&cx.session),
            address: address(&cx.session),
            question: dialog
                .and_then(|tab| Some(tab.state().dialogs.open.as_ref()?.message.clone())),
            trace: Trace::default(),
            after: None,
        })
    }

    pub fn end(mut self, cx: &Context, outcome: &Result<Answer>) {
        match outcome {
            Ok(_) if matches!(self.kind, Kind::Attach) => {
                self.kind =
                    Kind::Phrase(Phrase::new("tab new", address(&cx.session).map(Part::Address)));
                self.options.timeout = None;
            }
            Ok(_) => {}
            Err(_) if cx.has_committed() => {
                self.kind = Kind::LeftOut("it failed after it had begun")
            }
            Err(_) => return,
        }
        self.trace = cx.trace.take();
        self.after = cx.tab_in_use().and_then(|tab| sight::last_tree(cx, &tab));
        cx.session.history.add(&cx.session, self);
    }

    pub fn is_a_change(&self) -> bool {
        self.is_a_change
    }

    pub fn into_deeds(self, names: &mut Names, recent: &mut Vec<(Ref, Target)>) -> Vec<Deed> {
        let secrets = &self.options.secrets;
        // A query can hold a secret under any name.
        let page = self.address.as_deref().and_then(|url| url.split(['?', '#']).next());
        let from = Standpoint {
            has_query: page != self.address.as_deref(),
            page: page.map(|page| names.address(page, secrets).without(secrets)),
            ..self.from.clone()
        };
        let mut writer = Writer { doing: &self, names, recent };
        let deeds = match &self.kind {
            Kind::Letters(phrase) if self.may_be_in_a_secret_field() => {
                vec![left_out(phrase.verb, "its keys may be a secret")]
            }
            Kind::Phrase(phrase) | Kind::Letters(phrase) => vec![writer.deed(phrase.clone())],
            Kind::Form(fields) => fields.iter().map(|field| writer.field(field)).collect(),
            Kind::LeftOut(obstacle) => vec![left_out(&self.verb.to_lowercase(), obstacle)],
            Kind::Attach => Vec::new(),
        };
        deeds.into_iter().map(|deed| Deed { from: from.clone(), ..deed }).collect()
    }

    /// The focus may have moved on, so any secret that the page now holds counts.
    fn may_be_in_a_secret_field(&self) -> bool {
        let is_masked = |node: Node| matches!(node.value(), Some(Value::Masked(1..)));
        let is_named_so =
            |node: Node| node.is(States::FOCUSED) && mask::is_secret_name(node.name());
        let holds_one = |tree: &Rc<Tree>| tree.nodes().any(|it| is_masked(it) || is_named_so(it));
        self.options.no_observe || self.after.as_ref().is_none_or(holds_one)
    }

    pub(super) fn seen(&self, target: &Target) -> Option<Node<'_>> {
        self.trace.found.iter().find(|(found, _)| found == target)?.1.node()
    }
}

fn writes_letters(command: &Command) -> bool {
    let writes = |key: &Key| key.to_string().chars().count() == 1;
    match command {
        Command::Fields(Fields::Press(press)) => press.keys.iter().any(|chord| {
            writes(&chord.key) && chord.modifiers.without(Modifiers::SHIFT) == Modifiers::NONE
        }),
        Command::Fields(Fields::Keydown(Keydown { key }) | Fields::Keyup(Keyup { key })) => {
            writes(key)
        }
        _ => false,
    }
}
