//! The facts that `extract` makes its rows from. What they mean is the CLI's to decide.

use crate::{Behaviour, Definition, Output, Target};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most rows that one look at a page takes.
pub const MOST_ROWS: usize = 200_000;

/// Print the texts of a page's rows, untyped; `extract` makes its rows from this
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
pub struct Harvest {
    #[arg(skip)]
    pub crop: Crop,
    /// Hidden rows and text count too.
    #[arg(skip)]
    pub hidden: bool,
    /// Report how each language that is met writes numbers and dates.
    #[arg(skip)]
    pub conventions: bool,
    /// The language of every text, whatever the page says.
    #[arg(skip)]
    pub language: Option<String>,
    /// Scroll first, and report where each row is.
    #[arg(skip)]
    pub scroll: Option<Scrolling>,
    /// An earlier [`Harvested::moment`].
    #[arg(skip)]
    pub since: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Crop {
    /// Each match is a row, or with no target each document is.
    Rows { target: Option<Target>, fields: Vec<Source> },
    /// Each table that the target is or holds, or with no target every one.
    Tables { target: Option<Target>, links: bool, dates: bool },
}

impl Default for Crop {
    fn default() -> Self {
        Self::Tables { target: None, links: false, dates: false }
    }
}

/// Where in a row a field is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Empty for the row itself.
    pub css: String,
    /// Or else the text.
    pub attribute: Option<String>,
    /// Every match, and not only the first.
    pub every: bool,
    /// What a `<time>` tells machines comes before what it shows.
    pub dated: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Scrolling {
    /// Or else the pane that holds the rows.
    pub pane: Option<PaneId>,
    pub pixels: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PaneId {
    pub document: u32,
    pub number: u32,
}

impl Definition for Harvest {
    type Output = Harvested;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire harvest"];
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Harvested {
    pub url: String,
    /// The main document's HTTP status.
    pub status: Option<u16>,
    pub moment: u64,
    /// Whether a document, or a request begun after [`Harvest::since`], is still on its way.
    pub is_loading: bool,
    /// One for each frame, or for each table.
    pub sheets: Vec<Sheet>,
    pub languages: Vec<Conventions>,
    pub pane: Option<Pane>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    pub document: u32,
    /// Empty if the document does not say.
    pub language: String,
    pub records: Vec<Record>,
    pub hidden_rows: usize,
    /// `aria-rowcount`: how many rows a table has, drawn or not.
    pub stated_rows: Option<usize>,
    /// Whether the table holds another, as one for layout does.
    pub is_nesting: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The element's number in its document.
    pub number: u32,
    pub cells: Vec<Cell>,
    /// Only while scrolling, and only for a row that moves with the pane.
    #[serde(skip_serializing_if = "is_default")]
    pub place: Option<Place>,
    #[serde(skip_serializing_if = "is_default")]
    pub part: Part,
    /// Which of its table's row groups it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub group: u32,
    /// `aria-rowindex`.
    #[serde(skip_serializing_if = "is_default")]
    pub index: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Head,
    #[default]
    Body,
    Foot,
}

/// In CSS pixels, from the start of what the pane scrolls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub top: f64,
    pub left: f64,
    pub height: f64,
}

/// A page has tens of thousands of these, so what is usual is left unsaid.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    /// None where nothing matched.
    #[serde(rename = "t")]
    pub texts: Vec<String>,
    /// Where that is not the document's.
    #[serde(skip_serializing_if = "is_default")]
    pub language: Option<String>,
    /// All that matched is hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Which of the texts came from a secret field.
    #[serde(skip_serializing)]
    pub secret: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub header: bool,
    /// 0 reaches to the end of the row group.
    #[serde(skip_serializing_if = "is_default")]
    pub rowspan: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub colspan: Option<u32>,
    /// `aria-colindex`, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub column: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<String>,
    /// What its `<time>` tells machines.
    #[serde(skip_serializing_if = "is_default")]
    pub datetime: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Pane {
    pub id: PaneId,
    /// How far it is scrolled now.
    pub top: f64,
    pub height: f64,
    /// How far this command scrolled it.
    pub moved: f64,
}

/// How a language writes numbers and dates, as the browser knows it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conventions {
    pub language: String,
    pub decimal_mark: char,
    /// Such as `dmy`.
    pub date_order: String,
    pub is_gregorian: bool,
    /// Each way to write a month, and its number.
    pub months: Vec<(String, i8)>,
    /// The words for before and after noon.
    pub half_days: [String; 2],
    /// Words such as "Mio.", and their powers of ten.
    pub magnitudes: Vec<(String, u8)>,
}

/// Print the page's elements, with their classes and sizes; `extract --auto` finds records in this
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Survey {}

impl Definition for Survey {
    type Output = Surveyed;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire survey"];
}

/// The elements of every frame, each before those inside it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Surveyed {
    pub elements: Vec<Outlined>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outlined {
    /// 0 for a document's root.
    pub depth: usize,
    pub tag: String,
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub class: String,
    #[serde(skip_serializing_if = "is_default")]
    pub role: String,
    /// The start of the text that is its own, and not a child's.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// The start of where a link or an image leads.
    #[serde(skip_serializing_if = "is_default")]
    pub address: String,
    /// What is inside a hidden element is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Its parent is a shadow root, which no combinator crosses.
    #[serde(skip_serializing_if = "is_default")]
    pub shadowed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn write_json(value: &impl Serialize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(&serde_json::to_string(value).map_err(|_| fmt::Error)?)
}

impl Output for Harvested {}

impl fmt::Display for Harvested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, f)
    }
}

impl Output for Surveyed {}

impl fmt::Display for Surveyed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, f)
    }
}
