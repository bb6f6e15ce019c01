//! Follows one command, and makes steps of it once its reply has gone.
//!
//! While it runs, this only notes which elements it used, and keeps the tree that the agent last
//! saw. Locators are made from that tree, so the page is not asked for anything.

use super::names::Names;
use super::{Obstacle, address, caveat_of, deed_of, left_out, standpoint};
use crate::context::Context;
use crate::frame::Element;
use crate::sight;
use std::rc::Rc;
use tabwire_devtools::mask;
use tabwire_model::{ElementId, Likeness, Meaning, Node, Role, States, Tree, Value};
use tabwire_protocol::commands::fields::{Assignment, Fields, Keydown, Keyup};
use tabwire_protocol::commands::flows::{Deed, Standpoint};
use tabwire_protocol::commands::pointer::Pointer;
use tabwire_protocol::commands::{tabs::Tabs, user::User};
use tabwire_protocol::keys::{Key, Modifiers};
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::word::{Piece, Word};
use tabwire_protocol::{Answer, Command, Options, Ref, Result, Target, TextInput};

/// The groups of commands that serve the session or look into the page, and are no part of a task.
const ASIDE: [&str; 3] = ["Sessions", "Flows", "Record and audit"];

/// An element, in a tree that holds it.
struct Seen(Rc<Tree>, ElementId);

impl Seen {
    fn node(&self) -> Option<Node<'_>> {
        self.0.find(self.1)
    }

    fn in_last_look(cx: &Context, element: &Element) -> Option<Self> {
        let seen = Self(sight::last_tree(cx, &element.frame.tab)?, element.id);
        seen.node().is_some().then_some(seen)
    }
}

struct Entry {
    text: String,
    is_secret: bool,
    field: Option<Seen>,
}

#[derive(Default)]
pub struct Trace {
    is_wanted: bool,
    found: Vec<(Target, Seen)>,
    entries: Vec<Entry>,
}

/// Notes the element that a ref, or a selector of ids and classes, led to.
pub async fn found(cx: &Context, target: &Target, element: &Element) {
    if !cx.trace.borrow().is_wanted {
        return;
    }
    let mut seen = Seen::in_last_look(cx, element);
    if let Target::Ref(reference) = target {
        let meaning = cx.session.sight.borrow().refs.get(*reference).ok().cloned();
        let meaning = meaning.and_then(|known| known.meaning);
        seen = seen.filter(|seen| meaning.as_ref().is_none_or(|it| still_means(it, seen.node())));
        // The ref came with an error, or from before the worker restarted.
        if seen.is_none() && meaning.is_some() {
            let tree = Box::pin(sight::capture(cx)).await;
            seen = tree.ok().map(|tree| Seen(Rc::new(tree), element.id));
        }
    } else if !cx.behaviour.changes || !names_only_markup(target) {
        return;
    }
    let found = &mut cx.trace.borrow_mut().found;
    found.retain(|(earlier, _)| earlier != target);
    found.extend(seen.map(|seen| (target.clone(), seen)));
}

fn still_means(meaning: &Meaning, node: Option<Node>) -> bool {
    node.is_some_and(|node| meaning.likeness(node) != Likeness::Different)
}

/// `#save` or `button.primary`. Any other selector says something that its author meant.
fn names_only_markup(target: &Target) -> bool {
    matches!(target, Target::Css(css)
        if css.contains(['#', '.']) && css.chars().all(|c| c.is_alphanumeric() || "#.-_".contains(c)))
}

/// Notes that text is about to go into a field, which the page may mark as a secret's.
pub fn entering(cx: &Context, field: &Element, input: &TextInput, is_secret: bool) {
    let field = Seen::in_last_look(cx, field);
    cx.trace.borrow_mut().entries.push(Entry { text: input.as_str().to_owned(), is_secret, field });
}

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
    options: Options,
    is_a_change: bool,
    from: Standpoint,
    address: Option<String>,
    /// The question of the dialog that it answers.
    question: Option<String>,
    trace: Trace,
    after: Option<Rc<Tree>>,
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

    fn seen(&self, target: &Target) -> Option<Node<'_>> {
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

/// How many refs keep their locators, for a check that one's element has gone.
const RECENT: usize = 32;

struct Writer<'a> {
    doing: &'a Doing,
    names: &'a mut Names,
    recent: &'a mut Vec<(Ref, Target)>,
}

