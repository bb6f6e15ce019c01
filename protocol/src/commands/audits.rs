//! Recordings of a page, comparisons, and audits.

use crate::definition::command_group;
use crate::{Behaviour, Definition, File, Library, Local, Millis, Output, Target, TextInput, text};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use std::{fmt, path::PathBuf};

command_group! { Audits, "Record and audit", [
    Pdf,
    #[command(subcommand)]
    Diff,
    #[command(subcommand)]
    Trace,
    #[command(subcommand)]
    Profiler,
    Vitals,
    A11y,
    #[command(subcommand, hide = true)]
    Film,
]}

const LONG_READ: Behaviour = Behaviour { patience: Millis(120_000), ..Behaviour::READ };

/// Print the page to a PDF file
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Pdf {
    pub path: PathBuf,
    /// Turn the paper sideways
    #[arg(long)]
    pub landscape: bool,
}

impl Definition for Pdf {
    type Output = String;
    const BEHAVIOUR: Behaviour = LONG_READ;
    const EXAMPLES: &[&str] = &["tabwire pdf invoice.pdf"];

    fn local(&mut self) -> Local<'_> {
        Local::Save(Some(&self.path))
    }
}

/// Compare the page with how it was; exit 1 if it differs from a --baseline
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Diff {
    /// Compare its outline with the last look, or with a saved snapshot
    Snapshot(SnapshotDiff),
    /// Compare its pixels with a saved screenshot, and save a picture of the difference
    Screenshot(ScreenshotDiff),
}

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct SnapshotDiff {
    /// What `snapshot --all` printed; give the flags below as they were given then
    #[arg(short, long, value_name = "PATH")]
    pub baseline: Option<PathBuf>,
    #[arg(skip)]
    pub saved: TextInput,
    /// Only this element and what is in it
    #[arg(short, long, value_name = "TARGET", requires = "baseline")]
    pub selector: Option<Target>,
    /// Only controls, headings and messages
    #[arg(short, long, requires = "baseline")]
    pub interactive: bool,
    /// Leave out containers that have no name
    #[arg(short, long, requires = "baseline")]
    pub compact: bool,
    /// Only this many levels
    #[arg(short, long, value_name = "N", requires = "baseline")]
    pub depth: Option<u32>,
}

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct ScreenshotDiff {
    /// What `screenshot` saved
    #[arg(short, long, value_name = "PATH")]
    pub baseline: PathBuf,
    #[arg(skip)]
    pub files: Vec<File>,
    /// Where to save the PNG of the difference; without one it goes in the state folder
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// How far apart two colours must be to differ
    #[arg(short, long, value_name = "0-1", default_value_t = 0.1)]
    pub threshold: f64,
    /// Only this element
    #[arg(short, long, value_name = "TARGET", conflicts_with = "full")]
    pub selector: Option<Target>,
    /// The whole page
    #[arg(short, long)]
    pub full: bool,
}

impl Definition for Diff {
    type Output = Difference;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &[
        "tabwire diff snapshot --baseline before.txt",
        "tabwire diff screenshot --baseline before.png -o difference.png",
    ];

