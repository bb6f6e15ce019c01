//! The help and the command reference, both made from the commands' definitions.

#[cfg(test)]
mod documented;
mod man;

pub use man::man_page;

use crate::{arguments::Invocation, tools::Tool};
use clap::{Arg, Command, CommandFactory};

const WIDTH: usize = 100;

const LOOP: &str = "\
An agent's loop:
  tabwire open example.com     the reply shows the page, with a ref such as [ref=e3] on each control
  tabwire fill @e3 lamp        a TARGET is a ref, CSS, XPath or a locator
  tabwire click @e4            each action's reply shows what changed
  tabwire skills get core      the rest of what an agent needs to know
";

const EXIT_STATUS: &str =
    "Exit status: 0 done; 1 failed, or a check is false; 2 usage; 3 no browser reachable.";

/// What the help needs to know about a command, beyond its arguments.
#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub type_name: &'static str,
    pub group: &'static str,
    pub examples: &'static [&'static str],
}

fn rows() -> impl Iterator<Item = Row> {
    let engine = tabwire_protocol::Command::entries();
    let engine = engine.map(|entry| Row {
        type_name: entry.type_name,
        group: entry.group,
        examples: entry.examples,
    });
    engine.chain(Tool::ROWS.iter().copied())
}

fn row_of(command: &Command) -> Option<Row> {
    let verb = command.get_name().replace('-', "");
    rows().find(|row| row.type_name.eq_ignore_ascii_case(&verb))
}

/// The parser, with its help filled in.
pub fn grammar() -> Command {
    // The overview lists the global flags once, which keeps each command's own help short.
    let grammar = Invocation::command().override_help(overview()).mut_args(|flag| flag.hide(true));
    grammar.mut_subcommands(|command| {
        let examples = row_of(&command).map_or_default(|row| row.examples);
        let examples: String = examples.iter().map(|line| format!("  {line}\n")).collect();
        command
            .after_help(format!("Examples:\n{examples}\nGlobal flags are under `tabwire --help`."))
    })
}

/// The parser without the commands that the help leaves out.
pub fn public_grammar() -> Command {
    let whole = Invocation::command();
    Command::new("tabwire")
        .version(tabwire_protocol::VERSION)
        .disable_help_subcommand(true)
        .args(whole.get_arguments().cloned())
        .subcommands(visible(&whole).cloned())
}

/// The parser with every command's arguments in place, for looking at.
pub fn built() -> Command {
    let mut grammar = Invocation::command().disable_help_subcommand(true);
    grammar.build();
    grammar
}

pub fn visible(command: &Command) -> impl Iterator<Item = &Command> {
    command
        .get_subcommands()
        .filter(|command| !command.is_hide_set() && command.get_name() != "help")
}

/// Each heading with its commands, in the order of the tables.
pub fn groups(grammar: &Command) -> Vec<(&'static str, Vec<(&Command, Row)>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for (command, row) in visible(grammar).filter_map(|command| Some((command, row_of(command)?))) {
        match groups.iter_mut().find(|(heading, _)| *heading == row.group) {
            Some((_, members)) => members.push((command, row)),
            None => groups.push((row.group, vec![(command, row)])),
        }
    }
    groups
}

/// `tabwire --help`.
pub fn overview() -> String {
    let grammar = built();
    let about = grammar.get_about().unwrap_or_default();
    let mut text = format!(
        "{about}\n\nUsage: tabwire [FLAGS] COMMAND    (`tabwire COMMAND --help` explains one)\n\n{LOOP}\n"
    );
    for (heading, members) in groups(&grammar) {
        let signatures = members.iter().map(|(command, _)| signature(command));
        text += &format!("{heading}:\n{}\n", wrap(signatures));
    }
    text += "\nFlags, anywhere on the line:\n";
    for flag in grammar.get_arguments().filter(|flag| flag.is_global_set()) {
        text += &format!("  {:17}{}\n", spelling(flag), flag.get_help().unwrap_or_default());
    }
    format!("{text}\n{EXIT_STATUS}")
}

/// As in `fill TARGET [TEXT]` or `get text|html|value`.
fn signature(command: &Command) -> String {
    let choices = visible(command).map(Command::get_name).collect::<Vec<_>>().join("|");
    let operands = command.get_positionals().filter(|operand| !operand.is_hide_set()).map(spelling);
    let words = [command.get_name().to_owned()].into_iter().chain(operands).chain([choices]);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn wrap(items: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 3 <= WIDTH => *line += &format!(" · {item}"),
            _ => lines.push(format!("  {item}")),
        }
    }
    lines.join("\n")
}

