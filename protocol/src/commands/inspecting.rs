//! Ways to read a page other than a snapshot. None of them counts as the agent's last look.

use super::harvesting::{Harvest, Survey};
use crate::definition::command_group;
use crate::picture::Picture;
use crate::text::{inline, shorten};
use crate::{Behaviour, Definition, Local, Output, Spot, Target};
use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

command_group! { Inspecting, "Inspect", [
    Get,
    Is,
    Describe,
    Screenshot,
    Frames,
    Frame,
    #[command(hide = true)]
    Rendered,
    #[command(hide = true)]
    Source,
    #[command(hide = true)]
    Harvest,
    #[command(hide = true)]
    Survey,
]}

/// Print one thing about the page or an element, bare, for pipes
///
/// It does not wait for the target. Passwords, card numbers and one-time codes are masked unless
/// --reveal is given.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Get {
    #[command(subcommand)]
    pub what: Gettable,
}

#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gettable {
    /// The text that is shown, through frames and shadow roots
    Text {
        /// An element, or else the whole page
        target: Option<Target>,
    },
    /// An element's inner HTML, with its shadow roots
    Html {
        /// An element, or else the whole document
        target: Option<Target>,
        /// Include the element's own tag
        #[arg(long)]
        outer: bool,
    },
    /// What a field holds
    Value {
        /// The field
        target: Target,
    },
    /// One attribute
    #[command(alias = "attribute")]
    Attr {
        /// The element
        target: Target,
        /// The attribute's name
        name: String,
    },
    /// Every attribute
    Attrs {
        /// The element
        target: Target,
    },
    /// One property, as the page's own scripts see it
    Prop {
        /// The element
        target: Target,
        /// The property's name, or a path such as validity.valid
        name: String,
    },
    /// The tab's title
    Title,
    /// The tab's URL
    Url,
    /// How many elements match, hidden ones included
    Count {
        /// The elements
        target: Target,
    },
    /// An element's place and size in the viewport, in the pixels of `click X,Y`
    Box {
        /// The element
        target: Target,
    },
    /// Computed styles: those named, or else the common ones
    Styles {
        /// The element
        target: Target,
        /// Properties, such as color; one alone prints its bare value
        names: Vec<String>,
        /// Every property
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
}

impl Definition for Get {
    type Output = Got;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire get text main",
        "tabwire get attr @e4 href",
        "tabwire get count 'tr:contains(Lima)'",
        "tabwire get styles @e4 color",
    ];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Got {
    pub value: Datum,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    Text(String),
    Count(usize),
    Box(Rect),
    Named(BTreeMap<String, String>),
    /// A property's value, which may be anything that the page made.
    Json(serde_json::Value),
}

impl Output for Got {}

impl fmt::Display for Got {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Datum::Text(text) => f.write_str(text),
            Datum::Count(count) => count.fmt(f),
            Datum::Box(rect) => rect.fmt(f),
            Datum::Json(value) => value.fmt(f),
            Datum::Named(pairs) => {
                let line = |(name, value): (_, &String)| format!("{name}: {}", inline(value, 2000));
                f.write_str(&pairs.iter().map(line).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

/// In CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// The part that is also in `other`, if there is any.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, width, height] =
            [self.x, self.y, self.width, self.height].map(|n| (n * 100.0).round() / 100.0 + 0.0);
        write!(f, "x={x} y={y} width={width} height={height}")
    }
}

/// Print whether an element is in a state now, and exit 1 if it is not
///
/// An element that is absent is not visible. To wait for a state, use `expect`.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Is {
    /// What to ask
    pub state: Question,
    /// The element
    pub target: Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Visible,
    Enabled,
    Checked,
    Focused,
}

impl Definition for Is {
    type Output = Verdict;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire is visible '#banner'", "tabwire is checked @e4"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub value: bool,
}

