//! Everything that the CLI prints, as text or as JSON.

use crate::{caller, diversion};
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use tabwire_protocol::{Answer, Code, Error, Output, Page, Reply, Result};

const BOLD: Style = Style::new().bold();
const ALARM: Style = AnsiColor::Red.on_default().bold();

static READER_HAS_LEFT: AtomicBool = AtomicBool::new(false);

/// How a command ended, ready to print.
#[derive(Debug)]
pub struct Report {
    pub outcome: Result<Answer>,
    pub notes: Vec<String>,
    pub page: Option<Page>,
    /// What work made of many commands had done before it failed.
    pub partial: Option<Box<RawValue>>,
}

impl From<Reply> for Report {
    fn from(Reply { outcome, notes, page, .. }: Reply) -> Self {
        Self { outcome, notes, page, partial: None }
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Self {
        Self { outcome: Err(error), notes: Vec::new(), page: None, partial: None }
    }
}

impl From<Answer> for Report {
    fn from(answer: Answer) -> Self {
        Self { outcome: Ok(answer), notes: Vec::new(), page: None, partial: None }
    }
}

impl Report {
    pub fn text(text: String) -> Self {
        Answer { data: to_raw_value(&text).ok(), text, holds: true }.into()
    }

    /// The output of a command that the CLI ran itself.
    pub fn of(output: &impl Output) -> Result<Self> {
        let data = Some(to_raw_value(output).map_err(Error::internal)?);
        Ok(Answer { text: output.to_string(), data, holds: output.holds() }.into())
    }

    /// The end of work made of many commands, which have printed their own text.
    pub fn of_steps(data: &impl Serialize, failure: Option<Error>) -> Result<Self> {
        let data = Some(to_raw_value(data).map_err(Error::internal)?);
        Ok(match failure {
            Some(error) => Self { partial: data, ..error.into() },
            None => Answer { text: String::new(), data, holds: true }.into(),
        })
    }

    /// Says where the reply's file went: on the first line, or as `path` in the data.
    pub fn add_path(&mut self, saved: Result<PathBuf>) {
        match (saved, &mut self.outcome) {
            (Ok(path), Ok(answer)) => {
                let path = path.to_string_lossy();
                answer.text = format!("{path}\n{}", answer.text).trim_end().to_owned();
                answer.data = answer.data.as_deref().and_then(|data| with_path(data, &path));
            }
            (Ok(path), Err(_)) => self.notes.push(format!("saved {}", path.display())),
            (Err(error), Ok(_)) => self.outcome = Err(error),
            (Err(error), Err(_)) => self.notes.push(error.message),
        }
    }

    pub fn exit_status(&self) -> u8 {
        match &self.outcome {
            Ok(answer) => u8::from(!answer.holds),
            Err(error) => error.code.exit_status(),
        }
    }

    /// Prints the report, and gives the exit status.
    pub fn print(&self, json: bool) -> u8 {
        let printed = if json { self.print_json() } else { self.print_all_but_error() };
        if let (Err(error), false) = (&self.outcome, json) {
            complain(error);
        }
        printed.inspect_err(complain).map_or(1, |()| self.exit_status())
    }

    pub fn print_all_but_error(&self) -> Result<()> {
        self.notes.iter().for_each(|text| note(text));
        match &self.outcome {
            Ok(answer) if !answer.text.is_empty() => line(&answer.text),
            _ => Ok(()),
        }
    }

    fn print_json(&self) -> Result<()> {
        self.notes.iter().for_each(|text| note(text));
        line(&serde_json::to_string(&self.json()).map_err(Error::internal)?)
    }

    pub fn json(&self) -> JsonReport<'_> {
        let error = self.outcome.as_ref().err().map(|error| JsonError {
            code: error.code,
            message: &error.message,
            hint: &error.hint,
            retryable: error.code.retryable() && self.partial.is_none(),
        });
        let data = self.outcome.as_ref().map_or(&self.partial, |answer| &answer.data).as_deref();
        JsonReport { ok: self.exit_status() == 0, data, page: self.page.as_ref(), error }
    }
}

#[derive(Serialize)]
pub struct JsonReport<'a> {
    ok: bool,
    data: Option<&'a RawValue>,
    page: Option<&'a Page>,
    error: Option<JsonError<'a>>,
}

#[derive(Serialize)]
struct JsonError<'a> {
    code: Code,
    message: &'a str,
    hint: &'a str,
    retryable: bool,
}

