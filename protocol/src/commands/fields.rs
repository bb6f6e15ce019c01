//! The keyboard, and form fields.

use crate::definition::command_group;
use crate::keys::{Chord, Key};
use crate::{Behaviour, Code, Definition, Error, Local, Observation, Target, TextInput};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use std::str::FromStr;

command_group! { Fields, "Type and choose", [
    Fill,
    Type,
    Select,
    Form,
    #[command(alias = "key")]
    Press,
    Keydown,
    Keyup,
    #[command(subcommand)]
    Keyboard,
]}

/// Replace what a field or an editor holds, and read it back
///
/// A value that the field reformats is reported as held; one that it cuts or rejects is an error.
/// Dates and times take ISO values, and colours take #rrggbb.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Fill {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
    #[command(flatten)]
    pub input: TextInput,
}

impl Definition for Fill {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &[
        "tabwire fill @e3 'desk lamp'",
        "tabwire fill @e4 --env SHOP_PASSWORD",
        "tabwire fill @e7 2031-04-09",
        "tabwire fill @e9 --file notes.md",
    ];

    fn local(&mut self) -> Local<'_> {
        Local::ReadText(&mut self.input)
    }
}

/// Type at the end of a field, key by key
///
/// For fields that listen to keys: suggestions, tags, and codes split over several boxes.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Type {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
    #[command(flatten)]
    pub input: TextInput,
}

impl Definition for Type {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire type @e3 lam"];

    fn local(&mut self) -> Local<'_> {
        Local::ReadText(&mut self.input)
    }
}

/// Choose options in a select, a listbox or a combobox
///
/// An option is named by its value, its label, or a part of its label that no other has. A miss
/// lists the options.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Select {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
    /// The options to choose
    #[arg(required = true, allow_negative_numbers = true)]
    pub values: Vec<String>,
    /// Keep the options that are already chosen
    #[arg(long)]
    pub add: bool,
}

impl Definition for Select {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire select @e6 Peru", "tabwire select @e8 red green --add"];
}

/// Fill several fields in one call
///
/// Each field is filled, chosen from, checked or unchecked as its kind requires. It stops at the
/// first that fails, and says how far it got.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Form {
    /// A field's label, ref or #id, then `=` and its value; a checkbox takes true or false
    #[arg(required = true, value_name = "LABEL=VALUE")]
    pub fields: Vec<Assignment>,
}

impl Definition for Form {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &[
        "tabwire form 'Street=12 Mill Lane' Country=Peru 'Gift wrap=true'",
        "tabwire form @e3=lamp @e4=2",
    ];
}

/// One field of a form, and what to put in it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub target: Target,
    pub value: String,
}

impl Assignment {
    /// What a value means for a checkbox.
    pub fn switch(value: &str) -> Option<bool> {
        match value.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" | "checked" => Some(true),
            "false" | "no" | "off" | "0" | "unchecked" => Some(false),
            _ => None,
        }
    }
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((field, value)) = text.split_once('=').filter(|(field, _)| !field.is_empty())
        else {
            let hint = "Write each field as LABEL=VALUE, quoted if it has spaces.";
            return Err(Error::new(Code::Usage, "a field needs a label and `=`", hint));
        };
        let target = match field.parse() {
            Ok(target @ Target::Ref(_)) => target,
            parsed if field.starts_with(['#', '@']) => parsed?,
            _ => format!("label={field}").parse()?,
        };
        Ok(Self { target, value: value.to_owned() })
    }
}

/// Press keys or chords, one after another, where the focus is
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Press {
    /// Such as Enter, Tab, a, Control+a or ControlOrMeta+Shift+z
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<Chord>,
}

impl Definition for Press {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire press Enter", "tabwire press Control+a Backspace"];
}

/// Press a key and hold it
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Keydown {
    /// Such as Shift
    pub key: Key,
}

impl Definition for Keydown {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire keydown Shift"];
}

/// Release a key
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Keyup {
    /// Such as Shift
    pub key: Key,
}

impl Definition for Keyup {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire keyup Shift"];
}

/// Enter text where the focus is
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
pub enum Keyboard {
    /// Key by key
    Type(TextInput),
    /// All at once, with no key events
    Inserttext(TextInput),
}

impl Definition for Keyboard {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] =
        &["tabwire keyboard type hello", "tabwire keyboard inserttext 'a long passage'"];

    fn local(&mut self) -> Local<'_> {
        let (Self::Type(input) | Self::Inserttext(input)) = self;
        Local::ReadText(input)
    }
}