impl Output for Verdict {
    fn holds(&self) -> bool {
        self.value
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Show an element's ref, tag, box and attributes, and a lasting selector that names it alone
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Describe {
    /// An element, or a point in the viewport
    #[arg(value_name = "TARGET|X,Y")]
    pub target: Spot,
}

impl Definition for Describe {
    type Output = Description;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire describe @e4", "tabwire describe 640,210"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Description {
    /// As a snapshot would print it, with a ref.
    pub line: String,
    /// `None` for an element outside the frame that commands are kept to.
    pub selector: Option<String>,
    pub tag: String,
    /// `None` if it is hidden.
    #[serde(rename = "box")]
    pub bounds: Option<Rect>,
    /// The URL of its frame, unless that is the main one.
    pub frame: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

impl Output for Description {}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = |(name, value): (_, &String)| format!(" {name}={:?}", shorten(value, 100));
        let tag =
            format!("<{}{}>", self.tag, String::from_iter(self.attributes.iter().map(attribute)));
        let bounds = self.bounds.map(|bounds| bounds.to_string());
        let facts = [
            ("selector", &self.selector),
            ("tag", &Some(tag)),
            ("box", &bounds),
            ("frame", &self.frame),
        ];
        f.write_str(&self.line)?;
        let known = facts.iter().filter_map(|(name, fact)| Some((name, fact.as_ref()?)));
        known.into_iter().try_for_each(|(name, fact)| write!(f, "\n{name}: {}", inline(fact, 1000)))
    }
}

/// Save a picture of the viewport, the whole page or an element
///
/// One pixel is one pixel of `click X,Y` at any zoom, unless the picture had to shrink; the reply
/// says how to convert. Secrets that the page shows are not masked.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Screenshot {
    /// An element; or the path, if it ends in .png, .jpg, .jpeg or a slash
    #[arg(value_name = "TARGET")]
    pub first: Option<String>,
    /// Where to save it; without one it goes in the state folder
    pub path: Option<PathBuf>,
    /// The whole page, and not only the viewport
    #[arg(short, long, alias = "full-page")]
    pub full: bool,
    /// Label each control with its ref, and list them
    #[arg(long)]
    pub annotate: bool,
    /// Unless the path says
    #[arg(long, alias = "screenshot-format")]
    pub format: Option<ImageFormat>,
    /// For JPEG
    #[arg(long, alias = "screenshot-quality", default_value_t = 80, value_name = "0-100")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    pub quality: u8,
    /// Shrink it until no side is longer
    #[arg(long, default_value_t = 2000, value_name = "PIXELS")]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=16_000))]
    pub max_side: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageFormat {
    Png,
    #[value(alias = "jpg")]
    Jpeg,
}

impl ImageFormat {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn extension(self) -> &'static str {
        if self == Self::Png { "png" } else { "jpg" }
    }

    pub fn mime(self) -> &'static str {
        if self == Self::Png { "image/png" } else { "image/jpeg" }
    }
}

impl Screenshot {
    /// The target and the path. One word alone may be either.
    pub fn subject_and_path(&self) -> (Option<&str>, Option<&Path>) {
        // No selector has a slash outside quotes, and `/tmp/shot` is no XPath that anyone means.
        let is_path = |word: &str| {
            let is_xpath = word.starts_with("//") || word.starts_with("/html");
            let has_folder = word.contains('/') && !word.contains(['=', '(', '"']) && !is_xpath;
            has_folder || ImageFormat::of(word.as_ref()).is_some()
        };
        match (self.first.as_deref(), self.path.as_deref()) {
            (Some(word), None) if is_path(word) => (None, Some(word.as_ref())),
            both => both,
        }
    }
}

impl Definition for Screenshot {
    type Output = Picture;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire screenshot",
        "tabwire screenshot --annotate page.png",
        "tabwire screenshot @e4 chart.jpg",
    ];

    fn local(&mut self) -> Local<'_> {
        Local::Save(self.subject_and_path().1)
    }
}

/// List the tab's frames
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Frames {}

impl Definition for Frames {
    type Output = FrameList;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire frames"];
}

/// Each frame comes before those inside it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrameList {
    pub frames: Vec<ListedFrame>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListedFrame {
    pub depth: usize,
    /// `main`, or the line of its `<iframe>`, with a ref.
    pub line: String,
    /// `None` for a frame that the session may not read.
    pub url: Option<String>,
    pub current: bool,
}

impl Output for FrameList {}

impl fmt::Display for FrameList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |ListedFrame { depth, line, url, current }: &ListedFrame| {
            let url = url.as_ref().map_or("(not readable)".to_owned(), |url| inline(url, 200));
            let mark = if *current { " (current)" } else { "" };
            format!("{}- {line} {url}{mark}", "  ".repeat(*depth))
        };
        f.write_str(&self.frames.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// Keep later commands to one frame and those inside it
///
/// This is rarely needed, since snapshots and targets already span every frame.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Frame {
    /// An <iframe>, or `main` for the whole page again
    pub target: Target,
}

impl Definition for Frame {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire frame '#checkout'", "tabwire frame main"];
}

/// Print the page as it is drawn, as plain HTML; `read` makes its Markdown from this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Rendered {}

impl Definition for Rendered {
    type Output = Document;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire rendered"];
}

/// Print what the page's own server answers to a GET, with the user's login; `read --raw` uses this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Source {
    /// Relative to the page, and on its origin; without one, the page's own URL
    pub url: Option<String>,
    /// Ask for Markdown
    #[arg(long)]
    pub markdown: bool,
}

impl Definition for Source {
    type Output = Document;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire source /llms.txt"];
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Document {
    pub url: String,
    /// Such as `text/html`, with no parameters.
    pub mime: String,
    pub text: String,
}

impl Output for Document {}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
