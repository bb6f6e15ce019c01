//! `run`: flows, from their files to their report.

use crate::arguments::{self, Globals, Verb};
use crate::flow::outcome::{self, FlowOutcome, Status, StepOutcome};
use crate::flow::{Assignment, Binder, Numbering, Variables, junit, secrecy};
use crate::print::{self, Report};
use crate::steps::{self, Parser, Step};
use crate::{client::Client, diversion, files};
use clap::Args;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Instant;
use tabwire_protocol::commands::flows::{Deeds, History, Standpoint};
use tabwire_protocol::flow::{self, Flow, Line};
use tabwire_protocol::word::{Secret, Word};
use tabwire_protocol::{Code, Command, Error, Local, Millis, Options, Page, Result, text};

/// A page that has stopped answering must not hold up the news of that.
const SCREENSHOT_PATIENCE: Millis = Millis(10_000);

/// Run flows: files of commands, with variables
///
/// Each line is a command without the word `tabwire`; one that starts with # is a comment. ${NAME}
/// is a variable, from --var or else the environment. All lines are checked before any runs. It
/// prints what the lines read, and for a failure the line, the reason and a screenshot's path.
#[derive(Debug, Args)]
pub struct Run {
    /// The flows, in order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give a variable its value; export a secret instead, and it is never printed
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<Assignment>,
    /// Check the flows and print their commands, without a browser
    #[arg(long, conflicts_with = "junit")]
    dry_run: bool,
    /// Go on to the next line after a failure
    #[arg(long)]
    keep_going: bool,
    /// Write a JUnit XML report to this file
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// Print the replies of actions and checks too
    #[arg(short, long)]
    verbose: bool,
}

/// A flow whose every line has been parsed.
struct Plan {
    file: String,
    steps: Vec<(Line, Step)>,
    has_relative_tabs: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    passed: usize,
    failed: usize,
    skipped: usize,
    flows: &'a [FlowOutcome],
}

impl super::Run for Run {
    const EXAMPLES: &[&str] = &[
        "tabwire run refund.flow --var order=1041",
        "tabwire run sign-in.flow checks.flow --keep-going --junit report.xml",
        "tabwire run refund.flow --var order=1041 --dry-run",
    ];

    fn run(self, client: &mut Client) -> Result<Report> {
        let mut variables = Variables::new(&self.variables)?;
        let plans = self.plans(&client.globals, &mut variables)?;
        // A report that cannot be written should be known before anything is done.
        self.write_junit(&[])?;
        let mut runner =
            Runner { asked: &self, client, variables: &variables, has_stopped: false, page: None };
        let flows: Vec<_> =
            plans.into_iter().map(|plan| runner.run(plan)).collect::<Result<_>>()?;
        let page = runner.page;
        self.write_junit(&flows)?;
        Ok(Report { page, ..self.conclude(&flows)? })
    }
}

impl Run {
    pub fn reads_stdin(&self) -> bool {
        self.files.iter().any(|path| is_stdin(path))
    }

    fn plans(&self, outer: &Globals, variables: &mut Variables) -> Result<Vec<Plan>> {
        // The run's own --tab is added later, since only a line's is renumbered.
        let outer = Globals { tab: None, ..outer.clone() };
        let mut parser = Parser { outer, stdin_is_taken: self.reads_stdin() };
        let binder = Binder::default();
        let mut plans = Vec::new();
        for path in &self.files {
            let file = path.display().to_string();
            let refusal = |line, error| steps::refusal_at(&place(&file, line), error);
            let text = files::read_text(Some(path.as_path()).filter(|path| !is_stdin(path)))?;
            let flow = Flow::parse(&text).map_err(|(line, error)| refusal(line, error))?;
            if flow.lines.is_empty() {
                let hint = "Write a command on each line, such as `open example.com`.";
                return Err(Error::new(Code::Usage, format!("{file} has no commands"), hint));
            }
            let required = variables.require_all(flow.lines.iter().flat_map(|line| &line.words));
            let mut steps = Vec::new();
            for line in flow.lines {
                let is_set = |name| variables.get(name).is_ok();
                let step = match &required {
                    // The first line that lacks a variable names all that are missing.
                    Err(unset) if !line.words.iter().flat_map(Word::variables).all(is_set) => {
                        Err(unset.clone())
                    }
                    _ => prepare(&line.words, &binder, &mut parser, variables),
                };
                let step = step.map_err(|error| {
                    refusal(line.number, outcome::masked_error(error, variables.secrets()))
                })?;
                steps.push((line, step));
            }
            plans.push(Plan { file, steps, has_relative_tabs: flow.has_relative_tabs });
        }
        Ok(plans)
    }

