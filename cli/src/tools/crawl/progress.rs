//! How far a crawl has got: a bar on a terminal, and otherwise a line now and then.

use crate::{caller, print};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

const BAR: &str = "{bar:30} {pos}/{len} pages, {elapsed} {wide_msg}";

pub struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let bar =
            if caller::streams_are_taken() { ProgressBar::hidden() } else { ProgressBar::new(0) };
        let style =
            ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: bar.with_style(style), last_line: Instant::now() }
    }

    /// The total grows as links are found.
    pub fn show(&mut self, read: u64, total: u64, failed: u64) {
        let failed = if failed > 0 { format!("({failed} failed)") } else { String::new() };
        // Each line is in an agent's transcript for good, but MCP's notices are not.
        let every = Duration::from_secs(if caller::current().is_some() { 1 } else { 30 });
        if self.bar.is_hidden() && self.last_line.elapsed() >= every {
            print::progress(format!("{read} of {total} pages {failed}").trim_end());
            self.last_line = Instant::now();
        }
        self.bar.set_length(total);
        self.bar.set_position(read);
        self.bar.set_message(failed);
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn around<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
