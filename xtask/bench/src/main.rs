//! Times whole processes of tabwire and of agent-browser, in turn, in one headed Chromium.
//!
//! Each tool has a tab of its own on the same page. agent-browser's is in front, which is its best
//! case; tabwire's is in the background, as it is in use.

mod agreement;
mod chart;
mod commands;
mod crawl;
mod doors;
mod extract;
mod jobs;
mod loads;
mod pages;
mod report;
mod scale;

use clap::Parser;
use jobs::Job;
use report::{Cost, Row};
use std::path::PathBuf;
use tabwire_bench::tools::{self, Tool};
use tabwire_harness::Rig;

/// Time tabwire beside agent-browser, and print Markdown tables
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// The binary to time; without it, `cargo xtask bench` builds a release
    #[arg(long, value_name = "PATH", required = true)]
    binary: PathBuf,
    /// A folder of saved HTML pages to measure on, beside a generated table
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
    /// Only these jobs
    #[arg(long, value_name = "JOB", value_delimiter = ',')]
    only: Vec<Job>,
    /// Only the pages with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    page: Vec<String>,
    /// Instead, time each command; or only those that start with these words
    #[arg(long, value_name = "START", num_args = 0.., value_delimiter = ',')]
    commands: Option<Vec<String>>,
    /// The ways in through which --commands times them
    #[arg(long, value_name = "DOOR", value_delimiter = ',', default_value = "process,batch,mcp")]
    doors: Vec<doors::Door>,
    /// Draw the geometric means in this SVG file
    #[arg(long, value_name = "PATH")]
    chart: Option<PathBuf>,
    /// Use the WebSocket bridge in place of native messaging
    #[arg(long)]
    bridge: bool,
    /// Timed runs of each job by each tool, after one that is not timed
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Also time tabwire alone on a page of 400,000 elements
    #[arg(long)]
    scale: bool,
    /// Also time `extract` on 10,000 rows
    #[arg(long)]
    extract: bool,
    /// Also time a page load in tabwire's tab, in the user's, and with no extension
    #[arg(long)]
    loads: bool,
    /// Instead, crawl a shop of this many pages, kill the crawl midway, and resume it
    #[arg(long, value_name = "PAGES", num_args = 0..=1, default_missing_value = "2000", value_parser = clap::value_parser!(u32).range(40..))]
    crawl: Option<u32>,
}

fn main() {
    let options = Options::parse();
    let fail = |message: String| -> ! {
        clap::Error::raw(clap::error::ErrorKind::Io, message + "\n").exit()
    };
    let binary = options.binary.canonicalize();
    let binary = binary.unwrap_or_else(|error| fail(format!("cannot use --binary: {error}")));
    let pages = pages::load(options.pages.as_deref());
    let mut pages = pages.unwrap_or_else(|error| fail(format!("cannot read --pages: {error}")));
    if let Some(name) = options.page.iter().find(|name| pages.iter().all(|p| p.name != **name)) {
        fail(format!("no page is named {name}; a page's name is its file's, without .html"));
    }
    pages.retain(|page| options.page.is_empty() || options.page.contains(&page.name));
    let jobs = if options.only.is_empty() { Job::all() } else { &options.only };

    let rig = Rig::builder(&binary).bridge(options.bridge).start();
    if let Some(pages) = options.crawl {
        return crawl::report(&rig, &binary, pages as usize);
    }
    if let Some(wanted) = &options.commands {
        rig.grant("a.localhost", "full");
        let tools = Tool::pair(&rig, &binary);
        return print!("{}", commands::markdown(&tools, &options.doors, wanted, options.runs));
    }
    // Before agent-browser connects, since it attaches to every tab.
    let alone = |wanted: bool, table: &dyn Fn(&Rig, u32) -> String| {
        if wanted { table(&rig, options.runs) } else { String::new() }
    };
    let loads = alone(options.loads, &|rig, runs| loads::markdown(rig, &binary, runs));
    let growth = alone(options.scale, &scale::markdown);
    let extraction = alone(options.extract, &extract::markdown);
    let tools = Tool::pair(&rig, &binary);
    let mut rows = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let path = format!("/saved/{index}");
        rig.serve(&path, page.response());
        let mut measured = Vec::new();
        for &job in jobs {
            eprintln!("{}: {}", page.name, job.title());
            measured.push(jobs::measure(job, &tools, &path, options.runs));
        }
        let replies: Vec<_> = measured.iter().flatten().map(|run| run.reply.as_str()).collect();
        let mut tokens = tools::count_tokens(&rig, &replies).into_iter();
        for (&job, runs) in jobs.iter().zip(&measured) {
            let [ours, theirs] = runs.each_ref().map(|run| Cost {
                millis: run.took.as_secs_f64() * 1e3,
                tokens: tokens.next().expect("a count for each reply") as f64,
            });
            rows.push(Row { job, page, ours, theirs });
        }
    }
    let browser = rig.browser().devtools.send("Browser.getVersion", tabwire_harness::json!({}));
    println!(
        "{} beside {}, in {} on {} cores. Whole processes; medians of {} runs; o200k tokens.\n",
        tools[0].version(),
        tools[1].version(),
        browser["product"].as_str().unwrap_or("Chromium"),
        std::thread::available_parallelism().map_or(1, usize::from),
        options.runs,
    );
    print!("{}{loads}{growth}{extraction}", report::markdown(jobs, &rows));
    if let Some(path) = &options.chart {
        let drawn = std::fs::write(path, chart::svg(&report::means(jobs, &rows)));
        drawn.unwrap_or_else(|error| fail(format!("cannot write --chart: {error}")));
    }
    let mut agreements = Vec::new();
    // Last, since asking for Chrome's tree leaves the browser doing more work on every page.
    for (index, page) in pages
        .iter()
        .enumerate()
        .filter(|(_, page)| page.typical && jobs.contains(&Job::SnapshotAll))
    {
        let agreement = agreement::measure(&rig, &page.name, &format!("/saved/{index}"));
        agreements.push((page.name.as_str(), agreement));
    }

    print!("{}", agreement::markdown(&agreements));
}
