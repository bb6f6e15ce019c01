//! Tells a harmless change of text (a badge's count, a time, a status) from a change of meaning.
//!
//! The word lists are English. In other languages only counts in brackets and clocks are known,
//! and any other change is refused, which costs a call and is safe.

use similar::{Algorithm, DiffTag, capture_diff_slices};

const COUNTED: &[&str] = &[
    "alerts",
    "bag",
    "basket",
    "cart",
    "clicked",
    "clicks",
    "comment",
    "comments",
    "count",
    "drafts",
    "followers",
    "inbox",
    "issues",
    "like",
    "likes",
    "messages",
    "new",
    "notification",
    "notifications",
    "replies",
    "reply",
    "requests",
    "star",
    "stars",
    "times",
    "unread",
    "views",
    "vote",
    "votes",
];
const TIME_UNITS: &[&str] = &[
    "s", "sec", "secs", "second", "seconds", "m", "min", "mins", "minute", "minutes", "h", "hr",
    "hrs", "hour", "hours", "d", "day", "days",
];
/// One of these shows that a span of time is one that runs, and not, say, a plan's length.
const RUNNING: &[&str] = &["ago", "now", "left", "remaining", "yesterday"];
const TIME_FILLERS: &[&str] =
    &["a", "about", "am", "an", "few", "just", "less", "moment", "moments", "pm", "than", "today"];
const STATUSES: &[&str] = &[
    "active",
    "approved",
    "away",
    "busy",
    "cancelled",
    "closed",
    "complete",
    "completed",
    "connected",
    "connecting",
    "delivered",
    "disconnected",
    "done",
    "failed",
    "finished",
    "idle",
    "in",
    "inactive",
    "loading",
    "new",
    "offline",
    "online",
    "open",
    "paid",
    "passed",
    "paused",
    "pending",
    "processing",
    "progress",
    "queued",
    "read",
    "ready",
    "running",
    "saved",
    "saving",
    "sent",
    "shipped",
    "stopped",
    "succeeded",
    "synced",
    "syncing",
    "unread",
    "uploading",
    "waiting",
];

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| {
        matches!(c, ',' | '.' | ':' | ';' | '(' | ')' | '[' | ']' | '·' | '…')
    })
}

fn is_small_number(word: &str) -> bool {
    let digits = word.trim_suffix('+');
    (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_clock(word: &str) -> bool {
    word.contains(':') && word.split(':').all(|part| part.len() <= 2 && is_small_number(part))
}

/// Whether the word at `at` is of a kind that changes by itself.
fn drifts(words: &[&str], at: usize, is_running: bool, statuses: bool) -> bool {
    let word = bare(words[at]);
    let beside = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", |word| bare(word));
    let (before, after) = (beside(at.checked_sub(1)), beside(Some(at + 1)));
    if is_small_number(word) {
        let is_bracketed = words[at].starts_with(['(', '[']) && words[at].ends_with([')', ']']);
        let is_counted = COUNTED.contains(&before) || COUNTED.contains(&after);
        return is_bracketed || is_counted || is_running && TIME_UNITS.contains(&after);
    }
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_span = TIME_UNITS.contains(&unit) && (is_running || unit == "s" && word != unit);
    is_span
        || is_clock(word)
        || matches!(word, "am" | "pm") && is_clock(before)
        || is_running && (RUNNING.contains(&word) || TIME_FILLERS.contains(&word))
        || COUNTED.contains(&word) && is_small_number(before)
        || statuses && STATUSES.contains(&word)
}

/// So that "1 comment" and "2 comments" have a word in common.
fn singular<'a>(words: &[&'a str]) -> Vec<&'a str> {
    words
        .iter()
        .map(|&word| if COUNTED.contains(&word) { word.trim_end_matches('s') } else { word })
        .collect()
}

/// Whether `new` says the same as `old` but for drift. Something must stay the same, since a text
/// that is only a time or a status is what identifies its control.
pub(crate) fn is_harmless(old: &str, new: &str, is_name: bool) -> bool {
    let (old, new) = (old.to_lowercase(), new.to_lowercase());
    let (old, new): (Vec<_>, Vec<_>) =
        (old.split_whitespace().collect(), new.split_whitespace().collect());
    let hunks = capture_diff_slices(Algorithm::Myers, &singular(&old), &singular(&new));
    let kept: usize = hunks
        .iter()
        .filter(|hunk| hunk.tag() == DiffTag::Equal)
        .map(|hunk| hunk.old_range().len())
        .sum();
    let is_running = old.iter().chain(&new).any(|word| RUNNING.contains(&bare(word)));
    // In a short name, "Open" or "Paused" is what the control does.
    let statuses = !is_name || kept >= 3;
    kept > 0
        && hunks.iter().filter(|hunk| hunk.tag() != DiffTag::Equal).all(|hunk| {
            hunk.old_range().all(|at| drifts(&old, at, is_running, statuses))
                && hunk.new_range().all(|at| drifts(&new, at, is_running, statuses))
        })
}

/// Whether whole texts were only added or only taken away, as when a message or a hover button
/// appears. The first of them must stay, and none of those that come or go may be a price.
pub(crate) fn only_comes_or_goes(old: &[&str], new: &[&str]) -> bool {
    let (fewer, more) = if old.len() <= new.len() { (old, new) } else { (new, old) };
    let mut kept = fewer.iter().peekable();
    let is_price = |text: &&str| text.contains(['$', '€', '£', '¥', '₹', '₩', '₽']);
    let spares_prices = more.iter().all(|text| kept.next_if_eq(&text).is_some() || !is_price(text));
    spares_prices && kept.peek().is_none() && old.first().is_some_and(|first| new.contains(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_times_and_statuses_drift() {
        for (old, new, is_name) in [
            ("Inbox (3)", "Inbox (12)", true),
            ("Inbox", "Inbox (1)", true),
            ("Cart 2", "Cart 3", true),
            ("1 comment", "2 comments", true),
            ("Resend in 29s", "Resend in 28s", true),
            ("Lima 10:41:07", "Lima 10:41:09", false),
            ("Lima just now", "Lima 2 minutes ago", false),
            ("Order 1041 Pending", "Order 1041 Shipped", false),
        ] {
            assert!(is_harmless(old, new, is_name), "{old} → {new}");
        }
    }

    #[test]
    fn prices_identifiers_and_verbs_do_not() {
        for (old, new, is_name) in [
            ("Save draft", "Publish", true),
            ("Order 1041", "Order 1042", false),
            ("Order 41", "Order 42", false),
            ("Invoice (1041)", "Invoice (1042)", false),
            ("Pay $12", "Pay $120", true),
            ("Cart $12", "Cart $13", true),
            ("Delete 3 items", "Delete 30 items", true),
            ("Plan for 30 days", "Plan for 90 days", true),
            ("10:30", "11:30", true),
            ("Mark read", "Mark unread", true),
            ("Lima", "Lima North", false),
        ] {
            assert!(!is_harmless(old, new, is_name), "{old} → {new}");
        }
    }

    #[test]
    fn a_message_may_appear_but_not_a_price() {
        assert!(only_comes_or_goes(&["Lima"], &["Lima", "Required"]));
        assert!(only_comes_or_goes(&["Lima", "Edit"], &["Lima"]));
        assert!(!only_comes_or_goes(&["Lima", "Edit"], &["Edit"]));
        assert!(!only_comes_or_goes(&["Lamp", "$12"], &["Lamp", "$12", "$9"]));
    }
}
