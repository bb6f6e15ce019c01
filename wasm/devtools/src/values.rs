//! A page's values as DevTools describes them, and as a console prints them.

use crate::{cut, mask};
use serde::Deserialize;
use serde_json::Value;

/// DevTools' `RemoteObject`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Remote {
    #[serde(rename = "type")]
    kind: String,
    subtype: String,
    value: Option<Value>,
    description: String,
    pub object_id: Option<String>,
    preview: Option<Preview>,
    /// Its own properties, once they have been asked for. They take the preview's place.
    #[serde(skip)]
    pub opened: Option<Opened>,
}

#[derive(Debug, Clone, Default)]
pub struct Opened {
    pub properties: Vec<(String, Remote)>,
    pub has_more: bool,
}

/// The first few properties of an object, or entries of a map or a set.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Preview {
    #[serde(rename = "type")]
    kind: String,
    description: String,
    overflow: bool,
    properties: Vec<Property>,
    entries: Vec<MapEntry>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Property {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    value: String,
}

#[derive(Debug, Clone, Deserialize)]
struct MapEntry {
    key: Option<Preview>,
    value: Preview,
}

impl Remote {
    pub fn of_text(text: String) -> Self {
        Self { kind: "string".into(), value: Some(text.into()), ..Self::default() }
    }

    fn as_str(&self) -> Option<&str> {
        self.value.as_ref()?.as_str()
    }

    /// Whether it is data that is worth opening, unlike a function or an element.
    pub fn has_properties(&self) -> bool {
        self.kind == "object" && matches!(&*self.subtype, "" | "array")
    }

    /// An error's description ends with its own stack.
    pub(crate) fn has_stack(&self) -> bool {
        self.subtype == "error" && self.description.contains("\n    at ")
    }

    /// Cuts it to a size that a log can keep.
    pub(crate) fn trim(&mut self, bytes: usize) {
        if let Some(Value::String(text)) = &mut self.value {
            cut(text, bytes);
        }
        cut(&mut self.description, bytes);
        if let Some(preview) = &mut self.preview {
            preview.properties.iter_mut().for_each(|property| _ = cut(&mut property.name, 200));
        }
    }

    pub(crate) fn weight(&self) -> usize {
        let parts = self.preview.as_ref().map_or(0, |p| p.properties.len() + 4 * p.entries.len());
        300 + self.description.len() + self.as_str().map_or(0, str::len) + 200 * parts
    }

    /// As an argument of `console.log`: a string is bare.
    fn show(&self, reveal: bool) -> String {
        self.as_str().map_or_else(|| self.literal(reveal), |text| shown(text, reveal))
    }

    fn literal(&self, reveal: bool) -> String {
        if let Some(value) = &self.value {
            return self.as_str().map_or_else(|| value.to_string(), |text| quoted(text, reveal));
        }
        let (fields, has_more): (Vec<_>, _) = match (&self.opened, &self.preview) {
            _ if self.subtype == "null" => return "null".to_owned(),
            _ if self.kind == "undefined" => return "undefined".to_owned(),
            _ if self.kind == "function" => return "function".to_owned(),
            (Some(opened), _) => {
                let fields = opened.properties.iter();
                (
                    fields.map(|(name, value)| (name.clone(), value.literal(reveal))).collect(),
                    opened.has_more,
                )
            }
            (_, Some(preview))
                if !matches!(&*self.subtype, "error" | "node" | "date" | "regexp") =>
            {
                (preview.fields(reveal), preview.overflow)
            }
            _ => return unopened(&self.description, reveal),
        };
        let is_list = matches!(&*self.subtype, "array" | "typedarray" | "set");
        let field = |(name, value): (String, String)| match () {
            () if is_list && name.bytes().all(|byte| byte.is_ascii_digit()) => value,
            () if !reveal && mask::is_secret_name(&name) => format!("{name}: {}", mask::MASK),
            () => format!("{name}: {value}"),
        };
        let fields = fields.into_iter().map(field).chain(has_more.then(|| "…".to_owned()));
        let fields = fields.collect::<Vec<_>>().join(", ");
        let is_plain = self.description == "Object" || self.description.starts_with("Array(");
        let class = if is_plain { String::new() } else { format!("{} ", self.description) };
        if is_list { format!("{class}[{fields}]") } else { format!("{class}{{{fields}}}") }
    }
}

