//! Tables as Markdown. htmd's own handler drops the header cell of each row, ignores spans, and
//! makes a paragraph of each cell in a table with no header.

use htmd::element_handler::{Context, Element, HandlerResult, Handlers};
use htmd::node::Node;
use tabwire_protocol::text::collapse;

/// A span past this would be almost all padding.
const WIDEST_SPAN: usize = 50;

struct Cell {
    text: String,
    is_header: bool,
    columns: usize,
    rows: usize,
}

pub fn table(handlers: &dyn Handlers, table: &Element) -> Option<HandlerResult> {
    let (mut caption, mut rows) = (String::new(), Vec::new());
    for part in table.node.children().iter() {
        if part.tag_name() == Some("caption") {
            caption = content(handlers, &part);
        } else {
            let section = part.children();
            rows.extend(
                section.iter().map(|row| cells(handlers, &row)).filter(|row| !row.is_empty()),
            );
        }
    }
    let all = || rows.iter().flatten();
    let is_layout = !all().any(|cell| cell.is_header)
        && all().any(|cell| cell.text.contains("\n\n") || cell.text.starts_with("```"));
    let body = if is_layout {
        all().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("\n\n")
    } else {
        grid(&rows)
    };
    Some(format!("\n\n{}\n\n", format!("{caption}\n\n{body}").trim()).into())
}

fn content(handlers: &dyn Handlers, node: &Node) -> String {
    handlers.walk_children_content(node, Context::BLOCK).trim().to_owned()
}

fn cells(handlers: &dyn Handlers, row: &Node) -> Vec<Cell> {
    let cell = |cell: Node| {
        let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1);
        Some(Cell {
            is_header: cell.tag_name()? == "th",
            text: content(handlers, &cell),
            columns: span("colspan").clamp(1, WIDEST_SPAN),
            rows: span("rowspan").max(1),
        })
    };
    row.children().iter().filter_map(cell).collect()
}

/// One line for each row. Empty cells stand for a span, so that columns stay under their headers.
fn grid(rows: &[Vec<Cell>]) -> String {
    let mut lines = String::new();
    // For each column, the first row that no cell from above reaches.
    let mut free_from: Vec<usize> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in row {
            while free_from.get(column).is_some_and(|free| *free > index) {
                lines += "| ";
                column += 1;
            }
            let text = collapse(&cell.text).replace("\\|", "|").replace('|', "\\|");
            lines += &format!("| {text} {}", "| ".repeat(cell.columns - 1));
            free_from.resize(free_from.len().max(column + cell.columns), 0);
            free_from[column..column + cell.columns].fill(index.saturating_add(cell.rows));
            column += cell.columns;
        }
        lines += "|\n";
        if index == 0 && row.iter().all(|cell| cell.is_header || cell.text.is_empty()) {
            lines += &format!("{}|\n", "| - ".repeat(column));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    fn table(rows: &str) -> String {
        super::super::markdown::from_html(&format!("<table>{rows}</table>"), false).unwrap()
    }

    #[test]
    fn every_cell_is_kept_under_its_header() {
        let rows = "<caption>Sales</caption><tr><th>City<th>Year<th>Sum<tr><th rowspan=2>Lima<td>1<td>a|b\
                    <tr><td>2<td><p>c<p>d<tr><td colspan=2>All<td>9";
        let lines = [
            "Sales\n",
            "| City | Year | Sum |",
            "| - | - | - |",
            r"| Lima | 1 | a\|b |",
            "| | 2 | c d |",
            "| All | | 9 |",
        ];
        assert_eq!(table(rows), lines.join("\n"));
        assert_eq!(table("<tr><td>1<td>2<tr><td>3<td>4"), "| 1 | 2 |\n| 3 | 4 |");
    }

    #[test]
    fn a_table_for_layout_gives_up_its_cells() {
        assert_eq!(table("<tr><td>Menu<td><h1>News</h1><p>Today"), "Menu\n\n# News\n\nToday");
    }
}
