//! How an agent names elements.

use crate::selector::outside_brackets;
use crate::text::collapse;
use crate::{Code, Error, Ref, Result};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The most parts that `>>` may join.
const MOST_PARTS: usize = 16;

/// The locators that match an attribute, and the attribute of each.
const BY_ATTRIBUTE: [(&str, &str); 4] =
    [("placeholder", "placeholder"), ("alt", "alt"), ("title", "title"), ("testid", "data-testid")];

/// Names elements: a ref, CSS, XPath, a locator, or a label as a snapshot prints it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Ref(Ref),
    Css(String),
    #[serde(rename = "xpath")]
    XPath(String),
    /// `role=button[name=Save]`, or `button "Save"`.
    Role {
        role: String,
        name: Option<Wording>,
    },
    /// `label=Email`: a field by its name.
    Label(Wording),
    /// `text=Sign in`: the smallest elements that hold the text.
    Text(Wording),
    /// `placeholder=`, `alt=`, `title=` and `testid=`.
    Attribute {
        name: String,
        value: Wording,
    },
    /// `li >> nth=2`. It counts from 0, and from the end if negative.
    Nth {
        of: Box<Target>,
        index: i32,
    },
    /// `text=Refund >> near="1041"`: those whose own row, card or section has the text.
    Near {
        of: Box<Target>,
        text: Wording,
    },
    /// `#cart >> text=Remove`.
    Within {
        outer: Box<Target>,
        inner: Box<Target>,
    },
}

/// Text to look for. Runs of white space count as one space.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    pub text: String,
    /// The whole text, in this letter case, as quotes ask. Otherwise any part, in any case.
    pub exact: bool,
}

impl Wording {
    pub fn new(text: &str, exact: bool) -> Self {
        Self { text: collapse(text), exact }
    }

    pub fn matches(&self, candidate: &str) -> bool {
        // Most candidates are ruled out here, before anything is copied.
        let first_word = self.text.split([' ', '…']).next().unwrap_or_default();
        if self.exact && !candidate.contains(first_word) {
            return false;
        }
        let candidate = collapse(candidate);
        if !self.exact {
            return candidate.to_lowercase().contains(&self.text.to_lowercase());
        }
        // A long name is printed cut short, and must still be accepted as printed.
        let start = self.text.strip_suffix('…').filter(|start| start.chars().count() >= 20);
        candidate == self.text || start.is_some_and(|start| candidate.starts_with(start))
    }

    /// Whether `candidate` has nothing more to it, which beats a match on a part.
    pub fn is_all_of(&self, candidate: &str) -> bool {
        collapse(candidate).to_lowercase() == self.text.to_lowercase()
    }

    /// Reads `Save`, `"Save"` (exact) or `"Save"i` (not exact, for text that needs the quotes).
    fn parse(text: &str) -> Result<Self> {
        let wording = match quoted(text.trim()) {
            Some((text, "")) => Self::new(&text, true),
            Some((text, "i")) => Self::new(&text, false),
            _ => Self::new(text, false),
        };
        if wording.text.is_empty() && !wording.exact {
            return Err(malformed("a locator has no text after its `=`"));
        }
        Ok(wording)
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.exact && !self.text.contains(['"', '\'', '\\', '>', '(', ')', '[', ']']) {
            return f.write_str(&self.text);
        }
        let escaped = self.text.replace('\\', r"\\").replace('"', "\\\"");
        write!(f, "\"{escaped}\"{}", if self.exact { "" } else { "i" })
    }
}

/// The text in the quotes that `text` starts with, and what follows them.
pub(crate) fn quoted(text: &str) -> Option<(String, &str)> {
    let mut rest = text.chars();
    let quote = rest.next().filter(|first| ['"', '\''].contains(first))?;
    let mut inside = String::new();
    loop {
        match rest.next()? {
            // Any other backslash is the page's own, as in a Windows path.
            '\\' if rest.as_str().starts_with([quote, '\\', '[', ']', '|']) => {
                inside.push(rest.next()?)
            }
            next if next == quote => return Some((inside, rest.as_str())),
            next => inside.push(next),
        }
    }
}

fn malformed(message: impl Into<String>) -> Error {
    let hint = "A target is @e5, CSS, XPath, or a locator: role=button[name=Save], text=Sign in, \
                label=Email, `li >> nth=0`.";
    Error::new(Code::Usage, message, hint)
}

