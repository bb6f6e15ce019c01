//! Makes steps of what the user does.

use super::names::Names;
use super::{Obstacle, caveat_of, deed_of, left_out};
use serde::Deserialize;
use tabwire_devtools::mask;
use tabwire_model::{DocumentId, ElementId, Node, States, Tree};
use tabwire_protocol::Target;
use tabwire_protocol::commands::flows::{Amendment, Deed};
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::word::Word;

const MOST_DEEDS: usize = 2_000;

/// What the probe reports.
#[derive(Deserialize)]
pub struct Report {
    pub document: DocumentId,
    /// The element, and then what may stand in for it: its label, or all that it is inside.
    numbers: Vec<u32>,
    /// The document as it was before the page could answer. Absent if the element is the last one.
    pub facts: Option<String>,
    act: Act,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Act {
    Click {
        button: String,
        modifiers: String,
    },
    /// The last two clicks were one gesture.
    Dblclick,
    /// A secret has no value here, since that stays in the page.
    Fill {
        value: Option<String>,
    },
    Select {
        values: Vec<String>,
    },
    Check {
        on: bool,
    },
    Upload,
    Press {
        chord: String,
    },
}

/// The element of the last report.
struct Subject {
    element: ElementId,
    name: String,
    target: Option<Target>,
    /// Whether the steps so far leave the focus on it.
    has_focus: bool,
}

#[derive(Default)]
pub struct Transcript {
    deeds: Vec<Deed>,
    names: Names,
    subject: Option<Subject>,
    /// The field that the last step fills.
    filling: Option<ElementId>,
    amendments: Vec<Amendment>,
}

impl Transcript {
    pub fn take_amendments(&mut self) -> Vec<Amendment> {
        std::mem::take(&mut self.amendments)
    }

    /// Adds a step in place of the last `replaced`.
    fn put(&mut self, replaced: usize, deed: Deed) {
        let keep = self.deeds.len().saturating_sub(replaced);
        let deed = match keep {
            ..MOST_DEEDS => deed,
            MOST_DEEDS => left_out("the rest", "a recording has at most 2,000 steps"),
            _ => return,
        };
        self.filling = None;
        self.deeds.truncate(keep);
        self.deeds.push(deed.clone());
        self.amendments.push(Amendment { keep, deed });
    }

    pub fn leave_out(&mut self, what: &str, obstacle: Obstacle) {
        let deed = left_out(what, obstacle);
        self.put(usize::from(self.deeds.last() == Some(&deed)), deed);
    }

    /// A step that has no element. `called` says what any text in it is for.
    pub fn add(&mut self, phrase: &Phrase, called: &str) {
        let deed = self.deed(phrase, called);
        // Chrome can announce one navigation twice.
        self.put(usize::from(phrase.verb == "open" && self.deeds.last() == Some(&deed)), deed);
    }

    fn deed(&mut self, phrase: &Phrase, called: &str) -> Deed {
        deed_of(phrase, |part| {
            Ok(match part {
                Part::Address(url) => self.names.address(url, &[]),
                Part::Entered(text) if !text.is_empty() && mask::named(called, text) != *text => {
                    Word::variable(&self.names.of(called, called))
                }
                Part::Plain(text) | Part::Entered(text) | Part::Script(text) => {
                    text.as_str().into()
                }
                Part::Target(target) => target.to_string().as_str().into(),
            })
        })
    }

    /// `tree` is made of the report's facts, if it has any.
    pub fn on_report(&mut self, report: &Report, tree: Option<&Tree>) {
        let element = |number: &u32| ElementId { document: report.document, number: *number };
        let mut nodes = report.numbers.iter().filter_map(|number| tree?.find(element(number)));
        let node = match report.act {
            Act::Click { .. } => nodes.clone().find(|node| node.is_control()).or(nodes.next()),
            _ => nodes.next(),
        };
        let Some(element) = report.numbers.first().map(element) else { return };
        let earlier = self.subject.take();
        let has_focus = earlier.as_ref().is_some_and(|it| it.element == element && it.has_focus);
        let mut subject = match earlier.filter(|it| it.element == element && tree.is_none()) {
            Some(same) => same,
            None => Subject {
                element,
                name: node.map_or_default(|node| node.name().to_owned()),
                target: node.and_then(Node::lasting_target),
                has_focus,
            },
        };
        self.on_act(&report.act, &mut subject, node);
        self.subject = Some(subject);
    }

