//! The one date in a text, as ISO 8601, with its time if it has one.

use super::Value;
use super::typing::{Readings, Tongues, plain};
use jiff::civil::{Date, Time};
use regex_lite::{Match, Regex};
use std::sync::LazyLock;
use tabwire_protocol::commands::harvesting::Conventions;

/// Prose this long has numbers that are no part of its date.
const LONGEST: usize = 200;

/// These are read whatever the language, since the dates that they go with are too.
const AFTERNOONS: [&str; 3] = ["下午", "午後", "오후"];

/// 0 for the day first, and 1 for the month.
pub fn usual_way(language: &Conventions) -> Option<usize> {
    // English of no stated country is written both ways.
    let is_settled = !language.language.eq_ignore_ascii_case("en");
    ["dmy", "mdy"].iter().position(|order| *order == language.date_order && is_settled)
}

pub fn read(text: &str, tongues: Tongues<'_>) -> Readings {
    let readings = || {
        let text = plain(Some(text).filter(|text| text.len() <= LONGEST)?).to_lowercase();
        let (rest, time) = without_time(&text, tongues)?;
        let written = |date: Option<Date>| Some(Value::Text(format!("{}{time}", date?)));
        Some(days(&rest, tongues)?.map(written))
    };
    readings().unwrap_or_default()
}

/// The text with its time cut out, and that time as it follows a date in ISO 8601.
fn without_time(text: &str, tongues: Tongues<'_>) -> Option<(String, String)> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let zone = r"(z\b| ?(?:utc|gmt)\b)?(?: ?([+-]\d\d):?(\d\d)\b)?";
        let clock = r"(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.? ?m\b\.?)?";
        Regex::new(&format!("{clock}{zone}")).expect("a valid pattern")
    });
    let Some(found) = text.contains(':').then(|| TIME.captures(text)).flatten() else {
        return Some((text.to_owned(), String::new()));
    };
    let whole = found.get(0)?;
    let rest = format!("{} {}", &text[..whole.start()], &text[whole.end()..]);
    let number = |index| found.get(index).map_or(Some(0), |n| n.as_str().parse::<i8>().ok());
    let beside = |word: &str| {
        let word = plain(word).to_lowercase();
        !word.is_empty()
            && !word.is_ascii()
            && (text[..whole.start()].trim_end().ends_with(&word)
                || text[whole.end()..].trim_start().starts_with(&word))
    };
    let in_own_words = || {
        let own = tongues.own.and_then(|own| own.half_days.iter().position(|word| beside(word)));
        own.map(|half| half == 1).or(AFTERNOONS.into_iter().any(beside).then_some(true))
    };
    let hour =
        match (found.get(4).map(|half| half.as_str() == "p").or_else(in_own_words), number(1)?) {
            (Some(is_after_noon), hour @ ..=12) => hour % 12 + 12 * i8::from(is_after_noon),
            (_, hour) => hour,
        };
    let time = Time::new(hour, number(2)?, number(3)?, 0).ok()?;
    // "10:00-11:00" is from when to when, unless a T, seconds or a space show it to be an offset.
    let is_bare = !text[..whole.start()].ends_with('t') && found.get(3).or(found.get(5)).is_none();
    let is_range = |hours: Match<'_>| {
        let has_colon = text[hours.end()..].starts_with(':');
        hours.as_str().starts_with('-') && has_colon && !text[..hours.start()].ends_with(' ')
    };
    let zone = match (found.get(6), found.get(7), found.get(5)) {
        (Some(hours), _, _) if is_bare && is_range(hours) => return None,
        (Some(hours), Some(minutes), _) => format!("{}:{}", hours.as_str(), minutes.as_str()),
        (_, _, Some(_)) => "Z".to_owned(),
        _ => String::new(),
    };
    Some((rest, format!("T{time}{zone}")))
}

/// The date with the day first, and with the month first. A year of two digits is no full date.
fn days(text: &str, tongues: Tongues<'_>) -> Option<[Option<Date>; 2]> {
    let numerals: Vec<_> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).collect();
    let date = |year: &str, month: Option<i8>, day: &str| {
        // Other calendars count years near enough to ours to be mistaken for them.
        let is_gregorian = tongues.own.is_none_or(|language| language.is_gregorian);
        let years = if is_gregorian { 1000..=9999 } else { 1800..=2200 };
        let year = year.parse().ok().filter(|year| years.contains(year))?;
        Date::new(year, month?, day.parse().ok().filter(|_| day.len() <= 2)?).ok()
    };
    let sure = |date| Some([date, date]);
    // What comes before each numeral. A word past the last is no part of the date: "by May Lee".
    let mut gaps: Vec<_> = text.split(|c: char| c.is_ascii_digit()).collect();
    let lead = gaps.remove(0);
    gaps.retain(|gap| !gap.is_empty());
    let names_month = || {
        let all = [lead, gaps[0], gaps[1]].into_iter().flat_map(words);
        named_month(&all.collect::<Vec<_>>(), tongues).is_some()
    };
    match numerals[..] {
        [year, day] if year.len() == 4 => {
            sure(date(year, named_month(&nearest(words(gaps[0]).rev()), tongues), day))
        }
        [day, year] => {
            // A weekday may look like a month ("mar. 2 abr."), so what follows the day comes first.
            let beside = [nearest(words(gaps[0])), nearest(words(lead).rev())].concat();
            sure(date(year, named_month(&beside, tongues), day))
        }
        // With a month in words, a third number is a range, or something else again.
        [_, _, _] if has_words_among_numbers(text) && names_month() => None,
        [year, month, day] if year.len() == 4 => sure(date(year, month.parse().ok(), day)),
        [first, second, year] if !has_words_among_numbers(text) => {
            Some([date(year, second.parse().ok(), first), date(year, first.parse().ok(), second)])
        }
        _ => None,
    }
}