impl Target {
    /// The locator `kind=value`, if `kind` names one that takes text.
    pub fn by(kind: &str, value: Wording) -> Option<Self> {
        match kind {
            "text" => Some(Self::Text(value)),
            "label" => Some(Self::Label(value)),
            _ => BY_ATTRIBUTE.iter().find(|(short, _)| *short == kind).map(|(_, name)| {
                // Part of a test id means nothing.
                let value = Wording { exact: value.exact || kind == "testid", ..value };
                Self::Attribute { name: (*name).to_owned(), value }
            }),
        }
    }

    pub fn nth(self, index: i32) -> Self {
        Self::Nth { of: Box::new(self), index }
    }

    /// What `inner` names inside this.
    pub fn holding(self, inner: Self) -> Self {
        match inner {
            Self::Within { outer, inner } => self.holding(*outer).holding(*inner),
            inner => Self::Within { outer: Box::new(self), inner: Box::new(inner) },
        }
    }

    fn parse_part(text: &str) -> Result<Self> {
        if let Some(printed) = Self::parse_printed(text) {
            return Ok(printed);
        }
        if text.is_empty() || text.starts_with('@') {
            return text.parse().map(Self::Ref);
        }
        let (kind, value) = text.split_once('=').unwrap_or_default();
        match kind {
            "ref" => value.parse().map(Self::Ref),
            "css" => Ok(Self::Css(value.trim_start().to_owned())),
            "xpath" => Ok(Self::XPath(value.to_owned())),
            "role" => Self::parse_role(value),
            "nth" | "near" => {
                Err(malformed(format!("{kind}= must follow another target and `>>`")))
            }
            _ if text.trim_start_matches('(').starts_with('/') => Ok(Self::XPath(text.to_owned())),
            _ if !kind.is_empty() && kind.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                Self::by(kind, Wording::parse(value)?)
                    .ok_or_else(|| malformed(format!("{kind}= is not a locator")))
            }
            _ => Ok(Self::Css(text.to_owned())),
        }
    }

    /// Reads what a snapshot prints: `e5`, `[ref=e5]`, `[a link](@e5)`, or an element's line.
    fn parse_printed(text: &str) -> Option<Self> {
        let text = text.trim_prefix("- ");
        let ref_in = |text: &str| text.split_once("[ref=")?.1.split_once(']')?.0.parse().ok();
        let link = || text.strip_circumfix('[', ')')?.rsplit_once("](@")?.1.parse().ok();
        let alone = || ref_in(text).filter(|reference| text == format!("[ref={reference}]"));
        if let Some(reference) = text.parse().ok().or_else(link).or_else(alone) {
            return Some(Self::Ref(reference));
        }
        let (role, rest) = text.split_once(' ').filter(|(role, _)| is_role(role))?;
        let Some((name, rest)) = quoted(rest) else {
            return ref_in(rest).filter(|_| rest.starts_with('[')).map(Self::Ref);
        };
        // What follows a colon is the field's value, which is the page's own text.
        let marks = rest.split(':').next().unwrap_or_default();
        let name = Some(Wording::new(&name, true));
        Some(ref_in(marks).map_or(Self::Role { role: role.to_ascii_lowercase(), name }, Self::Ref))
    }

    fn parse_role(text: &str) -> Result<Self> {
        let (role, name) = text.split_at(text.find('[').unwrap_or(text.len()));
        let wording = name.strip_circumfix("[name=", ']');
        let has_more = wording.is_some_and(|text| quoted(text).is_none() && text.contains("]["));
        if !is_role(role.trim()) || has_more || (wording.is_none() && !name.is_empty()) {
            return Err(malformed(format!("role={text} is not role=ROLE or role=ROLE[name=NAME]")));
        }
        let name = wording.map(Wording::parse).transpose()?;
        Ok(Self::Role { role: role.trim().to_ascii_lowercase(), name })
    }
}

fn is_role(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const JOINT: &str = " >> ";
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, _) in outside_brackets(text) {
            if at >= start && text[at..].starts_with(JOINT) {
                parts.push(text[start..at].trim());
                start = at + JOINT.len();
            }
        }
        parts.push(text[start..].trim());
        let (_, outer) = parts.split_last().expect("one was just pushed");
        if outer.iter().any(|part| part.ends_with(">>") || part.ends_with('\\')) {
            return Err(malformed("a part of a target is unfinished before its `>>`"));
        }
        if parts.len() > MOST_PARTS {
            return Err(malformed(format!("a target has at most {MOST_PARTS} parts")));
        }
        parts[1..].iter().try_fold(Self::parse_part(parts[0])?, |outer, part| {
            if let Some(text) = part.strip_prefix("near=") {
                return Ok(Self::Near { of: Box::new(outer), text: Wording::parse(text)? });
            }
            let Some(index) = part.strip_prefix("nth=") else {
                return Ok(outer.holding(Self::parse_part(part)?));
            };
            let not_a_number = |_| malformed(format!("{part} needs a whole number"));
            Ok(outer.nth(index.parse().map_err(not_a_number)?))
        })
    }
}