    fn write_junit(&self, flows: &[FlowOutcome]) -> Result<()> {
        let Some(path) = &self.junit else { return Ok(()) };
        files::save_as(path, junit::report(flows).as_bytes()).map(drop)
    }

    fn conclude(&self, flows: &[FlowOutcome]) -> Result<Report> {
        let count = |status| flows.iter().map(|flow| flow.count(status)).sum();
        let [passed, failed, skipped] =
            [Status::Passed, Status::Failed, Status::Skipped].map(count);
        let mut failures = flows.iter().flat_map(|flow| {
            flow.steps.iter().filter_map(|step| Some(told(&flow.file, step, step.error.as_ref()?)))
        });
        let tally = format!("{passed} passed, {failed} failed, {skipped} not run");
        let failure = failures.next().map(|first| {
            let messages = [first.message].into_iter().chain(failures.map(|error| error.message));
            let message = messages.chain([tally]).collect::<Vec<_>>().join("\n");
            Error::new(first.code, message, first.hint)
        });
        let mut report = Report::of_steps(&Summary { passed, failed, skipped, flows }, failure)?;
        if self.dry_run {
            report.notes.push(format!("{} checked; nothing was run", text::count(skipped, "line")));
        } else if failed == 0 {
            report.notes.push(format!("{} passed", text::count(passed, "line")));
        }
        Ok(report)
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn place(file: &str, line: usize) -> String {
    format!("{file}, line {line}")
}

fn told(file: &str, step: &StepOutcome, error: &Error) -> Error {
    let mut message = format!("{}: {error}", place(file, step.line));
    message += &format!("\ncommand: {}", text::shorten(&step.command, 200));
    if let Some(path) = &step.screenshot {
        message += &format!("\nscreenshot: {}", path.display());
    }
    Error::new(error.code, message, &error.hint)
}

fn prepare(
    words: &[Word],
    binder: &Binder,
    parser: &mut Parser,
    variables: &mut Variables,
) -> Result<Step> {
    words.iter().try_for_each(|word| variables.check_braces(word))?;
    let mut step = parser.single(&binder.bind(words, variables)?)?;
    let entered = secrecy::entered(&step.verb);
    words.iter().try_for_each(|word| variables.learn_secrets(word, &entered))?;
    let names = words.iter().flat_map(Word::variables);
    let secrets: Vec<Secret> = names.filter_map(|name| variables.secret(name).cloned()).collect();
    if let Verb::Browser(command) = &mut step.verb
        && let Local::ReadText(input) = command.local()
    {
        if let Some(name) = &input.env {
            input.text = Some(variables.require_secret(name)?);
        } else if let Some(secret) = secrets.iter().find(|secret| secret.value == input.as_str()) {
            // The field is then masked in later snapshots too.
            input.env = Some(secret.name.clone());
        }
    }
    step.globals.secrets = secrets;
    Ok(step)
}

struct Runner<'a> {
    asked: &'a Run,
    client: &'a mut Client,
    variables: &'a Variables,
    has_stopped: bool,
    page: Option<Page>,
}

impl Runner<'_> {
    fn run(&mut self, Plan { file, mut steps, has_relative_tabs }: Plan) -> Result<FlowOutcome> {
        let outer_tab = self.client.globals.tab;
        let mut refusal = None;
        if has_relative_tabs && !self.asked.dry_run && !self.has_stopped {
            match self.client.call(Deeds {}) {
                Ok(History { now, .. }) => {
                    let now = Standpoint { tab: outer_tab.or(now.tab), ..now };
                    steps.iter_mut().for_each(|(_, step)| Numbering::from(&now).apply(step));
                }
                Err(error) => refusal = Some(error),
            }
        }
        let mut outcomes = Vec::new();
        for (line, mut step) in steps {
            step.globals.tab = step.globals.tab.or(outer_tab);
            let mut outcome = StepOutcome {
                line: line.number,
                command: self.shown(&line.words, &secrecy::entered(&step.verb)),
                status: Status::Skipped,
                millis: 0,
                data: None,
                error: None,
                screenshot: None,
            };
            // It counts as the first line's, so that the report shows a failure.
            if let Some(error) = refusal.take() {
                (outcome.status, outcome.error) = (Status::Failed, Some(error));
                self.has_stopped = true;
            } else if self.asked.dry_run && !self.client.globals.json {
                print::line(&outcome.command)?;
            } else if !self.asked.dry_run && !self.has_stopped {
                let secrets = self.variables.secrets();
                diversion::masking(secrets, || self.perform(&file, step, &mut outcome))?;
            }
            outcomes.push(outcome);
        }
        Ok(FlowOutcome { file, steps: outcomes })
    }

