//! Gives each column its type. A text that could mean two things is never guessed at.

use super::look::{Look, Row};
use super::plan::{Kind, Plan};
use super::{Rows, Value, dates, numbers};
use tabwire_protocol::commands::harvesting::{Cell, Conventions};
use tabwire_protocol::text::{count, inline};

/// What a text means in each of two rival ways of writing: with a decimal point or a comma, and
/// with the day or the month first.
pub type Readings = [Option<Value>; 2];

/// The languages whose words a text may use: its own, if that is known, and English.
#[derive(Clone, Copy, Default)]
pub struct Tongues<'a> {
    pub own: Option<&'a Conventions>,
    pub english: Option<&'a Conventions>,
}

impl<'a> Tongues<'a> {
    pub fn each(self) -> impl Iterator<Item = &'a Conventions> {
        self.own.into_iter().chain(self.english)
    }
}

/// A column is taken for numbers if four in five of its texts are, which allows for "n/a".
const SHARE_OF_NUMBERS: f64 = 0.8;

pub fn typed(plan: &Plan, Look { columns, mut rows, mut notes, languages, .. }: Look) -> Rows {
    let mut typed: Vec<_> = rows.iter().map(|_| Vec::with_capacity(columns.len())).collect();
    rows.iter_mut().for_each(|row| row.cells.resize(columns.len(), Cell::default()));
    let mut found_numbers = Vec::new();
    for (index, name) in columns.iter().enumerate() {
        let cells = || rows.iter().map(|row| &row.cells[index]);
        let mut kind = plan.fields.get(index).and_then(|field| field.kind);
        if kind.is_none() && plan.finds_numbers && holds_numbers(cells()) {
            if numbers::may_be_versions(&cells().filter_map(text_of).collect::<Vec<_>>()) {
                let name = inline(name, 60);
                notes.push(format!(
                    "{name} is left as text, as it may hold versions; :number reads it"
                ));
            } else {
                kind = Some(Kind::Number);
                found_numbers.push(name.as_str());
            }
        }
        let hidden = cells().filter(|cell| cell.hidden).count();
        if hidden > 0 {
            let rows = count(hidden, "row");
            notes.push(format!("{name} is hidden in {rows}, so it is empty; --hidden takes it"));
        } else if !plan.fields.is_empty() && rows.len() > 1 && cells().all(|c| c.texts.is_empty()) {
            notes.push(format!("no row has anything that matches the field {name}"));
        }
        let values = match kind.unwrap_or(Kind::Text) {
            kind @ (Kind::Number | Kind::Date) => {
                let column = Column { name, kind, index, is_told: plan.language.is_some() };
                column.read(&rows, &languages, &mut notes)
            }
            kind => {
                let value = |row: &mut Row| match std::mem::take(&mut row.cells[index].texts) {
                    texts if kind == Kind::List => Value::List(texts),
                    texts => texts.into_iter().next().map_or(Value::Null, Value::Text),
                };
                rows.iter_mut().map(value).collect()
            }
        };
        typed.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    }
    if !found_numbers.is_empty() {
        notes.push(format!("read as numbers: {}", inline(&found_numbers.join(", "), 400)));
    }
    Rows { columns, rows: typed, notes }
}

/// The cell's text, unless it is blank or a dash that stands for no value.
fn text_of(cell: &Cell) -> Option<&str> {
    let text = cell.texts.first()?;
    text.contains(|c: char| !c.is_whitespace() && !"-–—−".contains(c)).then_some(text)
}

fn holds_numbers<'a>(cells: impl Iterator<Item = &'a Cell>) -> bool {
    let texts: Vec<_> = cells.filter_map(text_of).collect();
    let numbers = texts.iter().filter(|text| numbers::is_bare(text)).count();
    numbers > 0
        && numbers as f64 >= texts.len() as f64 * SHARE_OF_NUMBERS
        && !texts.iter().any(|text| numbers::is_a_code(text))
}

