//! Judges what a field holds against what was entered.

/// What a field made of the text that it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// The same value, written the field's own way.
    Reformatted,
    /// Only the start of it was taken.
    Cut,
    /// The lines are the same, but not their indentation.
    Reindented,
    Rejected,
}

/// Judges a plain input or text area. `before` is what the text was meant to replace.
pub fn judge(wanted: &str, held: &str, before: &str) -> Verdict {
    let (wanted, held) = (wanted.replace("\r\n", "\n"), held.replace("\r\n", "\n"));
    let (wanted_core, held_core) = (significant(&wanted), significant(&held));
    if wanted == held {
        Verdict::Same
    } else if let (Some(wanted), Some(number)) = (number(&wanted), number(&held)) {
        if wanted == number { Verdict::Reformatted } else { missed(&wanted_core, &held_core) }
    } else if wanted_core.is_empty() {
        // A mask shows its frame when empty: "+1 (___) ___-____".
        let is_empty = wanted.trim().is_empty() && (held_core.is_empty() || held.contains('_'));
        if is_empty || wanted.trim() == held.trim() {
            Verdict::Reformatted
        } else {
            Verdict::Rejected
        }
    } else if wanted_core == held_core {
        if loses_marks(&wanted, &held) { Verdict::Rejected } else { Verdict::Reformatted }
    } else if is_dressed_up(&wanted_core, &held_core, &significant(before)) && held != before {
        Verdict::Reformatted
    } else {
        missed(&wanted_core, &held_core)
    }
}

/// Judges an editor, whose blank lines and trailing spaces are a matter of how it draws itself.
pub fn judge_editor(wanted: &str, held: &str) -> Verdict {
    let (wanted, held) = (lines(wanted), lines(held));
    let trimmed = |lines: &[String]| lines.iter().map(|l| l.trim().to_owned()).collect::<Vec<_>>();
    if wanted == held {
        Verdict::Same
    } else if trimmed(&wanted) == trimmed(&held) {
        Verdict::Reindented
    } else {
        let (wanted, held) = (wanted.join("\n"), held.join("\n"));
        let (wanted_core, held_core) = (significant(&wanted), significant(&held));
        // Lists and curly quotes are a rich editor's own; a bracket that was added is not.
        let is_restyled =
            wanted_core == held_core && held.chars().count() <= wanted.chars().count();
        if is_restyled { Verdict::Reformatted } else { missed(&wanted_core, &held_core) }
    }
}

/// Whether all that a field no longer holds of `wanted` is in the texts that have `appeared`.
pub fn became_tags(wanted: &str, held: &str, appeared: &[String]) -> bool {
    let Some(taken) = wanted.strip_suffix(held) else { return false };
    let shown = significant(&appeared.concat());
    let mut words = taken.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !significant(taken).is_empty() && words.all(|word| shown.contains(&significant(word)))
}

fn missed(wanted: &str, held: &str) -> Verdict {
    let is_start = !held.is_empty() && held.len() < wanted.len() && wanted.starts_with(held);
    if is_start { Verdict::Cut } else { Verdict::Rejected }
}

/// A mask adds a country code, a currency or ".00"; a field that kept its old text does not count.
fn is_dressed_up(wanted: &str, held: &str, before: &str) -> bool {
    let Some((prefix, suffix)) = held.split_once(wanted) else { return false };
    let added = format!("{prefix}{suffix}");
    let kept_old_text =
        !before.is_empty() && added == before && before.chars().any(char::is_alphabetic);
    added.chars().count() <= 4 && !kept_old_text
}

/// Whether a mark that carries meaning was dropped with nothing put in its place.
fn loses_marks(wanted: &str, held: &str) -> bool {
    let marks = |text: &str| {
        let is_mark =
            |c: &char| !c.is_alphanumeric() && !c.is_whitespace() && !"-()/,+_".contains(*c);
        text.chars().filter(is_mark).count()
    };
    let is_bare = held.chars().all(char::is_alphanumeric) || wanted.starts_with(held);
    is_bare && marks(held) < marks(wanted)
}

/// Long runs of digits are identifiers, which `f64` would round.
fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_plain =
        text.len() < 15 && text.bytes().all(|b| b.is_ascii_digit() || b".-".contains(&b));
    text.parse().ok().filter(|_| is_plain)
}

fn significant(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn lines(text: &str) -> Vec<String> {
    let text = text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "");
    text.lines().map(|line| line.trim_end().to_owned()).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn losing_the_end_of_a_word_is_never_a_success(kept in "[a-zé .-]{0,9}", lost in "[a-zé]{1,5}") {
            let wanted = format!("{kept}{lost}");
            prop_assert_eq!(judge(&wanted, &wanted, ""), Same);
            prop_assert!(matches!(judge(&wanted, &kept, ""), Cut | Rejected));
            prop_assert!(matches!(judge_editor(&wanted, &kept), Cut | Rejected));
        }
    }

    #[test]
    fn tells_a_new_spelling_from_a_new_value() {
        for (wanted, held, before, verdict) in [
            ("a\r\nb", "a\nb", "", Same),
            ("5551234567", "(555) 123-4567", "", Reformatted),
            ("5551234567", "+1 (555) 123-4567", "+1 (___) ___-____", Reformatted),
            ("555-123", "555123", "", Reformatted),
            ("1234.5", "$1,234.50", "", Reformatted),
            ("12.50", "12.5", "", Reformatted),
            ("ab12", "AB12", "", Reformatted),
            ("", "+1 (___) ___-____", "+1 (555) 123-4567", Reformatted),
            ("abcdefg", "abcde", "", Cut),
            ("555123456789", "(555) 123-4567", "", Cut),
            ("12.5", "125", "", Rejected),
            ("-5", "5", "", Rejected),
            ("5", "50", "", Rejected),
            ("a@b.c", "abc", "", Rejected),
            ("hello!", "hello", "", Rejected),
            ("new", "oldnew", "old", Rejected),
            ("ne", "new", "new", Rejected),
            ("abc", "", "", Rejected),
            ("", "kept", "kept", Rejected),
            ("👩", "", "", Rejected),
        ] {
            assert_eq!(judge(wanted, held, before), verdict, "{wanted:?} held as {held:?}");
        }
    }

    #[test]
    fn a_complaint_is_not_a_tag() {
        let appeared = |text: &str| [text.to_owned()];
        assert!(became_tags("red, green,bl", "bl", &appeared("Red × Green ×")));
        assert!(!became_tags("red, green", "", &appeared("red ×")));
        assert!(!became_tags("red", "", &appeared("Digits only")));
        assert!(!became_tags("?", "", &[]));
    }

    #[test]
    fn an_editor_may_not_change_code() {
        assert_eq!(judge_editor("a\n  b\n", "a\n\n\u{a0} b\n\n"), Same);
        assert_eq!(judge_editor("if a:\n  b", "if a:\n      b"), Reindented);
        assert_eq!(judge_editor("f(x", "f(x)"), Rejected);
        assert_eq!(judge_editor("- milk", "milk"), Reformatted);
        assert_eq!(judge_editor("one\ntwo", "one"), Cut);
    }
}