    /// A dry run shows the values that are no secrets. A report may travel, and has none at all.
    fn shown(&self, words: &[Word], entered: &[String]) -> String {
        let shown = |word: &Word| {
            let word = secrecy::masked(word, entered);
            let word = if self.asked.dry_run { self.variables.shown(&word) } else { word };
            word.without(self.variables.secrets())
        };
        flow::spelled(&words.iter().map(shown).collect::<Vec<_>>())
    }

    fn perform(&mut self, file: &str, step: Step, outcome: &mut StepOutcome) -> Result<()> {
        let (secrets, options) = (self.variables.secrets(), step.globals.options());
        let is_shown = self.asked.verbose || gives_a_result(&step.verb);
        let began = Instant::now();
        let mut report = step.run(self.client);
        outcome.millis = began.elapsed().as_millis() as u64;
        report.notes.drain(..).for_each(|note| print::note(&note));
        if options.json {
            outcome.data = outcome::masked_data(&report, secrets);
            self.page = report.page.take().map(|page| outcome::masked_page(page, secrets));
        } else if is_shown {
            report.print_all_but_error()?;
        } else if let Ok(answer) = &report.outcome
            && let Some(done) = answer.text.lines().next().filter(|it| it.contains("(unverified"))
        {
            print::note(&format!("{}: {done}", place(file, outcome.line)));
        }
        let Some(error) = steps::failure(&report) else {
            outcome.status = Status::Passed;
            return Ok(());
        };
        let is_final = steps::is_final(&error) || error.code == Code::NoBrowser;
        self.has_stopped = is_final || !self.asked.keep_going;
        if !is_final {
            let taken = self.screenshot(options);
            outcome.screenshot = taken
                .inspect_err(|cause| print::note(&format!("no screenshot was taken: {cause}")))
                .ok();
        }
        (outcome.status, outcome.error) =
            (Status::Failed, Some(outcome::masked_error(error, secrets)));
        Ok(())
    }

    /// Saves what the failed line's tab shows, in the state folder.
    fn screenshot(&mut self, options: Options) -> Result<PathBuf> {
        let mut command = arguments::browser_command(&["screenshot"])?;
        let options = Options { timeout: Some(SCREENSHOT_PATIENCE), reveal: false, ..options };
        let reply = self.client.send(options, &command)?;
        reply.notes.iter().for_each(|note| print::note(note));
        reply.outcome?;
        let file = reply.file.ok_or_else(|| Error::internal("a screenshot has no file"))?;
        files::save_output(&self.client.home, &mut command, &file)
    }
}

/// Whether the reply is what the line is there for, and not only word that it was done.
fn gives_a_result(verb: &Verb) -> bool {
    let Verb::Browser(command) = verb else { return true };
    match command {
        Command::Navigation(_) | Command::Pointer(_) | Command::Fields(_) | Command::User(_) => {
            false
        }
        Command::Waiting(_) | Command::Files(_) => {
            matches!(command.clone().local(), Local::Save(_))
        }
        Command::Tabs(_) => !command.behaviour().changes,
        _ => true,
    }
}
