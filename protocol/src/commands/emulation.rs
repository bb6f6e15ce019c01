//! What the session's pages take their surroundings to be.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Local, TextInput};
use clap::{Subcommand, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};

command_group! { Emulation, "State and emulation", [
    #[command(subcommand)]
    Set,
]}

/// Emulate a screen, a place or a network in the session's tabs, until `set reset` or `close`
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Set {
    /// The viewport's size in CSS pixels; the user's window keeps its own
    Viewport {
        #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
        width: u32,
        #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
        height: u32,
        /// Screen pixels for each CSS pixel, up to 10
        #[arg(default_value_t = 1.0)]
        scale: f64,
    },
    /// A phone's or a tablet's screen, touch and user agent
    Device {
        /// Such as "iPhone 15"; an unknown name lists them all
        name: String,
    },
    /// The position that navigator.geolocation gives
    #[command(alias = "geolocation", allow_negative_numbers = true)]
    Geo { latitude: f64, longitude: f64 },
    /// Cut the tabs off from the network
    Offline {
        #[arg(value_enum, default_value = "on", ignore_case = true)]
        switch: Switch,
    },
    /// Add headers, given as a JSON object, to requests to one origin; {} removes them
    Headers {
        #[command(flatten)]
        json: TextInput,
        /// The origin that gets them, if not the tab's
        #[arg(long)]
        origin: Option<String>,
    },
    /// Log in to one origin with HTTP Basic authentication; the text is the password
    #[command(alias = "auth")]
    Credentials {
        user: String,
        #[command(flatten)]
        password: TextInput,
        /// The origin that gets them, if not the tab's
        #[arg(long)]
        origin: Option<String>,
    },
    /// What media queries match; what is not named is the browser's own
    Media {
        #[arg(value_enum, required = true, ignore_case = true)]
        features: Vec<Media>,
    },
    /// A time zone, such as Europe/Oslo
    Timezone { name: String },
    /// A language and region, such as de-DE, for Intl and Accept-Language
    Locale { tag: String },
    /// Undo all of these
    Reset,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    #[value(alias = "true")]
    On,
    #[value(alias = "false")]
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Media {
    Dark,
    Light,
    ReducedMotion,
    Print,
}

impl Definition for Set {
    type Output = String;
    const BEHAVIOUR: Behaviour = Behaviour::ACT_SLOWLY;
    const EXAMPLES: &[&str] = &[
        "tabwire set viewport 390 844",
        "tabwire set media dark reduced-motion",
        r#"tabwire set headers '{"X-Preview":"1"}' --origin staging.example.com"#,
        "tabwire set credentials admin --env STAGING_PASSWORD",
    ];

    fn behaviour(&self) -> Behaviour {
        if matches!(self, Self::Reset) { Behaviour::TIDY } else { Self::BEHAVIOUR }
    }

    fn local(&mut self) -> Local<'_> {
        match self {
            Self::Headers { json: text, .. } | Self::Credentials { password: text, .. } => {
                Local::ReadText(text)
            }
            _ => Local::Nothing,
        }
    }
}
