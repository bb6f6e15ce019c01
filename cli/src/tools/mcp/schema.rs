//! A command's clap definition, as a tool's description and JSON Schema.

use super::catalogue::Offer;
use crate::help::visible;
use clap::{Arg, ArgAction, Command};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};
use std::any::TypeId;

/// The server's own command line settles these, or they cannot work without a shell.
const UNOFFERED: [&str; 7] = ["help", "stdin", "session", "browser", "json", "launch", "headed"];

/// What a client calls an argument, or `None` if a client cannot give it.
pub fn name_of(argument: &Arg) -> Option<String> {
    if let Some(long) = argument.get_long() {
        let is_own_flag = !argument.is_global_set() && !["help", "stdin"].contains(&long);
        return (is_own_flag || !UNOFFERED.contains(&long)).then(|| long.replace('-', "_"));
    }
    let shown = argument.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str());
    let is_word = !shown.is_empty() && shown.bytes().all(|letter| letter.is_ascii_alphabetic());
    Some(match shown {
        _ if is_list(argument) => argument.get_id().to_string(),
        _ if shown.contains("TARGET") => "target".to_owned(),
        _ if is_word => shown.to_lowercase(),
        _ => argument.get_id().to_string(),
    })
}

pub fn is_list(argument: &Arg) -> bool {
    let most = argument.get_num_args().map_or(1, |range| range.max_values());
    most > 1 || matches!(argument.get_action(), ArgAction::Append) && !may_be_bare(argument)
}

/// Whether it is a flag whose value can be left out.
pub fn may_be_bare(argument: &Arg) -> bool {
    let least = argument.get_num_args().map_or(1, |range| range.min_values());
    !argument.is_positional() && argument.get_action().takes_values() && least == 0
}

/// The argument that chooses among a command's subcommands.
pub fn chooser(command: &Command) -> &'static str {
    let mut arguments = forms(command).into_iter().flat_map(|(_, form)| form.get_arguments());
    let is_taken = arguments.any(|argument| name_of(argument).as_deref() == Some("action"));
    if is_taken { "subcommand" } else { "action" }
}

/// The command and all below it, each with the words that lead there.
fn forms(command: &Command) -> Vec<(String, &Command)> {
    let mut all = vec![(String::new(), command)];
    for child in visible(command) {
        let prefixed = |(words, form)| (format!("{} {words}", child.get_name()), form);
        all.extend(forms(child).into_iter().map(prefixed));
    }
    all.into_iter().map(|(words, form)| (words.trim().to_owned(), form)).collect()
}

pub fn tool(offer: &Offer) -> Tool {
    let command = &offer.command;
    let about = command.get_long_about().filter(|_| !offer.is_brief).or(command.get_about());
    let mut description = about.unwrap_or_default().to_string();
    let (mut properties, mut required, mut actions) = (JsonObject::new(), Vec::new(), Vec::new());

    for (words, form) in forms(command) {
        let mut signature = Vec::new();
        for (name, argument) in listed(offer, form) {
            let is_required = argument.is_required_set();
            signature.push(if is_required { name.clone() } else { format!("{name}?") });
            required.extend((is_required && words.is_empty()).then(|| name.clone()));
            let schema = property(argument);
            let merged = properties.remove(&name).map_or(schema.clone(), |old| merge(old, &schema));
            properties.insert(name, merged);
        }
        if !words.is_empty() && !form.is_subcommand_required_set() {
            if !offer.is_brief {
                let about = form.get_about().unwrap_or_default();
                description += &format!("\n{words} {{{}}}: {about}", signature.join(", "));
            }
            actions.push(words);
        }
    }
    if !actions.is_empty() {
        properties.insert(chooser(command).into(), json!({ "type": "string", "enum": actions }));
        required.extend(command.is_subcommand_required_set().then(|| chooser(command).into()));
    }

    let mut schema = JsonObject::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties.into());
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    let mut hints = ToolAnnotations::new().read_only(offer.only_reads);
    hints.destructive_hint = (!offer.only_reads).then_some(offer.is_destructive);
    Tool::new(command.get_name().to_owned(), description, schema).with_annotations(hints)
}

fn listed<'a>(offer: &Offer, form: &'a Command) -> Vec<(String, &'a Arg)> {
    let is_listed = |(name, argument): &(String, &Arg)| {
        let by_default = argument.is_required_set() || !offer.is_brief && !argument.is_global_set();
        offer.favoured.contains(&name.as_str()) || by_default
    };
    let mut arguments = named(form);
    arguments.retain(|(_, argument)| !argument.is_hide_set());
    arguments.retain(is_listed);
    // Every form has the global flags, and `tab`'s own argument must not be taken for --tab.
    let has_forms = offer.command.has_subcommands();
    arguments.retain(|(_, argument)| !(has_forms && argument.is_global_set()));
    arguments
}

/// A form's arguments by name. Where two would share one, the command's own comes before a global
/// flag, and a later one goes by its id.
pub fn named(form: &Command) -> Vec<(String, &Arg)> {
    let (global, own): (Vec<_>, Vec<_>) = form.get_arguments().partition(|a| a.is_global_set());
    let mut named: Vec<(String, &Arg)> = Vec::new();
    for argument in own.into_iter().chain(global) {
        let Some(name) = name_of(argument) else { continue };
        if named.iter().all(|(taken, _)| *taken != name) {
            named.push((name, argument));
        } else if !argument.is_global_set() {
            named.push((format!("{}_value", argument.get_id()), argument));
        }
    }
    named
}

fn property(argument: &Arg) -> Value {
    let mut schema = json!({ "type": kind(argument) });
    if argument.get_action().takes_values() {
        let choices = argument.get_possible_values();
        let choices = choices.iter().filter(|choice| !choice.is_hide_set());
        let choices: Vec<_> = choices.map(|choice| choice.get_name()).collect();
        if !choices.is_empty() {
            schema["enum"] = choices.into();
        }
    }
    if is_list(argument) {
        schema = json!({ "type": "array", "items": schema });
    }
    let help = argument.get_help().unwrap_or_default().to_string();
    // What follows these marks is advice for a shell.
    let ends = ["; put `--`", "; or the path", " [env:"].map(|mark| help.find(mark));
    let mut help = help[..ends.into_iter().flatten().min().unwrap_or(help.len())].to_owned();
    if may_be_bare(argument) && schema["enum"].is_null() {
        help += " (may be empty)";
    }
    if !help.is_empty() {
        schema["description"] = help.into();
    }
    schema
}

fn kind(argument: &Arg) -> &'static str {
    let parsed = argument.get_value_parser().type_id();
    let is_among = |types: &[TypeId]| types.iter().any(|id| parsed == *id);
    let unsigned = [TypeId::of::<u8>(), TypeId::of::<u16>(), TypeId::of::<u32>()];
    let wide =
        [TypeId::of::<u64>(), TypeId::of::<usize>(), TypeId::of::<i32>(), TypeId::of::<i64>()];
    if !argument.get_action().takes_values() {
        "boolean"
    } else if is_among(&unsigned) || is_among(&wide) {
        "integer"
    } else if is_among(&[TypeId::of::<f32>(), TypeId::of::<f64>()]) {
        "number"
    } else {
        "string"
    }
}

/// What two subcommands' arguments of one name have in common. Any value can be given as a string.
fn merge(mut old: Value, new: &Value) -> Value {
    if let Some(fields) = old.as_object_mut() {
        fields.retain(|key, value| new.get(key) == Some(value));
        fields.entry("type").or_insert("string".into());
        if fields["type"] == "array" {
            fields.entry("items").or_insert(json!({ "type": "string" }));
        }
    }
    old
}
