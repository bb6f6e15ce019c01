//! The figures, as Markdown.

use crate::jobs::Job;
use crate::pages::Page;

#[derive(Clone, Copy)]
pub struct Cost {
    pub millis: f64,
    pub tokens: f64,
}

pub struct Row<'a> {
    pub job: Job,
    pub page: &'a Page,
    pub ours: Cost,
    pub theirs: Cost,
}

/// A summary of the typical pages, and then each job on each page.
pub fn markdown(jobs: &[Job], rows: &[Row]) -> String {
    let summary: String = means(jobs, rows)
        .iter()
        .map(|(job, ours, theirs)| line(job.title(), *ours, *theirs))
        .collect();
    let mut details = String::new();
    for &job in jobs {
        let rows: Vec<_> = rows.iter().filter(|row| row.job == job).collect();
        details += &format!("\n### {}\n\n{}", job.title(), head("Page"));
        details.extend(rows.iter().map(|row| line(&row.page.name, row.ours, row.theirs)));
    }
    if summary.is_empty() {
        return details;
    }
    format!("### Geometric means, without the large table\n\n{}{summary}{details}", head("Job"))
}

/// Each job's cost on the typical pages: ours, and then theirs.
pub fn means(jobs: &[Job], rows: &[Row]) -> Vec<(Job, Cost, Cost)> {
    let of = |&job: &Job| {
        let typical: Vec<_> =
            rows.iter().filter(|row| row.job == job && row.page.typical).collect();
        let side = |cost: fn(&&Row) -> Cost| mean(typical.iter().map(cost));
        (!typical.is_empty()).then(|| (job, side(|row| row.ours), side(|row| row.theirs)))
    };
    jobs.iter().filter_map(of).collect()
}

fn head(first: &str) -> String {
    format!(
        "| {first} | tabwire, ms | agent-browser, ms | Times as fast \
         | tabwire, tokens | agent-browser, tokens | Share of the tokens |\n\
         |---|--:|--:|--:|--:|--:|--:|\n"
    )
}

fn line(name: &str, ours: Cost, theirs: Cost) -> String {
    format!(
        "| {name} | {:.1} | {:.1} | {:.2} | {:.0} | {:.0} | {:.3} |\n",
        ours.millis,
        theirs.millis,
        theirs.millis / ours.millis,
        ours.tokens,
        theirs.tokens,
        ours.tokens / theirs.tokens
    )
}

fn mean(costs: impl Iterator<Item = Cost> + Clone) -> Cost {
    let of = |part: fn(Cost) -> f64| geometric_mean(costs.clone().map(part));
    Cost { millis: of(|cost| cost.millis), tokens: of(|cost| cost.tokens.max(1.0)) }
}

/// With this, the ratio of two means is the mean of the ratios.
fn geometric_mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    (values.clone().map(f64::ln).sum::<f64>() / values.count() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_large_win_does_not_hide_an_equal_loss() {
        let costs = [(1.0, 2.0), (100.0, 8.0)].map(|(millis, tokens)| Cost { millis, tokens });
        let theirs = Cost { millis: 10.0, tokens: 8.0 };
        let shown = line("job", mean(costs.into_iter()), theirs);
        assert_eq!(shown, "| job | 10.0 | 10.0 | 1.00 | 4 | 8 | 0.500 |\n");
    }
}
