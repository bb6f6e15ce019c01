//! The one number in a text, such as "$1,204.50", "1.204,50 €" or "12 reviews".

use super::Value;
use super::typing::{Readings, Tongues, plain};
use tabwire_protocol::commands::harvesting::Conventions;

const DECIMAL_MARKS: [char; 2] = ['.', ','];
const ARABIC_DECIMAL_MARK: char = '٫';
const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '\u{2010}', '\u{2011}', '－'];
/// Words for a power of ten that newspapers use, and the browser's list for English lacks.
const INFORMAL: [(&str, u8); 11] = [
    ("lakh crore", 12),
    ("lakh", 5),
    ("lakhs", 5),
    ("mn", 6),
    ("mln", 6),
    ("millions", 6),
    ("crore", 7),
    ("crores", 7),
    ("bn", 9),
    ("bln", 9),
    ("billions", 9),
];
/// How other languages' words for one begin. Without the language, they may as well be units.
const FOREIGN: [&str; 13] =
    ["万", "萬", "億", "亿", "千", "천", "만", "억", "тыс", "млн", "млрд", "mio", "mrd"];
/// A float holds this many exactly.
const MOST_DIGITS: usize = 15;

pub fn usual_way(language: &Conventions) -> usize {
    usize::from(language.decimal_mark == DECIMAL_MARKS[1])
}

pub fn read(text: &str, tongues: Tongues<'_>) -> Readings {
    let text = plain(text);
    let readings = || {
        let (before, numeral, after) = cut(&text)?;
        let is_negative = is_negative(before, after)?;
        let power = power_of_ten(after, text.contains(is_currency), tongues)?;
        Some(DECIMAL_MARKS.map(|mark| value(numeral, mark, is_negative, power)))
    };
    readings().unwrap_or_default()
}

/// Whether the text is a number and at most a sign, a currency or a percent sign.
pub fn is_bare(text: &str) -> bool {
    let is_mark = |c| is_currency(c) || MINUS_SIGNS.contains(&c) || " +%()".contains(c);
    // As in US$ and R$.
    let is_country = |c: char| c.is_ascii_uppercase() && text.contains('$');
    let is_framed = |(before, _, after): (&str, _, &str)| {
        before.chars().all(|c| is_mark(c) || is_country(c)) && after.chars().all(is_mark)
    };
    cut(&plain(text)).is_some_and(is_framed) && read(text, Tongues::default()) != [None, None]
}

/// Whether its digits would not survive being a number, as a postcode's or a card's would not.
pub fn is_a_code(text: &str) -> bool {
    let digits = text.trim_prefix('+');
    let has_lead =
        text.starts_with('0') && text.len() > 1 || text.starts_with('+') && text.len() > 8;
    digits.bytes().all(|byte| byte.is_ascii_digit()) && (has_lead || text.len() > MOST_DIGITS)
}

/// Whether they may be versions or section numbers, where 1.10 comes after 1.9 and is not 1.1.
pub fn may_be_versions(texts: &[&str]) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let parts = texts.iter().filter_map(|text| text.split_once('.'));
    let minors = parts.filter(|(major, minor)| is_digits(major) && is_digits(minor)).map(|it| it.1);
    minors.clone().any(|minor| minor.len() == 1)
        && minors.clone().any(|minor| minor.len() == 2 && minor.ends_with('0') && minor != "00")
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}' | '￥' | '円' | '元')
}

/// What is before the numeral, the numeral, and what is after it. `None` unless there is just one.
fn cut(text: &str) -> Option<(&str, &str, &str)> {
    let mut start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    // ".5" begins at its point, and "Rs.5" does not.
    if let Some(before) = text[..start].strip_suffix('.')
        && !before.ends_with(|c: char| c.is_alphabetic() || c == '.')
    {
        start -= 1;
    }
    let (before, numeral, after) = (&text[..start], &text[start..end], &text[end..]);
    let is_numeral = numeral.chars().all(|c| c.is_ascii_digit() || ".,'’ ٫٬".contains(c));
    // A fraction or a bound is not the amount itself. Nor is the mask that stands for a secret.
    let alters = |c: char| (c.is_numeric() && !"²³".contains(c)) || "<>≤≥".contains(c);
    let is_altered =
        before.contains(alters) || after.contains(alters) || after.starts_with(['²', '³']);
    (is_numeral && !is_altered).then_some((before, numeral, after))
}

