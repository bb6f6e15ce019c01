//! Writes a command that has run with locators for its refs, and variables for its secrets.

use super::names::Names;
use super::trace::{Seen, still_means};
use super::{Doing, caveat_of, deed_of};
use tabwire_devtools::mask;
use tabwire_model::{Meaning, Node, Role};
use tabwire_protocol::commands::{fields::Assignment, flows::Deed};
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::word::{Piece, Word};
use tabwire_protocol::{Ref, Target};

/// How many refs keep their locators, for a check that one's element has gone.
const RECENT: usize = 32;

pub struct Writer<'a> {
    pub doing: &'a Doing,
    pub names: &'a mut Names,
    pub recent: &'a mut Vec<(Ref, Target)>,
}

impl Writer<'_> {
    pub fn deed(&mut self, phrase: Phrase) -> Deed {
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
    pub fn field(&mut self, Assignment { target, value }: &Assignment) -> Deed {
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
                let label = label.trim_prefix("label=");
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