impl Writer<'_> {
    fn deed(&mut self, phrase: Phrase) -> Deed {
        let secrets = &self.doing.options.secrets;
        let mut caveat = None;
        let deed = deed_of(&phrase.under(&self.doing.options), |part| {
            let word = match part {
                Part::Plain(text) => text.as_str().into(),
                Part::Address(url) => self.names.address(url, secrets),
                Part::Entered(text) => self.entered(text),
                Part::Script(script) if may_hold_a_secret(script) => {
                    return Err("its script may hold a secret");
                }
                Part::Script(script) => script.as_str().into(),
                Part::Target(target) => {
                    let lasting = self.lasting(target).ok_or("its element has no locator")?;
                    caveat = caveat.take().or(caveat_of(&lasting).filter(|_| lasting != *target));
                    lasting.to_string().as_str().into()
                }
            };
            Ok(Word::without(&word, secrets))
        });
        Deed { caveat: deed.caveat.or(caveat), ..deed }
    }

    /// One field of a `form`, as the command for its kind if that is known.
    fn field(&mut self, Assignment { target, value }: &Assignment) -> Deed {
        let (field, text) = (Part::Target(target.clone()), Part::Entered(value.clone()));
        let phrase = match (self.doing.seen(target).map(Node::role), target) {
            (Some(role), _) if role.is_checkable() => {
                let is_on = Assignment::switch(value) == Some(true);
                Phrase::new(if is_on { "check" } else { "uncheck" }, [field])
            }
            (Some(Role::Combobox | Role::Listbox), _) => Phrase::new("select", [field, text]),
            (Some(_), _) | (_, Target::Ref(_)) => Phrase::new("fill", [field, text]),
            (None, _) => {
                let label = target.to_string();
                let label = label.strip_prefix("label=").unwrap_or(&label);
                let phrase = Phrase::new("form", [text]).under(&self.doing.options);
                return deed_of(&phrase, |part| match part {
                    Part::Plain(flag) => Ok(flag.as_str().into()),
                    _ => {
                        let value = self.entered(value).pieces().to_vec();
                        let word = [Piece::Text(format!("{label}="))].into_iter().chain(value);
                        Ok(word.collect::<Word>().without(&self.doing.options.secrets))
                    }
                });
            }
        };
        self.deed(phrase)
    }

    fn entered(&mut self, text: &str) -> Word {
        let Doing { trace, question, options, .. } = self.doing;
        let entries = trace.entries.iter().filter(|entry| entry.text == text);
        let of_entries = entries.map(|entry| {
            (entry.field.as_ref().and_then(Seen::node).map_or("", Node::name), entry.is_secret)
        });
        // What is compared with a field, or chosen in it, may be its secret too.
        let of_targets = trace.found.iter().filter(|_| trace.entries.is_empty());
        let of_targets = of_targets.filter_map(|(_, seen)| Some((seen.node()?.name(), false)));
        let revealed = (options.reveal && trace.entries.is_empty()).then_some(("", true));
        let asked = question.as_deref().map(|question| (question, false));
        let mut places = of_entries.chain(of_targets).chain(asked).chain(revealed);
        match places.find(|(name, is_secret)| *is_secret || mask::is_secret_name(name)) {
            _ if text.is_empty() => Word::default(),
            Some((name, _)) => {
                Word::variable(&self.names.unless_named(name, text, &options.secrets))
            }
            None if mask::any(text) != text => {
                Word::variable(&self.names.unless_named("text", text, &options.secrets))
            }
            None => text.into(),
        }
    }

    fn lasting(&mut self, target: &Target) -> Option<Target> {
        let made = self.doing.seen(target).and_then(|node| Some((node, node.lasting_target()?)));
        let mut inner = |target: &Target| self.lasting(target).map(Box::new);
        Some(match (target, made) {
            (Target::Ref(reference), Some((_, made))) => {
                self.recent.retain(|(known, _)| known != reference);
                self.recent.truncate(RECENT);
                self.recent.insert(0, (*reference, made.clone()));
                made
            }
            (Target::Ref(reference), None) => {
                self.recent.iter().find(|(known, _)| known == reference)?.1.clone()
            }
            (Target::Within { outer, inner: part }, _) => inner(outer)?.holding(*inner(part)?),
            (Target::Nth { of, index }, _) => inner(of)?.nth(*index),
            (Target::Near { of, text }, _) => Target::Near { of: inner(of)?, text: text.clone() },
            // A selector is not checked against the last look as a ref is, so the next must agree.
            (_, Some((node, made))) if caveat_of(&made).is_none() && self.is_unchanged(node) => {
                made
            }
            _ => target.clone(),
        })
    }

    fn is_unchanged(&self, node: Node) -> bool {
        let now =
            self.doing.after.as_ref().zip(node.element()).and_then(|(tree, id)| tree.find(id));
        !self.doing.options.no_observe && (now.is_none() || still_means(&Meaning::of(node), now))
    }
}

/// A script that has a string of its own and speaks of a secret may be giving one.
fn may_hold_a_secret(script: &str) -> bool {
    let mut words = script.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    mask::text(script) != script
        || script.contains(['"', '\'', '`']) && words.any(mask::is_secret_name)
}