/// `None` if it may or may not be.
fn is_negative(before: &str, after: &str) -> Option<bool> {
    let is_unit = |c: char| is_currency(c) || c == ' ' || c == '%';
    let has_currency = before.contains(is_currency) || after.contains(is_currency);
    // Accounts write a loss in brackets, and shops a count of reviews.
    if before.trim_matches(is_unit) == "(" && after.trim_matches(is_unit) == ")" {
        return has_currency.then_some(true);
    }
    // "($1.2M)" is a loss, and "(from $5)" is not. A unit price, "($0.25/oz)", never is.
    let is_bracketed = before.starts_with('(') && after.ends_with(')') && !before.contains(')');
    if has_currency && is_bracketed && !after.contains('/') {
        return None;
    }
    if after.trim_matches(is_unit).strip_prefix(MINUS_SIGNS) == Some("") {
        return None;
    }
    // The sign may stand before a currency, in letters too: -R$ 5.
    let unit = before.trim_end_matches(is_unit);
    let code = unit.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let signed = if code.strip_suffix(MINUS_SIGNS) == Some("") { code } else { unit };
    let Some(lead) = signed.strip_suffix(MINUS_SIGNS) else {
        // "-kr 5" is a debt, and "-Item 5" is in a list.
        let word = unit.strip_prefix(MINUS_SIGNS).filter(|word| !word.contains(' '));
        return word.is_none().then_some(false);
    };
    let is_apart = before[signed.len()..].starts_with(' ');
    match lead.chars().next_back() {
        None => Some(true),
        // "CHF-5" is a debt, and "SKU-5" is not. "Lamp - $5" is a dash, most likely.
        Some(letter) if letter.is_alphabetic() => None,
        Some(_) if is_apart && lead.contains(char::is_alphabetic) => None,
        Some(_) => Some(true),
    }
}

/// What a word such as "million" adds. `None` for a letter that may be a unit instead, as in "5M".
fn power_of_ten(after: &str, is_money: bool, tongues: Tongues<'_>) -> Option<u8> {
    let (is_apart, after) = (after.starts_with(' '), after.trim_start().to_lowercase());
    if !after.starts_with(char::is_alphabetic) {
        return Some(0);
    }
    let starts = |word: &str| {
        let rest = after.strip_prefix(word)?;
        let has_ended = !rest.starts_with(|c: char| c.is_lowercase() || "²³/".contains(c));
        has_ended.then_some(word.len())
    };
    let longest = |language: &Conventions| {
        let words = language.magnitudes.iter();
        let found = words.filter_map(|(word, power)| {
            Some((starts(plain(word).to_lowercase().trim_end_matches('.'))?, *power))
        });
        found.max()
    };
    let informal = || INFORMAL.into_iter().find_map(|(word, power)| Some((starts(word)?, power)));
    match tongues.each().find_map(longest).or_else(informal) {
        Some((1, power)) if (power > 3 || is_apart) && !is_money => None,
        Some((_, power)) => Some(power),
        None if FOREIGN.iter().any(|word| after.starts_with(word)) => None,
        None => Some(0),
    }
}

