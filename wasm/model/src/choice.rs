//! Picks an option by what the agent called it.

use serde::Deserialize;
use tabwire_protocol::{Code, Error, Result, text};

/// How many options an error lists.
const LISTED: usize = 30;

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Choice {
    /// The probe's number for the option.
    pub number: u32,
    pub label: String,
    pub value: Option<String>,
    pub disabled: bool,
    pub selected: bool,
}

impl Choice {
    /// Whether it only asks for a choice, as "Add a label…" does.
    pub fn is_prompt(&self) -> bool {
        let label = self.label.trim();
        self.value.as_deref() == Some("") || label.ends_with('…') || label.ends_with("...")
    }

    pub fn quoted(&self) -> String {
        format!("\"{}\"", text::inline(&self.label, 80))
    }
}

/// For comparing labels as people read them.
pub fn fold(label: &str) -> String {
    text::collapse(label).to_lowercase()
}

/// The option with that label, or else that value, or else the only one whose label holds it.
/// Labels come first since they are what the agent was shown.
pub fn pick<'a>(choices: &'a [Choice], wanted: &str) -> Result<&'a Choice> {
    let folded = fold(wanted);
    let part = folded.trim_end_matches('…');
    let rules: [&dyn Fn(&Choice) -> bool; 4] = [
        &|choice| choice.label.trim() == wanted,
        &|choice| choice.value.as_deref() == Some(wanted),
        &|choice| fold(&choice.label) == folded,
        &|choice| !part.is_empty() && fold(&choice.label).contains(part),
    ];
    let matching =
        |rule: &&dyn Fn(&Choice) -> bool| choices.iter().filter(|c| rule(c)).collect::<Vec<_>>();
    let found = rules.iter().map(matching).find(|found| !found.is_empty()).unwrap_or_default();
    let wanted = text::inline(wanted, 80);
    match found[..] {
        [] => {
            let message = format!("no option matches \"{wanted}\"; there are: {}", list(choices));
            Err(Error::new(Code::NotFound, message, "Name one of these by its label or value."))
        }
        [first, ..]
            if found.iter().any(|c| (&c.label, &c.value) != (&first.label, &first.value)) =>
        {
            let message = format!("\"{wanted}\" matches several options: {}", list(found));
            Err(Error::new(Code::Ambiguous, message, "Give the whole label, or the value."))
        }
        [first, ..] if first.disabled => {
            let message = format!("option {} is disabled", first.quoted());
            Err(Error::new(Code::NotActionable, message, "Choose another option."))
        }
        [first, ..] => Ok(first),
    }
}

pub fn list<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> String {
    let choices: Vec<_> = choices.into_iter().collect();
    let named = choices.iter().take(LISTED).map(|choice| {
        let has_twin = choices.iter().filter(|other| other.label == choice.label).count() > 1;
        match &choice.value {
            Some(value) if has_twin => {
                format!("{} (value {})", choice.quoted(), text::inline(value, 40))
            }
            _ => choice.quoted(),
        }
    });
    let more = choices.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    let all: Vec<_> = named.chain(more).collect();
    if all.is_empty() { "none".to_owned() } else { all.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(wanted: &str) -> Result<u32, Code> {
        let options =
            [("2", "1"), ("3", "2"), ("Peru", "pe"), ("Perugia, Italy", "it"), ("Sold", "x")];
        let choices = (0..).zip(options).map(|(number, (label, value))| Choice {
            number,
            label: label.into(),
            value: Some(value.into()),
            disabled: label == "Sold",
            selected: false,
        });
        pick(&choices.collect::<Vec<_>>(), wanted).map(|choice| choice.number).map_err(|e| e.code)
    }

    #[test]
    fn prefers_a_whole_label_then_a_value_then_a_unique_part() {
        assert_eq!(picked("2"), Ok(0));
        assert_eq!(picked("pe"), Ok(2));
        assert_eq!(picked(" PERU "), Ok(2));
        assert_eq!(picked("italy"), Ok(3));
        assert_eq!(picked("Perugia, It…"), Ok(3));
        assert_eq!(picked("eru"), Err(Code::Ambiguous));
        assert_eq!(picked("Chile"), Err(Code::NotFound));
        assert_eq!(picked(""), Err(Code::NotFound));
        assert_eq!(picked("Sold"), Err(Code::NotActionable));
    }
}
