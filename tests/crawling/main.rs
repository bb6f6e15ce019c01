//! `crawl`, `query` and `notes`.

mod frames;
mod logins;
mod manners;
mod notes;
mod pages;
mod resuming;

use tabwire_harness::*;

/// A page that links to each of these.
fn linking(paths: &str) -> String {
    paths.split_whitespace().map(|path| format!("<a href='{path}'>more</a>")).collect()
}

/// The rows of a query, each as its cells with a space between, and addresses without their origin.
#[track_caller]
fn select(t: &Rig, db: &str, sql: &str) -> Vec<String> {
    let csv = t.ok(["query", db, sql, "--format", "csv"]).replace(&t.url(""), "");
    csv.lines().skip(1).map(|line| line.replace(',', " ").trim_end().to_owned()).collect()
}

/// The tab that greets a new install may still be closing.
fn tab_count(t: &Rig) -> usize {
    t.browser()
        .devtools
        .tab_urls()
        .iter()
        .filter(|url| !url.is_empty() && !url.ends_with("welcome.html"))
        .count()
}
