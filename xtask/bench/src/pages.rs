//! The pages to measure on.

use std::path::Path;
use std::{fs, io};
use tabwire_harness::Response;

pub struct Page {
    pub name: String,
    /// Whether it counts in the means. The large table would flatter them, so it stands apart.
    pub typical: bool,
    html: Vec<u8>,
}

impl Page {
    /// Saved pages still name outside hosts, so the policy lets them load nothing.
    pub fn response(&self) -> Response {
        let policy = "default-src 'none'; style-src 'unsafe-inline'";
        Response::html(self.html.clone()).header("Content-Security-Policy", policy)
    }
}

/// The folder's pages, or else a small table; and then a large table.
pub fn load(folder: Option<&Path>) -> io::Result<Vec<Page>> {
    let mut pages = match folder {
        Some(folder) => saved(folder)?,
        None => vec![Page { typical: true, ..table(100) }],
    };
    pages.push(table(5000));
    Ok(pages)
}

fn saved(folder: &Path) -> io::Result<Vec<Page>> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            pages.push(Page { name, typical: true, html: fs::read(path)? });
        }
    }
    if pages.is_empty() {
        return Err(io::Error::other("it holds no .html file"));
    }
    pages.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(pages)
}

/// Eight elements to a row.
pub fn table(rows: usize) -> Page {
    let row = |index: usize| {
        let city = ["Lagos", "Lima", "Lisbon", "Oslo", "Osaka"][index % 5];
        let state = ["Paid", "Shipped", "Returned"][index % 3];
        let (order, cents) = (10_001 + index, 500 + index * 7919 % 90_000);
        format!(
            "<tr><td><a href=/orders/{order}>{order}</a><td>{city}<td>${}.{:02}<td>{state}\
             <td><button>Refund</button>",
            cents / 100,
            cents % 100
        )
    };
    let html = format!(
        "<!doctype html><title>Orders</title><h1>Orders</h1><table>\
         <tr><th>Order<th>City<th>Total<th>State<th>Action{}</table>",
        (0..rows).map(row).collect::<String>()
    );
    Page { name: format!("table-{rows}"), typical: false, html: html.into() }
}
