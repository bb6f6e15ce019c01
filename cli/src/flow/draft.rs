//! Steps from the engine, as the text of a flow.

use super::tabs::Numbering;
use serde::Serialize;
use std::fmt;
use tabwire_protocol::commands::flows::Deed;
use tabwire_protocol::flow::{heading, spelled};
use tabwire_protocol::word::Word;
use tabwire_protocol::{Output, TabId, text};

#[derive(Serialize, serde::Deserialize)]
pub struct Draft {
    pub text: String,
    pub steps: usize,
    /// Those that a run needs.
    pub variables: Vec<String>,
    /// What its comments warn of, each with its line.
    pub caveats: Vec<String>,
}

impl Output for Draft {}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

impl Draft {
    pub fn of(mut deeds: Vec<Deed>) -> Self {
        let numbering = begin_with_open(&mut deeds);
        let mut names_tabs = false;
        for deed in &mut deeds {
            names_tabs |= renumber_tabs(deed, &numbering);
        }
        let mut variables: Vec<_> = deeds.iter().flat_map(|deed| needs(&deed.words)).collect();
        variables.sort();
        variables.dedup();

        let mut lines = vec![heading(names_tabs)];
        lines.extend((!variables.is_empty()).then(|| format!("# needs: {}", variables.join(" "))));
        let mut caveats = Vec::new();
        for Deed { words, caveat, .. } in &deeds {
            if let Some(caveat) = caveat {
                lines.push(format!("# {}", text::inline(caveat, 200)));
                caveats.push(format!("line {}: {caveat}", lines.len()));
            }
            lines.extend((!words.is_empty()).then(|| spelled(words)));
        }
        let steps = deeds.iter().filter(|deed| !deed.words.is_empty()).count();
        Self { text: lines.join("\n") + "\n", steps, variables, caveats }
    }
}

/// A flow may start in any tab, or in none, so its first step has to bring up its page.
fn begin_with_open(deeds: &mut Vec<Deed>) -> Numbering {
    let at = deeds.iter().position(|deed| !deed.words.is_empty());
    let Some(first) = at.map(|at| &mut deeds[at]) else {
        return Numbering::from(&Default::default());
    };
    let mut start = first.from.clone();
    match first.words.iter().map(Word::as_text).collect::<Vec<_>>()[..] {
        [Some("open"), ..] => {}
        [Some("tab" | "window"), Some("new"), ref rest @ ..] => {
            let is_blank = rest.first().is_none_or(|it| it.is_some_and(|it| it.starts_with("--")));
            let open = ["open", "about:blank"].into_iter().take(1 + usize::from(is_blank));
            first.words.splice(..2, open.map(Word::from));
            start.tab = None;
        }
        _ => {
            let words = start.page.iter().flat_map(|page| ["open".into(), page.clone()]).collect();
            let caveat = match &start.page {
                Some(_) => start.has_query.then_some("this address had a query or a fragment"),
                None => Some("left out: the page that this starts on, since it is not known"),
            };
            deeds.insert(0, Deed { words, caveat: caveat.map(str::to_owned), ..Deed::default() });
        }
    }
    Numbering::from(&start)
}

/// Whether the step names a tab.
fn renumber_tabs(deed: &mut Deed, numbering: &Numbering) -> bool {
    let texts: Vec<_> = deed.words.iter().map(Word::as_text).collect();
    let flags_end = texts.iter().position(|text| *text == Some("--")).unwrap_or(texts.len());
    let is_a_place = |at: &usize| texts[0] == Some("tab") || texts[at - 1] == Some("--tab");
    let tab_at = |at: usize| Some((at, texts[at]?.parse::<TabId>().ok()?));
    let named: Vec<_> = (1..flags_end).filter(is_a_place).filter_map(tab_at).collect();
    for (at, tab) in &named {
        let Some(tab) = numbering.in_flow(*tab) else {
            // What follows would be done in the wrong tab, so this has to fail.
            deed.words[*at] = Word::variable(&format!("TAB_{tab}").to_uppercase());
            deed.caveat = Some(format!("{tab} was open before: open it here, and name it"));
            continue;
        };
        deed.words[*at] = tab.to_string().as_str().into();
    }
    !named.is_empty()
}

/// The names of a step's variables, and of any that it reads with `--env`.
fn needs(words: &[Word]) -> Vec<String> {
    let after_env = words.windows(2).filter(|pair| pair[0].as_text() == Some("--env"));
    let names = words.iter().flat_map(Word::variables);
    names.chain(after_env.filter_map(|pair| pair[1].as_text())).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{self, Parsed, Verb};
    use crate::flow::{Binder, Variables};
    use tabwire_protocol::commands::flows::Standpoint;
    use tabwire_protocol::phrase::{Part, Phrase};
    use tabwire_protocol::{Command, Options, flow::Flow, lines};

    fn parsed(words: &[String]) -> (Options, Command) {
        let Ok(Parsed::Run(invocation)) = arguments::parse(words) else { panic!("{words:?}") };
        let Verb::Browser(command) = invocation.verb else { panic!("{words:?}") };
        (invocation.globals.options(), command)
    }

    #[test]
    fn a_saved_command_means_what_it_meant() {
        let examples = Command::entries().flat_map(|entry| entry.examples.iter().copied());
        let awkward = [
            "tabwire fill --if-present --timeout 2s -- 'text=it\"s' '-${a} $B\n'",
            "tabwire click e1 --count 2 --modifiers Shift+Mod --new-tab --tab t2 --accept-dialog",
            "tabwire wait --text=-5 --in main --gone",
            "tabwire wait --load --timeout 1m",
            "tabwire expect attr a href /x",
            "tabwire expect request /a --type xhr,fetch --status 404",
            "tabwire press Control++ Space -",
        ];
        let mut checked = 0;
        for example in examples.chain(awkward) {
            let typed = parsed(&lines::split(example).unwrap()[1..]);
            let Some(phrase) = Phrase::of(&typed.1) else { continue };
            let words = phrase.under(&typed.0).words(|part| match part {
                Part::Target(target) => Ok::<_, ()>(target.to_string().as_str().into()),
                Part::Plain(it) | Part::Address(it) | Part::Entered(it) | Part::Script(it) => {
                    Ok(it.as_str().into())
                }
            });
            let flow = Flow::parse(&spelled(&words.unwrap())).unwrap();
            let words = Binder::default().bind(&flow.lines[0].words, &Variables::default());
            assert_eq!(format!("{:?}", parsed(&words.unwrap())), format!("{typed:?}"), "{example}");
            checked += 1;
        }
        assert!(checked > 60, "{checked}");
    }

    #[test]
    fn a_draft_opens_its_page_and_numbers_its_own_tabs() {
        let page = Some("https://a.test/".into());
        let from = Standpoint { tab: Some(TabId(3)), tabs_opened: 4, page, has_query: false };
        let deed = |line: &str| Deed {
            words: line.split(' ').map(Word::from).collect(),
            caveat: None,
            from: from.clone(),
        };
        let lines = ["fill a t5 --tab t5", "tab close t3", "tab t4"];
        assert_eq!(
            Draft::of(lines.map(deed).into()).text,
            "# tabwire-flow 1 relative-tabs\n# needs: TAB_T4\nopen https://a.test/\nfill a t5 --tab t2\n\
             tab close t1\n# t4 was open before: open it here, and name it\ntab ${TAB_T4}\n"
        );
        let text = Draft::of(["tab new b.test", "tab t6"].map(deed).into()).text;
        assert!(text.ends_with("\nopen b.test\ntab t2\n"), "{text}");
    }
}
