//! What kind of field a target is, and `focus`.

use super::aim::{self, NotReady};
use super::{Subject, perform_on};
use crate::context::Context;
use futures_util::future::try_join;
use serde::{Deserialize, Serialize};
use tabwire_protocol::commands::pointer::Focus;
use tabwire_protocol::{Code, Error, Handler, Observation, Result};

/// How a field takes its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An input of one line.
    Line,
    /// A plain text area.
    Area,
    /// A rich or code editor, which keeps a model of its own.
    Editor,
    /// A date, time, range or colour, which takes no typed text.
    Picker,
    Select,
    /// A listbox or combobox that the page draws itself, with no text to type in.
    List,
    Toggle,
    File,
    Other,
}

/// The state of a toggle, in ARIA's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Checked {
    #[serde(rename = "true")]
    Yes,
    #[serde(rename = "false")]
    No,
    #[serde(rename = "mixed")]
    Partly,
}

/// What is selected in a field that is about to take text.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    All,
    /// Nothing, with the caret at the end.
    End,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    number: u32,
    tag: String,
    #[serde(rename = "type")]
    pub input_type: String,
    pub role: String,
    editable: bool,
    read_only: bool,
    pub max_length: Option<usize>,
    pub secret: bool,
    /// Whether it says that it offers suggestions.
    pub suggests: bool,
    pub checked: Option<Checked>,
    /// Of a toggle, the text that says what it stands for: its label's, and its row's.
    pub around: String,
    /// Whether its text runs from right to left.
    pub leftward: bool,
}

/// A field, under the name of the target that led to it.
pub struct Field {
    pub subject: Subject,
    pub facts: Facts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Focused {
    focused: bool,
    /// It got the focus, whether or not it kept it.
    reached: bool,
    /// The page's script had focused it, as an editor that closes on blur does.
    pub by_page: bool,
    #[serde(default)]
    pub value: String,
}

impl Field {
    pub async fn of(subject: &Subject) -> Result<Self> {
        let facts: Facts = subject.element.probe("fieldFacts", ()).await?;
        let element = subject.element.sibling(facts.number);
        Ok(Self { subject: Subject { element, ..subject.clone() }, facts })
    }

    pub fn kind(&self) -> Kind {
        let Facts { tag, input_type, role, .. } = &self.facts;
        match (tag.as_str(), input_type.as_str(), role.as_str()) {
            ("select", ..) => Kind::Select,
            (_, "file", _) => Kind::File,
            _ if self.facts.checked.is_some() => Kind::Toggle,
            (_, "date" | "time" | "datetime-local" | "month" | "week" | "range" | "color", _) => {
                Kind::Picker
            }
            (_, "button" | "submit" | "reset" | "image", _) => Kind::Other,
            ("input", _, "combobox") if self.facts.read_only => Kind::List,
            ("input", ..) => Kind::Line,
            // A text area only needs the role when it stands in for an editor.
            ("textarea", _, "textbox") => Kind::Editor,
            ("textarea", ..) => Kind::Area,
            _ if self.facts.editable || role == "textbox" => Kind::Editor,
            (_, _, "combobox" | "listbox") => Kind::List,
            _ => Kind::Other,
        }
    }

    /// Waits as a person would: until the field can be seen, reached and changed.
    pub async fn check_writable(&self, cx: &Context) -> Result<()> {
        aim::at_enabled(cx, &self.subject).await?;
        if self.facts.read_only { Err(NotReady::ReadOnly.error(&self.subject)) } else { Ok(()) }
    }

    /// Focuses the field.
    pub async fn prepare(&self, selection: Selection) -> Result<Focused> {
        let focused: Focused = self.subject.element.probe("prepareField", [selection]).await?;
        focused.check(&self.subject)
    }

    /// `wanted` completes "is not …".
    pub fn wrong_kind(&self, wanted: &str) -> Error {
        let hint = match self.kind() {
            Kind::Line | Kind::Area | Kind::Editor | Kind::Picker => "Use `tabwire fill`.",
            Kind::Select | Kind::List => "Use `tabwire select`.",
            Kind::Toggle => "Use `tabwire check` or `tabwire uncheck`.",
            Kind::File => "Use `tabwire upload`.",
            Kind::Other => "Run `tabwire snapshot -i` and pick the field itself, or click this.",
        };
        Error::new(Code::WrongKind, format!("{} is not {wanted}", self.subject.name), hint)
    }
}

impl Focused {
    fn check(self, subject: &Subject) -> Result<Self> {
        let message = || format!("{} does not take the focus", subject.name);
        let refusal =
            || Error::new(Code::NotActionable, message(), "Click it, and see what opens.");
        if self.focused { Ok(self) } else { Err(refusal()) }
    }
}

impl Handler<Focus> for Context {
    async fn handle(&self, command: Focus) -> Result<Observation> {
        perform_on(self, &command.target, async |watch, subject| {
            let field = Field::of(subject).await?;
            let subject = if field.kind() == Kind::Other { subject } else { &field.subject };
            let looking = watch.look_at(&subject.element.frame, Some(&subject.element));
            try_join(aim::at_enabled(self, subject), looking).await?;
            let focus: Focused = subject.element.probe("takeFocus", ()).await?;
            if focus.reached && !focus.focused {
                // The page has acted on it, so it must not be tried again.
                let message = format!("{} got the focus, and the page took it away", subject.name);
                let hint = "Run `tabwire snapshot` to see what it did instead.";
                return Err(Error::new(Code::Rejected, message, hint));
            }
            focus.check(subject)?;
            Ok(format!("focused {}", subject.name))
        })
        .await
    }
}
