//! What to take from a page, as the options or a schema file say it.

use super::schema;
use clap::Args;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::str::FromStr;
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Result, Target};

const MOST_FIELDS: usize = 500;

#[derive(Debug, Clone, Default, Args)]
pub struct FieldOptions {
    /// Each match is a row; without this the page is one row
    #[arg(long, value_name = "TARGET", conflicts_with = "table")]
    pub rows: Option<Target>,
    /// A column, found inside each row. TYPE is text, number, date or list; no CSS is the row itself
    #[arg(long = "field", value_name = "NAME[:TYPE]=CSS[@ATTR]")]
    pub fields: Vec<Field>,
    /// Read the rows and fields from a JSON or CSV file
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Read a table, by default the main one; a --field then names a column in place of CSS
    #[arg(long, value_name = "TARGET")]
    pub table: Option<Option<Target>>,
    /// Read numbers and dates as this language writes them, such as de or en-GB
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// Take hidden rows and text too
    #[arg(long)]
    pub hidden: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) subject: Subject,
    pub(super) fields: Vec<Field>,
    pub(super) language: Option<String>,
    pub(super) hidden: bool,
    /// Whether a column of no stated type is read as numbers if it holds numbers.
    pub(super) finds_numbers: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Subject {
    Page,
    Rows(Target),
    Table(Option<Target>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub(super) name: String,
    pub(super) kind: Option<Kind>,
    /// CSS, or in a table a column's name or number.
    pub(super) source: String,
    pub(super) attribute: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Text,
    Number,
    Date,
    List,
}

pub(super) fn usage(message: impl Into<String>, hint: &str) -> Error {
    Error::new(Code::Usage, message, hint)
}

impl FieldOptions {
    /// `None` if no option says what to take. The options add to a schema, or overrule it.
    pub fn plan(&self) -> Result<Option<Plan>> {
        let filed = self.schema.as_deref().map(schema::read).transpose()?.unwrap_or_default();
        let chooser = if self.rows.is_some() || self.table.is_some() { self } else { &filed };
        let mut fields = [filed.fields.as_slice(), &self.fields].concat();
        let subject = match (chooser.rows.clone(), chooser.table.clone()) {
            (Some(rows), _) => Subject::Rows(rows),
            (None, Some(table)) => Subject::Table(table),
            (None, None) if fields.is_empty() => return Ok(None),
            (None, None) => Subject::Page,
        };
        if fields.is_empty() && matches!(subject, Subject::Rows(_)) {
            fields.push("text=".parse()?);
        }
        let language = self.lang.clone().or(filed.lang);
        let hidden = self.hidden || filed.hidden;
        Plan { subject, fields, language, hidden, finds_numbers: false }.checked().map(Some)
    }
}

impl Plan {
    /// A plan of our own, written as the options would be.
    pub fn of(rows: &str, fields: &[&str]) -> Result<Self> {
        let subject = Subject::Rows(rows.parse()?);
        let fields = fields.iter().map(|field| field.parse()).collect::<Result<_>>()?;
        Self { subject, fields, language: None, hidden: false, finds_numbers: false }.checked()
    }

    pub fn with_hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// SQL would sort "9" after "10" and add "$12" as 0, so it needs numbers to be numbers.
    pub fn for_sql(self) -> Self {
        Self { finds_numbers: true, ..self }
    }

    /// `None` if they come from the page.
    pub fn columns(&self) -> Option<Vec<String>> {
        let names = self.fields.iter().map(|field| field.name.clone());
        (!self.fields.is_empty()).then(|| names.collect())
    }

    /// Whether there is always exactly one row.
    pub fn is_of_page(&self) -> bool {
        self.subject == Subject::Page
    }

    /// What to say when there are no rows.
    pub fn absence(&self) -> String {
        match &self.subject {
            Subject::Rows(target) => format!("no row matches {target}"),
            Subject::Table(Some(target)) => format!("there is no table with rows at {target}"),
            _ => "the page has no table with rows".to_owned(),
        }
    }

    fn checked(self) -> Result<Self> {
        if self.fields.len() > MOST_FIELDS {
            return Err(usage(format!("there are more than {MOST_FIELDS} fields"), "Give fewer."));
        }
        for (index, Field { name, source, attribute, .. }) in self.fields.iter().enumerate() {
            if self.fields[..index].iter().any(|f| f.name.to_lowercase() == name.to_lowercase()) {
                let message = format!("two fields are named {name}");
                return Err(usage(message, "Give each a name of its own."));
            }
            let fits_a_table = !source.is_empty() && attribute.iter().all(|name| name == "href");
            if matches!(self.subject, Subject::Table(_)) && !fits_a_table {
                let hint = "Write total:number=Total, or link=2@href for the link in column 2.";
                return Err(usage(format!("the field {name} names no column of the table"), hint));
            }
        }
        Ok(self)
    }
}

impl Field {
    /// `label` is `NAME[:TYPE]` and `place` is `CSS[@ATTR]`.
    pub(super) fn new(label: &str, place: &str) -> Result<Self> {
        let (name, kind) = match label.rsplit_once(':') {
            Some((name, kind)) => (name.trim(), Some(kind.parse()?)),
            None => (label.trim(), None),
        };
        if name.is_empty() || name.contains(char::is_control) {
            return Err(usage("a field needs a name, on one line", FIELD_HINT));
        }
        // An `@` in brackets or quotes, or after a backslash, is the selector's own.
        let is_name = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        let cut = place.trim().rsplit_once('@');
        let (source, attribute) = match cut.filter(|(css, at)| is_name(at) && !css.ends_with('\\'))
        {
            Some((_, "")) => return Err(usage(format!("{name} has nothing after @"), FIELD_HINT)),
            Some((css, attribute)) => (css, Some(attribute.to_owned())),
            None => (place, None),
        };
        Ok(Self { name: name.to_owned(), kind, source: source.trim().to_owned(), attribute })
    }
}

const FIELD_HINT: &str = "Write NAME[:TYPE]=CSS[@ATTR], such as price:number=.price or url=a@href.";

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cut = text.split_once('=').filter(|(label, _)| !label.contains('['));
        let (label, place) =
            cut.ok_or_else(|| usage("a field is NAME[:TYPE]=CSS[@ATTR]", FIELD_HINT))?;
        Self::new(label, place)
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        match word.trim().to_lowercase().as_str() {
            "text" => Ok(Self::Text),
            "number" => Ok(Self::Number),
            "date" => Ok(Self::Date),
            "list" => Ok(Self::List),
            _ => {
                let message = format!("\"{}\" is not text, number, date or list", inline(word, 40));
                Err(usage(message, FIELD_HINT))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_cut_at_its_own_marks() {
        for (typed, name, kind, source, attribute) in [
            ("price:Number= .price ", "price", Some(Kind::Number), ".price", None),
            ("url=@href", "url", None, "", Some("href")),
            ("m=a[href='mailto:a@b.c']", "m", None, "a[href='mailto:a@b.c']", None),
            (
                "m:list=a[x='@']:hover@data-id",
                "m",
                Some(Kind::List),
                "a[x='@']:hover",
                Some("data-id"),
            ),
            (r"w=.\@wide", "w", None, r".\@wide", None),
        ] {
            let field: Field = typed.parse().unwrap();
            let read = (&*field.name, field.kind, &*field.source, field.attribute.as_deref());
            assert_eq!(read, (name, kind, source, attribute));
        }
        for typed in ["h2", "=h2", "a:money=b", "a=b@", "input[name=q]"] {
            assert_eq!(typed.parse::<Field>().unwrap_err().code, Code::Usage, "{typed}");
        }
        assert!(Plan::of("li", &["a=b", "A=c"]).unwrap_err().message.contains("two fields"));
    }
}
