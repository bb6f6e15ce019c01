//! The mouse, and scrolling.

use crate::definition::command_group;
use crate::keys::Modifiers;
use crate::{Behaviour, Definition, Observation, Spot, Target};
use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};

command_group! { Pointer, "Point and click", [
    Click,
    Dblclick,
    Hover,
    Focus,
    Check,
    Uncheck,
    Drag,
    Scroll,
    #[command(alias = "scrollinto")]
    Scrollintoview,
    #[command(subcommand)]
    Mouse,
    Highlight,
]}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

/// Click an element or a point, and show what changed
///
/// Waits until the element is visible, enabled, still and on top, and scrolls to it. A link that
/// opens a new tab gets one in the background.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Click {
    /// A ref, CSS, XPath, a locator, or X,Y in CSS pixels
    pub target: Spot,
    /// The mouse button
    #[arg(long, value_enum, default_value_t)]
    pub button: Button,
    /// How many clicks: 2 is a double click
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=10))]
    pub count: u8,
    /// Keys to hold, such as Shift or Control+Alt
    #[arg(long, value_name = "KEYS")]
    pub modifiers: Option<Modifiers>,
    /// Open the link in a new tab, and switch to it
    #[arg(long)]
    pub new_tab: bool,
}

impl Definition for Click {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &[
        "tabwire click @e4",
        "tabwire click 'button.save' --button right",
        "tabwire click 320,140",
    ];
}

impl From<Spot> for Click {
    fn from(target: Spot) -> Self {
        Self { target, button: Button::Left, count: 1, modifiers: None, new_tab: false }
    }
}

/// Double-click an element or a point
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Dblclick {
    /// A ref, CSS, XPath, a locator, or X,Y in CSS pixels
    pub target: Spot,
}

impl Definition for Dblclick {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire dblclick @e4"];
}

/// Move the pointer over an element or a point
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Hover {
    /// A ref, CSS, XPath, a locator, or X,Y in CSS pixels
    pub target: Spot,
}

impl Definition for Hover {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire hover @e4"];
}

/// Give an element the keyboard focus
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Focus {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
}

impl Definition for Focus {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire focus @e3"];
}

/// Turn a checkbox, radio button or switch on, unless it is on
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Check {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
}

impl Definition for Check {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire check @e5"];
}

/// Turn a checkbox or switch off, unless it is off
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Uncheck {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
}

impl Definition for Uncheck {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire uncheck @e5"];
}

/// Drag an element or a point to another
///
/// Works for HTML5 drag and drop, and for widgets that follow the pointer.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Drag {
    /// What to pick up: a target, or X,Y
    pub from: Spot,
    /// Where to let go: a target, or X,Y
    pub to: Spot,
}

impl Definition for Drag {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire drag @e4 @e9", "tabwire drag @e4 420,180"];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

/// Scroll the page or a pane, and say how far it went
///
/// Where the page itself does not scroll, its largest scrollable pane does.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Scroll {
    /// Which way
    #[arg(value_enum, default_value_t)]
    pub direction: Direction,
    /// How far, in CSS pixels [default: most of a screen]
    pub pixels: Option<u32>,
    /// The pane to scroll, or an element in it
    #[arg(short, long, visible_alias = "in", value_name = "TARGET")]
    pub selector: Option<Target>,
}

impl Definition for Scroll {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] =
        &["tabwire scroll down", "tabwire scroll up 300", "tabwire scroll bottom -s @e12"];
}

/// Scroll until an element is on screen
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Scrollintoview {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
}

impl Definition for Scrollintoview {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire scrollintoview @e40"];
}

/// Move the pointer, hold or release a button, or turn the wheel
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
pub enum Mouse {
    /// Move the pointer to a point, in CSS pixels
    Move { x: f64, y: f64 },
    /// Press a button and hold it
    Down {
        #[arg(value_enum, default_value_t)]
        button: Button,
    },
    /// Release a button
    Up {
        #[arg(value_enum, default_value_t)]
        button: Button,
    },
    /// Turn the wheel under the pointer, down by DY and right by DX
    #[command(allow_negative_numbers = true)]
    Wheel {
        dy: i32,
        #[arg(default_value_t)]
        dx: i32,
    },
}

impl Definition for Mouse {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] =
        &["tabwire mouse move 120 80", "tabwire mouse down", "tabwire mouse wheel -200"];
}

/// Outline an element for a few seconds, to show it to the user
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Highlight {
    /// A ref, CSS, XPath or a locator
    pub target: Target,
}

impl Definition for Highlight {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire highlight @e4"];
}
