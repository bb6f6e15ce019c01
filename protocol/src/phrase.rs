//! A command as a line of a flow, with the parts marked that may hold a ref or a secret.

use crate::commands::fields::{Fields, Keyboard};
use crate::commands::files::Files;
use crate::commands::inspecting::{Gettable, Inspecting};
use crate::commands::navigation::Navigation;
use crate::commands::pointer::{Button, Mouse, Pointer};
use crate::commands::scripting::Scripting;
use crate::commands::tabs::{Dialog, TabAction, Tabs, Window};
use crate::commands::user::User;
use crate::commands::waiting::{Awaited, Expect, Wait, Waiting};
use crate::keys::Modifiers;
use crate::word::{Piece, Word};
use crate::{Command, Options, Spot, Target, TextInput};
use std::fmt::{Debug, Display};
use std::path::Path;

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Plain(String),
    Target(Target),
    /// A URL, or a pattern for one.
    Address(String),
    /// Text that goes into a field.
    Entered(String),
    Script(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    /// With its subcommand.
    pub verb: &'static str,
    pub operands: Vec<Part>,
    pub flags: Vec<(&'static str, Option<Part>)>,
}

fn plain(value: impl Display) -> Part {
    Part::Plain(value.to_string())
}

/// One of the values that an argument may have.
fn choice(value: impl Debug) -> Part {
    Part::Plain(format!("{value:?}").to_lowercase())
}

fn path(path: impl AsRef<Path>) -> Part {
    plain(path.as_ref().display())
}

fn target(target: &Target) -> Part {
    Part::Target(target.clone())
}

fn spot(spot: &Spot) -> Part {
    match spot {
        Spot::Target(it) => target(it),
        Spot::Point(point) => plain(point),
    }
}

fn address(url: impl AsRef<str>) -> Part {
    Part::Address(url.as_ref().to_owned())
}

impl Phrase {
    pub fn new(verb: &'static str, operands: impl IntoIterator<Item = Part>) -> Self {
        Self { verb, operands: operands.into_iter().collect(), flags: Vec::new() }
    }

    pub fn and(mut self, operands: impl IntoIterator<Item = Part>) -> Self {
        self.operands.extend(operands);
        self
    }

    pub fn switch(mut self, name: &'static str, is_on: bool) -> Self {
        self.flags.extend(is_on.then_some((name, None)));
        self
    }

    pub fn option(mut self, name: &'static str, value: Option<Part>) -> Self {
        self.flags.extend(value.map(|value| (name, Some(value))));
        self
    }

    /// The text's source, if it can be read again, and otherwise the text.
    fn input(self, input: &TextInput, kind: fn(String) -> Part) -> Self {
        match (&input.env, &input.file) {
            (Some(name), _) => self.option("env", Some(plain(name))),
            (_, Some(file)) => self.option("file", Some(path(file))),
            _ => self.and([kind(input.as_str().to_owned())]),
        }
    }

    /// With the global flags that bear on what it does.
    pub fn under(self, options: &Options) -> Self {
        self.option("tab", options.tab.map(plain))
            .option("timeout", options.timeout.map(plain))
            .switch("accept-dialog", options.accept_dialog)
            .switch("if-present", options.if_present)
    }

    /// `None` for a command that a flow has no use for, or that has no phrase.
    pub fn of(command: &Command) -> Option<Self> {
        Some(match command {
            Command::Navigation(command) => navigation(command),
            Command::Pointer(command) => pointer(command)?,
            Command::Fields(command) => fields(command)?,
            Command::Tabs(command) => tabs(command)?,
            Command::Waiting(Waiting::Wait(command)) => wait(command),
            Command::Waiting(Waiting::Expect(command)) => expect(command)?,
            Command::Inspecting(Inspecting::Get(get)) => got(&get.what)?,
            Command::Inspecting(Inspecting::Frame(it)) => Self::new("frame", [target(&it.target)]),
            Command::Files(Files::Download(it)) => {
                Self::new("download", [target(&it.target)]).and(it.path.iter().map(path))
            }
            Command::Files(Files::Upload(it)) => {
                Self::new("upload", [target(&it.target)]).and(it.paths.iter().map(path))
            }
            Command::Scripting(Scripting::Eval(it)) => Self::new("eval", [])
                .input(&it.script, Part::Script)
                .switch("base64", it.base64)
                .option("frame", it.frame.as_ref().map(target))
                .option("on", it.on.as_ref().map(target)),
            Command::User(User::Handoff(it)) => Self::new("handoff", [plain(&it.task)])
                .option("until-url", it.until_url.as_ref().map(address))
                .option("until-text", it.until_text.as_ref().map(plain)),
            _ => return None,
        })
    }

    /// Its words, each part as `write` gives it.
    pub fn words<E>(
        &self,
        mut write: impl FnMut(&Part) -> Result<Word, E>,
    ) -> Result<Vec<Word>, E> {
        let operands: Vec<_> = self.operands.iter().map(&mut write).collect::<Result<_, _>>()?;
        let mut flags = Vec::new();
        for (name, value) in &self.flags {
            let name = format!("--{name}");
            match value.as_ref().map(&mut write).transpose()? {
                Some(value) if starts_with_a_dash(&value) => {
                    let name = [Piece::Text(name + "=")].into_iter();
                    flags.push(name.chain(value.pieces().iter().cloned()).collect());
                }
                value => flags.extend([name.as_str().into()].into_iter().chain(value)),
            }
        }
        let verb = self.verb.split(' ').map(Word::from).collect();
        Ok(if operands.iter().any(starts_with_a_dash) {
            [verb, flags, vec!["--".into()], operands].concat()
        } else {
            [verb, operands, flags].concat()
        })
    }
}

fn starts_with_a_dash(word: &Word) -> bool {
    matches!(word.pieces(), [Piece::Text(start), ..] if start.starts_with('-'))
}

fn navigation(command: &Navigation) -> Phrase {
    match command {
        Navigation::Open(it) => Phrase::new("open", [address(&it.url)]),
        Navigation::Back(_) => Phrase::new("back", []),
        Navigation::Forward(_) => Phrase::new("forward", []),
        Navigation::Reload(_) => Phrase::new("reload", []),
        Navigation::Pushstate(it) => Phrase::new("pushstate", [address(&it.url)]),
    }
}

fn pointer(command: &Pointer) -> Option<Phrase> {
    Some(match command {
        Pointer::Click(it) => Phrase::new("click", [spot(&it.target)])
            .option("button", (it.button != Button::Left).then(|| choice(it.button)))
            .option("count", (it.count > 1).then(|| plain(it.count)))
            .option("modifiers", it.modifiers.filter(|held| *held != Modifiers::NONE).map(plain))
            .switch("new-tab", it.new_tab),
        Pointer::Dblclick(it) => Phrase::new("dblclick", [spot(&it.target)]),
        Pointer::Hover(it) => Phrase::new("hover", [spot(&it.target)]),
        Pointer::Focus(it) => Phrase::new("focus", [target(&it.target)]),
        Pointer::Check(it) => Phrase::new("check", [target(&it.target)]),
        Pointer::Uncheck(it) => Phrase::new("uncheck", [target(&it.target)]),
        Pointer::Drag(it) => Phrase::new("drag", [spot(&it.from), spot(&it.to)]),
        Pointer::Scroll(it) => Phrase::new("scroll", [choice(it.direction)])
            .and(it.pixels.map(plain))
            .option("selector", it.selector.as_ref().map(target)),
        Pointer::Scrollintoview(it) => Phrase::new("scrollintoview", [target(&it.target)]),
        Pointer::Mouse(Mouse::Move { x, y }) => Phrase::new("mouse move", [plain(x), plain(y)]),
        Pointer::Mouse(Mouse::Down { button }) => Phrase::new("mouse down", [choice(button)]),
        Pointer::Mouse(Mouse::Up { button }) => Phrase::new("mouse up", [choice(button)]),
        Pointer::Mouse(Mouse::Wheel { dy, dx }) => Phrase::new("mouse wheel", [dy, dx].map(plain)),
        Pointer::Highlight(_) => return None,
    })
}

fn fields(command: &Fields) -> Option<Phrase> {
    let entry = |verb, field: Option<&Target>, input| {
        Phrase::new(verb, field.map(target)).input(input, Part::Entered)
    };
    Some(match command {
        Fields::Fill(it) => entry("fill", Some(&it.target), &it.input),
        Fields::Type(it) => entry("type", Some(&it.target), &it.input),
        Fields::Keyboard(Keyboard::Type(input)) => entry("keyboard type", None, input),
        Fields::Keyboard(Keyboard::Inserttext(input)) => entry("keyboard inserttext", None, input),
        Fields::Select(it) => Phrase::new("select", [target(&it.target)])
            .and(it.values.iter().map(plain))
            .switch("add", it.add),
        Fields::Press(it) => Phrase::new("press", it.keys.iter().map(plain)),
        Fields::Keydown(it) => Phrase::new("keydown", [plain(&it.key)]),
        Fields::Keyup(it) => Phrase::new("keyup", [plain(&it.key)]),
        // It takes no locator, so it is saved as what it did to each field.
        Fields::Form(_) => return None,
    })
}

fn tabs(command: &Tabs) -> Option<Phrase> {
    Some(match command {
        Tabs::Tab(tab) => match &tab.action {
            None => Phrase::new("tab", [plain(tab.switch_to?)]),
            Some(TabAction::List) => return None,
            Some(TabAction::New { url }) => Phrase::new("tab new", url.iter().map(address)),
            Some(TabAction::Close { which }) => Phrase::new("tab close", which.map(plain)),
            Some(TabAction::Keep { which }) => Phrase::new("tab keep", which.map(plain)),
            Some(TabAction::Show { which }) => Phrase::new("tab show", which.map(plain)),
        },
        Tabs::Window(Window::New { url }) => Phrase::new("window new", url.iter().map(address)),
        Tabs::Dialog(Dialog::Accept { text }) => {
            Phrase::new("dialog accept", text.clone().map(Part::Entered))
        }
        Tabs::Dialog(Dialog::Dismiss) => Phrase::new("dialog dismiss", []),
        Tabs::Dialog(Dialog::Status) => return None,
    })
}

fn wait(it: &Wait) -> Phrase {
    let subject = it.subject.as_ref().map(|subject| match subject {
        Awaited::Time(span) => plain(span),
        Awaited::Target(it) => target(it),
    });
    Phrase::new("wait", subject)
        .option("state", it.state.map(choice))
        .option("text", it.text.as_ref().map(plain))
        .option("in", it.within.as_ref().map(target))
        .switch("gone", it.gone)
        .option("url", it.url.as_ref().map(address))
        .option("load", it.load.map(choice))
        .option("fn", it.function.clone().map(Part::Script))
        .option("change", it.change.iter().flatten().next().map(target))
        .switch("change", it.change.as_ref().is_some_and(Vec::is_empty))
        .option("download", it.download.iter().flatten().next().map(path))
        .switch("download", it.download.as_ref().is_some_and(Vec::is_empty))
}

fn expect(command: &Expect) -> Option<Phrase> {
    let of = |verb, it| Phrase::new(verb, [target(it)]);
    Some(match command {
        Expect::Visible { target } => of("expect visible", target),
        Expect::Hidden { target } => of("expect hidden", target),
        Expect::Enabled { target } => of("expect enabled", target),
        Expect::Disabled { target } => of("expect disabled", target),
        Expect::Checked { target } => of("expect checked", target),
        Expect::Unchecked { target } => of("expect unchecked", target),
        Expect::Focused { target } => of("expect focused", target),
        Expect::Text { target, text, exact } => {
            of("expect text", target).and([plain(text)]).switch("exact", *exact)
        }
        Expect::Value { target, value } => {
            of("expect value", target).and([Part::Entered(value.clone())])
        }
        Expect::Attr { target, name, value } => {
            of("expect attr", target).and([plain(name)]).and(value.iter().map(address))
        }
        Expect::Count { target, count } => of("expect count", target).and([plain(count)]),
        Expect::Url { pattern } => Phrase::new("expect url", [address(pattern)]),
        Expect::Title { pattern } => Phrase::new("expect title", [plain(pattern)]),
        Expect::NoErrors => Phrase::new("expect no-errors", []),
        // A request's id means nothing in another run.
        Expect::Request { since: Some(_), .. } => return None,
        Expect::Request { pattern, only, .. } => Phrase::new("expect request", [address(pattern)])
            .option("type", (!only.types.is_empty()).then(|| plain(only.types.join(","))))
            .option("method", only.method.as_ref().map(plain))
            .option("status", only.status.as_ref().map(|it| plain(format!("{}-{}", it.0, it.1)))),
    })
}

/// The kinds of `get` that give a task's result, and not help with finding the way.
fn got(what: &Gettable) -> Option<Phrase> {
    Some(match what {
        Gettable::Text { target: it } => Phrase::new("get text", it.as_ref().map(target)),
        Gettable::Value { target: it } => Phrase::new("get value", [target(it)]),
        Gettable::Attr { target: it, name } => Phrase::new("get attr", [target(it), plain(name)]),
        Gettable::Count { target: it } => Phrase::new("get count", [target(it)]),
        _ => return None,
    })
}