struct Column<'a> {
    name: &'a str,
    kind: Kind,
    index: usize,
    /// Whether the language was given to us, and so cannot be a template's leftover.
    is_told: bool,
}

impl Column<'_> {
    fn read(&self, rows: &[Row], known: &[Conventions], notes: &mut Vec<String>) -> Vec<Value> {
        let conventions = |tag: &str| known.iter().find(|known| known.language == tag);
        let english = conventions("en");
        let read = |row: &Row| {
            let cell = &row.cells[self.index];
            let own = conventions(cell.language.as_ref().unwrap_or(&row.language));
            let (text, tongues) = (text_of(cell)?, Tongues { own, english });
            Some(match self.kind {
                Kind::Date => (dates::read(text, tongues), own.and_then(dates::usual_way)),
                _ => (numbers::read(text, tongues), own.map(numbers::usual_way)),
            })
        };
        let readings: Vec<_> = rows.iter().map(read).collect();
        // A text that can be read only one way shows how those in its language are written here.
        let mut shown = std::collections::HashSet::new();
        for (both, usual) in readings.iter().flatten() {
            if both[0].is_some() != both[1].is_some() {
                shown.insert((*usual, usize::from(both[1].is_some())));
            }
        }
        let way = |usual: Option<usize>| {
            let is_shown = |way: usize| shown.contains(&(usual, way));
            match usual {
                Some(usual) => (self.is_told || !is_shown(1 - usual)).then_some(usual),
                None => (0..2).find(|way| is_shown(*way) && !is_shown(1 - way)),
            }
        };

        let (mut unclear, mut unread) = (Vec::new(), Vec::new());
        let mut values = Vec::new();
        for (row, reading) in rows.iter().zip(readings) {
            let text = text_of(&row.cells[self.index]).unwrap_or_default();
            let as_text = |left: &mut Vec<_>| {
                left.push(text);
                Value::Text(text.to_owned())
            };
            values.push(match reading {
                None => Value::Null,
                Some(([None, None], _)) => as_text(&mut unread),
                Some(([Some(first), Some(second)], usual)) if first != second => match way(usual) {
                    Some(0) => first,
                    Some(_) => second,
                    None => as_text(&mut unclear),
                },
                Some(([Some(only), _] | [_, Some(only)], _)) => only,
            });
        }
        let noun = if self.kind == Kind::Date { "full date" } else { "plain number" };
        notes.extend(
            self.left_as_text(&unclear, "is ambiguous here; --lang TAG says how to read it"),
        );
        notes.extend(self.left_as_text(&unread, &format!("is not one {noun}")));
        values
    }

    fn left_as_text(&self, texts: &[&str], why: &str) -> Option<String> {
        let (example, values) = (inline(texts.first()?, 60), count(texts.len(), "value"));
        Some(format!("{}: {values} left as text: \"{example}\" {why}", inline(self.name, 60)))
    }
}

/// Digits of other scripts as ASCII, one kind of space, and no marks of writing direction.
pub fn plain(text: &str) -> String {
    const ZEROS: [u32; 6] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
    let plain = |c: char| match c {
        c if c.is_ascii() => Some(c),
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{61c}' => {
            None
        }
        c if c.is_whitespace() => Some(' '),
        c => {
            let digit = |zero: &u32| char::from_digit(u32::from(c).checked_sub(*zero)?, 10);
            Some(ZEROS.iter().find_map(digit).unwrap_or(c))
        }
    };
    text.chars().filter_map(plain).collect()
}