/// Writes what `from_str` reads.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => write!(f, "@{reference}"),
            Self::Css(selector) if Self::parse_part(selector).as_ref() == Ok(self) => {
                f.write_str(selector)
            }
            Self::Css(selector) => write!(f, "css={selector}"),
            Self::XPath(path) => write!(f, "xpath={path}"),
            Self::Role { role, name: None } => write!(f, "role={role}"),
            Self::Role { role, name: Some(name) } => write!(f, "role={role}[name={name}]"),
            Self::Label(wording) => write!(f, "label={wording}"),
            Self::Text(wording) => write!(f, "text={wording}"),
            Self::Attribute { name, value } => {
                write!(f, "{}={value}", name.trim_prefix("data-"))
            }
            Self::Nth { of, index } => write!(f, "{of} >> nth={index}"),
            Self::Near { of, text } => write!(f, "{of} >> near={text}"),
            Self::Within { outer, inner } => write!(f, "{outer} >> {inner}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_each_way_to_name_an_element() {
        for (typed, meant) in [
            (" e5 ", "@e5"),
            ("ref=e5", "@e5"),
            ("[ref=e5]", "@e5"),
            ("[thirty days](@e5)", "@e5"),
            (r#"- textbox "Note" [required] [ref=e5]: hi"#, "@e5"),
            ("button [ref=e5]", "@e5"),
            (r#"button "Say \"hi\" \[ref=e9]""#, r#"role=button[name="Say \"hi\" [ref=e9]"]"#),
            (r#"textbox "Note": [ref=e9]"#, r#"role=textbox[name="Note"]"#),
            (r#"heading "Orders" [level=1]"#, r#"role=heading[name="Orders"]"#),
            ("role=Button[name=Save  draft]", "role=button[name=Save draft]"),
            ("text='Save'", r#"text="Save""#),
            ("text=Don't go >> nth=-1", r#"text="Don't go"i >> nth=-1"#),
            (r#"text="a >> b""#, r#"text="a >> b""#),
            ("testid=cart", r#"testid="cart""#),
            ("(//a[@x=1])[2]", "xpath=(//a[@x=1])[2]"),
            ("form [name=q]", "form [name=q]"),
            ("a[title='x >> y'] >> b", "a[title='x >> y'] >> b"),
            ("css=e5", "css=e5"),
            ("css= text=a", "css=text=a"),
            ("b >> near='A >> B' >> nth=0", r#"b >> near="A >> B" >> nth=0"#),
        ] {
            assert_eq!(typed.parse::<Target>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess_at() {
        let deep = "a >> ".repeat(MOST_PARTS) + "a";
        let unsure = ["", "@x", "text=", "nth=1", "a >> nth=x", "txet=Save", "role=", &deep];
        for typed in unsure.into_iter().chain([
            "role=tab[selected]",
            "role=tab[name=A][selected]",
            "a\n >>\n >> b",
            "a\\\n >> b",
        ]) {
            assert_eq!(typed.parse::<Target>().unwrap_err().code, Code::Usage, "{typed}");
        }
    }

    #[test]
    fn quotes_ask_for_the_whole_text() {
        assert!(Wording::new("save", false).matches("Save\u{a0} draft"));
        assert!(Wording::new("Save draft", true).matches(" Save\u{a0} draft"));
        assert!(!Wording::new("Save", true).matches("Save draft"));
        assert!(!Wording::new("Save…", true).matches("Save draft"));
        assert!(Wording::new("A name that was cut sh…", true).matches("A name that was cut short"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_survives_being_written_as_a_locator(text in r#"[a>"'\\()\[\]=i é]{0,12}"#, exact: bool) {
            let wording = Wording::new(&text, exact);
            prop_assume!(!wording.text.is_empty());
            let role = Target::Role { role: "button".into(), name: Some(wording.clone()) };
            let target = Target::Text(wording).holding(role).nth(1);
            prop_assert_eq!(target.to_string().parse(), Ok(target));
        }

        #[test]
        fn no_text_breaks_the_parser(text in r#"( >> |role=|text=|\[name=|[a"'\\()\[\]=@é ]){0,12}"#) {
            _ = text.parse::<Target>();
        }
    }
}
