//! Keeps a value as text where its argument has a language: a target, an address or a script.

use super::Variables;
use clap::{Arg, Command};
use std::any::TypeId;
use tabwire_protocol::commands::{fields::Assignment, waiting::Awaited};
use tabwire_protocol::word::{Piece, Word, script_escape};
use tabwire_protocol::{Code, Error, Result, Spot, Target, Wording};

/// Stand on each side of a variable's name while a target is parsed. They are for private use.
const HOLE: [char; 2] = ['\u{f8f0}', '\u{f8f1}'];

/// The text of `word`, as a value for `argument` of `command`.
pub fn fill(
    word: &Word,
    command: &Command,
    argument: Option<&Arg>,
    variables: &Variables,
) -> Result<String> {
    let each = |embed: fn(&str, &str) -> Result<String>| {
        word.filled(|name, before| embed(variables.get(name)?, before))
    };
    let as_it_is = || each(|value, _| Ok(value.to_owned()));
    let Some(argument) = argument.filter(|_| word.as_text().is_none()) else { return as_it_is() };
    let takes =
        |types: &[TypeId]| types.iter().any(|id| argument.get_value_parser().type_id() == *id);
    match (command.get_name(), argument.get_id().as_str()) {
        // Its words become a command, and its action is one of them.
        ("find", "words") => {
            let hint = "Use a locator, as in `click 'text=${NAME}'`.";
            Err(Error::new(Code::Usage, "`find` takes no variables", hint))
        }
        _ if takes(&[TypeId::of::<Assignment>()]) => each(in_assignment),
        _ if matches!(word.pieces(), [Piece::Variable(_)]) => as_it_is(),
        (_, "url" | "urls") => each(in_address),
        ("eval", "text") | ("wait", "function") => each(in_script),
        _ if takes(&[TypeId::of::<Target>(), TypeId::of::<Spot>(), TypeId::of::<Awaited>()]) => {
            let holed = word.filled(|name, _| Ok(format!("{}{name}{}", HOLE[0], HOLE[1])))?;
            match holed.parse() {
                Ok(target) => Ok(in_target(target, variables)?.to_string()),
                // Such as a number after `nth=`.
                Err(_) => each(|value, _| bare(value)),
            }
        }
        _ => as_it_is(),
    }
}

fn in_assignment(value: &str, before: &str) -> Result<String> {
    if before.contains('=') || !value.contains('=') && !value.contains(">>") {
        return Ok(value.to_owned());
    }
    let hint = "Write the label out, and put only the value in a variable: LABEL=${NAME}.";
    Err(Error::new(Code::Usage, "a variable's value would be more than a label", hint))
}

/// Before the query, a variable may well be a site or a path.
fn in_address(value: &str, before: &str) -> Result<String> {
    if !before.contains(['?', '#']) {
        return Ok(value.to_owned());
    }
    Ok(url::form_urlencoded::byte_serialize(value.as_bytes())
        .collect::<String>()
        .replace('+', "%20"))
}

/// Inside any kind of string this is the value, and outside one it is no code.
fn in_script(value: &str, _: &str) -> Result<String> {
    let is_number = value.parse::<f64>().is_ok();
    let escape =
        |c: char| if is_number || c.is_alphanumeric() { c.into() } else { script_escape(c) };
    Ok(value.chars().map(escape).collect())
}

fn in_target(target: Target, variables: &Variables) -> Result<Target> {
    let worded = |wording: Wording| -> Result<Wording> {
        let text = fill_holes(&wording.text, variables, |value, _| Ok(value.to_owned()))?;
        if text.trim().is_empty() && !wording.exact {
            let message = "a locator has no text, since its variable is empty";
            return Err(Error::new(Code::Usage, message, "Give the variable a value."));
        }
        Ok(Wording::new(&text, wording.exact))
    };
    let inner = |target: Box<Target>| in_target(*target, variables).map(Box::new);
    Ok(match target {
        Target::Ref(_) => target,
        Target::Css(css) => Target::Css(fill_holes(&quote_contains(&css), variables, in_css)?),
        Target::XPath(path) => Target::XPath(fill_holes(&path, variables, in_xpath)?),
        Target::Role { role, name } => Target::Role { role, name: name.map(worded).transpose()? },
        Target::Label(label) => Target::Label(worded(label)?),
        Target::Text(text) => Target::Text(worded(text)?),
        Target::Attribute { name, value } => Target::Attribute { name, value: worded(value)? },
        Target::Nth { of, index } => Target::Nth { of: inner(of)?, index },
        Target::Near { of, text } => Target::Near { of: inner(of)?, text: worded(text)? },
        Target::Within { outer, inner: part } => {
            Target::Within { outer: inner(outer)?, inner: inner(part)? }
        }
    })
}

fn fill_holes(
    text: &str,
    variables: &Variables,
    embed: fn(&str, &str) -> Result<String>,
) -> Result<String> {
    let mut filled = String::new();
    for (index, part) in text.split(HOLE).enumerate() {
        filled += &if index % 2 == 0 { part.into() } else { embed(variables.get(part)?, &filled)? };
    }
    Ok(filled)
}

/// Gives quotes to the text of `:contains()`, which may go without.
fn quote_contains(css: &str) -> String {
    let pattern = format!(r#"(:contains|:has-text)\(([^"'()]*{}[^"'()]*)\)"#, HOLE[0]);
    let bare_text = regex_lite::Regex::new(&pattern).expect("a valid pattern");
    bare_text.replace_all(css, "$1(\"$2\")").into_owned()
}

/// The quote that is open at the end of `text`.
fn open_quote(text: &str, has_escapes: bool) -> Option<char> {
    let (mut open, mut characters) = (None, text.chars());
    while let Some(c) = characters.next() {
        match c {
            '\\' if has_escapes => _ = characters.next(),
            '"' | '\'' if open.is_none() => open = Some(c),
            _ if open == Some(c) => open = None,
            _ => {}
        }
    }
    open
}

fn in_css(value: &str, before: &str) -> Result<String> {
    open_quote(before, true).map_or_else(
        || bare(value),
        |quote| Ok(value.replace('\\', r"\\").replace(quote, &format!("\\{quote}"))),
    )
}

fn in_xpath(value: &str, before: &str) -> Result<String> {
    match open_quote(before, false) {
        Some(quote) if value.contains(quote) => {
            let message = "a variable's value would end its string in the XPath";
            Err(Error::new(Code::Usage, message, "Use a locator, such as 'text=${NAME}'."))
        }
        Some(_) => Ok(value.to_owned()),
        None => bare(value),
    }
}

/// Outside quotes, only a part of a name or a number adds nothing to a selector.
fn bare(value: &str) -> Result<String> {
    if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        return Ok(value.to_owned());
    }
    let hint =
        "Put the variable in quotes, as in [id=\"row-${NAME}\"], or make it the whole target.";
    Err(Error::new(Code::Usage, "a variable's value would change the selector around it", hint))
}
