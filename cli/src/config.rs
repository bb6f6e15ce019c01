//! The user's defaults for flags, in one TOML file. Grants are not here: the extension keeps them.

use crate::home::{self, Home};
use crate::{files, session::SessionName};
use clap::ValueEnum;
use std::path::PathBuf;
use std::{fmt, fs, str::FromStr};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Millis, Result, lines};
use toml_edit::{DocumentMut, Item, Value};

const FORMAT: i64 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Key {
    Browser,
    Session,
    Timeout,
    Launch,
    Headed,
    Idle,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Default)]
pub struct Defaults {
    pub browser: Option<String>,
    pub session: Option<SessionName>,
    pub timeout: Option<Millis>,
    pub launch: bool,
    pub headed: bool,
    pub idle: Option<Millis>,
}

impl Defaults {
    fn take(&mut self, key: Key, text: &str) -> Result<()> {
        match key {
            Key::Browser => self.browser = Some(text.to_owned()).filter(|name| !name.is_empty()),
            Key::Session => self.session = Some(text.parse()?),
            Key::Timeout => self.timeout = Some(text.parse()?),
            Key::Launch => self.launch = switch(text)?,
            Key::Headed => self.headed = switch(text)?,
            Key::Idle => self.idle = Some(text.parse()?),
        }
        Ok(())
    }
}

fn switch(text: &str) -> Result<bool> {
    bool::from_str(&text.trim().to_ascii_lowercase()).map_err(|_| {
        Error::new(Code::Usage, format!("{text:?} is not true or false"), "Give true or false.")
    })
}

/// The file, with the user's comments and layout.
pub struct ConfigFile {
    pub path: PathBuf,
    document: DocumentMut,
}

impl ConfigFile {
    pub fn load(home: &Home) -> Result<Self> {
        let mut file = Self { path: home.path().join("config.toml"), document: DocumentMut::new() };
        if !file.path.exists() {
            return Ok(file);
        }
        let text = files::read_text(Some(&file.path))?.replace('\u{a0}', " ");
        let text = lines::first_column(&text).join("\n") + "\n";
        file.document = text.parse().map_err(|cause: toml_edit::TomlError| {
            let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let fault = format!("line {}: {}", before.split('\n').count(), cause.message());
            file.fault(&fault, "Write each line as `timeout = \"5s\"`, or delete the file.")
        })?;
        match file.get("version")? {
            Some(version) if version != FORMAT.to_string() => {
                let fault = format!("version {version} is not one that this tabwire reads");
                Err(file.fault(&fault, "Update tabwire, or delete the file."))
            }
            _ => Ok(file),
        }
    }

    pub fn defaults(&self) -> Result<Defaults> {
        let mut defaults = Defaults::default();
        for (name, _) in
            self.document.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("version"))
        {
            let key = Key::from_str(name, true).map_err(|_| {
                let keys: Vec<_> = Key::value_variants().iter().map(Key::to_string).collect();
                let hint = format!("Remove it. The settings are {}.", keys.join(", "));
                self.fault(&format!("{name} is not a setting"), &hint)
            })?;
            let taken = defaults.take(key, &self.get(name)?.unwrap_or_default());
            taken.map_err(|error| self.fault(&format!("{key}: {error}"), &error.hint))?;
        }
        Ok(defaults)
    }

    /// The value as it would be typed after a flag. A name's letter case does not matter.
    pub fn get(&self, name: &str) -> Result<Option<String>> {
        let mut items = self.document.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        let Some((_, item)) = items.next() else { return Ok(None) };
        let hint = format!("Run `tabwire config unset {name}`, and set it again.");
        match item.as_value() {
            _ if items.next().is_some() => Err(self.fault(&format!("{name} is set twice"), &hint)),
            Some(Value::String(text)) => Ok(Some(text.value().clone())),
            Some(Value::Integer(number)) => Ok(Some(number.value().to_string())),
            Some(Value::Boolean(switch)) => Ok(Some(switch.value().to_string())),
            _ => {
                Err(self.fault(&format!("{name} is not text, a whole number or a boolean"), &hint))
            }
        }
    }

    pub fn set(&mut self, key: Key, text: &str) -> Result<()> {
        Defaults::default().take(key, text)?;
        let mut value: Value = if matches!(key, Key::Launch | Key::Headed) {
            switch(text)?.into()
        } else {
            text.into()
        };
        if self.get("version")?.is_none() {
            self.document["version"] = toml_edit::value(FORMAT);
        }
        let name = key.to_string();
        let written = self.document.iter().find(|(key, _)| key.eq_ignore_ascii_case(&name));
        let written = written.map_or(name.clone(), |(key, _)| key.to_owned());
        let item = &mut self.document[written.as_str()];
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = Item::Value(value);
        self.save()
    }

    pub fn unset(&mut self, key: Key) -> Result<()> {
        let (name, before) = (key.to_string(), self.document.len());
        self.document.retain(|written, _| !written.eq_ignore_ascii_case(&name));
        if self.document.len() == before { Ok(()) } else { self.save() }
    }

    fn save(&self) -> Result<()> {
        home::create_folder_for(&self.path)?;
        // A link into someone's own folder of settings stays a link.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        home::replace_file(&path, |draft| fs::write(draft, self.document.to_string()))
    }

    fn fault(&self, fault: &str, hint: &str) -> Error {
        Error::new(Code::Usage, format!("{}: {}", self.path.display(), inline(fault, 200)), hint)
    }
}
