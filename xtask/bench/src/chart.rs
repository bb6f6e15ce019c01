//! The summary as an SVG bar chart, with each pair of bars on a scale of its own.

use crate::jobs::Job;
use crate::report::Cost;

const ROW: usize = 62;
const LONGEST_BAR: f64 = 300.0;
const STYLE: &str = "text { font: 13px system-ui, sans-serif; fill: #1f2328 } \
    .job { font-weight: 600 } .ours { fill: #2563eb } .theirs { fill: #9aa4b2 }";

pub fn svg(means: &[(Job, Cost, Cost)]) -> String {
    let height = 44 + ROW * means.len();
    let mut body = String::from(
        "<rect class='ours' x='16' y='14' width='12' height='12'/><text x='34' y='25'>tabwire</text>\n\
         <rect class='theirs' x='104' y='14' width='12' height='12'/>\
         <text x='122' y='25'>agent-browser (shorter is better)</text>\n",
    );
    for (row, (job, ours, theirs)) in means.iter().enumerate() {
        let top = 56 + ROW * row;
        body += &format!(
            "<text class='job' x='16' y='{top}'>{}</text>\n",
            job.title().replace('`', "")
        );
        body += &pair(16, top, [ours.millis, theirs.millis], "ms");
        body += &pair(420, top, [ours.tokens, theirs.tokens], "tokens");
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='830' height='{height}'>\n<style>{STYLE}</style>\n\
         <rect width='830' height='{height}' rx='6' fill='#fff'/>\n{body}</svg>\n"
    )
}

fn pair(left: usize, top: usize, values: [f64; 2], unit: &str) -> String {
    let bar = |class: &str, y: usize, value: f64| {
        let width = (LONGEST_BAR * value / values[0].max(values[1])).ceil() as usize;
        format!(
            "<rect class='{class}' x='{left}' y='{y}' width='{width}' height='13'/>\
             <text x='{}' y='{}'>{value:.0} {unit}</text>\n",
            left + width + 6,
            y + 11
        )
    };
    bar("ours", top + 7, values[0]) + &bar("theirs", top + 23, values[1])
}
