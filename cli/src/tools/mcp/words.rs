//! A tool call, as the words that the ordinary parser reads.
//!
//! Values follow `=` or `--`, so no text, whatever it starts with, can pass for a flag.

use super::schema::{chooser, is_list, may_be_bare, named};
use crate::help::visible;
use clap::{Arg, Command};
use rmcp::model::JsonObject;
use serde_json::Value;
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Result};

pub fn of_call(tool: &Command, mut given: JsonObject) -> Result<Vec<String>> {
    given.retain(|_, value| !value.is_null());
    let action = tool.has_subcommands().then(|| given.remove(chooser(tool))).flatten();
    let (mut form, mut words) = (tool, vec![tool.get_name().to_owned()]);
    for step in action.as_ref().map_or_default(text).split_whitespace() {
        let outer = named(form).into_iter().filter(|(_, argument)| !argument.is_global_set());
        words.extend(flags(outer, &mut given)?);
        form = form.find_subcommand(step).ok_or_else(|| {
            let actions: Vec<_> = visible(form).map(Command::get_name).collect();
            usage(format!("there is no action `{}`", inline(step, 40)), &actions)
        })?;
        words.push(form.get_name().to_owned());
    }

    let arguments = named(form);
    let names: Vec<_> = arguments.iter().map(|(name, _)| name.as_str()).collect();
    if let Some(unknown) = given.keys().find(|key| !names.contains(&key.as_str())) {
        return Err(usage(format!("there is no argument `{}`", inline(unknown, 40)), &names));
    }
    words.extend(flags(arguments.iter().cloned(), &mut given)?);

    words.push("--".to_owned());
    for (name, argument) in arguments.iter().filter(|(_, argument)| argument.is_positional()) {
        match (given.remove(name), argument.get_default_values().first()) {
            (Some(value), _) => words.extend(values(argument, &value)),
            (None, _) if given.is_empty() && !argument.is_required_set() => {}
            (None, Some(default)) => words.push(default.to_string_lossy().into_owned()),
            // It tells a lone path from a target by itself.
            (None, None) if tool.get_name() == "screenshot" => {}
            // The next value would slip into its place.
            (None, None) => return Err(usage(format!("`{name}` is missing"), &names)),
        }
    }
    Ok(words)
}

/// Takes the flags among `arguments` out of `given`.
fn flags<'a>(
    arguments: impl Iterator<Item = (String, &'a Arg)>,
    given: &mut JsonObject,
) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for (name, argument) in arguments {
        let Some(flag) = argument.get_long().map(|long| format!("--{long}")) else { continue };
        let Some(value) = given.remove(&name) else { continue };
        let is_switch = !argument.get_action().takes_values();
        match text(&value).as_str() {
            "true" if is_switch => words.push(flag),
            "false" if is_switch => {}
            _ if is_switch => {
                return Err(usage(format!("`{name}` is a switch"), &["true", "false"]));
            }
            _ if may_be_bare(argument) && value == false => {}
            _ if may_be_bare(argument) && (value == true || value == "") => words.push(flag),
            _ => words.extend(values(argument, &value).iter().map(|v| format!("{flag}={v}"))),
        }
    }
    Ok(words)
}

fn values(argument: &Arg, value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) if is_list(argument) => items.iter().map(text).collect(),
        single => vec![text(single)],
    }
}

/// A string as it is, and anything else as JSON.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn usage(message: String, choices: &[&str]) -> Error {
    Error::new(Code::Usage, message, format!("It takes: {}.", choices.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{Parsed, Verb, parse};
    use proptest::prelude::*;
    use serde_json::json;
    use std::sync::LazyLock;
    use tabwire_protocol::Local;

    static GRAMMAR: LazyLock<Command> = LazyLock::new(crate::help::built);

    fn words(tool: &str, given: Value) -> Result<Vec<String>> {
        of_call(GRAMMAR.find_subcommand(tool).unwrap(), given.as_object().unwrap().clone())
    }

    #[test]
    fn calls_become_commands() {
        for (tool, given, line) in [
            ("click", json!({ "target": "e1", "count": 2, "tab": null }), "click --count=2 -- e1"),
            ("snapshot", json!({ "interactive": true, "all": false }), "snapshot --interactive --"),
            ("press", json!({ "keys": ["a", "Tab"] }), "press -- a Tab"),
            ("press", json!({ "keys": "Enter", "timeout": 50 }), "press --timeout=50 -- Enter"),
            ("scroll", json!({ "pixels": 30 }), "scroll -- down 30"),
            ("wait", json!({ "change": "" }), "wait --change --"),
            ("tab", json!({ "tab": "t2" }), "tab -- t2"),
            ("tab", json!({ "action": "close", "tab": "t2" }), "tab close -- t2"),
            ("get", json!({ "action": "attr", "name": "id", "target": "a" }), "get attr -- a id"),
        ] {
            let words = words(tool, given).unwrap();
            assert_eq!(words.join(" "), line);
            assert!(matches!(parse(&words), Ok(Parsed::Run(_))), "{line}: {:?}", parse(&words));
        }
    }

    #[test]
    fn wrong_calls_are_told_what_the_tool_takes() {
        for (tool, given, hint) in [
            ("fill", json!({ "text": "#a" }), "target"),
            ("fill", json!({ "target": "#a", "stdin": true }), "env"),
            ("open", json!({ "url": "a", "session": "b" }), "url"),
            ("snapshot", json!({ "all": "yes" }), "true"),
            ("dialog", json!({ "action": "--help" }), "accept"),
        ] {
            assert!(words(tool, given).unwrap_err().hint.contains(hint), "{tool}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]

        #[test]
        fn text_stays_text(text in r#"(--|-h|--stdin|--env=A|[ ='"\n#é]){0,3}"#) {
            let words = words("fill", json!({ "target": "e1", "text": text })).unwrap();
            let Ok(Parsed::Run(invocation)) = parse(&words) else { panic!("{words:?}") };
            let Verb::Browser(mut command) = invocation.verb else { panic!("{words:?}") };
            let Local::ReadText(input) = command.local() else { panic!("{words:?}") };
            prop_assert_eq!(input.text.as_ref(), Some(&text));
        }
    }
}