/// As in `-d, --depth N`, `TARGET` or `[PATH…]`.
fn spelling(argument: &Arg) -> String {
    let names = argument.get_value_names().map(|names| names.join(" "));
    let value = names.unwrap_or_else(|| argument.get_id().as_str().to_uppercase());
    if argument.is_positional() {
        let repeats = argument.get_num_args().is_some_and(|range| range.max_values() == usize::MAX);
        let value = if repeats { value + "…" } else { value };
        return if argument.is_required_set() { value } else { format!("[{value}]") };
    }
    let short = argument.get_short().map(|letter| format!("-{letter}"));
    let long = argument.get_long().map(|word| format!("--{word}"));
    let flag = short.into_iter().chain(long).collect::<Vec<_>>().join(", ");
    if argument.get_action().takes_values() { format!("{flag} {value}") } else { flag }
}

/// docs/commands.md.
pub fn reference() -> String {
    let grammar = built();
    let mut page = format!(
        "# Commands\n\n<!-- Generated from the definitions: {REGENERATE} -->\n\n\
         {EXIT_STATUS}\n\n## Global flags\n\nThese go anywhere on the line.\n\n{}",
        table(grammar.get_arguments().filter(|flag| flag.is_global_set()))
    );
    for (heading, members) in groups(&grammar) {
        page += &format!("## {heading}\n\n");
        for (command, row) in members {
            page += &section(command, "###", "");
            page += &format!("```sh\n{}\n```\n\n", row.examples.join("\n"));
        }
    }
    page.trim_end().to_owned()
}

const REGENERATE: &str = "cargo run -q reference > docs/commands.md";

fn section(command: &Command, level: &str, parents: &str) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
    let mut text =
        format!("{level} `{parents}{}`\n\n{}\n\n", signature(command), as_markdown(&about));
    let aliases: Vec<_> = command.get_visible_aliases().map(|alias| format!("`{alias}`")).collect();
    if !aliases.is_empty() {
        text += &format!("Also spelled {}.\n\n", aliases.join(", "));
    }
    text += &table(own_arguments(command));
    let parents = format!("{parents}{} ", command.get_name());
    text.extend(visible(command).map(|child| section(child, "####", &parents)));
    text
}

fn own_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|argument| {
        !argument.is_global_set() && !argument.is_hide_set() && argument.get_id() != "help"
    })
}

fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let row = |argument: &Arg| {
        let mut meaning = as_markdown(&argument.get_help().unwrap_or_default().to_string());
        if argument.get_action().takes_values() {
            let choices = argument.get_possible_values();
            let choices = choices
                .iter()
                .filter(|choice| !choice.is_hide_set())
                .map(|choice| choice.get_name());
            let defaults = argument.get_default_values().iter().filter_map(|value| value.to_str());
            for (label, values) in
                [("one of", choices.collect::<Vec<_>>()), ("default", defaults.collect())]
            {
                if !values.is_empty() {
                    meaning += &format!(" ({label} `{}`)", values.join("`, `"));
                }
            }
        }
        format!(
            "| `{}` | {} |\n",
            spelling(argument).replace('|', r"\|"),
            meaning.replace('|', r"\|")
        )
    };
    match arguments.map(row).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("| Argument | Meaning |\n|---|---|\n{rows}\n"),
    }
}

/// Outside code spans, `<select>` would be taken for HTML.
fn as_markdown(help: &str) -> String {
    let escape = |(index, part): (usize, &str)| {
        if index % 2 == 0 { part.replace('<', r"\<") } else { part.to_owned() }
    };
    help.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{Parsed, parse};
    use tabwire_protocol::lines::split;

    #[test]
    fn the_grammar_is_consistent() {
        built().debug_assert();
    }

    #[test]
    fn every_command_has_a_heading_and_shows_its_examples() {
        for command in visible(&built()) {
            let name = command.get_name();
            let row =
                row_of(command).unwrap_or_else(|| panic!("{name} is not named after its type"));
            assert!(command.get_about().is_some(), "{name} has no help");
            assert!(!row.examples.is_empty(), "{name} has no example");
            let Ok(Parsed::Help(help)) = parse(&[name, "--help"]) else { panic!("{name} --help") };
            assert!(row.examples.iter().all(|example| help.contains(example)), "{help}");
        }
    }

    #[test]
    fn every_example_parses() {
        for example in rows().flat_map(|row| row.examples) {
            let words = split(example).unwrap();
            let commands = words.split(|word| ["|", "<", ">", "&&"].contains(&word.as_str()));
            let ours: Vec<_> =
                commands.filter_map(|words| words.strip_prefix(&["tabwire".to_owned()])).collect();
            assert!(!ours.is_empty(), "{example} does not run tabwire");
            for words in ours {
                assert!(
                    matches!(parse(words), Ok(Parsed::Run(_))),
                    "{example}: {:?}",
                    parse(words)
                );
            }
        }
    }

    #[test]
    fn the_overview_fits_two_screens() {
        let Ok(Parsed::Help(help)) = parse(&["--help"]) else { panic!("no help") };
        assert_eq!(help, overview());
        assert!(help.lines().count() <= 80, "{help}");
    }

    #[test]
    fn the_reference_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
        let stored = std::fs::read_to_string(path).unwrap_or_default();
        assert!(
            stored.lines().eq(reference().lines()),
            "docs/commands.md is stale. Run: {REGENERATE}"
        );
    }
}