/// Works on the text, which keeps the order of the engine's fields.
fn with_path(data: &RawValue, path: &str) -> Option<Box<RawValue>> {
    let path = serde_json::to_string(path).ok()?;
    let json = match data.get().strip_prefix('{') {
        Some("}") => format!(r#"{{"path":{path}}}"#),
        Some(fields) => format!(r#"{{"path":{path},{fields}"#),
        None => format!(r#"{{"path":{path},"value":{}}}"#, data.get()),
    };
    RawValue::from_string(json).ok()
}

/// Writes a line on standard output: exactly for a pipe, and made harmless for a terminal.
pub fn line(text: &str) -> Result<()> {
    let text = &*diversion::masked(text);
    if diversion::takes(text) {
        return Ok(());
    }
    if caller::streams_are_taken() {
        note(text);
        return Ok(());
    }
    let out = io::stdout().lock();
    write_line(&if out.is_terminal() { for_terminal(text) } else { text.into() }, out)
}

/// Writes our own help, with its headings in bold where standard output shows colour.
pub fn help(text: &str) -> Result<()> {
    let styled = |line: &str| {
        let is_heading = line.ends_with(':') && !line.starts_with(' ');
        if is_heading { format!("{BOLD}{line}{BOLD:#}") } else { line.to_owned() }
    };
    write_line(&text.lines().map(styled).collect::<Vec<_>>().join("\n"), anstream::stdout())
}

fn write_line(text: &str, mut out: impl Write) -> Result<()> {
    match out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            READER_HAS_LEFT.store(true, Ordering::Relaxed);
            Ok(())
        }
        Err(cause) => Err(Error::new(
            Code::Io,
            format!("the command ran, but its output could not be written: {cause}"),
            "Check where standard output goes.",
        )),
        Ok(()) => Ok(()),
    }
}

/// Whether what is printed from now on goes nowhere.
pub fn reader_has_left() -> bool {
    READER_HAS_LEFT.load(Ordering::Relaxed)
}

/// Writes a line on standard error.
pub fn note(text: &str) {
    let text = &*diversion::masked(text);
    if let Some(caller) = caller::current() {
        return caller.show_line(text);
    }
    let _ = io::stderr().write_all(format!("{}\n", for_terminal(text)).as_bytes());
}

/// Like [`note`], but silent for a message that only shows that the engine is still waiting.
pub fn progress(text: &str) {
    static LAST: Mutex<String> = Mutex::new(String::new());
    if let Some(caller) = caller::current() {
        return caller.progress(&diversion::masked(text));
    }
    if let Ok(mut last) = LAST.lock()
        && !text.is_empty()
        && *last != text
    {
        note(text);
        text.clone_into(&mut last);
    }
}

fn complain(error: &Error) {
    let (message, hint) = (for_terminal(&error.message), for_terminal(&error.hint));
    if caller::current().is_some() {
        return note(&format!("error: {message}\nhint: {hint}"));
    }
    let text = format!("{ALARM}error:{ALARM:#} {message}\n{BOLD}hint:{BOLD:#} {hint}");
    let _ = write_line(&text, anstream::stderr());
}

/// Spells out control characters as JSON does, so that JSON stays valid too.
fn for_terminal(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if is_unsafe(c) { safe += &format!("\\u{:04x}", u32::from(c)) } else { safe.push(c) }
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_control_character_reaches_a_terminal(text in "[a\\x00-\\x1f\\x7f-\\u{a0}]{0,20}") {
            prop_assert!(!for_terminal(&text).contains(|c: char| c.is_control() && !"\n\t".contains(c)));
            let json = serde_json::to_string(&text).unwrap();
            prop_assert_eq!(serde_json::from_str::<String>(&for_terminal(&json)).unwrap(), text);
        }
    }

    #[test]
    fn a_path_joins_data_of_any_shape() {
        let joined =
            |data: &str| with_path(&RawValue::from_string(data.into()).unwrap(), "a\"b").unwrap();
        assert_eq!(joined("{}").get(), r#"{"path":"a\"b"}"#);
        assert_eq!(joined(r#"{"z":1,"a":2}"#).get(), r#"{"path":"a\"b","z":1,"a":2}"#);
        assert_eq!(joined("7").get(), r#"{"path":"a\"b","value":7}"#);
    }
}
