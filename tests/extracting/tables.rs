use crate::{done, loaded, rows_of};
use tabwire_harness::*;

#[test]
fn tables_keep_every_cell_under_its_headers() {
    let t = rig!();
    t.page(
        r#"<div lang=de><table id=sales>
        <thead><tr><th rowspan=2>City<th colspan=2>2024<tr><th>Q1<th>Q2</thead>
        <tr><th rowspan=2><a href=/lima>Lima</a><td>1.204,50 €<td>9
        <tr><td colspan=2>10
        <tr hidden><td>Filtered<td>1<td>1
        <tr><td>Oslo<td>1.000<td><img alt=7>
        <tr><td>Oslo<td>1.000<td><img alt=7>
        </table></div>
        <div role=grid aria-rowcount=50>
          <div role=row aria-rowindex=1><div role=columnheader aria-colindex=1>Id</div><div role=columnheader aria-colindex=2>Name</div></div>
          <div><div role=row aria-rowindex=2><div role=gridcell aria-colindex=1>7</div></div></div>
          <div><div role=row aria-rowindex=2><div role=gridcell aria-colindex=2>Ada</div></div></div>
        </div>"#,
    );
    let largest = done(&t, "extract --table");
    let lines = "City | 2024 Q1 | 2024 Q2\nLima | 1.204,50 € | 9\nLima | 10 | 10\nOslo | 1.000 | 7\nOslo | 1.000 | 7";
    assert_eq!(largest.stdout.trim_end(), lines);
    assert_has!(largest.stderr, "one of 2 tables", "1 hidden row");
    assert_eq!(done(&t, "extract --auto").says("--table '#sales'").stdout.trim_end(), lines);

    let chosen =
        "extract --table #sales --field 'q:number=2024 q1' --field url=1@href --format json";
    assert_eq!(rows_of(&done(&t, chosen))[0], json!({ "q": 1204.5, "url": t.url("/lima") }));
    let sums = r#"extract --table --sql 'select City, sum("2024 Q1") q1, max("2024 Q2") q2 from rows group by 1'"#;
    assert_eq!(t.ok(sums), "City | q1 | q2\nLima | 1214.5 | 10\nOslo | 2000 | 7");
    t.fails("extract --table --field a=Absent").says("City, 2024 Q1, 2024 Q2");
    let attach = format!("attach '{}' as other", t.path("other.db").display());
    t.fails(["extract", "--table", "--sql", &attach]).exits(2);
    assert!(!t.path("other.db").exists());

    let part = t.fails("extract --table role=grid");
    assert_eq!(part.says("says that it has 49").stdout.trim_end(), "Id | Name\n7 | Ada");
}

#[test]
fn a_date_column_takes_what_its_time_tells_machines() {
    let t = rig!();
    t.page("<table><tr><th>Order<th>Sent<tr><td>7<td><time datetime=2031-04-09>Yesterday</time></table>");
    let both = "extract --table --field day:date=Sent --field shown=Sent";
    assert_eq!(t.ok(both), "day | shown\n2031-04-09 | Yesterday");
}

#[test]
fn ten_thousand_rows_are_all_right() {
    let t = rig!();
    let row = |n: u32| {
        format!("<tr><td><a href=/o/{n}>Order {n}</a><td>${},{:03}.50", n / 1000 + 1, n % 1000)
    };
    let rows: String = (0..10_000).map(row).collect();
    t.page(format!("<table lang=en style='table-layout: fixed; width: 600px'><thead><tr><th>Order<th>Total<tbody>{rows}</table>"));
    loaded(&t);
    let expected = |n: u32| json!({ "order": format!("Order {n}"), "total": f64::from(n) + 1000.5, "url": t.url(&format!("/o/{n}")) });
    let expected: Value = (0..10_000).map(expected).collect();
    for line in [
        "--rows 'tbody tr' --field order=a --field total:number=td+td --field url=a@href",
        "--table --field order=Order --field total:number=Total --field url=Order@href",
    ] {
        assert!(rows_of(&done(&t, format!("extract --format json {line}"))) == expected, "{line}");
    }
}
