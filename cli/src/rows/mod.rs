//! Rows of typed values: what to take from a page, what its texts mean, and how rows are written.

mod dates;
mod grid;
mod look;
mod numbers;
mod plan;
mod schema;
pub mod sql;
mod typing;
mod value;
mod writer;

pub use look::{Look, Row};
pub use plan::{FieldOptions, Plan};
pub use value::Value;
pub use writer::{Format, RowWriter};

#[derive(Debug, Default)]
pub struct Rows {
    /// No two are alike in any letter case, since SQL could not tell them apart.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// What whoever uses the rows should know, such as that a value was left as text.
    pub notes: Vec<String>,
}

/// Names each column apart from the others: a second "Total" becomes "Total 2".
pub fn distinct_names(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let distinct = |name: String| {
        let numbered = (2..).map(|copy| format!("{name} {copy}"));
        let mut candidates = std::iter::once(name.clone()).chain(numbered);
        candidates
            .find(|name| taken.insert(name.to_lowercase()))
            .expect("the numbers never run out")
    };
    names.into_iter().map(distinct).collect()
}
