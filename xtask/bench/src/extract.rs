//! How long `extract` takes over 10,000 rows.

use std::time::Instant;
use tabwire_bench::tools::median_by;
use tabwire_harness::Rig;

const ROWS: usize = 10_000;
const JOBS: [&str; 4] = [
    "--rows 'tbody tr' --field order=a --field url=a@href --field city=.city \
     --field total:number=.total --field day:date=.day --format csv",
    "--table --format csv",
    "--table --sql 'select * from rows order by Total desc' --format csv",
    "--auto --format csv",
];

pub fn markdown(rig: &Rig, runs: u32) -> String {
    let row = |n: usize| {
        format!(
            "<tr><td><a href=/orders/{n}>Order {n}</a><td class=city>City {}\
             <td class=total>${},{:03}.50<td class=day>March {}, 2024",
            n % 97,
            n / 1000 + 1,
            n % 1000,
            n % 28 + 1
        )
    };
    let head = "<thead><tr><th>Order<th>City<th>Total<th>Day<tbody>";
    let rows: String = (0..ROWS).map(row).collect();
    let url = rig.serve("/extract", format!("<table lang=en>{head}{rows}</table>"));
    rig.ok(["open", &url, "--no-observe"]);
    rig.tab(&url).wait_for("document.readyState === 'complete'");
    let line = |job: &str| {
        eprintln!("extract {job}");
        let time = |run| {
            let mark = format!("Changed {run}");
            rig.tab(&url).wait_for(&format!(
                "(document.querySelector('.city').textContent = '{mark}') && document.body.offsetHeight > 0"
            ));
            let start = Instant::now();
            let csv = rig.ok(format!("extract {job}"));
            let took = start.elapsed();
            assert!(csv.lines().count() == ROWS + 1 && csv.contains(&mark), "the rows are wrong");
            took
        };
        let took = median_by((0..=runs).map(time).skip(1).collect(), Ord::cmp);
        format!("| `extract {job}` | {:.0} |\n", took.as_secs_f64() * 1e3)
    };
    format!(
        "\n### Extracting 10,000 rows\n\n| Command | ms |\n|---|--:|\n{}",
        JOBS.map(line).concat()
    )
}