/// What a browser reports of these languages, cut down.
#[cfg(test)]
pub fn samples() -> Vec<Conventions> {
    let language =
        |tag: &str, decimal_mark, order: &str, months: &str, sizes: &[(&str, u8)]| Conventions {
            language: tag.into(),
            decimal_mark,
            date_order: order.into(),
            is_gregorian: true,
            months: (1..)
                .zip(months.split(' '))
                .flat_map(|(number, names)| {
                    names.split('/').map(move |name| (name.to_owned(), number))
                })
                .collect(),
            half_days: ["AM".into(), "PM".into()],
            magnitudes: sizes.iter().map(|(word, power)| ((*word).into(), *power)).collect(),
        };
    let english = "January/Jan February/Feb March/Mar April/Apr May June/Jun July/Jul August/Aug September/Sep";
    let sizes = [("K", 3), ("M", 6), ("B", 9), ("million", 6)];
    vec![
        language("en", '.', "mdy", english, &sizes),
        language("en-US", '.', "mdy", english, &sizes),
        language("de", ',', "dmy", "Januar/Jan. Februar/Feb. März", &[("Mio.", 6)]),
        language(
            "es",
            ',',
            "dmy",
            "enero/ene febrero/feb marzo/mar abril/abr",
            &[("mil", 3), ("mil M", 9)],
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(plan: &Plan, language: &str, texts: &[&str]) -> (String, Vec<String>) {
        let row = |text: &&str| Row {
            language: language.into(),
            cells: vec![Cell { texts: vec![(*text).into()], ..Cell::default() }],
            ..Row::default()
        };
        let rows = texts.iter().map(row).collect();
        let look =
            Look { columns: vec!["v".into()], rows, languages: samples(), ..Look::default() };
        let Rows { rows, notes, .. } = typed(plan, look);
        (serde_json::to_string(&rows.concat()).unwrap(), notes)
    }

    #[test]
    fn the_language_or_the_column_decides_and_where_they_differ_neither_does() {
        let [number, date] = ["v:number=", "v:date="].map(|f| Plan::of("li", &[f]).unwrap());
        let told = Plan { language: Some("en".into()), ..number.clone() };
        for (plan, language, texts, expected) in [
            (&number, "en", &["1,204", "—"][..], "[1204,null]"),
            (&number, "de", &["1,204", "1.204"], "[1.204,1204]"),
            (&number, "", &["1,204", "7"], r#"["1,204",7]"#),
            (&number, "", &["1,204", "1,204.5"], "[1204,1204.5]"),
            (&number, "", &["1,204", "1.5", "1,5"], r#"["1,204",1.5,1.5]"#),
            (&number, "en", &["1.204", "1.204,50 €"], r#"["1.204",1204.5]"#),
            (&told, "en", &["1.204", "1.204,50 €"], "[1.204,1204.5]"),
            (&number, "en", &["Call us"], r#"["Call us"]"#),
            (&date, "en", &["01/02/2024", "2/2/2024"], r#"["01/02/2024","2024-02-02"]"#),
            (&date, "en", &["01/02/2024", "13/2/2024"], r#"["2024-02-01","2024-02-13"]"#),
            (&date, "en-US", &["01/02/2024"], r#"["2024-01-02"]"#),
            (&date, "de", &["01.02.2024"], r#"["2024-02-01"]"#),
        ] {
            let (values, notes) = column(plan, language, texts);
            assert_eq!(values, expected);
            assert_eq!(notes.len(), usize::from(values.contains(&format!("\"{}\"", texts[0]))));
        }
    }

    #[test]
    fn sql_gets_amounts_as_numbers_and_codes_as_text() {
        let plan = Plan::of("li", &["v="]).unwrap();
        assert_eq!(column(&plan, "en", &["$9", "10"]).0, r#"["$9","10"]"#);
        let plan = plan.for_sql();
        assert_eq!(column(&plan, "en", &["$9", "10", ""]).0, "[9,10,null]");
        assert_eq!(column(&plan, "en", &["Room 1", "Room 2"]).0, r#"["Room 1","Room 2"]"#);
        assert_eq!(column(&plan, "en", &["1.90", "1.10"]).0, "[1.9,1.1]");
        let (versions, notes) = column(&plan, "en", &["1.9", "1.10"]);
        assert_eq!((versions.as_str(), notes.len()), (r#"["1.9","1.10"]"#, 1));
        let codes = ["10115", "20095", "50667", "80331", "01067"];
        assert_eq!(column(&plan, "de", &codes).0, serde_json::to_string(&codes).unwrap());
    }
}