impl Preview {
    fn fields(&self, reveal: bool) -> Vec<(String, String)> {
        let brief = |kind: &str, text: &str| match kind {
            "string" => quoted(text, reveal),
            "function" | "accessor" => kind.to_owned(),
            _ => unopened(text, reveal),
        };
        let entry = |MapEntry { key, value }: &MapEntry| {
            let key = key.as_ref().map(|key| shown(&key.description, reveal));
            (key.unwrap_or_default(), brief(&value.kind, &value.description))
        };
        if self.entries.is_empty() {
            self.properties.iter().map(|it| (it.name.clone(), brief(&it.kind, &it.value))).collect()
        } else {
            self.entries.iter().map(entry).collect()
        }
    }
}

fn unopened(description: &str, reveal: bool) -> String {
    if description == "Object" { "{…}".to_owned() } else { shown(description, reveal) }
}

fn shown(text: &str, reveal: bool) -> String {
    if reveal { text.to_owned() } else { mask::body("", text) }
}

fn quoted(text: &str, reveal: bool) -> String {
    Value::from(shown(text, reveal)).to_string()
}

/// What `console.log(...arguments)` prints.
pub(crate) fn format(arguments: &[Remote], reveal: bool) -> String {
    let (mut line, mut rest) = (String::new(), arguments.iter());
    // `console.log("token:", token)` names its secret in the argument before.
    let append = |line: &mut String, value: &Remote| {
        let label =
            line.trim_end().strip_suffix([':', '=']).and_then(|text| text.rsplit(' ').next());
        let is_secret = !reveal && value.value.is_some() && label.is_some_and(mask::is_secret_name);
        *line += &if is_secret { mask::MASK.to_owned() } else { value.show(reveal) };
    };
    if let Some(template) =
        arguments.first().and_then(Remote::as_str).filter(|_| arguments.len() > 1)
    {
        rest.next();
        let mut template = template;
        while let Some((before, after)) = template.split_once('%') {
            line += before;
            template = after.get(1..).unwrap_or(after);
            match after.chars().next() {
                Some('%') => line.push('%'),
                Some(letter @ ('s' | 'd' | 'i' | 'f' | 'o' | 'O' | 'c')) if rest.len() > 0 => {
                    // %c takes a style.
                    rest.next().filter(|_| letter != 'c').inspect(|value| append(&mut line, value));
                }
                _ => (line, template) = (line + "%", after),
            }
        }
        line = shown(&(line + template), reveal);
    }
    for value in rest {
        line += if line.is_empty() { "" } else { " " };
        append(&mut line, value);
    }
    // A secret's name and its value may have come in different arguments.
    if reveal { line } else { mask::text(&line) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parsed;
    use proptest::prelude::*;
    use serde_json::json;

    fn text(text: &str) -> Remote {
        Remote::of_text(text.to_owned())
    }

    #[test]
    fn prints_as_a_console_does() {
        let number: Remote = parsed(json!({ "type": "number", "value": 7 }));
        let null: Remote = parsed(json!({ "type": "object", "subtype": "null", "value": null }));
        let user: Remote = parsed(json!({ "type": "object", "description": "User", "preview": {
            "overflow": true,
            "properties": [
                { "name": "name", "type": "string", "value": "Ada" },
                { "name": "token", "type": "string", "value": "t0" },
                { "name": "home", "type": "object", "value": "Object" },
            ],
        }}));
        let arguments = [text("%c%d%% of %é"), text("color: red"), number, null, user];
        assert_eq!(
            format(&arguments, false),
            r#"7% of %é null User {name: "Ada", token: ***, home: {…}, …}"#
        );
        assert!(format(&arguments, true).contains(r#"token: "t0""#));
        assert_eq!(format(&[text("my token:"), text("t0"), text("ok")], false), "my token: *** ok");
        let json = [text(r#"{"password":"a%zz"}"#), text("sent")];
        assert_eq!(format(&json, false), r#"{"password":"***"} sent"#);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_argument_is_lost_but_to_a_style(template in "[%sdé ]{0,8}", count in 1..4usize) {
            let arguments: Vec<_> = [text(&template)].into_iter().chain(vec![text("Z"); count]).collect();
            prop_assert_eq!(format(&arguments, false).matches('Z').count(), count);
        }
    }
}
