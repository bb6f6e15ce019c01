//! Which commands are offered as tools, and what a client is told about their effects.

use crate::arguments::{self, Parsed, Verb};
use crate::{caller, help};
use clap::Command;
use tabwire_protocol::{Behaviour, Code, Error, Level, Result, lines};

/// The default tools, each with the optional arguments that are worth their tokens. The others
/// still work, and are listed when `--tools` names the command.
const EVERYDAY: &[(&str, &str)] = &[
    ("open", ""),
    ("back", ""),
    ("snapshot", "interactive selector filter from"),
    ("get", "target name"),
    ("screenshot", "target full annotate"),
    ("read", "main filter from"),
    ("click", "button count accept_dialog"),
    ("hover", ""),
    ("check", ""),
    ("uncheck", ""),
    ("scroll", "direction selector"),
    ("fill", "text env"),
    ("type", "text"),
    ("select", ""),
    ("form", ""),
    ("press", ""),
    ("upload", ""),
    ("download", "path"),
    ("wait", "target text gone url timeout"),
    ("tab", "tab url"),
    ("dialog", "text"),
    ("eval", "text"),
    ("attach", "text"),
    ("handoff", "until_url"),
    ("close", ""),
    ("batch", "commands"),
];

/// These are the user's to run, or run for as long as the server does.
const UNOFFERED_GROUPS: [&str; 2] = ["Set up", "Other programs"];

/// One command, as a tool.
pub struct Offer {
    pub command: Command,
    /// The arguments and global flags that the everyday set lists for it.
    pub favoured: Vec<&'static str>,
    /// Whether its other optional arguments are left out.
    pub is_brief: bool,
    pub only_reads: bool,
    pub is_destructive: bool,
}

/// The everyday tools, and those that `names` adds.
pub fn choose(names: &[String]) -> Result<Vec<Offer>> {
    let grammar = help::built();
    let mut groups = help::groups(&grammar);
    groups.retain(|(heading, _)| !UNOFFERED_GROUPS.contains(heading));
    let names: Vec<_> = names.iter().map(|name| slug(name)).collect();
    let labels = |command: &Command, row: &help::Row| {
        ["all".to_owned(), slug(row.group), command.get_name().to_owned()]
    };
    let members = || groups.iter().flat_map(|(_, members)| members);

    let is_known = |name| members().any(|(command, row)| labels(command, row).contains(name));
    if let Some(unknown) = names.iter().find(|name| !is_known(*name)) {
        let groups: Vec<_> = groups.iter().map(|(heading, _)| slug(heading)).collect();
        let hint = format!("Give all, a command, or one of: {}.", groups.join(", "));
        return Err(Error::new(Code::Usage, format!("--tools has no {unknown:?}"), hint));
    }
    let offer = |(command, row): &(&Command, help::Row)| {
        let is_named = labels(command, row).iter().any(|label| names.contains(label));
        let everyday = EVERYDAY.iter().find(|(name, _)| *name == command.get_name());
        let favoured = everyday.map(|(_, arguments)| *arguments);
        (is_named || favoured.is_some()).then(|| Offer::new(command, row, favoured, !is_named))
    };
    Ok(members().filter_map(offer).collect())
}

fn slug(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

impl Offer {
    fn new(
        command: &Command,
        row: &help::Row,
        favoured: Option<&'static str>,
        brief: bool,
    ) -> Self {
        let mut entries = tabwire_protocol::Command::entries();
        let behaviour = match entries.find(|entry| entry.type_name == row.type_name) {
            Some(entry) => entry.behaviour,
            None if row.type_name == "Read" && brief => Behaviour::READ,
            None if row.type_name == "Read" => Behaviour::NAVIGATE,
            // Work made of many commands may do anything.
            None => Behaviour::ACT,
        };
        // Some arguments make a reading command act. The hint stays true even if no example shows
        // them, since `Caller::admit` holds the tool to it.
        let only_reads = !behaviour.changes
            && behaviour.needs <= Level::Read
            && (brief || !row.examples.iter().any(|example| acts_or_saves(example)));
        let only_navigates =
            behaviour.changes && behaviour.queued && behaviour.needs == Level::None;
        Self {
            command: command.clone(),
            favoured: favoured.unwrap_or_default().split_whitespace().collect(),
            is_brief: brief,
            only_reads,
            is_destructive: !only_reads && !only_navigates,
        }
    }
}

fn acts_or_saves(example: &str) -> bool {
    let words = lines::split(example).unwrap_or_default();
    let Ok(Parsed::Run(invocation)) = arguments::parse(words.get(1..).unwrap_or_default()) else {
        return false;
    };
    let Verb::Browser(command) = invocation.verb else { return true };
    caller::acts_or_saves(&command)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::mcp::schema;

    #[test]
    fn the_everyday_set_names_real_commands_and_arguments() {
        let offers = choose(&[]).unwrap();
        for (name, arguments) in EVERYDAY {
            let offer = offers.iter().find(|offer| offer.command.get_name() == *name);
            let tool = schema::tool(offer.unwrap_or_else(|| panic!("no command {name}")));
            for argument in arguments.split_whitespace() {
                assert!(tool.input_schema["properties"][argument].is_object(), "{name} {argument}");
            }
        }
    }

    #[test]
    fn names_add_to_the_everyday_set() {
        let offers = choose(&["Files".into(), "drag".into(), "screenshot".into()]).unwrap();
        let find = |name: &str| offers.iter().find(|offer| offer.command.get_name() == name);
        assert!(["open", "downloads", "drag"].iter().all(|name| find(name).is_some()));
        assert!(find("mouse").is_none());
        // With its path on offer, it can replace a file.
        assert!(!find("screenshot").unwrap().only_reads);
        for refused in ["setup", "mcp", "nothing"] {
            assert!(choose(&[refused.into()]).is_err_and(|error| error.hint.contains("files")));
        }
    }
}
