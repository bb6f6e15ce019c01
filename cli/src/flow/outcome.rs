//! What came of a run, line by line. Nothing here holds a secret.

use crate::print::Report;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::path::PathBuf;
use std::sync::LazyLock;
use tabwire_protocol::word::{Secret, mask};
use tabwire_protocol::{Error, Page};

#[derive(Serialize)]
pub struct FlowOutcome {
    pub file: String,
    pub steps: Vec<StepOutcome>,
}

#[derive(Serialize)]
pub struct StepOutcome {
    pub line: usize,
    pub command: String,
    pub status: Status,
    pub millis: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

impl FlowOutcome {
    pub fn count(&self, status: Status) -> usize {
        self.steps.iter().filter(|step| step.status == status).count()
    }
}

/// The screenshots that a run's report names.
pub fn screenshots(report: &Report) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Run {
        flows: Vec<Flow>,
    }
    #[derive(Deserialize)]
    struct Flow {
        steps: Vec<Step>,
    }
    #[derive(Deserialize)]
    struct Step {
        screenshot: Option<PathBuf>,
    }
    let run = report.partial.as_ref().and_then(|data| serde_json::from_str::<Run>(data.get()).ok());
    let steps = run.into_iter().flat_map(|run| run.flows).flat_map(|flow| flow.steps);
    steps.filter_map(|step| step.screenshot).collect()
}

pub fn masked_error(error: Error, secrets: &[Secret]) -> Error {
    Error::new(error.code, mask(&error.message, secrets), mask(&error.hint, secrets))
}

pub fn masked_page(page: Page, secrets: &[Secret]) -> Page {
    Page { url: mask(&page.url, secrets), title: mask(&page.title, secrets), ..page }
}

/// A report's data. Each string and number is masked by itself, so that it is still JSON.
pub fn masked_data(report: &Report, secrets: &[Secret]) -> Option<Box<RawValue>> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*"#).expect("a pattern"));
    let data = report.outcome.as_ref().map_or(&report.partial, |answer| &answer.data).as_ref()?;
    if secrets.is_empty() {
        return Some(data.clone());
    }
    let masked = TOKEN.replace_all(data.get(), |token: &Captures| {
        let text = serde_json::from_str(&token[0]).unwrap_or_else(|_| token[0].to_owned());
        match mask(&text, secrets) {
            masked if masked == text => token[0].to_owned(),
            masked => serde_json::Value::from(masked).to_string(),
        }
    });
    RawValue::from_string(masked.into_owned()).ok()
}