    fn local(&mut self) -> Local<'_> {
        match self {
            Self::Snapshot(SnapshotDiff { baseline: Some(path), saved, .. }) => {
                Local::ReadText(saved.of_file(path))
            }
            Self::Snapshot(_) => Local::Nothing,
            Self::Screenshot(ScreenshotDiff { baseline, files, output, .. }) => {
                if files.is_empty() {
                    return Local::ReadFiles { paths: std::slice::from_ref(baseline), into: files };
                }
                output.as_deref().map_or(Local::Nothing, |path| Local::Save(Some(path)))
            }
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Difference {
    pub differs: bool,
    pub text: String,
    #[serde(skip)]
    pub has_baseline: bool,
}

impl Output for Difference {
    fn holds(&self) -> bool {
        !(self.has_baseline && self.differs)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Declares a command that records with Chrome's tracing. They differ in what they record.
macro_rules! tracing_command {
    ($(#[$doc:meta])* $name:ident, $examples:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            /// Begin recording the tab
            Start {
                /// Chrome's trace categories, in place of the usual ones; needs a full grant
                #[arg(long, value_name = "LIST", value_delimiter = ',')]
                categories: Vec<String>,
            },
            /// End the recording, and save it where only you can read it
            Stop {
                /// Without one it goes in the state folder
                path: Option<PathBuf>,
            },
        }

        impl Definition for $name {
            type Output = String;
            const BEHAVIOUR: Behaviour =
                Behaviour { patience: LONG_READ.patience, ..Behaviour::ACT };
            const EXAMPLES: &[&str] = &$examples;

            fn local(&mut self) -> Local<'_> {
                match self {
                    Self::Start { .. } => Local::Nothing,
                    Self::Stop { path } => Local::SavePrivately(path.as_deref()),
                }
            }
        }
    };
}

tracing_command!(
    /// Record a timeline of loading, script, layout and paint, for DevTools' Performance panel
    Trace,
    ["tabwire trace start", "tabwire trace stop load.json"]
);
tracing_command!(
    /// Record that timeline with samples of the JavaScript stack
    Profiler,
    ["tabwire profiler start", "tabwire profiler stop profile.json"]
);

/// Show the page's Core Web Vitals so far: LCP, CLS, INP, FCP and TTFB
///
/// The first use gets the web-vitals library through npm. Run it once before the interactions that
/// INP should cover, since the browser keeps only the first and the slow ones.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Vitals {
    #[arg(skip)]
    pub library: String,
}

impl Definition for Vitals {
    type Output = VitalsReport;
    const BEHAVIOUR: Behaviour = Behaviour::READ;
    const EXAMPLES: &[&str] = &["tabwire vitals"];

    fn local(&mut self) -> Local<'_> {
        Local::ReadLibrary(Library::VITALS, &mut self.library)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct VitalsReport {
    /// Those that have been measured.
    pub metrics: Vec<Metric>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Metric {
    pub name: String,
    /// Milliseconds, but for CLS.
    pub value: f64,
    pub rating: String,
}

impl Output for VitalsReport {}

impl fmt::Display for VitalsReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |name: &str| match self.metrics.iter().find(|metric| metric.name == name) {
            Some(Metric { value, rating, .. }) if name == "CLS" => {
                format!("{name} {value:.3} ({rating})")
            }
            Some(Metric { value, rating, .. }) => format!("{name} {value:.0} ms ({rating})"),
            None => format!("{name} not measured yet"),
        };
        f.write_str(&["LCP", "CLS", "INP", "FCP", "TTFB"].map(line).join("\n"))
    }
}

/// Audit the page and its frames for accessibility with axe-core; exit 1 if a rule is broken
///
/// The first use gets axe-core through npm. Each finding has a ref.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct A11y {
    /// Open this first
    pub url: Option<String>,
    /// Only rules with one of these axe tags, such as wcag2a,wcag2aa
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// Only this element and what is in it
    #[arg(short, long, value_name = "TARGET")]
    pub selector: Option<Target>,
    /// List this many elements for each rule
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub limit: u16,
    #[arg(skip)]
    pub library: String,
}

impl Definition for A11y {
    type Output = AuditReport;
    const BEHAVIOUR: Behaviour = LONG_READ;
    const EXAMPLES: &[&str] = &["tabwire a11y", "tabwire a11y --tags wcag2a,wcag2aa -s main"];

    fn behaviour(&self) -> Behaviour {
        Behaviour { changes: self.url.is_some(), ..Self::BEHAVIOUR }
    }

    fn local(&mut self) -> Local<'_> {
        Local::ReadLibrary(Library::AXE, &mut self.library)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AuditReport {
    pub violations: Vec<Violation>,
    /// The rules that axe could not decide.
    pub incomplete: Vec<String>,
    pub passed: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Violation {
    pub rule: String,
    pub impact: String,
    pub help: String,
    /// How many elements break it.
    pub count: usize,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    /// As a snapshot would print it, with a ref.
    pub element: String,
    pub selector: String,
    pub reason: String,
}

impl Output for AuditReport {
    fn holds(&self) -> bool {
        self.violations.is_empty()
    }
}

impl fmt::Display for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} broken, {} passed", text::count(self.violations.len(), "rule"), self.passed)?;
        for Violation { rule, impact, help, count, findings } in &self.violations {
            write!(f, "\n- {rule} ({impact}): {help}")?;
            for Finding { element, selector, reason } in findings {
                let (selector, reason) = (text::inline(selector, 100), text::inline(reason, 200));
                write!(f, "\n  - {element} {selector}: {reason}")?;
            }
            if *count > findings.len() {
                write!(f, "\n  … {} more: raise --limit", count - findings.len())?;
            }
        }
        if !self.incomplete.is_empty() {
            write!(f, "\nto check by hand: {}", self.incomplete.join(", "))?;
        }
        Ok(())
    }
}

/// Keep the tab's frames for `record`, which makes them a video
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Film {
    /// Begin keeping them
    Start { path: PathBuf, fps: u8 },
    /// Hand them over
    Stop,
}

impl Definition for Film {
    type Output = Footage;
    const BEHAVIOUR: Behaviour = Behaviour { changes: true, ..Behaviour::READ };
    const EXAMPLES: &[&str] = &["tabwire film stop"];

    fn behaviour(&self) -> Behaviour {
        if matches!(self, Self::Stop) { Behaviour::TIDY } else { Self::BEHAVIOUR }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Footage {
    /// As they were given at the start.
    pub path: PathBuf,
    pub fps: u8,
    pub stills: Vec<Still>,
    /// How long the recording ran.
    pub millis: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Still {
    /// Milliseconds from the start.
    pub at: u32,
    /// A JPEG.
    pub base64: String,
}

impl Output for Footage {}

impl fmt::Display for Footage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::count(self.stills.len(), "frame"))
    }
}