/// The numeral's value if `decimal_mark` is the one, and its other marks group digits as some
/// language does.
fn value(numeral: &str, decimal_mark: char, is_negative: bool, power: u8) -> Option<Value> {
    let (whole, fraction) =
        numeral.split_once([decimal_mark, ARABIC_DECIMAL_MARK]).unwrap_or((numeral, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let groups: Vec<_> = match whole.chars().find(|c| !c.is_ascii_digit()) {
        Some(separator) => whole.split(separator).collect(),
        None => vec![whole],
    };
    let is_grouped = match groups.as_slice() {
        // India groups by two, but for the last three.
        [first, middle @ .., last] => {
            let all_are = |size| first.len() <= size && middle.iter().all(|g| g.len() == size);
            (all_are(3) || all_are(2)) && last.len() == 3 && first.starts_with(|c| c != '0')
        }
        _ => true,
    };
    if !is_grouped || !is_digits(fraction) || !groups.iter().copied().all(is_digits) {
        return None;
    }
    let sign = if is_negative { "-" } else { "" };
    let whole = groups.concat();
    if let Some(zeros) = usize::from(power).checked_sub(fraction.len()) {
        return format!("{sign}{whole}{fraction}{}", "0".repeat(zeros))
            .parse()
            .ok()
            .map(Value::Integer);
    }
    let is_exact = format!("{whole}{fraction}").trim_matches('0').len() <= MOST_DIGITS;
    let real: f64 = format!("{sign}0{whole}.{fraction}e{power}").parse().ok()?;
    (is_exact && real.is_finite()).then_some(Value::Real(real))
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
    fn reads_amounts_as_pages_write_them() {
        for (text, expected) in [
            ("$1,204.50", "1204.5"),
            ("1.204,50\u{a0}€", "1204.5"),
            ("1\u{202f}204,5", "1204.5"),
            ("CHF 1’204.50", "1204.5"),
            ("₹12,34,567", "1234567"),
            ("١٬٢٠٤٫٥", "1204.5"),
            ("1,204", "1204 or 1.204"),
            ("0,204", "0.204"),
            ("1234.567", "1234.567"),
            ("12,- €", "12"),
            ("Rs.500", "500"),
            ("$.5", "0.5"),
            ("12 reviews", "12"),
            ("(12 reviews)", "12"),
            ("45 m²", "45"),
            ("3 months", "3"),
            ("−7%", "-7"),
            ("-R$ 5", "-5"),
            ("$-5", "-5"),
            ("－５", "-5"),
            ("\u{2011}5", "-5"),
            ("Change: -5", "-5"),
            ("($12.50)", "-12.5"),
            ("1.2k stars", "1200"),
            ("$1.5M", "1500000"),
            ("£2bn", "2000000000"),
            ("3 million", "3000000"),
            ("₹1.5 lakh", "150000"),
            ("₹2 lakh crore", "2000000000000"),
            ("($0.25/oz)", "0.25"),
            ("9007199254740993", "9007199254740993"),
        ] {
            assert_eq!(readings("en", text), expected, "{text}");
        }
        assert_eq!(readings("en", "3.5万") + &readings("en", "$19^99"), "");
        assert_eq!(readings("de", "1,2 Mio. €"), "1200000");
        assert_eq!(readings("es", "2 mil M"), "2000000000");
    }

    #[test]
    fn refuses_what_is_not_surely_one_number() {
        let unsure = "4.5 out of 5|$10 – $20|1.2.3|1,23,4|1e5|5M|300 K|(12)|12-|SKU-5|Lamp - $5|1½|10³|\
                      <5|<filled 12 chars>|12 34|2024-01-02|99999999999999999999|0.1234567890123456789|\
                      ($1.2M)|(R$ 5)|-kr 5|-Rs. 500";
        for text in unsure.split('|') {
            assert_eq!(readings("en", text), "", "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_amount_reads_back(
            cents in -99_999_999_999_i64..99_999_999_999,
            shift in 0..10_u32,
            (way, separator) in prop::sample::select(&[(0, ","), (0, "'"), (0, ""), (1, "."), (1, "\u{a0}")]),
            (before, after) in prop::sample::select(&[("$", ""), ("", " €"), ("", " items"), ("", "")]),
        ) {
            let cents = cents / 10_i64.pow(shift);
            let digits = (cents.abs() / 100).to_string();
            let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let (sign, mark) = (if cents < 0 { "-" } else { "" }, DECIMAL_MARKS[way]);
            let text = format!("{sign}{before}{}{mark}{:02}{after}", groups.join(separator), cents.abs() % 100);
            let both = read(&text, Tongues::default());
            prop_assert_eq!(&both[way], &Some(Value::Real(cents as f64 / 100.0)));
            prop_assert_eq!(&both[1 - way], &None);
        }

        #[test]
        fn no_text_breaks_the_reader(text in r"[019.,'’ ()$€kMé٣٫−-]{0,10}") {
            readings("en", &text);
            is_bare(&text);
        }
    }
}