    fn on_act(&mut self, act: &Act, subject: &mut Subject, node: Option<Node>) {
        let plain = |text: &String| Part::Plain(text.clone());
        let toggle = |on| Phrase::new(if on { "check" } else { "uncheck" }, []);
        match act {
            // A press on the page's background does nothing that could be done again.
            Act::Click { .. }
                if subject.target.is_none() && !node.is_some_and(Node::is_control) => {}
            Act::Click { button, modifiers } => {
                let click = Phrase::new("click", [])
                    .option("button", (button != "left").then(|| plain(button)))
                    .option("modifiers", (!modifiers.is_empty()).then(|| plain(modifiers)));
                let toggled = node.filter(|it| it.role().is_checkable() && click.flags.is_empty());
                let phrase = match toggled.map(|it| (it.is(States::CHECKED), it.role().to_string()))
                {
                    Some((was_on, role)) if !role.starts_with("menuitem") => {
                        toggle(!was_on || role == "radio")
                    }
                    _ => click,
                };
                self.put_on(subject, 0, phrase, None);
            }
            Act::Dblclick => {
                if let [.., first, second] = &self.deeds[..]
                    && first == second
                    && first.words.first() == Some(&"click".into())
                {
                    let mut deed = second.clone();
                    deed.words[0] = "dblclick".into();
                    self.put(2, deed);
                }
            }
            Act::Fill { value } => {
                let replaced = usize::from(self.filling == Some(subject.element));
                let called = if subject.name.is_empty() { "secret" } else { &subject.name };
                let shown =
                    value.as_ref().filter(|text| mask::named(&subject.name, text) == **text);
                let text = shown.map_or_else(
                    || Word::variable(&self.names.of(called, subject.element)),
                    |text| text.as_str().into(),
                );
                let entered = Part::Entered(shown.cloned().unwrap_or_default());
                self.put_on(subject, replaced, Phrase::new("fill", [entered]), Some(text));
                self.filling = Some(subject.element);
            }
            Act::Select { values } if values.is_empty() => {
                self.leave_out("select", "it cannot choose no option");
            }
            Act::Select { values } => {
                let replaced = usize::from(self.filling == Some(subject.element));
                self.put_on(
                    subject,
                    replaced,
                    Phrase::new("select", values.iter().map(plain)),
                    None,
                );
                self.filling = Some(subject.element);
            }
            Act::Check { on } => self.put_on(subject, 0, toggle(*on), None),
            Act::Upload => {
                let path = Word::variable(&self.names.of("file", self.deeds.len()));
                self.put_on(
                    subject,
                    0,
                    Phrase::new("upload", [Part::Entered(String::new())]),
                    Some(path),
                );
            }
            Act::Press { chord } => {
                if !subject.has_focus && node.is_some_and(Node::is_control) {
                    self.put_on(subject, 0, Phrase::new("focus", []), None);
                }
                self.add(&Phrase::new("press", [plain(chord)]), "");
            }
        }
    }

    /// Adds `phrase` with the subject as its first operand, and `entered` as its text.
    fn put_on(
        &mut self,
        subject: &mut Subject,
        replaced: usize,
        mut phrase: Phrase,
        entered: Option<Word>,
    ) {
        let Some(target) = &subject.target else {
            return self.leave_out(phrase.verb, "its element has no locator");
        };
        subject.has_focus = true;
        phrase.operands.insert(0, Part::Plain(target.to_string()));
        let deed = deed_of(&phrase, |part| match part {
            Part::Plain(text) => Ok(text.as_str().into()),
            _ => Ok(entered.clone().unwrap_or_default()),
        });
        self.put(replaced, Deed { caveat: deed.caveat.or_else(|| caveat_of(target)), ..deed });
    }
}
