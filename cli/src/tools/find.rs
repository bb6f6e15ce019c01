//! `find`: agent-browser's way to write an ordinary command whose target is a locator.

use crate::{arguments, client::Client, print::Report};
use clap::{Args, ValueEnum};
use tabwire_protocol::{Code, Command, Error, Result, Target, Wording};

const ACTIONS: [&str; 10] =
    ["click", "dblclick", "fill", "type", "select", "check", "uncheck", "hover", "focus", "text"];

/// Find an element by a locator, and click it or act on it
///
/// `find role button click --name Save` is `click 'role=button[name=Save]'`. The actions are click
/// (the default), dblclick, fill, type, select, check, uncheck, hover, focus and text.
#[derive(Debug, Args)]
pub struct Find {
    /// How to look
    locator: Locator,
    /// What to look for (for nth, an index from 0 and then a target), the action, and its text
    #[arg(required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// With role, the accessible name
    #[arg(long)]
    name: Option<String>,
    /// Match the whole text, in this letter case
    #[arg(long)]
    exact: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Locator {
    Role,
    Text,
    Label,
    Placeholder,
    Alt,
    Title,
    Testid,
    First,
    Last,
    Nth,
}

impl super::Run for Find {
    const EXAMPLES: &[&str] = &[
        "tabwire find role button click --name Save",
        "tabwire find label Email fill ada@example.com",
        "tabwire find nth 2 .card text",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        client.run(self.command()?)
    }
}

impl Find {
    pub fn command(&self) -> Result<Command> {
        arguments::browser_command(&self.rewritten()?)
    }

    /// The words of the ordinary command.
    fn rewritten(&self) -> Result<Vec<String>> {
        if self.name.is_some() && self.locator != Locator::Role {
            return Err(usage("--name goes only with `find role`"));
        }
        let mut words = self.words.iter().map(String::as_str);
        let mut next = || {
            let word = words.next().filter(|word| !word.trim().is_empty());
            word.ok_or_else(|| usage("there is nothing to look for"))
        };
        let wording = |text: &str| Wording::new(text, self.exact);
        let target = match self.locator {
            Locator::Role => {
                Target::Role { role: next()?.to_owned(), name: self.name.as_deref().map(wording) }
            }
            Locator::First => next()?.parse::<Target>()?.nth(0),
            Locator::Last => next()?.parse::<Target>()?.nth(-1),
            Locator::Nth => {
                let index = next()?.parse().map_err(|_| usage("nth needs a whole number first"))?;
                next()?.parse::<Target>()?.nth(index)
            }
            by_text => {
                let kind = format!("{by_text:?}").to_lowercase();
                Target::by(&kind, wording(next()?)).ok_or_else(|| Error::internal(kind))?
            }
        };
        let verb = match words.next().unwrap_or("click") {
            "text" => vec!["get", "text"],
            action if ACTIONS.contains(&action) => vec![action],
            other => return Err(usage(&format!("{other:?} is not one of {}", ACTIONS.join(", ")))),
        };
        let target = target.to_string();
        Ok(verb.into_iter().chain(["--", &target]).chain(words).map(str::to_owned).collect())
    }
}

fn usage(message: &str) -> Error {
    Error::new(Code::Usage, message, format!("For example: {}", <Find as super::Run>::EXAMPLES[0]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{Parsed, Verb};
    use crate::tools::Tool;

    fn rewritten(line: &str) -> Result<String> {
        let words: Vec<_> = ["find"].into_iter().chain(line.split('|')).collect();
        let Parsed::Run(invocation) = arguments::parse(&words)? else { panic!("help") };
        let Verb::Tool(Tool::Find(find)) = invocation.verb else { panic!("another command") };
        Ok(find.rewritten()?.join("|"))
    }

    #[test]
    fn becomes_an_ordinary_command() {
        for (line, command) in [
            ("role|button|--name|Save|--exact", r#"click|--|role=button[name="Save"]"#),
            ("label|A >> B|fill|--|--json", r#"fill|--|label="A >> B"i|--json"#),
            ("testid|cart|hover", r#"hover|--|testid="cart""#),
            ("last|li.item|text", "get|text|--|li.item >> nth=-1"),
            ("nth|2|.card|check", "check|--|.card >> nth=2"),
        ] {
            assert_eq!(rewritten(line).unwrap(), command);
        }
        for line in ["text|Save|eval|1", "nth|.card", "nth|2", "text|a|--name|b", "text| "] {
            assert_eq!(rewritten(line).unwrap_err().code, Code::Usage, "{line}");
        }
    }
}
