//! A run as JUnit XML: a suite for each flow, and a case for each line.

use super::outcome::{FlowOutcome, Status, StepOutcome};

pub fn report(flows: &[FlowOutcome]) -> String {
    let suites: String = flows.iter().map(suite).collect();
    let totals = totals(flows);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"tabwire\" {totals}>\n{suites}</testsuites>\n"
    )
}

fn totals(flows: &[FlowOutcome]) -> String {
    let steps = || flows.iter().flat_map(|flow| &flow.steps);
    let count = |status| flows.iter().map(|flow| flow.count(status)).sum::<usize>();
    let (tests, failures, skipped) =
        (steps().count(), count(Status::Failed), count(Status::Skipped));
    let time = seconds(steps().map(|step| step.millis).sum());
    format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}" time="{time}""#)
}

fn suite(flow: &FlowOutcome) -> String {
    let (name, totals) = (escape(&flow.file), totals(std::slice::from_ref(flow)));
    let cases: String = flow.steps.iter().map(|step| case(&name, step)).collect();
    format!("  <testsuite name=\"{name}\" {totals}>\n{cases}  </testsuite>\n")
}

fn case(file: &str, step: &StepOutcome) -> String {
    let StepOutcome { line, command, millis, .. } = step;
    let mut inside = String::new();
    if let Some(error) = &step.error {
        let kind = serde_json::to_string(&error.code).unwrap_or_default();
        let (message, hint) = (escape(&error.message), escape(&error.hint));
        inside +=
            &format!("<failure type={kind} message=\"{message}\">{message}\n{hint}</failure>");
    }
    if let Some(path) = &step.screenshot {
        // Jenkins and GitLab show a file that is named like this beside its case.
        let path = escape(&path.to_string_lossy());
        inside += &format!("<system-out>[[ATTACHMENT|{path}]]</system-out>");
    }
    if step.status == Status::Skipped {
        inside += "<skipped/>";
    }
    let (command, time) = (escape(command), seconds(*millis));
    format!(
        "    <testcase name=\"line {line}: {command}\" classname=\"{file}\" file=\"{file}\" \
         line=\"{line}\" time=\"{time}\">{inside}</testcase>\n"
    )
}

fn seconds(millis: u64) -> String {
    format!("{}.{:03}", millis / 1000, millis % 1000)
}

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '<' | '>' | '"' | '\n' | '\t' => format!("&#{};", u32::from(c)),
        // XML has no way to write these.
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        c => c.into(),
    };
    text.chars().map(escaped).collect()
}