fn has_words_among_numbers(text: &str) -> bool {
    let among = text.trim_matches(|c: char| !c.is_ascii_digit());
    among.contains(char::is_alphabetic) || among.contains([',', '–'])
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_ascii_digit() || c.is_ascii_punctuation()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(is_gap).filter(|word| word.len() > 2 && !["the", "day"].contains(word))
}

/// Up to the first that is more than a particle. A month further off than that is not the number's:
/// "5 min read, March 2024".
fn nearest<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut is_near = true;
    words.take_while(|word| std::mem::replace(&mut is_near, word.chars().count() <= 2)).collect()
}

/// The first month that one of the words names.
fn named_month(words: &[&str], tongues: Tongues<'_>) -> Option<i8> {
    let month = |word: &str, language: &Conventions| {
        let is_named = |name: &str| {
            let name = name.to_lowercase();
            // "Sept" is in no list, and is plain all the same.
            name.trim_matches(is_gap) == word || (word.len() == 4 && name.starts_with(word))
        };
        let mut found = language.months.iter().filter(|(name, _)| is_named(name));
        let first = found.next()?.1;
        found.all(|(_, number)| *number == first).then_some(first)
    };
    tongues.each().find_map(|language| words.iter().find_map(|word| month(word, language)))
}

#[cfg(test)]
mod tests {
    use super::super::typing::samples;
    use super::*;
    use proptest::prelude::*;

    fn readings(language: &str, text: &str) -> String {
        let known = samples();
        let own = known.iter().find(|known| known.language == language);
        let both = read(text, Tongues { own, english: known.first() });
        let mut values: Vec<_> = both.iter().flatten().map(Value::to_string).collect();
        values.dedup();
        values.join(" or ")
    }

    #[test]
    fn reads_dates_as_pages_write_them() {
        for (language, text, expected) in [
            ("", "2024-02-01", "2024-02-01"),
            ("", "2024-02-01T09:05:07.250Z", "2024-02-01T09:05:07Z"),
            ("", "2024-02-01T09:05+05:30", "2024-02-01T09:05:00+05:30"),
            ("", "2024-02-01T09:05-10:00", "2024-02-01T09:05:00-10:00"),
            ("", "2024-02-01 09:05:07-10:00", "2024-02-01T09:05:07-10:00"),
            ("", "2024-02-01 09:05 -10:00", "2024-02-01T09:05:00-10:00"),
            ("", "2024 March 3", "2024-03-03"),
            ("", "the 3rd of March, 2024", "2024-03-03"),
            ("", "March the 3rd, 2024", "2024-03-03"),
            ("", "2024年2月1日", "2024-02-01"),
            ("", "Thu, 01 Feb 2024 14:30:00 GMT", "2024-02-01T14:30:00Z"),
            ("en", "Posted on March 3rd, 2024 at 12:15 a.m. by May Lee", "2024-03-03T00:15:00"),
            ("en", "Sept. 5, 2024, 1:00 PM", "2024-09-05T13:00:00"),
            ("en", "01/02/2024", "2024-02-01 or 2024-01-02"),
            ("en", "2/13/2024", "2024-02-13"),
            ("de", "Sonntag, 3. März 2024", "2024-03-03"),
            ("es", "mar, 2 de abr de 2024", "2024-04-02"),
        ] {
            assert_eq!(readings(language, text), expected, "{text}");
        }
        let unsure = "01/02/24|March 2024|3 days ago|March 3|31/02/2024|March 3–5, 2024|3-5 March 2024|\
                      2024-02-01 25:00|2024-02-01 to 2024-02-03|1 of 2 in 2024|\
                      March 3, 2024 10:00-11:00|3 March 2024, 9:00am-11:00am|\
                      March 2024 · 5 min read|12 comments, March 2024";
        for text in unsure.split('|') {
            assert_eq!(readings("en", text), "", "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_date_reads_back(year in 1900..2100_i16, month in 1..=9_i8, day in 1..=28_i8) {
            let date = Date::new(year, month, day).unwrap();
            let expected = Some(Value::Text(date.to_string()));
            for (form, way) in [("%d.%m.%Y", 0), ("%-m/%-d/%Y", 1), ("%Y/%m/%d", 0), ("%a %-d %b %Y", 1), ("%B %d, %Y", 0)] {
                let known = samples();
                let both = read(&date.strftime(form).to_string(), Tongues { own: None, english: known.first() });
                prop_assert_eq!(&both[way], &expected);
            }
        }

        #[test]
        fn no_text_breaks_the_reader(text in r"(2024|1|99|:|/| |pm|z|\+|mar|é|İ){0,10}") {
            readings("es", &text);
        }
    }
}
